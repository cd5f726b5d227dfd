"""The effects of a change on the rows of tables, enums and instruction mappings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdgen.model.tables import Cell, Member
from tdgen.records import Record
from tdgen.review.diff.effects import Effect, Renames, compare_named, list_change
from tdgen.review.models import PartialModel
from tdgen.review.wording import record_label

_ROW = "table row"


class _Table(NamedTuple):
    """Any of the three kinds. A row belongs to a record, or in a mapping to its first cell: an instruction's name."""

    columns: Sequence[str]
    rows: Mapping[Record | str, tuple[Cell, ...]]


def table_effects(
    old: PartialModel, new: PartialModel, pairs: Mapping[Record, Record], renames: Renames
) -> Iterator[Effect]:
    before, after = _tables(old), _tables(new)

    def compare(name: str, was: _Table, now: _Table) -> Iterator[Effect]:
        if change := list_change(was.columns, now.columns):
            yield Effect("table", "with changed columns", name, change)
        yield from _row_effects(name, was, now, pairs, renames)

    if before is not None and after is not None:
        yield from compare_named("table", before, after, renames, compare)


def _tables(model: PartialModel) -> dict[str, _Table] | None:
    if model.tables is None or model.enums is None or model.mappings is None:
        return None
    tables = {name: _Table(table.columns, dict(table.rows.items())) for name, table in model.tables.items()}
    for name, enum in model.enums.items():
        # Where the definitions give no values, a new member renumbers the others, and that is no news.
        members = enum.members.items()
        tables[name] = _Table(("name", "value"), {key: (m.name, m.value * enum.numbered) for key, m in members})
    for name, mapping in model.mappings.items():
        columns = ["instruction", *map(" ".join, mapping.columns)]
        tables[name] = _Table(columns, {key: (key, *cells) for key, cells in mapping.rows.items()})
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
    gone, come = _surplus(before, after), _surplus(after, before)
    for owner, cells in gone.items():
        twin = pairs.get(owner, owner) if isinstance(owner, Record) else renames.name(owner)
        if twin not in come:
            yield Effect(_ROW, "removed", _label(owner), table)
            continue
        changes = [change for change in zip(columns, cells, come.pop(twin), strict=True) if change[1] != change[2]]
        detail = f"{table}.{', '.join(column for column, _, _ in changes)}"
        yield Effect(_ROW, "changed", _label(twin), detail, ", ".join(f"{was} -> {now}" for _, was, now in changes))
    yield from (Effect(_ROW, "added", _label(owner), table) for owner in come)


def _cells(table: _Table, columns: Sequence[str], renames: Renames) -> dict[Record | str, tuple[object, ...]]:
    def plain(cell: Cell) -> object:
        if isinstance(cell, tuple):
            return tuple(map(plain, cell))
        return (
            renames.name(cell.name) if isinstance(cell, Member) else renames.name(cell) if type(cell) is str else cell
        )

    places = [table.columns.index(column) for column in columns]
    return {owner: tuple([plain(row[place]) for place in places]) for owner, row in table.rows.items()}


def _surplus(
    ours: Mapping[Record | str, tuple[object, ...]], theirs: Mapping[Record | str, tuple[object, ...]]
) -> dict[Record | str, tuple[object, ...]]:
    spare, found = Counter(theirs.values()), {}
    for owner, cells in ours.items():
        spare[cells] -= 1
        if spare[cells] < 0:
            found[owner] = cells
    return found


def _label(owner: Record | str) -> str:
    return record_label(owner) if isinstance(owner, Record) else owner
