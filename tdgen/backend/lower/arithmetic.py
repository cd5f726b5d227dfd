"""The statements and intrinsics that work on each element by itself: arithmetic, comparisons and casts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import Float, Integer, element_of
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import constant_of
from tdgen.backend.lower.scalars import counting, division, floats, integers
from tdgen.backend.lower.scalars.bits import as_boolean, as_condition, extend, logic
from tdgen.runtime import Node

_CONVERSIONS = {"fptosi": "fp_to_sint", "fptoui": "fp_to_uint", "sitofp": "sint_to_fp", "uitofp": "uint_to_fp"}
_FLOAT_NODES = {
    "llvm.exp2": ("fexp2", 1),
    "llvm.log2": ("flog2", 1),
    "llvm.sin": ("fsin", 1),
    "llvm.cos": ("fcos", 1),
    "llvm.floor": ("ffloor", 1),
    "llvm.ceil": ("fceil", 1),
    "llvm.trunc": ("ftrunc", 1),
    "llvm.rint": ("froundeven", 1),
    "llvm.nearbyint": ("froundeven", 1),
    "llvm.roundeven": ("froundeven", 1),
    "llvm.minnum": ("fminnum", 2),
    "llvm.maxnum": ("fmaxnum", 2),
    "llvm.fma": ("fma", 3),
    "llvm.fmuladd": ("fma", 3),
}
_FLOAT_RECIPES: dict[str, tuple[Callable[..., Node], int]] = {
    "llvm.fabs": (floats.absolute, 1),
    "llvm.copysign": (floats.copy_sign, 2),
    "llvm.sqrt": (floats.square_root, 1),
    "llvm.round": (floats.round_half_away, 1),
    "llvm.minimum": (partial(floats.extreme_or_nan, "fminnum"), 2),
    "llvm.maximum": (partial(floats.extreme_or_nan, "fmaxnum"), 2),
    "llvm.pow": (floats.power, 2),
    "llvm.canonicalize": (floats.canonical, 1),
}
INTRINSICS = frozenset([*_FLOAT_NODES, *_FLOAT_RECIPES, *counting.INTRINSICS])


def integer_binary(context: Context, statement: Statement, left: Value, right: Value) -> Value:
    bits = context.bits(statement.type)
    # An `or` of disjoint bits is how optimised IR often adds an offset to an address.
    opcode = "add" if "disjoint" in statement.flags and bits == 32 else statement.opcode
    compute = division.divide if opcode.endswith(("div", "rem")) else integers.binary
    return list(map(partial(compute, context, opcode, bits), left, right))


def float_binary(context: Context, statement: Statement, left: Value, right: Value) -> Value:
    compute = partial(floats.binary, context, statement.opcode, statement.flags, context.bits(statement.type))
    return list(map(compute, left, right))


def negation(context: Context, statement: Statement, value: Value) -> Value:
    return [floats.negate(context.dag, context.bits(statement.type), scalar) for scalar in value]


def comparison(context: Context, statement: Statement, left: Value, right: Value) -> Value:
    dag, predicate, bits = context.dag, statement.detail, context.bits(statement.operands[0].type)
    if statement.opcode == "fcmp":
        return list(map(partial(floats.compare, dag, predicate, bits), left, right))
    return [as_boolean(dag, test) for test in map(partial(integers.compare, dag, predicate, bits), left, right)]


def selection(context: Context, statement: Statement, conditions: Value, if_true: Value, if_false: Value) -> Value:
    def choose(condition: Node, a: Node, b: Node) -> Node:
        if (known := constant_of(condition)) is not None:
            return a if known & 1 else b
        if context.bits(statement.type) == 1 and (constant_of(a) == 1 or constant_of(b) == 0):
            return (
                logic(context.dag, "and", condition, a)
                if constant_of(b) == 0
                else logic(context.dag, "or", condition, b)
            )
        return context.dag.select(as_condition(context.dag, condition), a, b)

    return list(map(choose, conditions * len(if_true) if len(conditions) == 1 else conditions, if_true, if_false))


def cast(context: Context, statement: Statement, value: Value) -> Value:
    source = statement.operands[0].type
    if statement.opcode == "bitcast":
        return context.unpack(context.pack(value, source), statement.type)
    old, new = context.bits(source), context.bits(statement.type)
    return [_cast_scalar(context, statement, old, new, scalar) for scalar in value]


def _cast_scalar(context: Context, statement: Statement, old: int, new: int, value: Node) -> Node:
    dag, opcode = context.dag, statement.opcode
    float_type = "f64" if new == 64 else "f32"
    if opcode == "fpext":
        value = floats.widen(dag, value, old)
        return dag.op("fpextend", value, type="f64") if new == 64 else value
    if opcode == "fptrunc" and new == 32:
        return dag.op("fpround", value, type="f32")
    if opcode == "fptrunc":
        return floats.narrow(dag, floats.round_to_odd(dag, value) if old == 64 else value, new)
    if opcode in ("fptosi", "fptoui") and new <= 32:
        return dag.op(_CONVERSIONS[opcode], floats.widen(dag, value, old), type="i32")
    if opcode in ("sitofp", "uitofp") and old <= 32:
        value = extend(dag, value, old, signed=opcode == "sitofp")
        return floats.narrow(dag, dag.op(_CONVERSIONS[opcode], value, type=float_type), new)
    if opcode in ("fptosi", "fptoui") and new <= 64:
        return floats.to_wide_integer(context, floats.widen(dag, value, old), signed=opcode == "fptosi")
    if opcode in ("sitofp", "uitofp") and old <= 64:
        value = extend(dag, value, old, signed=opcode == "sitofp")
        return floats.narrow(dag, floats.from_wide_integer(context, value, float_type, signed=opcode == "sitofp"), new)
    if opcode in _CONVERSIONS:
        raise context.unsupported(f"'{opcode}' from {statement.operands[0].type} to {statement.type}")
    return integers.resize(dag, value, old, new, signed=opcode == "sext")


def intrinsic(context: Context, statement: Statement, name: str, arguments: list[Value]) -> Value:
    """A call of one of `INTRINSICS`."""
    dag, bits = context.dag, context.bits(statement.type)
    compute: Callable[..., Node]
    if name == "llvm.sqrt" and bits <= 32 and statement.flags & floats.ROUGH:
        compute, count = partial(floats.operation, dag, "fsqrt", bits), 1
    elif name in _FLOAT_NODES:
        compute, count = partial(floats.operation, dag, _FLOAT_NODES[name][0], bits), _FLOAT_NODES[name][1]
    elif name in _FLOAT_RECIPES:
        compute, count = partial(_FLOAT_RECIPES[name][0], dag, bits), _FLOAT_RECIPES[name][1]
    else:
        compute, count = partial(counting.INTRINSICS[name][0], context, bits), counting.INTRINSICS[name][1]
    kind = Integer if name in counting.INTRINSICS else Float
    given = [operand.type for operand in statement.operands[:count]]
    if given != [statement.type] * count or not isinstance(element_of(statement.type), kind):
        raise context.invalid(f"{name} takes {count} {kind.__name__.lower()} value(s) of the type that it returns")
    if name == "llvm.bswap" and bits % 16:
        raise context.invalid(f"{name} takes an even number of bytes")
    if (name, bits) == ("llvm.fma", 16):
        compute = partial(floats.fused_half, dag)
    return list(map(compute, *arguments[:count]))
