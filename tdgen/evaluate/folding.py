"""Building expressions, and folding them where their operands are known."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tdgen.evaluate import bit_runs
from tdgen.evaluate.conversions import convert, is_concrete, to_int
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable, as_bits, as_value, is_loose
from tdgen.evaluate.failures import Failure, LimitPassed, Stuck
from tdgen.evaluate.operators import OPERATORS
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import ANY_RECORD, converts, is_a
from tdgen.evaluate.weights import can_grow, weighed
from tdgen.records import BIT, DAG, INT, STRING, UNSET, Bits, BitsType, Dag, Hole, ListType, Record, Type

_LONGEST_CHAIN = 32


def fold(run: Run, op: str, result: Type | None, args: tuple[Expr, ...], pos: int, data: Any = None) -> Expr:
    """An operation, or its result if every operand is a constant and it can finish."""
    expr = Operation(op, result, args, pos, data)
    if expr.free or not all([type(arg) is Const for arg in args]):  # noqa: C419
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
    value = OPERATORS[expr.op](run, expr, *[arg.value if type(arg) is Const else as_value(arg) for arg in expr.args])
    return weighed(run, value, expr) if can_grow(expr) else value


def constant(run: Run, value: Any, declared: Type | None, pos: int) -> Const:
    """A constant with the type of its value, which may say more than the declared one."""
    kind = type(value)
    if kind is Record:
        declared = value._layout.type
    elif kind is Bits:
        declared = run.types.bits(value.width)
    elif value is UNSET:
        declared = None
    elif kind is int and (declared is not BIT or not 0 <= value <= 1):
        declared = INT
    elif kind is str:
        declared = STRING
    return Const(value, declared, pos)


def narrowed(run: Run, items: Const) -> Const:
    """A list of records with the type that its elements share. In LLVM a list keeps that type inside a wider field."""
    if set(map(type, items.value)) != {Record}:
        return items
    element, *others = dict.fromkeys([record._layout.type for record in items.value])
    for other in others:
        element = run.types.common(element, other)
    return Const(items.value, run.types.list_of(element), items.pos)


def lift(run: Run, value: Any, declared: Type | None, pos: int) -> Expr:
    """The reverse of `as_value`."""
    if isinstance(value, Expr):
        return value
    if is_concrete(value):
        return constant(run, value, declared, pos)
    if type(value) is Bits:
        holes = [_with_field_variable(run, hole, pos) for hole in value.holes]
        return from_bits(run, Bits(value.width, value.value, tuple(holes)), pos)
    if type(value) is Dag:
        parts = [lift(run, part, None, pos) for part in (value.operator, *value.args)]
        return Operation("dag_literal", DAG, tuple(parts), pos, (value.names, value.name))
    element = declared.element if isinstance(declared, ListType) else None
    items = tuple([lift(run, item, element, pos) for item in value])
    return Operation("list", declared or run.types.list_of(items[0].type or ANY_RECORD), items, pos)


def _with_field_variable(run: Run, hole: Hole, pos: int) -> Hole:
    if not isinstance(hole.source, str):
        return hole
    known_type = BIT if hole.start is None else run.types.bits(hole.start + hole.width)
    return hole._replace(source=Variable(hole.source, known_type, pos, late=True))


def from_bits(run: Run, bits: Bits, pos: int) -> Expr:
    """The reverse of `as_bits`."""
    sources = tuple([hole.source for hole in bits.holes if isinstance(hole.source, Expr)])
    if sources:
        return Operation("bits", run.types.bits(bits.width), sources, pos, bits)
    return Const(bits, run.types.bits(bits.width), pos)


def cast(run: Run, expr: Expr, to: Type) -> Expr | None:
    """An expression as one of a type, or None if no value of its own type would do."""
    have = expr.type
    if have is to or have is None or is_a(have, to):
        return expr
    if type(expr) is Const:
        try:
            value = convert(run, expr.value, to)
        except Stuck:
            pass
        else:
            return Const(value, None if value is UNSET else to, expr.pos)
    if (
        expr.op == "list"
        and type(to) is ListType
        and all(is_a(item.type or to.element, to.element) for item in expr.args)
    ):
        return Operation("list", to, expr.args, expr.pos)
    if not converts(have, to):
        return None
    if have is BIT and type(to) is BitsType:
        return from_bits(run, as_bits(expr), expr.pos)
    if to is BIT and expr.op == "bits":
        _, _, source, start = expr.data.holes[0]
        return source if start is None else Operation("bit", BIT, (source,), expr.pos, start)
    return Operation("cast", to, (expr,), expr.pos)


def for_field(run: Run, expr: Expr, to: Type) -> Expr | None:
    """As `cast`, and in the form that a field holds: `bits` always run by run, and other values exactly of the type."""
    converted = cast(run, expr, to)
    if converted is None:
        return None
    if type(to) is BitsType:
        if converted.type is None:
            return Const(bit_runs.unset_bits(to.width), to, expr.pos)
        return (
            converted
            if type(converted) is Const or converted.op == "bits"
            else from_bits(run, as_bits(converted), expr.pos)
        )
    if type(converted) is Const or not is_loose(converted):
        return converted
    return Operation("fit", to, (converted,), expr.pos)


def truth(expr: Expr) -> bool | None:
    """What a condition is, if it is known."""
    if type(expr) is not Const:
        return None
    try:
        return to_int(expr.value) != 0
    except Stuck:
        return None


def conditional(run: Run, common: Type, args: Sequence[Expr], pos: int) -> Expr:
    """`!cond`, as its result if that is already decided."""
    for case, result in zip(args[::2], args[1::2], strict=True):
        if (holds := truth(case)) is None:
            break
        if holds:
            return result
    return Operation("cond", common, tuple(args), pos)


def adapted(run: Run, expr: Expr, to: Type) -> Expr:
    """An expression whose value is converted to a type if it fits."""
    if expr.type is None or (is_a(expr.type, to) and not is_loose(expr)):
        return expr
    return fold(run, "adapt", to, (expr,), expr.pos)
