"""A comparison as text, as Markdown for a pull request, and as JSON."""

from __future__ import annotations

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from tdgen.base.wording import one_line
from tdgen.emit.json_dump import ValueTexts
from tdgen.records import Dag, Record, Value, record_label, value_text
from tdgen.review.diff.comparison import Change, Comparison
from tdgen.review.diff.content import Content
from tdgen.review.diff.fields import differences
from tdgen.review.diff.matching import CLASSES
from tdgen.review.diff.outline import Entry, Outline, Room, outlines
from tdgen.review.wording import shortened

NO_CHANGES = "no changes"
_JSON_LABEL = 2_000
_COMMENT_SIZE = 60_000  # GitHub takes 65,536 characters.
_COLOURS = {"heading": "1", "breaking": "1;31", "-": "31", "+": "32"}


def _fitted(text: str, room: Room) -> str:
    return one_line(text if room.width is None else shortened(text, room.width))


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
            verdict = paint(f" ({topic.verdict})", topic.verdict) if topic.verdict else ""
            lines.append(paint(topic.heading, "heading") + verdict)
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
        room = room._replace(lines=room.lines // 2, entries=room.entries // 2)
        text = _markdown(comparison, room)
    return text


def _markdown(comparison: Comparison, room: Room) -> str:
    blocks = []
    for outline in outlines(comparison, room):
        blocks.append(f"### Changes to {_code_span(one_line(outline.root))}")
        summary = []
        for topic in outline.topics:
            summary.append(f"- {topic.heading}" + (f" **({topic.verdict})**" if topic.verdict else ""))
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
        lists["summary"] += [
            {"root": root.name, **dataclasses.asdict(effect), "breaking": comparison.is_breaking(effect)}
            for effect in root.effects
        ]
        lists["added"] += [_name(each.record) for each in root.added] + [new.name for _, new in root.renamed]
        lists["removed"] += [_name(each.record) for each in root.removed] + [old.name for old, _ in root.renamed]
        lists["renamed"] += [{"root": root.name, "old": old.name, "new": new.name} for old, new in root.renamed]
        lists["changed"] += [{"root": root.name, **_change(each, root.content, values)} for each in root.changed]
    members = [f'"breaking": {json.dumps(bool(comparison.breaking))}']
    for name, items in lists.items():
        rows = ",".join(f"\n    {json.dumps(item)}" for item in items)
        members.append(f'"{name}": [{rows}\n  ]' if rows else f'"{name}": []')
    return "{\n  " + ",\n  ".join(members) + "\n}"


def _name(record: Record) -> str:
    return record_label(record, _JSON_LABEL)


def _change(change: Change, content: Content, values: ValueTexts) -> dict[str, object]:
    def value(record: Record) -> object:
        return record.classes if change.field == CLASSES else _value(record.get(change.field), values)

    is_added, is_removed = (change.field != CLASSES and change.field not in each for each in (change.old, change.new))
    return {
        "record": _name(change.new),
        "field": change.field,
        "kind": "added" if is_added else "removed" if is_removed else "changed",
        "old": value(change.old),
        "new": value(change.new),
        "differences": [each._asdict() for each in differences(change, content)],
        "cause": change.cause and {"file": change.cause.file, "line": change.cause.line},
    }


def _value(value: Value, values: ValueTexts) -> object:
    """As in a dump, but with each anonymous record shown as what it is: a serial number holds in one version only."""
    if isinstance(value, Record):
        return {"def": _name(value), "kind": "def", "printable": _name(value)}
    if isinstance(value, tuple):
        return [_value(item, values) for item in value]
    if isinstance(value, Dag):
        args = [[_value(arg, values), name] for arg, name in zip(value.args, value.names, strict=True)]
        named = {} if value.name is None else {"name": value.name}
        operator = _value(value.operator, values)
        return {"args": args, "kind": "dag", **named, "operator": operator, "printable": value_text(value, _name)}
    return json.loads(values[value])
