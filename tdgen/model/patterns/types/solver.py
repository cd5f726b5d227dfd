"""Type variables, the constraints between them, and solving those for each pattern of one shape."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from tdgen.model.patterns.trees import Tree
from tdgen.model.patterns.types.facts import Fact
from tdgen.model.patterns.types.relations import Narrower, Relation
from tdgen.model.patterns.types.sets import TypeSets
from tdgen.records import Record

Variable: TypeAlias = int
"""The type of one result of a node."""

Step: TypeAlias = tuple[Variable, Fact]


class HasTypes(Protocol):
    types: tuple[int, ...]


class Related(NamedTuple):
    relation: Relation
    first: Variable
    second: Variable
    operator: Record


class Constraints:
    """What a shape says of its types. Variables that must be the same form a *group*, which one of them stands for."""

    def __init__(self) -> None:
        self.trees: list[Tree] = []
        """The node of each variable."""
        self.given: list[Step] = []
        self.from_arguments: list[tuple[Variable, int, int]] = []
        """A variable, a parameter of the shape, and which of its argument's sets of types the variable is in."""
        self.same: list[tuple[Variable, Variable, str | Record]] = []
        """Each with a clause that says why, or the operator whose profile asks for it."""
        self.related: list[Related] = []
        self.addresses: list[tuple[Variable, Variable]] = []
        self.hints: list[Step] = []
        """Facts that hold unless others exclude them."""
        self.in_registers: list[Variable] = []
        """Those that have a legal type, unless something spells theirs out."""
        self.copies: list[list[Variable]] = []
        """An unnamed operand of a fragment is in each alternative, and one may be all that gives its type."""
        self.free_results: list[Variable] = []
        """Of inner instructions: where only a register class types one, any of its types will do."""
        self.stated: list[bool] = []
        self.pointer: list[bool] = []
        self._merged_into: list[Variable] = []

    def variable(self, tree: Tree) -> Variable:
        variable = len(self.trees)
        self.trees.append(tree)
        self._merged_into.append(variable)
        self.stated.append(False)
        self.pointer.append(False)
        return variable

    def group(self, variable: Variable) -> Variable:
        merged_into = self._merged_into
        while (parent := merged_into[variable]) != variable:
            merged_into[variable] = merged_into[parent]
            variable = parent
        return variable

    def learn(self, variable: Variable, fact: Fact | None, parameter: int | None = None, index: int = 0) -> None:
        """With a `parameter`, the fact is only an example, and each argument brings its own types."""
        if fact is None:
            return
        if parameter is None:
            self.given.append((variable, fact))
        else:
            self.from_arguments.append((variable, parameter, index))
        if fact.stated:
            self.stated[self.group(variable)] = True
        elif fact.pointer:
            self.pointer[self.group(variable)] = True

    def unify(self, one: Variable, other: Variable, reason: str | Record) -> None:
        kept, merged = self.group(one), self.group(other)
        if kept != merged:
            self.same.append((one, other, reason))
            self.stated[kept] |= self.stated[merged]
            self.pointer[kept] |= self.pointer[merged]
            self._merged_into[merged] = kept

    def pass_on(self, bound: Variable, used: Variable) -> None:
        """Ties a name in the result to the source.

        An address of any width stays so, whatever the operand that takes it: Sparc has one such pattern for both
        of its widths, with an `i32imm` operand.
        """
        if self.pointer[self.group(bound)]:
            self.addresses.append((bound, used))
            self.pointer[self.group(used)] = True
        else:
            self.unify(bound, used, "they have the same name")


class ContradictionError(Exception):
    """The group of `variable` has no type left, or `related` holds for none of the types that its two have."""

    def __init__(self, solution: Solution, variable: Variable, related: Related | None = None) -> None:
        self.solution, self.variable, self.related = solution, variable, related


class Solver:
    """All the work on a shape's constraints that is the same for each of its patterns. Groups are numbered from 0."""

    def __init__(self, constraints: Constraints, sets: TypeSets, narrower: Narrower) -> None:
        self.constraints, self.sets, self.narrower = constraints, sets, narrower
        numbers: dict[Variable, int] = {}
        leaders = map(constraints.group, range(len(constraints.trees)))
        self.groups = groups = [numbers.setdefault(leader, len(numbers)) for leader in leaders]
        """The number of each variable's group."""
        self.stated = [constraints.stated[leader] for leader in numbers]
        self.pointer = [constraints.pointer[leader] for leader in numbers]
        self.start = start = [sets.anything] * len(numbers)
        for variable, fact in constraints.given:
            start[groups[variable]] &= fact.types
        self.from_arguments = [(groups[variable], one, index) for variable, one, index in constraints.from_arguments]
        self.in_registers = [variable for variable in constraints.in_registers if not self.stated[groups[variable]]]
        self.watchers: dict[int, list[int]] = {}
        """For each group, the relations that it is in."""
        for index, related in enumerate(constraints.related):
            for group in {groups[related.first], groups[related.second]}:
                self.watchers.setdefault(group, []).append(index)


