"""An encoding as a bit diagram."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tdgen.model.encodings import Encoding
from tdgen.review.wording import bit_range

_ROW_BITS = 32


class _Cell(NamedTuple):
    high: int
    low: int
    label: str


def bit_diagram(encoding: Encoding) -> list[str]:
    """A row for each 32 bits, the most significant first. `?` is a bit that nothing defines."""
    total = encoding.size * 8
    rows = [range(min(low + _ROW_BITS, total) - 1, low - 1, -1) for low in range(0, total, _ROW_BITS)]
    return [line for bits in reversed(rows) for line in _drawn(list(_cells(encoding, bits)))]


def _cells(encoding: Encoding, bits: range) -> Iterator[_Cell]:
    fields = {field.offset + i: field for field in encoding.fields for i in range(field.width)}
    for field, run in groupby(bits, key=fields.get):
        positions = list(run)
        high, low = positions[0], positions[-1]
        if field is None:
            digits = ["?" if encoding.undefined >> bit & 1 else str(encoding.value >> bit & 1) for bit in positions]
            yield _Cell(high, low, "".join(digits))
            continue
        start, pieces = field.start + low - field.offset, [each.operand for each in encoding.fields]
        is_whole = start == 0 and len(positions) == field.width and pieces.count(field.operand) == 1
        yield _Cell(high, low, field.operand + ("" if is_whole else f"{{{bit_range(start, len(positions))}}}"))


def _drawn(cells: list[_Cell]) -> list[str]:
    numbers, borders, labels = [], [], []
    for high, low, label in cells:
        width = max(len(label) + 2, len(f"{high} {low}") if high != low else 0)
        numbers.append(str(high).center(width) if high == low else str(high).ljust(width - len(str(low))) + str(low))
        borders.append("-" * width)
        labels.append(label.center(width))
    border = f"+{'+'.join(borders)}+"
    return [f" {' '.join(numbers)}".rstrip(), border, f"|{'|'.join(labels)}|", border]
