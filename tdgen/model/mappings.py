"""`InstrMapping`: from an instruction to its relatives."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tdgen.base.diagnostics import Note, TdgenError
from tdgen.base.wording import suggest
from tdgen.model.names import Names
from tdgen.model.reading import Allowance, FilterClasses, by_fields, by_name, generic_defs, read_each, refuse
from tdgen.records import Record, RecordSet, Value, value_text


class InstrMapping(NamedTuple):
    """`rows` gives each key instruction its relative in each of `columns`, or None."""

    name: str
    record: Record
    columns: tuple[tuple[str, ...], ...]
    rows: Mapping[str, tuple[str | None, ...]]


def read_mappings(records: RecordSet, names: Names) -> dict[str, InstrMapping]:
    defs = generic_defs(records, "InstrMapping")
    classes, size = FilterClasses(records, defs), Allowance(records.limits, "output_size")
    return by_name(read_each(defs, lambda record: _mapping(record, classes, names, size), records.limits))


def _mapping(record: Record, classes: FilterClasses, names: Names, size: Allowance) -> InstrMapping:
    row_fields, column_fields = record.get_list("RowFields", str), record.get_list("ColFields", str)
    key_column = record.get_list("KeyCol", str)
    columns = tuple(tuple(map(_text, column)) for column in record.get_list("ValueCols", tuple))
    if not columns:
        refuse(record, f"the mapping '{record.label}' has no ValueCols", field="ValueCols")
    if any(len(column) != len(column_fields) for column in (key_column, *columns)):
        refuse(record, f"KeyCol and each of ValueCols in '{record.label}' need one string for each of ColFields")
    families: dict[tuple[Value, ...], dict[tuple[str, ...], list[Record]]] = {}
    column_of = by_fields(lambda entry: tuple(map(_text, _values(record, entry, column_fields))), *column_fields)
    for entry in classes.defs(record):
        column = column_of(entry)
        families.setdefault(_values(record, entry, row_fields), {}).setdefault(column, []).append(entry)
    size.spend(len("None, ") * len(columns) * sum(len(each.get(key_column, ())) for each in families.values()), record)
    rows = {}
    for family in families.values():
        for key in family.get(key_column, ()):
            relatives = [_only(record, key, family[column]) if column in family else None for column in columns]
            if any(relatives):
                rows[names.of(key)] = tuple([names.of(relative) if relative else None for relative in relatives])
    return InstrMapping(names.of(record), record, columns, dict(sorted(rows.items())))


def _values(mapping: Record, entry: Record, fields: tuple[str, ...]) -> tuple[Value, ...]:
    try:
        return tuple(map(entry.__getitem__, fields))
    except KeyError as missing:
        message = f"the mapping '{mapping.label}' reads the field '{missing.args[0]}', which '{entry.label}' lacks"
        refuse(mapping, message, help=suggest(missing.args[0], entry.fields))


def _text(value: Value) -> str:
    """Columns are matched by their text, so that "1" stands for a bit and "X" for a def."""
    return str(value) if isinstance(value, str) else value_text(value)


def _only(mapping: Record, key: Record, relatives: list[Record]) -> Record:
    if len(relatives) > 1:
        notes = [Note(f"'{relative.label}' matches", relative.span) for relative in relatives[:2]]
        message = f"the mapping '{mapping.label}' finds {len(relatives)} relatives of '{key.label}' in one column"
        raise TdgenError([mapping.error(message, *notes, help="add a field that tells them apart to RowFields")])
    return relatives[0]
