"""The first answer after an edit: the changed statements alone, checked against the names that the last run had there.

It cannot see what the edit does to later statements, so a whole run must follow.
"""

from __future__ import annotations

import dataclasses
import time
from bisect import bisect_left, bisect_right
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.source import Change, SourceFile
from tdgen.evaluate.analyse.index import Checkpoint, Index
from tdgen.evaluate.reading import Evaluation, evaluation_settings
from tdgen.records import Record
from tdgen.syntax import tree
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import Parsed, parse
from tdgen.syntax.places import Places
from tdgen.syntax.preprocessor import live_text_after_edit
from tdgen.syntax.program import FileTree

_MOST_SECONDS = 1.0


@dataclass(slots=True)
class Recheck:
    """What the statements from `start` to `end` of an edited file say. Offsets are those of its new text."""

    file: SourceFile
    start: int
    end: int
    diagnostics: list[Diagnostic] = field(default_factory=list)
    base: int = 0
    places: Places = field(default_factory=Places)
    statements: list[tree.Statement] = field(default_factory=list)
    index: Index = field(default_factory=Index)
    records: list[Record] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Whole statements of one block with the gaps around them, by offsets into the old text."""

    start: int
    end: int
    next_end: int
    """The end of the statement after it, or `end`."""
    checkpoint: Checkpoint | None


class _TooSlow(Exception):
    pass


def recheck(evaluation: Evaluation, old: FileTree, text: str, base: int, cursor: int | None = None) -> Recheck:
    """`base` is a fresh one. With a `cursor`, the text is cut off there and what is open is closed."""
    file, limits = SourceFile(old.inclusion.file.name, text), evaluation.options.limits
    try:
        live = live_text_after_edit(old.inclusion, file, limits)
    except TdgenError as failure:
        return Recheck(file, 0, len(text), list(failure.diagnostics))
    change = Change.between(old.inclusion.text, live)
    if cursor is not None:
        change = change.including(cursor) if live != old.inclusion.text else Change(cursor, cursor, cursor)
    elif live == old.inclusion.text:
        return Recheck(file, 0, 0)
    stretch, growth = _stretch(evaluation, old, change), change.new_end - change.old_end
    places = Places({**evaluation.program.places.by_base, base: file})
    result = Recheck(file, stretch.start, stretch.end + growth if cursor is None else cursor, [], base, places)

    def parsed(start: int, end: int) -> Parsed:
        tokens = Lexer(limits).tokens(live, base, limits.tokens, start, end)
        return parse(tokens, places, base + len(live[:end].rstrip()), closes=cursor is not None)

    alone = parsed(result.start, result.end)
    result.statements = alone.statements
    if alone.errors and cursor is None:  # they depend on the text around, of which the next statement is often enough
        wider = parsed(result.start, stretch.next_end + growth)
        is_enough = not (wider.ends_early or wider.is_part) and _balance(live, result.start, result.end) == 0
        result.diagnostics = (wider if is_enough else parsed(0, len(live))).errors
    if stretch.checkpoint and not any(map(_has_include, alone.statements)):
        said = _resume(evaluation, stretch.checkpoint, result)
        result.diagnostics += [] if alone.errors else said
    return result


def _resume(evaluation: Evaluation, checkpoint: Checkpoint, result: Recheck) -> list[Diagnostic]:
    deadline, finished = time.process_time() + _MOST_SECONDS, evaluation.records

    def watch_the_time(stage: str) -> None:
        if time.process_time() > deadline:
            raise _TooSlow

    options = dataclasses.replace(evaluation.options, progress=watch_the_time)
    with suppress(_TooSlow), evaluation_settings(options.limits):
        trial = evaluation.evaluator.resume(checkpoint, result.statements, result.places, options)
        assert trial.index
        result.index = trial.index
        result.records = list(
            takewhile(lambda each: finished.get(each.name) is not each, reversed(trial.run.defs.values()))
        )
        return trial.run.diagnostics
    return []


def _stretch(evaluation: Evaluation, old: FileTree, change: Change) -> _Stretch:
    first, last = old.base + change.start, old.base + change.old_end
    level, start, end = old.statements, old.base, old.base + len(old.inclusion.text)
    while True:
        low = bisect_left(level, first, key=lambda node: node.end)
        high = bisect_right(level, last, key=lambda node: node.pos)
        node = level[low] if high == low + 1 else None
        has_braces = isinstance(node, tree.Defset) or (isinstance(node, tree.Let) and node.has_braces)
        if not isinstance(node, tree.Let | tree.Defset) or not node.body:
            break
        inner_end = node.end - 1 if has_braces else node.end
        if first < node.body[0].pos or last > inner_end or not (has_braces or _is_inside(node.body[0], first, last)):
            break
        level, start, end = node.body, node.body[0].pos, inner_end
    start = level[low - 1].end if low else start
    end, next_end = (level[high].pos, level[high].end) if high < len(level) else (end, end)
    assert evaluation.evaluator.index
    checkpoints = evaluation.evaluator.index.checkpoints
    keys = [level[low].pos] if low < high else [end, start]
    checkpoint = next(filter(None, map(checkpoints.get, keys)), None)
    if (
        checkpoint is None
        and low == high
        and level is old.statements
        and old is evaluation.program.files[0]
        and high == len(level)
    ):
        checkpoint = next(reversed(checkpoints.values()), None)  # after the last include
    return _Stretch(start - old.base, end - old.base, next_end - old.base, checkpoint)


def _is_inside(node: tree.Statement, first: int, last: int) -> bool:
    """A `let` with no braces covers one statement, so only an edit within that one's own braces is surely under it."""
    return (
        isinstance(node, tree.Let | tree.Defset) and bool(node.body) and node.body[0].pos <= first and last < node.end
    )


def _has_include(node: tree.Statement) -> bool:
    return any(type(each) is tree.Include for each in tree.walk([node]))


def _balance(text: str, start: int, end: int) -> int:
    return text.count("{", start, end) - text.count("}", start, end)
