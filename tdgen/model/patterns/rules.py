"""The rows of the selection table that one pattern gives."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.model.features import predicates_of
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.inference import result_index
from tdgen.model.patterns.instances import Instance, Instantiator, Modes, UntypedResultError
from tdgen.model.patterns.priority import Priority, source_complexity
from tdgen.model.patterns.signatures import Signature
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.terms import Term, Writer
from tdgen.model.patterns.trees import Kind, PatternError, Tree
from tdgen.model.patterns.variants import Variants
from tdgen.records import Record, value_text
from tdgen.runtime.rows import selection as selection_rows

_VARIABLE = re.compile(r"(?<=[$#])[^\s(),:\[]+")


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """One row. `record` is the `Pat` or the instruction that it comes from, and `written` the source as that has it."""

    record: Record
    written: str
    source: Term
    result: Term
    row: selection_rows.Rule
    priority: Priority
    instructions: tuple[Signature, ...]
    """Those that the result spells out."""
    emits: str
    """The record name of the result's root operator, or the leaf itself."""

    @property
    def root(self) -> str:
        """The record name of the source's root operator, or the leaf itself."""
        return Tree(self.source.kind, self.source.head, number=self.source.number).label

    @property
    def key(self) -> Hashable:
        """Equal for rules that match the same nodes under the same conditions."""
        shape = self.source.shape(self.source.repeated_names())
        return shape, self.row.predicates, self.row.modes, self.row.unless_modes


class RuleMaker:
    def __init__(self, context: Context) -> None:
        self.warnings: list[Diagnostic] = []
        self._context = context
        self._names = context.target.names
        self._instantiator = Instantiator(context)
        self._variants = Variants(context)
        self._writer = Writer(self._names)

    def rules(self, pattern: Pattern) -> list[Rule]:
        """Each alternative in each mode, followed by its variants."""
        rules: list[Rule] = []
        for rule in self._plain_rules(pattern):
            rules.append(rule)
            rules += [self._variant(rule, source) for source in self._variants.of(rule.source)]
            if len(rules) > self._context.limits.pattern_variants:
                raise PatternError(self._context.limits.message("pattern_variants"))
        return rules

    def _plain_rules(self, pattern: Pattern) -> Iterator[Rule]:
        record, context = pattern.record, self._context
        written = value_text(pattern.written, self._names.of)
        predicates = self._predicates(record)
        heads = [tree.head for tree in pattern.result.walk() if tree.head and tree.kind is Kind.INSTRUCTION]
        instructions = tuple([context.signatures[head] for head in heads])
        for source, result, modes in self._instances(pattern):
            if not self._can_match(source, record):
                continue
            complexity = source_complexity(source, context) + record.get_int("AddedComplexity", 0)
            results = tuple([result_index(pattern, position) for position in range(len(source.types))])
            row = selection_rows.Rule(
                self._writer.source(source),
                self._writer.result(result),
                complexity,
                predicates,
                *modes,
                results=() if results == tuple(range(len(results))) else results,
            )
            priority = self._priority(record, source, complexity, instructions, modes)
            yield Rule(record, written, source, result, row, priority, instructions, pattern.result.label)

    def _instances(self, pattern: Pattern) -> list[Instance]:
        try:
            return list(self._instantiator.instances(pattern))
        except UntypedResultError as fault:
            self._leave_out(pattern.record, fault.message, fault.help)
            return []

    def _leave_out(self, record: Record, reason: str, help: str | None = None) -> None:
        diagnostic = record.error(f"this pattern is left out: {reason}", help=help)
        self.warnings.append(replace(diagnostic, severity=Severity.WARNING))

    def _predicates(self, record: Record) -> tuple[str, ...]:
        """Sorted, and without those that ask nothing."""
        listed = predicates_of(record, self._context.target.predicates, self._names)
        return tuple(sorted([predicate.name for predicate in listed if predicate.code or predicate.condition]))

    def _priority(
        self, record: Record, source: Term, complexity: int, instructions: tuple[Signature, ...], modes: Modes
    ) -> Priority:
        type = self._context.sets.by_name.get(source.types[0]) if source.types else None
        depends_on_mode = bool(modes.only or modes.unless)
        return Priority(
            is_vector=type is not None and type.lanes is not None,
            is_float=type is not None and type.is_float,
            negated_complexity=-complexity,
            cost=sum([instruction.cost for instruction in instructions]),
            code_size=sum([instruction.code_size for instruction in instructions]),
            depends_on_mode=depends_on_mode,
            is_variant=False,
            is_derived_from_pat=depends_on_mode and record.is_a("Pattern"),
            order=record.order,
        )

    def _variant(self, rule: Rule, source: Term) -> Rule:
        return replace(
            rule,
            source=source,
            row=rule.row._replace(source=self._writer.source(source)),
            priority=rule.priority._replace(is_variant=True, is_derived_from_pat=rule.record.is_a("Pattern")),
        )

    def _can_match(self, source: Term, record: Record) -> bool:
        if source.head and source.kind is Kind.COMPLEX and not source.head.get_list("RootNodes", Record):
            message = f"the complex pattern '{source.head.name}' is a root, but does not list the nodes to try it on"
            raise PatternError(message, help="give them as its fourth argument, such as [add, or]")
        if not any(map(self._variants.misplaced_constant, source.walk())):
            return True
        self._leave_out(record, "the constant of a commutative operator must be on its right")
        return False


def canonical(row: selection_rows.Rule) -> selection_rows.Rule:
    """A row with its variables numbered, so that rows which differ only in their names are equal."""
    numbers: dict[str, str] = {}

    def number(match: re.Match[str]) -> str:
        return numbers.setdefault(match[0], f"v{len(numbers)}")

    return row._replace(source=_VARIABLE.sub(number, row.source), result=_VARIABLE.sub(number, row.result))


def without_needless_variants(rules: Iterable[Rule]) -> list[Rule]:
    """As in LLVM, a variant gives way to any pattern that is written in that shape, and to an earlier variant."""
    kept: list[Rule] = []
    variants: list[Rule] = []
    for rule in rules:
        (variants if rule.priority.is_variant else kept).append(rule)
    roots = {(variant.source.head, variant.source.types, variant.row.predicates) for variant in variants}
    seen = {rule.key for rule in kept if (rule.source.head, rule.source.types, rule.row.predicates) in roots}
    for variant in variants:
        key = variant.key
        if key not in seen:
            seen.add(key)
            kept.append(variant)
    return kept
