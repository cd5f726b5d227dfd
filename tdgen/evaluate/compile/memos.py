"""Closures that remember their results. A large expression often sees the same few values in thousands of records."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

from tdgen.evaluate.expressions import VOLATILE, Closure, Expr, Frame, Variable
from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import holds_numbers, holds_text
from tdgen.records import STRING, RecordType
from tdgen.records.strings import code_marks

MEMO_SIZE = 12
"""Expressions of at least this many nodes remember their results."""
_TRIAL = 200
"""A memo starts afresh at this many entries if it has had fewer hits than that."""
_REST = 5_000
"""If it has had next to none, it first sits out this many evaluations."""


def memoised(run: Run, closure: Closure, expr: Expr) -> Closure:
    """Also counts the work of each evaluation. That of a smaller expression is part of what its record costs."""
    key_of, size = _key_getter(expr), expr.size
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


def _key_getter(expr: Expr) -> Closure:
    if not expr.free:
        return type
    values_of = itemgetter(*expr.free)
    if not (texts := _text_variables(expr) & expr.free):
        return values_of
    texts_of = itemgetter(*texts)
    return lambda frame: (values_of(frame), code_marks(texts_of(frame)))


def _text_variables(expr: Expr) -> set[str]:
    """Those of which the result may show whether they are code. A number does not, nor a record found by its name."""
    found, parts = set(), [expr]
    for part in parts:
        if type(part) is Variable and holds_text(part.type):
            found.add(part.name)
        elif part.free and not holds_numbers(part.type) and not _is_look_up(part):
            parts += part.args
    return found


def _is_look_up(expr: Expr) -> bool:
    return expr.op == "cast" and type(expr.type) is RecordType and expr.args[0].type is STRING


class ResultsByItem(dict[Any, Any]):
    """Those of a loop's body that reads nothing but the loop's variable."""

    def __init__(self, variable: str, body: Closure) -> None:
        self._variable, self._body = variable, body

    def __missing__(self, item: Any) -> Any:
        result = self[item] = self._body({self._variable: item})
        return result
