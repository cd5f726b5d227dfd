"""Errors, warnings and notes as values, and how they print."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from tdgen.base.source import Span

_EXCERPT_WIDTH = 160
_STAND_INS = {"\t": "    ", "\n": "\\n"}
_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "help": "1;32"}


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Note:
    """More about a diagnostic: a related place, or a plain remark if `span` is None."""

    message: str
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One message. `span` is None only where no text is at fault, as for a missing file."""

    severity: Severity
    message: str
    span: Span | None
    notes: tuple[Note, ...] = ()
    help: str | None = None
    rule: str | None = None
    """The name of the lint rule that raised it."""


class TdgenError(Exception):
    """Bad input. `diagnostics` holds every message of the run, at least one of them an error."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(render, self.diagnostics))


def error(message: str, span: Span | None, *notes: Note, help: str | None = None) -> Diagnostic:
    return Diagnostic(Severity.ERROR, message, span, notes, help)


def warning(message: str, span: Span | None, *notes: Note, help: str | None = None) -> Diagnostic:
    return Diagnostic(Severity.WARNING, message, span, notes, help)


def render(diagnostic: Diagnostic, *, colour: bool = False) -> str:
    """The text of a diagnostic: `FILE:LINE:COLUMN: error: ...`, the source line, a caret, and notes."""
    rule = f" [{diagnostic.rule}]" if diagnostic.rule else ""
    place = "" if diagnostic.span else "tdgen: "
    lines = [place + _message(diagnostic.severity, diagnostic.message + rule, diagnostic.span, colour)]
    lines += [_message("note", note.message, note.span, colour) for note in diagnostic.notes]
    if diagnostic.help:
        lines.append(_message("help", diagnostic.help, None, colour))
    return "\n".join(lines)


def as_json(diagnostic: Diagnostic) -> dict[str, object]:
    """A diagnostic as `--diagnostics json` prints it."""
    return {
        "severity": diagnostic.severity.value,
        "message": diagnostic.message,
        **_place_as_json(diagnostic.span),
        "notes": [{"message": note.message, **_place_as_json(note.span)} for note in diagnostic.notes],
        "help": diagnostic.help,
        "rule": diagnostic.rule,
    }


def _place_as_json(span: Span | None) -> dict[str, object]:
    keys = ("file", "line", "column", "end_line", "end_column")
    if span is None:
        return dict.fromkeys(keys)
    return dict(zip(keys, (span.file.name, span.line, span.column, *span.file.position(span.end)), strict=True))


def _message(kind: str, text: str, span: Span | None, colour: bool) -> str:
    def paint(part: str, code: str) -> str:
        return f"\x1b[{code}m{part}\x1b[0m" if colour else part

    head = f"{paint(f'{kind}:', _COLOURS[kind])} {_lines(text) if kind == 'note' else _printable(text)}"
    if span is None:
        return head
    before, marked, after = _excerpt(span)
    gutter = f"{span.line:>5} | "
    carets = " " * _display_width(before) + paint("^" * max(1, _display_width(marked)), _COLOURS[kind])
    source = (paint(gutter, "34") + before + marked + after).rstrip()
    return f"{paint(_printable(f'{span}:'), '1')} {head}\n{source}\n{paint('| '.rjust(len(gutter)), '34')}{carets}"


def _excerpt(span: Span) -> tuple[str, str, str]:
    """The span's first line in three parts, cut down to a window if it is very long."""
    line, start = span.file.line_text(span.line), span.column - 1
    end = start + min(span.end - span.start, _EXCERPT_WIDTH)
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(before) > _EXCERPT_WIDTH:
        before = "..." + before[-_EXCERPT_WIDTH // 4 :]
    if len(after) > _EXCERPT_WIDTH:
        after = after[: _EXCERPT_WIDTH // 4] + "..."
    return _printable(before), _printable(marked), _printable(after)


def _printable(text: str) -> str:
    """Keeps the input's control characters from reaching a terminal."""
    return "".join(c if c.isprintable() else _STAND_INS.get(c, "\ufffd") for c in text)


def _lines(text: str) -> str:
    """A `dump` may have several. Those after the first get a margin, so that none passes for a message."""
    return "\n      > ".join(map(_printable, text.rstrip("\n").split("\n")))


def _display_width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
