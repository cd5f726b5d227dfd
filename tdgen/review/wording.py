"""Counts, lists, bit ranges and values as a reviewer reads them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from tdgen.base.source import Span
from tdgen.evaluate import PRELUDE_DIR
from tdgen.model.operands import Operand, OperandList
from tdgen.records import Bits, Hole, Record, Value, is_numbered, value_text
from tdgen.records.text import short_text

EXAMPLES = 3
_WIDEST_BINARY = 8
_LABEL_WIDTH = 100


def some_of(names: Sequence[str], most: int | None = EXAMPLES) -> str:
    """`a, b, c and 7 more`. One more is shorter named than counted."""
    if most is None or len(names) <= most + 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most:,} more"


def mask_of(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


def bits_named(mask: int) -> str:
    """`bit 3`, or `bits 31...26, 3`."""
    return ("bit " if mask.bit_count() == 1 else "bits ") + bit_ranges(mask)


def bit_ranges(mask: int) -> str:
    runs, top = [], mask.bit_length() - 1
    for digit, run in groupby(f"{mask:b}"):
        width = len(list(run))
        if digit == "1":
            runs.append(bit_range(top - width + 1, width))
        top -= width
    return ", ".join(runs)


def bit_range(low: int, width: int) -> str:
    return str(low) if width == 1 else f"{low + width - 1}...{low}"


def place(span: Span) -> str:
    """`file:line`, with a file of the prelude called as an `include` calls it."""
    path = Path(span.file.name)
    return f"{path.relative_to(PRELUDE_DIR) if path.is_relative_to(PRELUDE_DIR) else span.file.name}:{span.line}"


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def is_instance(record: Record) -> bool:
    """Whether it was made by `Class<...>` in a value, and not by a `def`."""
    return record.anonymous and record.span.text != "def"


def value_label(value: Value, width: int = _LABEL_WIDTH) -> str:
    """A value in the language's notation, with bits in runs, and each anonymous record in at most `width` columns."""
    if isinstance(value, Bits):
        return _bits_label(value)
    text = value_text(value, lambda record: short_text(record, width) if is_numbered(record) else record.name)
    return re.sub(r'("[^"]*")|\?:(?=\$)', r"\1", text)  # `?:$x` is how `$x` prints.


def _bits_label(bits: Bits) -> str:
    parts, low = [], 0
    for hole in (*bits.holes, Hole(bits.width, 0, None, None)):
        if width := hole.offset - low:
            known = bits.value >> low & (1 << width) - 1
            is_short = width <= _WIDEST_BINARY or bits.holes
            parts.append(f"0b{known:0{width}b}" if is_short else f"{known:#x}")
        if hole.width:
            parts.append(_hole_label(hole, is_whole=hole.width == bits.width))
        low = hole.offset + hole.width
    return parts[0] if len(parts) == 1 else "{ " + ", ".join(reversed(parts)) + " }"


def _hole_label(hole: Hole, *, is_whole: bool) -> str:
    if hole.source is None:
        return "?" if is_whole else "?" * hole.width
    return str(hole.source) if hole.start is None else f"{hole.source}{{{bit_range(hole.start, hole.width)}}}"


def operand_texts(operands: OperandList, name_of: Callable[[str], str] = str) -> list[str]:
    """Each as the definition spells it, with `out`, its parts and its constraints."""

    def text(operand: Operand) -> str:
        parts = f"({', '.join(name_of(part.type.record.label) for part in operand.parts)})" if operand.parts else ""
        tie = f" = ${operand.tied_to}" if operand.tied_to else ""
        marks = "early-clobber " * operand.early_clobber + "out " * operand.is_def
        return f"{marks}{name_of(operand.type.record.label)}{parts}:${operand.name}{tie}"

    return [*map(text, operands.operands), *["variable_ops"] * operands.variadic]
