"""Telling quickly which records a change does not reach at all, as nearly all of a large target's are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from tdgen.records import BIT, INT, STRING, Bits, Dag, Record, Unresolved, is_numbered, numbered_name, without_serials
from tdgen.records.record import Layout
from tdgen.review.diff.content import retyped, unresolved_text

_SMALL = 16
_Picker = Callable[[Sequence[Any]], tuple[Any, ...]]


class _Fields(NamedTuple):
    """Each picks some of a record's values. Plain ones can be compared without a step in Python."""

    plain: _Picker
    others: _Picker


class Sameness:
    """Two values are the same if they are equal, serial numbers apart, and so is each record in them, to any depth.

    It may say no of values that `Content` finds equal, as when a class was renamed, but never the other way round.
    """

    def __init__(self) -> None:
        # Each maps the id of an old value to a new one. The values outlive this object, so their ids stay theirs.
        self._same: dict[int, object] = {}
        self._different: dict[int, object] = {}
        self._fields = cache(_common)

    def holds(self, old: Any, new: Any) -> bool:
        same, key, kind = self._same, id(old), type(old)
        if same.get(key, old) is new:
            return True
        if self._different.get(key, old) is new:
            return False
        if kind is Dag:
            answer = self._dags(old, new)
        elif kind is Record:
            answer = type(new) is Record and self._records(old, new)
        elif isinstance(old, tuple):
            answer = isinstance(new, tuple) and len(old) == len(new) and self._each(old, new)
        elif kind is Bits:
            answer = type(new) is Bits and old.value == new.value and old.width == new.width
            answer = answer and (old.holes == new.holes or self.holds(old.holes, new.holes))
        elif isinstance(old, str):
            answer = isinstance(new, str) and without_serials(old) == without_serials(new)
        elif isinstance(old, Unresolved):
            answer = isinstance(new, Unresolved) and unresolved_text(old) == unresolved_text(new)
        else:
            answer = old == new
        (same if answer else self._different)[key] = new
        return answer

    def _each(self, olds: Sequence[object], news: Sequence[object]) -> bool:
        known, others = self._same.get, iter(news)
        for old in olds:  # noqa: SIM110  # A generator would double the time.
            if known(id(old), old) is not (new := next(others)) and not self.holds(old, new):
                return False
        return True

    def _dags(self, old: Dag, new: Any) -> bool:
        """A small dag inside another is quicker to compare again than to remember."""
        if type(new) is not Dag or old.names != new.names or old.name != new.name:
            return False
        known, others = self._same.get, iter(new.args)
        for part in old.args:
            other = next(others)
            if type(part) is Dag and (not part._size or part._size[0] < _SMALL):
                if not self._dags(part, other):
                    return False
            elif known(id(part), part) is not other and not self.holds(part, other):
                return False
        return known(id(old.operator)) is new.operator or self.holds(old.operator, new.operator)

    def _records(self, old: Record, new: Record) -> bool:
        fields = self._fields(old._layout, new._layout)
        if fields is None or (old.name != new.name and not _are_named_alike(old, new)):
            return False
        # A record may hold itself, so it counts as the same until it is known not to be.
        same, size = self._same, len(self._same)
        same[id(old)] = new
        before, after = fields.plain(old._values), fields.plain(new._values)
        answer = before == after or self._each(before, after)
        answer = answer and self._each(fields.others(old._values), fields.others(new._values))
        if not answer:
            same.pop(id(old), None)
            while len(same) > size:
                same.popitem()
        return answer


def _are_named_alike(old: Record, new: Record) -> bool:
    if old.anonymous and new.anonymous:
        return True
    names = (without_serials(numbered_name(record)) for record in (old, new))
    return is_numbered(old) and is_numbered(new) and len(set(names)) == 1


def _common(old: Layout, new: Layout) -> _Fields | None:
    """None unless the two have the same classes, and the same fields and types in the same order."""
    if old.classes != new.classes or list(old.fields) != list(new.fields) or retyped(old, new):
        return None
    is_plain = [field.type is BIT or field.type is INT or field.type is STRING for field in old.fields.values()]
    return _Fields(*(_picker([slot for slot, each in enumerate(is_plain) if each is kind]) for kind in (True, False)))


def _picker(slots: list[int]) -> _Picker:
    """`itemgetter` gives a tuple only of two or more."""
    return itemgetter(*slots) if len(slots) > 1 else lambda values: tuple([values[slot] for slot in slots])
