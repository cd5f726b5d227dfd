"""The assembly module as its template lays it out: each shared row once, above the names that have it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tdgen.emit.literals import Hex, literal
from tdgen.model.model import Model

_WIDTH = 160
_INDENT = "    "


def assembly_variables(model: Model) -> dict[str, object]:
    assembly = model.assembly
    lengths = tuple([(Hex(mask), Hex(value), size) for mask, value, size in assembly.dialect.lengths])
    adjustments = _sharing((name, row) for name, rows in assembly.adjustments.items() for row in rows)
    return {
        "dialect": _lines("DIALECT = ", assembly.dialect._replace(lengths=lengths), "", ""),
        "operands": _shared(_sharing(assembly.operands.items())),
        "register_names": [
            line for item in assembly.register_names.items() for line in _lines(f"{literal(item[0])}: ", item[1])
        ],
        "adjustments": _shared({row._replace(ones=Hex(row.ones)): names for row, names in adjustments.items()}),
        "aliases": [line for row in assembly.aliases for line in _lines("", row)],
        "mnemonic_aliases": [line for row in assembly.mnemonic_aliases for line in _lines("", row)],
        "compressions": [line for row in assembly.compressions for line in _lines("", row)],
    }


def _sharing(pairs: Iterable[tuple[str, Any]]) -> dict[Any, list[str]]:
    groups: dict[Any, list[str]] = {}
    for name, row in pairs:
        groups.setdefault(row, []).append(name)
    return groups


def _shared(groups: Mapping[Any, list[str]]) -> list[str]:
    """Ordered by what the rows say, so that a new name moves nothing."""
    lines = []
    for row in sorted(groups, key=literal):
        names = [f"{2 * _INDENT}{literal(name)}," for name in groups[row]]
        lines += [f"{_INDENT}*each_of(", *_lines("", row, 2 * _INDENT), *names, f"{_INDENT}),"]
    return lines


def _lines(label: str, value: Any, indent: str = _INDENT, end: str = ",") -> list[str]:
    """On one line if it fits, and otherwise with a line for each of its items."""
    line = f"{indent}{label}{literal(value)}{end}"
    if len(line) <= _WIDTH or not isinstance(value, tuple | Mapping):
        return [line]
    if isinstance(value, Mapping):
        opening, closing, items = "{", "}", [(f"{literal(key)}: ", item) for key, item in value.items()]
    elif hasattr(value, "_fields"):
        row: Any = value
        pairs = zip(row._fields, row, strict=True)
        items = [(f"{field}=", item) for field, item in pairs if item != row._field_defaults.get(field, ...)]
        opening, closing = f"{type(value).__name__}(", ")"
    else:
        opening, closing, items = "(", ")", [("", item) for item in value]
    inner = [line for name, item in items for line in _lines(name, item, indent + _INDENT)]
    return [f"{indent}{label}{opening}", *inner, f"{indent}{closing}{end}"]
