"""Covering a whole block: choosing rules from the last node to the first, then emitting from the first to the last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .block import Block
from .conditions import Slots
from .dag import MachineNode, Node, Value
from .matcher import MADE, Matcher
from .near_misses import SelectionError
from .selection_rows import Rule


class Selection(NamedTuple):
    instructions: tuple[MachineNode, ...]
    """Operands come before their users, and memory operations in the block's order."""
    live_out: tuple[Any, ...]
    """What each of the `live_out` values has become."""
    rules: Mapping[Node, Rule]
    """The rule that won for each node that was not folded into another."""


class _Plan(NamedTuple):
    """What a node becomes. The instructions still have `inputs`, nodes of the old DAG, as operands."""

    instructions: list[MachineNode]
    root: Any
    inputs: list[Node]
    results: Sequence[int]


class Cover:
    """One run of the selector. `choose` finds the rule for the node in the root slot, or raises."""

    def __init__(self, block: Block, choose: Callable[[Slots, Block], Matcher]) -> None:
        self._block = block
        self._choose = choose
        self._plans: dict[Node, _Plan] = {}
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
        self._plan_all(order.copy())
        for node in order:
            if node in self._plans:
                self._emit_after_inputs(node)
        results = tuple(block.replacements.get(value, value) for value in live_out)
        return Selection(tuple(self._emitted), results, self._rules)

    def _plan_all(self, work: list[Node]) -> None:
        """Users come first, so that a node's turn comes only when it is known whether anything still wants it."""
        block, plans = self._block, self._plans
        passed_over: set[Node] = set()
        while work:
            node = work.pop()
            if node not in block.wanted and node not in block.ordered:
                passed_over.add(node)
                continue
            plan = plans[node] = self._plan(node)
            for operand in plan.inputs:
                # A hook may give nodes that it has just made, or made for an earlier call.
                if operand not in block.epochs:
                    block.place(operand, work)
                elif operand in passed_over:
                    passed_over.remove(operand)
                    work.append(operand)
            block.wanted.update(plan.inputs)

    def _plan(self, node: Node) -> _Plan:
        if isinstance(node, MachineNode):
            copy = MachineNode(node.op, node.types, node.operands, node.value, node.memory, node.origin)
            return _Plan([copy], copy, [used.node for used in node.operands if isinstance(used, Value)], ())
        made: list[MachineNode] = []
        slots: Slots = {"": node, MADE: made}
        matcher = self._choose(slots, self._block)
        self._rules[node] = matcher.rule
        for path in matcher.folded:
            self._block.ordered.remove(slots[path])
        root = matcher.build(slots)
        operands = [operand for instruction in made for operand in instruction.operands] if made else [root]
        inputs = [operand.node for operand in operands if isinstance(operand, Value) and operand not in made]
        return _Plan(made, root, inputs, matcher.rule.results)

    def _emit_after_inputs(self, root: Node) -> None:
        """Inputs are emitted already, unless a hook made them."""
        plans = self._plans
        stack, waiting = [root], {root}
        while stack:
            for operand in plans[stack[-1]].inputs:
                if operand in plans:
                    if operand in waiting:
                        raise SelectionError(operand, "the result of its rule has the node itself as an operand")
                    stack.append(operand)
                    waiting.add(operand)
                    break
            else:
                node = stack.pop()
                self._emit(node, plans.pop(node))

    def _emit(self, node: Node, plan: _Plan) -> None:
        replacements = self._block.replacements
        replaced = replacements.get
        for instruction in plan.instructions:
            instruction.operands = tuple(
                [replaced(old, old) if isinstance(old, Value) else old for old in instruction.operands]
            )
        self._emitted += plan.instructions
        root = plan.root
        if not plan.instructions and isinstance(root, Value):
            root = replaced(root, root)
        replacements[node] = root
        if len(node.types) > 1 or plan.results:
            for index, source in enumerate(plan.results or range(len(node.types))):
                if isinstance(root, MachineNode) and source < len(root.types):
                    replacements[node.result(index)] = root.result(source)
