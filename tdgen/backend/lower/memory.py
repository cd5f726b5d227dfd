"""Addresses, loads, stores and atomic updates."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

from tdgen.backend.ir.module import Statement, Variable
from tdgen.backend.ir.statements import ORDERINGS
from tdgen.backend.ir.types import Array, Float, Integer, Pointer, Struct, Type, Vector, parts_of, scalars_of
from tdgen.backend.lower import integers
from tdgen.backend.lower.bits import as_boolean, pack_dword, zero_extend
from tdgen.backend.lower.context import Context, Value, round_up
from tdgen.backend.lower.dag import Dag, all_uniform, run_of
from tdgen.runtime import Memory, Node

_ACCESS_SIZES = (64, 32, 16, 12, 8, 4, 2, 1)
_EXTENSIONS = {frozenset({"sext"}): "sign", frozenset({"zext"}): "zero"}
_ATOMIC_NODES = {"xchg": "atomic_swap", "cmpxchg": "atomic_cmp_swap"}
_STRONG_ORDERINGS = ORDERINGS - {"unordered", "monotonic"}


def variable_address(context: Context, variable: Variable) -> Value:
    """Variables are laid out in local memory in the order of their first use."""
    space = context.address_space(cast(Pointer, variable.type))
    if not space.VariableBytes:
        raise context.unsupported(f"the variable '@{variable.name}', which is not in local memory,")
    if variable.name not in context.variables:
        last = next(reversed(context.variables.values()), range(0))
        start = round_up(last.stop, variable.align or context.alignment(variable.content))
        context.variables[variable.name] = range(start, start + context.stride(variable.content))
        if context.variables[variable.name].stop > space.VariableBytes:
            raise context.invalid(f"'@{variable.name}' does not fit in {space.VariableBytes} bytes of local memory")
    return [context.dag.constant(context.variables[variable.name].start)]


def element_pointer(context: Context, statement: Statement, pointer: Value, *indices: Value) -> Value:
    dag, bits, address = context.dag, context.bits(statement.type), pointer[0]
    type: Type = Array(0, statement.pointee)
    for operand, index in zip(statement.operands[1:], indices, strict=True):
        if isinstance(type, Struct):
            member = context.constant(index, "the index of a structure's member")
            if member >= len(type.members):
                raise context.invalid(f"{type} has no member {member}")
            offset, type = dag.constant(context.offsets(type)[member], f"i{bits}"), type.members[member]
        elif isinstance(type, Array | Vector):
            type = type.element
            count = integers.resize(dag, index[0], context.bits(operand.type), bits, signed=True)
            offset = integers.binary(context, "mul", bits, count, dag.constant(context.stride(type), f"i{bits}"))
        else:
            raise context.invalid(f"{type} has no members to index")
        address = integers.binary(context, "add", bits, address, offset)
    return [address]


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a statement reads or writes, or some bytes past that."""

    context: Context
    statement: Statement
    address: Node
    alignment: int

    @property
    def pointer(self) -> Pointer:
        return cast(Pointer, self.statement.operands[0].type)

    def plus(self, offset: int) -> _Place:
        both = self.alignment | offset
        return _Place(self.context, self.statement, self.context.dag.integer("add", self.address, offset), both & -both)

    def memory(self, type: str, extension: str | None = None) -> Memory:
        return Memory(type, self.pointer.address_space, extension, self.alignment)

    def members(self, type: Struct | Array) -> Iterator[tuple[Type, _Place]]:
        if isinstance(type, Struct):
            offsets = self.context.offsets(type)
        else:
            offsets = [index * self.context.stride(type.element) for index in range(type.count)]
        return zip(parts_of(type), map(self.plus, offsets), strict=False)

    def cover(self, total: int, access: Callable[[int, int], Node]) -> Iterator[tuple[Node, int]]:
        """Splits `total` bytes into the widest `access(offset, size)` nodes that some pattern takes."""
        offset = 0
        while offset < total:
            sizes = [size for size in _ACCESS_SIZES if size <= total - offset and offset % min(size, 4) == 0]
            for size in sizes:
                if self.context.target.selector.match(node := access(offset, size)):
                    break
            else:
                raise self.context.unsupported(f"a {self.statement.opcode} through a {self.pointer}")
            yield node, size
            offset += size


def _place(context: Context, statement: Statement, pointer: Value, type: Type) -> _Place:
    place = _Place(context, statement, pointer[0], statement.align or context.alignment(type))
    if context.bits(place.pointer) > 64:
        raise context.unsupported(f"'{statement.opcode}' through a {place.pointer}")
    if statement.flags & ORDERINGS and statement.opcode in ("load", "store"):
        raise context.unsupported(f"an atomic {statement.opcode}")
    return place


