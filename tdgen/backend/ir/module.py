"""What the reader makes of a file: functions, their statements and their operands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tdgen.backend.ir.types import VOID, Type
from tdgen.base.diagnostics import TdgenError
from tdgen.base.source import Span


@dataclass(frozen=True, slots=True)
class Local:
    """An argument or the result of a statement."""

    type: Type
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """A scalar, as its bits, or the zero of any type."""

    type: Type
    bits: int


@dataclass(frozen=True, slots=True)
class Undefined:
    """`undef` or `poison`."""

    type: Type


@dataclass(frozen=True, slots=True)
class Aggregate:
    """A constant vector, array or structure."""

    type: Type
    members: tuple[Operand, ...]


@dataclass(frozen=True, slots=True)
class Variable:
    """The address of a global variable, which holds a `content`."""

    type: Type
    name: str
    content: Type
    align: int | None


@dataclass(frozen=True, slots=True)
class Statement:
    """One instruction, or a constant expression where it stands as an operand."""

    opcode: str
    type: Type
    operands: tuple[Operand, ...]
    span: Span
    name: str | None = None
    detail: str = ""
    """The callee of a call, the predicate of a comparison, or the operation of an `atomicrmw`."""
    flags: frozenset[str] = frozenset()
    """Keywords such as `nuw`, `fast`, `volatile` and `seq_cst`."""
    indices: tuple[int, ...] = ()
    """The path of an `extractvalue` or `insertvalue`."""
    pointee: Type = VOID
    """What a `getelementptr` steps through."""
    align: int | None = None


Operand: TypeAlias = Local | Constant | Undefined | Aggregate | Variable | Statement


@dataclass(frozen=True, slots=True)
class Argument:
    type: Type
    name: str
    inreg: bool


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    convention: str
    arguments: tuple[Argument, ...]
    body: tuple[Statement, ...]
    """The statements in order. The last, and no other, is a `ret`."""
    result_attributes: tuple[str, ...]
    attributes: Mapping[str, str]
    """Its `"key"="value"` attributes."""
    span: Span


Module: TypeAlias = list[Function | TdgenError]
"""A file's functions in order, with an error in the place of whatever could not be read."""
