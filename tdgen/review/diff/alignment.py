"""Lines up two sequences, such as the lines of two files."""

from __future__ import annotations

import difflib
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence


def equal_items(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The indexes of the items that stayed, in order.

    difflib takes time in proportion to items times edits, so it gets only the gaps between items that occur once.
    """
    old_start = new_start = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        if old_start < old_end and new_start < new_end:
            matcher = difflib.SequenceMatcher(None, old[old_start:old_end], new[new_start:new_end])
            for i, j, size in matcher.get_matching_blocks():
                yield from ((old_start + i + step, new_start + j + step) for step in range(size))
        if old_end < len(old):
            yield old_end, new_end
        old_start, new_start = old_end + 1, new_end + 1


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Of the items that each side has once, the most that keep their order, as in patience sorting."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_index = {line: j for j, line in enumerate(new) if old_counts[line] == new_counts[line] == 1}
    pairs = [(i, new_index[line]) for i, line in enumerate(old) if line in new_index]
    tops: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        pile = bisect_left(tops, pair[1], key=lambda top: top[1])
        before[pair] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [pair]
    chain, last = [], tops[-1] if tops else None
    while last:
        chain.append(last)
        last = before[last]
    return chain[::-1]
