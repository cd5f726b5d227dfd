"""Builds a function's DAG, sharing equal nodes and folding what costs nothing.

There is one DAG for all the blocks, so that patterns see across them. A marker stands at the end of each.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from tdgen.backend.errors import check_limit
from tdgen.backend.flow.graph import Block
from tdgen.backend.target import Target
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
_FREE = ("bitconvert", "EXTRACT_SUBREG", "REG_SEQUENCE", "IMPLICIT_DEF", "imm", "timm", "cond", "input")
"""They select no instruction, so they belong to no block."""

END_OF_BLOCK = "END_OF_BLOCK"
PER_LANE = "PER_LANE"
"""Its operand in a vector register, where each lane keeps what it had when it last ran this."""
WHOLE_QUADS = "WHOLE_QUADS"
"""Its operand, which the helper pixels compute too."""


class Origin(NamedTuple):
    """What every node remembers, and hands on to the instructions selected for it."""

    span: Span
    uniform: bool
    """All lanes of the wave hold the same value."""
    scalar: bool = False
    """It is uniform, and the scalar unit has it or can compute it from what it has."""
    most: int = DWORD
    """What an input, read as unsigned, cannot exceed."""
    volatile: bool = False
    anywhere: bool = False
    """Its address may lie in any address space."""
    bypass: tuple[str, ...] = ()
    """The bits by which a load passes the caches."""


class Dag:
    """Values are `i32`, `f32`, `i64`, `f64`, `i128` or a run of dwords such as `v4i32`; a comparison gives `i1`."""

    def __init__(self, target: Target, limits: Limits, entry: Block, *, scalar_arithmetic: bool) -> None:
        self.span = entry.span
        """The statement being lowered."""
        self.block = entry
        self.scalar_arithmetic = scalar_arithmetic
        self.in_long_vector = False
        """The statement being lowered has more scalars than should be live twice over."""
        self._epoch = 0
        """It changes whenever memory or the active lanes may."""
        self._target = target
        self._parts = target.dword_indices
        self._limits = limits
        self._operations = 0
        self._nodes: dict[Node, Block] = {}
        self._late: set[Node] = set()
        """Those that are better computed when they are needed."""
        self._effects: set[Node] = set()
        self._known: dict[Hashable, Node] = {}

    def can(self, op: str, type: str, *operands: str | Node) -> bool:
        """Whether a pattern takes an operation on values of these types."""
        key, known = (
            (op, type, *(item if isinstance(item, str) else item.op for item in operands)),
            self._target.known_matches,
        )
        if key not in known:
            inputs = [self.input(item, (), uniform=False) if isinstance(item, str) else item for item in operands]
            known[key] = bool(self._target.selector.match(Node(op, type, inputs, origin=Origin(self.span, False))))
        return known[key]

    def spend(self, operations: int) -> None:
        self._operations += operations
        check_limit(self._limits, "operations", self._operations, self.span)

    def _add(self, node: Node) -> Node:
        self.spend(1)
        self._nodes[node] = self.block
        return node

    def _shared(self, kind: type[Node], op: str, type: str, operands: tuple[Any, ...], value: Any = None) -> Node:
        key = (op, type, operands, value)
        known = self._known.get(key)
        if known is None or not (op in _FREE or self._is_at_hand(known)):
            origin = Origin(self.span, all_uniform(operands), self._is_scalar(op, type, operands))
            known = self._known[key] = self._add(kind(op, (type,), operands, value, origin=origin))
            if self.in_long_vector and _is_cheap(known):
                self._late.add(known)
        return known

    def _is_at_hand(self, node: Node) -> bool:
        """Whether every lane that is here has computed a node. After a loop, some may have missed its last turn."""
        home = self._nodes[node]
        return home is self.block or (home.dominates(self.block) and (not home.loop or self.block in home.loop))

    def _is_scalar(self, op: str, type: str, operands: tuple[Any, ...]) -> bool:
        nodes = [operand for operand in operands if isinstance(operand, Node)]
        if op not in _FREE and (not self.scalar_arithmetic or "f" in (type[0], *(node.types[0][0] for node in nodes))):
            return False
        return all(node.origin.scalar for node in nodes)

    def input(self, type: str, dwords: object, *, uniform: bool, scalar: bool | None = None, most: int = DWORD) -> Node:
        origin = Origin(self.span, uniform, uniform if scalar is None else scalar, most)
        return Node("input", (type,), value=dwords, origin=origin)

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
        if second == 0 and op in ("and", "mul"):
            return right
        if op == "sub":
            return self.integer("add", left, -second)
        if op == "mul" and second.bit_count() == 1:
            return self.integer("shl", left, second.bit_length() - 1)
        if op == "add" and (inner := split_constant(left))[1]:
            return self.integer("add", inner[0], inner[1] + second)
        return self.op(op, left, right)

    def condition_code(self, name: str) -> Node:
        return self._shared(Node, "cond", "OtherVT", (), name)

    def compare(self, condition: str, left: Node, right: Node) -> Node:
        return self.op("setcc", left, right, self.condition_code(condition), type="i1")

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
        if value.op == "zext":
            return [value.operands[0], self.constant(0)]
        width = width_of(value.types[0])
        if width == 1:
            return [self.cast(value, "i32")]
        return [self._shared(MachineNode, "EXTRACT_SUBREG", "i32", (value, self._parts[n])) for n in range(width)]

    def join(self, dwords: Sequence[Node], type: str | None = None) -> Node:
        type = type or run_of(len(dwords))
        if len(dwords) == 1:
            return self.cast(dwords[0], type)
        whole = dwords[0].operands[0] if dwords[0].op == "EXTRACT_SUBREG" else None
        if whole and type in ("i64", "f64") and whole.types[0] in ("i64", "f64") and self.dwords(whole) == list(dwords):
            return self.cast(whole, type)
        parts = [item for index, dword in enumerate(dwords) for item in (dword, self._parts[index])]
        return self._shared(MachineNode, "REG_SEQUENCE", type, ("", *parts))

    def node(
        self, op: str, type: str | None, operands: Iterable[Any], memory: Memory | None = None, **facts: Any
    ) -> Node:
        """A node that is no part of the DAG until it goes through `read` or `effect`. `facts` are of its `Origin`."""
        self.spend(1)
        origin = Origin(self.span, **{"uniform": False, **facts})
        return Node(op, (type,) if type else (), tuple(operands), memory=memory, origin=origin)

    def machine(self, op: str, type: str | None, operands: Iterable[Any] = (), value: Any = None, **facts: Any) -> Node:
        """The same for a node that needs no pattern."""
        origin = Origin(self.span, **{"uniform": False, **facts})
        return MachineNode(op, (type,) if type else (), operands, value, origin=origin)

    def read(self, node: Node) -> Node:
        """Adds a node that at most reads memory, unless this block has read it and nothing was written since."""
        key = (node.op, node.types, node.operands, node.memory, self._epoch)
        if key not in self._known:
            self._known[key] = self._add(node)
        return self._known[key]

    def effect(self, node: Node) -> Node:
        """Adds a node that stays even if nothing uses it."""
        self.forget_memory()
        self._effects.add(self._add(node))
        return node

    def forget_memory(self) -> None:
        self._epoch += 1

    def volatile(self, node: Node) -> Node:
        widest = max(self._target.scopes.values(), key=lambda scope: scope.Rank)
        node.origin = node.origin._replace(volatile=True, bypass=widest.Bypass)
        return self.effect(node)

    def finish(self) -> list[Node]:
        """The nodes that effects depend on, in program order.

        Those that are left out are selected just before their first user. That suits what is no smaller than its
        operands: a long vector is then widened element by element as it is stored, and not all at once.
        """
        needed: dict[Node, Block | None] = {node: self._nodes[node] for node in self._effects}
        listed = []
        for node, home in reversed(self._nodes.items()):
            if node in needed:
                sinks = node.op in _FREE or (needed[node] is home and node in self._late)
                place = needed[node] if sinks else home
                for operand in operands_of(node):
                    needed[operand] = place if needed.get(operand, place) is place else None
                if not sinks:
                    listed.append(node)
        return listed[::-1]


def _is_cheap(node: Node) -> bool:
    variables = [operand for operand in operands_of(node) if operand.op != "cond" and constant_of(operand) is None]
    return len(variables) <= 1 or node.op == "setcc"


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
    if node.op == "input":
        return int(node.origin.most)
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
