"""The typed DAG that a selector reads, and the instructions that it gives back."""

from __future__ import annotations

from collections.abc import Iterable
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
