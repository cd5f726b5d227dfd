"""Printing diagnostics on standard error."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable

from tdgen.diagnostics import Diagnostic, as_json, render


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--diagnostics", choices=["text", "json"], default="text", help="print messages as text, or as JSON lines"
    )


class Reporter:
    def __init__(self, style: str) -> None:
        self._json = style == "json"
        self._colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR")

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            text = json.dumps(as_json(diagnostic)) if self._json else render(diagnostic, colour=self._colour)
            print(text, file=sys.stderr)
