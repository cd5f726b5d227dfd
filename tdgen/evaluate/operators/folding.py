"""The meaning of each operator, by name, and applying it at once where its operands are constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from tdgen.evaluate.casts import constant
from tdgen.evaluate.expressions import Const, Expr, Operation, as_value, is_loose
from tdgen.evaluate.failures import Failure, LimitPassed, Stuck
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import is_a
from tdgen.evaluate.value_sizes import can_grow, size_checked
from tdgen.records import Type

Meaning: TypeAlias = Callable[..., Any]
AnyMeaning = TypeVar("AnyMeaning", bound=Meaning)

MEANINGS: dict[str, Meaning] = {}
"""Filled as this package is imported. The lazy operators, in `choices` and `loops`, have none."""

_LONGEST_CHAIN = 32


def meaning(*names: str) -> Callable[[AnyMeaning], AnyMeaning]:
    def register(function: AnyMeaning) -> AnyMeaning:
        MEANINGS.update(dict.fromkeys(names, function))
        return function

    return register


def fold(run: Run, op: str, result: Type | None, args: tuple[Expr, ...], pos: int, data: Any = None) -> Expr:
    """An operation, or its result if every operand is a constant and it can finish."""
    expr = Operation(op, result, args, pos, data)
    if expr.free or expr.size > len(args) + 1:
        return expr
    try:
        return constant(run, applied(run, expr), result, pos)
    except Stuck:
        return expr
    except Failure as failure:
        if run.in_untaken_arm and not isinstance(failure, LimitPassed):
            return expr
        raise


def fold_chain(run: Run, op: str, result: Type | None, args: Sequence[Expr], pos: int) -> Expr:
    """An associative operator. Its operands nest to the right as in LLVM, unless that would be too deep."""
    if len(args) == 1:
        return args[0]
    split = 1 if len(args) <= _LONGEST_CHAIN else len(args) // 2
    halves = fold_chain(run, op, result, args[:split], pos), fold_chain(run, op, result, args[split:], pos)
    return fold(run, op, result, halves, pos)


def applied(run: Run, expr: Expr) -> Any:
    """The value of an operation on its operands as they stand."""
    value = MEANINGS[expr.op](run, expr, *[arg.value if type(arg) is Const else as_value(arg) for arg in expr.args])
    return size_checked(run, value, expr) if can_grow(expr) else value


def adapted(run: Run, expr: Expr, to: Type) -> Expr:
    """An expression whose value is converted to a type if it fits."""
    if expr.type is None or (is_a(expr.type, to) and not is_loose(expr)):
        return expr
    return fold(run, "adapt", to, (expr,), expr.pos)
