"""The names of the rules, the choice among them, and what a rule reports."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError, error
from tdgen.base.source import Span
from tdgen.base.wording import suggest
from tdgen.driver.settings import Config
from tdgen.records import Record

DEFAULT_RULES = {
    "duplicate-field": "one body declares a field twice",
    "duplicate-let": "one body sets a field twice",
    "overlapping-bits": "two bit ranges in one body overlap",
    "overridden-let": "a let around a defm replaces what a def's own body set",
    "value-too-wide": "a number does not fit the bits of a `field`",
    "paste-typo": "a misspelt variable after # is pasted as text",
    "self-instantiation": "a multiclass instantiates itself",
    "argument-type": "a defm or multiclass passes an argument of the wrong type",
    "hides-prelude": "a def takes the name of another kind of record in the prelude",
    "duplicate-pattern": "a pattern repeats another",
    "shadowed-pattern": "a pattern can never win",
    "dropped-pattern": "a pattern is left out of the selection table",
    "pattern-type": "a type or constant in a pattern is one that newer versions of LLVM refuse",
    "immarg-mismatch": "a pattern has imm for an ImmArg, or timm for another argument",
    "plain-operand": "an immediate operand in a source pattern matches any value",
    "missing-sub-register": "a pattern names a part that the register lacks",
    "undefined-bits": "nothing defines some bits of an encoding",
    "unencoded-operand": "an operand has no bits in the encoding",
    "bits-beyond-size": "Inst has opcode or operand bits past its Size",
    "encoding-collision": "a decoder cannot tell two instructions apart",
    "unknown-operand": "assembly text names an operand that is not there",
    "undeclared-operand": "the assembler lacks a declaration for an operand's or an instruction's hooks",
    "shared-encoding": "an encoding cannot tell two registers of a class apart",
    "shared-dwarf-number": "two separate registers of a class have one DWARF number",
    "oversized-sub-register": "a part ends beyond its register",
    "disjoint-tie": "tied operands have no register in common",
    "unused-argument": "a template argument is never used",
    "unused-multiclass": "a multiclass is never used",
    "old-syntax": "a spelling that LLVM has deprecated or dropped",
}
OPT_IN_RULES = {
    "reserved-bits": "an encoding has a gap that looks deliberate",
    "redundant-let": "a let is repeated or replaced in a way that looks deliberate",
    "redundant-pattern": "a pattern can never win, in a way that looks deliberate",
    "hyphen-range": "a range is written 7-4, not 7...4",
}
RULES = DEFAULT_RULES | OPT_IN_RULES


@dataclass(frozen=True, slots=True)
class LintOptions:
    """The rules to run: those of `select` or else the default ones, with `extend_select`, less those of `ignore`."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    extend_select: tuple[str, ...] = ()

    @classmethod
    def of(cls, config: Config) -> LintOptions:
        return cls(config.lint_select, config.lint_ignore, config.lint_extend_select)

    def enabled(self) -> frozenset[str]:
        if unknown := [name for name in (*self.select, *self.ignore, *self.extend_select) if name not in RULES]:
            raise TdgenError(error(f"there is no lint rule '{name}'", None, help=rule_help(name)) for name in unknown)
        return frozenset(self.select or DEFAULT_RULES).union(self.extend_select).difference(self.ignore)


def rule_help(name: str) -> str:
    return suggest(name, RULES) or f"the rules are {', '.join(RULES)}"


class Finding(NamedTuple):
    """Findings of one rule with the same `cause` are one mistake, and are reported as one. `subject` names each."""

    diagnostic: Diagnostic
    cause: Hashable = None
    subject: str = ""


def warn(rule: str, message: str, span: Span, *notes: Note, help: str | None = None) -> Diagnostic:
    return Diagnostic(Severity.WARNING, message, span, notes, help, rule)


def warn_of(
    record: Record, rule: str, message: str, *notes: Note, field: str | None = None, help: str | None = None
) -> Diagnostic:
    """A warning at a record, with a note for where `field` is set, and for each `defm` and `foreach` on the way."""
    return warn(rule, message, record.span, *record.error(message, *notes, field=field).notes, help=help)
