"""Groups a comparison into what a reviewer reads: a summary, then the records under the lines that changed them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tdgen.base.wording import counted
from tdgen.records import Record, is_numbered, record_label
from tdgen.review.diff.comparison import Change, Comparison, Lone, RootComparison
from tdgen.review.diff.content import Content
from tdgen.review.diff.edited_lines import EditedLine
from tdgen.review.diff.effects import Effect
from tdgen.review.diff.fields import Difference, differences
from tdgen.review.diff.matching import CLASSES
from tdgen.review.grouping import grouped
from tdgen.review.wording import place, some_of

_T = TypeVar("_T")
_VERBS = ("added", "removed", "renamed", "with changed operands", "with a changed encoding")
_ONE_A_LINE = ("error", "collision", "dialect setting", "alias", "pattern", "input")
_SHORT = 40
_LONGEST_LABEL = 10_000
_PLURALS = {"alias": "aliases", "register class": "register classes"}


class Room(NamedTuple):
    """How much is shown: names in a list, lines under a heading, entries, and characters in a line. None is all."""

    names: int | None = 3
    lines: int | None = 6
    entries: int | None = 20
    width: int | None = 200


EVERYTHING = Room(None, None, None, None)


class Topic(NamedTuple):
    """`heading` and `verdict` have only tdgen's own words. `lines` hold text from the input."""

    heading: str
    verdict: str | None
    """Either "breaking" or "allowed", if it breaks users."""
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
    changes = sorted(_alike(root.changed, root.content), key=len, reverse=True)
    entries = [
        *_lone_entries(root.added, "added", room),
        *_lone_entries(root.removed, "removed", room),
        *(_changed_entry(group, root.content, room) for group in changes[: room.entries]),
    ]
    if root.renamed:
        names = [f"{old.name} -> {new.name}" for old, new in root.renamed]
        entries.append(Entry(f"{counted(len(names), 'record')} renamed", "", None, _cut(names, room.lines), len(names)))
    entries.sort(key=lambda entry: entry.size, reverse=True)
    shown = entries[: room.entries]
    left_out = len(entries) - len(shown) + len(changes) - len(changes[: room.entries])
    return Outline(root.name, list(_topics(comparison, root.effects, room)), _totals(root), shown, left_out)


def _alike(changes: Sequence[Change], content: Content) -> list[list[Change]]:
    """The changes of each edited line, with those of lines that did just the same put together."""

    def outcome(group: list[Change]) -> Hashable:
        return frozenset(_outcome(change, content) for change in group)

    by_cause = grouped(changes, lambda change: change.cause or change.field).values()
    return [[change for group in groups for change in group] for groups in grouped(by_cause, outcome).values()]


def _outcome(change: Change, content: Content) -> Hashable:
    """Equal for changes that read the same."""
    if change.field == CLASSES:
        old, new = content.classes(change.old), content.classes(change.new)
        return old - new, new - old
    values = (content.key(each[change.field]) if change.field in each else None for each in (change.old, change.new))
    types = (str(each.fields[change.field].type) for each in (change.old, change.new) if change.field in each)
    return change.field, *values, *types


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


def _topics(comparison: Comparison, effects: Sequence[Effect], room: Room) -> Iterator[Topic]:
    def verdict(effect: Effect) -> str | None:
        return effect.category and ("breaking" if comparison.is_breaking(effect) else "allowed")

    for of_subject in grouped(effects, lambda effect: effect.subject).values():
        ranked = sorted(of_subject, key=lambda effect: (*_VERBS, effect.verb).index(effect.verb))
        for (verb, said), group in grouped(ranked, lambda effect: (effect.verb, verdict(effect))).items():
            subject = group[0].subject
            if subject in _ONE_A_LINE:
                lines = [": ".join(filter(None, [each.name, each.detail, each.example])) for each in group]
            else:
                alike = sorted(grouped(group, lambda effect: effect.detail).values(), key=len, reverse=True)
                lines = [line for each in alike for line in _effect_lines(each, room)]
            count = len(group) if subject in (*_ONE_A_LINE, "table row") else len({effect.name for effect in group})
            noun = _PLURALS.get(subject, f"{subject}s") if count > 1 else subject
            yield Topic(f"{count:,} {noun} {verb}", said, _cut(lines, room.lines))


def _effect_lines(effects: Sequence[Effect], room: Room) -> list[str]:
    """For effects with one `detail`. Short examples share a line."""
    detail = effects[0].detail
    by_example = grouped(effects, lambda effect: effect.example)
    if len(by_example) > 1 and max(len(effect.name + effect.example) for effect in effects) <= _SHORT:
        names = [f"{each.name} ({each.example})" if each.example else each.name for each in effects]
        return [": ".join(filter(None, [detail, some_of(names, room.names)]))]
    return [
        ": ".join(
            filter(None, [f"{detail} ({example})" if detail and example else detail or example, _names(group, room)])
        )
        for example, group in sorted(by_example.items(), key=lambda item: len(item[1]), reverse=True)
    ]


def _names(effects: Sequence[Effect], room: Room) -> str:
    return some_of([effect.name for effect in effects], room.names)


def _labels(records: Sequence[Record], room: Room) -> list[str]:
    """The names share a line, and each anonymous record has its own. Only those that are shown are worked out."""
    named = [record.name for record in records if not is_numbered(record)]
    unnamed = list(filter(is_numbered, records))
    most = len(unnamed) if room.lines is None or len(unnamed) <= room.lines + 1 else room.lines
    lines = [some_of(named, room.names)] if named else []
    lines += [record_label(record, room.width or _LONGEST_LABEL) for record in unnamed[:most]]
    return lines + [f"... and {len(unnamed) - most:,} more"] * (most < len(unnamed))


def _lone_entries(lone: Sequence[Lone], verb: str, room: Room) -> Iterator[Entry]:
    for group in grouped(lone, lambda each: each.group).values():
        record, cause, _ = group[0]
        lines = _labels([each.record for each in group], room)
        where = cause.place if cause else place(record.span)
        yield Entry(f"{counted(len(group), 'record')} {verb}", where, cause, lines, len(group))


def _changed_entry(changes: Sequence[Change], content: Content, room: Room) -> Entry:
    records = _distinct(change.new for change in changes)
    cause = next((change.cause for change in changes if change.cause), None)
    holders: dict[Difference, list[Record]] = {}
    for alike in grouped(changes, lambda change: _outcome(change, content)).values():
        for difference in _distinct(differences(alike[0], content)):
            holders.setdefault(difference, []).extend(change.new for change in alike)
    lines = []
    for difference, some in sorted(holders.items(), key=lambda item: len(item[1]), reverse=True):
        where = f"  (in {_some_labels(some, room)})" if len(some) < len(records) else ""
        lines.append(f"{difference.place}: {difference.text}{where}")
    lines = [*_labels(records, room._replace(lines=room.lines and 2)), *_cut(lines, room.lines)]
    where, *elsewhere = _distinct(change.cause.place for change in changes if change.cause) or [""]
    lines += [f"likewise at {some_of(elsewhere, room.names)}"] if elsewhere else []
    return Entry(f"{counted(len(records), 'record')} changed", where, cause, lines, len(records))


def _some_labels(records: Sequence[Record], room: Room) -> str:
    most = room.names and 1
    shown = records if most is None else records[: most + 1]
    return some_of([*(record.label for record in shown), *[""] * (len(records) - len(shown))], most)
