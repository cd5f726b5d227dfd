"""Diagnostics as the editor shows them, and the quick fix for a misspelt name."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from tdgen.base.diagnostics import Diagnostic, Note, Severity
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest
from tdgen.editor.analysis import Analysis
from tdgen.editor.positions import Documents, Units

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}
_SUGGESTION = re.compile(r"^help: did you mean '([^']+)'\?$", re.MULTILINE)
_SOURCE = "tdgen"


def problems(analysis: Analysis) -> dict[Path, list[types.Diagnostic]]:
    """All the diagnostics of the open files, and the errors of the others.

    Those of the statements that were edited since the run give way to what checking them again says.
    """
    documents = analysis.documents
    found = [shown for each in analysis.diagnostics for shown in _with_echo(each)]
    texts = {documents.path(file): file.text for file in analysis.evaluation.files.values()}
    for path, file in documents.files.items():
        if path not in analysis.trees and texts.get(path, file.text) != file.text:  # the run ended before its tree
            found = [each for each in found if not _touches(each, documents, path, 0, len(file.text))]
        if edited := analysis.edited(path):
            made = edited[0]
            stale = {each for each in found if _touches(each, documents, path, made.start, made.end)}
            if any(map(_is_error, stale)):  # the errors after one that is mended may have come of it
                stale |= {
                    each
                    for each in found
                    if _is_error(each) and _touches(each, documents, path, made.end, len(file.text))
                }
            found = [each for each in found if each not in stale]
            found += [shown for each in made.diagnostics if _is_error(each) for shown in _with_echo(each)]
    by_path: dict[Path, list[types.Diagnostic]] = {}
    for each in found:
        path = documents.path(each.span.file if each.span else SourceFile(str(analysis.records.path), ""))
        if (path in documents.files or _is_error(each)) and (shown := _shown(each, documents)) not in by_path.get(
            path, ()
        ):
            by_path.setdefault(path, []).append(shown)
    return by_path


def _is_error(diagnostic: Diagnostic) -> bool:
    return diagnostic.severity is Severity.ERROR


def _touches(diagnostic: Diagnostic, documents: Documents, path: Path, start: int, end: int) -> bool:
    spans = [diagnostic.span, *[note.span for note in _instantiations(diagnostic)]]
    ours = [documents.current(span) for span in spans if span and documents.path(span.file) == path]
    return any(start <= span.start <= end for span in ours)


def _instantiations(diagnostic: Diagnostic) -> list[Note]:
    return [note for note in diagnostic.notes if note.message.endswith("instantiated here")]


def _with_echo(diagnostic: Diagnostic) -> Iterator[Diagnostic]:
    """An error inside a multiclass of another file also shows at the `defm`, which is where its author is looking."""
    yield diagnostic
    for note in _instantiations(diagnostic)[-1:] if _is_error(diagnostic) else ():
        if diagnostic.span and note.span and note.span.file.name != diagnostic.span.file.name:
            notes = Note("it arises here", diagnostic.span), *diagnostic.notes
            yield dataclasses.replace(diagnostic, span=note.span, notes=notes, help=None)


def _shown(diagnostic: Diagnostic, documents: Documents) -> types.Diagnostic:
    lines = [diagnostic.message, *(f"note: {note.message}" for note in diagnostic.notes if note.span is None)]
    related = [
        types.DiagnosticRelatedInformation(documents.location(note.span), note.message)
        for note in diagnostic.notes
        if note.span
    ]
    return types.Diagnostic(
        documents.units.range(
            documents.current(diagnostic.span) if diagnostic.span else Span(SourceFile("", ""), 0, 0)
        ),
        "\n".join(lines + [f"help: {diagnostic.help}"] * bool(diagnostic.help)),
        _SEVERITIES[diagnostic.severity],
        code=diagnostic.rule,
        source=_SOURCE,
        related_information=related or None,
    )


def quick_fixes(uri: str, file: SourceFile, shown: list[types.Diagnostic], units: Units) -> Iterator[types.CodeAction]:
    for each in shown:
        suggestion = _SUGGESTION.search(each.message) if each.source == _SOURCE else None
        start, end = (units.offset(file, position) for position in (each.range.start, each.range.end))
        name = Span(file, start + 1, end - 1) if file.text.startswith('"', start) else Span(file, start, end)
        if suggestion and _is_misspelt(name, suggestion[1], each.message):
            edit = types.WorkspaceEdit({uri: [types.TextEdit(units.range(name), suggestion[1])]})
            yield types.CodeAction(
                f"Change to '{suggestion[1]}'", types.CodeActionKind.QuickFix, [each], True, edit=edit
            )


def _is_misspelt(name: Span, suggestion: str, message: str) -> bool:
    """What is said of a record is shown at its `def`, though the suggestion is for a word in some field."""
    is_declared = name.file.text[: name.start].rstrip().endswith(("def", "defm"))
    return not is_declared and f"'{name.text}'" in message and bool(suggest(name.text, [suggestion]))
