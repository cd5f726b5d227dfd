"""Removes the instructions whose results nothing reads, such as an addition that went into an `offset` field."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from tdgen.backend.machine import COPY, Instruction, MachineFunction, Part
from tdgen.backend.target import Target


def remove_dead_code(function: MachineFunction, target: Target) -> None:
    code = function.instructions
    kept, read = dependencies(code, list(filter(_has_effects, code)))
    function.instructions = [instruction for instruction in code if instruction in kept]
    for instruction in function.instructions:
        if instruction.form is COPY:
            registers = {part.register for part in read.intersection(instruction.writes())}
            pairs = list(zip(instruction.writes(), instruction.dwords("from"), strict=True))
            instruction.outputs["to"] = tuple(to for to, _ in pairs if to.register in registers)
            instruction.inputs["from"] = tuple(
                source if to in read else None for to, source in pairs if to.register in registers
            )


def dependencies(
    code: list[Instruction], roots: list[Instruction], passes: Callable[[Instruction], bool] = lambda _: True
) -> tuple[set[Instruction], set[Part]]:
    """The roots and all the instructions that they depend on, and the dwords that pass between those.

    It follows only the instructions that `passes` accepts.
    """
    writers: dict[Part, list[tuple[Instruction, int]]] = {}
    for instruction in filter(passes, code):
        for index, part in enumerate(instruction.writes()):
            writers.setdefault(part, []).append((instruction, index))
    # An instruction that takes an implicit carry directly follows the one that makes it.
    carries = {second: first for first, second in pairwise(code) if _passes_carry(first, second)}
    found, read = set(roots), set[Part]()
    waiting = [part for root in roots for part in root.reads()]
    while waiting:
        if (part := waiting.pop()) in read:
            continue
        read.add(part)
        for writer, index in writers.get(part, ()):
            if writer.form is COPY:
                waiting += [source for source in [writer.dwords("from")[index]] if isinstance(source, Part)]
            elif writer not in found:
                waiting += writer.reads() + (carries[writer].writes() if writer in carries else [])
            found.add(writer)
    return found, read


def _passes_carry(first: Instruction, second: Instruction) -> bool:
    return any(name in second.form.uses for name in first.form.defs)


def _has_effects(instruction: Instruction) -> bool:
    """A load that is still here may be atomic or volatile: unused ones have gone before selection."""
    form = instruction.form
    return form.may_load or form.may_store or form.has_side_effects or instruction.steers or not instruction.writes()
