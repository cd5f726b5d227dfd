"""Cutting and joining `Bits` by runs of adjacent bits, never bit by bit."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from tdgen.records import Bits, Hole

Runs: TypeAlias = tuple[tuple[int, int], ...]
"""(lowest bit, width) pairs. The first run pairs with the lowest bits of the value that is read or written."""

_FEW_HOLES = 8


def unset_bits(width: int) -> Bits:
    return Bits(width, 0, (Hole(0, width, None, None),) if width else ())


def width_of(runs: Runs) -> int:
    return runs[0][1] if len(runs) == 1 else sum(width for _, width in runs)


def holes_within(holes: Sequence[Hole], low: int, width: int, shift: int) -> list[Hole]:
    """The parts of some holes that lie in a run, moved up by `shift`."""
    high, parts = low + width, []
    skipped = max(0, bisect_left(holes, (low,)) - 1) if len(holes) > _FEW_HOLES else 0
    for index in range(skipped, len(holes)):
        offset, size, source, start = hole = holes[index]
        if offset >= high:
            break
        if offset + size > low:
            first = low if low > offset else offset
            last = high if high < offset + size else offset + size
            if shift or last - first != size:
                hole = Hole(first + shift, last - first, source, None if start is None else start + first - offset)
            parts.append(hole)
    return parts


def merged(holes: Iterable[Hole]) -> tuple[Hole, ...]:
    """Of holes in ascending order, neighbours that continue each other become one, so that equal bits are equal."""
    result: list[Hole] = []
    for hole in holes:
        if result:
            offset, size, source, start = result[-1]
            continues = source is None or (start is not None and start + size == hole.start)
            if continues and offset + size == hole.offset and source == hole.source:
                result[-1] = Hole(offset, size + hole.width, source, start)
                continue
        result.append(hole)
    return tuple(result)


def select(bits: Bits, runs: Runs) -> Bits:
    """`bits{runs}`"""
    value = offset = 0
    holes: list[Hole] = []
    for low, width in runs:
        value |= (bits.value >> low & (1 << width) - 1) << offset
        if bits.holes:
            holes += holes_within(bits.holes, low, width, offset - low)
        offset += width
    return Bits(offset, value, merged(holes))


def splice(bits: Bits, runs: Runs, new: Bits) -> Bits:
    """`bits` after `let bits{runs} = new`."""
    value, taken = bits.value, 0
    holes: list[Hole] = []
    for low, width in runs:
        mask = (1 << width) - 1
        value = value & ~(mask << low) | (new.value >> taken & mask) << low
        holes += holes_within(new.holes, taken, width, low - taken)
        taken += width
    kept_from = 0
    for low, width in (*sorted(runs), (bits.width, 0)):
        if low > kept_from:
            holes += holes_within(bits.holes, kept_from, low - kept_from, 0)
        kept_from = low + width
    return Bits(bits.width, value, merged(sorted(holes)))


def join(parts: Iterable[Bits]) -> Bits:
    """Parts side by side, the first lowest."""
    value = offset = 0
    holes: list[Hole] = []
    for part in parts:
        value |= part.value << offset
        if part.holes:
            holes += holes_within(part.holes, 0, part.width, offset)
        offset += part.width
    return Bits(offset, value, merged(holes))
