"""Values in the language's own notation, as `llvm-tblgen` prints them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tdgen.base.wording import one_line
from tdgen.records.history import Inheritance
from tdgen.records.record import Record, numbered_name
from tdgen.records.serials import marked, serials_of, without_serials
from tdgen.records.values import UNSET, Bits, Code, Dag, Hole, Value

_SERIAL = re.compile(r"anonymous_[0-9]+")


def value_text(value: Value, name_of: Callable[[Record], str] | None = None) -> str:
    """The text of a value. With `name_of` to choose how a record is called, it holds no serial number."""
    if isinstance(value, Record):
        return name_of(value) if name_of else value.name
    if isinstance(value, str):
        text = without_serials(value) if name_of else value
        return f"[{{{text}}}]" if isinstance(value, Code) else f'"{text}"'
    if isinstance(value, (tuple, Dag)):
        return _tree_text(value, name_of)
    if isinstance(value, Bits):
        text = "{ " + ", ".join(reversed([bit_text(bit) for bit in value])) + " }"
    else:
        text = "?" if value is UNSET else str(value)
    return _SERIAL.sub("anonymous", text) if name_of and "anonymous_" in text else text  # in an unresolved expression


def _tree_text(tree: tuple[Value, ...] | Dag, name_of: Callable[[Record], str] | None) -> str:
    """Keeps its own stack, as a dag may be deeper than Python's."""
    outer: list[tuple[tuple[Value, ...] | Dag, Iterator[Value], list[str]]] = []
    parts = _parts(tree)
    texts: list[str] = []
    while True:
        for part in parts:
            if isinstance(part, (tuple, Dag)):
                outer.append((tree, parts, texts))
                tree, parts, texts = part, _parts(part), []
                break
            texts.append(value_text(part, name_of))
        else:
            text = joined_text(tree, texts)
            if not outer:
                return text
            tree, parts, texts = outer.pop()
            texts.append(text)


def _parts(tree: tuple[Value, ...] | Dag) -> Iterator[Value]:
    return iter(tree if isinstance(tree, tuple) else (tree.operator, *tree.args))


def joined_text(tree: tuple[Value, ...] | Dag, texts: Sequence[str]) -> str:
    """The text of a list from those of its elements, or of a dag from those of its operator and arguments."""
    if isinstance(tree, tuple):
        return f"[{', '.join(texts)}]"
    head, *args = [
        text if name is None else f"{text}:${name}" for text, name in zip(texts, (tree.name, *tree.names), strict=False)
    ]
    return f"({head} {', '.join(args)})" if args else f"({head})"


def short_text(value: Value, width: int) -> str:
    """A value for a person to read: one line, cut to `width`, with each anonymous record shown as what it is."""
    text = _start(value, width + 1)
    return text if len(text) <= width else text[: max(0, width - 4)].rstrip() + " ..."


def record_label(record: Record, width: int = 100) -> str:
    """Its name, or for an anonymous record its first parent and the arguments, as in `Variadic<Index>`."""
    return record.name if record._source is None else short_text(record, width)


def _start(value: Value, room: int) -> str:
    """The start of a value's text, without the cost of the rest."""
    if room <= 0:
        return ""
    if isinstance(value, Record):
        return _record_start(value, room)[:room]
    if isinstance(value, Bits) and value.width and not value.holes:
        return f"0b{value.value:0{value.width}b}"[:room]
    if not isinstance(value, (tuple, Dag)):
        return one_line(value_text(value, record_label)[:room])
    texts = _starts(_parts(value), room - 1)
    if isinstance(value, tuple):
        return joined_text(value, texts)[:room]
    head, *args = [
        text if name is None else f"${name}" if text == "?" else f"{text}:${name}"
        for text, name in zip(texts, (value.name, *value.names), strict=False)
    ]
    return (f"({head} {', '.join(args)})" if args else f"({head})")[:room]


def _starts(values: Iterable[Value], room: int) -> list[str]:
    texts = []
    for value in values:
        texts.append(_start(value, room))
        room -= len(texts[-1]) + 1
        if room < 0:
            break
    return texts


def _record_start(record: Record, room: int) -> str:
    source = record._source
    if source is None:
        return record.name
    if isinstance(source, str):
        for origin in reversed(record.origins):
            if origin.kind == "defm" and isinstance(name := origin.values[0], str) and serials_of(name):
                return without_serials(source, _call_start(origin.name, origin.values[1:], room))
        return without_serials(source)
    parent = next((edit.parent for edit in record.edits if isinstance(edit, Inheritance)), None)
    if parent is None:
        fields = zip(record.fields, _starts(record.values, room - 6), strict=False)
        return "def {" + "".join([f" {name} = {text};" for name, text in fields]) + " }"
    return _call_start(parent.name, source, room)


def _call_start(name: str, arguments: Iterable[Value], room: int) -> str:
    return f"{name}<{', '.join(_starts(arguments, room - len(name) - 1))}>"


def bit_text(bit: int | Hole) -> str:
    if not isinstance(bit, Hole):
        return str(bit)
    if bit.source is None:
        return "?"
    return str(bit.source) if bit.start is None else f"{bit.source}{{{bit.start}}}"


def with_serials(text: str, value: Value) -> str:
    """The text of a value or of a whole record, knowing the serial numbers that it took from there."""
    pending: list[Value] = [value, *value.values] if isinstance(value, Record) else [value]
    taken: set[str] = set()
    for part in pending:
        if isinstance(part, (tuple, Dag)):
            pending += _parts(part)
        elif isinstance(part, (Record, str)):
            name = numbered_name(part) if isinstance(part, Record) else part
            taken.update([name[start:end] for start, end in serials_of(name)])
    return marked(text, [match.span() for match in _SERIAL.finditer(text) if match[0] in taken])


def record_text(record: Record, text_of: Callable[[Value], str] = value_text) -> str:
    """A def as `--print-records` and `!repr` show it, without the word `def`."""
    lines = [f"{record.name} {{" + ("\t// " + " ".join(record.classes) if record.classes else "")]
    plain = []
    for field, (name, value) in zip(record.fields.values(), record.items(), strict=False):
        declaration = f"{'code' if isinstance(value, Code) else field.type} {name} = {text_of(value)};"
        if field.may_stay_unresolved:
            lines.append("  field " + declaration)
        else:
            plain.append("  " + declaration)
    return "\n".join([*lines, *plain, "}\n"])
