"""Between an instruction's operands and its word, for one encoding."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from ..rows.encodings import CodecError, EncodeError, Encoding, Field
from ..rows.instructions import Instruction
from .operand_coding import Decoder, Encoder, Fixed, Hook, OperandCoding, find_hook
from .operand_values import OperandValues

# A run of bits: the operand's name, its place in the word, its mask, and its place in the operand.
_Run = tuple[str, int, int, int]


class WordCoding:
    """`absent` has the operands that only other hardware modes have bits for."""

    def __init__(
        self,
        encoding: Encoding,
        instruction: Instruction,
        coding: OperandCoding,
        hooks: Mapping[str, Hook],
        absent: Collection[str],
    ) -> None:
        self.encoding = encoding
        self._instruction = instruction
        self._coding = coding
        self._values = OperandValues(instruction, coding)
        self._held = [(name, default) for name, default in self._values.defaults.items() if name in absent]
        self._decoder = find_hook(hooks, encoding.decoder, encoding.name)[0] if encoding.decoder else None
        self._finish = find_hook(hooks, encoding.post_encoder, encoding.name)[0] if encoding.post_encoder else None
        masks = encoding.operand_masks()
        self._repeats = sum(field.width for field in encoding.fields) > sum(map(int.bit_count, masks.values()))
        self._runs = [_run(field) for field in encoding.fields]
        self._fixed: dict[str, Fixed] = {name: (mask, value) for name, mask, value in encoding.fixed_operands}
        self._fields: dict[str, list[Field]] = {}
        for field in encoding.fields:
            self._fields.setdefault(field.operand, []).append(field)
        # In the order of the instruction's operands, so that the first that is wrong is the one reported.
        self._sites = {
            each.name: coding.site(instruction, each, masks.get(each.name, 0) | self._fixed_bits(each.name)[0])
            for operand in instruction.operands
            for each in (operand, *operand.parts)
            if each.name in masks or each.name in self._fixed
        }
        self._at_first = {name: self._fixed_bits(name)[1] for name in self._sites}

    def _fixed_bits(self, name: str) -> Fixed:
        return self._fixed.get(name, (0, 0))

    def _hook(self, name: str, kind: str) -> str | None:
        """The hook that the fields of an operand name. A decoder on one of them serves them all."""
        hooks = {getattr(field, kind) for field in self._fields.get(name, ())}
        if kind == "decoder":
            hooks.discard(None)
        if len(hooks) > 1:
            raise CodecError(f"the slices of '{name}' of {self.encoding.name} do not all name the same {kind}")
        return hooks.pop() if hooks else None

    @cached_property
    def _encoders(self) -> list[tuple[str, Encoder]]:
        return [
            (name, self._coding.encoder(site, self._hook(name, "encoder"), self._fixed_bits(name)))
            for name, site in self._sites.items()
        ]

    @cached_property
    def _decoders(self) -> list[tuple[str, Decoder]]:
        """For the operands whose value is more than their bits: an unsigned immediate's decoder is `int`."""
        decoders = (
            (name, self._coding.decoder(site, self._hook(name, "decoder"), self._fixed_bits(name)))
            for name, site in self._sites.items()
        )
        return [(name, decode) for name, decode in decoders if decode is not int]

    def encode(self, operands: Mapping[str, Any]) -> int:
        values, bits, word = self._values.from_caller(operands), {}, self.encoding.value
        for name, default in self._held:
            if values[name] != default:
                message = f"'{name}' of {self.encoding.name} has no bits in this hardware mode, and must be {default}"
                raise EncodeError(message, name)
        for name, encode in self._encoders:
            if name in self._fields and name not in values:
                raise EncodeError(f"{self.encoding.name} needs the operand '{name}'", name)
            if name in self._fields or name in operands:
                bits[name] = encode(values[name])
        for name, offset, mask, start in self._runs:
            word |= (bits[name] >> start & mask) << offset
        if self._finish:
            word = self._finish(word, self._instruction, values)
            if word >> 8 * self.encoding.size:
                hook = self.encoding.post_encoder
                raise EncodeError(f"the hook '{hook}' gave a word too wide for {self.encoding.name}")
        return word

    def decode(self, word: int) -> dict[str, Any] | None:
        """The operands of a word whose fixed bits match, or None if they are not valid."""
        if self._decoder:
            decoded = self._decoder(word, self._instruction)
            return None if decoded is None else self._values.from_word(dict(decoded))
        values: dict[str, Any] = self._at_first.copy()
        for name, offset, mask, start in self._runs:
            values[name] |= (word >> offset & mask) << start
        if self._repeats and any((word >> offset ^ values[n] >> start) & mask for n, offset, mask, start in self._runs):
            return None
        for name, decode in self._decoders:
            value = values[name] = decode(values[name])
            if value is None:
                return None
        return self._values.from_word(values)


def _run(field: Field) -> _Run:
    return field.operand, field.offset, (1 << field.width) - 1, field.start
