"""The values of a multiclass's arguments and of the loop variables around a statement."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from tdgen.evaluate.casts import constant
from tdgen.evaluate.compile.closures import compiled
from tdgen.evaluate.compile.substitution import Substitution
from tdgen.evaluate.expressions import VOLATILE, Const, Expr, Frame, Variable
from tdgen.evaluate.failures import Failure, LimitPassed, Stuck
from tdgen.evaluate.run import Run

_RETRY_COST = 10


class Deferred(NamedTuple):
    """A value that cannot be had yet, such as a cast to a record still to come. It is tried again at each use."""

    expr: Expr
    environment: Environment


NOTHING_DEFERRED: Mapping[str, Deferred] = MappingProxyType({})


class _DeferringFrame(dict[str, Any]):
    __slots__ = ("deferred",)
    deferred: dict[str, Deferred]

    def __missing__(self, name: str) -> Any:
        expr, environment = self.deferred[name]
        environment.run.spend(_RETRY_COST, expr.pos)
        return environment.evaluate(expr)


class Environment:
    """Each variable in reach is in `frame` or in `deferred`. Reading the frame gives either kind."""

    __slots__ = ("deferred", "frame", "run")

    def __init__(self, run: Run, frame: Frame) -> None:
        self.run = run
        self.frame = frame
        self.deferred = NOTHING_DEFERRED

    def evaluate(self, expr: Expr) -> Any:
        """Raises `Stuck` if it has no plain value."""
        return expr.value if type(expr) is Const else (expr.closure or compiled(self.run, expr))(self.frame)

    def bind(self, expressions: Mapping[str, Expr], source: Environment) -> None:
        """Gives each name the value that its expression has in `source`: now, unless waiting could change it."""
        for name, expr in expressions.items():
            if type(expr) is Const:
                self.frame[name] = expr.value
            elif VOLATILE in expr.free or (source.deferred and not expr.free.isdisjoint(source.deferred)):
                self.defer(name, Deferred(expr, source))
            else:
                try:
                    self.frame[name] = (expr.closure or compiled(self.run, expr))(source.frame)
                except LimitPassed:
                    raise
                except (Stuck, Failure):  # an error counts only if the value is used
                    self.defer(name, Deferred(expr, source))

    def defer(self, name: str, value: Deferred) -> None:
        if not isinstance(self.frame, _DeferringFrame):
            self.frame = _DeferringFrame(self.frame)
            self.deferred = self.frame.deferred = {}
        self.frame.pop(name, None)
        self.frame.deferred[name] = value

    def set(self, name: str, value: Any) -> None:
        self.frame[name] = value
        if isinstance(self.frame, _DeferringFrame):
            self.frame.deferred.pop(name, None)

    def shown(self, name: str) -> Any:
        """A variable's value for a person to read: its expression if it is deferred."""
        return self.frame[name] if name in self.frame else self.deferred[name].expr

    def substituted(self, expr: Expr) -> Expr:
        """The slow way to evaluate: as much of the value as can be had."""
        return Substitution(self.run, self._lookup).apply(expr)

    def _lookup(self, variable: Variable) -> Expr | None:
        if variable.name in self.frame:
            return constant(self.run, self.frame[variable.name], variable.type, variable.pos)
        deferred = self.deferred.get(variable.name)
        return deferred and deferred.environment.substituted(deferred.expr)
