"""Finds out why an expression stayed unresolved, for the error."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set

from tdgen.evaluate.conversions import brief
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expressions import BINDERS, Const, Expr, Variable, as_value
from tdgen.evaluate.failures import Failure, Stuck, declared_here
from tdgen.evaluate.operators.folding import MEANINGS
from tdgen.evaluate.run import Run
from tdgen.records import UNSET

_SEARCH_COST = 20


def explain(run: Run, expr: Expr, subject: str, table: FieldTable | None = None) -> Failure:
    """The error for an expression that stayed unresolved, at the innermost part that could not finish."""
    run.spend(_SEARCH_COST * (expr.size + (len(table.formulas) if table else 0)), expr.pos)
    culprit = expr
    while inner := next(_unfinished_parts(culprit), None):
        culprit = inner
    message = f"{subject} cannot be resolved: "
    if type(culprit) is Variable:
        field = table and table.fields.get(culprit.name)
        if not table or not field:
            return Failure(f"{message}'{culprit}' has no value here", culprit.pos)
        if cycle := _cycle(table, field.name):
            names = ", ".join(f"'{name}'" for name in cycle)
            problem = f"fields {names} depend on each other" if len(cycle) > 1 else f"field {names} depends on itself"
            return Failure(problem, _last(run, [table.formulas[name].pos for name in cycle]))
        return Failure(f"{message}field '{field.name}' is not set", culprit.pos, declared_here(field))
    return Failure(message + _reason(run, culprit), culprit.pos)


def _last(run: Run, positions: list[int]) -> int:
    """Positions in different files have no order of their own."""
    files, spans = run.places.files, {pos: run.places.span(pos, 0) for pos in positions}
    return max(positions, key=lambda pos: (files.index(spans[pos].file), spans[pos].start))


def _unfinished_parts(expr: Expr) -> Iterator[Expr]:
    parts = expr.args[:1] if expr.op == "if" else expr.args[::2] if expr.op == "cond" else expr.args
    if expr.op in BINDERS:
        parts = parts[:-1]
    if expr.op == "bits":  # a plain reference to a field's bits is allowed, so blame it last
        parts = tuple(sorted(parts, key=lambda part: type(part) is Variable))
    if expr.op in ("if", "cond") and parts and type(parts[0]) is Const and parts[0].value is UNSET:
        parts = ()
    return (part for part in parts if type(part) is not Const)


def _cycle(table: FieldTable, name: str) -> list[str]:
    """The fields that a field reads and that read it, directly or not."""
    readers: dict[str, set[str]] = {}
    for reader, formula in table.formulas.items():
        for read in formula.free:
            readers.setdefault(read, set()).add(reader)
    reads = {reader: formula.free for reader, formula in table.formulas.items()}
    return sorted(_reached(reads, name) & _reached(readers, name))


def _reached(edges: Mapping[str, Set[str]], start: str) -> set[str]:
    seen: set[str] = set()
    stack = [start]
    while stack:
        fresh = edges.get(stack.pop(), set()) - seen
        seen |= fresh
        stack += fresh
    return seen


def _reason(run: Run, expr: Expr) -> str:
    operands = [as_value(arg) for arg in expr.args]
    try:
        if expr.op in MEANINGS:
            MEANINGS[expr.op](run, expr, *operands)
    except Stuck as stuck:
        if stuck.args:
            return str(stuck.args[0])
    return f"{brief(expr)} " + ("has an operand that is not set" if UNSET in operands else "has no value")
