"""Integer arithmetic on one scalar of any width, in terms of the 32-bit operations that have patterns."""

from __future__ import annotations

from tdgen.backend.lower.bits import as_boolean, as_condition, extend, zero_extend
from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import Dag, constant_of
from tdgen.runtime import Node

_SHIFTS = {"shl": "shl", "lshr": "srl", "ashr": "sra"}
_JUST_UNDER_2_TO_THE_32 = 0x4F7FFFFE  # as a float


def binary(context: Context, opcode: str, bits: int, left: Node, right: Node) -> Node:
    dag = context.dag
    if bits > 32:
        return _wide(context, opcode, bits, left, right)
    if opcode in _SHIFTS:
        value = left if opcode == "shl" else extend(dag, left, bits, signed=opcode == "ashr")
        count = zero_extend(dag, right, bits) if bits < 5 else right  # the hardware reads five bits of it
        return dag.integer(_SHIFTS[opcode], value, count)
    if opcode in ("udiv", "urem", "sdiv", "srem"):
        signed = opcode.startswith("s")
        left, right = (extend(dag, operand, bits, signed=signed) for operand in (left, right))
        quotient, remainder = (_divide_signed if signed else _divide)(dag, left, right)
        return quotient if opcode.endswith("div") else remainder
    return dag.integer(opcode, left, right)


def compare(dag: Dag, predicate: str, bits: int, left: Node, right: Node) -> Node:
    """The condition for an `icmp`. The highest dwords that differ decide, and only the top one has a sign."""
    signed, test = predicate.startswith("s"), predicate[-2:].upper()
    unsigned_code = f"SET{test}" if test in ("EQ", "NE") else f"SETU{test}"
    lefts, rights = (dag.dwords(extend(dag, operand, bits, signed=signed)) for operand in (left, right))
    codes = [unsigned_code] * (len(lefts) - 1) + [f"SET{test}" if signed else unsigned_code]
    condition = dag.compare(codes[0], lefts[0], rights[0])
    for code, a, b in zip(codes[1:], lefts[1:], rights[1:], strict=True):
        lower, here = as_boolean(dag, condition), as_boolean(dag, dag.compare(code, a, b))
        condition = as_condition(dag, dag.select(dag.compare("SETEQ", a, b), lower, here))
    return condition