def type_in_memory(size: int) -> str:
    return run_of(size // 4) if size >= 4 else f"i{8 * size}"


def load(context: Context, statement: Statement, pointer: Value) -> Value:
    return _load(_place(context, statement, pointer, statement.type), statement.type)


def _load(place: _Place, type: Type) -> Value:
    context, dag = place.context, place.context.dag
    if isinstance(type, Struct | Array):
        return [scalar for member, at in place.members(type) for scalar in _load(at, member)]
    volatile, space = "volatile" in place.statement.flags, context.address_space(place.pointer)
    # A uniform load may go through the scalar cache, which does not see this shader's own stores.
    unchanged = space.IsConstant or not dag.writes
    uniform = all_uniform([place.address]) and unchanged and not volatile

    def access(offset: int, size: int) -> Node:
        at = place.plus(offset)
        extension = None if size >= 4 else extension_for(context, place.statement, size)
        memory = at.memory(type_in_memory(size), extension)
        return dag.node("ld", run_of(max(size // 4, 1)), [at.address], memory, uniform=uniform)

    total = context.byte_count(type)
    # Not every unit can load three dwords. Well aligned, a fourth lies on the same page.
    may_widen = total == 12 and place.alignment >= 8 and not (volatile or space.VariableBytes)
    if may_widen and (uniform or not context.target.selector.match(access(0, total))):
        total = 16
    pieces = [(dag.volatile(node) if volatile else dag.read(node), size) for node, size in place.cover(total, access)]
    return context.unpack(_as_dwords(dag, pieces), type)


def _as_dwords(dag: Dag, pieces: list[tuple[Node, int]]) -> list[Node]:
    """Loads and their sizes in bytes, put together."""
    dwords: list[Node] = []
    fields: list[tuple[Node, int]] = []
    for loaded, size in pieces:
        if size >= 4:
            dwords += dag.dwords(loaded)
        else:
            fields.append((loaded, 8 * size))
        if sum(bits for _, bits in fields) == 32:
            dwords, fields = [*dwords, pack_dword(dag, fields)], []
    return [*dwords, pack_dword(dag, fields)] if fields else dwords


def extension_for(context: Context, statement: Statement, size: int) -> str:
    """A narrow load extends its result in the way that all its users would."""
    users = frozenset(user.opcode for user in context.users.get(statement.name or "", ()))
    return _EXTENSIONS.get(users, "any") if statement.type == Integer(8 * size) else "any"


def store(context: Context, statement: Statement, pointer: Value, value: Value) -> Value:
    type = statement.operands[1].type
    _store(_place(context, statement, pointer, type), type, iter(value))
    return []


def _store(place: _Place, type: Type, scalars: Iterator[Node]) -> None:
    context, dag = place.context, place.context.dag
    if isinstance(type, Struct | Array):
        for member, at in place.members(type):
            _store(at, member, scalars)
        return
    value = [next(scalars) for _ in scalars_of(type)]
    if isinstance(type, Integer) and type.bits % 8:
        value = [zero_extend(dag, value[0], type.bits)]
    dwords = context.pack(value, type)

    def access(offset: int, size: int) -> Node:
        at, first = place.plus(offset), offset // 4
        data = dag.join(dwords[first : first + size // 4]) if size >= 4 else dwords[first]
        data = dag.integer("srl", data, 8 * (offset % 4)) if offset % 4 else data
        return dag.node("st", None, [data, at.address], at.memory(type_in_memory(size)))

    for node, _ in place.cover(context.byte_count(type), access):
        dag.volatile(node) if "volatile" in place.statement.flags else dag.effect(node)


def atomic(context: Context, statement: Statement, pointer: Value, *values: Value) -> Value:
    """`atomicrmw` and `cmpxchg`."""
    dag, operation, type = context.dag, statement.detail, statement.operands[1].type
    place, bits = _place(context, statement, pointer, type), context.bits(type)
    if bits < 32 or place.alignment < bits // 8:
        raise context.unsupported(f"an atomic update of {type} at alignment {place.alignment}")
    ordered = bool(statement.flags & _STRONG_ORDERINGS)
    if ordered and not context.address_space(place.pointer).VariableBytes:
        raise context.unsupported("an ordering stronger than 'monotonic' outside local memory")
    node_type = f"f{bits}" if isinstance(type, Float) and operation != "xchg" else f"i{bits}"
    operands = [place.address, *(dag.cast(value[0], node_type) for value in values)]
    op = _ATOMIC_NODES.get(operation, f"atomic_load_{operation}")
    node = dag.node(op, node_type, operands, place.memory(node_type))
    node.origin = node.origin._replace(ordered=ordered)
    old = dag.cast(dag.effect(node), context.node_type(type))
    if statement.opcode == "cmpxchg":
        return [old, as_boolean(dag, integers.compare(dag, "eq", bits, old, values[0][0]))]
    return [old]
