"""Says how one field changed: each difference, however deep in its lists, dags and anonymous records."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from tdgen.records import Bits, Dag, Hole, Record, Value, is_numbered
from tdgen.review.diff.alignment import equal_items
from tdgen.review.diff.causes import differing_bits
from tdgen.review.diff.comparison import Change
from tdgen.review.diff.content import Content, shape
from tdgen.review.diff.effects.effect import list_change
from tdgen.review.diff.matching import CLASSES
from tdgen.review.grouping import paired
from tdgen.review.wording import bit_range, value_label

_SHORT = 44
"""A value of up to so many characters is shown whole, rather than taken apart."""
_LABEL_WIDTH = 2_000
_CONTEXT = 12
_WHOLE_BITS = 16


class Difference(NamedTuple):
    """`place` is the field, or the part of it that differs."""

    place: str
    text: str


class _Item(NamedTuple):
    """An element of a list, or an argument of a dag."""

    value: Value
    name: str | None = None

    @property
    def text(self) -> str:
        text = _label(self.value)
        return text if self.name is None else f"${self.name}" if text == "?" else f"{text}:${self.name}"


def differences(change: Change, content: Content) -> list[Difference]:
    old, new, field = change.old, change.new, change.field
    if field == CLASSES:
        return [Difference("classes", list_change(sorted(content.classes(old)), sorted(content.classes(new))))]
    return list(_Describer(content).field(field, field, old, new))


def _label(value: Value) -> str:
    return value_label(value, _LABEL_WIDTH)


class _Describer:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._entered: set[tuple[Record, Record]] = set()
        """Values share their parts, and may hold themselves, so two records are compared once."""

    def field(self, place: str, field: str, old: Record, new: Record) -> Iterator[Difference]:
        if field not in old:
            yield Difference(place, f"new field, {_label(new[field])}")
        elif field not in new:
            yield Difference(place, "field removed")
        else:
            before, after = old.fields[field].type, new.fields[field].type
            if shape(before) != shape(after):
                yield Difference(place, f"type {before} -> {after}")
            yield from self._values(place, old[field], new[field])

    def _values(self, place: str, old: Value, new: Value) -> Iterator[Difference]:
        if self._content.key(old) == self._content.key(new):
            return
        if isinstance(old, Bits) and isinstance(new, Bits) and old.width == new.width:
            if (old.holes or new.holes or old.width > _WHOLE_BITS) and differing_bits(old, new):
                yield _bits_difference(place, old, new)
                return
        elif isinstance(old, tuple) and isinstance(new, tuple):
            if len(old) != len(new) or not _are_short(old, new):
                yield from self._items(place, list(map(_Item, old)), list(map(_Item, new)))
                return
        elif self._are_akin(old, new) and not (_are_short(old, new) and _arity(old) == _arity(new)):
            yield from self._inside(place, old, new)
            return
        yield Difference(place, " -> ".join(_where_they_part(_label(old), _label(new))))

    def _are_akin(self, old: Value, new: Value) -> bool:
        """Whether the one is best read as the other with some parts changed."""
        if isinstance(old, Dag) and isinstance(new, Dag):
            operators = (old.operator, new.operator)
            is_same = len(set(map(self._content.key, operators))) == 1
            return old.name == new.name and (is_same or self._are_akin(*operators))
        if isinstance(old, Record) and isinstance(new, Record) and is_numbered(old) and is_numbered(new):
            return self._content.classes(old) == self._content.classes(new) or _label(old) == _label(new)
        return isinstance(old, tuple) and isinstance(new, tuple)

    def _inside(self, place: str, old: Value, new: Value) -> Iterator[Difference]:
        if isinstance(old, Dag) and isinstance(new, Dag):
            yield from self._values(f"{place}.operator", old.operator, new.operator)
            yield from self._items(place, *(list(map(_Item, dag.args, dag.names)) for dag in (old, new)))
        elif isinstance(old, Record) and isinstance(new, Record) and (old, new) not in self._entered:
            self._entered.add((old, new))
            if change := list_change(*(sorted(self._content.classes(each)) for each in (old, new))):
                yield Difference(place, f"classes: {change}")
            for field in {**new.fields, **old.fields}:
                yield from self.field(f"{place}.{field}", field, old, new)

    def _items(self, place: str, old: Sequence[_Item], new: Sequence[_Item]) -> Iterator[Difference]:
        """An item that took the place of another is compared with it. The rest came, went or moved."""

        def key(item: _Item) -> Hashable:
            return self._content.key(item.value), item.name

        old_keys, new_keys = list(map(key, old)), list(map(key, new))
        both = set(old_keys) & set(new_keys)
        gone: list[_Item] = []
        come: list[_Item] = []
        for (i, j), (end_i, end_j) in pairwise([(-1, -1), *equal_items(old_keys, new_keys), (len(old), len(new))]):
            olds, news = old[i + 1 : end_i], new[j + 1 : end_j]
            if len(olds) != len(news) or (not both.isdisjoint(map(key, (*olds, *news))) and not _are_plain(olds)):
                gone += olds
                come += news
                continue
            for index, (before, after) in enumerate(zip(olds, news, strict=True), j + 1):
                if before.name == after.name:
                    step = f"[{index}]" if after.name is None else f"[${after.name}]"
                    yield from self._values(place + step, before.value, after.value)
                else:
                    yield Difference(f"{place}[{index}]", f"{before.text} -> {after.text}")
        moved, gone, come = paired(gone, come, key)
        # An argument that kept its name is the same one, wherever it now stands.
        namesakes, gone, come = paired(gone, come, lambda item: item.name or id(item))
        for before, after in namesakes:
            yield from self._values(f"{place}[${after.name}]", before.value, after.value)
        verbs = {
            "added": [item.text for item in come],
            "removed": [item.text for item in gone],
            "moved": [item.text for _, item in moved],
        }
        for verb, texts in verbs.items():
            # Long ones each get a line, so that none is cut off.
            for group in [texts] if max(map(len, texts), default=0) <= _SHORT else [[text] for text in texts]:
                if group:
                    yield Difference(place, f"{verb} {', '.join(group)}")


def _are_plain(items: Sequence[_Item]) -> bool:
    """A number that equals another in its list has not moved from there."""
    return all(isinstance(item.value, int | Bits) for item in items)


def _are_short(old: Value, new: Value) -> bool:
    before, after = value_label(old), value_label(new)
    return before != after and max(len(before), len(after)) <= _SHORT


def _arity(value: Value) -> int:
    return len(value.args) if isinstance(value, Dag) else 0


def _bits_difference(place: str, old: Bits, new: Bits) -> Difference:
    """Only the bits from the highest that differs to the lowest."""
    mask = differing_bits(old, new)
    low, end = (mask & -mask).bit_length() - 1, mask.bit_length()
    before, after = (value_label(_slice(each, low, end)) for each in (old, new))
    return Difference(f"{place}{{{bit_range(low, end - low)}}}", " -> ".join(_where_they_part(before, after)))


def _slice(bits: Bits, low: int, end: int) -> Bits:
    holes = []
    for hole in bits.holes:
        first, last = max(hole.offset, low), min(hole.offset + hole.width, end)
        if first < last:
            start = None if hole.start is None else hole.start + first - hole.offset
            holes.append(Hole(first - low, last - first, hole.source, start))
    return Bits(end - low, bits.value >> low & (1 << end - low) - 1, tuple(holes))


def _where_they_part(old: str, new: str) -> list[str]:
    """Two long texts, without most of what they begin and end with alike."""
    if max(len(old), len(new)) <= _SHORT:
        return [old, new]
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    start, end = (length - _CONTEXT if length > _CONTEXT + len("...") else 0 for length in (start, end))
    return ["..." * bool(start) + text[start : len(text) - end] + "..." * bool(end) for text in (old, new)]


def _common_length(old: str, new: str) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
