"""Searchable tables: `GenericEnum`, `GenericTable` and `SearchIndex`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tdgen.diagnostics import Note, TdgenError, suggest
from tdgen.model.names import Names
from tdgen.model.reading import by_name, defs_of_filter_class, generic_defs, read_each, refuse
from tdgen.records import BIT, UNSET, Bits, Code, Dag, Record, RecordSet, Value, value_text


@dataclass(frozen=True, slots=True)
class Member:
    enum: str
    name: str
    value: int


@dataclass(frozen=True, slots=True)
class Enum:
    """`numbered` says that the definitions give the values. Otherwise members count from 0."""

    name: str
    record: Record
    members: Mapping[Record, Member]
    numbered: bool


Cell: TypeAlias = "bool | int | str | Member | tuple[Cell, ...] | None"
"""A def is its name, a dag its text, and bits that are not all known are None."""


@dataclass(frozen=True, slots=True)
class Index:
    """A lookup function. It compares the columns in `ignore_case` in upper case."""

    name: str
    key: tuple[str, ...]
    ignore_case: tuple[str, ...] = ()
    returns_range: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    """`rows` has the cells of each def, in LLVM's order: by the primary key, then by all columns."""

    name: str
    record: Record
    row_type: str
    columns: tuple[str, ...]
    rows: Mapping[Record, tuple[Cell, ...]]
    indices: tuple[Index, ...]


def read_enums(records: RecordSet, names: Names) -> dict[str, Enum]:
    return by_name(read_each(generic_defs(records, "GenericEnum"), lambda record: _enum(record, records, names)))


def read_tables(records: RecordSet, names: Names, enums: Mapping[str, Enum]) -> dict[str, Table]:
    reader = _TableReader(records, names, enums)
    return by_name(read_each(generic_defs(records, "GenericTable"), reader.table))


def _enum(record: Record, records: RecordSet, names: Names) -> Enum:
    name, name_field, value_field = names.of(record), record.get_str("NameField", ""), record.get_str("ValueField", "")
    owners: dict[str, Record] = {}

    def add(entry: Record) -> None:
        label = names.text(entry.get_str(name_field)) if name_field else names.of(entry)
        first = owners.setdefault(label, entry)
        if first is not entry:
            message = f"the enum '{name}' has two members named '{label}'"
            raise TdgenError([entry.error(message, Note("the other is here", first.span))])

    read_each(defs_of_filter_class(records, record), add)
    members = {
        entry: Member(name, label, entry.get_int(value_field) if value_field else place)
        for place, (label, entry) in enumerate(sorted(owners.items()))
    }
    return Enum(name, record, dict(sorted(members.items(), key=lambda item: item[1].value)), bool(value_field))


