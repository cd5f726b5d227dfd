"""Removes the instructions whose results nothing reads, such as an addition that went into an `offset` field."""

from __future__ import annotations

from tdgen.backend.machine import Instruction, MachineFunction, Part
from tdgen.backend.target import Target


def remove_dead_code(function: MachineFunction, target: Target) -> None:
    read: set[Part] = set()
    kept: list[Instruction] = []
    for instruction in reversed(function.instructions):
        if _has_effects(instruction) or not read.isdisjoint(instruction.writes()):
            read.update(instruction.reads())
            kept.append(instruction)
    function.instructions = kept[::-1]


def _has_effects(instruction: Instruction) -> bool:
    form = instruction.form
    return form.may_store or form.has_side_effects or instruction.ordered or not instruction.outputs
