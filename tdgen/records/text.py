"""Values in the language's own notation, as `llvm-tblgen` prints them."""

from __future__ import annotations

from collections.abc import Callable

from tdgen.records.record import Record
from tdgen.records.values import UNSET, Bits, Code, Dag, Hole, Value


def value_text(value: Value, name_of: Callable[[Record], str] | None = None) -> str:
    """The text of a value. `name_of` chooses how a record is called, if not by its name."""
    if isinstance(value, Record):
        return name_of(value) if name_of else value.name
    if isinstance(value, str):
        return f"[{{{value}}}]" if type(value) is Code else f'"{value}"'
    if isinstance(value, tuple):
        return "[" + ", ".join([value_text(item, name_of) for item in value]) + "]"
    if isinstance(value, Dag):
        head = value_text(value.operator, name_of) + ("" if value.name is None else f":${value.name}")
        args = [
            value_text(arg, name_of) + ("" if name is None else f":${name}")
            for arg, name in zip(value.args, value.names, strict=True)
        ]
        return f"({head} {', '.join(args)})" if args else f"({head})"
    if isinstance(value, Bits):
        return "{ " + ", ".join(reversed([bit_text(bit) for bit in value])) + " }"
    return "?" if value is UNSET else str(value)


def bit_text(bit: int | Hole) -> str:
    if not isinstance(bit, Hole):
        return str(bit)
    if bit.source is None:
        return "?"
    return str(bit.source) if bit.start is None else f"{bit.source}{{{bit.start}}}"


def record_text(record: Record, text_of: Callable[[Value], str] = value_text) -> str:
    """A def as `--print-records` and `!repr` show it, without the word `def`."""
    lines = [f"{record.name} {{" + ("\t// " + " ".join(record.classes) if record.classes else "")]
    plain = []
    for field, (name, value) in zip(record.fields.values(), record.items(), strict=False):
        declaration = f"{'code' if type(value) is Code else field.type} {name} = {text_of(value)};"
        if field.may_stay_unresolved:
            lines.append("  field " + declaration)
        else:
            plain.append("  " + declaration)
    return "\n".join([*lines, *plain, "}\n"])
