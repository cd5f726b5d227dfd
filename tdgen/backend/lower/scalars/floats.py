"""Floating-point arithmetic on one scalar.

A half is computed as a float and rounded back. A float has over twice its digits, so rounding twice changes nothing.
"""

from __future__ import annotations

import math
import struct
from functools import partial

from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import Dag
from tdgen.backend.lower.scalars import counting, integers
from tdgen.backend.lower.scalars.bits import as_boolean
from tdgen.runtime import Node

ROUGH = frozenset({"fast", "afn"})
"""The flags that allow the hardware's approximations."""


def number(dag: Dag, value: float, type: str) -> Node:
    return dag.constant(int.from_bytes(struct.pack("<d" if type == "f64" else "<f", value), "little"), type)


def widen(dag: Dag, value: Node, bits: int) -> Node:
    return dag.op("f16_to_fp", value, type="f32") if bits == 16 else value


def narrow(dag: Dag, value: Node, bits: int) -> Node:
    return dag.op("fp_to_f16", value, type="i32") if bits == 16 else value


def operation(dag: Dag, op: str, bits: int, *operands: Node) -> Node:
    return narrow(dag, dag.op(op, *(widen(dag, operand, bits) for operand in operands)), bits)


def binary(context: Context, opcode: str, flags: frozenset[str], bits: int, left: Node, right: Node) -> Node:
    dag = context.dag
    if opcode == "frem" or (opcode, bits) == ("fdiv", 64):
        raise context.unsupported(f"'{opcode}' of {bits}-bit floats")
    if opcode == "fdiv":
        divide = _divide_roughly if flags & ROUGH else _divide
        return narrow(dag, divide(dag, widen(dag, left, bits), widen(dag, right, bits)), bits)
    if (opcode, bits) == ("fsub", 64):
        return dag.op("fadd", left, negate(dag, bits, right))
    return operation(dag, opcode, bits, left, right)


def compare(dag: Dag, predicate: str, bits: int, left: Node, right: Node) -> Node:
    """The `i1` of an `fcmp`."""
    if predicate in ("true", "false"):
        return dag.constant(predicate == "true")
    code = {"ord": "SETO", "uno": "SETUO"}.get(predicate, f"SET{predicate.upper()}")
    return as_boolean(dag, dag.compare(code, widen(dag, left, bits), widen(dag, right, bits)))


def negate(dag: Dag, bits: int, value: Node) -> Node:
    return _change_top_dword(dag, value, "xor", _sign_bit(bits))


def absolute(dag: Dag, bits: int, value: Node) -> Node:
    return _change_top_dword(dag, value, "and", _sign_bit(bits) - 1)


def copy_sign(dag: Dag, bits: int, value: Node, sign: Node) -> Node:
    top = dag.integer("and", dag.dwords(sign)[-1], _sign_bit(bits))
    return _change_top_dword(dag, absolute(dag, bits, value), "or", top)


def round_to_odd(dag: Dag, double: Node) -> Node:
    """A float that rounds to the same half as the double would: if it is not exact, its last bit is set."""
    near = dag.op("fpround", double, type="f32")
    size, wanted = absolute(dag, 64, dag.op("fpextend", near, type="f64")), absolute(dag, 64, double)
    inward = dag.integer("sub", dag.cast(near, "i32"), as_boolean(dag, dag.compare("SETOGT", size, wanted)))
    return dag.cast(dag.integer("or", inward, as_boolean(dag, dag.compare("SETONE", size, wanted))), "f32")


def fused_half(dag: Dag, *halves: Node) -> Node:
    """A double is exact unless the sum's terms are too far apart for the smaller to matter."""
    doubles = (dag.op("fpextend", widen(dag, half, 16), type="f64") for half in halves)
    return narrow(dag, round_to_odd(dag, dag.op("fma", *doubles)), 16)


def square_root(dag: Dag, bits: int, value: Node) -> Node:
    """Goldschmidt's method in doubles, which rounds correctly. A very small double is scaled up first."""
    if not dag.can("llvm.amdgcn.rsq", "f64", "f64"):
        return operation(dag, "fsqrt", bits, value)
    value, fma, constant = widen(dag, value, bits), partial(dag.op, "fma"), partial(number, dag, type="f64")
    given = square = value if bits == 64 else dag.op("fpextend", value, type="f64")
    if bits == 64:
        small = dag.compare("SETOLT", given, constant(2.0**-767))
        square = dag.op("fmul", given, dag.select(small, constant(2.0**256), constant(1.0)))
    inverse = dag.op("llvm.amdgcn.rsq", square)
    root, half_inverse = dag.op("fmul", square, inverse), dag.op("fmul", inverse, constant(0.5))
    error = fma(negate(dag, 64, half_inverse), root, constant(0.5))
    root, half_inverse = fma(root, error, root), fma(half_inverse, error, half_inverse)
    for _ in range(2 if bits == 64 else 1):
        root = fma(fma(negate(dag, 64, root), root, square), half_inverse, root)
    if bits == 64:
        root = dag.op("fmul", root, dag.select(small, constant(2.0**-128), constant(1.0)))
    else:
        root = dag.op("fpround", root, type="f32")
    for own_root in (0.0, math.inf):
        root = dag.select(dag.compare("SETOEQ", value, number(dag, own_root, value.types[0])), value, root)
    return narrow(dag, root, bits)


