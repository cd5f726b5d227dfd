"""The rules that one pattern gives, made through its shape where they can be."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.model.features import predicates_of
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.instances import Choices, Instantiator, UntypedResultError
from tdgen.model.patterns.priority import Priority
from tdgen.model.patterns.rules import Rule
from tdgen.model.patterns.shapes import Argument, Key, Shapes, Written
from tdgen.model.patterns.sources import read_own_pattern, read_pat
from tdgen.model.patterns.templates import Template
from tdgen.model.patterns.terms import escaped
from tdgen.model.patterns.trees import Kind, PatternError, TooLargeError, defined_here
from tdgen.model.patterns.types.messages import ConflictError
from tdgen.records import Dag, Record, Value, record_label, value_text
from tdgen.runtime.rows import selection as selection_rows

_LEFT_OUT = "this pattern is left out"
_TOLERATED = "pattern-type"
_tuple = tuple.__new__  # A named tuple's own constructor takes twice as long.


class _Reading(NamedTuple):
    """What a shape's patterns share. Each of `instructions`, and `emits`, comes with its parameter if it is one."""

    instantiator: Instantiator
    written_format: str
    instructions: list[tuple[Record, int | None]]
    emits: tuple[str, int | None]
    cost: int
    code_size: int


@dataclass(slots=True)
class _Shape:
    key: Key
    alternatives: int
    waiting: int = 0
    """How many patterns are known to be coming. After the last, its reading is freed."""
    is_read: bool = False
    reading: _Reading | None = None
    has_failed: bool = False
    """From then on its patterns are read one by one, since a message must not be about stand-ins."""


