"""From the bytes of one instruction to its text."""

from __future__ import annotations

from contextlib import suppress

from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.form import Form
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.images import ImageRules
from tdgen.backend.assembler.notations.swizzles import Swizzle
from tdgen.runtime import DecodeError


class Decoder:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._gpu = forms.gpu
        self._images = ImageRules(forms.gpu)
        self._longest = max(encoding.size for encoding in forms.gpu.encodings.values())

    def decode(self, data: bytes, offset: int) -> tuple[str, str, int]:
        """The name, text and size of the instruction at `offset`. Raises a `DecodeError`."""
        cause = f"are no instruction of {self._gpu.name}"
        for encoding in self._gpu.codec.candidates(data, offset):
            form = self._forms.named(encoding.name)
            values, size = form.decode(data, offset)
            if offset + size > len(data):
                raise DecodeError("are cut short: the instruction's literal is missing", offset, truncated=True)
            try:
                form, text = self._print(form, values)
            except InvalidError as failure:
                cause = f"would be {form.mnemonic}, but {failure}"
            else:
                return form.name, text, size
        if self._is_cut_short(data, offset):
            raise DecodeError("are cut short in the middle of an instruction", offset, truncated=True)
        raise DecodeError(cause, offset)

    def _print(self, form: Form, values: dict[str, int]) -> tuple[Form, str]:
        if form.variant and (name := self._images.implied(form.variant, values)):
            implied = self._forms.named(name)
            # As in llvm-mc, the variant that was decoded stands if the implied one needs more bytes or registers.
            if implied.encoding.size <= form.encoding.size:
                with suppress(InvalidError):
                    return implied, implied.print(values)
        if self._gpu.generation.ExactDisassembly:
            swizzles = {slot.name: slot.notation for slot in form.slots if isinstance(slot.notation, Swizzle)}
            texts = {name: notation.print_exactly(values[name]) for name, notation in swizzles.items()}
            return form, form.print_with(values, texts)
        return form, form.print(values)

    def _is_cut_short(self, data: bytes, offset: int) -> bool:
        left = len(data) - offset
        if left >= self._longest:
            return False
        try:
            self._gpu.codec.decode(data, offset)
        except DecodeError as failure:
            return failure.truncated or left < self._gpu.word_size
        return False
