"""Definitions, references and the symbols of a whole root."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from pathlib import Path

from lsprotocol import types

from tdgen.base.source import Span
from tdgen.editor.analysis import Analysis, Cursor, Target
from tdgen.records import Record
from tdgen.syntax.places import BASE_STEP

_MOST_SYMBOLS = 200
_MOST_REFERENCES = 20_000


def definition(analysis: Analysis, path: Path, offset: int) -> list[types.Location]:
    """A record that a multiclass makes has several: each `defm` on the way to it, and its `def`."""
    cursor = analysis.cursor(path, offset)
    records = [] if cursor.target else cursor.records
    targets: list[Target] = [*records] if records else list(filter(None, [analysis.meaning(cursor)]))
    return _locations(analysis, (span for target in targets for span in declarations(target)))


def declarations(target: Target) -> list[Span]:
    if isinstance(target, Span):
        return [target]
    return [*(origin.span for origin in reversed(target.origins) if origin.kind == "defm"), target.span]


def references(analysis: Analysis, path: Path, offset: int, with_declaration: bool) -> list[types.Location]:
    cursor = analysis.cursor(path, offset)
    targets = _targets(analysis, cursor)
    declared = [span for target in targets for span in declarations(target)] if with_declaration else []
    return _locations(analysis, [*declared, *_uses(analysis, targets)])


def _targets(analysis: Analysis, cursor: Cursor) -> list[Target]:
    """A name that is no use of anything may be a declaration."""
    if target := cursor.target:
        return [target]
    if records := cursor.records:
        return [*records]
    if cursor.word.text and next(_uses(analysis, [cursor.word]), None):
        return [cursor.word]
    return list(filter(None, [analysis.meaning(cursor)]))


def _uses(analysis: Analysis, targets: list[Target]) -> Iterator[Span]:
    """Targets are compared by name and by their place in the editor's text, which an edit since does not change."""
    documents, evaluation = analysis.documents, analysis.evaluation
    records = {target.name for target in targets if isinstance(target, Record)}
    spans = [target for target in targets if isinstance(target, Span)]
    names, places = {span.text for span in spans} | records, [documents.location(span) for span in spans]
    prefixes = tuple(names)
    stale = {path: edited[0] for path in documents.files if (edited := analysis.edited(path))}
    indexes = [(analysis.index, evaluation.program.places), *[(each.index, each.places) for each in stale.values()]]
    for index, known in indexes:
        for pos, used in index.uses.items():
            if isinstance(used, Record):
                is_ours = used.name in records
            else:
                start = pos % BASE_STEP
                is_ours = known.by_base[pos - start].text.startswith(prefixes, start) and (
                    documents.location(known.token(used) if isinstance(used, int) else used) in places
                )
            if is_ours and (span := documents.current(known.token(pos))).text in names:
                yield span


def _locations(analysis: Analysis, spans: Iterable[Span]) -> list[types.Location]:
    found: dict[tuple[Path, int], Span] = {}
    for span in map(analysis.documents.current, spans):
        found.setdefault((analysis.documents.path(span.file), span.start), span)
    return [analysis.documents.location(span) for span in list(found.values())[:_MOST_REFERENCES]]


def symbols(analysis: Analysis, query: str) -> list[types.WorkspaceSymbol]:
    """The classes, multiclasses and records whose names hold the query, shortest first. Pasted names are among them."""
    records, query, kinds = analysis.records, query.lower(), types.SymbolKind
    found = [
        (name, kind, each)
        for table, kind in (
            (records.classes, kinds.Class),
            (records.multiclasses, kinds.Interface),
            (records.defs, kinds.Object),
        )
        for name, each in table.items()
        if query in name.lower() and not (isinstance(each, Record) and each.anonymous)
    ]
    return [
        types.WorkspaceSymbol(
            analysis.documents.location(declarations(each)[0] if isinstance(each, Record) else each.span), name, kind
        )
        for name, kind, each in nsmallest(_MOST_SYMBOLS, found, key=lambda entry: (len(entry[0]), entry[0]))
    ]
