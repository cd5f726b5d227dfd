"""Messages in the forms that a code host puts on the lines of a pull request: SARIF, and GitHub's commands."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

import tdgen
from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.base.paths import real_path
from tdgen.base.source import Span
from tdgen.base.wording import one_line
from tdgen.review.lint.rules import RULES
from tdgen.review.wording import place

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_TOP = "%SRCROOT%"
_NO_RULE = {"main-job": "the main job reports this too"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_IN_SARIF = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _within(span: Span, top: Path) -> str | None:
    """The path of a file from the top of the repository, if it lies there."""
    path = real_path(Path(span.file.name))
    return path.relative_to(top).as_posix() if path.is_relative_to(top) else None


def _main_span(diagnostic: Diagnostic, top: Path) -> Span | None:
    """A host shows only its own files, so a message about a library's line goes where the project uses that."""
    spans = filter(None, [diagnostic.span, *(note.span for note in diagnostic.notes)])
    return next((span for span in spans if _within(span, top)), diagnostic.span)


def _text(diagnostic: Diagnostic) -> str:
    lines = [diagnostic.message]
    lines += [f"note: {note.message}" + (f" ({place(note.span)})" if note.span else "") for note in diagnostic.notes]
    lines += [f"help: {diagnostic.help}"] if diagnostic.help else []
    return "\n".join(map(one_line, lines))


def as_github(diagnostics: Sequence[Diagnostic], top: Path) -> Iterator[str]:
    for diagnostic in diagnostics:
        properties: dict[str, object] = {}
        if span := _main_span(diagnostic, top):
            end_line, end_column = span.file.position(span.end)
            properties = {"file": _within(span, top) or span.file.name, "line": span.line, "endLine": end_line}
            properties |= {"col": span.column, "endColumn": end_column} if end_line == span.line else {}
        properties["title"] = f"tdgen {diagnostic.rule or diagnostic.severity}"
        listed = ",".join(f"{key}={one_line(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
        command = "notice" if diagnostic.severity is Severity.NOTE else diagnostic.severity
        yield f"::{command} {listed}::{_text(diagnostic).translate(_IN_MESSAGE)}"


def as_sarif(diagnostics: Sequence[Diagnostic], top: Path) -> str:
    rules = [{"id": name, "shortDescription": {"text": meaning}} for name, meaning in (RULES | _NO_RULE).items()]
    run = {
        "tool": {"driver": {"name": "tdgen", "version": tdgen.__version__, "rules": rules}},
        "originalUriBaseIds": {_TOP: {"uri": top.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, top) for diagnostic in diagnostics],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(diagnostic: Diagnostic, top: Path) -> dict[str, object]:
    span = _main_span(diagnostic, top)
    placed = [(note.message, note.span) for note in diagnostic.notes if note.span]
    return {
        "ruleId": diagnostic.rule or next(iter(_NO_RULE)),
        "level": diagnostic.severity.value,
        "message": {"text": _text(diagnostic).translate(_IN_SARIF)},
        "locations": [_location(span, top)] if span else [],
        "relatedLocations": [
            {"id": number, "message": {"text": one_line(message).translate(_IN_SARIF)}, **_location(span, top)}
            for number, (message, span) in enumerate(placed)
        ],
    }


def _location(span: Span, top: Path) -> dict[str, object]:
    if inside := _within(span, top):
        artifact = {"uri": quote(os.fsencode(inside)), "uriBaseId": _TOP}
    else:
        artifact = {"uri": Path(span.file.name).absolute().as_uri()}
    numbers = (span.line, span.column, *span.file.position(span.end))
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), numbers, strict=True))
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
