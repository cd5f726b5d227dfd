"""Floating-point arithmetic on one scalar.

A half is computed as a float and rounded back. A float has over twice its digits, so rounding twice changes nothing.
"""

from __future__ import annotations

from tdgen.backend.lower.bits import as_boolean
from tdgen.backend.lower.context import Context
from tdgen.backend.lower.dag import Dag
from tdgen.runtime import Node

_ONE_AS_DOUBLE = 0x3FF << 52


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
        divide = _divide_roughly if flags & {"fast", "afn"} else _divide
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
    inverse = dag.op("fma", dag.op("fma", minus_bottom, inverse, dag.constant(_ONE_AS_DOUBLE, "f64")), inverse, inverse)
    quotient = dag.op("fmul", top, inverse)
    quotient = dag.op("fma", dag.op("fma", minus_bottom, quotient, top), inverse, quotient)
    return dag.op("llvm.amdgcn.div.fixup", dag.op("fpround", quotient, type="f32"), divisor, dividend)
