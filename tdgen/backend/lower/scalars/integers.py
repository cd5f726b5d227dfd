"""Integer arithmetic on one scalar of any width, in terms of the 32-bit operations that have patterns."""

from __future__ import annotations

from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import DWORD, Dag, constant_of, upper_bound
from tdgen.backend.lower.scalars.bits import as_boolean, as_condition, extend, held_bits, logic, zero_extend
from tdgen.runtime import Node

_SHIFTS = {"shl": "shl", "lshr": "srl", "ashr": "sra"}
_BITWISE = ("and", "or", "xor")


def binary(context: Context, opcode: str, bits: int, left: Node, right: Node) -> Node:
    dag = context.dag
    if opcode in _SHIFTS:
        value = left if opcode == "shl" else extend(dag, left, bits, signed=opcode == "ashr")
        if bits > 32:
            return _shift(dag, _SHIFTS[opcode], value, dag.dwords(right)[0])
        count = zero_extend(dag, right, bits) if bits < 5 else right  # the hardware reads five bits of it
        return dag.integer(_SHIFTS[opcode], value, count)
    if bits > 32:
        return _wide(dag, opcode, left, right)
    return logic(dag, opcode, left, right) if bits == 1 and opcode in _BITWISE else dag.integer(opcode, left, right)


def compare(dag: Dag, predicate: str, bits: int, left: Node, right: Node) -> Node:
    """The condition for an `icmp`. The highest dwords that differ decide, and only the top one has a sign."""
    signed, test = predicate.startswith("s"), predicate[-2:].upper()
    unsigned_code = f"SET{test}" if test in ("EQ", "NE") else f"SETU{test}"
    left, right = (extend(dag, operand, bits, signed=signed) for operand in (left, right))
    code = f"SET{test}" if signed else unsigned_code
    if left.types == ("i64",) and dag.can("setcc", "i1", "i64", "i64", dag.condition_code(code)):
        return dag.compare(code, left, right)
    lefts, rights = dag.dwords(left), dag.dwords(right)
    codes = [unsigned_code] * (len(lefts) - 1) + [code]
    condition = dag.compare(codes[0], lefts[0], rights[0])
    for code, a, b in zip(codes[1:], lefts[1:], rights[1:], strict=True):
        lower, here = as_boolean(dag, condition), as_boolean(dag, dag.compare(code, a, b))
        condition = as_condition(dag, dag.select(dag.compare("SETEQ", a, b), lower, here))
    return condition


