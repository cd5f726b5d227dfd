"""Printing results on standard output, and diagnostics and progress on standard error."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Iterable
from typing import TextIO

from tdgen.base.diagnostics import Diagnostic, Severity, as_json, render

_QUIET_SECONDS = 1.0
_PROGRESS_SECONDS = 0.1
_CLEAR_LINE = "\r\x1b[K"


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--diagnostics", choices=["text", "json"], default="text", help="print messages as text, or as JSON lines"
    )


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return _is_terminal(stream) and not os.environ.get("NO_COLOR")


def print_result(text: str) -> None:
    """Prints on standard output as UTF-8, whatever the locale."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))


class Reporter:
    def __init__(self, style: str) -> None:
        self._json = style == "json"
        self._is_terminal = _is_terminal(sys.stderr)
        self._colour = wants_colour(sys.stderr)
        self._started = time.monotonic()
        self._next_progress = self._started + _QUIET_SECONDS
        self._shows_progress = False

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Also clears the progress line, so call it before printing results."""
        self.clear_progress()
        errors: set[str] = set()  # Each root that reads a file has that file's. A `dump` may well repeat itself.
        for diagnostic in diagnostics:
            text = json.dumps(as_json(diagnostic)) if self._json else render(diagnostic, colour=self._colour)
            if text not in errors:
                print(text, file=sys.stderr, flush=True)
            if diagnostic.severity is Severity.ERROR:
                errors.add(text)

    def progress(self, stage: str) -> None:
        """Shows what a long run is doing, on one line of a terminal."""
        if self._is_terminal and not self._json and (now := time.monotonic()) >= self._next_progress:
            self._next_progress, self._shows_progress = now + _PROGRESS_SECONDS, True
            text = "".join(filter(str.isprintable, stage[:60]))
            print(f"{_CLEAR_LINE}tdgen: {text} ({now - self._started:.0f} s)", end="", file=sys.stderr, flush=True)

    def clear_progress(self) -> None:
        if self._shows_progress:
            self._shows_progress = False
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