def round_half_away(dag: Dag, bits: int, value: Node) -> Node:
    value, wide = widen(dag, value, bits), max(bits, 32)
    whole, constant = dag.op("ftrunc", value), partial(number, dag, type=value.types[0])
    rest = absolute(dag, wide, dag.op("fadd", value, negate(dag, wide, whole)))
    step = dag.select(dag.compare("SETOGE", rest, constant(0.5)), constant(1.0), constant(0.0))
    return narrow(dag, dag.op("fadd", whole, copy_sign(dag, wide, step, value)), bits)


def extreme_or_nan(op: str, dag: Dag, bits: int, left: Node, right: Node) -> Node:
    left, right = widen(dag, left, bits), widen(dag, right, bits)
    either = dag.compare("SETUO", left, right)
    return narrow(dag, dag.select(either, number(dag, math.nan, left.types[0]), dag.op(op, left, right)), bits)


def power(dag: Dag, bits: int, base: Node, exponent: Node) -> Node:
    """As with llc, it is only as good as the hardware's logarithm, and has none of C's cases for a negative base."""
    product = dag.op("llvm.amdgcn.fmul.legacy", dag.op("flog2", widen(dag, base, bits)), widen(dag, exponent, bits))
    return narrow(dag, dag.op("fexp2", product), bits)


def canonical(dag: Dag, bits: int, value: Node) -> Node:
    value = widen(dag, value, bits)
    return narrow(dag, dag.op("fmul", number(dag, 1.0, value.types[0]), value), bits)


def to_wide_integer(context: Context, value: Node, *, signed: bool) -> Node:
    """To 64 bits. A double holds each half exactly."""
    dag = context.dag
    size = absolute(dag, 64, value if value.types == ("f64",) else dag.op("fpextend", value, type="f64"))
    high = dag.op("fp_to_uint", dag.op("fmul", size, number(dag, 2.0**-32, "f64")), type="i32")
    rest = dag.op("fma", dag.op("uint_to_fp", high, type="f64"), number(dag, -(2.0**32), "f64"), size)
    whole = dag.join([dag.op("fp_to_uint", rest, type="i32"), high], "i64")
    return counting.with_sign_of(context, whole, dag.dwords(value)[-1]) if signed else whole


def from_wide_integer(context: Context, value: Node, type: str, *, signed: bool) -> Node:
    """From 64 bits, rounding once."""
    dag = context.dag
    low, high = dag.dwords(value)
    if type == "f32":  # Where a double would round, the bits that it would drop are folded into one that it keeps.
        size = dag.integer("add", high, 1 << 21 if signed else 0)
        sticky = dag.integer(
            "and", dag.integer("or", dag.integer("add", dag.integer("and", low, 0x7FF), 0x7FF), low), ~0x7FF
        )
        low = dag.select(integers.compare(dag, "uge", 32, size, dag.constant(1 << 21 + signed)), sticky, low)
    top = dag.op("sint_to_fp" if signed else "uint_to_fp", high, type="f64")
    whole = dag.op("fma", top, number(dag, 2.0**32, "f64"), dag.op("uint_to_fp", low, type="f64"))
    return whole if type == "f64" else dag.op("fpround", whole, type="f32")


def _sign_bit(bits: int) -> int:
    return 1 << (bits - 1) % 32


def _change_top_dword(dag: Dag, value: Node, op: str, mask: Node | int) -> Node:
    *low, top = dag.dwords(value)
    return dag.join([*low, dag.integer(op, top, mask)], value.types[0])


def _divide_roughly(dag: Dag, dividend: Node, divisor: Node) -> Node:
    return dag.op("fmul", dividend, dag.op("llvm.amdgcn.rcp", divisor))


def _divide(dag: Dag, dividend: Node, divisor: Node) -> Node:
    """Correctly rounded: Newton's method in doubles, then the hardware's own cases for zero, infinity and NaN."""
    top, bottom, minus_bottom = (
        dag.op("fpextend", value, type="f64") for value in (dividend, divisor, negate(dag, 32, divisor))
    )
    inverse = dag.op("llvm.amdgcn.rcp", bottom)
    inverse = dag.op("fma", dag.op("fma", minus_bottom, inverse, number(dag, 1.0, "f64")), inverse, inverse)
    quotient = dag.op("fmul", top, inverse)
    quotient = dag.op("fma", dag.op("fma", minus_bottom, quotient, top), inverse, quotient)
    return dag.op("llvm.amdgcn.div.fixup", dag.op("fpround", quotient, type="f32"), divisor, dividend)
