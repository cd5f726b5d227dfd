"""The effects of a change on the rows of tables, enums and instruction mappings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdgen.model.tables import Cell, Member
from tdgen.records import Record
from tdgen.review.diff.effects.effect import Attribute, Effect, Renames, attribute_changes, compare_named
from tdgen.review.diff.effects.models import Models, Side
from tdgen.review.grouping import paired

_ROW = "table row"
_OWNERS = ("GenericTable", "GenericEnum", "InstrMapping")
_ATTRIBUTES = (
    Attribute("columns", "tables", may_grow=True),
    Attribute("lookups", "tables", may_grow=True),
    Attribute("row_type", "tables"),
)
_KINDS = {bool: "number", int: "number", str: "text", tuple: "list", Member: "enum"}
_Cells = dict[Record | str, tuple[object, ...]]


class _Table(NamedTuple):
    """Any of the three kinds. A row belongs to a record, or in a mapping to its first cell: an instruction's name.

    `keys` has the columns by which a program finds a row.
    """

    columns: tuple[str, ...]
    rows: Mapping[Record | str, tuple[Cell, ...]]
    keys: frozenset[str]
    lookups: tuple[tuple[str, ...], ...] = ()
    row_type: str = ""


def table_effects(models: Models) -> Iterator[Effect]:
    def compare(name: str, old: _Table, new: _Table) -> Iterator[Effect]:
        for change, category in attribute_changes(old, new, _ATTRIBUTES, Renames({})):
            yield Effect("table", "changed", name, change, category=category)
        for column in filter(old.columns.__contains__, new.columns):
            before, after = _kinds(old, column), _kinds(new, column)
            if before and not after <= before:
                change = f"{column}: {' or '.join(sorted(before))} -> {' or '.join(sorted(after))}"
                yield Effect("table", "changed", name, change, category="tables")
        yield from _row_effects(name, old, new, models.matching.pairs, models.renames)

    if _may_differ(models) and (versions := models.read("tables", _tables)):
        yield from compare_named("table", "tables", versions, models.renames, compare)


def _kinds(table: _Table, column: str) -> set[str]:
    place = table.columns.index(column)
    return {_KINDS[type(row[place])] for row in table.rows.values() if type(row[place]) in _KINDS}


def _may_differ(models: Models) -> bool:
    """A table names its class and its fields in strings."""
    matching, records = models.matching, models.new.model.records
    if matching.concerns(*_OWNERS, "SearchIndex", "SearchableTable"):
        return True
    for owner in (owner for class_name in _OWNERS for owner in records.of_class(class_name)):
        values = (each for value in owner.values for each in (value if isinstance(value, tuple) else (value,)))
        if matching.concerns(str(owner.get("FilterClass")), fields=[each for each in values if isinstance(each, str)]):
            return True
    return False


def _tables(side: Side) -> dict[str, _Table]:
    tables = {}
    for name, table in side.model.tables.items():
        keys = frozenset(column for index in table.indices for column in index.key)
        lookups = tuple((index.name, *index.key, *["all rows"] * index.returns_range) for index in table.indices)
        tables[name] = _Table(table.columns, dict(table.rows.items()), keys, lookups, table.row_type)
    for name, enum in side.model.enums.items():
        # Where the definitions give no values, a new member renumbers the others, and that is no news.
        rows: dict[Record | str, tuple[Cell, ...]] = {
            record: (member.name, member.value * enum.numbered) for record, member in enum.members.items()
        }
        tables[name] = _Table(("name", "value"), rows, frozenset({"name", "value"}))
    for name, mapping in side.model.mappings.items():
        rows = {key: (key, *cells) for key, cells in mapping.rows.items()}
        tables[name] = _Table(("instruction", *map(" ".join, mapping.columns)), rows, frozenset({"instruction"}))
    return tables


def _row_effects(
    table: str, old: _Table, new: _Table, pairs: Mapping[Record, Record], renames: Renames
) -> Iterator[Effect]:
    """Rows with equal cells cancel, whichever records they come from, but a record's own row goes first."""
    columns = [column for column in new.columns if column in old.columns]
    before, after = _cells(old, columns, renames), _cells(new, columns, Renames({}))
    for record in [owner for owner in before if isinstance(owner, Record) and owner in pairs]:
        if before[record] == after.get(pairs[record]):
            del before[record], after[pairs[record]]
    _, gone, added = paired(before.items(), after.items(), lambda row: row[1])
    come = dict(added)
    for owner, cells in gone:
        twin = pairs.get(owner, owner) if isinstance(owner, Record) else renames.name(owner)
        if twin not in come:
            yield Effect(_ROW, "removed", _label(owner), table, category="tables")
            continue
        changes = {name: pair for name, *pair in zip(columns, cells, come.pop(twin), strict=True) if pair[0] != pair[1]}
        example = ", ".join(f"{was} -> {now}" for was, now in changes.values())
        loses_relative = isinstance(owner, str) and any(now is None for _, now in changes.values())
        category = "tables" if loses_relative or not old.keys.isdisjoint(changes) else None
        yield Effect(_ROW, "changed", _label(twin), f"{table}.{', '.join(changes)}", example, category)
    yield from (Effect(_ROW, "added", _label(owner), table) for owner in come)


def _cells(table: _Table, columns: Sequence[str], renames: Renames) -> _Cells:
    """A rename is followed, except in a key: programs still ask for the old one."""

    def plain(cell: Cell, is_key: bool) -> object:
        if isinstance(cell, tuple):
            return tuple([plain(each, is_key) for each in cell])
        cell = cell.name if isinstance(cell, Member) else cell
        return renames.name(cell) if isinstance(cell, str) and not is_key else cell

    places = [(table.columns.index(column), column in table.keys) for column in columns]
    return {owner: tuple([plain(row[place], is_key) for place, is_key in places]) for owner, row in table.rows.items()}


def _label(owner: Record | str) -> str:
    return owner.label if isinstance(owner, Record) else owner
