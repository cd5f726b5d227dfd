"""Builds a function's DAG, sharing equal nodes and folding what costs nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tdgen.backend.errors import check_limit
from tdgen.base.limits import Limits
from tdgen.base.source import Span
from tdgen.runtime import MachineNode, Memory, Node

DWORD = 0xFFFFFFFF
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda value, count: value << count % 32,
    "srl": lambda value, count: value >> count % 32,
    "sra": lambda value, count: signed(value) >> count % 32,
}
_IDENTITIES = {"mul": 1, "and": DWORD}  # 0 for the rest of _FOLDS
_COMMUTATIVE = ("add", "mul", "and", "or", "xor")


class Origin(NamedTuple):
    """What every node remembers, and hands on to the instructions selected for it."""

    span: Span
    uniform: bool
    """All lanes of the wave hold the same value."""
    ordered: bool = False
    """It is an atomic access that others must not pass."""
    volatile: bool = False


class Dag:
    """Values are `i32`, `f32`, `i64`, `f64`, `i128` or a run of dwords such as `v4i32`; a comparison gives `i1`."""

    def __init__(self, parts: Mapping[int, str], limits: Limits, span: Span) -> None:
        self.span = span
        """The statement being lowered."""
        self.writes = 0
        """How many nodes so far may write to memory."""
        self._parts = parts
        self._limits = limits
        self._operations = 0
        self._nodes: list[Node] = []
        self._effects: set[Node] = set()
        self._known: dict[Hashable, Node] = {}

    def spend(self, operations: int) -> None:
        self._operations += operations
        check_limit(self._limits, "operations", self._operations, self.span)

    def _add(self, node: Node) -> Node:
        self.spend(1)
        self._nodes.append(node)
        return node

    def _shared(self, kind: type[Node], op: str, type: str, operands: tuple[Any, ...], value: Any = None) -> Node:
        key = (op, type, operands, value)
        if key not in self._known:
            origin = Origin(self.span, all_uniform(operands))
            self._known[key] = self._add(kind(op, (type,), operands, value, origin=origin))
        return self._known[key]

    def input(self, type: str, register: object, *, uniform: bool) -> Node:
        return Node("input", (type,), value=register, origin=Origin(self.span, uniform))

    def constant(self, value: int, type: str = "i32") -> Node:
        if width_of(type) > 1:
            return self.join([self.constant(value >> 32 * index) for index in range(width_of(type))], type)
        return self.cast(self._shared(Node, "imm", "i32", (), signed(value)), type)

    def immediate(self, value: int) -> Node:
        return self._shared(Node, "timm", "i32", (), value)

    def undefined(self, type: str = "i32") -> Node:
        if type == "i32":
            return self._shared(MachineNode, "IMPLICIT_DEF", type, ())
        return self.join([self.undefined()] * width_of(type), type)

    def op(self, op: str, *operands: Node, type: str | None = None) -> Node:
        """A pure operation, by default of its first operand's type."""
        return self._shared(Node, op, type or operands[0].types[0], operands)

    def integer(self, op: str, left: Node, right: Node | int) -> Node:
        """An operation of `_FOLDS`. A constant ends up on the right, where address patterns look for it."""
        type = left.types[0]
        right = self.constant(right, type) if isinstance(right, int) else right
        if op in _COMMUTATIVE and constant_of(left) is not None:
            left, right = right, left
        first, second = constant_of(left), constant_of(right)
        if second is None:
            return self.op(op, left, right)
        if first is not None:
            return self.constant(_FOLDS[op](first, second), type)
        if second == _IDENTITIES.get(op, 0) and (op != "and" or type == "i32"):
            return left
        if op == "sub":
            return self.integer("add", left, -second)
        if op == "mul" and second.bit_count() == 1:
            return self.integer("shl", left, second.bit_length() - 1)
        if op == "add" and (inner := split_constant(left))[1]:
            return self.integer("add", inner[0], inner[1] + second)
        return self.op(op, left, right)

    def compare(self, condition: str, left: Node, right: Node) -> Node:
        return self.op("setcc", left, right, self._shared(Node, "cond", "OtherVT", (), condition), type="i1")

    def select(self, condition: Node, if_true: Node, if_false: Node) -> Node:
        pairs = zip(self.dwords(if_true), self.dwords(if_false), strict=True)
        chosen = [a if a is b else self.op("select", condition, a, b, type="i32") for a, b in pairs]
        return self.join(chosen, if_true.types[0])

    def cast(self, value: Node, type: str) -> Node:
        """The same bits as another type of their size."""
        value = uncast(value)
        if value.types[0] == type:
            return value
        return self.op("bitconvert", value, type=type)

    def dwords(self, value: Node) -> list[Node]:
        value = uncast(value)
        if value.op == "REG_SEQUENCE":
            return operands_of(value)
        width = width_of(value.types[0])
        if width == 1:
            return [self.cast(value, "i32")]
        return [self._shared(MachineNode, "EXTRACT_SUBREG", "i32", (value, self._parts[n])) for n in range(width)]

    def join(self, dwords: Sequence[Node], type: str | None = None) -> Node:
        type = type or run_of(len(dwords))
        if len(dwords) == 1:
            return self.cast(dwords[0], type)
        parts = [item for index, dword in enumerate(dwords) for item in (dword, self._parts[index])]
        return self._shared(MachineNode, "REG_SEQUENCE", type, ("", *parts))

    def node(
        self, op: str, type: str | None, operands: Iterable[Any], memory: Memory | None = None, *, uniform: bool = False
    ) -> Node:
        """A node that is no part of the DAG until it goes through `read` or `effect`."""
        self.spend(1)
        return Node(op, (type,) if type else (), tuple(operands), memory=memory, origin=Origin(self.span, uniform))

    def read(self, node: Node) -> Node:
        """Adds a node that at most reads memory, unless it was read already and nothing was written since."""
        key = (node.op, node.types, node.operands, node.memory, self.writes)
        if key not in self._known:
            self._known[key] = self._add(node)
        return self._known[key]

    def effect(self, node: Node) -> Node:
        """Adds a node that stays even if nothing uses it."""
        self.writes += 1
        self._effects.add(self._add(node))
        return node

    def volatile(self, node: Node) -> Node:
        node.origin = node.origin._replace(volatile=True)
        return self.effect(node)

    def block(self, results: Iterable[Node]) -> list[Node]:
        """The nodes that effects and results depend on, in program order."""
        live = {*self._effects, *results}
        for node in reversed(self._nodes):
            if node in live:
                live.update(operands_of(node))
        return [node for node in self._nodes if node in live and (node.operands or node in self._effects)]


