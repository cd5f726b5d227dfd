"""Solving a shape for one pattern: which template it takes, with which types, for each alternative and mode."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from tdgen.model.patterns.constraints import Typed, TypedPattern, result_index
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.shapes import Argument
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.templates import AMBIGUOUS, Builder, OpenTypeError, Template, templates_of
from tdgen.model.patterns.trees import Kind, PatternError
from tdgen.model.patterns.types import messages
from tdgen.model.patterns.types.sets import OTHER, POINTER
from tdgen.model.patterns.types.solver import ContradictionError, Solution, Solver, Variable

Choice = tuple[str | None, ...]
"""A group's type in each mode, as a word: None where it can have none, and `AMBIGUOUS` where it can have several."""

_SPELT_OUT: dict[str | None, str] = {OTHER: OTHER, AMBIGUOUS: AMBIGUOUS}
"""The types that a template depends on."""

_NOT_ALWAYS_CHECKED = 32
"""Older LLVMs let any constant pass for a type of this many bits or more, and SystemZ relies on that."""


class UntypedResultError(PatternError):
    """Nothing at all says what type an inner instruction has. LLVM drops such a pattern in silence, and has some."""


class Modes(NamedTuple):
    """A rule holds in `only`, or if that is empty, in every mode but `unless`."""

    only: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


class Alternative(NamedTuple):
    templates: list[Template]
    results: tuple[int, ...]
    root_type: int | None
    """Where among the types the root's first is."""
    numbers: list[tuple[int, int | None, Typed]]
    """For each constant, where among the types its own is, and its parameter if it is one."""


Instance = tuple[Alternative, tuple[str, ...], Modes]


class Choices(dict[tuple[int, bool], Choice]):
    """By a set of types and whether it is an address. `modes` turns a bit for each mode into names."""

    def __init__(self, context: Context) -> None:
        self._sets, self._word = context.sets, context.writer.word
        self.types = {self._word(type.name): type for type in context.sets.types}
        self._modes: dict[int, Modes] = {}

    def __missing__(self, key: tuple[int, bool]) -> Choice:
        sets, several = self._sets, POINTER if key[1] else AMBIGUOUS
        choice = self[key] = tuple(
            several if lane & lane - 1 else self._word(sets.types[lane.bit_length() - 1].name) if lane else None
            for lane in sets.split(key[0])
        )
        return choice

    def modes(self, bits: int) -> Modes:
        if bits not in self._modes:
            unlike_default = tuple([name for index, name in enumerate(self._sets.modes) if (bits >> index ^ bits) & 1])
            self._modes[bits] = Modes(unless=unlike_default) if bits & 1 else Modes(only=unlike_default)
        return self._modes[bits]


class _Source:
    """`groups` are those of its variables and the result's, in the order of the types that its templates take."""

    __slots__ = ("alternatives", "casts", "groups", "typed", "variables")

    def __init__(self, typed: Typed, variables: list[Variable], solver: Solver) -> None:
        self.typed, self.variables = typed, variables
        self.groups = list(dict.fromkeys([solver.groups[variable] for variable in variables]))
        self.casts = list(_plain_casts(typed))
        self.alternatives: dict[Hashable, Alternative] = {}


