"""Which types convert to which, and which type two values have in common."""

from __future__ import annotations

from collections.abc import Iterable, Set
from copy import copy

from tdgen.records import BIT, INT, STRING, BitsType, ListType, RecordType, Type

ANY_RECORD = RecordType((), frozenset())


class Types:
    """Makes each type of a run once, so that types compare by identity."""

    def __init__(self) -> None:
        self._bits: dict[int, BitsType] = {}
        self._lists: dict[int, ListType] = {}
        self._records: dict[tuple[str, ...], RecordType] = {(): ANY_RECORD}
        self._parents: dict[str, tuple[str, ...]] = {}
        self._ancestors: dict[str, set[str]] = {}
        self._common: dict[tuple[int, int], RecordType] = {}

    def up_to(self, classes: Set[str]) -> Types:
        """A copy that knows only some of the classes, so that the others can be defined anew."""
        types = copy(self)
        types._records = {key: each for key, each in self._records.items() if classes >= each.ancestors}
        types._records |= {(name,): self._records[name,] for name in classes}
        types._parents, types._ancestors, types._common = self._parents.copy(), self._ancestors.copy(), {}
        return types

    def bits(self, width: int) -> BitsType:
        return self._bits.get(width) or self._bits.setdefault(width, BitsType(width))

    def list_of(self, element: Type) -> ListType:
        return self._lists.get(id(element)) or self._lists.setdefault(id(element), ListType(element))

    def declare_class(self, name: str) -> RecordType:
        """A class's type exists before its parents are known, so its ancestors grow in place."""
        self._parents[name], self._ancestors[name] = (), {name}
        return self._records.setdefault((name,), RecordType((name,), self._ancestors[name]))

    def add_parent(self, name: str, parent: str) -> None:
        self._common.clear()
        self._parents[name] += (parent,)
        self._ancestors[name] |= self._ancestors[parent]

    def record(self, classes: Iterable[str]) -> RecordType:
        key = tuple(sorted(set(classes)))
        if key not in self._records:
            self._records[key] = RecordType(key, frozenset().union(*(self._ancestors[name] for name in key)))
        return self._records[key]

    def common(self, first: Type, second: Type) -> Type | None:
        """The type of a list or an `!if` that holds both. Of two numeric types, the second wins."""
        if first is second:
            return first
        if type(first) is RecordType and type(second) is RecordType:
            key = id(first), id(second)
            return self._common.get(key) or self._common.setdefault(key, self._common_classes(first, second))
        if converts(first, second):
            return second
        if converts(second, first):
            return first
        if type(first) is ListType and type(second) is ListType:
            element = self.common(first.element, second.element)
            return element and self.list_of(element)
        return None

    def _common_classes(self, first: RecordType, second: RecordType) -> RecordType:
        shared, seen, stack = [], set(), list(first.classes)
        while stack:
            name = stack.pop()
            if name in second.ancestors:
                shared.append(name)
            elif name not in seen:
                seen.add(name)
                stack += self._parents[name]
        return self.record(shared)


def is_a(have: Type | None, want: Type) -> bool:
    """Whether a value of one type is a value of the other as it stands."""
    if have is want:
        return True
    if type(want) is RecordType:
        if type(have) is not RecordType:
            return False
        classes = want.classes
        return classes[0] in have.ancestors if len(classes) == 1 else have.ancestors >= set(classes)
    return type(want) is ListType and type(have) is ListType and is_a(have.element, want.element)


def converts(have: Type | None, want: Type) -> bool:
    """Whether values of one type may be given where the other is wanted, if they fit."""
    if have is INT or want is INT:
        return is_numeric(have) and is_numeric(want)
    if have is BIT or want is BIT:
        other = want if have is BIT else have
        return other is BIT or (type(other) is BitsType and other.width == 1)
    if type(have) is ListType and type(want) is ListType:
        return converts(have.element, want.element)
    return is_a(have, want)


def is_numeric(of: Type | None) -> bool:
    return of is INT or of is BIT or type(of) is BitsType


def holds_text(of: Type | None) -> bool:
    return _innermost(of) is STRING


def holds_numbers(of: Type | None) -> bool:
    return is_numeric(_innermost(of))


def _innermost(of: Type | None) -> Type | None:
    while type(of) is ListType:
        of = of.element
    return of
