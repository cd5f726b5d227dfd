"""Finding the encodings whose fixed bits match some bytes, in a time that does not grow with their number."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import and_, or_
from typing import Literal, NamedTuple

from ..rows.encodings import Encoding

ByteOrder = Literal["little", "big"]

# Where no bit is fixed in all of a group, it is split on at most this many, which bounds a node's children.
_PARTIAL_BITS = 6
_SMALL_GROUP = 3
_NARROW_MASK = 10


class _Entry(NamedTuple):
    """`mask` and `value` count bits from the first byte up, whatever the byte order, so all sizes share a tree."""

    mask: int
    value: int
    encoding: Encoding


class _Node:
    """The entries that agree with the bits in `seen`. Its children, by the bits in `mask`, are made on first use."""

    __slots__ = ("children", "entries", "mask", "seen")

    def __init__(self, entries: list[_Entry], seen: int) -> None:
        self.entries = entries
        self.seen = seen
        self.mask = 0 if len(entries) <= _SMALL_GROUP else _best_split([entry.mask & ~seen for entry in entries])
        self.children: dict[int, _Node] = {}

    def child(self, bits: int) -> _Node:
        node = _Node([e for e in self.entries if not (e.value ^ bits) & e.mask & self.mask], self.seen | self.mask)
        # Remembering the misses of a wide mask would let random input fill the memory.
        if node.entries or self.mask.bit_count() <= _NARROW_MASK:
            self.children[bits] = node
        return node


def _best_split(masks: list[int]) -> int:
    """The bits that are fixed in all masks, or else a few of those that are fixed in most."""
    if common := reduce(and_, masks):
        return common
    some = reduce(or_, masks)
    counts = {1 << i: sum(mask >> i & 1 for mask in masks) for i in range(some.bit_length()) if some >> i & 1}
    return sum(sorted(counts, key=lambda bit: -counts[bit])[:_PARTIAL_BITS])


class Dispatcher:
    """Of two encodings that match, the one with more fixed bits comes first, and then the first by name."""

    def __init__(self, encodings: Iterable[Encoding], byte_order: ByteOrder) -> None:
        def as_stored(bits: int, size: int) -> int:
            return int.from_bytes(bits.to_bytes(size, byte_order), "little")

        ranked = sorted(encodings, key=lambda encoding: (-encoding.mask.bit_count(), encoding.name))
        entries = [_Entry(as_stored(e.mask, e.size), as_stored(e.value & e.mask, e.size), e) for e in ranked]
        self.longest = max((encoding.size for encoding in ranked), default=0)
        self._root = _Node(entries, 0)

    def matches(self, data: bytes) -> list[Encoding]:
        """The encodings that `data` starts with, best first."""
        bits, size, node = int.from_bytes(data, "little"), len(data), self._root
        while node.mask:
            node = node.children.get(bits & node.mask) or node.child(bits & node.mask)
        return [encoding for mask, value, encoding in node.entries if bits & mask == value and encoding.size <= size]

    def size_if_truncated(self, data: bytes) -> int | None:
        """The size of the shortest encoding that `data` is too short for, and could be the start of."""
        if len(data) >= self.longest:
            return None
        bits, present = int.from_bytes(data, "little"), (1 << 8 * len(data)) - 1
        sizes = (entry.encoding.size for entry in self._root.entries if not (bits ^ entry.value) & entry.mask & present)
        return min((size for size in sizes if size > len(data)), default=None)
