"""The filters and functions that tdgen adds to Jinja's own."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple, NoReturn

from jinja2 import Undefined

from tdgen.emit import literals
from tdgen.emit.custom.views import DagView, PartialBits, RecordView, Refusal, note_on
from tdgen.runtime import Encoding

_C_ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\", ord("\n"): "\\n", ord("\t"): "\\t", ord("?"): "\\?"}


class BitRun(NamedTuple):
    """Bits `high` down to `low` of a word: an operand's from its bit `start` upward, or `bits`, or ignored."""

    high: int
    low: int
    width: int
    operand: str | None
    start: int | None
    bits: str | None


def bit_runs(encoding: Encoding, row: int | None = None) -> list[BitRun]:
    """An encoding's word in pieces, the most significant first. With `row`, none crosses a multiple of it."""
    owners = {bit: field for field in encoding.fields for bit in range(field.offset, field.offset + field.width)}
    width = 8 * encoding.size
    kinds = [(owners.get(bit), encoding.mask >> bit & 1, bit // (row or width)) for bit in range(width)]
    runs, low = [], 0
    for (field, is_fixed, _), group in groupby(kinds):
        count = len(list(group))
        bits = format(encoding.value >> low & (1 << count) - 1, f"0{count}b") if is_fixed else None
        operand, start = (field.operand, field.start + low - field.offset) if field else (None, None)
        runs.append(BitRun(low + count - 1, low, count, operand, start, bits))
        low += count
    return runs[::-1]


def _digits(number: Any, code: str, digits: int) -> str:
    value = operator.index(_defined(number))
    return f"{'-' * (value < 0)}0{code}{format(abs(value), code).zfill(digits)}"


def hexadecimal(number: Any, digits: int | None = None) -> str:
    return _digits(number, "x", -(-getattr(number, "width", 0) // 4) if digits is None else digits)


def binary(number: Any, digits: int | None = None) -> str:
    return _digits(number, "b", getattr(number, "width", 0) if digits is None else digits)


def c_string(text: object) -> str:
    """A C string literal in ASCII. Escapes are octal, as a hexadecimal one would swallow the digits after it."""
    parts = (
        _C_ESCAPES.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in str(text).encode()
    )
    return f'"{"".join(parts)}"'


def literal(value: object) -> str:
    return literals.literal(plain(value))


def plain(value: object) -> object:
    """A value with no views in it: a record is its name, and a dag or partly known bits their text."""
    if isinstance(value, RecordView | DagView | PartialBits):
        return str(value)
    if isinstance(value, list) or type(value) is tuple:
        return type(value)(map(plain, value))
    if isinstance(value, Mapping):
        return {plain(key): None if isinstance(item, Undefined) else plain(item) for key, item in value.items()}
    return _defined(value)


def as_json(value: object) -> object:
    """What `tojson` writes for a value that JSON has no type for."""
    if isinstance(value, Undefined):
        return None
    if (converted := plain(value)) is value:
        raise Refusal(f"a {type(value).__name__} cannot be written as JSON")
    return converted


def error(message: object, record: object = None) -> NoReturn:
    raise Refusal(str(message), *([note_on(record)] if isinstance(record, RecordView) else []))


def _defined(value: Any) -> Any:
    return str(value) if isinstance(value, Undefined) else value  # `str` raises, with the name that is missing.


FILTERS = {
    "arguments": literals.arguments,
    "bin": binary,
    "bit_runs": bit_runs,
    "c_string": c_string,
    "comment": literals.comment,
    "hex": hexadecimal,
    "identifier": lambda text: literals.identifier(str(text)),
    "literal": literal,
}
