"""Type variables, and the constraints between them. Each variable remembers why it has the types that it has."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from tdgen.base.diagnostics import Note
from tdgen.model.patterns.facts import Fact
from tdgen.model.patterns.relations import Narrower, Relation
from tdgen.model.patterns.trees import PatternError, Tree
from tdgen.model.patterns.type_sets import TypeSets
from tdgen.records import Record


class Variable:
    """The type of one result of `tree`. Variables that must be the same lead to one, by `merged_into`."""

    __slots__ = ("history", "merged_into", "pointer", "stated", "tree", "types")

    def __init__(self, tree: Tree, types: int) -> None:
        self.tree = tree
        self.types = types
        self.stated = self.pointer = False
        self.merged_into: Variable | None = None
        self.history: list[tuple[Fact, Tree]] = []
        """The facts that narrowed it, each with the node that it is about."""

    def root(self) -> Variable:
        variable = self
        while variable.merged_into:
            variable = variable.merged_into
        return variable


class _Related(NamedTuple):
    relation: Relation
    first: Variable
    second: Variable
    operator: Record


class Solver:
    """The constraints of one pattern."""

    def __init__(self, sets: TypeSets, narrower: Narrower) -> None:
        self._sets, self._narrower = sets, narrower
        self._related: list[_Related] = []

    def learn(self, variable: Variable, fact: Fact | None) -> None:
        if fact is None:
            return
        root = variable.root() if variable.merged_into else variable
        types = root.types & fact.types
        if types != root.types:
            if not types:
                raise self._contradiction(variable.tree, [*root.history, (fact, variable.tree)])
            root.types = types
            root.history.append((fact, variable.tree))
        if fact.stated:
            root.stated = True
        elif fact.pointer:
            root.pointer = True

    def unify(self, one: Variable, other: Variable, reason: str | Record) -> None:
        """`reason` is a clause, or the operator whose profile asks for it."""
        kept, merged = one.root(), other.root()
        if kept is merged:
            return
        kept.history += merged.history
        kept.types &= merged.types
        if not kept.types:
            why = reason if isinstance(reason, str) else f"'{reason.name}' asks that"
            link = Note(f"{one.tree.text()} and {other.tree.text()} must have the same type, because {why}")
            raise self._contradiction(one.tree, kept.history, link)
        kept.stated |= merged.stated
        kept.pointer |= merged.pointer
        merged.merged_into = kept

    def pass_on(self, bound: Variable, used: Variable) -> None:
        """Ties a name in the result to the source.

        An address of any width stays so, whatever the operand that takes it: Sparc has one such pattern for both
        of its widths, with an `i32imm` operand.
        """
        root = bound.root()
        if root.pointer and self._sets.has_choice(root.types):
            self.learn(used, Fact(root.types, False, pointer=True, what="an address", why="it is one in the source"))
        else:
            self.unify(bound, used, "they have the same name")

    def relate(self, relation: Relation, first: Variable, second: Variable, operator: Record) -> None:
        self._related.append(_Related(relation, first, second, operator))

    def restrict_to_legal(self, variable: Variable) -> None:
        """A value whose type nothing spells out is in a register. An address may stay as wide as any."""
        root = variable.root()
        if not root.stated and not root.pointer and root.types & self._sets.legal != root.types:
            self.learn(variable, Fact(self._sets.legal, False, why="the register classes hold no other types"))

    def propagate(self) -> None:
        """Applies the relations until they narrow nothing more."""
        changed = True
        while changed:
            changed = False
            for related in self._related:
                first, second = related.first.root(), related.second.root()
                narrowed = self._narrower.narrow(related.relation, first.types, second.types)
                if narrowed != (first.types, second.types):
                    self._apply(related, *narrowed)
                    changed = True

    def _apply(self, related: _Related, first_types: int, second_types: int) -> None:
        relation, first, second, operator = related
        if not first_types:
            one, other = self._sets.text(first.root().types), self._sets.text(second.root().types)
            message = (
                f"type contradiction: '{operator.name}' needs {first.tree.text()} to {relation.phrase} "
                f"{second.tree.text()}, but the first is {one} and the second {other}"
            )
            raise PatternError(message, *self.notes(first.root().history + second.root().history))
        why = f"'{operator.name}' needs one of its types to {relation.phrase} another"
        self.learn(first, Fact(first_types, False, why=why, record=operator))
        self.learn(second, Fact(second_types, False, why=why, record=operator))

    def notes(self, history: list[tuple[Fact, Tree]]) -> Iterator[Note]:
        for fact, tree in history:
            message = f"{tree.text()} is {self._what(fact)}, because {fact.why}"
            yield Note(message, fact.record.span if fact.record else None)

    def _what(self, fact: Fact) -> str:
        return fact.what or self._sets.text(fact.types)

    def _contradiction(self, tree: Tree, history: list[tuple[Fact, Tree]], *links: Note) -> PatternError:
        """Names the two narrowest facts that exclude each other if any two do, and otherwise all."""
        pairs = [[one, other] for one, other in combinations(history, 2) if not one[0].types & other[0].types]
        history = min(pairs, key=lambda pair: sum(fact.types.bit_count() for fact, _ in pair), default=history)
        claims = " and ".join(self._what(fact) for fact, _ in history)
        return PatternError(f"type contradiction: {tree.text()} cannot be both {claims}", *self.notes(history), *links)
