"""Arithmetic, comparisons and single bits."""

from __future__ import annotations

import operator as python
from collections.abc import Callable
from typing import Any

from tdgen.evaluate.conversions import INT_MIN, to_int, wrap
from tdgen.evaluate.expressions import Expr
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.operators.call import (
    A_NUMBER,
    ANYTHING,
    COMPARABLE,
    ORDERED,
    TYPED,
    Call,
    associative,
    operator,
    type_rule,
)
from tdgen.evaluate.operators.folding import meaning
from tdgen.evaluate.run import Run
from tdgen.records import BIT, INT, UNSET, Bits, Record, RecordType

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    name: getattr(python, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor")
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(python, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


@associative("add", "mul", "and", "or", "xor", takes=A_NUMBER, gives=INT)
@operator("sub", takes=(A_NUMBER, A_NUMBER), gives=INT)
def _arithmetic(run: Run, expr: Expr, left: Any, right: Any) -> int:
    return wrap(ARITHMETIC[expr.op](to_int(left), to_int(right)))


@operator("div", takes=(A_NUMBER, A_NUMBER), gives=INT)
def _divide(run: Run, expr: Expr, left: Any, right: Any) -> int:
    dividend, divisor = to_int(left), to_int(right)
    if divisor == 0:
        raise Failure(f"division by zero in !div({dividend}, 0)", expr.pos)
    if dividend == INT_MIN and divisor == -1:
        raise Failure(f"!div({dividend}, -1) does not fit in 64 bits", expr.pos)
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


@operator("shl", "sra", "srl", takes=(A_NUMBER, A_NUMBER), gives=INT)
def _shift(run: Run, expr: Expr, left: Any, right: Any) -> int:
    number, count = to_int(left), to_int(right)
    if not 0 <= count < 64:
        raise Failure(f"!{expr.op} cannot shift by {count}: the count must be from 0 to 63", expr.pos)
    return wrap(number << count if expr.op == "shl" else (number if expr.op == "sra" else number % 2**64) >> count)


@operator("not", takes=(ANYTHING,), gives=INT)
def _not(run: Run, expr: Expr, value: Any) -> int:
    return 0 if to_int(value) else 1


@operator("logtwo", takes=(ANYTHING,), gives=INT)
def _logtwo(run: Run, expr: Expr, value: Any) -> int:
    number = to_int(value)
    if number <= 0:
        raise Failure(f"!logtwo needs a positive number, not {number}", expr.pos)
    return number.bit_length() - 1


@type_rule(*COMPARISONS)
def _compare_type(call: Call) -> Expr:
    call.count(2, 2)
    left = call.operand(0, COMPARABLE if call.name in ("eq", "ne") else ORDERED)
    right = call.operand(1, TYPED, left.type if type(left.type) is not RecordType else None)
    call.common_type([left, right])
    return call.fold(call.gives(BIT), (left, right))


@meaning(*COMPARISONS)
def _compare(run: Run, expr: Expr, left: Any, right: Any) -> int:
    both_records = type(left) is Record and type(right) is Record and expr.op in ("eq", "ne")
    if not both_records and not (isinstance(left, str) and isinstance(right, str)):
        left, right = to_int(left), to_int(right)
    return 1 if COMPARISONS[expr.op](left, right) else 0


@meaning("bit")
def _bit(run: Run, expr: Expr, value: Any) -> Any:
    """`value{n}`"""
    if type(value) is int:
        return value >> expr.data & 1
    if value is UNSET:
        return value
    if type(value) is not Bits:
        raise Stuck
    for offset, width, source, _ in value.holes:
        if offset <= expr.data < offset + width:
            if source is None:
                return UNSET
            raise Stuck
    return value.value >> expr.data & 1
