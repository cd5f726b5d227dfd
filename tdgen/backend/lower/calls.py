"""Calls of intrinsics. Most become a node of the same name, and all that is known of them is in the tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from tdgen.backend.errors import unsupported
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import HALF, I1, VOID, Scalar, Struct, Type, element_of
from tdgen.backend.lower import arithmetic, buffers, compound, images, kernel, wave
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import all_uniform, run_of
from tdgen.backend.lower.scalars import floats
from tdgen.backend.target import Target
from tdgen.base.wording import suggest
from tdgen.runtime import Node, Operator

_TYPE_SUFFIX = re.compile(r"(v\d+)?[ifp]\d+(i8|i32)?|sl_\w+|")  # Older IR may end a name at its dot.
_MOST_TYPE_SUFFIXES = 8
_REMARKS = ("llvm.assume", "llvm.donothing", "llvm.dbg.", "llvm.lifetime.", "llvm.experimental.noalias.")
_KILLS = ("llvm.amdgcn.kill", "llvm.amdgcn.wqm.demote")


def call(context: Context, statement: Statement, *arguments: Value) -> Value:
    if statement.detail.startswith(_REMARKS) and statement.type == VOID:
        return []
    target = context.target
    for name in _names(statement.detail):
        if name in arithmetic.INTRINSICS:
            return arithmetic.intrinsic(context, statement, name, list(arguments))
        if name in compound.INTRINSICS:
            return compound.INTRINSICS[name](context, statement, *arguments)
        if name in target.launch_values or name == kernel.HIDDEN_ARGUMENTS:
            return kernel.launch_value(context, statement, name)
        if name in wave.INTRINSICS and isinstance(target, Gcn):
            return wave.INTRINSICS[name].lower(context, statement, *_checked(context, statement, name, arguments))
        if name in target.intrinsics:
            return _target_intrinsic(context, statement, target.intrinsics[name], arguments)
        if isinstance(target, Gcn) and (image := target.images.intrinsic(name)):
            return images.lower(context, statement, target.images, *image, list(arguments))
    nearest = suggest(
        name[:100],
        [*target.intrinsics, *target.launch_values, *arithmetic.INTRINSICS, *compound.INTRINSICS, *wave.INTRINSICS],
    )
    raise unsupported(f"on {target.gpu}, the intrinsic '{name[:100]}'", statement.span, nearest)


def _checked(context: Context, statement: Statement, name: str, arguments: tuple[Value, ...]) -> tuple[Value, ...]:
    if len(arguments) != wave.INTRINSICS[name].arguments or (statement.type == VOID) != wave.INTRINSICS[name].effect:
        raise context.invalid(f"this is not the signature of {name}")
    return arguments


def is_kill(statement: Statement) -> bool:
    return statement.detail in _KILLS and [operand.type for operand in statement.operands] == [I1]


def uniformity(target: Target, statement: Statement) -> bool | None:
    """Whether a call's result is the same in all lanes, or None if its operands decide."""
    for name in _names(statement.detail):
        if name in arithmetic.INTRINSICS or name in compound.INTRINSICS:
            return None
        if name in target.launch_values or name == kernel.HIDDEN_ARGUMENTS:
            return name == kernel.HIDDEN_ARGUMENTS or not target.launch_values[name].PerLane
        if name in wave.INTRINSICS:
            return wave.INTRINSICS[name].uniform
        if name in target.intrinsics:
            always = target.uniformity.get(target.intrinsics[name].opcode)
            return False if always is None else always or None
    return False


def may_write(target: Target, statement: Statement) -> bool:
    """Whether a call must be made even if nothing uses its result."""
    for name in _names(statement.detail):
        if name in compound.TRANSFERS:
            return True
        if name in wave.INTRINSICS:
            return wave.INTRINSICS[name].effect
        if name in target.intrinsics:
            return _has_effects(target.intrinsics[name])
        if isinstance(target, Gcn) and (image := target.images.intrinsic(name)):
            return statement.type == VOID or bool(image[0].Atomic)
    return False


def _names(callee: str) -> Iterator[str]:
    """The name as it is written, then with one type after another taken off its end."""
    yield callee
    for _step in range(_MOST_TYPE_SUFFIXES):
        callee, _, suffix = callee.rpartition(".")
        if not callee or not _TYPE_SUFFIX.fullmatch(suffix):
            return
        yield callee


def _has_effects(operator: Operator) -> bool:
    return operator.chain and (operator.may_store or not operator.may_load)


def _target_intrinsic(
    context: Context, statement: Statement, operator: Operator, arguments: tuple[Value, ...]
) -> Value:
    dag = context.dag
    if context.target.uniformity.get(operator.opcode) and arguments and statement.operands[0].type == statement.type:
        return _by_dwords(context, statement, operator, arguments)
    operands = [
        dag.immediate(context.constant(value, f"argument {number + 1} of {operator.opcode}"))
        if number in operator.immediates
        else _operand(context, value, operand.type)
        for number, (value, operand) in enumerate(zip(arguments, statement.operands, strict=True))
    ]
    if row := context.target.buffer_intrinsics.get(operator.name):
        for data in statement.type.members[:1] if isinstance(statement.type, Struct) else {statement.type} - {VOID}:
            _node_type(context, data)
        return buffers.lower(context, statement, operator, row, operands, arguments)
    type = None if statement.type == VOID else _node_type(context, statement.type)
    always = context.target.uniformity.get(operator.opcode)
    uniform = bool(always) or (always is not None and all_uniform(operands))
    node = dag.node(operator.opcode, type, operands, uniform=uniform, scalar=bool(always))
    node = dag.effect(node) if _has_effects(operator) else dag.read(node)
    if statement.type == HALF:
        return [floats.narrow(dag, node, 16)]
    return context.unpack(dag.dwords(node), statement.type) if type else []


def _by_dwords(context: Context, statement: Statement, operator: Operator, arguments: tuple[Value, ...]) -> Value:
    """One lane's value, of any type."""
    dag, rest = context.dag, [scalar for value in arguments[1:] for scalar in value]
    dwords = context.pack(arguments[0], statement.type)
    read = partial(dag.node, operator.opcode, "i32", uniform=True, scalar=True)
    # A scalar is every lane's, even one that is not active and would not get a copy.
    return context.unpack(
        [each if each.origin.scalar else dag.read(read([each, *rest])) for each in dwords], statement.type
    )


def _node_type(context: Context, type: Type) -> str:
    """To a pattern a half is a float, and a vector of any elements is a run of dwords."""
    if type == HALF:
        return "f32"
    if isinstance(type, Scalar) and context.bits(type) <= 64:
        return context.node_type(type)
    if not isinstance(element_of(type), Scalar) or context.dword_count(type) > len(context.target.dword_indices):
        raise context.unsupported(f"a value of type {type} in this call")
    return run_of(context.dword_count(type))


def _operand(context: Context, value: Value, type: Type) -> Node:
    node_type = _node_type(context, type)
    if type == HALF:
        return floats.widen(context.dag, value[0], 16)
    if isinstance(type, Scalar) and value[0].types == (node_type,):
        return value[0]
    return context.dag.join(context.pack(value, type), node_type)
