"""Lowers a whole function, statement by statement."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tdgen.backend.ir import module
from tdgen.backend.ir.module import Function, Local, Operand, Statement
from tdgen.backend.ir.statements import CASTS, FLOAT_OPCODES, INTEGER_OPCODES
from tdgen.backend.ir.types import scalars_of
from tdgen.backend.lower import arithmetic, calls, convention, members, memory
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import Dag
from tdgen.backend.machine import Bank, Register
from tdgen.backend.target import Target
from tdgen.base.limits import Limits
from tdgen.base.source import Span
from tdgen.runtime import Node

# Each takes the context, the statement and the values of its operands.
_LOWERINGS: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(INTEGER_OPCODES, arithmetic.integer_binary),
    **dict.fromkeys(FLOAT_OPCODES, arithmetic.float_binary),
    **dict.fromkeys(CASTS, arithmetic.cast),
    "fneg": arithmetic.negation,
    "icmp": arithmetic.comparison,
    "fcmp": arithmetic.comparison,
    "select": arithmetic.selection,
    "freeze": members.freeze,
    "extractelement": members.extract_element,
    "insertelement": members.insert_element,
    "shufflevector": members.shuffle,
    "extractvalue": members.extract_value,
    "insertvalue": members.insert_value,
    "getelementptr": memory.element_pointer,
    "load": memory.load,
    "store": memory.store,
    "atomicrmw": memory.atomic,
    "cmpxchg": memory.atomic,
    "call": calls.call,
}
_WITH_EFFECTS = ("ret", "store", "atomicrmw", "cmpxchg")


class Lowered(NamedTuple):
    live_in: list[Register]
    block: list[Node]
    results: dict[Bank, list[Node]]
    span: Span
    """The `ret`."""


def lower(function: Function, target: Target, limits: Limits) -> Lowered:
    dag = Dag(target.dword_indices, limits, function.span)
    context = Context(target, dag, _users(function, target))
    values, live_in = convention.receive_arguments(context, function)

    def value_of(operand: Operand) -> Value:
        match operand:
            case Local():
                return values[operand.name]
            case module.Constant():
                return [dag.constant(operand.bits, context.node_type(type)) for type in scalars_of(operand.type)]
            case module.Undefined():
                return [dag.undefined(context.node_type(type)) for type in scalars_of(operand.type)]
            case module.Aggregate():
                return [scalar for member in operand.members for scalar in value_of(member)]
            case module.Variable():
                return memory.variable_address(context, operand)
            case Statement():
                inputs = list(map(value_of, operand.operands))
                dag.spend(sum(len(value) for value in inputs if len(value) > 1))
                return _LOWERINGS[operand.opcode](context, operand, *inputs)

    *statements, ret = function.body
    for statement in statements:
        dag.span = statement.span
        values[statement.name or ""] = value_of(statement)
    dag.span = ret.span
    results = convention.return_results(context, function, value_of(ret.operands[0]) if ret.operands else [])
    return Lowered(live_in, dag.block(node for bank in results.values() for node in bank), results, ret.span)


def _users(function: Function, target: Target) -> dict[str, list[Statement]]:
    users: dict[str, list[Statement]] = {}
    for statement in reversed(function.body):
        has_effects = statement.opcode in _WITH_EFFECTS or "volatile" in statement.flags
        if (
            statement.name in users
            or has_effects
            or (statement.opcode == "call" and calls.may_write(target, statement))
        ):
            for operand in statement.operands:
                if isinstance(operand, Local):
                    users.setdefault(operand.name, []).append(statement)
    return users