def signed(value: int, bits: int = 32) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def run_of(dwords: int) -> str:
    return "i32" if dwords == 1 else f"v{dwords}i32"


def width_of(type: str) -> int:
    """The dwords of a value of the DAG."""
    return int(type[1:-3]) if type[0] == "v" else int(type[1:]) // 32


def operands_of(node: Node) -> list[Node]:
    return [operand for operand in node.operands if isinstance(operand, Node)]


def all_uniform(operands: Iterable[object]) -> bool:
    return all(operand.origin.uniform for operand in operands if isinstance(operand, Node))


def uncast(node: Node) -> Node:
    return operands_of(node)[0] if node.op == "bitconvert" else node


def is_undefined(node: Node) -> bool:
    return uncast(node).op == "IMPLICIT_DEF"


def constant_of(node: Node) -> int | None:
    """The bits of a constant of any type."""
    node = uncast(node)
    if node.op == "imm":
        return int(node.value) & DWORD
    if node.op == "REG_SEQUENCE" and all(dword.op == "imm" for dword in operands_of(node)):
        return sum((dword.value & DWORD) << 32 * index for index, dword in enumerate(operands_of(node)))
    return None


def split_constant(node: Node) -> tuple[Node, int]:
    """A value as a base plus a signed constant, which may be 0."""
    if node.op == "add":
        base, addend = operands_of(node)
        if (constant := constant_of(addend)) is not None:
            return base, signed(constant, 32 * width_of(node.types[0]))
    return node, 0


def upper_bound(node: Node, depth: int = 5) -> int:
    """A number that an `i32`, read as unsigned, cannot exceed."""
    if node.op == "imm":
        return int(node.value) & DWORD
    if node.memory is not None and node.memory.extension == "zero":
        return (1 << int(node.memory.type[1:])) - 1
    if not depth or node.op not in ("and", "or", "xor", "add", "mul", "shl", "srl", "umin", "select"):
        return DWORD
    last = operands_of(node)[-1]
    left, right = (upper_bound(operand, depth - 1) for operand in operands_of(node)[-2:])
    if node.op in ("and", "umin"):
        return min(left, right)
    if node.op in ("or", "xor", "select"):
        return (1 << (left | right).bit_length()) - 1
    if node.op in ("shl", "srl") and last.op != "imm":
        return left if node.op == "srl" else DWORD
    return min(_FOLDS[node.op](left, right), DWORD)
