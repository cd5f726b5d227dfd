"""Converting expressions: from values, from one type to another, and to the form that a field holds."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate import bit_runs
from tdgen.evaluate.conversions import brief, convert, is_concrete, to_int
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable, as_bits, is_loose
from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import ANY_RECORD, converts, is_a
from tdgen.records import BIT, DAG, INT, STRING, UNSET, Bits, BitsType, Dag, Hole, ListType, Record, Type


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


def described(value: Expr) -> str:
    """Says what type a value has, for the second half of a message."""
    text = brief(value.value) if type(value) is Const else "this value"
    if value.type is None:
        return f"{text} has no type"
    return f"{text} is {'a record of no class' if value.type is ANY_RECORD else value.type}"
