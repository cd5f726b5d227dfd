"""Scalars of less than a dword, and how values of any type are packed into dwords.

An `i1`, `i8`, `i16` or `half` is held in the low bits of an `i32`. An `i48` is held in an `i64`, and so on. The bits
above it are unspecified.
"""

from __future__ import annotations

from collections.abc import Sequence

from tdgen.backend.lower.dag import Dag, constant_of, is_undefined, operands_of, upper_bound
from tdgen.runtime import Node


def held_bits(bits: int) -> int:
    return max(32, 1 << (bits - 1).bit_length())


def zero_extend(dag: Dag, value: Node, bits: int) -> Node:
    if bits >= 32:
        return _extend_wide(dag, value, bits, signed=False)
    mask = (1 << bits) - 1
    return value if upper_bound(value) <= mask else dag.integer("and", value, mask)


def sign_extend(dag: Dag, value: Node, bits: int) -> Node:
    if bits >= 32:
        return _extend_wide(dag, value, bits, signed=True)
    loaded = value.memory
    if loaded is not None and (loaded.extension, loaded.type) == ("sign", f"i{bits}"):
        return value
    if bits == 1 and (condition := _condition_in(value)):
        return dag.select(condition, dag.constant(-1), dag.constant(0))
    return dag.integer("sra", dag.integer("shl", value, 32 - bits), 32 - bits)


def _extend_wide(dag: Dag, value: Node, bits: int, *, signed: bool) -> Node:
    if bits == held_bits(bits):
        return value
    *low, top = dag.dwords(value)[: -(-bits // 32)]
    top = extend(dag, top, bits - 32 * len(low), signed=signed)
    above = dag.integer("sra", top, 31) if signed else dag.constant(0)
    return dag.join(
        [*low, top, above][: held_bits(bits) // 32] + [above] * (held_bits(bits) // 32 - len(low) - 2), value.types[0]
    )


def extend(dag: Dag, value: Node, bits: int, *, signed: bool) -> Node:
    return (sign_extend if signed else zero_extend)(dag, value, bits)


def as_boolean(dag: Dag, condition: Node) -> Node:
    """A comparison as the IR's `i1`."""
    return dag.select(condition, dag.constant(1), dag.constant(0))


def _condition_in(boolean: Node) -> Node | None:
    is_one = boolean.op == "select" and [constant_of(value) for value in operands_of(boolean)[1:]] == [1, 0]
    return operands_of(boolean)[0] if is_one else None


def as_condition(dag: Dag, boolean: Node) -> Node:
    """The IR's `i1` as something to select or branch by."""
    return _condition_in(boolean) or dag.compare("SETNE", zero_extend(dag, boolean, 1), dag.constant(0))


def logic(dag: Dag, op: str, left: Node, right: Node) -> Node:
    """`and`, `or` or `xor` of two `i1`s. Conditions are masks, which one instruction combines for all lanes."""
    first, second = _condition_in(left), _condition_in(right)
    if first and dag.can("mask_not", "i1", "i1"):
        if second:
            return as_boolean(dag, dag.op(op, first, second))
        if op == "xor" and (constant_of(right) or 0) & 1:
            return as_boolean(dag, dag.op("mask_not", first))
        if op == "and" and (constant_of(right) or 0) & 1:
            return left
    return dag.integer(op, left, right)


def pack(dag: Dag, scalars: Sequence[Node], bits: int) -> list[Node]:
    """The dwords that hold scalars of this many bits side by side, the first in the lowest bits."""
    if bits >= 32:
        return [dword for scalar in scalars for dword in dag.dwords(scalar)]
    count = 32 // bits
    return [pack_dword(dag, [(part, bits) for part in scalars[n : n + count]]) for n in range(0, len(scalars), count)]


def pack_dword(dag: Dag, fields: Sequence[tuple[Node, int]]) -> Node:
    """One dword from values and their widths. Fields that already lie side by side in one are left there."""
    dword, start = fields[0]
    for value, bits in fields[1:]:
        if not is_undefined(value) and not _is_shifted(value, dword, start):
            dword = dag.integer("or", zero_extend(dag, dword, start), dag.integer("shl", value, start))
        start += bits
    return dword


def _is_shifted(value: Node, source: Node, count: int) -> bool:
    return value.op == "srl" and value.operands[0] is source and constant_of(operands_of(value)[1]) == count


def unpack(dag: Dag, dwords: Sequence[Node], bits: int, type: str) -> list[Node]:
    """All the scalars that `pack` would have made these dwords of."""
    if bits >= 32:
        width = bits // 32
        padded = [*dwords, *[dag.undefined()] * (-len(dwords) % width)]
        return [dag.join(padded[n : n + width], type) for n in range(0, len(dwords), width)]
    return [
        dword if is_undefined(dword) else dag.integer("srl", dword, start)
        for dword in dwords
        for start in range(0, 32, bits)
    ]
