"""Groups a comparison into what a reviewer reads: a summary, then the records under the lines that changed them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tdgen.base.wording import counted
from tdgen.review.diff.comparison import Change, Comparison, Lone, RootComparison
from tdgen.review.diff.content import Content
from tdgen.review.diff.edits import EditedLine
from tdgen.review.diff.effects import Effect
from tdgen.review.diff.fields import describe
from tdgen.review.diff.matching import CLASSES
from tdgen.review.diff.sides import Side
from tdgen.review.grouping import grouped
from tdgen.review.wording import place, record_label, some_of

_T = TypeVar("_T")
_SUBJECTS = (
    "instruction",
    "register",
    "register class",
    "feature",
    "processor",
    "table",
    "table row",
    "pattern",
    "input",
)
_VERBS = ("added", "removed", "renamed", "with changed operands", "with a changed encoding")
_LONG_NAMES = ("pattern", "input")


class Room(NamedTuple):
    """How much is shown: names in a list, lines under a heading, and entries. None is all."""

    names: int | None = 3
    lines: int | None = 6
    entries: int | None = 20


EVERYTHING = Room(None, None, None)


class Topic(NamedTuple):
    """`heading` has only tdgen's own words. `lines` hold text from the input."""

    heading: str
    breaking: bool
    lines: list[str]


class Entry(NamedTuple):
    """Records that changed in one way. `size` is how many."""

    heading: str
    place: str
    cause: EditedLine | None
    lines: list[str]
    size: int


@dataclass(frozen=True, slots=True)
class Outline:
    root: str
    topics: list[Topic]
    totals: str
    entries: list[Entry]
    entries_left_out: int


def outlines(comparison: Comparison, room: Room) -> list[Outline]:
    return [_outline(comparison, root, room) for root in comparison.roots if root.has_changes]


def _outline(comparison: Comparison, root: RootComparison, room: Room) -> Outline:
    topics = grouped(sorted(root.effects, key=_rank), lambda effect: (effect.subject, effect.verb))
    changes = sorted(_alike(root.changed, root.content), key=len, reverse=True)
    entries = [
        *_lone_entries(root.added, "added", comparison.new, room),
        *_lone_entries(root.removed, "removed", comparison.old, room),
        *(_changed_entry(group, root.content, room) for group in changes[: room.entries]),
    ]
    if root.renamed:
        names = [f"{old.name} -> {new.name}" for old, new in root.renamed]
        entries.append(Entry(f"{counted(len(names), 'record')} renamed", "", None, _cut(names, room.lines), len(names)))
    entries.sort(key=lambda entry: entry.size, reverse=True)
    shown = entries[: room.entries]
    left_out = len(entries) - len(shown) + len(changes) - len(changes[: room.entries])
    return Outline(root.name, [_topic(group, room) for group in topics.values()], _totals(root), shown, left_out)


def _alike(changes: Sequence[Change], content: Content) -> list[list[Change]]:
    """The changes of each edited line, with those of lines that did just the same put together."""

    def outcome(group: list[Change]) -> Hashable:
        return frozenset(_outcome(change, content) for change in group)

    by_cause = grouped(changes, lambda change: change.cause or change.field).values()
    return [[change for group in groups for change in group] for groups in grouped(by_cause, outcome).values()]


def _outcome(change: Change, content: Content) -> Hashable:
    """Equal for changes that read the same."""
    if change.field == CLASSES:
        return content.classes(change.old) - content.classes(change.new), content.classes(change.new) - content.classes(
            change.old
        )
    values = (content.key(each[change.field]) if change.field in each else None for each in (change.old, change.new))
    return change.field, *values


def _rank(effect: Effect) -> tuple[int, int]:
    return _SUBJECTS.index(effect.subject), (*_VERBS, effect.verb).index(effect.verb)


def _cut(lines: Sequence[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most + 1:
        return list(lines)
    return [*lines[:most], f"... and {len(lines) - most:,} more"]


def _distinct(items: Iterable[_T]) -> list[_T]:
    return list(dict.fromkeys(items))


def _totals(root: RootComparison) -> str:
    changed = len({change.new for change in root.changed})
    counts = {"added": len(root.added), "removed": len(root.removed), "renamed": len(root.renamed), "changed": changed}
    return ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count) or "none changed"


def _topic(effects: Sequence[Effect], room: Room) -> Topic:
    first = effects[0]
    if first.subject in _LONG_NAMES:
        lines = [f"{effect.name}: {effect.detail}" if effect.detail else effect.name for effect in effects]
        count = len(lines)
    else:
        groups = sorted(grouped(effects, lambda effect: effect.detail).values(), key=len, reverse=True)
        lines = [_effect_line(group, room) for group in groups]
        count = len(effects) if first.subject == "table row" else len({effect.name for effect in effects})
    heading = f"{counted(count, first.subject)} {first.verb}"
    return Topic(heading, any(effect.breaking for effect in effects), _cut(lines, room.lines))


def _effect_line(effects: Sequence[Effect], room: Room) -> str:
    first = effects[0]
    if len({effect.example for effect in effects}) == 1:
        names = some_of([effect.name for effect in effects], room.names)
        detail = " ".join(filter(None, [first.detail, first.example and f"({first.example})"]))
    else:
        names = some_of(
            [f"{each.name} ({each.example})" if each.example else each.name for each in effects], room.names and 1
        )
        detail = first.detail
    return f"{detail}: {names}" if detail else names


def _lone_entries(lone: Sequence[Lone], verb: str, side: Side, room: Room) -> Iterator[Entry]:
    for group in grouped(lone, lambda each: each.group).values():
        record, cause, _ = group[0]
        where = cause.place if cause else side.shown(place(record.span))
        labels = [record_label(each.record) for each in group]
        lines = _cut(labels, room.names) if any("(" in label for label in labels) else [some_of(labels, room.names)]
        yield Entry(f"{counted(len(group), 'record')} {verb}", where, cause, lines, len(group))


def _changed_entry(changes: Sequence[Change], content: Content, room: Room) -> Entry:
    records = _distinct(change.new for change in changes)
    cause = next((change.cause for change in changes if change.cause), None)
    by_field = list(grouped(changes, lambda change: change.field).values())
    lines = [_field_line(group, len(records), content) for group in by_field]
    lines = [some_of(list(map(record_label, records)), room.names), *_cut(lines, room.lines)]
    where, *elsewhere = _distinct(change.cause.place for change in changes if change.cause) or [""]
    lines += [f"likewise at {some_of(elsewhere, room.names)}"] if elsewhere else []
    return Entry(f"{counted(len(records), 'record')} changed", where, cause, lines, len(records))


def _field_line(changes: Sequence[Change], records: int, content: Content) -> str:
    first = describe(changes[0], content)
    values = {_outcome(each, content): each for each in changes}
    is_uniform = all(describe(each, content) == first for each in values.values())
    remarks = [f"in {len(changes):,} of them"] if len(changes) < records else []
    remarks += [] if is_uniform else [f"as in {record_label(changes[0].new)}; others differ"]
    return f"{first.place}: {first.text}" + (f"  ({', '.join(remarks)})" if remarks else "")