class Instantiator:
    def __init__(self, pattern: Pattern, parameters: int, context: Context, choices: Choices) -> None:
        self._pattern, self._parameters, self._context, self._choices = pattern, parameters, context, choices
        self._typed = typed = TypedPattern(pattern, context)
        self._solver = Solver(typed.constraints, context.sets, context.narrower)
        self._sources = [
            _Source(source, variables + typed.result_variables, self._solver)
            for source, variables in zip(typed.sources, typed.source_variables, strict=True)
        ]
        self._mode_bits = [1 << index for index in range(len(context.sets.modes))]
        self._solved: dict[Hashable, tuple[Solution, list[Instance]]] = {}
        """By the types of the arguments, in which half of all patterns are like an earlier one."""

    def instances(self, arguments: Sequence[Argument], too_wide: list[str]) -> list[Instance]:
        """One for each alternative and each way in which its types come out, with the modes in which they do."""
        key = tuple([argument.types for argument in arguments])
        solution, known = self._solved.get(key) or (self._solve(arguments), None)
        instances = []
        for instance in known or self._instances(solution):
            alternative, types, _ = instance
            for place, parameter, typed in alternative.numbers:
                number = typed.tree.number if parameter is None else arguments[parameter].value
                if not -1 <= number <= 1:
                    self._check_range(number, types[place], typed, solution, too_wide)
            instances.append(instance)
        if not instances:
            raise messages.no_mode_suits(solution, self._sources[0].variables)
        if not known:
            self._solved[key] = solution, instances
        return instances

    def _solve(self, arguments: Sequence[Argument]) -> Solution:
        try:
            return Solution(self._solver, arguments)
        except ContradictionError as fault:
            raise messages.contradiction(fault) from None

    def _instances(self, solution: Solution) -> Iterator[Instance]:
        choices = list(map(self._choices.__getitem__, zip(solution.types, solution.pointer, strict=False)))
        groups = self._solver.groups
        for source in self._sources:
            by_types: dict[tuple[str, ...], int] = {}
            in_each_mode = zip(*map(choices.__getitem__, source.groups), strict=False) if source.groups else repeat(())
            for bit, types in zip(self._mode_bits, in_each_mode, strict=False):
                if None not in types:
                    by_types[types] = by_types.get(types, 0) | bit
            idle: Sequence[Variable] = ()
            if source.casts:
                idle = [cast for cast, operand in source.casts if choices[groups[cast]] == choices[groups[operand]]]
            for types, bits in by_types.items():
                key = (*map(_SPELT_OUT.get, types), *idle)
                alternative = source.alternatives.get(key)
                if alternative is None:
                    alternative = source.alternatives[key] = self._build(source, types, idle, solution, bits)
                yield alternative, types, self._choices.modes(bits)

    def _build(
        self, source: _Source, types: tuple[str, ...], idle: Sequence[Variable], solution: Solution, bits: int
    ) -> Alternative:
        context, groups = self._context, self._solver.groups
        places = {group: place for place, group in enumerate(source.groups)}
        words = [_SPELT_OUT.get(type, f"{{{index}}}") for index, type in enumerate(types, self._parameters)]
        spelling = {variable: words[places[groups[variable]]] for variable in source.variables}
        builder = Builder(context, self._typed, spelling, set(idle))
        try:
            root, result = builder.source(source.typed), builder.root(self._pattern, source.typed)
        except OpenTypeError as fault:
            raise self._open_type(fault, solution, (bits & -bits).bit_length() - 1) from None
        if root.head and root.kind is Kind.COMPLEX and not root.head.get("RootNodes"):
            message = f"the complex pattern '{root.head.label}' is a root, but does not list the nodes to try it on"
            raise PatternError(message, help="give them as its fourth argument, such as [add, or]")
        results = tuple([result_index(self._pattern, position) for position in range(len(root.types))])
        return Alternative(
            templates_of(root, result, context),
            () if results == tuple(range(len(results))) else results,
            words.index(root.types[0]) if root.types else None,
            [
                (places[groups[typed.variables[0]]], context.parameters.get(typed.tree.number), typed)
                for typed in builder.numbers
            ],
        )

    def _open_type(self, fault: OpenTypeError, solution: Solution, mode: int) -> PatternError:
        sets, tree, types = self._context.sets, fault.typed.tree, solution.of(fault.variable)
        example = next(sets.members(sets.split(types)[mode])).name
        is_stated = solution.stated[self._solver.groups[fault.variable]]
        is_untyped = tree.kind is Kind.INSTRUCTION and types == sets.legal and not is_stated
        return (UntypedResultError if is_untyped else PatternError)(
            f"cannot infer the type of {tree.text()}: it could be {sets.text(types)}",
            *messages.notes(solution, fault.variable),
            help=f"say which, as in ({example} {tree.text()})",
        )

    def _check_range(self, number: int, word: str, typed: Typed, solution: Solution, too_wide: list[str]) -> None:
        type = self._choices.types.get(word)
        if type and type.size and not -(1 << type.size - 1) <= number < 1 << type.size:
            problem = f"{number} does not fit in {type.name}"
            if type.size < _NOT_ALWAYS_CHECKED:
                raise PatternError(problem, *messages.notes(solution, typed.variables[0]))
            too_wide.append(f"{problem}, so only its low {type.size} bits count")


def _plain_casts(typed: Typed) -> Iterator[tuple[Variable, Variable]]:
    """No DAG has a cast from a type to itself, so a pattern that spells one must match without it."""
    pending = [typed]
    while pending:
        tree, variables, operands, _ = pending.pop()
        pending += operands
        if len(operands) == 1 and variables and tree.label == "bitconvert" and not (tree.name or tree.checks):
            yield variables[0], operands[0].variables[0]