class _TableReader:
    def __init__(self, records: RecordSet, names: Names, enums: Mapping[str, Enum]) -> None:
        self._records = records
        self._names = names
        self._enums = enums
        self._indices = generic_defs(records, "SearchIndex")

    def table(self, record: Record) -> Table:
        columns = record.get_list("Fields", str)
        enums = {column: self._column_enum(record, column) for column in columns}
        if len(enums) < len(columns):
            refuse(record, f"the table '{record.name}' lists a field twice", field="Fields")
        entries = defs_of_filter_class(self._records, record)
        if switch := record.get_str("FilterClassField", ""):
            entries = [entry for entry in entries if entry.get_int(switch)]
        _check_columns(record, entries, columns)
        cells = read_each(entries, lambda entry: tuple([self._cell(entry, *column) for column in enums.items()]))
        rows = dict(zip(entries, cells, strict=True))
        primary_key = _key(record, "PrimaryKey", columns)
        places = [columns.index(column) for column in (*primary_key, *columns)]
        is_code = [record.get(f"TypeOf_{column}") == "code" for column in columns]
        entries.sort(key=lambda entry: [_rank(entry[columns[i]], rows[entry][i], is_code[i]) for i in places])
        indices = [self._index(index, columns, entries) for index in self._indices if index.get("Table") is record]
        if primary_key:
            returns_range = bool(record.get_int("PrimaryKeyReturnRange", 0))
            indices.insert(0, Index(record.get_str("PrimaryKeyName"), primary_key, returns_range=returns_range))
        row_type = record.get_str("CppTypeName", record.get_str("FilterClass"))
        return Table(self._names.of(record), record, row_type, columns, {e: rows[e] for e in entries}, tuple(indices))

    def _index(self, record: Record, columns: tuple[str, ...], entries: list[Record]) -> Index:
        key = _key(record, "Key", columns)
        if not key:
            refuse(record, f"the index '{record.name}' has no key", field="Key")
        strings = tuple(column for column in key if any(isinstance(entry[column], str) for entry in entries))
        return Index(self._names.of(record), key, strings, bool(record.get_int("ReturnRange", 0)))

    def _column_enum(self, table: Record, column: str) -> Enum | None:
        field = f"TypeOf_{column}"
        name = table.get_str(field, "code")
        if name != "code" and name not in self._enums:
            message = f"'{field}' of '{table.name}' must be \"code\" or the name of a GenericEnum, not '{name}'"
            refuse(table, message, field=field, help=suggest(name, self._enums))
        return self._enums.get(name)

    def _cell(self, entry: Record, column: str, enum: Enum | None) -> Cell:
        value = entry[column]
        if value is UNSET:
            refuse(entry, f"field '{column}' of '{entry.name}' is not set, but a table lists it", field=column)
        if enum and isinstance(value, Record):
            if value not in enum.members:
                refuse(entry, f"'{value.name}' is not a member of the enum '{enum.name}'", field=column)
            return enum.members[value]
        if isinstance(value, int) and entry.fields[column].type is BIT:
            return bool(value)
        return self._plain(value)

    def _plain(self, value: Value) -> Cell:
        if isinstance(value, Bits):
            return None if value.holes else value.value
        if isinstance(value, Record):
            return self._names.of(value)
        if isinstance(value, str):
            return self._names.text(str(value))
        if isinstance(value, tuple):
            return tuple(map(self._plain, value))
        if isinstance(value, Dag):
            return value_text(value, self._names.of)
        return value if isinstance(value, int) else None


def _check_columns(table: Record, entries: list[Record], columns: tuple[str, ...]) -> None:
    for column in columns:
        for entry in entries:
            if column not in entry:
                message = f"the table '{table.name}' lists the field '{column}', which '{entry.name}' lacks"
                note = Note(f"'{entry.name}' is defined here", entry.span)
                raise TdgenError([table.error(message, note, help=suggest(column, entry.fields))])


def _key(record: Record, field: str, columns: tuple[str, ...]) -> tuple[str, ...]:
    key = record.get_list(field, str, ())
    for column in key:
        if column not in columns:
            message = f"the {field} of '{record.name}' names '{column}', which is not among the table's Fields"
            refuse(record, message, help=suggest(column, columns))
    return key


def _rank(value: Value, cell: Cell, is_code: bool) -> tuple[int, str, str]:
    """Where LLVM sorts a cell: it orders them as the C++ values that they would become."""
    if isinstance(cell, Member):
        return cell.value, "", ""
    if isinstance(cell, int):
        return cell - (cell >> 63 == 1) * 2**64, "", ""
    if isinstance(value, str):
        return 0, (str(cell) if is_code or type(value) is Code else f'"{cell}"').upper(), ""
    if isinstance(value, Record) and value.is_a("Intrinsic"):
        ir_name = value.get_str("LLVMName", "") or "llvm." + value.name.removeprefix("int_").replace("_", ".")
        return 0, value.get_str("TargetPrefix", ""), ir_name
    is_pseudo = isinstance(value, Record) and value.get("isPseudo") == 1
    return int(not is_pseudo), str(cell), ""
