"""Kinds of operand: numbers, names and registers. Each goes between text and a value, and that value and bits."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any

from ..codec.register_fields import RegisterField
from ..rows.assembly import Syntax
from ..rows.encodings import DecodeError
from ..rows.registers import Register as RegisterRow
from ..wording import one_of
from .expressions import Address, AsmError, signed
from .line import TOKEN, Line, Parsed

_MOST_LISTED = 8


class Kind:
    """By default a value is its bits. Kinds are compared by identity, and `str` says what one expects."""

    relative = False
    """Its value is the distance to an address."""
    is_one_to_one = False
    """No two patterns of bits have the same value."""
    registers: Collection[str] = ()
    """The names of the registers that are its values, if they are registers."""
    missing: tuple[str, ...] = ()
    """Why it cannot be used, if it cannot."""

    @cached_property
    def decoded(self) -> dict[object, Any]:
        """For the forms that have this kind, to share what they have decoded and printed."""
        return {}

    def parse(self, line: Line, position: int) -> Parsed:
        """The value at a place and where it ends, or None after telling the line why not."""
        raise NotImplementedError

    def text(self, value: Any) -> str | None:
        """None for a value that it cannot have."""
        raise NotImplementedError

    def encode(self, value: Any) -> int:
        """Raises an `AsmError` for a value that it cannot have."""
        return int(value)

    def decode(self, bits: int) -> Any:
        """None for bits that stand for no value."""
        return bits

    def from_number(self, number: int) -> Any:
        """The value that is this number in an expression, or None. A register's number is its encoding."""
        return number

    def target(self, value: Any, address: int) -> int:
        """The address that a relative value leads to, from an instruction's."""
        return int(address + value)


class Number(Kind):
    """`mask` has the bits that there is room for, or is None if there is no field. `holds` is its `Where`."""

    width: int | None = None
    """That of a notation that has just one."""

    def __init__(self, syntax: Syntax, mask: int | None, prefix: str, holds: Callable[[int], bool] | None) -> None:
        self.syntax = syntax
        self.relative = syntax.relative
        self._prefix = prefix if syntax.prefix is None else syntax.prefix
        self._optional_prefix = syntax.prefix or prefix
        self._holds = holds
        self._base, self._page, self._scale, self._add = syntax.base, syntax.page, syntax.scale, syntax.add
        self.is_one_to_one = not syntax.values and syntax.notation != "bit mask"
        width = self.width or (syntax.width if syntax.width is not None or mask is None else mask.bit_length())
        self._width = 65 if width is None else width
        self._all = (1 << self._width) - 1
        self._mask = self._all if mask is None else mask
        self._low = -(1 << self._width >> 1) if syntax.signed or width is None else 0
        self._unbounded = width is None
        self._bits_of = {value: bits for bits, value in reversed(list(enumerate(syntax.values)))}
        step = self._mask & -self._mask or 1
        ends = (self._low, self._low + (self._all & self._mask if mask else self._all))
        least, most = sorted(end * syntax.scale + syntax.add for end in ends)
        self._step = abs(step * syntax.scale)
        self._least = least if syntax.least is None else max(least, syntax.least)
        self._most = most if syntax.most is None else min(most, syntax.most)
        limited = (
            syntax.nonzero or holds or (self._least, self._most) != (least, most) or syntax.notation == "relocation"
        )
        self._takes_all_bits = self.is_one_to_one and not limited

    def __str__(self) -> str:
        return "a label or a distance" if self.relative else "a number"

    def parse(self, line: Line, position: int) -> Parsed:
        start = self._after_prefix(line, position) if self._optional_prefix else position
        found = line.number(start)
        if found is None:
            return line.miss(position, self)
        value = self._meant(found[0], line.address)
        if self._bits(value) is None:
            is_label = self.relative and type(found[0]) is Address
            problem = self._problem(value, "distance" if is_label else "operand")
            return line.refuse(position, found[1], problem, self._most - self._least)
        return value, found[1]

    def text(self, value: int) -> str | None:
        return None if self._bits(value) is None else self._prefix + self._digits(value)

    def encode(self, value: int) -> int:
        if not isinstance(value, int):
            raise AsmError(f"expected a number, not {value!r}")
        if (bits := self._bits(value)) is None:
            raise AsmError(self._problem(value, "operand"))
        return bits

    def decode(self, bits: int) -> int | None:
        value = self._value(bits) if bits <= self._all else None
        return value if value is None or self._takes_all_bits or self._bits(value) is not None else None

    def target(self, value: int, address: int) -> int:
        return (address + self._base) // self._page * self._page + value

    def _after_prefix(self, line: Line, position: int) -> int:
        start = line.skip(position)
        return start + len(self._optional_prefix) if line.text.startswith(self._optional_prefix, start) else position

    def _meant(self, number: int, address: int) -> int:
        syntax = self.syntax
        if syntax.relative and type(number) is Address:
            return number // syntax.page * syntax.page - self.target(0, address)
        if syntax.wrap and -(1 << syntax.wrap - 1) <= number < 1 << syntax.wrap:
            return signed(number, syntax.wrap) if self._least < 0 else number % (1 << syntax.wrap)
        return int(number)

    def _digits(self, value: int) -> str:
        return str(value)

    def _value(self, bits: int) -> int | None:
        if self._bits_of:
            return self.syntax.values[bits] if bits < len(self.syntax.values) else None
        return ((bits ^ -self._low) + self._low) * self._scale + self._add

    def _bits(self, value: int) -> int | None:
        if (not value and self.syntax.nonzero) or (self._holds and not self._holds(value)):
            return None
        if self._bits_of:
            return self._bits_of.get(value)
        number, rest = divmod(value - self._add, self._scale)
        bits = number & self._all
        return bits if self._least <= value <= self._most and not rest and not bits & ~self._mask else None

    def _problem(self, value: int, what: str) -> str:
        syntax = self.syntax
        if syntax.nonzero and not value:
            return f"the {what} cannot be 0"
        if syntax.values:
            return f"the {what} must be {_runs(sorted(filter(self.text, self._bits_of)))}, not {value}"
        if self._least == self._most:
            return f"the {what} must be {self._least}, not {value}"
        if self._least <= value <= self._most and not (value - syntax.add) % self._step:
            return f"the {what} cannot be {value}" + (f": {syntax.where} must hold" if self._holds else "")
        steps = f"{self._step} apart, " if syntax.add % self._step else f"a multiple of {self._step} "
        bounds = "" if self._unbounded and self._most >> 63 > 0 else f"from {self._least} to {self._most}"
        return f"the {what} must be {(steps * (self._step > 1) + bounds).strip()}, not {value}"


