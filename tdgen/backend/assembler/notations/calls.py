"""The notations that look like a call: `hwreg(HW_REG_MODE, 4, 2)`, `sendmsg(MSG_INTERRUPT)` and `gpr_idx(SRC0,DST)`."""

from __future__ import annotations

import re
from functools import cached_property

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import evaluate, evaluate_within
from tdgen.base.wording import one_of
from tdgen.runtime.asm.expressions import AsmError

_CALL = re.compile(r"([a-z_]+)\s*\((.*)\)")


class _Call(Notation):
    """Each can also be written as the number of its whole field."""

    @property
    def function(self) -> str:
        return str(self.syntax.Group or self.syntax.Notation)

    @property
    def expectation(self) -> str:
        return f"{self.function}(...) or a number"

    @cached_property
    def _arguments(self) -> list[Row]:
        rows = [row for row in self.gpu.rows("Arguments") if row.Operand == self.syntax.Name]
        return sorted(rows, key=lambda row: row.Rank)

    def _bits(self, word: str) -> int:
        call = _CALL.fullmatch(word)
        if not call:
            return self.convert(evaluate(word))
        if call[1] != self.function:
            raise AsmError(f"expected {self.expectation}")
        return self._parse_arguments([text.strip() for text in call[2].split(",")] if call[2].strip() else [])

    def _parse_arguments(self, texts: list[str]) -> int:
        if not 1 <= len(texts) <= len(self._arguments):
            raise AsmError(f"{self.function} takes from 1 to {len(self._arguments)} arguments, not {len(texts)}")
        value, group = 0, ""
        for row in self._arguments:
            text = texts[row.Rank] if row.Rank < len(texts) else str(row.Default)
            names = {choice.Text: choice.Value for choice in self.gpu.choices(row.Group or group)}
            if text.isupper() and text.isidentifier() and text not in names:
                raise AsmError(f"'{text}' cannot be argument {row.Rank + 1} of {self.function} on {self.gpu.name}")
            most, what = row.Least + 2**row.Width - 1, f"argument {row.Rank + 1} of {self.function}"
            number = names[text] if text in names else evaluate_within(text, row.Least, most, what)
            value, group = value | number - row.Least << row.Shift, self._name(row.Group or group, number) or ""
        return value

    def _numbers(self, value: int) -> list[int]:
        return [(value >> row.Shift) % 2**row.Width + row.Least for row in self._arguments]

    def _name(self, group: str, number: int) -> str | None:
        return next((row.Text for row in self.gpu.choices(group) if row.Value == number), None)


class StateField(_Call):
    """A hardware register, and the place and width of a field in it unless that is the whole."""

    def _text(self, value: int) -> str:
        register, *rest = self._numbers(value)
        whole = rest == [row.Default for row in self._arguments[1:]]
        texts = [self._name(self._arguments[0].Group, register) or register, *([] if whole else rest)]
        return f"{self.function}({', '.join(map(str, texts))})"


class Message(_Call):
    """Each argument's name says which the next can be. One that is given by name must have what that calls for."""

    def _parse_arguments(self, texts: list[str]) -> int:
        value = super()._parse_arguments(texts)
        names = self._names(value)
        if texts[0].isidentifier() and (names is None or len(texts) > len(names)):
            operations = [row.Text for row in self.gpu.choices(texts[0])]
            takes = f"{one_of(operations)}, and only one that emits or cuts has a stream" if operations else "nothing"
            raise AsmError(f"{texts[0]} takes {takes}")
        return value

    def _names(self, value: int) -> list[str] | None:
        """None if the numbers make no message."""
        names: list[str] = []
        group = self._arguments[0].Group
        for number in self._numbers(value):
            if name := self._name(group, number):
                names.append(name)
            elif number or self.gpu.choices(group):
                return None
            group = name or ""
        return names

    def _text(self, value: int) -> str:
        if names := self._names(value):
            return f"{self.function}({', '.join(names)})"
        if value & ~sum(2**row.Width - 1 << row.Shift for row in self._arguments):
            return str(value)
        return f"{self.function}({', '.join(map(str, self._numbers(value)))})"


class Set(_Call):
    """The names of the bits that are set."""

    @cached_property
    def _members(self) -> dict[str, int]:
        return {row.Text: 1 << row.Value for row in self.gpu.choices(self.syntax.Group)}

    @property
    def bounds(self) -> tuple[int, int]:
        return 0, sum(self._members.values())

    def _parse_arguments(self, texts: list[str]) -> int:
        if not set(texts) <= self._members.keys() or len(set(texts)) < len(texts):
            raise AsmError(f"{self.function} takes {one_of(self._members)}, each at most once")
        return sum(self._members[text] for text in texts)

    def _text(self, value: int) -> str:
        if value > self.bounds[1]:
            return hex(value)
        return f"{self.function}({','.join(name for name, bit in self._members.items() if value & bit)})"
