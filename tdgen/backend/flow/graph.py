"""A function's blocks in the one shape that the later stages expect.

A block ends in a jump or a two-way branch: a `switch` becomes a chain of those, and so does a call that kills lanes.
There is one exit. Each loop is entered from one block, its preheader, and repeated from one block, its latch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from tdgen.backend.errors import invalid
from tdgen.backend.ir.module import BasicBlock, Constant, Function, Local, Operand, Statement, Undefined
from tdgen.backend.ir.types import I1, VOID, Type
from tdgen.base.source import Span


@dataclass(eq=False, slots=True)
class Phi:
    name: str
    type: Type
    incoming: dict[Block, Operand]
    span: Span


@dataclass(eq=False, slots=True)
class Loop:
    preheader: Block
    header: Block
    latch: Block
    outer: Loop | None = None
    exits: set[Block] = field(default_factory=set)

    def __contains__(self, block: Block) -> bool:
        return self.header.position <= block.position <= self.latch.position


@dataclass(eq=False, slots=True)
class Block:
    span: Span
    """Its last statement."""
    statements: list[Statement] = field(default_factory=list)
    phis: list[Phi] = field(default_factory=list)
    condition: Operand | None = None
    successors: list[Block] = field(default_factory=list)
    """With a condition there are two, and the first is for true."""
    predecessors: list[Block] = field(default_factory=list)

    # These are for `order` to set.
    position: int = 0
    loop: Loop | None = None
    """The innermost."""
    children: list[Block] = field(default_factory=list)
    """The blocks that it is the nearest to dominate, where a loop's preheader stands for the loop's blocks."""
    dominated: range = range(0)
    """The numbers of those that it dominates. The first is its own."""

    def dominates(self, other: Block) -> bool:
        return other.dominated.start in self.dominated

    def loops_left_for(self, other: Block) -> Iterator[Loop]:
        """The loops that hold this block and not the other, from the innermost."""
        loop = self.loop
        while loop and other not in loop:
            yield loop
            loop = loop.outer

    def operands(self) -> Iterator[tuple[Operand, Block, Span]]:
        """Each with the block in which it is read. A phi's is read at the end of a predecessor."""
        yield from ((operand, source, phi.span) for phi in self.phis for source, operand in phi.incoming.items())
        yield from ((operand, self, item.span) for item in self.statements for operand in item.operands)
        if self.condition:
            yield self.condition, self, self.span


@dataclass(frozen=True, slots=True)
class Graph:
    blocks: list[Block]
    """The first is the entry."""
    exit: Block
    """It has one phi, for the result, unless there is none."""
    discard: Block
    """Where killed lanes go. It is among the blocks only if something kills any."""


def build_graph(function: Function, is_kill: Callable[[Statement], bool]) -> Graph:
    """The blocks that can be reached, in no particular order."""
    starts = {block.label: Block(block.statements[-1].span) for block in function.blocks}
    graph = Graph(
        [starts[function.blocks[0].label]], Block(function.blocks[-1].statements[-1].span), Block(function.span)
    )
    origins = {piece: block for block in function.blocks for piece in _pieces(block, starts, graph, is_kill)}
    seen = set(graph.blocks)
    for block in graph.blocks:
        for successor in block.successors:
            successor.predecessors.append(block)
            if successor not in seen:
                seen.add(successor)
                graph.blocks.append(successor)
    if graph.blocks[0].predecessors:
        raise invalid("nothing may branch to a function's first block", graph.blocks[0].predecessors[0].span)
    graph.blocks.extend({graph.exit} - seen)
    for written in function.blocks:
        start = starts[written.label]
        sources = {source: origins[source].label for source in start.predecessors}
        start.phis = [_phi(statement, sources) for statement in written.statements if statement.opcode == "phi"]
    if function.result != VOID:
        ends = {source: origins[source].statements[-1].operands for source in graph.exit.predecessors}
        results = {source: end[0] if end else Undefined(function.result) for source, end in ends.items()}
        graph.exit.phis.append(Phi('"result', function.result, results, graph.exit.span))
    return graph


def _pieces(
    written: BasicBlock, starts: dict[str, Block], graph: Graph, is_kill: Callable[[Statement], bool]
) -> Iterator[Block]:
    """The blocks that one of the IR's becomes."""
    *body, end = written.statements
    block = starts[written.label]
    for statement in body:
        if is_kill(statement):
            yield _branch(block, statement.operands[0], rest := Block(end.span), graph.discard)
            block = rest
        elif statement.opcode != "phi":
            block.statements.append(statement)
    targets = [starts[label] for label in end.labels] or [graph.exit]
    if end.opcode == "switch":
        cases = [pair for pair in zip(end.operands[1:], targets[1:], strict=True) if pair[1] is not targets[0]]
        for number, (case, target) in enumerate(cases):
            name = f'"case {number} of {written.label}'  # No name of the IR has a quote in it.
            block.statements.append(Statement("icmp", I1, (end.operands[0], case), end.span, name, "eq"))
            yield _branch(block, Local(I1, name), target, rest := Block(end.span))
            block = rest
    if end.opcode == "br" and end.operands:
        yield _branch(block, end.operands[0], *targets)
    else:
        block.successors = targets[:1]
        yield block


def _branch(block: Block, condition: Operand, if_true: Block, if_false: Block) -> Block:
    if isinstance(condition, Constant | Undefined) or if_true is if_false:
        block.successors = [if_true if condition == Constant(I1, 1) else if_false]
    else:
        block.condition, block.successors = condition, [if_true, if_false]
    return block


def _phi(statement: Statement, sources: dict[Block, str]) -> Phi:
    values = dict(zip(statement.labels, statement.operands, strict=True))
    for label in (label for label in sources.values() if label not in values):
        raise invalid(f"this phi has no value for the block '%{label[:40]}'", statement.span)
    incoming = {source: values[label] for source, label in sources.items()}
    return Phi(statement.name or "", statement.type, incoming, statement.span)


def funnel(target: Block, sources: list[Block], purpose: str) -> Block:
    """A new block through which the edges from `sources` to `target` now pass."""
    block = Block(sources[0].span, successors=[target], predecessors=sources)
    for source in sources:
        source.successors[source.successors.index(target)] = block
    moved = set(sources)
    target.predecessors = [*(source for source in target.predecessors if source not in moved), block]
    for phi in target.phis:
        name = f'"{purpose} {phi.name}'
        block.phis.append(Phi(name, phi.type, {source: phi.incoming.pop(source) for source in sources}, phi.span))
        phi.incoming[block] = Local(phi.type, name)
    return block
