"""Finding the rows of assembly.td's classes, and the records that their keys match."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tdgen.base.wording import suggest
from tdgen.model.reading import refuse
from tdgen.model.target import Target
from tdgen.records import UNSET, Record, RecordSet
from tdgen.runtime.asm.equations import clauses
from tdgen.runtime.asm.expressions import AsmError, Tree, names_in

# A file may have a class of its own by one of these names. It is the one meant here if it has these fields.
_TELLING_FIELDS = {
    "AsmDialect": ("Comments", "AlignsInBytes"),
    "AsmInstructions": ("Keys", "Decodes"),
    "AsmMacro": ("Instructions", "IfDefined"),
    "AsmOperands": ("Keys", "FirstPartOnly"),
    "AsmParserVariant": ("Name", "Variant"),
    "AsmSyntax": ("NameTables", "Forms"),
    "CompressPat": ("Input", "Output"),
    "InstAlias": ("AsmString", "ResultInst"),
    "MnemonicAlias": ("FromMnemonic", "ToMnemonic"),
}


def is_row(record: Record, class_name: str) -> bool:
    return record.is_a(class_name) and all(field in record for field in _TELLING_FIELDS[class_name])


def rows_of(records: RecordSet, class_name: str) -> list[Record]:
    """In source order."""
    return sorted((each for each in records.of_class(class_name) if is_row(each, class_name)), key=lambda r: r.order)


class Merged:
    """Several rows as one: a field is that of the last row that sets it."""

    def __init__(self, rows: Iterable[Record]) -> None:
        self._rows = list(rows)[::-1]

    def owner(self, field: str) -> Record | None:
        for row in self._rows:
            if row.get(field) is not UNSET:
                return row
        return None

    def get(self, field: str, kind: type, default: Any = None) -> Any:
        row = self.owner(field)
        if row is None:
            return default
        return row.get_str(field) if kind is str else kind(row.get_int(field))

    def listed(self, field: str, element: type, default: tuple[Any, ...] = ()) -> tuple[Any, ...]:
        row = self.owner(field)
        return row.get_list(field, element) if row else default


class Keys:
    """The rows that each name matches. Blanks in a name do not count."""

    def __init__(self, rows: Sequence[Record]) -> None:
        self._exact: dict[str, list[Record]] = {}
        self._patterns: list[tuple[list[str], Record]] = []
        self._found: dict[str, list[Record]] = {}
        for row in rows:
            for key in map(_squeezed, row.get_list("Keys", str)):
                if "*" in key:
                    self._patterns.append((key.split("*"), row))
                else:
                    self._exact.setdefault(key, []).append(row)
        self.fields = sorted({key.partition("=")[0] for row in rows for key in row.get_list("Keys", str) if "=" in key})

    def exactly(self, names: Iterable[str]) -> Iterator[Record]:
        return (row for name in names for row in self._exact.get(name, ()))

    def matching(self, name: str) -> list[Record]:
        if name not in self._found:
            key = _squeezed(name)
            patterns = (row for parts, row in self._patterns if key.startswith(parts[0]) and _fits(key, parts))
            self._found[name] = [*self._exact.get(key, ()), *patterns]
        return self._found[name]


def _squeezed(name: str) -> str:
    return "".join(name.split())


def _fits(name: str, parts: list[str]) -> bool:
    position = len(parts[0])
    for part in parts[1:-1]:
        if (position := name.find(part, position)) < 0:
            return False
        position += len(part)
    return name.endswith(parts[-1]) and len(name) - len(parts[-1]) >= position


def checked_where(target: Target, row: Record, field: str, where: str, known: Iterable[str] | None) -> set[str]:
    """The variables in a `Where`. It is an error if it cannot be read, or if they are not among `known`."""
    try:
        equations, conditions = clauses(where)
    except AsmError as failure:
        refuse(row, f"in the {field} of '{row.label}': {failure}", field=field)
    trees: list[Tree] = [*(tree for _, tree in equations), *conditions]
    names = {name for tree in trees for name in names_in(tree)}
    used = {name[1:] for name in names if name[0] == "$"} | {name for name, _ in equations}
    if known is not None:
        known = {*known, *(name for name, _ in equations)}
        for name in sorted(used - known):
            refuse(
                row, f"the {field} of '{row.label}' has no variable '${name}'", field=field, help=suggest(name, known)
            )
    if "Keys" not in row and not row.get_int("IfDefined", 0) and not row.is_a("AsmForm") and not row.is_a("AsmDialect"):
        defined: Mapping[str, object] = {**target.features, **target.registers, "zero_reg": None}
        for name in sorted(name for name in names if name[0] != "$" and name not in defined):
            message = f"'{name}' in the {field} of '{row.label}' is neither a register nor a feature"
            refuse(row, message, field=field, help=suggest(name, defined))
    return used


TYPED_VARIABLE = re.compile(r"\$\{(\w+):(\w+)\}")
