"""Filling in the operands that a caller may leave out, or that an encoding does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..rows.encodings import EncodeError
from ..rows.instructions import Instruction
from ..wording import hint
from .operand_coding import OperandCoding


class OperandValues:
    """What follows from an instruction's definition alone: ties, defaults, and classes with only one register."""

    def __init__(self, instruction: Instruction, coding: OperandCoding) -> None:
        self._name = instruction.name
        self._groups = [(o.name, tuple(part.name for part in o.parts)) for o in instruction.operands if o.parts]
        self._names = {each.name for operand in instruction.operands for each in (operand, *operand.parts)}
        self._ties = [(operand.name, operand.tied_to) for operand in instruction.flat_operands if operand.tied_to]
        self.defaults: dict[str, Any] = {}
        self._only_choices: dict[str, str] = {}
        for operand in instruction.operands:
            whole = coding.site(instruction, operand).type
            parts = operand.parts or (operand,)
            defaults = whole.defaults or ((0,) * len(parts) if whole.optional else ())
            self.defaults |= {part.name: v for part, v in zip(parts, defaults, strict=False) if v is not None}
            if whole.register_class and not whole.decoder and len(members := coding.members(whole.register_class)) == 1:
                self._only_choices[operand.name] = members[0]

    def from_caller(self, operands: Mapping[str, Any]) -> dict[str, Any]:
        """Every operand that can be known, and those with parts both whole and part by part."""
        if not operands.keys() <= self._names:
            name = next(name for name in operands if name not in self._names)
            raise EncodeError(f"{self._name} has no operand '{name}'{hint(name, self._names)}", name)
        values = dict(operands)
        for name, parts in self._groups:
            if isinstance(whole := values.get(name), tuple | list) and len(whole) == len(parts):
                values = dict(zip(parts, whole, strict=True)) | values
        if tie := self._broken_tie(values):
            raise EncodeError(f"'{tie[0]}' of {self._name} is tied to '{tie[1]}', and must be the same", tie[0])
        values = self._only_choices | self.defaults | values
        for name, parts in self._groups:
            if name not in values and all(part in values for part in parts):
                values[name] = tuple([values[part] for part in parts]) if len(parts) > 1 else values[parts[0]]
        return values

    def from_word(self, values: dict[str, Any]) -> dict[str, Any] | None:
        """Decoded operands with those that they imply, or None if they break a tie."""
        if self._only_choices:
            values = self._only_choices | values
        return None if self._ties and self._broken_tie(values) else values

    def _broken_tie(self, values: dict[str, Any]) -> tuple[str, str] | None:
        """Gives each tied operand that is missing the other's value, and returns a pair that disagree."""
        for first, second in self._ties:
            if first in values or second in values:
                value = values[first] if first in values else values[second]
                if values.setdefault(first, value) != values.setdefault(second, value):
                    return first, second
        return None
