"""A shape: a draft turned into constants, and steps in dependency order that fill in the rest from a frame."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate.closures import compiled
from tdgen.evaluate.drafts import Draft
from tdgen.evaluate.expressions import Closure, Const, Expr, Frame, Variable
from tdgen.evaluate.failures import CANNOT_FINISH, Failure, LimitPassed
from tdgen.records.record import Layout

_RECORD_COST = 100
_STEP_COST = 8


class Shape:
    """`arguments` and `steps` put their results in the frame for later ones; nothing reads those of `last_steps`.

    `copies` are the fields that are just an argument or an input.
    """

    __slots__ = (
        "arguments",
        "checks",
        "constants",
        "copies",
        "cost",
        "last_steps",
        "layout",
        "siblings",
        "steps",
        "values",
    )

    def __init__(self, draft: Draft, layout: Layout) -> None:
        self.layout = layout
        self.siblings = draft.run.defs_by_type.setdefault(layout.type, [])
        self.checks = draft.checks
        self.values: list[Any] = list(draft.values.values())
        self.arguments: list[tuple[str, Closure]] = []
        self.steps: list[tuple[str, int, Closure]] = []
        self.last_steps: list[tuple[int, Closure]] = []
        self.copies: list[tuple[int, str]] = []
        self.constants: Frame = {}
        _Planner(draft, self).plan()
        computed = len(self.arguments) + len(self.steps) + len(self.last_steps) + len(self.checks)
        self.cost = _RECORD_COST + len(self.values) + _STEP_COST * computed
        """The work of making one record."""


class _Planner:
    def __init__(self, draft: Draft, shape: Shape) -> None:
        self._draft = draft
        self._shape = shape
        self._run = draft.run
        self._known: Frame = {}
        self._read: set[str] = set()
        """The variables that the steps and checks read."""

    def plan(self) -> None:
        draft, shape, known, slots = self._draft, self._shape, self._known, self._shape.layout.slots
        for check in draft.checks:
            self._read.update(check.message.free, check.condition.free if check.condition else ())
        needed = self._read.union(*[formula.free for formula in draft.formulas.values()])
        known.update({name: draft.values[name] for name in needed & draft.values.keys() if name not in draft.formulas})
        arguments = [item for item in self._needed_arguments(needed) if not self._settle(*item)]
        steps = []
        for name in self._ordered_fields():
            formula = draft.formulas[name]
            if self._settle(name, formula):
                shape.values[slots[name]] = known[name]
            else:
                steps.append((name, formula))
        shape.arguments = [(name, compiled(self._run, value)) for name, value in arguments]
        for name, formula in steps:
            if name in self._read:
                shape.steps.append((name, slots[name], compiled(self._run, formula)))
            elif type(formula) is Variable and not formula.late:
                shape.copies.append((slots[name], formula.name))
            else:
                shape.last_steps.append((slots[name], compiled(self._run, formula)))
        shape.constants = {name: known[name] for name in self._read & known.keys()}

    def _needed_arguments(self, needed: set[str]) -> list[tuple[str, Expr]]:
        found = []
        for name, value in reversed(self._draft.hidden.items()):
            if name in needed:
                needed |= value.free
                found.append((name, value))
        return found[::-1]

    def _ordered_fields(self) -> list[str]:
        """Each after those that it reads. A cycle is cut anywhere, and the slow path finds out if it is a real one."""
        formulas, ordered = self._draft.formulas, []
        waiting = {name for name, formula in formulas.items() if formula.late}

        def visit(name: str) -> None:
            waiting.remove(name)
            for other in sorted(formulas[name].free & waiting):
                if other in waiting:
                    visit(other)
            ordered.append(name)

        ordered += [name for name in formulas if name not in waiting]
        for name in formulas:
            if name in waiting:
                visit(name)
        return ordered

    def _settle(self, name: str, expr: Expr) -> bool:
        """Evaluates an expression now if it is the same in every record; otherwise notes what it reads."""
        known = self._known
        if type(expr) is Const:
            known[name] = expr.value
            return True
        if known.keys() >= expr.free:
            try:
                known[name] = compiled(self._run, expr)(known)
                return True
            except LimitPassed:
                raise
            except (*CANNOT_FINISH, Failure):
                pass  # each record will meet it again, and report it with its own history
        self._read |= expr.free
        return False
