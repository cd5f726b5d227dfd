"""The blocks of machine code, and a solver for the passes that carry a state along their edges."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Mapping
from typing import TypeAlias, TypeVar

from tdgen.backend.machine import LABEL, Instruction

_Key = TypeVar("_Key", bound=Hashable)
Ages: TypeAlias = Mapping[_Key, int]
"""What may have happened before some place, and how long before. Where paths meet, the more recent counts."""


def split_blocks(instructions: list[Instruction]) -> list[list[Instruction]]:
    blocks: list[list[Instruction]] = [[]]
    for instruction in instructions:
        if blocks[-1] and (instruction.form is LABEL or blocks[-1][-1].destination or blocks[-1][-1].ends_path):
            blocks.append([])
        blocks[-1].append(instruction)
    return blocks


def rewrite_forward(
    instructions: list[Instruction],
    rewrite: Callable[[list[Instruction], Ages[_Key]], tuple[list[Instruction], Ages[_Key]]],
) -> list[Instruction]:
    """Has `rewrite` turn each block and the state before it into code and the state after it, until those settle."""
    blocks = split_blocks(instructions)
    numbers = {block[0].label: number for number, block in enumerate(blocks) if block[0].form is LABEL}
    before: dict[int, dict[_Key, int]] = {0: {}}
    rewritten, waiting = blocks.copy(), [0]
    while waiting:
        number = heapq.heappop(waiting)
        rewritten[number], after = rewrite(blocks[number], before[number])
        last = blocks[number][-1]
        successors = [numbers[last.destination]] if last.destination else []
        for successor in successors + [number + 1] * (not last.ends_path and number + 1 < len(blocks)):
            state = before.get(successor, {})
            news = {key: age for key, age in after.items() if age < state.get(key, age + 1)}
            if news or successor not in before:
                before[successor] = state | news
                if successor not in waiting:
                    heapq.heappush(waiting, successor)
    return [instruction for block in rewritten for instruction in block]
