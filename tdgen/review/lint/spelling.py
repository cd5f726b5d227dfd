"""Rules about the text itself: those that the evaluator applies as it resolves names, and old bit ranges."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.providers import Provider
from tdgen.base.source import SourceFile, Span
from tdgen.records import RecordSet
from tdgen.review.lint.rules import Finding, warn
from tdgen.review.lint.silencing import QUOTED

RULES = frozenset({"hyphen-range"})
# Comments, strings and code blocks are matched too, so that what is inside them is passed over.
_HYPHEN_RANGE = re.compile(rf"//[^\n]*|{QUOTED}|\b(?P<first>[0-9]+) *- *(?P<last>[0-9]+)\b")
_USE = re.compile(r"[:,]\s*(\w+)")
_OWN_FILES_ONLY = ("unused-multiclass", "unused-argument", "old-syntax")


def from_evaluation(records: RecordSet, provider: Provider) -> Iterator[Finding]:
    is_own = _lies_in(records.path.parent, provider)
    diagnostics = _without_libraries(records.diagnostics, is_own)
    yield from (Finding(each) for each in diagnostics if each.rule != "unused-multiclass")
    if unused := [each for each in diagnostics if each.rule == "unused-multiclass"]:
        used = _used_elsewhere(records, list(filter(is_own, records.files)), provider)
        yield from (Finding(each) for each in unused if each.span and each.span.text not in used)


def after_error(diagnostics: Iterable[Diagnostic], folder: Path, provider: Provider) -> Iterator[Finding]:
    """A statement that failed may be the one that uses a multiclass."""
    kept = _without_libraries(diagnostics, _lies_in(folder, provider))
    return (Finding(each) for each in kept if each.rule != "unused-multiclass")


def _lies_in(folder: Path, provider: Provider) -> Callable[[SourceFile], bool]:
    top = provider.resolve(folder)
    return cache(lambda file: provider.resolve(Path(file.name)).is_relative_to(top))


def _without_libraries(diagnostics: Iterable[Diagnostic], is_own: Callable[[SourceFile], bool]) -> list[Diagnostic]:
    """What is unused or old in a library is for its keepers to judge, so those rules stay in the root's folder."""
    return [each for each in diagnostics if each.rule not in _OWN_FILES_ONLY or not each.span or is_own(each.span.file)]


def _used_elsewhere(records: RecordSet, own: list[SourceFile], provider: Provider) -> set[str]:
    """Another root beside this one may use a multiclass, or text that an `#ifdef` hides."""
    texts = [file.text for file in own if "#if" in file.text]
    read = {provider.resolve(Path(file.name)) for file in records.files}
    for folder in {Path(file.name).parent for file in own}:
        for path in provider.files_under(folder, recursive=False):
            if provider.resolve(path) not in read:
                with suppress(TdgenError):  # It is no part of this root, so its faults are not this run's.
                    texts.append(provider.read(path, records.limits).text)
    return {name for text in texts for name in _USE.findall(re.sub(r"//.*", "", text))}


def hyphen_ranges(records: RecordSet, provider: Provider) -> Iterator[Finding]:
    """A file that has one has hundreds, so they are one finding."""
    for file in filter(_lies_in(records.path.parent, provider), records.files):
        for match in _HYPHEN_RANGE.finditer(file.text):
            if match["first"]:
                span, help = Span(file, *match.span()), f"write {match['first']}...{match['last']}"
                yield Finding(
                    warn("hyphen-range", "a hyphen in a range is deprecated", span, help=help), file, match[0]
                )
