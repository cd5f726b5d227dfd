"""The code at the start and the end of each block: jumps, and the masks of the lanes that wait.

A block that gathers has a mask, which its parent sets up. If all the parent's lanes must come to it, it is their
mask. Otherwise it starts empty, and each edge adds its lanes. A block is skipped if it has no lanes, since its scalar
instructions would run all the same.
"""

from __future__ import annotations

from functools import cache

from tdgen.backend.flow.divergence import Divergence
from tdgen.backend.flow.graph import Block, Graph
from tdgen.backend.machine import LABEL, Bank, Dwords, Form, Instruction, Label, Operand, Register, build
from tdgen.backend.target import Target


class Branches:
    """Appends to `code`."""

    def __init__(self, graph: Graph, divergence: Divergence, target: Target, code: list[Instruction]) -> None:
        self._graph, self._divergence, self._target, self._code = graph, divergence, target, code
        self._span = graph.blocks[0].span
        self._gather_label = cache(lambda block: Label())
        self._body_label = cache(lambda block: Label())
        self._mask = cache(lambda block: self._new_mask())
        self._jumped_to: set[Block] = set()
        self._return_label = Label()
        self._joins = _joins(graph)
        self._unmasked = {graph.discard}
        """The blocks that gather, yet have no use for a mask."""
        if not graph.exit.phis and graph.discard not in graph.blocks:
            self._unmasked.add(graph.exit)

    def end(self, block: Block, condition: Dwords) -> None:
        """Leaves a block and starts the next."""
        self._span, graph = block.span, self._graph
        if block is graph.blocks[-1]:
            if block is graph.discard:
                self._emit("end_program")
                self._place(self._return_label)
            return
        following = graph.blocks[block.position + 1]
        if block is graph.exit:
            self._emit("branch", self._return_label)
        elif block in self._divergence.splitting:
            self._split(block, condition, following)
        else:
            self._prepare_masks(block)
            if block.condition:
                self._emit("branch_unless", condition, otherwise := Label())
                self._take(block, block.successors[0], None)
                self._place(otherwise)
            self._take(block, block.successors[-1], following)
        self._start(following)

    def _start(self, block: Block) -> None:
        if block in self._divergence.gathering:
            self._place(self._gather_label(block))
            if block not in self._unmasked:
                self._emit("move_mask", self._active, self._mask(block))
            if (skip := self._divergence.gathering[block]) and block not in self._joins:
                self._emit("branch_if_none_active", self._gather_label(skip))
        if block in self._jumped_to or (block.loop and block is block.loop.header):
            self._place(self._body_label(block))
        if block is self._graph.discard:
            self._emit("move_mask", self._active, (0,) * self._target.mask_width)

    def _masked_children(self, block: Block) -> list[Block]:
        return [
            child for child in block.children if child in self._divergence.gathering and child not in self._unmasked
        ]

    def _prepare_masks(self, block: Block, but: tuple[Block | None, ...] = ()) -> None:
        for child in self._masked_children(block):
            if child not in but:
                lanes = self._active if child in self._joins else (0,) * len(self._mask(child))
                self._emit("move_mask", self._mask(child), lanes)

    def _take(self, block: Block, successor: Block, following: Block | None) -> None:
        """An edge that all the active lanes take."""
        detour = self._divergence.detours.get((block, successor))
        if detour and self._collects(successor):
            self._emit("or_masks", self._mask(successor), self._mask(successor), self._active)
        if detour or successor is not following or successor in self._divergence.gathering:
            self._jumped_to.update([] if detour else [successor])
            self._emit("branch", self._gather_label(detour) if detour else self._body_label(successor))

    def _split(self, block: Block, condition: Dwords, following: Block) -> None:
        tests = dict(zip(block.successors, ("and_masks", "and_not_masks"), strict=True))
        # The lanes for the very next block need not wait, if no others come to it.
        at_once = following if following in block.children and following.predecessors == [block] else None
        self._unmasked.update(filter(None, [at_once]))
        own = tuple(child for child in block.children if child in tests and self._collects(child))
        joins = [child for child in self._masked_children(block) if child in self._joins]
        saved = joins[0] if joins and at_once is block.successors[0] else None
        self._prepare_masks(block, but=(*own, saved))
        for successor in filter(self._collects, tests):
            mask = self._mask(successor)
            self._emit(
                tests[successor], lanes := mask if successor in own else self._new_mask(), self._active, condition
            )
            if successor not in own:
                self._emit("or_masks", mask, mask, lanes)
        if saved:
            self._emit("narrow_active_lanes", self._mask(saved), condition)
        elif at_once:
            self._emit(tests[at_once], self._active, self._active, condition)
        self._emit("branch", self._gather_label(self._divergence.detours[block, block.successors[0]]))

    def _collects(self, block: Block) -> bool:
        return block not in self._joins and block not in self._unmasked

    @property
    def _active(self) -> str:
        return self._target.named("active_lanes")

    def _new_mask(self) -> Dwords:
        return Register(Bank.SCALAR, self._target.mask_width).parts

    def _emit(self, role: str, *operands: Operand) -> None:
        self._append(self._target.role(role), *operands)

    def _place(self, label: Label) -> None:
        self._append(LABEL, label)

    def _append(self, form: Form, *operands: Operand) -> None:
        self._code.append(build(form, self._span, *operands))
        self._code[-1].steers = True


def _joins(graph: Graph) -> set[Block]:
    """The blocks that all of their parent's lanes come to: no edge on the way leads past them."""
    joins, farthest = set(), dict[Block, int]()
    for block in reversed(graph.blocks):
        reach = max((successor.position for successor in block.successors), default=0)
        for child in block.children:
            if reach <= child.position:
                joins.add(child)
            reach = max(reach, farthest[child])
        farthest[block] = reach
    return joins
