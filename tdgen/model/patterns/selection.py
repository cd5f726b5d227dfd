"""Building the selection table of a target, with the tables of what its rules refer to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.effects import Effects, infer_effects
from tdgen.model.patterns.operators import Operator, property_names
from tdgen.model.patterns.rules import Rule, RuleMaker, canonical, without_needless_variants
from tdgen.model.patterns.sources import read_own_pattern, read_pat
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind, PatternError
from tdgen.model.reading import read_each
from tdgen.model.target import Target
from tdgen.records import Record
from tdgen.runtime.rows import selection as rows

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True, eq=False)
class Selection:
    """`rules` are in order of priority, and the mappings in order of name."""

    rules: tuple[Rule, ...]
    operators: Mapping[str, rows.Operator]
    """Every SDNode, and the intrinsics that rules use."""
    checks: Mapping[str, rows.Check]
    complex_patterns: Mapping[str, rows.ComplexPattern]
    transforms: Mapping[str, str]
    """The code of each."""
    effects: Mapping[str, Effects]
    """For every instruction."""
    warnings: tuple[Diagnostic, ...]

    @property
    def table(self) -> list[Rule]:
        """The rules without those whose row repeats a higher one up to names, and so can never win.

        Two that pass a value through in different register classes both stay, as they do in LLVM's table.
        """
        first: dict[tuple[rows.Rule, str], Rule] = {}
        for rule in self.rules:
            first.setdefault((canonical(rule.row), rule.emits), rule)
        return list(first.values())


def build_selection(target: Target) -> Selection:
    context, records = Context(target), target.records
    maker = RuleMaker(context)
    # LLVM's order, which decides whose effects an instruction takes.
    instructions = sorted((item.record for item in target.instructions.values()), key=lambda record: record.order)
    fragments = [record for record in records.of_class("PatFrags") if "Fragments" in record]
    pats = [record for record in records.of_class("Pattern") if "PatternToMatch" in record]
    made = read_each([*fragments, *instructions, *pats], lambda record: _rules_of(record, context, maker))
    rules = without_needless_variants(rule for rules in made for rule in rules)
    effects = infer_effects(rules, context)
    rules.sort(key=lambda rule: rule.priority)

    heads = {(term.kind, term.head) for rule in rules for term in _terms(rule)}
    used = {kind: [head for other, head in heads if head and other is kind] for kind in Kind}
    checks = {
        check for rule in rules if not rule.priority.is_variant for term in rule.source.walk() for check in term.checks
    }
    nodes = [record for record in records.of_class("SDNode") if "TypeProfile" in record] + used[Kind.NODE]
    return Selection(
        tuple(rules),
        _by_name(target, ((node, _operator_row(context.operators[node], target)) for node in nodes)),
        _by_name(target, ((check, context.expander.checks[check]) for check in checks)),
        _by_name(target, ((record, _complex_row(record, target)) for record in used[Kind.COMPLEX])),
        _by_name(target, ((item, " ".join(item.get_str("XFormFunction").split())) for item in used[Kind.TRANSFORM])),
        effects,
        tuple(dict.fromkeys(maker.warnings)),
    )


def _terms(rule: Rule) -> list[Term]:
    return [] if rule.priority.is_variant else [*rule.source.walk(), *rule.result.walk()]


def _rules_of(record: Record, context: Context, maker: RuleMaker) -> list[Rule]:
    """A fragment has no rules of its own, but its faults are reported even if nothing uses it."""
    try:
        if record.is_a("Instruction"):
            pattern = read_own_pattern(record, context.expander, context.signatures)
        elif record.is_a("Pattern"):
            pattern = read_pat(record, context.expander)
        else:
            context.expander.fragment(record)
            return []
        return maker.rules(pattern) if pattern else []
    except PatternError as fault:
        raise TdgenError([record.error(fault.message, *fault.notes, help=fault.help)]) from None
    except RecursionError:
        raise TdgenError([record.error("this pattern is nested too deeply for Python's stack")]) from None


def _by_name(target: Target, items: Iterable[tuple[Record, _T]]) -> dict[str, _T]:
    named = {target.names.of(record): item for record, item in items}
    return {name: named[name] for name in sorted(named)}


def _operator_row(operator: Operator, target: Target) -> rows.Operator:
    return rows.Operator(
        target.names.of(operator.record),
        operator.opcode,
        chain="SDNPHasChain" in operator.properties,
        may_load="SDNPMayLoad" in operator.properties,
        may_store="SDNPMayStore" in operator.properties,
        variadic="SDNPVariadic" in operator.properties,
        immediates=operator.immediates,
    )


def _complex_row(record: Record, target: Target) -> rows.ComplexPattern:
    properties = property_names(record)  # Up to LLVM 19 the two wishes were properties.
    return rows.ComplexPattern(
        record.get_str("SelectFunc"),
        record.get_int("NumOperands"),
        roots=tuple(map(target.names.of, record.get_list("RootNodes", Record))),
        wants_root=bool(record.get_int("WantsRoot", 0)) or "SDNPWantRoot" in properties,
        wants_parent=bool(record.get_int("WantsParent", 0)) or "SDNPWantParent" in properties,
    )
