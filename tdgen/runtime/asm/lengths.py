"""How long an instruction is, from its first bytes, even if it is not known."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import or_

from ..codec.dispatch import ByteOrder
from ..rows.encodings import Encoding


class Lengths:
    """`declared` are a dialect's. `unit` is the size of the units that are stored turned round, or 0."""

    def __init__(
        self, encodings: Sequence[Encoding], declared: Sequence[tuple[int, int, int]], order: ByteOrder, unit: int
    ) -> None:
        self._encodings = [each for each in encodings if each.decodable]
        self._declared = declared
        self._order: ByteOrder = order
        self._unit = unit
        self.sizes = sorted({each.size for each in self._encodings})

    def turned(self, data: bytes) -> bytes:
        unit = self._unit
        return b"".join([data[at : at + unit][::-1] for at in range(0, len(data), unit)]) if unit else data

    def at(self, data: bytes, offset: int) -> int | None:
        """None if it cannot be told."""
        if not self.sizes:
            return None
        first = int.from_bytes(self.turned(data[offset : offset + self.sizes[0]]), self._order)
        if self._declared:
            return next((size or None for mask, value, size in self._declared if first & mask == value), None)
        if len(self.sizes) == 1:
            return self.sizes[0]
        # It is as long as all that begin with the same opcode, which is what every instruction has fixed.
        mask, sizes = self._by_opcode
        return min(sizes[first & mask]) if len(sizes.get(first & mask, ())) == 1 else None

    def by_first_byte(self) -> list[int]:
        """For each of its 256 values, or 0 where the size is not known. There are none if that byte is not enough."""
        if not self.sizes or self._unit or not self._are_exact:
            return []
        rest = bytes(self.sizes[0] - 1)
        if any(mask & ~int.from_bytes(b"\xff" + rest, self._order) for mask, _, _ in self._declared):
            return []
        return [self.at(bytes([first]) + rest, 0) or 0 for first in range(256)]

    def may_continue(self, encoding: Encoding) -> bool:
        if self._are_exact or encoding.size >= self.sizes[-1]:
            return False
        mask, value = self._leading(encoding, encoding.size)
        longer = (self._leading(each, encoding.size) for each in self._encodings if each.size > encoding.size)
        return any(not (value ^ other_value) & mask & other_mask for other_mask, other_value in longer)

    @cached_property
    def _are_exact(self) -> bool:
        """Whether `at` is right for every known instruction too. A dialect may only mean it for the others."""
        if not self._declared:
            return len(self.sizes) == 1
        telling = reduce(or_, (mask for mask, _, _ in self._declared))
        starts = [(*self._leading(each, self.sizes[0]), each.size) for each in self._encodings]
        for mask, value, size in {(mask & telling, value & telling, size) for mask, value, size in starts}:
            for own_mask, own_value, own_size in self._declared:
                if not (value ^ own_value) & mask & own_mask:
                    if own_size != size:
                        return False
                    if not own_mask & ~mask:
                        break
            else:
                return False
        return True

    @cached_property
    def _by_opcode(self) -> tuple[int, dict[int, set[int]]]:
        starts = [(*self._leading(each, self.sizes[0]), each.size) for each in self._encodings]
        common = -1
        for mask, _, _ in starts:
            common &= mask
        sizes: dict[int, set[int]] = {}
        for _, value, size in starts:
            sizes.setdefault(value & common, set()).add(size)
        return common, sizes

    def _leading(self, encoding: Encoding, size: int) -> tuple[int, int]:
        """The mask and the value of an encoding's first bytes."""
        shift, room = 8 * (encoding.size - size) * (self._order == "big"), (1 << 8 * size) - 1
        return encoding.mask >> shift & room, encoding.value >> shift & room
