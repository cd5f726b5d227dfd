"""What the lowering of one function shares: its DAG, and how types lie in registers and in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tdgen.backend.errors import invalid, unsupported
from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import Array, Float, Pointer, Scalar, Struct, Type, Vector, element_of, scalars_of
from tdgen.backend.lower import bits
from tdgen.backend.lower.dag import Dag, constant_of
from tdgen.backend.target import Row, Target
from tdgen.base.diagnostics import TdgenError
from tdgen.runtime import Node

Value: TypeAlias = list[Node]
"""A value of the IR: a node for each of its scalars. Taking it apart or shuffling it therefore costs nothing."""


@dataclass(frozen=True, slots=True)
class Context:
    target: Target
    dag: Dag
    users: dict[str, list[Statement]]
    """The statements that use each local, leaving out those with no effect on the function's outcome."""
    variables: dict[str, range] = field(default_factory=dict)
    """The bytes of local memory that each global variable has been given."""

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
            return int(self.address_space(element).PointerBits)
        if not isinstance(element, Scalar) or (element.bits > 32 and element.bits not in (64, 128)):
            raise self.unsupported(f"the type {type} in this place")
        return element.bits

    def address_space(self, pointer: Pointer) -> Row:
        row = self.target.address_spaces.get(pointer.address_space)
        if row is None:
            raise self.unsupported(f"address space {pointer.address_space}")
        return row

    def node_type(self, type: Type) -> str:
        """The type of the node for a scalar, or for each element of a vector."""
        width = self.bits(type)
        return f"f{width}" if isinstance(element_of(type), Float) and width >= 32 else f"i{max(width, 32)}"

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
        if isinstance(type, Vector) and width < 32 and 32 % width:
            raise self.unsupported(f"packing a {type}")
        return width if isinstance(type, Vector) else max(width, 32)

    def dword_count(self, type: Type) -> int:
        return -(-self.byte_count(type) // 4)

    def byte_count(self, type: Type) -> int:
        """The bytes that a load or a store of a scalar or a vector touches."""
        return -(-self.bits(type) * (type.count if isinstance(type, Vector) else 1) // 8)

    def alignment(self, type: Type) -> int:
        if isinstance(type, Array):
            return self.alignment(type.element)
        if isinstance(type, Struct):
            return 1 if type.packed else max(map(self.alignment, type.members), default=1)
        return 1 << (self.byte_count(type) - 1).bit_length()

    def stride(self, type: Type) -> int:
        """The bytes from one value of a type to the next in an array."""
        if isinstance(type, Array):
            return type.count * self.stride(type.element)
        size = self.offsets(type)[-1] if isinstance(type, Struct) else self.byte_count(type)
        return round_up(size, self.alignment(type))

    def offsets(self, type: Struct) -> list[int]:
        """Where each member starts, and last where they end."""
        starts, end = [], 0
        for member in type.members:
            starts.append(end if type.packed else round_up(end, self.alignment(member)))
            end = starts[-1] + self.stride(member)
        return [*starts, end]


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
