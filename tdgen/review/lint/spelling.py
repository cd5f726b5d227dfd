"""Rules about the text itself: those that the evaluator applies as it resolves names, and old bit ranges."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.source import SourceFile, Span
from tdgen.records import RecordSet
from tdgen.review.lint.rules import Finding, warn
from tdgen.syntax.files import read_source

# Comments, strings and code blocks are matched too, so that what is inside them is passed over.
_HYPHEN_RANGE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\[\{.*?\}\]|\b(?P<first>[0-9]+) *- *(?P<last>[0-9]+)\b', re.DOTALL
)
_USE = re.compile(r"[:,]\s*(\w+)")
_OWN_FILES_ONLY = ("unused-multiclass", "unused-argument", "old-syntax")


def check(records: RecordSet) -> Iterator[Finding]:
    """What is unused or old in a library is for its keepers to judge, so those rules stay in the root's folder."""
    folder = records.path.parent.resolve()
    own = [file for file in records.files if Path(file.name).resolve().is_relative_to(folder)]
    unused = []
    for diagnostic in records.diagnostics:
        if diagnostic.rule in _OWN_FILES_ONLY and diagnostic.span and diagnostic.span.file not in own:
            continue
        if diagnostic.rule == "unused-multiclass":
            unused.append(diagnostic)
        else:
            yield Finding(diagnostic)
    if unused:
        yield from _unused_everywhere(unused, records, own)
    for file in own:
        yield from _hyphen_ranges(file)


def _unused_everywhere(unused: list[Diagnostic], records: RecordSet, own: list[SourceFile]) -> Iterator[Finding]:
    """Another root beside this one may use a multiclass, or text that an `#ifdef` hides."""
    texts = [file.text for file in own if "#if" in file.text]
    read = {Path(file.name).resolve() for file in records.files}
    for folder in {Path(file.name).parent for file in own}:
        for path in folder.glob("*.td"):
            if path.resolve() not in read and path.is_file():
                with suppress(TdgenError):  # It is no part of this root, so its faults are not this run's.
                    texts.append(read_source(path, records.limits).text)
    used = {name for text in texts for name in _USE.findall(re.sub(r"//.*", "", text))}
    return (Finding(diagnostic) for diagnostic in unused if diagnostic.span and diagnostic.span.text not in used)


def _hyphen_ranges(file: SourceFile) -> Iterator[Finding]:
    """A file that has one has hundreds, so they are one finding."""
    for match in _HYPHEN_RANGE.finditer(file.text):
        if match["first"]:
            span, help = Span(file, *match.span()), f"write {match['first']}...{match['last']}"
            diagnostic = warn("old-syntax", "a hyphen in a range is deprecated", span, help=help)
            yield Finding(diagnostic, file, f"line {span.line}")
