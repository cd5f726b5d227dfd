"""A comparison as text, as Markdown for a pull request, and as JSON."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from tdgen.base.wording import one_line
from tdgen.emit.json_dump import ValueTexts
from tdgen.records import Record
from tdgen.review.diff.comparison import Change, Comparison
from tdgen.review.diff.matching import CLASSES
from tdgen.review.diff.outline import EVERYTHING, Entry, Outline, Room, outlines
from tdgen.review.wording import shortened

NO_CHANGES = "no changes"
_LINE_WIDTH = 200
_COMMENT_SIZE = 60_000  # GitHub takes 65,536 characters.
_COLOURS = {"heading": "1", "breaking": "1;31", "-": "31", "+": "32"}


def _fitted(text: str, room: Room) -> str:
    return one_line(text) if room is EVERYTHING else one_line(shortened(text, _LINE_WIDTH))


def _entry_lines(entry: Entry, room: Room) -> Iterator[tuple[str, str]]:
    """Each with the mark that it has in a diff."""
    if entry.cause:
        edited = [("-", entry.cause.old), ("+", entry.cause.new)]
        yield from ((mark, _fitted(text, room)) for mark, text in edited if text is not None)
    yield from ((" ", _fitted(line, room)) for line in entry.lines)


def _entry_title(entry: Entry) -> str:
    return one_line(f"{entry.place}: {entry.heading}" if entry.place else entry.heading)


def _left_out(outline: Outline) -> list[str]:
    return [f"... and {outline.entries_left_out:,} more; --all shows them"] if outline.entries_left_out else []


def as_text(comparison: Comparison, room: Room, *, colour: bool = False) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour and style in _COLOURS else text

    blocks = []
    for outline in outlines(comparison, room):
        lines = [paint(f"== {one_line(outline.root)} ==", "heading")] if len(comparison.roots) > 1 else []
        for topic in outline.topics:
            lines.append(paint(topic.heading, "heading") + (paint(" (breaking)", "breaking") if topic.breaking else ""))
            lines += [f"  {_fitted(line, room)}" for line in topic.lines]
        blocks.append([*lines, paint(f"records: {outline.totals}", "heading")])
        for entry in outline.entries:
            body = [paint(f"  {mark} {text}", mark) for mark, text in _entry_lines(entry, room)]
            blocks.append([paint(_entry_title(entry), "heading"), *body])
        blocks.append(_left_out(outline))
    return "\n\n".join("\n".join(block) for block in blocks if block) or NO_CHANGES


def as_markdown(comparison: Comparison, room: Room) -> str:
    """Text from the input stands only in code spans and fences, where nothing is markup."""
    text = _markdown(comparison, room)
    while len(text) > _COMMENT_SIZE and room.entries and room.lines:
        room = Room(room.names, room.lines // 2, room.entries // 2)
        text = _markdown(comparison, room)
    return text


def _markdown(comparison: Comparison, room: Room) -> str:
    blocks = []
    for outline in outlines(comparison, room):
        blocks.append(f"### Changes to {_code_span(one_line(outline.root))}")
        summary = []
        for topic in outline.topics:
            summary.append(f"- {topic.heading}" + (" **(breaking)**" if topic.breaking else ""))
            summary += [f"  - {_code_span(_fitted(line, room))}" for line in topic.lines]
        details = []
        for entry in outline.entries:
            details += [f"@@ {_entry_title(entry)} @@", *map(" ".join, _entry_lines(entry, room)), ""]
        body = "\n".join([*details, *_left_out(outline)]).rstrip()
        fence = _backticks(body, least=3)
        blocks += ["\n".join(summary), f"<details><summary>Records: {outline.totals}</summary>"]
        blocks += [f"{fence}diff\n{body}\n{fence}" if body else "", "</details>"]
    return "\n\n".join(filter(None, blocks)) or NO_CHANGES


def _backticks(text: str, least: int) -> str:
    """A run longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code_span(text: str) -> str:
    ticks, padding = _backticks(text, least=1), " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def as_json(comparison: Comparison) -> str:
    """A renamed record is among `added` and `removed` too, since a reader of only those must not miss it."""
    values = ValueTexts()
    lists: dict[str, list[Any]] = {name: [] for name in ("summary", "added", "removed", "renamed", "changed")}
    for root in comparison.roots:
        lists["summary"] += [{"root": root.name, **dataclasses.asdict(effect)} for effect in root.effects]
        lists["added"] += [each.record.name for each in root.added] + [new.name for _, new in root.renamed]
        lists["removed"] += [each.record.name for each in root.removed] + [old.name for old, _ in root.renamed]
        lists["renamed"] += [{"root": root.name, "old": old.name, "new": new.name} for old, new in root.renamed]
        lists["changed"] += [{"root": root.name, **_change_as_json(change, values)} for change in root.changed]
    members = [f'"breaking": {json.dumps(comparison.is_breaking)}']
    for name, items in lists.items():
        rows = ",".join(f"\n    {json.dumps(item)}" for item in items)
        members.append(f'"{name}": [{rows}\n  ]' if rows else f'"{name}": []')
    return "{\n  " + ",\n  ".join(members) + "\n}"


def _change_as_json(change: Change, values: ValueTexts) -> dict[str, object]:
    def value(record: Record) -> object:
        return record.classes if change.field == CLASSES else json.loads(values[record.get(change.field)])

    is_added, is_removed = (change.field != CLASSES and change.field not in each for each in (change.old, change.new))
    return {
        "record": change.new.name,
        "field": change.field,
        "kind": "added" if is_added else "removed" if is_removed else "changed",
        "old": value(change.old),
        "new": value(change.new),
        "cause": change.cause and {"file": change.cause.file, "line": change.cause.line},
    }
