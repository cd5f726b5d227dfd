"""What a generated `tables` module is made of: enums, lookup functions and instruction mappings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

_Row = TypeVar("_Row", bound=NamedTuple)


class Member(int):
    """A member of an `Enumeration`: an int with a name."""

    name: str

    @property
    def value(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return self.name


class Enumeration:
    """Named numbers: `Kind.Load`, `Kind["Load"]`, or `Kind(3)` for the first with a value.

    Members given as a sequence of names count from 0. `enum.IntEnum` will not do: it forbids some names,
    and gives two members of one value the same name.
    """

    def __init__(self, name: str, members: Sequence[str] | Mapping[str, int]) -> None:
        self.__name = name
        self.__members: dict[str, Member] = {}
        for place, label in enumerate(members):
            member = self.__members[label] = Member(members[label] if isinstance(members, Mapping) else place)
            member.name = label

    def __repr__(self) -> str:
        return f"<enumeration {self.__name}>"

    def __getattr__(self, name: str) -> Member:
        # Through `vars`, since copying and pickling ask for attributes before there are any.
        member: Member | None = vars(self).get("_Enumeration__members", {}).get(name)
        if member is None:
            raise AttributeError(f"the enumeration has no member '{name}'")
        return member

    def __getitem__(self, name: str) -> Member:
        return self.__members[name]

    def __call__(self, value: int) -> Member:
        for member in self:
            if member == value:
                return member
        raise ValueError(f"no member of {self.__name} is {value}")

    def __iter__(self) -> Iterator[Member]:
        return iter(self.__members.values())

    def __len__(self) -> int:
        return len(self.__members)


class _Search(Generic[_Row]):
    """Finds rows by the columns in `key`. The index is built on first use."""

    def __init__(self, rows: Sequence[_Row], key: tuple[str, ...], ignore_case: tuple[str, ...] = ()) -> None:
        self._rows = rows
        self._key = key
        self._ignore_case = ignore_case

    @cached_property
    def _index(self) -> dict[tuple[object, ...], list[_Row]]:
        index: dict[tuple[object, ...], list[_Row]] = {}
        for row in self._rows:
            index.setdefault(tuple([self._plain(column, getattr(row, column)) for column in self._key]), []).append(row)
        return index

    @cached_property
    def _members(self) -> dict[tuple[str, str], Member]:
        cells = ((column, getattr(row, column)) for row in self._rows for column in self._key)
        return {(column, cell.name): cell for column, cell in cells if isinstance(cell, Member)}

    def _plain(self, column: str, value: object) -> object:
        if not isinstance(value, str):
            return value
        return value.upper() if column in self._ignore_case else self._members.get((column, value), value)

    def _find(self, values: tuple[object, ...], named: dict[str, object]) -> Sequence[_Row]:
        if named.keys() != set(self._key[len(values) :]) or len(values) > len(self._key):
            raise TypeError(f"the key is ({', '.join(self._key)})")
        values += tuple([named[column] for column in self._key[len(values) :]])
        return self._index.get(values) or self._index.get(tuple(map(self._plain, self._key, values)), ())


class Lookup(_Search[_Row]):
    """A function from a key, by position or by column, to the first row that has it, or None."""

    def __call__(self, /, *values: object, **named: object) -> _Row | None:
        rows = (not named and self._index.get(values)) or self._find(values, named)
        return rows[0] if rows else None


class RangeLookup(_Search[_Row]):
    """A function from a key, by position or by column, to all the rows that have it."""

    def __call__(self, /, *values: object, **named: object) -> tuple[_Row, ...]:
        return tuple(self._find(values, named))


class InstrMapping:
    """A function from an instruction's name to that of a relative, or None.

    Where there are several `columns`, further arguments choose one.
    """

    def __init__(self, columns: tuple[tuple[str, ...], ...], rows: Mapping[str, tuple[str | None, ...]]) -> None:
        self.columns = columns
        self.rows = rows

    def __call__(self, instruction: str, *column: object) -> str | None:
        wanted = tuple([str(int(value)) if type(value) is bool else str(value) for value in column])
        if not wanted and len(self.columns) == 1:
            wanted = self.columns[0]
        if wanted not in self.columns:
            raise ValueError(f"choose one of the columns {', '.join(map(str, self.columns))}")
        relatives = self.rows.get(instruction)
        return relatives[self.columns.index(wanted)] if relatives else None
