"""LLVM's intrinsics whose result has another type than their operands, and those that copy or fill memory."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from tdgen.backend.ir.module import Constant, Statement, Undefined
from tdgen.backend.ir.types import (
    FRACTION_BITS,
    I1,
    I32,
    VOID,
    Float,
    Integer,
    Pointer,
    Struct,
    Type,
    Vector,
    element_of,
    with_element,
)
from tdgen.backend.lower import memory
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.scalars import counting
from tdgen.backend.lower.scalars.bits import as_boolean, held_bits, logic
from tdgen.backend.lower.scalars.integers import binary, compare, resize
from tdgen.runtime import Node

_LONGEST_TRANSFER = 256  # in bytes, all of which are in registers at once


def _signature(context: Context, statement: Statement, result: Type, *operands: Type) -> None:
    if (statement.type, *(operand.type for operand in statement.operands)) != (result, *operands):
        raise context.invalid(f"this is not the signature of {statement.detail[:100]}")


def _integers(context: Context, statement: Statement) -> Type:
    """The type of the first operand, which is an integer or a vector of them."""
    if not statement.operands or not isinstance(element_of(statement.operands[0].type), Integer):
        raise context.invalid(f"{statement.detail[:100]} takes integers")
    return statement.operands[0].type


def _with_overflow(sign: str, op: str, context: Context, statement: Statement, *values: Value) -> Value:
    """It has overflowed if the result differs from the one that twice the width gives."""
    type = _integers(context, statement)
    _signature(context, statement, Struct((type, with_element(type, I1))), type, type)
    dag, bits = context.dag, context.bits(type)
    if bits > 64:
        raise context.unsupported(f"{statement.detail[:100]} of {type}")
    wide = held_bits(2 * bits)
    widen = partial(resize, dag, old=bits, new=wide, signed=sign == "s")
    exact = [binary(context, op, wide, widen(left), widen(right)) for left, right in zip(*values, strict=True)]
    results = [resize(dag, value, wide, bits) for value in exact]
    return results + [
        as_boolean(dag, compare(dag, "ne", wide, widen(cut), whole)) for cut, whole in zip(results, exact, strict=True)
    ]


def _three_way(sign: str, context: Context, statement: Statement, *values: Value) -> Value:
    dag, type, result = context.dag, _integers(context, statement), Integer(context.bits(statement.type))
    _signature(context, statement, with_element(type, result), type, type)

    def order(left: Node, right: Node) -> Node:
        above, below = (
            as_boolean(dag, compare(dag, sign + test, context.bits(type), left, right)) for test in ("gt", "lt")
        )
        return resize(dag, dag.integer("sub", above, below), 32, result.bits, signed=True)

    return list(map(order, *values))


def _reduce(op: str, context: Context, statement: Statement, *values: Value) -> Value:
    type = _integers(context, statement)
    _signature(context, statement, element_of(type), type)
    extreme, bits = counting.INTRINSICS.get(f"llvm.{op}"), context.bits(type)
    return [reduce(partial(extreme[0], context, bits) if extreme else partial(binary, context, op, bits), values[0])]


def _classify(context: Context, statement: Statement, *values: Value) -> Value:
    """In order of their bits, the sizes are zero, denormal, normal, infinite, signalling NaN and quiet NaN."""
    dag, type = context.dag, statement.operands[0].type if statement.operands else VOID
    _signature(context, statement, with_element(type, I1), type, I32)
    if not isinstance(element_of(type), Float):
        raise context.invalid(f"{statement.detail[:100]} takes floats")
    bits, wanted = context.bits(type), context.constant(values[1], "the classes to test for")
    normal, sign = 1 << FRACTION_BITS[bits], 1 << bits - 1
    starts = [0, 1, normal, sign - normal, sign - normal + 1, sign - normal // 2, sign]
    classes = {0: (6, 7, 8, 9, 0, 1), sign: (5, 4, 3, 2, 0, 1)}  # The bit of `wanted` for each, by sign.
    ranges = [
        (base + starts[n], starts[n + 1] - starts[n])
        for base, each in classes.items()
        for n, bit in enumerate(each)
        if wanted >> bit & 1
    ]
    number = partial(dag.constant, type=f"i{held_bits(bits)}")

    def is_in(value: Node, start: int, count: int) -> Node:
        distance = binary(context, "sub", bits, dag.cast(value, f"i{held_bits(bits)}"), number(start))
        return as_boolean(dag, compare(dag, "ult", bits, distance, number(count)))

    tests = ([is_in(value, *each) for each in ranges] or [dag.constant(0)] for value in values[0])
    return [reduce(partial(logic, dag, "or"), each) for each in tests]


def _expect(context: Context, statement: Statement, *values: Value) -> Value:
    _signature(context, statement, *[_integers(context, statement)] * 3)
    return values[0]


def _mask_pointer(context: Context, statement: Statement, *values: Value) -> Value:
    type, bits = statement.type, context.bits(statement.type)
    _signature(context, statement, type, type, with_element(type, Integer(bits)))
    return list(map(partial(binary, context, "and", bits), *values))


def _transfer(context: Context, statement: Statement, *values: Value) -> Value:
    """All is loaded before anything is stored, so the two may overlap."""
    operands, fills = statement.operands, statement.detail.startswith("llvm.memset")
    kinds = [Pointer, Integer if fills else Pointer, Integer, Integer]
    if statement.type != VOID or [type(operand.type) for operand in operands] != kinds:
        raise context.invalid(f"this is not the signature of {statement.detail[:100]}")
    if not isinstance(operands[2], Constant) or operands[2].bits > _LONGEST_TRANSFER:
        raise context.unsupported(
            f"{statement.detail[:100]} of other than a constant {_LONGEST_TRANSFER} bytes or less"
        )
    if not operands[2].bits:
        return []
    data = Vector(operands[2].bits, Integer(8))
    access = replace(
        statement, name=None, flags=frozenset(["volatile"] * context.constant(values[3], "its last argument"))
    )
    if fills:
        value = values[1] * data.count
    else:
        load = replace(access, opcode="load", type=data, operands=operands[1:2], align=statement.indices[1])
        value = memory.load(context, load, values[1])
    store = replace(access, opcode="store", operands=(operands[0], Undefined(data)), align=statement.indices[0])
    return memory.store(context, store, values[0], value)


TRANSFERS = frozenset(f"llvm.{name}" for name in ("memcpy", "memcpy.inline", "memmove", "memset", "memset.inline"))
INTRINSICS: dict[str, Callable[..., Value]] = {
    **{
        f"llvm.{sign}{op}.with.overflow": partial(_with_overflow, sign, op)
        for sign in "su"
        for op in ("add", "sub", "mul")
    },
    **{f"llvm.{sign}cmp": partial(_three_way, sign) for sign in "su"},
    **{
        f"llvm.vector.reduce.{op}": partial(_reduce, op)
        for op in ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
    },
    **dict.fromkeys(TRANSFERS, _transfer),
    "llvm.is.fpclass": _classify,
    "llvm.amdgcn.class": _classify,
    "llvm.expect": _expect,
    "llvm.ptrmask": _mask_pointer,
}
