"""Variables, addresses, loads and stores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

from tdgen.backend.ir.module import Local, Statement, Variable
from tdgen.backend.ir.types import Array, Integer, Pointer, Struct, Type, Vector, element_of, parts_of, scalars_of
from tdgen.backend.lower.attributes import number_attribute
from tdgen.backend.lower.context import Context, Value, round_up
from tdgen.backend.lower.dag import DWORD, Dag, all_uniform, constant_of, run_of, split_constant, upper_bound
from tdgen.backend.lower.scalars import integers
from tdgen.backend.lower.scalars.bits import pack_dword, zero_extend
from tdgen.runtime import Memory, Node

_ACCESS_SIZES = (64, 32, 16, 12, 8, 4, 2, 1)
_EXTENSIONS = {frozenset({"sext"}): "sign", frozenset({"zext"}): "zero"}
_UNCHANGED = frozenset({"!invariant.load", "!amdgpu.noclobber"})


def place_variables(context: Context) -> None:
    """Static variables lie in the order of their first use. The dynamic ones, which have no size, all follow them."""
    end, dynamic = number_attribute(context.function, "amdgpu-lds-size", 0), dict[str, int]()
    for variable in context.function.variables:
        space = context.target.address_spaces.get(cast(Pointer, variable.type).address_space)
        if space and space.VariableBytes:
            size, alignment = context.stride(variable.content), variable.align or context.alignment(variable.content)
            if variable.external and not size:
                dynamic[variable.name] = alignment
                continue
            context.variables[variable.name] = round_up(end, alignment)
            end = context.variables[variable.name] + size
            if end > space.VariableBytes:
                raise context.invalid(f"'@{variable.name}' does not fit in {space.VariableBytes} bytes of local memory")
    context.interface.local_bytes = round_up(end, max(dynamic.values(), default=1))
    context.variables |= dict.fromkeys(dynamic, context.interface.local_bytes)


def variable_address(context: Context, variable: Variable) -> Value:
    if variable.name not in context.variables:
        raise context.unsupported(f"the variable '@{variable.name}', which is not in local memory,")
    return [context.dag.constant(context.variables[variable.name])]


def cast_address(context: Context, statement: Statement, pointers: Value) -> Value:
    """Global and constant memory have the same addresses as they have in the flat address space."""
    source, result = statement.operands[0].type, statement.type
    wide = [_widen(context, pointer, cast(Pointer, element_of(source)))[0] for pointer in pointers]
    if context.bits(result) != 64 or any(pointer.types != ("i64",) for pointer in wide):
        raise context.unsupported(f"'addrspacecast' from {source} to {result}")
    return wide


def _widen(context: Context, address: Node, pointer: Pointer) -> tuple[Node, Pointer]:
    """A short pointer is the low half of one into another address space."""
    for row in context.target.table("ShortPointers"):
        if row.Number == pointer.address_space:
            high = number_attribute(context.function, "amdgpu-32bit-address-high-bits", 0)
            return context.dag.join([address, context.dag.constant(high)], "i64"), Pointer(row.Within)
    return address, pointer


def element_pointer(context: Context, statement: Statement, pointer: Value, *indices: Value) -> Value:
    if isinstance(base := statement.operands[0], Local) and base.name in context.read_only and statement.name:
        context.read_only.add(statement.name)
    count = len(scalars_of(statement.type))
    columns = (value * count if len(value) == 1 else value for value in (pointer, *indices))
    return [_element_address(context, statement, *scalars) for scalars in zip(*columns, strict=True)]


def _element_address(context: Context, statement: Statement, pointer: Node, *indices: Node) -> Node:
    """The constants are added last, where an instruction's offset can take them."""
    dag, bits, (address, constant) = context.dag, context.bits(statement.type), split_constant(pointer)
    type: Type = Array(0, statement.pointee)
    for operand, index in zip(statement.operands[1:], indices, strict=True):
        if isinstance(type, Struct):
            member = context.constant([index], "the index of a structure's member")
            if member >= len(type.members):
                raise context.invalid(f"{type} has no member {member}")
            constant, type = constant + context.offsets(type)[member], type.members[member]
        elif isinstance(type, Array | Vector):
            type = type.element
            offset, more = _scaled(context, index, context.bits(operand.type), bits, context.stride(type))
            address, constant = integers.binary(context, "add", bits, address, offset), constant + more
        else:
            raise context.invalid(f"{type} has no members to index")
    return integers.binary(context, "add", bits, address, dag.constant(constant, f"i{bits}"))


def _scaled(context: Context, index: Node, old: int, bits: int, stride: int) -> tuple[Node, int]:
    """An index times a stride, as a value and a constant to add to it."""
    dag = context.dag
    count, constant = split_constant(integers.resize(dag, index, old, bits, signed=True))
    if (known := constant_of(count)) is not None:
        return dag.constant(0, f"i{bits}"), (known + constant) * stride
    if count.op == "zext" and upper_bound(count.operands[0]) * stride <= DWORD:  # It can be a 32-bit offset.
        return integers.resize(dag, dag.integer("mul", count.operands[0], stride), 32, bits), constant * stride
    return integers.binary(context, "mul", bits, count, dag.constant(stride, f"i{bits}")), constant * stride


