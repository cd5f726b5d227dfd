"""Building the selection table of a target, with the tables of what its rules refer to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.effects import Effects, deciding_rules, effects_of, verify_effects
from tdgen.model.patterns.mentions import Mentions
from tdgen.model.patterns.operators import Operator, property_names
from tdgen.model.patterns.rule_maker import RuleMaker
from tdgen.model.patterns.rules import Rule, without_needless_variants, without_repeats
from tdgen.model.patterns.templates import Template
from tdgen.model.patterns.trees import Kind, PatternError, is_fragment
from tdgen.model.reading import Allowance, read_each
from tdgen.model.target import Target
from tdgen.records import UNSET, Record
from tdgen.runtime.rows import selection as rows

_T = TypeVar("_T")
_PRIORITY = attrgetter("priority")
_DESCRIBED = (Kind.NODE, Kind.COMPLEX, Kind.TRANSFORM)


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
    """For the patterns that are left out."""
    tolerated: tuple[Diagnostic, ...] = ()
    """For lint: the mistakes in types that older LLVMs let pass, and that leave a rule as it was meant."""

    @property
    def table(self) -> list[Rule]:
        """The rules without those whose row repeats a higher one up to names, and so can never win.

        Two that pass a value through in different register classes both stay, as they do in LLVM's table.
        """
        return without_repeats(self.rules)


class Patterns:
    """The patterns of a target. Each is inferred when it is first needed, and a fault in one affects no other."""

    def __init__(self, target: Target) -> None:
        self._target, self._limits = target, target.records.limits
        self._made: dict[Record, list[Rule]] = {}
        self._rows, self._text = Allowance(self._limits, "rows"), Allowance(self._limits, "output_size")

    @cached_property
    def records(self) -> tuple[Record, ...]:
        """The instructions that have a pattern, then each `Pat`. This is LLVM's order, which decides on effects."""
        records = self._target.records
        own = [record for record in self._target.instruction_defs if record.get("Pattern") not in (UNSET, ())]
        pats = [record for record in records.of_class("Pattern") if "PatternToMatch" in record]
        return (*sorted(own, key=lambda record: record.order), *pats)

    def emitting(self, instruction: Record) -> list[Record]:
        """The records whose result has the instruction."""
        return list(self._by_instruction.get(instruction, ()))

    def roots(self, record: Record) -> frozenset[str]:
        """All that `Rule.root` can be for the record's rules."""
        return self._mentions.roots(record)

    def with_roots(self, roots: Iterable[str]) -> list[Record]:
        return self._in_order(record for root in roots for record in self._by_root.get(root, ()))

    def rules(self, records: Iterable[Record]) -> tuple[Rule, ...]:
        """Those that the whole selection has for these records, by priority."""
        return tuple(sorted(self._rules(self._in_order(records)), key=_PRIORITY))

    def deciding_rule(self, instruction: Record) -> Rule | None:
        """The rule that gives an instruction the effects which it does not declare."""
        alone = [record for record, count in self._by_instruction.get(instruction, {}).items() if count == 1]
        return next((rule for record in alone for rule in self._rules_of(record) if len(rule.instructions) == 1), None)

    def effects(self, instruction: Record) -> Effects:
        read = self._target.instruction(instruction)
        is_declared = None not in (read.may_load, read.may_store, read.has_side_effects)
        return effects_of(read, None if is_declared else self.deciding_rule(instruction))

    def selection(self, records: Iterable[Record] | None = None) -> Selection:
        """Of all the records, or of some. Then it has only the operators and effects that their rules need."""
        target = self._target
        if records is None:
            chosen: Sequence[Record] = self.records
            fragments = target.records.of_class("PatFrags") or target.records.of_class("PatFrag")
            fragments = [record for record in fragments if "Fragments" in record or "Fragment" in record]
            rules = without_needless_variants(self._all_rules_of(chosen, fragments))
            deciding = deciding_rules(rules)
            effects = {name: effects_of(each, deciding.get(name)) for name, each in target.instructions.items()}
            nodes = [record for record in target.records.of_class("SDNode") if "TypeProfile" in record]
        else:
            rules = self._rules(chosen := self._in_order(records))
            emitted = {each.instruction.name: each.instruction.record for rule in rules for each in rule.instructions}
            effects, nodes = {name: self.effects(emitted[name]) for name in sorted(emitted)}, []
        written = [rule for rule in rules if not rule.template.is_variant]
        read_each(written, lambda rule: verify_effects(rule, lambda each: effects[each.name]), self._limits)
        context, used = self._context, self._heads(written)
        warnings = dict.fromkeys(warning for record in chosen for warning in self._maker.warnings.get(record, ()))
        nodes += used[Kind.NODE]
        return Selection(
            tuple(sorted(rules, key=_PRIORITY)),
            _by_name(target, ((node, _operator_row(context.operators[node], target)) for node in nodes)),
            _by_name(target, ((check, context.expander.checks[check]) for check in used[None])),
            _by_name(target, ((record, _complex_row(record, target)) for record in used[Kind.COMPLEX])),
            _by_name(target, ((one, " ".join(one.get_str("XFormFunction").split())) for one in used[Kind.TRANSFORM])),
            effects,
            tuple([warning for warning in warnings if not warning.rule]),
            tuple([warning for warning in warnings if warning.rule]),
        )

    @cached_property
    def _context(self) -> Context:
        return Context(self._target)

    @cached_property
    def _maker(self) -> RuleMaker:
        return RuleMaker(self._context)

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self._context.expander)

    @cached_property
    def _places(self) -> dict[Record, int]:
        return {record: place for place, record in enumerate(self.records)}

    @cached_property
    def _by_instruction(self) -> dict[Record, dict[Record, int]]:
        """For each instruction the records that emit it, with how many instructions each has."""
        found: dict[Record, dict[Record, int]] = {}
        for record in self.records:
            instructions = list(self._mentions.instructions(record))
            for instruction in instructions:
                found.setdefault(instruction, {})[record] = len(instructions)
        return found

    @cached_property
    def _by_root(self) -> dict[str, list[Record]]:
        found: dict[str, list[Record]] = {}
        for record in self.records:
            for root in self.roots(record):
                found.setdefault(root, []).append(record)
        return found

    def _in_order(self, records: Iterable[Record]) -> list[Record]:
        return sorted(self._places.keys() & records, key=self._places.__getitem__)

    def _rules(self, records: Sequence[Record]) -> list[Rule]:
        """Whether a variant is needed depends on the other patterns of its root and its predicates."""
        variants = [rule for rule in self._all_rules_of(records) if rule.template.is_variant]
        predicates = {rule.row.predicates for rule in variants}
        wanted, rules = set(records), []
        for record in self._in_order([*records, *self.with_roots({rule.root for rule in variants})]):
            with suppress(TdgenError):
                if record in wanted or self._maker.predicates(record) in predicates:
                    rules += self._rules_of(record)
        return [rule for rule in without_needless_variants(rules) if rule.record in wanted]

    def _all_rules_of(self, records: Sequence[Record], fragments: Sequence[Record] = ()) -> list[Rule]:
        """A fragment has no rules of its own, but its faults are reported even if nothing uses it."""
        foreseen = Allowance(self._limits, "rows")
        for record in records:
            if record not in self._made:
                foreseen.spend(self._maker.alternatives(record), record)
        made = read_each([*fragments, *records], self._rules_of, self._limits)
        return [rule for rules in made for rule in rules]

    def _rules_of(self, record: Record) -> list[Rule]:
        rules = self._made.get(record)
        if rules is None:
            try:
                if is_fragment(record) and not record.is_a("Pattern") and not record.is_a("Instruction"):
                    self._context.expander.verify(record)
                    return []
                rules = self._maker.rules(record)
            except PatternError as fault:
                raise fault.at(record) from None
            except RecursionError:
                raise TdgenError([record.error("this pattern is nested too deeply for Python's stack")]) from None
            self._rows.spend(len(rules), record)
            self._text.spend(sum([len(rule.row.source) + len(rule.row.result) for rule in rules]), record)
            self._made[record] = rules
        return rules

    def _heads(self, rules: Iterable[Rule]) -> dict[Kind | None, set[Record]]:
        """The operators, complex patterns and transforms in the rules, and under None the fragments that check."""
        heads: dict[Kind | None, set[Record]] = {kind: set() for kind in (*_DESCRIBED, None)}
        open_places: dict[Template, list[tuple[set[Record], int]]] = {}
        parameters = self._context.parameters
        for rule in rules:
            places = open_places.get(template := rule.template)
            if places is None:
                places = open_places[template] = []
                for term in (*template.source.walk(), *template.result.walk()):
                    described = [(term.kind, term.head)] if term.head and term.kind in _DESCRIBED else []
                    for kind, head in [*described, *[(None, check) for check in term.checks]]:
                        if head in parameters:
                            places.append((heads[kind], parameters[head]))
                        else:
                            heads[kind].add(head)
            for found, parameter in places:
                found.add(rule.arguments[parameter].value)
        return heads


def build_selection(target: Target) -> Selection:
    return Patterns(target).selection()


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