def _runs(values: list[int]) -> str:
    """Such as "0, 2 or 4 to 9"."""
    present = set(values)
    starts, ends = ([each for each in values if each + step not in present] for step in (-1, 1))
    return one_of([f"{a} to {b}" if a < b else a for a, b in zip(starts, ends, strict=True)] or ["nothing"])


class Words:
    """Texts and their values. It reads the longest of them, whatever its case and spacing."""

    def __init__(self, entries: Iterable[tuple[str, Any]]) -> None:
        self._root: dict[str, Any] = {}
        for text, value in entries:
            node = self._root
            for token in filter(None, TOKEN.findall(text.lower())):
                node = node.setdefault(token, {})
            node.setdefault(" ", value)

    def read(self, line: Line, position: int) -> Parsed:
        node: Any = self._root
        found = (node[" "], position) if " " in node else None
        while True:
            token, position = line.token(position)
            if (node := node.get(token)) is None:
                return found
            if " " in node:
                found = node[" "], position
                if len(node) == 1:
                    return found


class Named(Kind):
    """Names for the values of `number`, which is read and printed too if the declaration allows it.

    `lacking` gives what a list of features needs that is not there, in words, or "".
    """

    def __init__(self, number: Number, lacking: Callable[[tuple[str, ...]], str]) -> None:
        self._number = number
        self._syntax = number.syntax
        self._lacking = lacking
        self.is_one_to_one = number.is_one_to_one

    def __str__(self) -> str:
        names = [f"'{name}'" for name in self._printed.values() if name]
        listed = one_of(names) if 0 < len(names) <= _MOST_LISTED else f"a name such as {one_of(names[:3] or ['none'])}"
        return listed + ", or a number" * self._syntax.numbers

    @cached_property
    def _printed(self) -> dict[int, str]:
        printed: dict[int, str] = {}
        for name in self._syntax.names:
            if name.printed and not self._lacking(name.features) and self._number.text(name.value) is not None:
                printed.setdefault(name.value, name.text)
        return printed

    @cached_property
    def _words(self) -> Words:
        fitting = [name for name in self._syntax.names if self._number.text(name.value) is not None]
        return Words((name.text, name) for name in sorted(fitting, key=lambda name: bool(self._lacking(name.features))))

    def parse(self, line: Line, position: int) -> Parsed:
        if found := self._words.read(line, position):
            name, end = found
            if lacking := self._lacking(name.features):
                return line.refuse(position, end, f"{name.text} needs {lacking}")
            return name.value, end
        line.miss(position, self)
        return self._number.parse(line, position) if self._syntax.numbers else None

    def text(self, value: int) -> str | None:
        name = self._printed.get(value)
        return self._number.text(value) if name is None and self._syntax.numbers else name

    def encode(self, value: int) -> int:
        return self._number.encode(value)

    def decode(self, bits: int) -> int | None:
        return self._number.decode(bits)