class Solution:
    """The types of one pattern, by group. `steps` has what narrowed them, apart from the facts that were given."""

    __slots__ = ("pointer", "solver", "stated", "steps", "types")

    def __init__(self, solver: Solver, arguments: Sequence[HasTypes]) -> None:
        self.solver, self.stated, self.pointer = solver, solver.stated, solver.pointer
        self.steps: list[Step] = []
        self.types = types = solver.start.copy()
        for group, parameter, index in solver.from_arguments:
            types[group] &= arguments[parameter].types[index]
        if 0 in types:
            raise ContradictionError(self, solver.groups.index(types.index(0)))
        constraints = solver.constraints
        if constraints.addresses:
            self._pass_addresses()
        if constraints.hints:
            self._take_hints()
        if solver.in_registers:
            self._restrict_to_legal()
        if constraints.related:
            self._propagate(range(len(constraints.related)))
        if constraints.copies:
            self._share_between_copies()
        if constraints.free_results:
            self._settle_free_results()

    def of(self, variable: Variable) -> int:
        return self.types[self.solver.groups[variable]]

    def history(self, variable: Variable) -> Iterator[Step]:
        """All that is known of the variable's group."""
        groups = self.solver.groups
        return (step for step in self.solver.constraints.given + self.steps if groups[step[0]] == groups[variable])

    def _learn(self, variable: Variable, fact: Fact) -> None:
        group = self.solver.groups[variable]
        self.steps.append((variable, fact))
        self.types[group] &= fact.types
        if not self.types[group]:
            raise ContradictionError(self, variable)

    def _pass_addresses(self) -> None:
        for bound, used in self.solver.constraints.addresses:
            source, result = self.of(bound), self.of(used)
            if source != result:
                is_open = self.solver.sets.has_choice(source)
                self._learn(used, Fact(source, False, what="an address" if is_open else None, why="the source says so"))
                if not is_open:
                    self._learn(bound, Fact(result, False, why="the result says so"))

    def _take_hints(self) -> None:
        self.stated, self.pointer = self.stated.copy(), self.pointer.copy()
        for variable, fact in self.solver.constraints.hints:
            group = self.solver.groups[variable]
            if self.types[group] & fact.types:
                self._learn(variable, fact)
                self.stated[group] |= fact.stated
                self.pointer[group] |= fact.pointer

    def _restrict_to_legal(self) -> None:
        """An address may stay as wide as any."""
        legal, groups, types = self.solver.sets.legal, self.solver.groups, self.types
        for variable in self.solver.in_registers:
            group = groups[variable]
            if types[group] & legal != types[group] and not self.stated[group] and not self.pointer[group]:
                self._learn(variable, Fact(legal, False, why="the register classes hold no other types"))

    def _propagate(self, indexes: Iterable[int]) -> None:
        """Applies these relations, and each other one again whenever one of its two groups is narrowed."""
        solver, types, pending = self.solver, self.types, deque(indexes)
        groups, narrow, waiting = solver.groups, solver.narrower.narrow, set(pending)
        while pending:
            waiting.remove(index := pending.popleft())
            relation, first, second, operator = related = solver.constraints.related[index]
            before = types[groups[first]], types[groups[second]]
            after = narrow(relation, *before)
            if after == before:
                continue
            if not after[0]:
                raise ContradictionError(self, first, related)
            why = f"'{operator.label}' needs one of its types to {relation.phrase} another"
            for variable, old, new in zip((first, second), before, after, strict=True):
                if old != new:
                    self._learn(variable, Fact(new, False, why=why, record=operator))
                    woken = [other for other in solver.watchers[groups[variable]] if other not in waiting]
                    pending += woken
                    waiting.update(woken)

    def _share_between_copies(self) -> None:
        solver, is_open = self.solver, self.solver.sets.has_choice
        for copies in solver.constraints.copies * 2:  # One that is settled late may settle an earlier one.
            found = set(map(self.of, copies))
            known = [types for types in found if not is_open(types)] if len(found) > 1 else []
            for variable in copies if len(known) == 1 else ():
                group = solver.groups[variable]
                if is_open(self.types[group]) and not self.pointer[group]:
                    self._learn(variable, Fact(known[0], False, why="it is so in another alternative of the fragment"))
                    self._propagate(solver.watchers.get(group, ()))

    def _settle_free_results(self) -> None:
        sets = self.solver.sets
        for variable in self.solver.constraints.free_results:
            group = self.solver.groups[variable]
            if self.stated[group] and not self.pointer[group] and sets.has_choice(self.types[group]):
                first = sets.join(lane & -lane for lane in sets.split(self.types[group]))
                self._learn(variable, Fact(first, True, why="that comes first in its register class"))
