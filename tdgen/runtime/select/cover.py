"""Covering a whole block: choosing rules from the last node to the first, then emitting from the first to the last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..rows.selection import Rule
from .block import Block
from .builder import Builder, Draft, append_operands
from .conditions import Slots
from .dag import INPUT, MachineNode, Node, Value
from .near_misses import SelectionError


class Selection(NamedTuple):
    instructions: tuple[MachineNode, ...]
    """Operands come before their users, and memory operations in the block's order."""
    live_out: tuple[Any, ...]
    """What each of the `live_out` values has become."""
    rules: Mapping[Node, Rule]
    """The rule that won for each node that was not folded into another."""


class Cover:
    """One run of the selector. `choose` finds the rule for the node in the root slot, or raises."""

    def __init__(self, block: Block, choose: Callable[[Slots, Block], Builder]) -> None:
        self._block = block
        self._choose = choose
        self._drafts: dict[Node, Draft] = {}
        self._rules: dict[Node, Rule] = {}
        self._passed_over: set[Node] = set()
        self._replacements: dict[Value, Any] = {}
        self._emitted: list[MachineNode] = []

    def run(self, nodes: Iterable[Node], live_out: Sequence[Value]) -> Selection:
        block = self._block
        order = block.place_listed(nodes)
        for value in live_out:
            if not isinstance(value, Value):
                raise TypeError(f"live_out lists nodes and their results, but one is {value!r}")
            self._want(value.node, order)
            block.uses[value] = block.uses.get(value, 0) + 1
        block.wanted.update(block.unused(order))
        self._draft_all(order.copy())
        for node in order:
            if draft := self._drafts.pop(node, None):
                self._emit(node, draft)
        return Selection(tuple(self._emitted), tuple(map(self._finished, live_out)), self._rules)

    def _draft_all(self, work: list[Node]) -> None:
        """Users come first, so that a node's turn comes only when it is known whether anything still wants it."""
        block, passed_over = self._block, self._passed_over
        wanted: set[Any] = block.wanted
        while work:
            node = work.pop()
            if node not in wanted and node not in block.ordered:
                passed_over.add(node)
                continue
            if type(node) is not Node and isinstance(node, MachineNode):
                draft = _copy_of(node)
            else:
                slots: Slots = {"": node}
                builder = self._choose(slots, block)
                self._rules[node] = builder.rule
                for path in builder.folded:
                    block.ordered.remove(slots[path])
                draft = builder.build(slots)
            self._drafts[node] = draft
            for _, _, value in draft[1]:
                if value in block.epochs and value not in passed_over:
                    wanted.add(value)
                else:
                    self._want(value.node, work)

    def _want(self, node: Node, work: list[Node]) -> None:
        """A hook may give nodes that it has just made, or made for an earlier call."""
        self._block.wanted.add(node)
        if node not in self._block.epochs:
            self._block.place(node, work)
        elif node in self._passed_over:
            self._passed_over.remove(node)
            work.append(node)

    def _emit(self, node: Node, draft: Draft) -> None:
        finished = self._replacements
        instructions, holes, replacement = draft
        for operands, index, value in holes:
            operands[index] = finished[value] if value in finished else self._finished(value)
        for instruction in instructions:
            instruction.operands = tuple(instruction.operands)
        self._emitted += instructions
        if replacement:
            finished[node] = replacement[0]
        elif len(node.types) == 1 == len(instruction.types):
            finished[node] = instruction
        elif node.types:
            self._finish_results(node, instruction)

    def _finish_results(self, node: Node, root: MachineNode) -> None:
        rule = self._rules.get(node)
        for index, source in enumerate((rule and rule.results) or range(len(node.types))):
            if source < len(root.types):
                self._replacements[node.result(index)] = root.result(source)

    def _finished(self, value: Value) -> Any:
        node = value.node
        if node.op in self._block.passive:
            return value if node.op == INPUT else node.value
        if node in self._drafts:
            self._emit_early(node)
        if value not in self._replacements:
            problem = "its result is used, but its rule gives none, or has the node itself as an operand"
            raise SelectionError(node, problem)
        return self._replacements[value]

    def _emit_early(self, root: Node) -> None:
        """A node that a hook made has no place in the order, and goes just before its first user."""
        waiting = [(root, self._drafts.pop(root))]
        while waiting:
            _, (_, holes, _) = waiting[-1]
            if operand := next((value.node for _, _, value in holes if value.node in self._drafts), None):
                waiting.append((operand, self._drafts.pop(operand)))
            else:
                self._emit(*waiting.pop())


def _copy_of(own: MachineNode) -> Draft:
    copy: Any = MachineNode(own.op, own.types, (), own.value, own.memory, own.origin)
    copy.operands = []
    return [copy], append_operands(copy.operands, own.operands), None
