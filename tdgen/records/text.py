"""Values in the language's own notation, as `llvm-tblgen` prints them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence

from tdgen.records.record import Record
from tdgen.records.values import UNSET, Bits, Code, Dag, Hole, Value


def value_text(value: Value, name_of: Callable[[Record], str] | None = None) -> str:
    """The text of a value. `name_of` chooses how a record is called, if not by its name."""
    if isinstance(value, Record):
        return name_of(value) if name_of else value.name
    if isinstance(value, str):
        return f"[{{{value}}}]" if type(value) is Code else f'"{value}"'
    if isinstance(value, (tuple, Dag)):
        return _tree_text(value, name_of)
    if isinstance(value, Bits):
        return "{ " + ", ".join(reversed([bit_text(bit) for bit in value])) + " }"
    return "?" if value is UNSET else str(value)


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
    """The start of a value's text, without the cost of the rest."""
    return textwrap.shorten(_start(value, 2 * width), width, placeholder=" ...")


def _start(value: Value, room: int) -> str:
    if room <= 0:
        return ""
    if not isinstance(value, (tuple, Dag)):
        return value_text(value)[:room]
    texts, left = [], room - 1
    for part in _parts(value):
        texts.append(_start(part, left))
        left -= len(texts[-1]) + 1
        if left < 0:
            break
    return joined_text(value, texts)[:room]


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
