"""Integer division, which the hardware lacks."""

from __future__ import annotations

from functools import partial

from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import constant_of
from tdgen.backend.lower.scalars import counting, floats, integers
from tdgen.backend.lower.scalars.bits import extend, held_bits
from tdgen.runtime import Node


def divide(context: Context, opcode: str, bits: int, left: Node, right: Node) -> Node:
    """`udiv`, `urem`, `sdiv` or `srem`."""
    dag, signed = context.dag, opcode.startswith("s")
    if bits > 64:
        raise context.unsupported(f"'{opcode}' of i{bits}")
    left, right = (extend(dag, operand, bits, signed=signed) for operand in (left, right))
    tops = dag.dwords(left)[-1], dag.dwords(right)[-1]
    if signed:
        left, right = counting.with_sign_of(context, left, tops[0]), counting.with_sign_of(context, right, tops[1])
    result = _divide(context, held_bits(bits), left, right)[opcode.endswith("rem")]
    sign = tops[0] if opcode == "srem" else dag.integer("xor", *tops)
    return counting.with_sign_of(context, result, sign) if signed else result


def _divide(context: Context, bits: int, dividend: Node, divisor: Node) -> tuple[Node, Node]:
    """The quotient and the remainder. An inverse that is a little small makes the quotient at most 2 too small."""
    dag, number = context.dag, partial(context.dag.constant, type=f"i{bits}")

    def compute(op: str, left: Node, right: Node) -> Node:
        return integers.binary(context, op, bits, left, right)

    def high_product(left: Node, right: Node) -> Node:
        return dag.join(
            integers.product(dag, dag.dwords(left), dag.dwords(right), bits // 16)[bits // 32 :], f"i{bits}"
        )

    constant = constant_of(divisor)
    if constant and constant.bit_count() == 1:
        return compute("lshr", dividend, number(constant.bit_length() - 1)), compute(
            "and", dividend, number(constant - 1)
        )
    if constant:  # Granlund and Montgomery's method.
        shift = constant.bit_length()
        estimate = high_product(dividend, number(((1 << shift) - constant << bits) // constant + 1))
        mean = compute("add", compute("lshr", compute("sub", dividend, estimate), number(1)), estimate)
        quotient = compute("lshr", mean, number(shift - 1))
        return quotient, compute("sub", dividend, compute("mul", quotient, divisor))
    inverse = _rough_inverse(context, bits, divisor)
    for _ in range(bits // 32):  # Newton's method, as Rodeheffer has it.
        error = compute("mul", compute("sub", number(0), divisor), inverse)
        inverse = compute("add", inverse, high_product(inverse, error))
    quotient = high_product(dividend, inverse)
    remainder = compute("sub", dividend, compute("mul", quotient, divisor))
    for _ in range(2):
        too_small = integers.compare(dag, "uge", bits, remainder, divisor)
        quotient = dag.select(too_small, compute("add", quotient, number(1)), quotient)
        remainder = dag.select(too_small, compute("sub", remainder, divisor), remainder)
    return quotient, remainder


def _rough_inverse(context: Context, bits: int, divisor: Node) -> Node:
    """Just under 2**bits divided by the divisor, to about the precision of a float."""
    dag = context.dag
    if bits == 32:
        reciprocal = dag.op("llvm.amdgcn.rcp", dag.op("uint_to_fp", divisor, type="f32"))
        return dag.op("fp_to_uint", dag.op("fmul", floats.number(dag, 2.0**32 - 2.0**9, "f32"), reciprocal), type="i32")
    reciprocal = dag.op("llvm.amdgcn.rcp", floats.from_wide_integer(context, divisor, "f64", signed=False))
    scaled = dag.op("fmul", floats.number(dag, 2.0**64 - 2.0**44, "f64"), reciprocal)
    return floats.to_wide_integer(context, scaled, signed=False)
