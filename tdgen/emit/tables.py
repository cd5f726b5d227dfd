"""Searchable tables and instruction mappings as their template lays them out, with a Python name for each thing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from tdgen.emit.literals import Call, Name, Namespace, identifier, literal
from tdgen.model.model import Model
from tdgen.model.tables import Cell, Member, Table

# So many cells are told apart at a glance. More are written with the names of their columns.
_FEW_COLUMNS = 6
# What the module defines, imports or takes from the built-ins.
_RESERVED = """
    ENUMS TABLES Enumeration InstrMapping Lookup Member NamedTuple RangeLookup annotations bool int object str tuple
"""


class _Lookup(NamedTuple):
    variable: Name
    kind: Name
    key: tuple[str, ...]
    ignore_case: tuple[str, ...]


class _Table(NamedTuple):
    name: str
    variable: Name
    row_type: Name
    columns: list[tuple[Name, Name]]
    """Each column's name and the annotation of its type."""
    rows: list[Call]
    lookups: list[_Lookup]


def table_rows(model: Model) -> dict[str, object]:
    # Functions choose their names first, being what programs call. Row types matter least.
    namespace = Namespace(_RESERVED.split())
    indices = [(table.name, index) for table in model.tables.values() for index in table.indices]
    wanted = [*(index.name for _, index in indices), *model.mappings, *model.enums, *model.tables]
    claimed = iter(namespace.claim_all(wanted))
    functions = {key: next(claimed) for key in indices}
    mappings = [(next(claimed), mapping) for mapping in model.mappings.values()]
    enums = {name: next(claimed) for name in model.enums}
    variables = {name: next(claimed) for name in model.tables}

    def view(table: Table) -> _Table:
        row_type = namespace.claim(table.row_type)
        columns = dict(zip(table.columns, Namespace().claim_all(table.columns), strict=True))
        keywords = [name.text for name in columns.values()]
        few = len(keywords) <= _FEW_COLUMNS
        kinds = [set(map(type, map(itemgetter(place), table.rows.values()))) for place in range(len(keywords))]
        cells: list[dict[str, Any]] = [dict(zip(keywords, row, strict=True)) for row in table.rows.values()]
        for keyword in [keyword for keyword, kind in zip(keywords, kinds, strict=True) if Member in kind]:
            for row in cells:
                row[keyword] = _cell(row[keyword], enums)
        rows = [Call(row_type, row, few) for row in cells]
        lookups = [
            _Lookup(
                functions[table.name, index],
                Name("RangeLookup" if index.returns_range else "Lookup"),
                tuple(columns[column].text for column in index.key),
                tuple(columns[column].text for column in index.ignore_case),
            )
            for index in table.indices
        ]
        typed = list(zip(columns.values(), map(_annotation, kinds), strict=True))
        return _Table(table.name, variables[table.name], row_type, typed, rows, lookups)

    return {
        "enums": [(enums[name], enum) for name, enum in model.enums.items()],
        "tables": list(map(view, model.tables.values())),
        "mappings": mappings,
    }


def _cell(cell: Cell, enums: Mapping[str, Name]) -> object:
    if not isinstance(cell, Member):
        return cell
    enum = enums[cell.enum].text
    return Name(f"{enum}.{cell.name}" if identifier(cell.name) == cell.name else f"{enum}[{literal(cell.name)}]")


def _annotation(types: Iterable[type]) -> Name:
    spellings = {type(None): "None", tuple: "tuple[object, ...]"}
    kinds = sorted({spellings.get(each, each.__name__) for each in types}, reverse=True)
    return Name(" | ".join(kinds) or "object")