def resize(dag: Dag, value: Node, old: int, new: int, *, signed: bool = False) -> Node:
    """`trunc`, `zext` or `sext`."""
    if new == old or (new < old <= 32):
        return value
    if (constant := constant_of(value)) is not None and new < old:
        return dag.constant(constant, f"i{max(new, 32)}")
    if new < old:
        return dag.op("trunc", value, type=f"i{max(new, 32)}")
    dwords = dag.dwords(extend(dag, value, old, signed=signed))
    if new <= 32:
        return dwords[0]
    if (new, signed) == (64, False) and constant_of(dwords[0]) is None:
        return dag.op("zext", dwords[0], type="i64")  # kept whole for the address patterns
    fill = dag.integer("sra", dwords[-1], 31) if signed else dag.constant(0)
    return dag.join(dwords + [fill] * (new // 32 - len(dwords)), f"i{new}")


def _wide(context: Context, opcode: str, bits: int, left: Node, right: Node) -> Node:
    dag, type = context.dag, f"i{bits}"
    if opcode in _SHIFTS:
        return _shift(dag, _SHIFTS[opcode], left, dag.dwords(right)[0])
    if bits == 64 and opcode in ("and", "or", "xor", "add"):
        return dag.integer(opcode, left, right)
    if opcode in ("and", "or", "xor"):
        pairs = zip(dag.dwords(left), dag.dwords(right), strict=True)
        return dag.join([dag.integer(opcode, a, b) for a, b in pairs], type)
    if bits != 64 or opcode not in ("sub", "mul"):
        raise context.unsupported(f"'{opcode}' of {type}")
    (a_low, a_high), (b_low, b_high) = dag.dwords(left), dag.dwords(right)
    if opcode == "sub":
        borrow = as_boolean(dag, dag.compare("SETULT", a_low, b_low))
        high = dag.integer("sub", dag.integer("sub", a_high, b_high), borrow)
    elif (factor := constant_of(right)) and factor.bit_count() == 1:
        return _shift(dag, "shl", left, dag.constant(factor.bit_length() - 1))
    else:
        cross = dag.integer("add", dag.integer("mul", a_low, b_high), dag.integer("mul", a_high, b_low))
        high = dag.integer("add", dag.op("mulhu", a_low, b_low), cross)
    return dag.join([dag.integer(opcode, a_low, b_low), high], type)


def _shift(dag: Dag, op: str, value: Node, count: Node) -> Node:
    """A shift of several dwords. One by a variable count is a shift for each bit that the count may have."""
    type, bits = value.types[0], 32 * len(dag.dwords(value))
    if (constant := constant_of(count)) is not None:
        return value if constant == 0 else dag.join(_shift_dwords(dag, op, dag.dwords(value), constant % bits), type)
    for step in (1 << n for n in range(bits.bit_length() - 1)):
        wanted = dag.compare("SETNE", dag.integer("and", count, step), dag.constant(0))
        value = dag.select(wanted, _shift(dag, op, value, dag.constant(step)), value)
    return value


def _shift_dwords(dag: Dag, op: str, dwords: list[Node], count: int) -> list[Node]:
    above = dag.integer("sra", dwords[-1], 31) if op == "sra" else dag.constant(0)
    padded = [dag.constant(0)] * len(dwords) + dwords + [above] * len(dwords)
    first, bit = divmod(32 * len(dwords) + (-count if op == "shl" else count), 32)
    return [
        dag.integer("or", dag.integer("srl", padded[n], bit), dag.integer("shl", padded[n + 1], 32 - bit))
        if bit
        else padded[n]
        for n in range(first, first + len(dwords))
    ]


def _divide(dag: Dag, dividend: Node, divisor: Node) -> tuple[Node, Node]:
    """Rodeheffer's method: a float reciprocal and one Newton step give a quotient that is at most 2 too small."""
    if (constant := constant_of(divisor)) and constant.bit_count() == 1:
        return dag.integer("srl", dividend, constant.bit_length() - 1), dag.integer("and", dividend, constant - 1)
    reciprocal = dag.op("llvm.amdgcn.rcp", dag.op("uint_to_fp", divisor, type="f32"))
    scaled = dag.op("fmul", dag.constant(_JUST_UNDER_2_TO_THE_32, "f32"), reciprocal)
    inverse = dag.op("fp_to_uint", scaled, type="i32")
    error = dag.integer("mul", dag.integer("sub", dag.constant(0), divisor), inverse)
    inverse = dag.integer("add", inverse, dag.op("mulhu", inverse, error))
    quotient = dag.op("mulhu", dividend, inverse)
    remainder = dag.integer("sub", dividend, dag.integer("mul", quotient, divisor))
    for _ in range(2):
        too_small = dag.compare("SETUGE", remainder, divisor)
        quotient = dag.select(too_small, dag.integer("add", quotient, 1), quotient)
        remainder = dag.select(too_small, dag.integer("sub", remainder, divisor), remainder)
    return quotient, remainder


def _divide_signed(dag: Dag, dividend: Node, divisor: Node) -> tuple[Node, Node]:
    def negate_if(sign: Node, value: Node) -> Node:
        return dag.integer("sub", dag.integer("xor", value, sign), sign)

    top_sign, bottom_sign = dag.integer("sra", dividend, 31), dag.integer("sra", divisor, 31)
    quotient, remainder = _divide(dag, negate_if(top_sign, dividend), negate_if(bottom_sign, divisor))
    return negate_if(dag.integer("xor", top_sign, bottom_sign), quotient), negate_if(top_sign, remainder)
