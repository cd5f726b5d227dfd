"""One GPU's instructions, as a compiler sees them. It shares its printer with the disassembler."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, partial
from types import ModuleType

from tdgen.backend.assembler.form import GpuForm, Place
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.notations.counters import Counters
from tdgen.backend.assembler.notations.numbers import Branch
from tdgen.backend.assembler.notations.sources import inline_constants
from tdgen.runtime import EncodeError
from tdgen.runtime.asm.expressions import AsmError


class InstructionSet:
    """`changes` turn features on and off, as "-enable-prt-strict-null" does."""

    def __init__(self, package: ModuleType | None, gpu: str, changes: Iterable[str] = ()) -> None:
        self._gpu = Gpu(package, gpu, changes)
        self._forms = Forms(self._gpu)
        self._inline = cache(partial(inline_constants, self._gpu))
        self.features = self._gpu.features
        self.generation = self._gpu.generation
        self.mask_dwords: int = self._gpu.wave.MaskDwords

    def has(self, name: str) -> bool:
        return self._gpu.has(name)

    def register_count(self, prefix: str) -> int:
        return int(self._forms.registers.files[prefix].Count)

    def is_inline(self, value: int, bits: int = 32, *, integer: bool = False) -> bool:
        """An `integer` operand of 16 bits takes none of the floating-point constants."""
        return value % (1 << bits) in self._inline(bits, max(bits, 32) if integer else 0)

    def has_room_for_literal(self, name: str) -> bool:
        return bool(self.generation.LiteralInVOP3) or self._form(name).encoding.size <= self._gpu.word_size

    def field_mask(self, name: str, operand: str) -> int:
        """The bits of an operand that this GPU has room for, but for a sign that only some GPUs have."""
        form = self._form(name)
        sign = next((place.notation.syntax.SignBit for place in form.places if place.name == operand), 0)
        return self._gpu.encodings[name].operand_masks().get(operand, 0) & ~(1 << sign if sign else 0)

    def constant_bus_limit(self, name: str) -> int:
        """How many different scalar registers and literals a vector instruction can read, implied ones included."""
        return self._gpu.bus_limit(name)

    def wait_counts(self, **counts: int) -> int:
        """The operand of S_WAITCNT. A counter that is left out is not waited for."""
        notations = (place.notation for place in self._form("S_WAITCNT").places)
        return next(notation.pack(counts) for notation in notations if isinstance(notation, Counters))

    def format(self, name: str, operands: Mapping[str, int | str]) -> str:
        """An instruction's text. A register is its def's name, a constant is its bits, and a label is its name.

        Modifiers may be left out, and those that this GPU lacks are ignored. Raises an `EncodeError`.
        """
        form, given = self._form(name), dict(operands)
        for operand in form.instruction.operands:
            if operand.tied_to in given:
                given.setdefault(operand.name, given[operand.tied_to])
        values, labels = dict(form.defaults), {}
        for place in form.places:
            value = given.get(place.name)
            if isinstance(value, str) and isinstance(place.notation, Branch):
                labels[place.name] = value
            elif value is not None or place.name not in values:
                values[place.name] = _bits(name, place, given)
        try:
            return form.text(values, labels)
        except AsmError as failure:
            raise EncodeError(f"in {name}: {failure}") from None

    def _form(self, name: str) -> GpuForm:
        if not self._gpu.has(name):
            raise EncodeError(f"{self._gpu.name} has no instruction {name}")
        return self._forms.named(name)


def _bits(instruction: str, place: Place, given: Mapping[str, int | str]) -> int:
    try:
        return place.notation.join({rank: given[name] for rank, name in enumerate(place.members) if name in given})
    except KeyError as missing:
        name = place.members[missing.args[0]]
        raise EncodeError(f"{instruction} needs the operand '{name}'", name) from None
    except AsmError as failure:
        raise EncodeError(f"in '{place.name}' of {instruction}: {failure}", place.name) from None
