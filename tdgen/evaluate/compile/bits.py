"""The closures that put a `bits` value together from its parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from tdgen.evaluate import bit_runs
from tdgen.evaluate.expressions import Closure, Expr, Frame
from tdgen.evaluate.failures import Stuck
from tdgen.records import UNSET, Bits, Hole

_OpenPart: TypeAlias = tuple[int, int, int, tuple[Hole, ...]]
"""Its offset and size, where in its source it starts, and that source's holes: none if the source is `?`."""


class _Holes(dict[tuple[_OpenPart, ...], tuple[Hole, ...]]):
    """Instructions of one format differ in their known bits, and hardly ever in their holes."""

    __slots__ = ("_unset",)

    def __init__(self, unset: list[Hole]) -> None:
        self._unset = unset

    def __missing__(self, parts: tuple[_OpenPart, ...]) -> tuple[Hole, ...]:
        holes = self._unset.copy()
        for offset, size, start, own in parts:
            if own:
                holes += bit_runs.holes_within(own, start, size, offset - start)
            else:
                holes.append(Hole(offset, size, None, None))
        merged = self[parts] = bit_runs.merged(sorted(holes))
        return merged


def assembled(template: Bits, sources: Sequence[Closure]) -> Closure:
    """`sources` fill, in order, those of the template's holes that hold an expression."""
    width, known = template.width, template.value
    unset = [hole for hole in template.holes if hole.source is None]
    filled = [hole for hole in template.holes if isinstance(hole.source, Expr)]
    parts = [
        (source, offset, size, (1 << size) - 1, start or 0)
        for source, (offset, size, _, start) in zip(sources, filled, strict=True)
    ]

    holes_for = _Holes(unset)

    def assemble(frame: Frame) -> Bits:
        value, open_parts = known, []
        for source, offset, size, mask, start in parts:
            part = source(frame)
            if type(part) is int:
                value |= (part >> start & mask) << offset
            elif type(part) is Bits:
                value |= (part.value >> start & mask) << offset
                if part.holes:
                    open_parts.append((offset, size, start, part.holes))
            elif part is UNSET:
                open_parts.append((offset, size, start, ()))
            else:
                raise Stuck
        return Bits(width, value, holes_for[tuple(open_parts)]) if open_parts or unset else Bits(width, value)

    if len(parts) > 1 or parts[0][1:3] != (0, width) or parts[0][4]:
        return assemble
    whole = sources[0]
    return lambda frame: part if type(part := whole(frame)) is Bits and part.width == width else assemble(frame)


def referring_to(name: str) -> Closure:
    """Reads a field, with a reference to it in place of each unset bit."""
    one_bit = Bits(1, 0, (Hole(0, 1, name, None),))
    references: dict[Bits, Bits] = {}

    def read(frame: Frame) -> Any:
        value = frame[name]
        if value is UNSET:
            return one_bit
        if type(value) is not Bits or not value.holes:
            return value
        if (bits := references.get(value)) is None:
            holes = [Hole(h.offset, h.width, name, h.offset) if h.source is None else h for h in value.holes]
            bits = references[value] = Bits(value.width, value.value, tuple(holes))
        return bits

    return read


def without_unset_bits(operand: Closure) -> Closure:
    def check(frame: Frame) -> Any:
        value = operand(frame)
        if value is UNSET or (type(value) is Bits and any(hole.source is None for hole in value.holes)):
            raise Stuck
        return value

    return check
