"""The intrinsics that concern the wave as a whole, and that take or give a condition or a value of any type."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import I1, Float, Integer, Type
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import WHOLE_QUADS
from tdgen.backend.lower.scalars import floats, integers
from tdgen.backend.lower.scalars.bits import as_boolean, as_condition, pack_dword
from tdgen.backend.machine import FENCE, LIVE_PIXELS
from tdgen.runtime import Node

# By the numbers that LLVM gives them.
_FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true"
_PREDICATES = {
    Float: dict(enumerate(_FLOAT_PREDICATES.split())),
    Integer: dict(enumerate(["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"], 32)),
}


class WaveIntrinsic(NamedTuple):
    lower: Callable[..., Value]
    arguments: int
    uniform: bool | None = False
    """None if its operands decide."""
    effect: bool = False


def _expect(context: Context, statement: Statement, holds: bool) -> None:
    if not holds:
        raise context.invalid(f"this is not the signature of {statement.detail[:100]}")


def _active(context: Context, type: Type, statement: Statement, boolean: Value) -> Node:
    """A condition as a mask in which the lanes that are not active have 0."""
    _expect(context, statement, type == I1)
    return context.dag.read(context.dag.node("mask_active", "i1", [as_condition(context.dag, boolean[0])]))


def _as_integer(context: Context, statement: Statement, mask: Node) -> Value:
    _expect(context, statement, statement.type in (Integer(32), Integer(64)))
    dag, bits = context.dag, 32 * context.target.mask_width
    number = dag.read(dag.machine("COPY", f"i{bits}", [mask], uniform=True, scalar=True))
    return [integers.resize(dag, number, bits, context.bits(statement.type))]


def _ballot(context: Context, statement: Statement, boolean: Value) -> Value:
    return _as_integer(context, statement, _active(context, statement.operands[0].type, statement, boolean))


def _compare(kind: type, context: Context, statement: Statement, left: Value, right: Value, code: Value) -> Value:
    dag, type = context.dag, statement.operands[0].type
    predicate = _PREDICATES[kind].get(context.constant(code, "the predicate"), "")
    _expect(context, statement, isinstance(type, kind) and type == statement.operands[1].type and bool(predicate))
    if kind is Float:
        boolean = floats.compare(dag, predicate, context.bits(type), left[0], right[0])
    else:
        boolean = as_boolean(dag, integers.compare(dag, predicate, context.bits(type), left[0], right[0]))
    return _as_integer(context, statement, _active(context, I1, statement, [boolean]))


def _any_in_quad(context: Context, statement: Statement, boolean: Value) -> Value:
    _expect(context, statement, statement.type == I1)
    mask = _active(context, statement.operands[0].type, statement, boolean)
    return [as_boolean(context.dag, context.dag.op("mask_whole_quads", mask))]


def _live_pixels(context: Context, statement: Statement) -> Value:
    _expect(context, statement, statement.type == I1)
    return [as_boolean(context.dag, context.dag.read(context.dag.machine(LIVE_PIXELS.name, "i1")))]


def _in_whole_quads(context: Context, statement: Statement, value: Value) -> Value:
    _expect(context, statement, statement.type == statement.operands[0].type)
    dag = context.dag
    dwords = [dag.read(dag.machine(WHOLE_QUADS, "i32", [dword])) for dword in context.pack(value, statement.type)]
    return context.unpack(dwords, statement.type)


def _barrier(context: Context, statement: Statement) -> Value:
    """Some GPUs cannot recover from a fault in an access that is under way at a barrier."""
    context.dag.effect(context.dag.machine(FENCE.name, None))
    context.dag.effect(context.dag.node("llvm.amdgcn.s.barrier", None, []))
    return []


def _send(context: Context, statement: Statement, message: Value, index: Value) -> Value:
    """A message may say that what the wave has stored is ready."""
    dag = context.dag
    dag.effect(dag.machine(FENCE.name, None))
    dag.effect(dag.node(statement.detail, None, [dag.immediate(context.constant(message, "the message")), *index]))
    return []


def _trap(context: Context, statement: Statement) -> Value:
    """Without a handler, the instruction would do nothing."""
    if not context.interface.platform.Describes:
        raise context.unsupported("on a platform with no trap handler, llvm.trap")
    context.dag.effect(context.dag.node("llvm.trap", None, []))
    return []


def _keep_order(context: Context, statement: Statement, *_: Value) -> Value:
    """A wave's lanes run together, and its instructions stay in order. It must only read memory afresh."""
    context.dag.forget_memory()
    return []


def _wave_size(context: Context, statement: Statement) -> Value:
    _expect(context, statement, statement.type == Integer(32))
    return [context.dag.constant(32 * context.target.mask_width)]


def _resource(
    context: Context, statement: Statement, base: Value, stride: Value, records: Value, flags: Value
) -> Value:
    """A 48-bit address and a 16-bit stride, then the two other dwords as they are given."""
    types = [statement.type, *(operand.type for operand in statement.operands)]
    _expect(context, statement, list(map(context.byte_count, types)) == [16, 8, 2, 4, 4] and len(base + stride) == 2)
    low, high = context.dag.dwords(base[0])
    dwords = [low, pack_dword(context.dag, [(high, 16), (stride[0], 16)])]
    return context.unpack(dwords + context.pack(records, types[3]) + context.pack(flags, types[4]), statement.type)


INTRINSICS = {
    f"llvm.amdgcn.{name}": intrinsic
    for name, intrinsic in {
        "ballot": WaveIntrinsic(_ballot, 1, uniform=True),
        "icmp": WaveIntrinsic(partial(_compare, Integer), 3, uniform=True),
        "fcmp": WaveIntrinsic(partial(_compare, Float), 3, uniform=True),
        "wqm.vote": WaveIntrinsic(_any_in_quad, 1),
        "ps.live": WaveIntrinsic(_live_pixels, 0),
        "live.mask": WaveIntrinsic(_live_pixels, 0),
        "wqm": WaveIntrinsic(_in_whole_quads, 1),
        "softwqm": WaveIntrinsic(_in_whole_quads, 1),
        "s.barrier": WaveIntrinsic(_barrier, 0, effect=True),
        "s.sendmsg": WaveIntrinsic(_send, 2, effect=True),
        "s.sendmsghalt": WaveIntrinsic(_send, 2, effect=True),
        "wave.barrier": WaveIntrinsic(_keep_order, 0, effect=True),
        "sched.barrier": WaveIntrinsic(_keep_order, 1, effect=True),
        "wavefrontsize": WaveIntrinsic(_wave_size, 0, uniform=True),
        "make.buffer.rsrc": WaveIntrinsic(_resource, 4, uniform=None),
    }.items()
} | {"llvm.trap": WaveIntrinsic(_trap, 0, effect=True)}
