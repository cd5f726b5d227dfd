"""Atomic accesses and fences.

To release is to wait until all earlier accesses are done. To acquire is to wait as well, and then to empty the caches
that the others in the scope do not share.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import Float, Type, element_of
from tdgen.backend.lower import memory
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.scalars import integers
from tdgen.backend.lower.scalars.bits import as_boolean
from tdgen.backend.machine import FENCE
from tdgen.backend.target import Row

ACQUIRING = frozenset({"acquire", "acq_rel", "seq_cst"})
_RELEASING = frozenset({"release", "acq_rel", "seq_cst"})
_NODES = {"xchg": "atomic_swap", "cmpxchg": "atomic_cmp_swap"}


def fence(context: Context, statement: Statement) -> Value:
    _order(context, _scope(context, statement, local=False), acquires=bool(statement.flags & ACQUIRING))
    return []


def load(context: Context, statement: Statement, pointer: Value) -> Value:
    if "atomic" not in statement.flags:
        return memory.load(context, statement, pointer)
    place = _whole(context, statement, pointer, statement.type)
    with _ordered(place):
        return memory.load(context, statement, pointer, _scope(context, statement, local=place.is_local).Bypass)


def store(context: Context, statement: Statement, pointer: Value, value: Value) -> Value:
    if "atomic" not in statement.flags:
        return memory.store(context, statement, pointer, value)
    with _ordered(_whole(context, statement, pointer, statement.operands[1].type)):
        return memory.store(context, statement, pointer, value)


def update(context: Context, statement: Statement, pointer: Value, *values: Value) -> Value:
    """`atomicrmw` and `cmpxchg`."""
    dag, operation, type = context.dag, statement.detail, statement.operands[1].type
    place, bits = _whole(context, statement, pointer, type), context.bits(type)
    if bits < 32:
        raise context.unsupported(f"an atomic update of {type}")
    node_type = f"f{bits}" if isinstance(type, Float) and operation != "xchg" else f"i{bits}"
    operands = [place.address, *(dag.cast(value[0], node_type) for value in values)]
    op = _NODES.get(operation, f"atomic_load_{operation}")
    with _ordered(place):
        node = dag.effect(dag.node(op, node_type, operands, place.memory(node_type), anywhere=place.anywhere))
    old = dag.cast(node, context.node_type(type))
    if statement.opcode == "cmpxchg":
        return [old, as_boolean(dag, integers.compare(dag, "eq", bits, old, values[0][0]))]
    return [old]


def _whole(context: Context, statement: Statement, pointer: Value, type: Type) -> memory.Place:
    """The place of an access that one instruction can make."""
    place, size = memory.place_of(context, statement, pointer, type), context.byte_count(type)
    if element_of(type) != type or size not in (1, 2, 4, 8) or place.alignment < size:
        raise context.unsupported(f"an atomic access to {type} at alignment {place.alignment}")
    return place


@contextmanager
def _ordered(place: memory.Place) -> Iterator[None]:
    context, statement = place.context, place.statement
    if statement.flags & _RELEASING:
        _order(context, _scope(context, statement, local=place.is_local), acquires=False)
    yield
    if statement.flags & ACQUIRING and statement.opcode != "store":
        _order(context, _scope(context, statement, local=place.is_local), acquires=True)


def _scope(context: Context, statement: Statement, *, local: bool) -> Row:
    """No one outside the work-group sees local memory. Scopes for one address space are taken as for all."""
    scopes, name = context.target.scopes, statement.scope.removesuffix("one-as").removesuffix("-")
    if (
        local
        and "workgroup" in scopes
        and (name == "" or scopes.get(name, scopes["workgroup"]).Rank > scopes["workgroup"].Rank)
    ):
        name = "workgroup"
    if name not in scopes:
        raise context.unsupported(f"on {context.target.gpu}, an ordering in the scope '{name[:40] or 'system'}'")
    return scopes[name]


def _order(context: Context, scope: Row, *, acquires: bool) -> None:
    dag = context.dag
    dag.forget_memory()
    for op in [FENCE.name] * scope.Waits + [*scope.Invalidates] * acquires:
        dag.effect(dag.machine(op, None))
