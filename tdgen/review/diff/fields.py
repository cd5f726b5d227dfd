"""Says in a few words how one field changed."""

from __future__ import annotations

from itertools import takewhile
from operator import eq
from typing import NamedTuple

from tdgen.records import Bits, Dag, Hole, Record, Value
from tdgen.review.diff.causes import differing_bits
from tdgen.review.diff.comparison import Change
from tdgen.review.diff.content import Content, is_unnamed
from tdgen.review.diff.effects import list_change
from tdgen.review.diff.matching import CLASSES
from tdgen.review.wording import bit_range, shortened, value_label

_VALUE_WIDTH = 44
_CONTEXT = 12
_WHOLE_BITS = 16


class Description(NamedTuple):
    """`place` is the field, or the part of it that differs."""

    place: str
    text: str


def describe(change: Change, content: Content) -> Description:
    old, new, field = change.old, change.new, change.field
    if field == CLASSES:
        return Description("classes", list_change(sorted(content.classes(old)), sorted(content.classes(new))))
    if field not in old:
        return Description(field, f"new field, {_brief(new[field])}")
    if field not in new:
        return Description(field, "field removed")
    return _difference(field, old[field], new[field], content)


def _difference(place: str, old: Value, new: Value, content: Content) -> Description:
    """Goes down into anonymous records for as long as the two would look the same."""
    while value_label(old) == value_label(new) and (inner := _first_difference(old, new, content)):
        step, old, new = inner
        place += step
    if isinstance(old, Bits) and isinstance(new, Bits) and old.width == new.width:
        if (old.holes or new.holes or old.width > _WHOLE_BITS) and differing_bits(old, new):
            return _bits_difference(place, old, new)
    elif isinstance(old, tuple) and isinstance(new, tuple) and (len(old) != len(new) or len(old) > 2):
        if (change := list_change(map(_brief, old), map(_brief, new))) not in ("", "reordered"):
            return Description(place, change)
    elif isinstance(old, Dag) and isinstance(new, Dag):
        is_same_operator = content.key(old.operator) == content.key(new.operator)
        if is_same_operator and len(old.args) != len(new.args):
            return Description(place, list_change(_arguments(old), _arguments(new)))
    return Description(place, " -> ".join(_where_they_part(value_label(old), value_label(new))))


def _brief(value: Value) -> str:
    return shortened(value_label(value), _VALUE_WIDTH)


def _arguments(dag: Dag) -> list[str]:
    return [_brief(arg) + (f":${name}" if name else "") for arg, name in zip(dag.args, dag.names, strict=True)]


def _first_difference(old: Value, new: Value, content: Content) -> tuple[str, Value, Value] | None:
    parts: list[tuple[str, Value, Value]] = []
    if isinstance(old, Record) and isinstance(new, Record) and is_unnamed(old):
        parts = [(f".{field}", old.get(field), new.get(field)) for field in {**new.fields, **old.fields}]
    elif isinstance(old, tuple) and isinstance(new, tuple):
        parts = [(f"[{index}]", *pair) for index, pair in enumerate(zip(old, new, strict=False))]
    elif isinstance(old, Dag) and isinstance(new, Dag):
        parts = [("", *pair) for pair in zip((old.operator, *old.args), (new.operator, *new.args), strict=False)]
    differing = (part for part in parts if content.key(part[1]) != content.key(part[2]))
    return next((part for part in differing if part[1] is not old), None)


def _bits_difference(place: str, old: Bits, new: Bits) -> Description:
    """Only the bits from the highest that differs to the lowest."""
    mask = differing_bits(old, new)
    low, end = (mask & -mask).bit_length() - 1, mask.bit_length()
    before, after = (value_label(_slice(each, low, end)) for each in (old, new))
    return Description(f"{place}{{{bit_range(low, end - low)}}}", " -> ".join(_where_they_part(before, after)))


def _slice(bits: Bits, low: int, end: int) -> Bits:
    holes = []
    for hole in bits.holes:
        first, last = max(hole.offset, low), min(hole.offset + hole.width, end)
        if first < last:
            start = None if hole.start is None else hole.start + first - hole.offset
            holes.append(Hole(first - low, last - first, hole.source, start))
    return Bits(end - low, bits.value >> low & (1 << end - low) - 1, tuple(holes))


def _where_they_part(old: str, new: str) -> list[str]:
    """Two long texts, each cut down to around the first place where they differ."""
    start = len(list(takewhile(bool, map(eq, old, new)))) - _CONTEXT
    if start > len("...") and max(len(old), len(new)) > _VALUE_WIDTH:
        old, new = "..." + old[start:], "..." + new[start:]
    return [shortened(old, _VALUE_WIDTH), shortened(new, _VALUE_WIDTH)]
