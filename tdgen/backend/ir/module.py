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
    external: bool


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
    """Keywords such as `nuw`, `volatile` and `seq_cst`, and the names of its metadata, such as `!invariant.load`."""
    indices: tuple[int, ...] = ()
    """The path of an `extractvalue` or `insertvalue`, or for each argument of a call the alignment of what it
    points to."""
    pointee: Type = VOID
    """What a `getelementptr` steps through."""
    align: int | None = None
    labels: tuple[str, ...] = ()
    """The targets of a `br` or a `switch`, the default first, or the block that each value of a `phi` comes from."""
    scope: str = ""
    """The `syncscope` of an atomic access or a fence."""


Operand: TypeAlias = Local | Constant | Undefined | Aggregate | Variable | Statement


@dataclass(frozen=True, slots=True)
class Argument:
    type: Type
    name: str
    attributes: frozenset[str]
    align: int | None
    """Of what it points to."""
    referent: Type | None
    """What a `byref` argument points to."""

    @property
    def inreg(self) -> bool:
        return "inreg" in self.attributes


@dataclass(frozen=True, slots=True)
class BasicBlock:
    label: str
    statements: tuple[Statement, ...]
    """The last, and no other, is a `ret`, `br`, `switch` or `unreachable`."""


@dataclass(frozen=True, slots=True)
class Setting:
    """Something that a file says of all its functions."""

    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    convention: str
    arguments: tuple[Argument, ...]
    result: Type
    blocks: tuple[BasicBlock, ...]
    keywords: tuple[str, ...]
    """What stands before its type: its linkage, and the attributes of its result."""
    attributes: Mapping[str, str]
    """Its `"key"="value"` attributes. One with no value has an empty one."""
    group_size: tuple[int, ...]
    """Its `!reqd_work_group_size`, if it has one."""
    variables: tuple[Variable, ...]
    """Those that it uses, in the order of their first use."""
    settings: Mapping[str, Setting]
    """The file's `triple`, `datalayout` and `amdhsa_code_object_version`, where it states them."""
    span: Span

    @property
    def is_kernel(self) -> bool:
        return self.convention.endswith("_kernel")


Module: TypeAlias = list[Function | TdgenError]
"""A file's functions in order, with an error in the place of whatever could not be read."""
