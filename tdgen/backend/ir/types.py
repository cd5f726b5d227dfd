"""The types of the IR."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Integer:
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True, slots=True)
class Float:
    name: str
    bits: int

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Pointer:
    address_space: int

    def __str__(self) -> str:
        return f"ptr addrspace({self.address_space})" if self.address_space else "ptr"


@dataclass(frozen=True, slots=True)
class Vector:
    count: int
    element: Scalar

    def __str__(self) -> str:
        return f"<{self.count} x {self.element}>"


@dataclass(frozen=True, slots=True)
class Array:
    count: int
    element: Type

    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True, slots=True)
class Struct:
    members: tuple[Type, ...]
    packed: bool = False

    def __str__(self) -> str:
        body = "{" + ", ".join(map(str, self.members)) + "}"
        return f"<{body}>" if self.packed else body


@dataclass(frozen=True, slots=True)
class Void:
    def __str__(self) -> str:
        return "void"


Scalar: TypeAlias = Integer | Float | Pointer
Type: TypeAlias = Scalar | Vector | Array | Struct | Void

I1, I32 = Integer(1), Integer(32)
HALF, FLOAT, DOUBLE = Float("half", 16), Float("float", 32), Float("double", 64)
VOID = Void()
FRACTION_BITS = {16: 10, 32: 23, 64: 52}
"""By a float's width."""


def element_of(type: Type) -> Type:
    """A vector's element type; any other type is its own."""
    return type.element if isinstance(type, Vector) else type


def with_element(type: Type, element: Scalar) -> Type:
    """A type of the same shape, vector or not, with another element."""
    return Vector(type.count, element) if isinstance(type, Vector) else element


def parts_of(type: Type) -> tuple[Type, ...]:
    """The types of a vector's, an array's or a structure's members, one for each."""
    if isinstance(type, Vector | Array):
        return (type.element,) * type.count
    return type.members if isinstance(type, Struct) else ()


def scalars_of(type: Type) -> list[Scalar]:
    """The scalars of which a value is made, in order."""
    if isinstance(type, Scalar):
        return [type]
    return [scalar for part in parts_of(type) for scalar in scalars_of(part)]
