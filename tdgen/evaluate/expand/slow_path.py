"""Finishes the fields that could not be evaluated on plain values, keeping what stays unresolved.

It takes LLVM's two passes: template arguments and loop variables first, then fields. The order shows, because a bit
that turns out unset in the second pass keeps the expression that the first one left.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tdgen.evaluate.casts import constant, for_field, lift
from tdgen.evaluate.compile.environments import Deferred
from tdgen.evaluate.compile.substitution import Substitution
from tdgen.evaluate.conversions import brief, is_concrete
from tdgen.evaluate.expand.causes import explain
from tdgen.evaluate.expand.checks import perform
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expressions import RECORD_NAME, Const, Expr, Frame, Variable, as_value
from tdgen.evaluate.failures import Failure, LimitPassed, declared_here
from tdgen.records import UNSET, Bits


class SlowPath:
    def __init__(self, table: FieldTable, frame: Frame, deferred: Mapping[str, Deferred]) -> None:
        self._table = table
        self._run = table.run
        self._frame = frame
        self._deferred = deferred
        self._values: dict[str, Any] = {}
        """The fields that the closures finished."""
        self._early = Substitution(self._run, self._early_variable)
        self._resolved: dict[str, Expr | None] = {}
        self._resolving: set[str] = set()

    def finish(self, values: list[Any], slots: Sequence[int], is_def: bool) -> tuple[str, ...]:
        """Fills some slots of a record's values, runs its checks, and returns the fields that stay unresolved."""
        table, names = self._table, list(self._table.fields)
        self._values = dict(zip(names, values, strict=False))
        for slot in slots:
            del self._values[names[slot]]
        unresolved, failures = [], _Failures()
        for slot in sorted(slots):
            with failures:
                field, expr = table.fields[names[slot]], self._field(names[slot])
                values[slot] = _stored_value(expr)
                if not _is_resolved(values[slot]):
                    if is_def and not field.may_stay_unresolved:
                        raise explain(self._run, expr, f"field '{field.name}'", table)
                    unresolved.append(field.name)
        failures.raise_any()
        for check in table.checks:
            with failures:
                perform(self._run, check, self._resolve, table)
        failures.raise_any()
        return tuple(unresolved)

    def _field(self, name: str) -> Expr:
        """A field's final expression."""
        field = self._table.fields[name]
        expr = self._resolve(self._table.formulas[name])
        converted = for_field(self._run, expr, field.type)
        if converted is None:
            raise Failure(
                f"field '{name}' is {field.type}, but gets {brief(as_value(expr))}", expr.pos, declared_here(field)
            )
        return converted

    def _resolve(self, expr: Expr) -> Expr:
        return Substitution(self._run, self._field_variable, final=True).apply(self._early.apply(expr))

    def _early_variable(self, variable: Variable) -> Expr | None:
        name = variable.name
        if variable.late:
            return None
        if name in self._deferred:
            expr, environment = self._deferred[name]
            return environment.substituted(expr)
        if name in self._table.arguments:
            return self._early.apply(self._table.arguments[name])
        if name == RECORD_NAME and name not in self._frame:  # LLVM gives `Class<args>` records no NAME
            return Variable(self._table.parents[0] + name, variable.type, variable.pos)
        return constant(self._run, self._frame[name], variable.type, variable.pos) if name in self._frame else None

    def _field_variable(self, variable: Variable) -> Expr | None:
        name = variable.name
        if not variable.late or name not in self._table.fields or name in self._resolving:
            return None
        formula = self._table.formulas.get(name)
        if name in self._values and (self._values[name] is not UNSET or formula is None or not formula.late):
            value = self._values[name]
            return None if value is UNSET else lift(self._run, value, self._table.fields[name].type, variable.pos)
        if name not in self._resolved:
            early = self._early.apply(self._table.formulas[name])
            self._resolving.add(name)
            try:
                self._resolved[name] = None if type(early) is Const and early.value is UNSET else self._resolve(early)
            finally:
                self._resolving.remove(name)
        return self._resolved[name]


def _stored_value(expr: Expr) -> Any:
    """The value that a record holds for a final expression, where bits refer to a field by its name."""
    value = as_value(expr)
    if expr.op != "bits":
        return value
    holes = [h._replace(source=h.source.field) if type(h.source) is Variable else h for h in value.holes]
    return Bits(value.width, value.value, tuple(holes))


def _is_resolved(value: Any) -> bool:
    """Whether a field that lacks the `field` keyword may hold a value."""
    if type(value) is Bits:
        return not any(isinstance(hole.source, Expr) for hole in value.holes)
    return is_concrete(value)


class _Failures:
    """Gathers the errors of one record. Fields that fail at the same place count as one."""

    def __init__(self) -> None:
        self._by_place: dict[int, Failure] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> bool:
        if not isinstance(failure, Failure) or isinstance(failure, LimitPassed):
            return False
        self._by_place.setdefault(failure.pos, failure)
        return True

    def raise_any(self) -> None:
        if self._by_place:
            first, *others = self._by_place.values()
            first.others += others
            raise first