@dataclass(frozen=True, slots=True)
class Place:
    """Where a statement reads or writes, or some bytes past that."""

    context: Context
    statement: Statement
    address: Node
    pointer: Pointer
    alignment: int

    def plus(self, offset: int) -> Place:
        both = self.alignment | offset
        return replace(self, address=self.context.dag.integer("add", self.address, offset), alignment=both & -both)

    @property
    def anywhere(self) -> bool:
        return any(row.Number == self.pointer.address_space for row in self.context.target.table("FlatSpaces"))

    @property
    def is_local(self) -> bool:
        return bool(self.context.address_space(self.pointer).VariableBytes)

    def memory(self, type: str, extension: str | None = None) -> Memory:
        return Memory(type, self.pointer.address_space, extension, self.alignment)

    def members(self, type: Struct | Array) -> Iterator[tuple[Type, Place]]:
        return zip(parts_of(type), map(self.plus, self.context.member_offsets(type)), strict=False)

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


def place_of(context: Context, statement: Statement, pointer: Value, type: Type) -> Place:
    address, pointer_type = _widen(context, pointer[0], cast(Pointer, statement.operands[0].type))
    if context.bits(pointer_type) > 64:
        raise context.unsupported(f"'{statement.opcode}' through a {pointer_type}")
    if any(row.Number == pointer_type.address_space for row in context.target.table("ScratchSpaces")):
        raise context.unsupported(f"scratch memory (a {statement.opcode} through a {pointer_type})")
    return Place(context, statement, address, pointer_type, statement.align or context.alignment(type))


def type_in_memory(size: int) -> str:
    return run_of(size // 4) if size >= 4 else f"i{8 * size}"


def load(context: Context, statement: Statement, pointer: Value, bypass: tuple[str, ...] | None = None) -> Value:
    """An atomic load has a `bypass`, if only an empty one."""
    return _load(place_of(context, statement, pointer, statement.type), statement.type, bypass)


def _load(place: Place, type: Type, bypass: tuple[str, ...] | None) -> Value:
    context, dag, statement = place.context, place.context.dag, place.statement
    if isinstance(type, Struct | Array):
        return [scalar for member, at in place.members(type) for scalar in _load(at, member, bypass)]
    volatile, space = "volatile" in statement.flags, context.address_space(place.pointer)
    uniform = all_uniform([place.address])
    # The scalar cache does not see what the vector unit stores.
    source = statement.operands[0]
    promised = statement.flags & _UNCHANGED or (isinstance(source, Local) and source.name in context.read_only)
    unchanged = space.IsConstant or promised or not context.clobbered
    scalar = uniform and bool(unchanged) and not (volatile or bypass is not None or place.is_local or place.anywhere)
    if scalar and (within := _from_whole_dword(place, context.byte_count(type))):
        return context.unpack([within], type)

    def access(offset: int, size: int) -> Node:
        at = place.plus(offset)
        extension = None if size >= 4 else extension_for(context, statement, size)
        memory = at.memory(type_in_memory(size), extension)
        facts = {"uniform": uniform, "scalar": scalar and min(size, at.alignment) >= 4, "anywhere": place.anywhere}
        return dag.node("ld", run_of(max(size // 4, 1)), [at.address], memory, bypass=bypass or (), **facts)

    total = context.byte_count(type)
    # Not every unit can load three dwords. Well aligned, a fourth lies on the same page.
    may_widen = total == 12 and place.alignment >= 8 and not (volatile or space.VariableBytes)
    if may_widen and (scalar or not context.target.selector.match(access(0, total))):
        total = 16
    add = dag.volatile if volatile else dag.read if bypass is None else dag.effect
    pieces = [(add(node), size) for node, size in place.cover(total, access)]
    return context.unpack(_as_dwords(dag, pieces), type)


def _from_whole_dword(place: Place, size: int) -> Node | None:
    """The scalar unit loads nothing smaller than a dword, so it needs to know where in one a value lies."""
    dag, (base, offset) = place.context.dag, split_constant(place.address)
    start = offset % 4 if base in place.context.launch.values() else 0 if place.alignment >= 4 else None
    if size >= 4 or start is None or start + size > 4:
        return None
    whole = replace(place.plus(-start), alignment=4)
    node = dag.node("ld", "i32", [whole.address], whole.memory("i32"), uniform=True, scalar=True)
    return dag.integer("srl", dag.read(node), 8 * start)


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
    _store(place_of(context, statement, pointer, type), type, iter(value))
    return []


def _store(place: Place, type: Type, scalars: Iterator[Node]) -> None:
    context, dag = place.context, place.context.dag
    if isinstance(type, Struct | Array):
        for member, at in place.members(type):
            _store(at, member, scalars)
        return
    value = [next(scalars) for _ in scalars_of(type)]
    dwords, bits = context.pack(value, type), context.bits(type) * len(value)
    if bits % 8:
        dwords[bits // 32] = zero_extend(dag, dwords[bits // 32], bits % 32)

    def access(offset: int, size: int) -> Node:
        at, first = place.plus(offset), offset // 4
        data = dag.join(dwords[first : first + size // 4]) if size >= 4 else dwords[first]
        data = dag.integer("srl", data, 8 * (offset % 4)) if offset % 4 else data
        return dag.node("st", None, [data, at.address], at.memory(type_in_memory(size)), anywhere=place.anywhere)

    for node, _ in place.cover(context.byte_count(type), access):
        dag.volatile(node) if "volatile" in place.statement.flags else dag.effect(node)
