"""The order and the users of the nodes in a block, which decide what may be folded into what."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .dag import MachineNode, Node, Value


class Block:
    """Nodes in program order. `chained` and `passive` are operators: see `Vocabulary`."""

    def __init__(self, chained: Collection[str], passive: Collection[str]) -> None:
        self._chained = chained
        self.passive = passive
        self._epoch = 0
        self.epochs: dict[Node, int] = {}
        """For each node that needs selecting, how many ordered nodes come before it."""
        self.uses: dict[Value, int] = {}
        self.wanted: set[Node] = set()
        """The nodes that the instructions chosen so far have as operands."""
        self.ordered: set[Node] = set()
        """The nodes that are emitted in their place even without users, unless they are folded."""

    def place_listed(self, nodes: Iterable[Node]) -> list[Node]:
        """Adds the caller's nodes and their operands, and returns those that need selecting, operands first."""
        order: list[Node] = []
        for node in nodes:
            if not isinstance(node, Node):
                raise TypeError(f"a block lists nodes, but one is {node!r}")
            if node not in self.epochs:
                self.place(node, order)
            elif node in self.ordered:
                raise ValueError(f"{node!r} must keep its order, but is listed twice or after a node that uses it")
            # The caller's own instructions may have any effect.
            if type(node) is not Node and isinstance(node, MachineNode) and node not in self.ordered:
                self.ordered.add(node)
                self._epoch += 1
        return order

    def place(self, node: Node, order: list[Node]) -> None:
        """Adds a node after those of its operands that are new. A loop, because a DAG can be very deep."""
        epochs, uses, passive = self.epochs, self.uses, self.passive
        if node.op in passive:
            return
        operands, waiting = iter(node.operands), []
        while True:
            for operand in operands:
                if not isinstance(operand, Value):
                    _check_literal(operand, node)
                elif operand.op not in passive:
                    uses[operand] = uses.get(operand, 0) + 1
                    if operand not in epochs and (inner := operand.node) not in epochs and inner.op not in passive:
                        waiting.append((node, operands))
                        node, operands = inner, iter(inner.operands)
                        break
            else:
                order.append(node)
                epochs[node] = self._epoch
                if node.op in self._chained or node.memory is not None:
                    self.ordered.add(node)
                    self._epoch += 1
                if not waiting:
                    return
                node, operands = waiting.pop()

    def unused(self, nodes: Iterable[Node]) -> list[Node]:
        return [node for node in nodes if node not in self.uses and (len(node.types) < 2 or not self.users(node))]

    def users(self, node: Node) -> int:
        """The uses of all its results."""
        count = self.uses.get(node, 0)
        if len(node.types) > 1:
            count += sum(self.uses.get(node.result(index), 0) for index in range(1, len(node.types)))
        return count

    def may_sink(self, nodes: Collection[Node], root: Node) -> bool:
        """Whether ordered nodes can move down to `root` without passing any other ordered node."""
        end = self.epochs[root]
        return sorted([self.epochs[node] for node in nodes]) == list(range(end - len(nodes), end))


def _check_literal(operand: object, user: Node) -> None:
    if not isinstance(user, MachineNode):
        raise TypeError(f"the operands of {user!r} must be nodes, but one is {operand!r}")
