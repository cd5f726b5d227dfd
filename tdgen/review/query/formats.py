"""A sheet as an aligned table, as CSV, or as JSON lines."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Mapping

from tdgen.base.wording import one_line
from tdgen.records import UNSET, Bits, Record, Value
from tdgen.review.query.sheet import Sheet
from tdgen.review.wording import value_label

_WIDEST_PADDING = 60
_SPREADSHEET_DIGITS = 15
# What a spreadsheet would take for a formula, a number, a truth value, an error or a date, as it does DEC8.
# The wide signs are formulas in East Asian locales.
_MONTH = """(?:jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)?
    | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)?)"""
_NOT_TEXT = re.compile(
    rf"""\s*(?: [-=+@'\uff1d\uff0b\uff0d\uff20].* | [.($\xa3\u20ac]*\d[-+\d\s.,:/%e)]*(?:[ap]m)? | true | false
    | {_MONTH}[-\s./]*\d[-\d\s.,/]* | \d+[-\s./]*{_MONTH}[-\d\s.,/]* | \#n/a | \#[a-z/0]+[!?] )\s*""",
    re.VERBOSE | re.IGNORECASE,
)


def as_table(sheet: Sheet) -> str:
    """One column alone has no heading, so that it can be piped."""
    rows = [[one_line(_text(cell)) for cell in row] for row in sheet.rows]
    if len(sheet.columns) > 1:
        rows.insert(0, list(map(one_line, sheet.columns)))
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*rows, strict=True)]
    return "\n".join(["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows])


def as_csv(sheet: Sheet) -> str:
    text = io.StringIO()
    rows = [sheet.columns, *sheet.rows]
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().removesuffix("\n")


def as_json_lines(sheet: Sheet) -> str:
    def line(row: tuple[Value | None, ...]) -> str:
        cells = zip(sheet.columns, row, strict=True)
        return json.dumps({column: _json_cell(cell) for column, cell in cells if cell is not None})

    return "\n".join(map(line, sheet.rows))


FORMATS: Mapping[str, Callable[[Sheet], str]] = {"table": as_table, "csv": as_csv, "jsonl": as_json_lines}


def _text(cell: Value | None) -> str:
    if isinstance(cell, Record):
        return cell.label
    return "" if cell is None else value_label(cell)


def _csv_cell(cell: Value | None) -> int | str:
    number = cell.value if isinstance(cell, Bits) and not cell.holes else cell
    if isinstance(number, int) and abs(number) < 10**_SPREADSHEET_DIGITS:
        return number
    text = one_line(hex(number) if isinstance(number, int) else cell if isinstance(cell, str) else _text(cell))
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def _json_cell(cell: Value) -> object:
    if isinstance(cell, Bits) and not cell.holes:
        return cell.value if cell.value.bit_length() <= 64 else hex(cell.value)
    if isinstance(cell, tuple):
        return list(map(_json_cell, cell))
    return None if cell is UNSET else cell if isinstance(cell, int | str) else _text(cell)
