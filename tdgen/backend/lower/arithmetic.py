"""The statements and intrinsics that work on each element by itself: arithmetic, comparisons and casts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import Float, Integer, element_of
from tdgen.backend.lower import floats, integers
from tdgen.backend.lower.bits import as_boolean, as_condition, extend, zero_extend
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import constant_of
from tdgen.runtime import Node

_CONVERSIONS = {"fptosi": "fp_to_sint", "fptoui": "fp_to_uint", "sitofp": "sint_to_fp", "uitofp": "uint_to_fp"}
_FLOAT_NODES = {
    "llvm.sqrt": ("fsqrt", 1),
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
_SIGN_CHANGES: dict[str, tuple[Callable[..., Node], int]] = {
    "llvm.fabs": (floats.absolute, 1),
    "llvm.copysign": (floats.copy_sign, 2),
}
_EXTREMES = ("llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax")
_UNARY_INTEGER = ("llvm.abs", "llvm.ctpop", "llvm.ctlz", "llvm.cttz", "llvm.bitreverse")
INTRINSICS = frozenset([*_FLOAT_NODES, *_SIGN_CHANGES, *_EXTREMES, *_UNARY_INTEGER])


def integer_binary(context: Context, statement: Statement, left: Value, right: Value) -> Value:
    bits = context.bits(statement.type)
    # An `or` of disjoint bits is how optimised IR often adds an offset to an address.
    opcode = "add" if "disjoint" in statement.flags and bits == 32 else statement.opcode
    return list(map(partial(integers.binary, context, opcode, bits), left, right))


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
    if opcode == "fptrunc" and old == 2 * new:
        return dag.op("fpround", value, type="f32") if old == 64 else floats.narrow(dag, value, new)
    if opcode in ("fptosi", "fptoui") and new <= 32:
        return dag.op(_CONVERSIONS[opcode], floats.widen(dag, value, old), type="i32")
    if opcode in ("sitofp", "uitofp") and old <= 32:
        value = extend(dag, value, old, signed=opcode == "sitofp")
        return floats.narrow(dag, dag.op(_CONVERSIONS[opcode], value, type=float_type), new)
    if opcode == "fptrunc" or opcode in _CONVERSIONS:
        raise context.unsupported(f"'{opcode}' from {statement.operands[0].type} to {statement.type}")
    return integers.resize(dag, value, old, new, signed=opcode == "sext")


def intrinsic(context: Context, statement: Statement, name: str, arguments: list[Value]) -> Value:
    """A call of one of `INTRINSICS`."""
    dag, bits = context.dag, context.bits(statement.type)
    compute: Callable[..., Node]
    if name in _FLOAT_NODES:
        compute, count = partial(floats.operation, dag, _FLOAT_NODES[name][0], bits), _FLOAT_NODES[name][1]
    elif name in _SIGN_CHANGES:
        compute, count = partial(_SIGN_CHANGES[name][0], dag, bits), _SIGN_CHANGES[name][1]
    else:
        compute, count = partial(_integer_intrinsic, context, name, bits), 2 if name in _EXTREMES else 1
    kind = Float if name in _FLOAT_NODES or name in _SIGN_CHANGES else Integer
    given = [operand.type for operand in statement.operands[:count]]
    if given != [statement.type] * count or not isinstance(element_of(statement.type), kind):
        raise context.invalid(f"{name} takes {count} {kind.__name__.lower()} value(s) of the type that it returns")
    if (name, bits) == ("llvm.fma", 16) or (kind is Integer and bits > 32):
        raise context.unsupported(f"{name} of {statement.type}")
    return list(map(compute, *arguments[:count]))


def _integer_intrinsic(context: Context, name: str, bits: int, *operands: Node) -> Node:
    dag, op, value = context.dag, name.removeprefix("llvm."), operands[0]
    if name in _EXTREMES:
        return dag.op(op, *(extend(dag, operand, bits, signed=op.startswith("s")) for operand in operands))
    if op == "abs":
        value = extend(dag, value, bits, signed=True)
        return dag.op("smax", value, dag.integer("sub", dag.constant(0), value))
    if op == "bitreverse":
        return dag.integer("srl", dag.op(op, value), 32 - bits)
    if op == "cttz":
        return dag.op(op, dag.integer("or", value, 1 << bits))
    return dag.integer("sub", dag.op(op, zero_extend(dag, value, bits)), 32 - bits if op == "ctlz" else 0)
