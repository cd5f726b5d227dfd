"""Finds the edited line that a difference comes from."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable, Iterator

from tdgen.base.source import SourceFile, Span
from tdgen.records import Bits, Origin, Record, Value
from tdgen.review.diff.edited_lines import EditedLine, Edits, Hunk
from tdgen.review.tracing import EVERY_BIT, Tracer
from tdgen.review.wording import mask_of

_WORD = re.compile(r"\w+")
_END_OF_HEAD = re.compile(r";|\bin\b")


def differing_bits(old: Value, new: Value) -> int:
    """A mask, if both are bits of one width."""
    if not (isinstance(old, Bits) and isinstance(new, Bits) and old.width == new.width):
        return EVERY_BIT
    if old.holes == new.holes:
        return old.value ^ new.value
    return mask_of(index for index, (a, b) in enumerate(zip(old, new, strict=True)) if a != b and _text(a) != _text(b))


def _text(bit: object) -> object:
    """An unresolved expression is equal only to itself, so across versions its text must do."""
    return tuple(map(str, bit)) if isinstance(bit, tuple) else bit


class Causes:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._tracer = Tracer()
        self._known: dict[Hashable, EditedLine | None] = {}
        self._lines: dict[tuple[SourceFile, int], EditedLine] = {}

    def of_record(self, record: Record) -> tuple[Hunk, EditedLine] | None:
        """The edit that makes a record which only one version has."""
        spans = [*map(_whole_head, reversed(record.origins)), record.span]
        for span in spans:
            for hunk, line in self._edits.within(span):
                return hunk, self._line(hunk, span.file, line)
        named = self._named_in(spans, ("defvar", "def", "class")) or self._only_hunk()
        return (named, named.first_line) if named else None

    def of_field(self, old: Record, new: Record, field: str, changed: Collection[str]) -> EditedLine | None:
        """`changed` has all the fields in which the two differ: the others cannot have carried the change."""
        bits = differing_bits(old.get(field), new.get(field))
        key = (old.bodies, new.bodies, *[origin.span for origin in new.origins], field, bits, *changed)
        if key not in self._known:
            self._known[key] = self._search((new, old), field, bits, changed)
        return self._known[key]

    def _search(self, records: Iterable[Record], field: str, bits: int, changed: Collection[str]) -> EditedLine | None:
        """From the surest place to the least: what the value is computed from, what that names, the parents."""
        sources: list[Span] = []
        for record in records:
            heads = {origin.span: origin for origin in record.origins}
            for source in self._tracer.sources(record, field, bits, changed.__contains__):
                sources.append(_whole_head(heads[source.span]) if source.span in heads else source.span)
                if line := self._first_edited(sources[-1:], moved=False):
                    return line
        if hunk := self._named_in(sources, ("defvar", "def")):
            return hunk.first_line
        ancestry = [span for record in records for span in self._ancestry(record)]
        if line := self._first_edited(ancestry, moved=False) or self._first_edited([*sources, *ancestry], moved=True):
            return line
        hunk = self._named_in(sources, ("class",)) or self._only_hunk()
        return hunk.first_line if hunk else None

    def _ancestry(self, record: Record) -> Iterator[Span]:
        inheritances = (self._tracer.inheritance(record, name) for name in reversed(record.classes))
        yield from (inheritance.span for inheritance in inheritances if inheritance)
        yield from map(_whole_head, record.origins)
        yield record.span

    def _first_edited(self, spans: Iterable[Span], *, moved: bool) -> EditedLine | None:
        for span in spans:
            for hunk, line in self._edits.within(span):
                if self._edits.is_moved(span.file, line) == moved:
                    return self._line(hunk, span.file, line)
        return None

    def _line(self, hunk: Hunk, file: SourceFile, number: int) -> EditedLine:
        return self._lines.get((file, number)) or self._lines.setdefault((file, number), hunk.line(file, number))

    def _named_in(self, spans: Iterable[Span], keywords: tuple[str, ...]) -> Hunk | None:
        """The evaluator folds a variable or another record's field into a constant, so only the text leads there."""
        definitions = self._edits.by_definition
        keys = ((keyword, word) for span in spans for word in _WORD.findall(span.text) for keyword in keywords)
        return next((definitions[key] for key in keys if key in definitions), None)

    def _only_hunk(self) -> Hunk | None:
        return self._edits.hunks[0] if len(self._edits.hunks) == 1 else None


def _whole_head(origin: Origin) -> Span:
    """A `defm` from its multiclass to its end, or a loop with its list."""
    span = origin.span
    end = _END_OF_HEAD.search(span.file.text, span.end)
    return Span(span.file, span.start, end.start()) if end else span
