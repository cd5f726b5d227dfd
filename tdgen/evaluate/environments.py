"""The values of a multiclass's arguments and of the loop variables around a statement."""

from __future__ import annotations

from typing import Any, NamedTuple

from tdgen.evaluate.closures import compiled
from tdgen.evaluate.expressions import VOLATILE, Const, Expr, Variable
from tdgen.evaluate.failures import CANNOT_FINISH, Failure, LimitPassed
from tdgen.evaluate.folding import constant
from tdgen.evaluate.run import Run
from tdgen.evaluate.substitution import Substitution

_RETRY_COST = 10


class Deferred(NamedTuple):
    """A value that cannot be had yet, such as a cast to a record still to come. It is tried again at each use."""

    expr: Expr
    environment: Environment


class Environment(dict[str, Any]):
    __slots__ = ("deferred", "run")

    def __init__(self, run: Run) -> None:
        self.run = run
        self.deferred: dict[str, Deferred] = {}

    def __missing__(self, name: str) -> Any:
        expr, environment = self.deferred[name]
        self.run.spend(_RETRY_COST, expr.pos)
        return environment.evaluate(expr)

    def evaluate(self, expr: Expr) -> Any:
        """Raises one of `CANNOT_FINISH` if it has no plain value."""
        return expr.value if type(expr) is Const else (expr.closure or compiled(self.run, expr))(self)

    def bind(self, name: str, expr: Expr, source: Environment) -> None:
        """Gives a name the value that an expression has in `source`: now, unless waiting could change it."""
        if VOLATILE not in expr.free and (not source.deferred or expr.free.isdisjoint(source.deferred)):
            try:
                self[name] = source.evaluate(expr)
                return
            except LimitPassed:
                raise
            except (*CANNOT_FINISH, Failure):  # an error counts only if the value is used
                pass
        self.deferred[name] = Deferred(expr, source)

    def substituted(self, expr: Expr) -> Expr:
        """The slow way to evaluate: as much of the value as can be had."""
        return Substitution(self.run, self._lookup).apply(expr)

    def _lookup(self, variable: Variable) -> Expr | None:
        if variable.name in self:
            return constant(self.run, self[variable.name], variable.type, variable.pos)
        deferred = self.deferred.get(variable.name)
        return deferred and deferred.environment.substituted(deferred.expr)
