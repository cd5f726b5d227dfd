"""Searchable tables: `GenericEnum`, `GenericTable`, `SearchIndex`, and the older `SearchableTable`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from tdgen.base.diagnostics import Note, TdgenError
from tdgen.base.wording import suggest
from tdgen.model.names import Names
from tdgen.model.reading import (
    Allowance,
    FilterClasses,
    by_name,
    check_depth,
    generic_defs,
    read_each,
    refuse,
)
from tdgen.records import BIT, UNSET, Bits, Code, Dag, Record, RecordSet, Value, value_text, without_serials
from tdgen.records.history import Inheritance, assignments

_LEAST_PER_CELL = 3  # characters, as in "0, "
_OLDER_SETTINGS = ("SearchableFields", "EnumNameField", "EnumValueField")


@dataclass(frozen=True, slots=True)
class Member:
    enum: str
    name: str
    value: int


class Enum(NamedTuple):
    """`numbered` says that the definitions give the values. Otherwise members count from 0."""

    name: str
    members: Mapping[Record, Member]
    numbered: bool


Cell: TypeAlias = "bool | int | str | Member | tuple[Cell, ...] | None"
"""A def is its name, a dag its text, and bits that are not all known are None."""
_Row: TypeAlias = tuple[Record, "tuple[Cell, ...]"]


class Index(NamedTuple):
    """A lookup function. It compares the columns in `ignore_case` in upper case."""

    name: str
    key: tuple[str, ...]
    ignore_case: tuple[str, ...] = ()
    returns_range: bool = False


class Table(NamedTuple):
    """`rows` has the cells of each def, in LLVM's order: by the primary key, then by all columns."""

    name: str
    row_type: str
    columns: tuple[str, ...]
    rows: Mapping[Record, tuple[Cell, ...]]
    indices: tuple[Index, ...]


class _OlderTable(NamedTuple):
    """A class whose only parent is `SearchableTable`. Each of its `entries` has the settings that the class gave."""

    name: str
    columns: tuple[str, ...]
    entries: list[Record]


def read_enums(records: RecordSet, names: Names) -> dict[str, Enum]:
    def generic(record: Record) -> Enum:
        entries = classes.defs(record)
        return _enum(
            names.of(record), entries, record.get_str("NameField", ""), record.get_str("ValueField", ""), names
        )

    def older(table: _OlderTable) -> Enum:
        name_field, value_field = (table.entries[0].get_str(field, "") for field in ("EnumNameField", "EnumValueField"))
        return _enum(f"{table.name}Values", table.entries, name_field, value_field, names)

    classes = FilterClasses(records, defs := generic_defs(records, "GenericEnum"))
    with_enums = (table for table in _older_tables(records) if table.entries[0].get_str("EnumNameField", ""))
    return by_name(read_each(defs, generic, records.limits) + read_each(with_enums, older, records.limits))


def read_tables(records: RecordSet, names: Names, enums: Mapping[str, Enum]) -> dict[str, Table]:
    reader, defs = _TableReader(records, names, enums), generic_defs(records, "GenericTable")
    classes = FilterClasses(records, defs)
    generic = read_each(defs, lambda record: reader.table(record, classes), records.limits)
    return by_name(generic + read_each(_older_tables(records), reader.older_table, records.limits))


def _older_tables(records: RecordSet) -> Iterator[_OlderTable]:
    for name in dict.fromkeys(name for entry in generic_defs(records, "SearchableTable") for name in entry.classes):
        edits = records.classes[name].edits
        if [edit.parent.name for edit in edits if isinstance(edit, Inheritance)] == ["SearchableTable"]:
            fields = dict.fromkeys(each.field for each in assignments(edits) if each.field not in _OLDER_SETTINGS)
            yield _OlderTable(name, tuple(fields), records.of_class(name))