class RuleMaker:
    def __init__(self, context: Context) -> None:
        self.warnings: dict[Record, list[Diagnostic]] = {}
        self._context = context
        self._choices = Choices(context)
        self._shapes = Shapes(context)
        self._known: dict[Key, _Shape] = {}
        self._split: dict[Record, tuple[_Shape, list[Argument]]] = {}
        self._predicates: dict[Value, tuple[str, ...]] = {}

    def alternatives(self, record: Record) -> int:
        """How many sources a pattern has, told without making them."""
        if record not in self._split and (split := self._split_up(record)):
            self._split[record] = split
            split[0].waiting += 1
        return self._split[record][0].alternatives if record in self._split else 1

    def rules(self, record: Record) -> list[Rule]:
        """Each alternative in each mode, followed by its variants."""
        foreseen = self._split.pop(record, None)
        split = foreseen or self._split_up(record)
        if split and not split[0].has_failed:
            shape, arguments = split
            try:
                if not shape.is_read:
                    shape.reading, shape.is_read = self._read(*self._shapes.join(shape.key), len(arguments)), True
                return self._rules(record, shape.reading, arguments)
            except (PatternError, TdgenError):
                shape.has_failed = True
            finally:
                shape.waiting -= bool(foreseen)
                if foreseen and not shape.waiting:
                    shape.reading, shape.is_read = None, False
        return self.plain_rules(record)

    def plain_rules(self, record: Record) -> list[Rule]:
        """The same from a shape of the pattern's own, which has no parameters."""
        written = _written(record)
        if not written.dags or self._context.expander.mentions_null(written.dags[0]):
            return []
        text = escaped(value_text(written.dags[0], record_label))
        try:
            return self._rules(record, self._read(written, text, 0), ())
        except UntypedResultError as fault:
            self.warnings[record] = [_warning(record, f"{_LEFT_OUT}: {fault.message}", fault.help)]
            return []
        except ConflictError as fault:
            with suppress(PatternError):
                return self._with_loose_types(record, written, text, (), fault)
            raise

    def _with_loose_types(
        self, record: Record, written: Written, text: str, loose: tuple[Record, ...], fault: ConflictError
    ) -> list[Rule]:
        """Up to LLVM 13 the type of a complex pattern meant nothing where it was an operator, and is often wrong."""
        more = [one for one in dict.fromkeys(fault.records) if one.is_a("ComplexPattern") and one not in loose]
        if not more:
            raise fault
        loose = (*loose, *more)
        try:
            rules = self._rules(record, self._read(written, text, 0, loose), ())
        except ConflictError as another:
            return self._with_loose_types(record, written, text, loose, another)
        names = " and ".join(f"'{one.label}'" for one in loose)
        message = f"the type declared for {names} does not suit this pattern, so it is ignored"
        warning = Diagnostic(Severity.WARNING, message, record.span, tuple(map(defined_here, loose)), rule=_TOLERATED)
        self.warnings.setdefault(record, []).append(warning)
        return rules

    def predicates(self, record: Record) -> tuple[str, ...]:
        """Sorted, and without those that ask nothing."""
        found = self._predicates.get(value := record.get("Predicates"))
        if found is None:
            listed = predicates_of(record, self._context.target.predicates, self._context.target.names)
            found = tuple(sorted([predicate.name for predicate in listed if predicate.code or predicate.condition]))
            self._predicates[value] = found
        return found

    def _split_up(self, record: Record) -> tuple[_Shape, list[Argument]] | None:
        try:
            written = _written(record)
            split = self._shapes.split(written) if written.dags else None
        except (TdgenError, RecursionError):
            return None
        if split is None:
            return None
        key, arguments = split
        shape = self._known.get(key) or self._known.setdefault(key, _Shape(key, self._shapes.alternatives(key)))
        return shape, arguments

    def _read(
        self, written: Written, written_format: str, parameters: int, loose: tuple[Record, ...] = ()
    ) -> _Reading | None:
        context, (dags, instruction) = self._context, written
        if instruction:
            pattern = read_own_pattern(instruction, dags, context.expander, context.signatures)
        else:
            pattern = read_pat(dags[0], dags[1:], context.expander)
        if pattern is None:
            return None
        result = pattern.result
        heads = [tree.head for tree in result.walk() if tree.head and tree.kind is Kind.INSTRUCTION]
        return _Reading(
            Instantiator(pattern._replace(loose=loose) if loose else pattern, parameters, context, self._choices),
            written_format,
            [(head, context.parameters.get(head)) for head in heads],
            (result.label, context.parameters.get(result.head or result.number)),
            sum([context.signatures[head].cost for head in heads]),
            sum([context.signatures[head].code_size for head in heads]),
        )

    def _rules(self, record: Record, reading: _Reading | None, arguments: Sequence[Argument]) -> list[Rule]:
        if reading is None:
            return []
        instantiator, written_format, heads, (emits, parameter), cost, code_size = reading
        signatures, types_by_word = self._context.signatures, self._choices.types
        words = [argument.word for argument in arguments]
        written = written_format.format(*[argument.text for argument in arguments])
        emits = emits if parameter is None else arguments[parameter].label
        instructions = tuple([signatures[head if at is None else arguments[at].value] for head, at in heads])
        predicates, added = self.predicates(record), record.get_int("AddedComplexity", 0)
        is_pat, order = not record.is_a("Instruction"), record.order
        rules = []
        too_wide: list[str] = []
        is_left_out = False
        for (templates, results, root_type, _), types, (only, unless) in instantiator.instances(arguments, too_wide):
            if not templates:
                is_left_out = True
                continue
            values = (*words, *types)
            result = templates[0].result_format.format(*values)
            complexity = templates[0].complexity + added
            type = None if root_type is None else types_by_word.get(types[root_type])
            is_vector, is_float = (type.lanes is not None, type.is_float) if type else (False, False)
            by_mode = bool(only or unless)
            for template in templates if len(templates) == 1 else _distinct(templates, arguments, types):
                source, is_variant = template.source_format.format(*values), template.is_variant
                row = _tuple(selection_rows.Rule, (source, result, complexity, predicates, only, unless, results))
                is_derived = is_pat and (by_mode or is_variant)
                measures = is_vector, is_float, -complexity, cost, code_size, by_mode, is_variant, is_derived, order
                priority = _tuple(Priority, measures)
                rules.append(Rule(record, written, row, priority, instructions, emits, template, arguments, types))
            if len(rules) > self._context.limits.pattern_variants:
                raise TooLargeError(self._context.limits.message("pattern_variants"))
        if too_wide or is_left_out:
            self.warnings[record] = [replace(_warning(record, message), rule=_TOLERATED) for message in too_wide]
            if is_left_out:
                reason = "the constant of a commutative operator must be on its right"
                self.warnings[record].append(_warning(record, f"{_LEFT_OUT}: {reason}"))
        return rules


def _distinct(templates: list[Template], arguments: Sequence[Argument], types: tuple[str, ...]) -> Iterable[Template]:
    """Variants that differ in a shape may be alike in a pattern, as when both operands are of one register class."""
    values = [*[argument.identity for argument in arguments], *types]
    first: dict[str, Template] = {}
    for template in templates:
        first.setdefault(template.outline_format.format(*values), template)
    return first.values()


def _warning(record: Record, message: str, help: str | None = None) -> Diagnostic:
    return replace(record.error(message, help=help), severity=Severity.WARNING)


def _written(record: Record) -> Written:
    if record.is_a("Instruction"):
        return Written(record.get_list("Pattern", Dag, ()), record)
    return Written((record.get_dag("PatternToMatch"), *record.get_list("ResultInstrs", Dag)))
