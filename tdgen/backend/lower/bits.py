"""Scalars of less than a dword, and how values of any type are packed into dwords.

An `i1`, `i8`, `i16` or `half` is held in the low bits of an `i32`. The bits above it are unspecified.
"""

from __future__ import annotations

from collections.abc import Sequence

from tdgen.backend.lower.dag import Dag, constant_of, is_undefined, operands_of, upper_bound
from tdgen.runtime import Node


def zero_extend(dag: Dag, value: Node, bits: int) -> Node:
    mask = (1 << bits) - 1
    return value if bits >= 32 or upper_bound(value) <= mask else dag.integer("and", value, mask)


def sign_extend(dag: Dag, value: Node, bits: int) -> Node:
    loaded = value.memory
    if bits >= 32 or (loaded is not None and (loaded.extension, loaded.type) == ("sign", f"i{bits}")):
        return value
    return dag.integer("sra", dag.integer("shl", value, 32 - bits), 32 - bits)


def extend(dag: Dag, value: Node, bits: int, *, signed: bool) -> Node:
    return (sign_extend if signed else zero_extend)(dag, value, bits)


def as_boolean(dag: Dag, condition: Node) -> Node:
    """A comparison as the IR's `i1`."""
    return dag.select(condition, dag.constant(1), dag.constant(0))


def as_condition(dag: Dag, boolean: Node) -> Node:
    """The IR's `i1` as something to select by."""
    if boolean.op == "select" and [constant_of(value) for value in operands_of(boolean)[1:]] == [1, 0]:
        return operands_of(boolean)[0]
    return dag.compare("SETNE", zero_extend(dag, boolean, 1), dag.constant(0))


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
        return [dag.join(dwords[n : n + width], type) for n in range(0, len(dwords), width)]
    return [
        dword if is_undefined(dword) else dag.integer("srl", dword, start)
        for dword in dwords
        for start in range(0, 32, bits)
    ]
