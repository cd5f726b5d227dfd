"""Records as text: whole, as `llvm-tblgen` prints them, or in short for a person to read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from tdgen.records.history import Field
from tdgen.records.record import Record, numbered_name
from tdgen.records.strings import Code, marked, serials_of
from tdgen.records.values import SERIAL, Dag, Value, parts_of, short_text, value_text

__all__ = ["body_text", "record_label", "record_text", "short_text", "value_text", "with_serials"]


def record_label(record: Record, width: int = 100) -> str:
    """Its name, or for an anonymous record its first parent and the arguments, as in `Variadic<Index>`."""
    return record.name if record._source is None else short_text(record, width)


def with_serials(text: str, value: Value) -> str:
    """The text of a value or of a whole record, knowing the serial numbers that it took from there."""
    if not SERIAL.search(text):
        return text
    pending: list[Value] = [value, *value.values] if isinstance(value, Record) else [value]
    taken: set[str] = set()
    for part in pending:
        if isinstance(part, (tuple, Dag)):
            pending += parts_of(part)
        elif isinstance(part, (Record, str)):
            name = numbered_name(part) if isinstance(part, Record) else part
            taken.update([name[start:end] for start, end in serials_of(name)])
    return marked(text, [match.span() for match in SERIAL.finditer(text) if match[0] in taken])


def record_text(record: Record, text_of: Callable[[Value], str] = value_text) -> str:
    """A def as `--print-records` and `!repr` show it, without the word `def`."""
    fields = zip(record._layout.fields.values(), record._values, strict=False)
    return f"{record.name} {body_text(record.classes, fields, text_of)}"


def body_text(classes: Sequence[str], fields: Iterable[tuple[Field, Value]], text_of: Callable[[Value], str]) -> str:
    lines, plain = ["{\t// " + " ".join(classes) if classes else "{"], []
    for field, value in fields:
        declaration = f"{'code' if isinstance(value, Code) else field.type} {field.name} = {text_of(value)};"
        if field.may_stay_unresolved:
            lines.append("  field " + declaration)
        else:
            plain.append("  " + declaration)
    return "\n".join([*lines, *plain, "}\n"])