def _enum(name: str, entries: Sequence[Record], name_field: str, value_field: str, names: Names) -> Enum:
    owners: dict[str, Record] = {}

    def add(entry: Record) -> None:
        label = without_serials(entry.get_str(name_field)) if name_field else names.of(entry)
        first = owners.setdefault(label, entry)
        if first is not entry:
            message = f"the enum '{name}' has two members named '{label}'"
            raise TdgenError([entry.error(message, Note("the other is here", first.span))])

    read_each(entries, add)
    members = {
        entry: Member(name, label, entry.get_int(value_field) if value_field else place)
        for place, (label, entry) in enumerate(sorted(owners.items()))
    }
    return Enum(name, dict(sorted(members.items(), key=lambda item: item[1].value)), bool(value_field))


class _TableReader:
    def __init__(self, records: RecordSet, names: Names, enums: Mapping[str, Enum]) -> None:
        self._records = records
        self._names = names
        self._enums = enums
        self._indices: dict[Value, list[Record]] = {}
        for index in generic_defs(records, "SearchIndex"):
            self._indices.setdefault(index.get("Table"), []).append(index)
        self._size = Allowance(records.limits, "output_size")

    def table(self, record: Record, classes: FilterClasses) -> Table:
        columns = record.get_list("Fields", str)
        enums = {column: self._column_enum(record, column) for column in columns}
        if len(enums) < len(columns):
            refuse(record, f"the table '{record.label}' lists a field twice", field="Fields")
        entries = classes.defs(record)
        if switch := record.get_str("FilterClassField", ""):
            entries = [entry for entry in entries if entry.get_int(switch)]
        _check_columns(record, entries, columns)
        primary_key = _key(record, "PrimaryKey", columns)
        code = [column for column in columns if record.get(f"TypeOf_{column}") == "code"]
        rows = self._rows(entries, enums, primary_key, code)
        is_text = cache(lambda column: _has_strings(column, entries))
        indices = [self._index(index, columns, is_text) for index in self._indices.get(record, ())]
        if primary_key:
            returns_range = bool(record.get_int("PrimaryKeyReturnRange", 0))
            indices.insert(0, Index(record.get_str("PrimaryKeyName"), primary_key, returns_range=returns_range))
        row_type = record.get_str("CppTypeName", record.get_str("FilterClass"))
        return Table(self._names.of(record), row_type, columns, rows, tuple(indices))

    def older_table(self, table: _OlderTable) -> Table:
        name, columns, entries = table
        keys = _key(entries[0], "SearchableFields", columns)
        indices = tuple(Index(f"lookup{name}By{key}", (key,), (key,) * _has_strings(key, entries)) for key in keys)
        return Table(f"{name}sList", name, columns, self._rows(entries, dict.fromkeys(columns), (), []), indices)

    def _rows(
        self, entries: Sequence[Record], enums: Mapping[str, Enum | None], key: tuple[str, ...], code: list[str]
    ) -> dict[Record, tuple[Cell, ...]]:
        """`enums` has every column. Those in `code` hold C++, which sorts without quotes."""
        for entry in entries[-1:]:
            self._size.spend(len(entries) * sum(_LEAST_PER_CELL + len(column) for column in enums), entry)

        def read(entry: Record) -> tuple[Cell, ...]:
            return tuple([self._cell(entry, column, enum) for column, enum in enums.items()])

        cells = read_each(entries, read, self._records.limits)
        order = [(column, list(enums).index(column), column in code) for column in (*key, *enums)]

        return dict(_in_order(list(zip(entries, cells, strict=True)), order))

    def _index(self, record: Record, columns: tuple[str, ...], is_text: Callable[[str], bool]) -> Index:
        key = _key(record, "Key", columns)
        if not key:
            refuse(record, f"the index '{record.label}' has no key", field="Key")
        ignore_case = tuple(filter(is_text, key))
        return Index(self._names.of(record), key, ignore_case, bool(record.get_int("ReturnRange", 0)))

    def _column_enum(self, table: Record, column: str) -> Enum | None:
        field = f"TypeOf_{column}"
        value = table.get(field)  # Up to LLVM 11 it is the enum itself.
        name = self._names.of(value) if isinstance(value, Record) else table.get_str(field, "code")
        if name != "code" and name not in self._enums:
            message = f"'{field}' of '{table.label}' must be \"code\" or the name of a GenericEnum, not '{name}'"
            refuse(table, message, field=field, help=suggest(name, self._enums))
        return self._enums.get(name)

    def _cell(self, entry: Record, column: str, enum: Enum | None) -> Cell:
        value = entry[column]
        if value is UNSET:
            refuse(entry, f"field '{column}' of '{entry.label}' is not set, but a table lists it", field=column)
        if enum and isinstance(value, Record):
            if value not in enum.members:
                refuse(entry, f"'{value.label}' is not a member of the enum '{enum.name}'", field=column)
            return enum.members[value]
        if isinstance(value, int):
            return bool(value) if entry.fields[column].type is BIT else value
        return self._plain(value, entry, column, 0)

    def _plain(self, value: Value, entry: Record, column: str, depth: int) -> Cell:
        if isinstance(value, Bits):
            self._size.spend(value.value.bit_length() // 4, entry)
            return None if value.holes else value.value
        if isinstance(value, Record):
            return self._names.of(value)
        if isinstance(value, str):
            self._size.spend(len(value), entry)
            return str(without_serials(value))
        if isinstance(value, tuple):
            check_depth(depth + 1, entry, column)
            self._size.spend(_LEAST_PER_CELL * len(value), entry)
            return tuple([self._plain(item, entry, column, depth + 1) for item in value])
        if isinstance(value, Dag):
            text = value_text(value, self._names.of)
            self._size.spend(len(text), entry)
            return text
        return value if isinstance(value, int) else None


def _check_columns(table: Record, entries: Sequence[Record], columns: tuple[str, ...]) -> None:
    for column in columns:
        for entry in entries:
            if column not in entry:
                message = f"the table '{table.label}' lists the field '{column}', which '{entry.label}' lacks"
                note = Note(f"'{entry.label}' is defined here", entry.span)
                raise TdgenError([table.error(message, note, help=suggest(column, entry.fields))])


def _key(record: Record, field: str, columns: tuple[str, ...]) -> tuple[str, ...]:
    key = record.get_list(field, str, ())
    for column in key:
        if column not in columns:
            message = f"the {field} of '{record.label}' names '{column}', which is not among the table's fields"
            refuse(record, message, help=suggest(column, columns))
    return key


def _has_strings(column: str, entries: Sequence[Record]) -> bool:
    return any(isinstance(entry[column], str) for entry in entries)


def _in_order(rows: list[_Row], order: Sequence[tuple[str, int, bool]]) -> list[_Row]:
    """By each column, with its place and whether it is code. Later ones are looked at only where the first ones tie."""
    runs = [rows]
    for column, place, is_code in order:
        tied, runs = runs, []
        for run in tied:
            if len(run) < 2:
                runs.append(run)
                continue
            ranks: dict[tuple[int, str, str], list[_Row]] = {}
            for row in run:
                ranks.setdefault(_rank(row[0][column], row[1][place], is_code), []).append(row)
            runs += map(ranks.__getitem__, sorted(ranks))
        if len(runs) >= len(rows):
            break
    return [row for run in runs for row in run]


def _rank(value: Value, cell: Cell, is_code: bool) -> tuple[int, str, str]:
    """Where LLVM sorts a cell: it orders them as the C++ values that they would become."""
    if isinstance(cell, Member):
        return cell.value, "", ""
    if isinstance(cell, int):
        return cell - (cell >> 63 == 1) * 2**64, "", ""
    if isinstance(value, str):
        return 0, (str(cell) if is_code or isinstance(value, Code) else f'"{cell}"').upper(), ""
    if isinstance(value, Record) and value.is_a("Intrinsic"):
        ir_name = value.get_str("LLVMName", "") or "llvm." + value.name.removeprefix("int_").replace("_", ".")
        return 0, value.get_str("TargetPrefix", ""), ir_name
    is_pseudo = isinstance(value, Record) and value.get("isPseudo") == 1
    return int(not is_pseudo), _sorting_text(cell), ""


def _sorting_text(cell: Cell) -> str:
    try:
        return str(cell)
    except ValueError:  # A list has a number with more digits than Python will print.
        return ""
