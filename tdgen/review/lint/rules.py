"""The names of the rules, the choice among them, and what a rule reports."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError, error
from tdgen.base.source import Span
from tdgen.base.wording import suggest
from tdgen.records import Record

RULES = {
    "duplicate-field": "one body declares a field twice",
    "duplicate-let": "one body sets a field twice",
    "overlapping-bits": "two bit ranges in one body overlap",
    "overridden-let": "a let around a defm replaces what a def's own body set",
    "value-too-wide": "a number does not fit the bits of a `field`",
    "paste-typo": "a misspelt variable after # is pasted as text",
    "self-instantiation": "a multiclass instantiates itself",
    "duplicate-pattern": "a pattern repeats another",
    "shadowed-pattern": "a pattern can never win",
    "dropped-pattern": "a pattern is left out of the selection table",
    "undefined-bits": "nothing defines some bits of an encoding",
    "unencoded-operand": "an operand has no bits in the encoding",
    "encoding-collision": "a decoder cannot tell two instructions apart",
    "unused-argument": "a template argument is never used",
    "unused-multiclass": "a multiclass is never used",
    "old-syntax": "a spelling that LLVM has deprecated or dropped",
}


@dataclass(frozen=True, slots=True)
class LintOptions:
    """The rules to run: those of `select`, or all if that is empty, less those of `ignore`."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def enabled(self) -> frozenset[str]:
        if unknown := [name for name in (*self.select, *self.ignore) if name not in RULES]:
            raise TdgenError(error(f"there is no lint rule '{name}'", None, help=rule_help(name)) for name in unknown)
        return frozenset(self.select or RULES).difference(self.ignore)


def rule_help(name: str) -> str:
    return suggest(name, RULES) or f"the rules are {', '.join(RULES)}"


class Finding(NamedTuple):
    """Findings of one rule with the same `cause` are one mistake, and are reported as one. `subject` names each."""

    diagnostic: Diagnostic
    cause: Hashable = None
    subject: str = ""


def warn(rule: str, message: str, span: Span, *notes: Note, help: str | None = None) -> Diagnostic:
    return Diagnostic(Severity.WARNING, message, span, notes, help, rule)


def warn_of(record: Record, rule: str, message: str, *notes: Note, help: str | None = None) -> Diagnostic:
    """A warning at a record, with a note for each `defm` and `foreach` on the way to it."""
    return warn(rule, message, record.span, *record.error(message, *notes).notes, help=help)
