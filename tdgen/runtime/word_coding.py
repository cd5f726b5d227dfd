"""Between an instruction's operands and its word, for one encoding."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from .encodings import EncodeError, Encoding, Field
from .instructions import Instruction
from .operand_coding import Decoder, Encoder, Hook, OperandCoding, Site, find_hook
from .operand_values import OperandValues

# For each run of an operand's bits: its place in the word, its mask, and its place in the operand.
_Runs = tuple[tuple[int, int, int], ...]


class WordCoding:
    def __init__(
        self, encoding: Encoding, instruction: Instruction, coding: OperandCoding, hooks: Mapping[str, Hook]
    ) -> None:
        self.encoding = encoding
        self._instruction = instruction
        self._coding = coding
        self._values = OperandValues(instruction, coding)
        self._decoder = find_hook(hooks, encoding.decoder, encoding.name)[0] if encoding.decoder else None
        self._finish = find_hook(hooks, encoding.post_encoder, encoding.name)[0] if encoding.post_encoder else None
        masks = encoding.operand_masks()
        self._repeats = sum(field.width for field in encoding.fields) > sum(map(int.bit_count, masks.values()))
        self._operands: list[tuple[Site, list[Field]]] = [
            (coding.site(instruction, each, masks[each.name]), [f for f in encoding.fields if f.operand == each.name])
            for operand in instruction.operands
            for each in (operand, *operand.parts)
            if each.name in masks
        ]

    @cached_property
    def _encoders(self) -> list[tuple[str, Encoder, _Runs]]:
        return [
            (s.operand.name, self._coding.encoder(s, fields[0].encoder), _runs(fields)) for s, fields in self._operands
        ]

    @cached_property
    def _decoders(self) -> list[tuple[str, Decoder, _Runs]]:
        return [
            (s.operand.name, self._coding.decoder(s, fields[0].decoder), _runs(fields)) for s, fields in self._operands
        ]

    def encode(self, operands: Mapping[str, Any]) -> int:
        values, word = self._values.from_caller(operands), self.encoding.value
        for name, encode, runs in self._encoders:
            if name not in values:
                raise EncodeError(f"{self.encoding.name} needs the operand '{name}'", name)
            bits = encode(values[name])
            for offset, mask, start in runs:
                word |= (bits >> start & mask) << offset
        if self._finish:
            word = self._finish(word, self._instruction, values)
            if word >> 8 * self.encoding.size:
                raise EncodeError(
                    f"the hook '{self.encoding.post_encoder}' gave a word too wide for {self.encoding.name}"
                )
        return word

    def decode(self, word: int) -> dict[str, Any] | None:
        """The operands of a word whose fixed bits match, or None if they are not valid."""
        if self._decoder:
            decoded = self._decoder(word, self._instruction)
            return None if decoded is None else self._values.from_word(dict(decoded))
        values = {}
        for name, decode, runs in self._decoders:
            bits = 0
            for offset, mask, start in runs:
                bits |= (word >> offset & mask) << start
            if self._repeats and any(word >> offset & mask != bits >> start & mask for offset, mask, start in runs):
                return None
            value = values[name] = decode(bits)
            if value is None:
                return None
        return self._values.from_word(values)


def _runs(fields: list[Field]) -> _Runs:
    return tuple((field.offset, (1 << field.width) - 1, field.start) for field in fields)
