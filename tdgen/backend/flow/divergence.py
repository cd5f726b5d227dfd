"""Works out which values differ by lane, and where the lanes of a wave part and meet again.

A wave runs its blocks in order. Lanes that take a different edge from the rest *wait* for the edge's target, which
*gathers* them when its turn comes. An edge is a plain jump only if all lanes take it and it passes no block that lanes
wait for. Each question needs the other's answer, so one walk settles both, and repeats a loop until nothing changes.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Mapping
from operator import attrgetter

from tdgen.backend.flow.graph import Block, Graph, Loop, Phi
from tdgen.backend.ir.module import Local, Operand, Statement


class Divergence:
    """`uniformity` says whether a statement's result is the same in all lanes, or None if its operands decide."""

    def __init__(
        self,
        graph: Graph,
        homes: Mapping[str, Block],
        varying_arguments: set[str],
        uniformity: Callable[[Statement], bool | None],
    ) -> None:
        self.varying = set(varying_arguments)
        """The locals that differ by lane."""
        self.splitting: set[Block] = set()
        """The blocks whose condition does."""
        self.gathering: dict[Block, Block | None] = {}
        """The blocks that lanes may wait for, each with the next one that others may wait for meanwhile."""
        self.detours: dict[tuple[Block, Block], Block] = {}
        """For each edge whose lanes wait, the block that gathers next."""
        self._homes, self._uniformity = homes, uniformity
        self._uneven: set[Loop] = set()
        """The loops that lanes may leave on different turns."""
        self._awaited: list[Block] = []
        self._walk(graph.blocks)

    def escapes(self, name: str, user: Block) -> bool:
        """Whether a local is read after a loop that lanes leave on different turns, so that each needs its own last."""
        return any(loop in self._uneven for loop in self._homes[name].loops_left_for(user))

    def _varies(self, operand: Operand, user: Block) -> bool:
        return isinstance(operand, Local) and (operand.name in self.varying or self.escapes(operand.name, user))

    def _walk(self, blocks: list[Block]) -> None:
        on_entry: dict[Loop, tuple[list[Block], bool]] = {}
        position = 0
        while position < len(blocks):
            block, loop = blocks[position], blocks[position].loop
            if loop and block is loop.header:
                on_entry[loop] = self._awaited.copy(), loop in self._uneven
                if loop in self._uneven:
                    self._wait_for(*loop.exits)
            self._visit(block)
            position += 1
            if loop and block is loop.latch:
                awaited, was_uneven = on_entry[loop]
                if self._visit_phis(loop.header) or was_uneven != (loop in self._uneven):
                    self._awaited, position = awaited, loop.header.position

    def _visit(self, block: Block) -> None:
        if self._awaited[:1] == [block]:
            del self._awaited[0]
            self.gathering[block] = self._awaited[0] if self._awaited else None
        self._visit_phis(block)
        for statement in block.statements:
            uniform = self._uniformity(statement)
            if uniform is None:
                uniform = not any(self._varies(operand, block) for operand in statement.operands)
            if statement.name and not uniform:
                self.varying.add(statement.name)
        if block.condition and self._varies(block.condition, block):
            self.splitting.add(block)
            self._wait_for(*block.successors)
        if self._awaited:
            self._make_detours(block, self._awaited[0])

    def _visit_phis(self, block: Block) -> bool:
        """Returns whether another of them turns out to differ by lane."""
        before = len(self.varying)
        self.varying.update([phi.name for phi in block.phis if self._phi_varies(phi, block)])
        return len(self.varying) > before

    def _phi_varies(self, phi: Phi, block: Block) -> bool:
        if only := only_value(phi):
            return self._varies(only, block)
        return block in self.gathering or any(self._varies(value, source) for source, value in phi.incoming.items())

    def _make_detours(self, block: Block, first: Block) -> None:
        for successor in block.successors:
            if first.position <= successor.position:
                self.detours[block, successor] = first
                self._wait_for(successor)
                self._uneven.update(loop for loop in block.loops_left_for(successor) if first in loop)

    def _wait_for(self, *blocks: Block) -> None:
        for block in blocks:
            if block not in self._awaited:
                insort(self._awaited, block, key=attrgetter("position"))


def only_value(phi: Phi) -> Operand | None:
    """What a phi is merely another name for, if anything."""
    values = set(phi.incoming.values())
    return values.pop() if len(values) == 1 else None
