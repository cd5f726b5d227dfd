"""What the lowering of one function shares: its DAG, and how types lie in registers and in memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tdgen.backend.errors import invalid, unsupported
from tdgen.backend.interface import Interface
from tdgen.backend.ir.module import Function, Statement
from tdgen.backend.ir.types import Array, Float, Integer, Pointer, Scalar, Struct, Type, Vector, element_of, scalars_of
from tdgen.backend.lower.dag import Dag, constant_of
from tdgen.backend.lower.scalars import bits
from tdgen.backend.target import Row, Target
from tdgen.base.diagnostics import TdgenError
from tdgen.runtime import Node

Value: TypeAlias = list[Node]
"""A value of the IR: a node for each of its scalars. Taking it apart or shuffling it therefore costs nothing."""


@dataclass(slots=True)
class Context:
    target: Target
    dag: Dag
    function: Function
    interface: Interface
    users: dict[str, list[Statement]]
    """The statements that use each local, leaving out those with no effect on the function's outcome."""
    layout: Mapping[str, int]
    """The bytes that the file's data layout states: a pointer's size by `p1`, an alignment by `i64` or `v128`."""
    variables: dict[str, int] = field(default_factory=dict)
    """The address of each variable in local memory."""
    launch: dict[str, Node] = field(default_factory=dict)
    """What the hardware gives a kernel, by the intrinsic that asks for it."""
    clobbered: bool = False
    """Global memory may have changed since the function began."""
    read_only: set[str] = field(default_factory=set)
    """The locals that point to memory which does not change while the function runs."""

    def invalid(self, message: str) -> TdgenError:
        return invalid(message, self.dag.span)

    def unsupported(self, construct: str) -> TdgenError:
        return unsupported(construct, self.dag.span)

    def constant(self, value: Value, what: str) -> int:
        constant = constant_of(value[0]) if len(value) == 1 else None
        if constant is None:
            raise self.invalid(f"{what} must be a constant")
        return constant

    def bits(self, type: Type) -> int:
        """The width of a scalar, or of a vector's element."""
        element = element_of(type)
        if isinstance(element, Pointer):
            return 8 * self._agreed(f"p{element.address_space}", self.address_space(element).PointerBits // 8, type)
        if not isinstance(element, Scalar):
            raise self.unsupported(f"the type {type} in this place")
        return element.bits

    def _agreed(self, key: str, ours: int, type: Type) -> int:
        if self.layout.get(key, ours) != ours:
            raise self.unsupported(f"a data layout that gives {type} another size or alignment than the GPU's")
        return ours

    def address_space(self, pointer: Pointer) -> Row:
        row = self.target.address_spaces.get(pointer.address_space)
        if row is None:
            raise self.unsupported(f"address space {pointer.address_space}")
        return row

    def node_type(self, type: Type) -> str:
        """The type of the node for a scalar, or for each element of a vector."""
        width = self.bits(type)
        return f"f{width}" if isinstance(element_of(type), Float) and width >= 32 else f"i{bits.held_bits(width)}"

    def pack(self, value: Value, type: Type) -> list[Node]:
        """The dwords of a scalar or a vector."""
        return bits.pack(self.dag, value, self._packed_bits(type))

    def unpack(self, dwords: Sequence[Node], type: Type) -> Value:
        """The inverse of `pack`. Scalars that the dwords do not reach are undefined."""
        count, node_type = len(scalars_of(type)), self.node_type(type)
        value = bits.unpack(self.dag, dwords, self._packed_bits(type), node_type)[:count]
        return value + [self.dag.undefined(node_type) for _ in range(count - len(value))]

    def _packed_bits(self, type: Type) -> int:
        width = self.bits(type)
        if isinstance(type, Vector) and width.bit_count() > 1:
            raise self.unsupported(f"packing a {type}")
        return width if isinstance(type, Vector) else bits.held_bits(width)

    def dword_count(self, type: Type) -> int:
        return -(-self.byte_count(type) // 4)

    def byte_count(self, type: Type) -> int:
        """The bytes that a load or a store of a scalar or a vector touches."""
        return -(-self.bits(type) * (type.count if isinstance(type, Vector) else 1) // 8)

    def alignment(self, type: Type) -> int:
        if isinstance(type, Array):
            return self.alignment(type.element)
        if isinstance(type, Struct):
            return 1 if type.packed else max(map(self.alignment, type.members), default=self._agreed("a", 1, type))
        size = self.byte_count(type)
        natural = 1 << (size - 1).bit_length()
        if isinstance(type, Integer):
            return self._agreed(str(type), min(natural, self.target.trait("WidestIntegerAlignment")), type)
        return self._agreed({Vector: "v", Float: "f"}.get(type.__class__, "") + str(8 * size), natural, type)

    def stride(self, type: Type) -> int:
        """The bytes from one value of a type to the next in an array."""
        if isinstance(type, Array):
            return type.count * self.stride(type.element)
        size = self.offsets(type)[-1] if isinstance(type, Struct) else self.byte_count(type)
        return round_up(size, self.alignment(type))

    def member_offsets(self, type: Struct | Array) -> list[int]:
        if isinstance(type, Struct):
            return self.offsets(type)
        return [index * self.stride(type.element) for index in range(type.count)]

    def offsets(self, type: Struct) -> list[int]:
        """Where each member starts, and last where they end."""
        starts, end = [], 0
        for member in type.members:
            starts.append(end if type.packed else round_up(end, self.alignment(member)))
            end = starts[-1] + self.stride(member)
        return [*starts, end]


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
