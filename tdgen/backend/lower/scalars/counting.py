"""LLVM's intrinsics on one integer of any width: extremes, saturation, rotations, and counting and reversing bits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import constant_of
from tdgen.backend.lower.scalars.bits import extend, held_bits, zero_extend
from tdgen.backend.lower.scalars.integers import binary, compare, resize
from tdgen.runtime import Node


def _number(context: Context, bits: int, value: int) -> Node:
    return context.dag.constant(value, f"i{held_bits(bits)}")


def with_sign_of(context: Context, value: Node, top: Node) -> Node:
    """A value of whole dwords, negated if the dword `top` is negative."""
    dag, bits = context.dag, 32 * len(context.dag.dwords(value))
    sign = dag.join([dag.integer("sra", top, 31)] * (bits // 32), value.types[0])
    return binary(context, "sub", bits, binary(context, "xor", bits, value, sign), sign)


def _extreme(op: str, context: Context, bits: int, left: Node, right: Node) -> Node:
    dag = context.dag
    if bits > 32:
        return dag.select(compare(dag, op[0] + ("lt" if op.endswith("min") else "gt"), bits, left, right), left, right)
    return dag.op(op, *(extend(dag, operand, bits, signed=op.startswith("s")) for operand in (left, right)))


def _absolute(context: Context, bits: int, value: Node) -> Node:
    value, held = extend(context.dag, value, bits, signed=True), held_bits(bits)
    return _extreme("smax", context, held, value, binary(context, "sub", held, _number(context, held, 0), value))


def _saturate_unsigned(op: str, context: Context, bits: int, left: Node, right: Node) -> Node:
    room = binary(context, "xor", bits, left, _number(context, bits, -1)) if op == "add" else left
    return binary(context, op, bits, left, _extreme("umin", context, bits, room, right))


def _saturate_signed(op: str, context: Context, bits: int, left: Node, right: Node) -> Node:
    """It has overflowed if it moved the other way than the second operand's sign says."""
    dag, result = context.dag, binary(context, op, bits, left, right)
    negative = compare(dag, "slt", bits, right, _number(context, bits, 0))
    down, up = (compare(dag, test, bits, result, left) for test in ("slt", "sgt"))
    least, most = _number(context, bits, -1 << bits - 1), _number(context, bits, (1 << bits - 1) - 1)
    rising, falling = dag.select(down, most, result), dag.select(up, least, result)
    return dag.select(negative, falling, rising) if op == "add" else dag.select(negative, rising, falling)


def _funnel(op: str, context: Context, bits: int, high: Node, low: Node, count: Node) -> Node:
    """The other half moves by one and then by the rest, so that no shift is by the whole width."""
    if bits.bit_count() > 1 or bits == 1:
        raise context.unsupported(f"a funnel shift of i{bits}")
    compute, number = partial(binary, context), partial(_number, context, bits)
    if (known := constant_of(count)) is not None:
        up = (known if op == "shl" else -known) % bits
        if not up:
            return high if op == "shl" else low
        return compute(
            "or", bits, compute("shl", bits, high, number(up)), compute("lshr", bits, low, number(bits - up))
        )
    count = compute("and", bits, count, number(bits - 1))
    near, far, other = (high, low, "lshr") if op == "shl" else (low, high, "shl")
    rest = compute(other, bits, compute(other, bits, far, number(1)), compute("xor", bits, count, number(bits - 1)))
    return compute("or", bits, compute(op, bits, near, count), rest)


def _count_ones(context: Context, bits: int, value: Node) -> Node:
    dag = context.dag
    counts = (dag.op("ctpop", dword) for dword in dag.dwords(zero_extend(dag, value, bits)))
    return resize(dag, reduce(partial(dag.integer, "add"), counts), 32, max(bits, 32))


def _count_zeros(op: str, context: Context, bits: int, value: Node) -> Node:
    dag, spare = context.dag, held_bits(bits) - bits
    if op == "cttz":
        dwords = dag.dwords(binary(context, "or", held_bits(bits), value, _number(context, bits, 1 << bits)))[::-1]
    else:
        dwords = dag.dwords(zero_extend(dag, value, bits))
    count = dag.op(op, dwords[0])
    for dword in dwords[1:]:
        count = dag.select(
            dag.compare("SETEQ", dword, dag.constant(0)), dag.integer("add", count, 32), dag.op(op, dword)
        )
    return resize(dag, dag.integer("sub", count, spare if op == "ctlz" else 0), 32, max(bits, 32))


def _reverse(op: str, context: Context, bits: int, value: Node) -> Node:
    dag, held = context.dag, held_bits(bits)
    whole = dag.join([dag.op(op, dword) for dword in reversed(dag.dwords(value))], value.types[0])
    return binary(context, "lshr", held, whole, _number(context, held, held - bits))


INTRINSICS: dict[str, tuple[Callable[..., Node], int]] = {
    **{f"llvm.{op}": (partial(_extreme, op), 2) for op in ("smin", "smax", "umin", "umax")},
    **{f"llvm.u{op}.sat": (partial(_saturate_unsigned, op), 2) for op in ("add", "sub")},
    **{f"llvm.s{op}.sat": (partial(_saturate_signed, op), 2) for op in ("add", "sub")},
    **{f"llvm.{op}": (partial(_count_zeros, op), 1) for op in ("ctlz", "cttz")},
    **{f"llvm.{op}": (partial(_reverse, op), 1) for op in ("bitreverse", "bswap")},
    "llvm.fshl": (partial(_funnel, "shl"), 3),
    "llvm.fshr": (partial(_funnel, "lshr"), 3),
    "llvm.abs": (_absolute, 1),
    "llvm.ctpop": (_count_ones, 1),
}
"""Each takes the context, the width and this many operands."""