class Register(Kind):
    """A register of a class. Its value is its def's name, or "" for none.

    The encoding of each of `members` is its number, and `spell` gives a member's texts, the printed one first.
    """

    def __init__(
        self,
        title: str,
        syntax: Syntax,
        mask: int | None,
        members: list[RegisterRow],
        spell: Callable[[str], list[str]],
    ) -> None:
        self._title = title
        self._syntax = syntax
        self._spell = spell
        self.is_one_to_one = not syntax.members
        self._by_number = {row.encoding: row.name for row in reversed(members)}
        if syntax.add or syntax.scale != 1:
            members = [row._replace(encoding=(row.encoding - syntax.add) // syntax.scale) for row in members]
        # A register that is listed twice is encoded as where it is first.
        self._field = RegisterField(members[::-1] if syntax.members else members, -1 if mask is None else mask)
        self._bits = {row.name: row.encoding for row in members} if mask is None else self._field.bits
        self._texts: dict[str, str | None] = {}
        self.registers = {row.name: None for row in members if row.name in self._bits}

    def __str__(self) -> str:
        texts = [text for name in self.registers if name and (text := self.text(name))]
        if 0 < len(texts) <= 2:
            return one_of(f"'{text}'" for text in texts)
        return f"a register of {self._title}" + (f" (such as {texts[0]})" if texts else "")

    @cached_property
    def _words(self) -> Words:
        return Words((text, name) for name in self.registers for text in self._spell(name))

    @cached_property
    def _barred(self) -> Words:
        return Words((text, problem) for name, problem in self._field.problems.items() for text in self._spell(name))

    @cached_property
    def _constants(self) -> dict[str, int]:
        return {name.text.lower(): name.value for name in self._syntax.names}

    def parse(self, line: Line, position: int) -> Parsed:
        found = self._words.read(line, position)
        if self._syntax.numbers and (number := line.number(position, names=self._constants)):
            if found and found[1] >= number[1]:
                return found
            if (name := self._by_number.get(number[0])) in self._bits:
                return name, number[1]
            return line.refuse(position, number[1], f"{self._title} has no register {number[0]}")
        if not found and self._field.problems and (barred := self._barred.read(line, position)):
            return line.refuse(position, barred[1], f"the operand {barred[0]}")
        return found or line.miss(position, self)

    def text(self, value: str) -> str | None:
        if value not in self._texts:
            self._texts[value] = next(iter(self._spell(value)), None) if value in self._bits else None
        return self._texts[value]

    def encode(self, value: str) -> int:
        if not isinstance(value, str) or value not in self._bits:
            raise AsmError(f"expected {self}")
        return self._bits[value]

    def decode(self, bits: int) -> str | None:
        try:
            return self._field.register(bits)
        except DecodeError:  # Several registers have no number, and the bits could be any of them.
            return None

    def from_number(self, number: int) -> str | None:
        return self._by_number.get(number)


class Undeclared(Kind):
    """An operand that cannot be used. It takes whatever comes before a comma, so that the error can say why."""

    def __init__(self, *missing: str) -> None:
        self.missing = missing

    def parse(self, line: Line, position: int) -> Parsed:
        comma = line.text.find(",", position + 1)
        return 0, len(line.text) if comma < 0 else comma

    def text(self, value: Any) -> None:
        return None
