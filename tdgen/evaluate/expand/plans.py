"""A plan for making records: a table of fields as constants, and steps in dependency order that fill in the rest."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate.compile.closures import compiled
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expressions import RECORD_NAME, VOLATILE, Closure, Const, Expr, Frame, Variable
from tdgen.evaluate.failures import Failure, LimitPassed, Stuck
from tdgen.records.record import Layout

_RECORD_COST = 100
_STEP_COST = 8


class Plan:
    """`arguments` and `steps` put their results in the frame for later ones; nothing reads those of `last_steps`.

    `copies` are the fields that are just an argument or an input.
    """

    def __init__(self, table: FieldTable, layout: Layout, inputs: int) -> None:
        self.layout = layout
        self.siblings = table.run.defs_by_type.setdefault(layout.type, [])
        never = Const(0, None, 0)
        self.conditions = [compiled(table.run, check.condition or never) for check in table.checks]
        """If one is false there is something to print, which the slow path does."""
        self.values: list[Any] = list(table.values.values())
        self.arguments: list[tuple[str, Closure]] = []
        self.steps: list[tuple[str, int, Closure]] = []
        self.last_steps: list[tuple[int, Closure]] = []
        self.copies: list[tuple[int, str]] = []
        self.constants: Frame = {}
        self.inputs: set[str] = set()
        """What the frame must hold at the start, for no closure to miss a variable."""
        _Planner(table, self).plan()
        self.reads_name = RECORD_NAME in self.inputs
        self.may_lack_inputs = True
        computed = len(self.arguments) + len(self.steps) + len(self.last_steps) + len(self.conditions)
        self.cost = _RECORD_COST + inputs + len(self.values) + _STEP_COST * computed
        """The work of making one record."""


class _Planner:
    def __init__(self, table: FieldTable, plan: Plan) -> None:
        self._table = table
        self._plan = plan
        self._run = table.run
        self._known: Frame = {}
        self._read: set[str] = set()
        """The variables that the steps and checks read."""
        self._cut: set[str] = set()
        """The fields that are read before their own step, as they lie on a cycle."""

    def plan(self) -> None:
        table, plan, known, slots = self._table, self._plan, self._known, self._plan.layout.slots
        for check in table.checks:
            self._read.update(check.message.free, check.condition.free if check.condition else ())
        needed = self._read.union(*[formula.free for formula in table.formulas.values()])
        known.update({name: table.values[name] for name in needed & table.values.keys() if name not in table.formulas})
        origins: dict[str, Expr] = {}  # of each argument that is only passed on, the variable that it started as
        arguments, steps = [], []
        for name, value in self._needed_arguments(needed):
            if type(value) is Variable:
                value = origins[name] = origins.get(value.name, value)
            if not self._settle(name, value):
                arguments.append((name, value))
        for name in self._ordered_fields():
            formula = table.formulas[name]
            if type(formula) is Variable:
                formula = origins.get(formula.name, formula)
            if self._settle(name, formula):
                plan.values[slots[name]] = known[name]
            else:
                steps.append((name, formula))
        plan.arguments = [(name, compiled(self._run, value)) for name, value in arguments if name in self._read]
        for name, formula in steps:
            if name in self._read:
                plan.steps.append((name, slots[name], compiled(self._run, formula)))
            elif type(formula) is Variable and not formula.late:
                plan.copies.append((slots[name], formula.name))
            else:
                plan.last_steps.append((slots[name], compiled(self._run, formula)))
        plan.constants = {name: known[name] for name in self._read & known.keys()}
        plan.inputs = self._read - {VOLATILE, *known, *dict(arguments), *dict(steps)} | self._cut

    def _needed_arguments(self, needed: set[str]) -> list[tuple[str, Expr]]:
        found = []
        for name, value in reversed(self._table.arguments.items()):
            if name in needed:
                needed |= value.free
                found.append((name, value))
        return found[::-1]

    def _ordered_fields(self) -> list[str]:
        """Each after those that it reads. A cycle is cut anywhere, and the slow path finds out if it is a real one."""
        formulas = self._table.formulas
        waiting = {name for name, formula in formulas.items() if formula.late}
        ordered = [name for name in formulas if name not in waiting]
        for name in formulas:
            if name in waiting:
                self._visit(name, waiting, set(), ordered)
        return ordered

    def _visit(self, name: str, waiting: set[str], entered: set[str], ordered: list[str]) -> None:
        free = self._table.formulas[name].free
        waiting.remove(name)
        entered.add(name)
        self._cut |= free & entered
        for other in sorted(free & waiting):
            if other in waiting:
                self._visit(other, waiting, entered, ordered)
        entered.remove(name)
        ordered.append(name)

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
            except (Stuck, Failure):
                pass  # each record will meet it again, and report it with its own history
        self._read |= expr.free
        return False