def resize(dag: Dag, value: Node, old: int, new: int, *, signed: bool = False) -> Node:
    """`trunc`, `zext` or `sext`."""
    type = f"i{held_bits(new)}"
    if new <= old and value.types == (type,):
        return value
    if new < old and (constant_of(value) is not None or value.op in ("REG_SEQUENCE", "zext")):
        return dag.join(dag.dwords(value)[: held_bits(new) // 32], type)
    if new < old:
        return dag.op("trunc", value, type=type)
    dwords = dag.dwords(extend(dag, value, old, signed=signed))
    if new <= 32:
        return dwords[0]
    signed = signed and upper_bound(dwords[-1]) > DWORD >> 1
    if (type, signed, len(dwords)) == ("i64", False, 1) and constant_of(dwords[0]) is None:
        return dag.op("zext", dwords[0], type="i64")  # kept whole for the address patterns
    fill = dag.integer("sra", dwords[-1], 31) if signed else dag.constant(0)
    return dag.join(dwords + [fill] * (held_bits(new) // 32 - len(dwords)), type)


def _wide(dag: Dag, opcode: str, left: Node, right: Node) -> Node:
    type, factor = left.types[0], constant_of(right)
    if opcode == "mul" and factor and factor.bit_count() == 1:
        return _shift(dag, "shl", left, dag.constant(factor.bit_length() - 1))
    lefts, rights = dag.dwords(left), dag.dwords(right)
    if opcode == "mul":
        return dag.join(product(dag, lefts, rights, len(lefts)), type)
    # Where a half is a constant, it is cheaper to treat each half by itself.
    simpler = opcode in _BITWISE and any(constant_of(dword) is not None for dword in lefts + rights)
    if type == "i64" and not simpler and dag.can(opcode, type, type, type):
        return dag.integer(opcode, left, right)
    if opcode in _BITWISE:
        return dag.join([dag.integer(opcode, a, b) for a, b in zip(lefts, rights, strict=True)], type)
    return dag.join(_carried(dag, opcode, lefts, rights), type)


def _carried(dag: Dag, op: str, lefts: list[Node], rights: list[Node]) -> list[Node]:
    """A sum or a difference. A dword carries if it comes out smaller than before, and borrows if larger."""
    results, carry = [], dag.constant(0)
    for total, right in zip(lefts, rights, strict=True):
        carries = dag.constant(0)
        for term in (term for term in (right, carry) if constant_of(term) != 0):
            before, total = total, dag.integer(op, total, term)
            wrapped = dag.compare("SETULT" if op == "add" else "SETUGT", total, before)
            carries = dag.integer("or", carries, as_boolean(dag, wrapped))
        results.append(total)
        carry = carries
    return results


def product(dag: Dag, lefts: list[Node], rights: list[Node], width: int) -> list[Node]:
    """The low `width` dwords of an unsigned product, by long multiplication."""
    total = [dag.constant(0)] * width
    for row, left in enumerate(lefts):
        carry = dag.constant(0)
        for column, right in enumerate(rights[: width - row], row):
            if column == width - 1:
                total[column] = dag.integer(
                    "add", dag.integer("add", dag.integer("mul", left, right), carry), total[column]
                )
                break
            wide = _wide_product(dag, left, right)
            for term in (total[column], carry):  # Both fit, whatever the factors.
                wide = dag.integer("add", wide, resize(dag, term, 32, 64))
            total[column], carry = dag.dwords(wide)
        if row + len(rights) < width:
            total[row + len(rights)] = carry
    return total


def _wide_product(dag: Dag, left: Node, right: Node) -> Node:
    if 0 in (constant_of(left), constant_of(right)):
        return dag.constant(0, "i64")
    if not (left.origin.scalar and right.origin.scalar) and dag.can("mul_wide", "i64", "i32", "i32"):
        return dag.op("mul_wide", left, right, type="i64")
    return dag.join([dag.integer("mul", left, right), dag.op("mulhu", left, right)], "i64")


def _shift(dag: Dag, op: str, value: Node, count: Node) -> Node:
    """A shift of several dwords. One by a variable count is a shift for each bit that the count may have."""
    type, bits = value.types[0], 32 * len(dag.dwords(value))
    constant = constant_of(count)
    if (constant is None or 0 < constant < 32) and constant_of(value) is None and dag.can(op, type, type, "i32"):
        return dag.op(op, value, count)
    if constant is not None:
        return value if constant == 0 else dag.join(shift_dwords(dag, op, dag.dwords(value), constant % bits), type)
    for step in (1 << n for n in range(bits.bit_length() - 1)):
        wanted = dag.compare("SETNE", dag.integer("and", count, step), dag.constant(0))
        value = dag.select(wanted, _shift(dag, op, value, dag.constant(step)), value)
    return value


def shift_dwords(dag: Dag, op: str, dwords: list[Node], count: int) -> list[Node]:
    if not count:
        return dwords
    above = dag.integer("sra", dwords[-1], 31) if op == "sra" else dag.constant(0)
    padded = [dag.constant(0)] * len(dwords) + dwords + [above] * len(dwords)
    first, bit = divmod(32 * len(dwords) + (-count if op == "shl" else count), 32)
    return [
        dag.integer("or", dag.integer("srl", padded[n], bit), dag.integer("shl", padded[n + 1], 32 - bit))
        if bit
        else padded[n]
        for n in range(first, first + len(dwords))
    ]
