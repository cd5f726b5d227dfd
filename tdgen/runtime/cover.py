"""Covering a whole block: choosing rules from the last node to the first, then emitting from the first to the last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .block import Block
from .builder import Builder, Draft
from .conditions import Slots
from .dag import MachineNode, Node, Value
from .matcher import Matcher
from .near_misses import SelectionError
from .selection_rows import Rule


class Selection(NamedTuple):
    instructions: tuple[MachineNode, ...]
    """Operands come before their users, and memory operations in the block's order."""
    live_out: tuple[Any, ...]
    """What each of the `live_out` values has become."""
    rules: Mapping[Node, Rule]
    """The rule that won for each node that was not folded into another."""


class Cover:
    """One run of the selector. `choose` finds the rule for the node in the root slot, or raises."""

    def __init__(self, block: Block, choose: Callable[[Slots, Block], tuple[Matcher, Builder]]) -> None:
        self._block = block
        self._choose = choose
        self._drafts: dict[Node, Draft] = {}
        self._rules: dict[Node, Rule] = {}
        self._emitted: list[MachineNode] = []

    def run(self, nodes: Iterable[Node], live_out: Sequence[Value]) -> Selection:
        block = self._block
        order = block.place_listed(nodes)
        for value in live_out:
            if value.node not in block.epochs:
                block.place(value.node, order)
            block.uses[value] = block.uses.get(value, 0) + 1
            block.wanted.add(value.node)
        block.wanted.update([node for node in order if node not in block.uses and not block.users(node)])
        self._draft_all(order.copy())
        for node in order:
            if node in self._drafts:
                self._emit(node)
        return Selection(tuple(self._emitted), tuple(map(self._finished, live_out)), self._rules)

    def _draft_all(self, work: list[Node]) -> None:
        """Users come first, so that a node's turn comes only when it is known whether anything still wants it."""
        block = self._block
        wanted, finished = block.wanted, block.replacements
        passed_over: set[Node] = set()
        while work:
            node = work.pop()
            if node not in wanted and node not in block.ordered:
                passed_over.add(node)
                continue
            draft = self._drafts[node] = self._draft(node)
            for _, _, value in draft.holes:
                if value not in finished:
                    operand = value.node
                    wanted.add(operand)
                    # A hook may give nodes that it has just made, or made for an earlier call.
                    if operand not in block.epochs:
                        block.place(operand, work)
                    elif operand in passed_over:
                        passed_over.remove(operand)
                        work.append(operand)

    def _draft(self, node: Node) -> Draft:
        if isinstance(node, MachineNode):
            draft = Draft()
            copy = MachineNode(node.op, node.types, (), node.value, node.memory, node.origin)
            draft.root[0] = draft.add(copy, list(node.operands), range(len(node.operands)))
            return draft
        slots: Slots = {"": node}
        matcher, builder = self._choose(slots, self._block)
        self._rules[node] = matcher.rule
        for path in matcher.folded:
            self._block.ordered.remove(slots[path])
        return builder.build(slots)

    def _emit(self, node: Node) -> None:
        draft, finished = self._drafts.pop(node), self._block.replacements
        for operands, index, value in draft.holes:
            operands[index] = finished[value] if value in finished else self._finished(value)
        for instruction, operands in draft.instructions:
            instruction.operands = tuple(operands)
            self._emitted.append(instruction)
        root = draft.root[0]
        if not draft.instructions or (len(node.types) == 1 == len(root.types) and not draft.results):
            finished[node] = root
            return
        for index, source in enumerate(draft.results or range(len(node.types))):
            if source < len(root.types):
                finished[node.result(index)] = root.result(source)

    def _finished(self, value: Value) -> Any:
        """A node that a hook made has no place in the order, and goes just before its first user."""
        finished = self._block.replacements
        if value.node in self._drafts:
            self._emit(value.node)
        if value not in finished:
            problem = "its result is used, but its rule gives none, or has the node itself as an operand"
            raise SelectionError(value.node, problem)
        return finished[value]
