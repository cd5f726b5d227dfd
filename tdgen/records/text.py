"""Values in the language's own notation, as `llvm-tblgen` prints them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from itertools import chain, islice, repeat
from operator import add

from tdgen.records.record import Record
from tdgen.records.values import UNSET, Bits, Code, Dag, Hole, Value

_ENOUGH = 200


def value_text(value: Value, name_of: Callable[[Record], str] | None = None) -> str:
    """The text of a value. `name_of` chooses how a record is called, if not by its name."""
    if isinstance(value, Record):
        return name_of(value) if name_of else value.name
    if isinstance(value, str):
        return f"[{{{value}}}]" if type(value) is Code else f'"{value}"'
    if isinstance(value, (tuple, Dag)):
        return "".join(_pieces(value, name_of))
    if isinstance(value, Bits):
        return "{ " + ", ".join(reversed([bit_text(bit) for bit in value])) + " }"
    return "?" if value is UNSET else str(value)


def short_text(value: Value, width: int) -> str:
    """The start of a value's text, without the cost of the rest."""
    start = "".join([piece[:_ENOUGH] for piece in islice(_pieces(value, None), _ENOUGH)])
    return textwrap.shorten(start[:_ENOUGH], width, placeholder=" ...")


def _pieces(value: Value, name_of: Callable[[Record], str] | None) -> Iterator[str]:
    """Keeps its own stack, as a dag may be deeper than Python's."""
    stack: list[Iterator[tuple[Value, str]]] = [iter([(value, "")])]
    closers = [""]
    while stack:
        for part, after in stack[-1]:
            if isinstance(part, (tuple, Dag)):
                brackets = "[]" if isinstance(part, tuple) else "()"
                yield brackets[0]
                stack.append(_parts(part))
                closers.append(brackets[1] + after)
                break
            yield value_text(part, name_of) + after
        else:
            stack.pop()
            yield closers.pop()


def _parts(value: tuple[Value, ...] | Dag) -> Iterator[tuple[Value, str]]:
    """Each part of a list or dag, with the text after it."""
    if isinstance(value, tuple):
        return zip(value, chain(repeat(", ", len(value) - 1), [""]), strict=False)
    labels = ["" if name is None else f":${name}" for name in (value.name, *value.names)]
    separators = [" ", *[", "] * (len(value.args) - 1), ""] if value.args else [""]
    return zip((value.operator, *value.args), map(add, labels, separators), strict=True)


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
