"""The statements that take vectors and aggregates apart and put them together."""

from __future__ import annotations

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import parts_of, scalars_of
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import constant_of, is_undefined
from tdgen.backend.lower.scalars import integers
from tdgen.runtime import Node


def extract_element(context: Context, statement: Statement, vector: Value, index: Value) -> Value:
    if (known := _known_index(context, statement, index)) is not None:
        return [_element(context, vector, known)]
    chosen = vector[0]
    for position, element in enumerate(vector[1:], 1):
        chosen = context.dag.select(_is_at(context, statement, index, position), element, chosen)
    return [chosen]


def insert_element(context: Context, statement: Statement, vector: Value, new: Value, index: Value) -> Value:
    if (known := _known_index(context, statement, index)) is not None:
        return [new[0] if position == known else old for position, old in enumerate(vector)]
    return [context.dag.select(_is_at(context, statement, index, n), new[0], old) for n, old in enumerate(vector)]


def shuffle(context: Context, statement: Statement, left: Value, right: Value, mask: Value) -> Value:
    both = left + right
    indices = [len(both) if is_undefined(index) else context.constant([index], "a shuffle's mask") for index in mask]
    return [_element(context, both, index) for index in indices]


def extract_value(context: Context, statement: Statement, aggregate: Value) -> Value:
    return aggregate[_member(statement)]


def insert_value(context: Context, statement: Statement, aggregate: Value, member: Value) -> Value:
    changed = list(aggregate)
    changed[_member(statement)] = member
    return changed


def freeze(context: Context, statement: Statement, value: Value) -> Value:
    """Only what is undefined can change between two reads."""
    dag = context.dag
    settled = ([dag.constant(0) if is_undefined(dword) else dword for dword in dag.dwords(scalar)] for scalar in value)
    return [dag.join(dwords, scalar.types[0]) for dwords, scalar in zip(settled, value, strict=True)]


def _element(context: Context, vector: Value, index: int) -> Node:
    return vector[index] if index < len(vector) else context.dag.undefined(vector[0].types[0])


def _known_index(context: Context, statement: Statement, index: Value) -> int | None:
    known = constant_of(index[0])
    return None if known is None else known % (1 << context.bits(statement.operands[-1].type))


def _is_at(context: Context, statement: Statement, index: Value, position: int) -> Node:
    dag = context.dag
    number = integers.resize(dag, index[0], context.bits(statement.operands[-1].type), 32)
    return dag.compare("SETEQ", number, dag.constant(position))


def _member(statement: Statement) -> slice:
    """Which scalars of the aggregate a statement's indices name."""
    type, start = statement.operands[0].type, 0
    for index in statement.indices:
        start += sum(len(scalars_of(part)) for part in parts_of(type)[:index])
        type = parts_of(type)[index]
    return slice(start, start + len(scalars_of(type)))
