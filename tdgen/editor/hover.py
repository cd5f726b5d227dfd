"""Hovers: a declaration with its comment, the records of a `defm`, an encoding, and the `let` that won."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from tdgen.base.source import Span
from tdgen.base.wording import counted, one_line
from tdgen.editor.analysis import Analysis, Cursor
from tdgen.editor.signatures import parameter_text
from tdgen.records import Record
from tdgen.records.text import short_text
from tdgen.review.explain.history import field_history, origin_chain, set_fields
from tdgen.review.explain.instructions import InstructionFacts
from tdgen.review.tracing import Tracer
from tdgen.syntax import tree
from tdgen.syntax.comments import comment_above

_MOST_ROWS = 40
_WIDTH = 160
_HEADER = re.compile(r"""(?:"(?:[^"\\\n]|\\.)*+"|//.*|\{[^{};]+\}|[^{;])*+""")


def hover(analysis: Analysis, path: Path, offset: int, kind: types.MarkupKind) -> types.Hover | None:
    cursor = analysis.cursor(path, offset)
    blocks = [block for block in _blocks(analysis, cursor) if block] if cursor.word.text else []
    if not blocks:
        return None
    folders = {os.path.dirname(file.name) + os.sep for file in analysis.records.files}
    folder = re.compile("|".join(map(re.escape, sorted(folders - {os.sep}, reverse=True))))
    texts = [_shortened([folder.sub("", line) for line in block]) for block in blocks]
    text = "\n".join(map(_fenced, texts)) if kind is types.MarkupKind.Markdown else "\n\n".join(texts)
    return types.Hover(types.MarkupContent(kind, text), analysis.documents.units.range(cursor.word))


def _shortened(lines: list[str]) -> str:
    lines = lines if len(lines) <= _MOST_ROWS else [*lines[:_MOST_ROWS], f"... and {len(lines) - _MOST_ROWS:,} more"]
    return "\n".join(one_line(line.expandtabs(2)[:_WIDTH]) for line in lines)


def _fenced(text: str) -> str:
    """All of it is from `.td` files, so none may be read as Markdown."""
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    return f"{fence}text\n{text}\n{fence}"


def _blocks(analysis: Analysis, cursor: Cursor) -> Iterator[list[str]]:
    target, name = cursor.target, cursor.word.text
    if target is None and (records := cursor.records):
        if isinstance(cursor.statement, tree.Def) and len(records) == 1:
            yield from _record(analysis, records[0])
        else:
            yield [counted(len(records), "record"), *(f"  {each.name} : {', '.join(each.parents)}" for each in records)]
            diagrams = _encodings(analysis, records[0]) if isinstance(cursor.statement, tree.Def) else []
            yield from ([records[0].name, *diagram] for diagram in diagrams)
        return
    if holders := [] if isinstance(target, Record) else _holders(analysis, cursor):
        yield _declaration(holders[0].fields[name].span)
        yield field_history(holders[0], name, Tracer())
        yield [f"{each.name}.{name} = {short_text(each[name], _WIDTH // 2)}" for each in holders[1:]]
        yield from _encodings(analysis, holders[0]) if name == "Inst" else ()
    elif isinstance(target := analysis.meaning(cursor), Record):
        yield from _record(analysis, target)
    elif target:
        templates = *analysis.records.classes.values(), *analysis.records.multiclasses.values()
        owners = [(each, one) for each in templates for one in each.parameters if one.span == target]
        yield [f"{parameter_text(one)}  // of {each.name}" for each, one in owners] or _declaration(target)


def _holders(analysis: Analysis, cursor: Cursor) -> list[Record]:
    """The records whose field the cursor is on: that before the dot, or those that the statement makes."""
    (word, layer, _), node, target = cursor, cursor.statement, cursor.target
    records = layer.made_by(node) if layer and node and not isinstance(node, tree.Class) else []
    if word.file.text.endswith(".", 0, word.start):
        owner = analysis.cursor(analysis.documents.path(word.file), word.start - 1).target
        records = [owner] if isinstance(owner, Record) else []
    holders = [each for each in records if word.text in each]
    if isinstance(target, Span):
        return [each for each in holders if _is_same(analysis, each.fields[word.text].span, target)]
    return holders if isinstance(node, tree.Def) else []


def _is_same(analysis: Analysis, one: Span, other: Span) -> bool:
    return one == other or analysis.documents.location(one) == analysis.documents.location(other)


def _declaration(name: Span) -> list[str]:
    """From the start of its line up to its body or the end of its value."""
    text, start = name.file.text, name.file.offset(name.line)
    is_template = text[start : name.start].rstrip().endswith("class")
    header = _HEADER.match(text, name.start, name.start + _MOST_ROWS * _WIDTH)
    assert header
    end = header.end() if is_template or text.startswith(";", header.end()) else name.file.offset(name.line + 1)
    return [*comment_above(name), *textwrap.dedent(text[start:end]).rstrip().split("\n")]


def _record(analysis: Analysis, record: Record) -> Iterator[list[str]]:
    origins = [origin.span for origin in record.origins if origin.kind == "defm"]
    yield [*comment_above(origins[-1] if origins else record.span), *origin_chain(record)]
    yield from _encodings(analysis, record)
    yield set_fields(record, Tracer())


def _encodings(analysis: Analysis, record: Record) -> list[list[str]]:
    """There are none for a record that was edited since the run."""
    if analysis.records.get(record.name) is not record:
        return []
    return list(InstructionFacts(analysis.model, everything=False).of_field(record, "Inst"))
