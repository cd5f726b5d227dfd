"""Closures that remember their results. A large expression often sees the same few values in thousands of records."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

from tdgen.evaluate.expressions import VOLATILE, Closure, Expr, Frame
from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.run import Run

MEMO_SIZE = 12
"""Expressions of at least this many nodes remember their results."""
_TRIAL = 200
"""A memo starts afresh at this many entries if it has had fewer hits than that."""
_REST = 5_000
"""If it has had next to none, it first sits out this many evaluations."""


def memoised(run: Run, closure: Closure, expr: Expr) -> Closure:
    """Also counts the work of each evaluation. That of a smaller expression is part of what its record costs."""
    key_of, size = itemgetter(*expr.free) if expr.free else type, expr.size
    results: dict[Any, Any] = {}
    hits = resting = 0

    def counted(frame: Frame) -> Any:
        run.work -= size
        if run.work < 0:
            run.allow_work(expr.pos)
        return closure(frame)

    def remembered(frame: Frame) -> Any:
        nonlocal hits, resting
        if resting:
            resting -= 1
            return counted(frame)
        try:
            key = key_of(frame)
        except Stuck:  # the variable may lie in a branch not taken
            return counted(frame)
        value = results.get(key)
        if value is None:
            if hits < _TRIAL == len(results):
                results.clear()
                hits, resting = 0, _REST if hits * 10 < _TRIAL else 0
            value = results[key] = counted(frame)
        else:
            hits += 1
        return value

    return counted if VOLATILE in expr.free else remembered


class ResultsByItem(dict[Any, Any]):
    """Those of a loop's body that reads nothing but the loop's variable."""

    def __init__(self, variable: str, body: Closure) -> None:
        self._variable, self._body = variable, body

    def __missing__(self, item: Any) -> Any:
        result = self[item] = self._body({self._variable: item})
        return result
