"""Equations between variables and operands, solved in either direction, so that one statement serves both."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from .expressions import OPERATORS, AsmError, Name, Tree, declared, names_in, signed
from .kinds import Kind

Values = dict[str, Any]
Solver = Callable[[Mapping[str, Any]], "Values | None"]
NO_REGISTER = "zero_reg"

_EQUATION = re.compile(r"\s*\$([\w.]+)\s*=(?!=)(.*)", re.DOTALL)
_OPPOSITES = {"+": "-", "*": "/", "/": "*", "<<": ">>", ">>": "<<", "^": "^"}


class Scope(NamedTuple):
    """What bare names mean: a register is its number, and a feature 1 if it is on."""

    number_of: Callable[[str], int | None]
    features: Collection[str]


def clauses(where: str) -> tuple[list[tuple[str, Tree]], list[Tree]]:
    """The equations and the conditions of a `Where`."""
    equations, conditions = [], []
    for clause in filter(str.strip, where.split(",")):
        if equation := _EQUATION.fullmatch(clause):
            equations.append((equation[1], declared(equation[2])))
        else:
            conditions.append(declared(clause))
    return equations, conditions


def variables(tree: Tree) -> list[str]:
    return [name[1:] for name in names_in(tree) if name[0] == "$"]


class Equations:
    """`kinds` has the kind of each variable. One that has none is a plain number."""

    def __init__(
        self, scope: Scope, kinds: Mapping[str, Kind], where: str = "", equations: Iterable[tuple[str, Tree]] = ()
    ) -> None:
        self._scope = scope
        self._kinds = kinds
        more, self._conditions = clauses(where) if where else ([], [])
        self.equations = [*equations, *more]
        self.conditioned = {name for tree in self._conditions for name in variables(tree)}

    def constant(self, name: str, tree: Tree) -> Any:
        """The value that an equation with no variables gives to `name`."""
        kind = self._kinds.get(name)
        if (
            isinstance(tree, Name)
            and kind
            and (register := "" if tree.text == NO_REGISTER else tree.text) in kind.registers
        ):
            return register
        return self._assignment(name, self._compiled(tree))({})

    def solver(self, given: Iterable[str], wanted: Iterable[str]) -> Solver | None:
        """A function that adds the wanted values to the given ones, or gives None if something does not hold.

        There is none if they cannot be worked out.
        """
        known, pending = set(given), list(self.equations)
        steps: list[tuple[str, Callable[[Values], Any]]] = []
        while step := self._next_step(pending, known):
            steps.append(step)
            known.add(step[0])
        tests = [*(("==", Name(f"${name}"), tree) for name, tree in pending), *self._conditions]
        if not known.issuperset([*wanted, *(name for test in tests for name in variables(test))]):
            return None
        checks = [*(self._check(*equation) for equation in pending), *map(self._compiled, self._conditions)]

        def solve(given: Mapping[str, Any]) -> Values | None:
            values = dict(given)
            try:
                for name, work_out in steps:
                    value = values[name] = work_out(values)
                    if value is None:
                        return None
                for check in checks:
                    if not check(values):
                        return None
            except AsmError:  # such as a shift by a negative count
                return None
            return values

        return solve

    def _next_step(
        self, pending: list[tuple[str, Tree]], known: set[str]
    ) -> tuple[str, Callable[[Values], Any]] | None:
        """An equation that needs no check afterwards leaves `pending`."""
        for equation in pending:
            name, tree = equation
            if name not in known and known.issuperset(variables(tree)):
                pending.remove(equation)
                return name, self._value(name, tree)
        for equation in pending:
            name, tree = equation
            if name in known and isinstance(tree, Name) and tree.text[0] == "$" and tree.text[1:] not in known:
                pending.remove(equation)
                return tree.text[1:], self._value(tree.text[1:], Name(f"${name}"))
        # Several equations may each give some bits of one variable.
        solutions: dict[str, Tree] = {}
        for name, tree in pending:
            unknown = [each for each in variables(tree) if each not in known]
            if name in known and len(unknown) == 1 and (found := _solved(tree, unknown[0], Name(f"${name}"))):
                solutions[unknown[0]] = ("|", solutions[unknown[0]], found) if unknown[0] in solutions else found
        return next(((name, self._value(name, tree)) for name, tree in solutions.items()), None)

    def _check(self, name: str, tree: Tree) -> Callable[[Values], bool]:
        work_out = self._value(name, tree)
        return lambda values: bool(values[name] == work_out(values))

    def _value(self, name: str, tree: Tree) -> Callable[[Values], Any]:
        if not variables(tree):
            constant = self.constant(name, tree)
            return lambda _: constant
        if isinstance(tree, Name) and self.alike(name, source := tree.text[1:]):
            return lambda values: values[source]
        return self._assignment(name, self._compiled(tree))

    def alike(self, first: str, second: str) -> bool:
        """Whether a value passes as it is. Between classes with nothing in common, a register passes by its number."""
        ours, theirs = (self._kinds[name].registers if name in self._kinds else () for name in (first, second))
        return not (ours or theirs) or any(name in theirs for name in ours)

    def _assignment(self, name: str, number: Callable[[Values], int]) -> Callable[[Values], Any]:
        kind = self._kinds.get(name)
        return (lambda values: kind.from_number(number(values))) if kind and kind.registers else number

    def _compiled(self, tree: Tree) -> Callable[[Values], int]:
        if isinstance(tree, int):
            return lambda _: tree
        if not isinstance(tree, Name):
            apply, left, right = OPERATORS[tree[0]], self._compiled(tree[1]), self._compiled(tree[2])
            if tree[0] in ("<<", ">>", "*"):
                return lambda values: signed(apply(left(values), right(values)))
            return lambda values: apply(left(values), right(values))
        name, number_of = tree.text[1:], self._scope.number_of
        if tree.text[0] != "$":
            return self._compiled(number_of(tree.text) or int(tree.text in self._scope.features))
        if name in self._kinds and self._kinds[name].registers:
            return lambda values: number_of(values[name]) or 0
        return lambda values: values[name]


def _solved(tree: Tree, unknown: str, result: Tree) -> Tree | None:
    """The tree for `unknown`, given that `tree` equals `result`. What it gives must still be checked."""
    if isinstance(tree, int | Name):
        return result
    mark, inner, other = tree
    on_right = unknown in variables(other)
    if on_right:
        inner, other = other, inner
    if mark == "-":
        return _solved(inner, unknown, ("-", other, result) if on_right else ("+", result, other))
    if on_right and mark not in "+*^&|":
        return None
    if mark in _OPPOSITES:
        return _solved(inner, unknown, (_OPPOSITES[mark], result, other))
    if mark == "|":
        return _solved(inner, unknown, ("&", result, ("^", other, -1)))
    if mark == "&" and (found := _solved(inner, unknown, result)):
        return found if isinstance(inner, Name) or inner[0] not in "+-" else ("&", found, other)
    return None
