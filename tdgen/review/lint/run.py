"""Runs the rules on each root, drops what is silenced or was there before, and reports each mistake once."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError
from tdgen.base.providers import DISK, Provider
from tdgen.base.source import SourceFile
from tdgen.driver.settings import Config
from tdgen.evaluate import read_roots
from tdgen.evaluate.reading import evaluation_settings
from tdgen.model.model import Model
from tdgen.records import RecordSet
from tdgen.review.grouping import grouped, paired
from tdgen.review.lint import assembly, encodings, pattern_operands, patterns, registers, spelling, statements
from tdgen.review.lint.rules import Finding, LintOptions
from tdgen.review.lint.silencing import Silencer
from tdgen.review.tracing import Tracer
from tdgen.review.trial import trial_run
from tdgen.review.wording import some_of

_MOST_NOTES = 4
_RULES_OF_PART = {
    "selection": patterns.RULES | pattern_operands.RULES,
    "encodings": encodings.RULES | assembly.DECLARATION_RULES,
    "assembly": assembly.DECLARATION_RULES,
}


def lint(config: Config, base: Config | None = None, progress: Callable[[str], None] | None = None) -> list[Diagnostic]:
    """The warnings for a project's sources, and all that the main job would refuse, in order of place.

    `base` is an earlier version, whose warnings are left out.
    """
    enabled = LintOptions.of(config).enabled()
    enabled = enabled.difference(*(_RULES_OF_PART.get(part, ()) for part in config.skipped_parts()))
    findings = _of_sources(config, enabled, progress, tries_job=True)
    if base and (rules := {finding.diagnostic.rule for finding in findings if _is_warning(finding)}):
        base = dataclasses.replace(base, lint_select=config.lint_select, lint_extend_select=config.lint_extend_select)
        known = _of_sources(base, enabled & rules, progress, tries_job=None in rules)
        findings = _without(findings, list(filter(_is_warning, known)))
        if any(map(_is_warning, findings)) and not all(map(_is_warning, known)):
            findings.append(Finding(Diagnostic(Severity.NOTE, "the base has errors, so not all may be new", None)))
    return sorted(_folded(findings), key=_place)


def lint_records(records: RecordSet, enabled: frozenset[str], model: Model | None = None) -> list[Diagnostic]:
    """The messages for a root that was read with `ReadOptions.lint`, those of its evaluation among them.

    The rules on instructions, registers and patterns run only with a `model`, whose errors are then reported too.
    """
    found = [*_findings(records, model, enabled, Config())]
    found += [Finding(each) for failure in model.failures.values() for each in failure] if model else []
    return sorted(_folded(_wanted(found, records.files, enabled)), key=_place)


def lint_failure(
    diagnostics: Sequence[Diagnostic], path: Path, enabled: frozenset[str], provider: Provider = DISK
) -> list[Diagnostic]:
    """The messages of a root, or a folder, that did not evaluate, less the warnings that are not wanted."""
    files = dict.fromkeys(each.span.file for each in diagnostics if each.span)
    found = spelling.after_error(diagnostics, path if provider.is_dir(path) else path.parent, provider)
    return [finding.diagnostic for finding in _wanted(found, files, enabled)]


def _of_sources(
    config: Config,
    enabled: frozenset[str],
    progress: Callable[[str], None] | None,
    *,
    tries_job: bool,
) -> list[Finding]:
    options, provider = dataclasses.replace(config.read_options(progress), lint=True), config.provider
    found: dict[Hashable, Finding] = {}
    packages: dict[str, Path] = {}

    def keep(findings: Iterable[Finding]) -> None:
        for finding in findings:  # Roots that include the same file find the same mistakes in it.
            found.setdefault((_place(finding.diagnostic), finding.diagnostic.message, finding.subject), finding)

    for path in config.sources:
        try:
            with evaluation_settings(config.limits):
                for records in read_roots(path, options):
                    model = Model(records)
                    keep(_wanted(_findings(records, model, enabled, config), records.files, enabled))
                    if tries_job:
                        keep(_wanted(_from_job(model, config, packages), records.files, enabled))
        except TdgenError as failure:
            keep(map(Finding, lint_failure(failure.diagnostics, path, enabled, provider)))
    return list(found.values())


def _findings(records: RecordSet, model: Model | None, enabled: frozenset[str], config: Config) -> Iterator[Finding]:
    tracer, provider = Tracer(), config.provider
    is_asked_for = not assembly.DECLARATION_RULES.isdisjoint((*config.lint_select, *config.lint_extend_select))
    checks: list[tuple[frozenset[str], Callable[[], Iterator[Finding]]]] = [
        (spelling.RULES, lambda: spelling.hyphen_ranges(records, provider)),
        (statements.RULES, lambda: statements.check(records, tracer)),
    ]
    if model:
        checks += [
            (registers.RULES, lambda: registers.check(model.target)),
            (assembly.RULES, lambda: assembly.check(model.target)),
            (assembly.DECLARATION_RULES, lambda: assembly.undeclared(model.assembly, is_asked_for=is_asked_for)),
            (encodings.RULES, lambda: encodings.check(model.target, model.encodings, tracer)),
            (patterns.RULES, lambda: patterns.check(model.selection)),
            (pattern_operands.RULES, lambda: pattern_operands.check(model.target, model.selection)),
        ]
    yield from spelling.from_evaluation(records, provider)
    for rules, check in checks:
        if enabled & rules:
            with suppress(TdgenError):  # A part that cannot be built is reported once, by the caller.
                yield from check()


def _from_job(model: Model, config: Config, packages: dict[str, Path]) -> Iterator[Finding]:
    said = trial_run(model, config, packages)
    ruled = set(model.warnings)  # The rules report these.
    return (Finding(each) for each in said if each not in ruled)


def _wanted(findings: Iterable[Finding], files: Iterable[SourceFile], enabled: frozenset[str]) -> Iterator[Finding]:
    silencer = Silencer(files)
    for finding in findings:
        diagnostic = finding.diagnostic
        if not (diagnostic.rule and _is_warning(finding)) or (
            diagnostic.rule in enabled and not silencer.silences(diagnostic)
        ):
            yield finding
    yield from map(Finding, silencer.warnings)


def _is_warning(finding: Finding) -> bool:
    return finding.diagnostic.severity is not Severity.ERROR


def _without(findings: list[Finding], known: list[Finding]) -> list[Finding]:
    """A finding is known if one that says the same stood on a line of the same text, or else in the same file."""

    def by_line(finding: Finding) -> Hashable:
        span = finding.diagnostic.span
        return finding.diagnostic.message, finding.subject, span and "".join(span.file.line_text(span.line).split())

    def by_file(finding: Finding) -> Hashable:
        return finding.diagnostic.message, finding.subject, _place(finding.diagnostic)[0]

    for key in (by_line, by_file):
        _, known, findings = paired(known, findings, key)
    return findings


def _folded(findings: Iterable[Finding]) -> Iterator[Diagnostic]:
    groups = grouped(findings, lambda finding: (finding.diagnostic.rule, finding.cause or finding.diagnostic))
    for first, *others in groups.values():
        notes = first.diagnostic.notes
        if len(notes) > _MOST_NOTES and first.diagnostic.rule:
            notes = (*notes[: _MOST_NOTES - 1], notes[-1])
        if subjects := list(dict.fromkeys(other.subject for other in others if other.subject != first.subject)):
            notes += (Note(f"the same goes for {some_of(subjects)}"),)
        yield dataclasses.replace(first.diagnostic, notes=notes)


def _place(diagnostic: Diagnostic) -> tuple[str, int]:
    return (diagnostic.span.file.name, diagnostic.span.start) if diagnostic.span else ("", 0)
