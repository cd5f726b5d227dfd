"""Finds the dominators and the loops, and puts the blocks in the order of the code.

In that order only a latch branches backward, a loop's blocks lie together, and the blocks below any block in the tree
of `children` follow it directly. So to skip a block that no lane enters is to skip all of those.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tdgen.backend.errors import invalid, unsupported
from tdgen.backend.flow.graph import Block, Graph, Loop, funnel
from tdgen.backend.ir.module import Local


def order_blocks(graph: Graph) -> None:
    entry = graph.blocks[0]
    forward, dominators = _dominators(graph)
    if loops := _make_loops(graph, forward):
        forward, dominators = _dominators(graph)
    for loop in reversed(loops):
        _claim_blocks(loop)
    last = [block for block in (graph.exit, graph.discard) if block in graph.blocks]
    for block in forward[1:]:
        if block not in last:
            _parent(block, dominators[block]).children.append(block)
    entry.children += last
    graph.blocks[:] = _preorder(entry, {block: block.children for block in graph.blocks})
    for position, block in enumerate(graph.blocks):
        block.position = position
    for block in graph.blocks:
        for successor in block.successors:
            for loop in block.loops_left_for(successor):
                loop.exits.add(successor)


def _dominators(graph: Graph) -> tuple[list[Block], dict[Block, Block]]:
    """The blocks in reverse postorder, and each one's immediate dominator. It sets `dominated`."""
    entry = graph.blocks[0]
    if entry.successors == [graph.exit]:
        forward, dominators = [entry, graph.exit], {graph.exit: entry}
    else:
        import networkx  # It takes longer to load than most straight-line shaders take to compile.

        edges: networkx.DiGraph[Block] = networkx.DiGraph(
            (block, target) for block in graph.blocks for target in reversed(block.successors)
        )
        forward = list(networkx.dfs_postorder_nodes(edges, entry))[::-1]
        dominators = networkx.immediate_dominators(edges, entry)
    below: dict[Block, list[Block]] = {block: [] for block in forward}
    for block in forward[1:]:
        below[dominators[block]].append(block)
    for number, block in reversed(list(enumerate(_preorder(entry, below)))):
        block.dominated = range(number, max((child.dominated.stop for child in below[block]), default=number + 1))
    return forward, dominators


def _preorder(root: Block, below: Mapping[Block, list[Block]]) -> Iterator[Block]:
    waiting = [root]
    while waiting:
        yield (block := waiting.pop())
        waiting += reversed(below[block])


def _make_loops(graph: Graph, forward: list[Block]) -> list[Loop]:
    """An outer loop comes before those inside it."""
    rank, loops = {block: number for number, block in enumerate(forward)}, []
    repeats = {block: [source for source in block.predecessors if rank[source] >= rank[block]] for block in forward}
    for header, sources in repeats.items():
        for source in (source for source in sources if not header.dominates(source)):
            raise unsupported("irreducible control flow (a loop with more than one entry)", source.span)
        if sources:
            latch = funnel(header, sources, "repeating")
            loops.append(Loop(funnel(header, header.predecessors[:-1], "entering"), header, latch))
            graph.blocks.extend([loops[-1].preheader, latch])
    return loops


def _claim_blocks(loop: Loop) -> None:
    """Walks back from the latch. The loops inside this one have their blocks already."""
    loop.header.loop, waiting = loop, [loop.latch]
    while waiting:
        block = waiting.pop()
        if block.loop is None:
            block.loop = loop
            waiting += block.predecessors
        elif (inner := list(_loops_of(block))[-1]) is not loop:
            inner.outer = loop
            waiting.append(inner.preheader)


def _loops_of(block: Block) -> Iterator[Loop]:
    loop = block.loop
    while loop:
        yield loop
        loop = loop.outer


def _parent(block: Block, dominator: Block) -> Block:
    while dominator.loop and dominator.loop not in _loops_of(block):
        dominator = dominator.loop.preheader
    return dominator


def definitions(graph: Graph, arguments: list[str]) -> dict[str, Block]:
    """The block that defines each local. It is an error if that does not come before a use on every path."""
    homes = dict.fromkeys(arguments, graph.blocks[0])
    for block in graph.blocks:
        homes.update((phi.name, block) for phi in block.phis)
        homes.update((statement.name, block) for statement in block.statements if statement.name)
    for operand, user, span in (use for block in graph.blocks for use in block.operands()):
        if isinstance(operand, Local) and not (operand.name in homes and homes[operand.name].dominates(user)):
            raise invalid(f"'%{operand.name[:40]}' is not defined on every path to here", span)
    return homes
