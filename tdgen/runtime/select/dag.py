"""The typed DAG that a selector reads, and the instructions that it gives back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

INPUT = "input"
"""The operator of a value that is in a register already, such as an argument."""


class Memory(NamedTuple):
    """What a load, store or atomic operation touches. A store truncates if `type` is not its value's type."""

    type: str
    address_space: int = 0
    extension: str | None = None
    """How a load fills the upper bits: "any", "sign" or "zero". None if it loads the whole value."""
    alignment: int = 1
    ordering: str | None = None
    """Of an atomic access: "unordered", "monotonic", "acquire", "release", "acq_rel" or "seq_cst"."""
    indexed: bool = False


class Value:
    """What can be an operand: a `Node`, which stands for its first result, or a later `Result` of one."""

    __slots__ = ("memory", "op", "operands", "types", "value")

    op: str
    types: tuple[str, ...]
    operands: tuple[Any, ...]
    value: Any
    memory: Memory | None

    @property
    def node(self) -> Node:
        raise NotImplementedError


class Node(Value):
    """One operation. Nodes are compared by identity, so sharing a value means sharing the object.

    `op` is the def name of an SDNode or an intrinsic, an intrinsic's name in the IR, or "input". `value` is a
    leaf's payload, such as a constant. `origin` is the caller's own, and is copied to the selected instructions.
    """

    __slots__ = ("origin",)

    def __init__(
        self,
        op: str,
        types: str | Iterable[str] = (),
        operands: Iterable[Any] = (),
        value: Any = None,
        memory: Memory | None = None,
        origin: Any = None,
    ) -> None:
        self.op = op
        self.types = (types,) if isinstance(types, str) else tuple(types)
        self.operands = tuple(operands)
        self.value = value
        self.memory = memory
        self.origin = origin

    @property
    def node(self) -> Node:
        return self

    def result(self, index: int) -> Value:
        if not 0 <= index < len(self.types):
            raise IndexError(f"{self!r} has no result {index}")
        return Result(self, index) if index else self

    def __repr__(self) -> str:
        return _text(self, depth=2)


class MachineNode(Node):
    """A selected instruction. Its results are its outputs, then its implicit defs.

    `operands` are its inputs, with sub-operands spread out and defaults filled in. Each is a `Value`, an
    immediate, or the name of a register, a register class or a sub-register index.
    """

    __slots__ = ()


class Result(Value):
    """A result of a node other than its first. A pattern sees only its type."""

    __slots__ = ("_node", "index")

    def __init__(self, node: Node, index: int) -> None:
        self._node = node
        self.index = index
        self.op = "result"
        self.types = (node.types[index],)
        self.operands = ()
        self.value = self.memory = None

    @property
    def node(self) -> Node:
        return self._node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._node is other._node and self.index == other.index

    def __hash__(self) -> int:
        return hash((self._node, self.index))

    def __repr__(self) -> str:
        return f"{self._node!r}.result({self.index})"


@cache
def integer_width(type: str) -> int:
    """The bits of a type such as i32, or 0 for one that is no integer."""
    return int(type[1:]) if re.fullmatch(r"i[1-9][0-9]*", type) else 0


def signed(number: int, type: str) -> int:
    """The number that has the same bits in a type, and is nearest to zero: 0xFFFFFFFF as an i32 is -1."""
    half = 1 << integer_width(type) >> 1
    return (number + half) % (2 * half) - half if half else number


def constant_in(leaf: Value) -> Any:
    """What a leaf carries. An integer is sign-extended, as in LLVM, so that it is the same however it was spelt."""
    value = leaf.value
    return signed(value, leaf.types[0]) if isinstance(value, int) and value and leaf.types else value


def _text(operand: object, depth: int) -> str:
    """A node with its operands to a small depth, since the whole DAG can be exponentially long as a tree."""
    if isinstance(operand, Result):
        return f"{_text(operand.node, depth)}.result({operand.index})"
    if not isinstance(operand, Node):
        return repr(operand)
    parts = [] if operand.value is None else [repr(operand.value)]
    if operand.operands:
        parts += [_text(inner, depth - 1) for inner in operand.operands] if depth else ["..."]
    return f"({':'.join([operand.op, *operand.types])} {', '.join(parts)}".rstrip() + ")"
