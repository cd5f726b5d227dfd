"""A pattern before its types are known, and the error that stops work on one."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tdgen.base.diagnostics import Note, TdgenError
from tdgen.model.reading import LimitError
from tdgen.records import Bits, Dag, Record, Value

WIDEST_CONSTANT = 1024
_TEXT_DEPTH = 3


class Kind(Enum):
    NODE = auto()
    """An SDNode or an intrinsic."""
    COMPLEX = auto()
    """A complex pattern. Its operands, if it has any, only name what it gives."""
    INSTRUCTION = auto()
    TRANSFORM = auto()
    NUMBER = auto()
    LEAF = auto()
    """Any other record, such as a register class or a type, or a bare name."""
    IMMEDIATE = auto()
    """In a finished result: the number that a matched constant holds."""

    __hash__ = object.__hash__


class Tree(NamedTuple):
    """`head` is the operator or the leaf: None for a number or a bare name. Subtrees are shared between patterns."""

    kind: Kind
    head: Record | None
    operands: tuple[Tree, ...] = ()
    name: str | None = None
    number: int = 0
    casts: tuple[tuple[int, Record], ...] = ()
    """The types written around it, each with the index of its result."""
    hints: tuple[Record, ...] = ()
    """The types that a fragment writes around the operand that this became. As in LLVM they may be overruled,
    unless the fragment's own nodes take their type from them."""
    checks: tuple[Record, ...] = ()
    """The fragments rooted here that have a condition, innermost first."""
    passed_to: tuple[tuple[Record, int], ...] = ()
    """The fragments whose hooks get this node, and as which of their operands."""
    transform: Record | None = None
    size: int = 1
    depth: int = 1

    @property
    def label(self) -> str:
        return self.head.name if self.head else str(self.number) if self.kind is Kind.NUMBER else "?"

    @property
    def is_placeholder(self) -> bool:
        """Whether, in the body of a fragment, it stands for one of the operands."""
        return self.kind is Kind.LEAF and self.name is not None and (self.head is None or self.head.name == "node")

    def walk(self) -> Iterator[Tree]:
        pending = [self]
        while pending:
            tree = pending.pop()
            yield tree
            pending += tree.operands

    def with_operands(self, operands: tuple[Tree, ...]) -> Tree:
        size = depth = 0
        for operand in operands:
            size += operand.size
            if operand.depth > depth:
                depth = operand.depth
        return tuple.__new__(Tree, (self.kind, self.head, operands, *self[3:-2], size + 1, depth + 1))

    def text(self, depth: int = _TEXT_DEPTH) -> str:
        """For messages: much as it was written, but with fragments inlined."""
        text = self.head.label if self.head else self.label
        if self.operands:
            inner = ", ".join(operand.text(depth - 1) for operand in self.operands) if depth else "..."
            text = f"({text} {inner})"
        elif self.kind is Kind.INSTRUCTION:
            text = f"({text})"
        if self.name:
            return f"${self.name}" if text == "?" else f"{text}:${self.name}"
        return text


class PatternError(Exception):
    """A fault in a pattern. Whoever knows which record holds the pattern turns it into a diagnostic."""

    def __init__(self, message: str, *notes: Note, help: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.notes = notes
        self.help = help

    def at(self, record: Record) -> TdgenError:
        return TdgenError([record.error(self.message, *self.notes, help=self.help)])


class TooLargeError(PatternError):
    """Finding this out can take a second, so the first such pattern ends the run."""

    def at(self, record: Record) -> TdgenError:
        return LimitError([record.error(self.message)])


def number_in(value: Value) -> int | None:
    """The constant that a value spells, if it is one that a pattern can have."""
    if isinstance(value, Bits) and not value.holes:
        value = value.value
    return value if isinstance(value, int) and value.bit_length() <= WIDEST_CONSTANT else None


def is_fragment(record: Record) -> bool:
    return record.is_a("PatFrags") or record.is_a("PatFrag")


def alternatives_of(fragment: Record) -> tuple[Dag, ...]:
    """Before LLVM 7 a fragment has only one."""
    if "Fragment" in fragment and "Fragments" not in fragment:
        return (fragment.get_dag("Fragment"),)
    return fragment.get_list("Fragments", Dag)


def defined_here(record: Record) -> Note:
    return Note(f"'{record.label}' is defined here", record.span)
