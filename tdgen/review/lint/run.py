"""Runs the rules on each root, drops what is silenced, and reports each mistake once."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note
from tdgen.evaluate import ReadOptions, read_roots
from tdgen.review.grouping import grouped
from tdgen.review.lint import encodings, patterns, spelling, statements
from tdgen.review.lint.rules import Finding, LintOptions
from tdgen.review.lint.silencing import Silencer
from tdgen.review.models import PartialModel
from tdgen.review.tracing import Tracer
from tdgen.review.wording import some_of

_MOST_NOTES = 4


def lint(path: Path, options: ReadOptions, rules: LintOptions) -> list[Diagnostic]:
    """The warnings for a file or a folder, in order of place. Raises `TdgenError` if it does not evaluate."""
    enabled = rules.enabled()
    found: dict[Hashable, Diagnostic] = {}
    for records in read_roots(path, dataclasses.replace(options, lint=True)):
        for diagnostic in lint_model(PartialModel(records), enabled):
            # Roots that include the same file find the same mistakes in it.
            found.setdefault((_place(diagnostic), diagnostic.message), diagnostic)
    return sorted(found.values(), key=_place)


def lint_model(model: PartialModel, enabled: frozenset[str]) -> list[Diagnostic]:
    silencer = Silencer(model.records.files)
    wanted = [
        finding
        for finding in _findings(model, enabled)
        if finding.diagnostic.rule in (None, *enabled) and not silencer.silences(finding.diagnostic)
    ]
    return [*_folded(wanted), *silencer.warnings, *model.warnings("checked")]


def _findings(model: PartialModel, enabled: frozenset[str]) -> Iterator[Finding]:
    records, tracer = model.records, Tracer()
    yield from spelling.check(records)
    yield from statements.check(records, tracer)
    if enabled & encodings.RULES and model.target and model.encodings:
        yield from encodings.check(model.target, model.encodings, tracer)
    if enabled & patterns.RULES and model.selection:
        yield from patterns.check(model.selection)


def _folded(findings: Iterable[Finding]) -> Iterator[Diagnostic]:
    groups = grouped(findings, lambda finding: (finding.diagnostic.rule, finding.cause or finding.diagnostic))
    for first, *others in groups.values():
        notes = first.diagnostic.notes
        if len(notes) > _MOST_NOTES:
            notes = (*notes[: _MOST_NOTES - 1], notes[-1])
        if subjects := list(dict.fromkeys(other.subject for other in others if other.subject != first.subject)):
            notes += (Note(f"the same goes for {some_of(subjects)}"),)
        yield dataclasses.replace(first.diagnostic, notes=notes)


def _place(diagnostic: Diagnostic) -> tuple[str, int]:
    return (diagnostic.span.file.name, diagnostic.span.start) if diagnostic.span else ("", 0)
