"""The set operators that register classes and tuples are written with."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import chain, zip_longest
from typing import NoReturn

from tdgen.base.wording import suggest
from tdgen.model.reading import Allowance, refuse
from tdgen.records import Dag, Record, RecordSet, Value
from tdgen.records.text import short_text

Members = tuple[str, ...]

_NUMBER_FORMAT = re.compile(r"%0?[0-9]{0,2}[udixXo]")


def _rotate(members: Members, count: int) -> Members:
    count %= len(members) or 1
    return members[count:] + members[:count]


# Operators on a set and a number, with the least number that each takes.
_COUNTED: dict[str, tuple[Callable[[Members, int], Members], int | None]] = {
    "shl": (lambda members, count: members[count:], 0),
    "trunc": (lambda members, count: members[:count], 0),
    "decimate": (lambda members, count: members[::count], 1),
    "rotl": (_rotate, None),
    "rotr": (lambda members, count: _rotate(members, -count), None),
}
_OPERATORS = ("add", "sub", "and", "interleave", "sequence", *_COUNTED)


class SetReader:
    """Evaluates the set expressions of `owner`. `expand` gives the members that a def stands for.

    The sets on the way to a result count against `allowance` too, as they take as long to make.
    """

    def __init__(
        self, records: RecordSet, owner: Record, expand: Callable[[Record], Members], allowance: Allowance
    ) -> None:
        self._allowance = allowance
        self._records = records
        self._owner = owner
        self._expand = expand
        self._known: dict[int, Members] = {}

    def read(self, value: Value) -> Members:
        if id(value) not in self._known:  # through a defvar, one set can stand in a great many places
            self._known[id(value)] = self._read(value)
        members = self._known[id(value)]
        self._allowance.spend(len(members), self._owner)
        return members

    def _read(self, value: Value) -> Members:
        if isinstance(value, Record):
            return self._expand(value)
        if isinstance(value, tuple):
            return _union(map(self.read, value))
        if not isinstance(value, Dag) or not isinstance(value.operator, Record):
            self._refuse(value, "is not a set of registers")
        operator = value.operator.name
        if operator not in _OPERATORS:
            self._refuse(value, "has no set operator at its head", f"the operators are {', '.join(_OPERATORS)}")
        if operator == "sequence":
            return self._sequence(value)
        if operator in _COUNTED:
            return self._counted(value, *_COUNTED[operator])
        return self._combined(value, operator, [self.read(arg) for arg in value.args])

    def _combined(self, dag: Dag, operator: str, sets: list[Members]) -> Members:
        if operator == "add":
            return _union(sets)
        if operator == "interleave":
            return tuple(member for member in _union(zip_longest(*sets, fillvalue="")) if member)
        if len(sets) < 2 or (operator == "and" and len(sets) > 2):
            self._refuse(dag, "needs two sets" if operator == "and" else "needs at least two sets")
        others, keep_common = set(chain(*sets[1:])), operator == "and"
        return tuple(member for member in sets[0] if (member in others) == keep_common)

    def _counted(self, dag: Dag, apply: Callable[[Members, int], Members], least: int | None) -> Members:
        if len(dag.args) != 2 or not isinstance(count := dag.args[1], int):
            self._refuse(dag, "needs a set and a number")
        if least is not None and count < least:
            self._refuse(dag, f"needs a number that is at least {least}")
        return apply(self.read(dag.args[0]), count)

    def _sequence(self, dag: Dag) -> Members:
        match dag.args if len(dag.args) != 3 else (*dag.args, 1):
            case (str(pattern), int(first), int(last), int(stride)) if min(first, last) >= 0 and stride > 0:
                numbers = range(first, last + 1, stride) if first <= last else range(first, last - 1, -stride)
            case _:
                self._refuse(dag, "needs a format, a first and a last number from 0 up, and at most a stride from 1 up")
        if pattern.count("%") != 1 or not _NUMBER_FORMAT.search(pattern):
            self._refuse(dag, 'needs a format with one place for the number, such as "R%u"')
        return _union(self._named(pattern % number, dag) for number in numbers)

    def _named(self, name: str, dag: Dag) -> Members:
        if name not in self._records:
            self._refuse(dag, f"takes in '{name}', which is not defined", suggest(name, self._records))
        return self.read(self._records[name])

    def _refuse(self, value: Value, problem: str, help: str | None = None) -> NoReturn:
        refuse(self._owner, f"in '{self._owner.label}', {short_text(value, 100)} {problem}", help=help)


def _union(sets: Iterable[Members]) -> Members:
    return tuple(dict.fromkeys(chain.from_iterable(sets)))
