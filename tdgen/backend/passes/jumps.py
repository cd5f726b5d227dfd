"""Removes the jumps and labels that empty blocks leave behind, and numbers the labels that remain.

Needs the copies expanded, since only then is it known which blocks are empty.
"""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.machine import LABEL, RETURN, Instruction, Label, MachineFunction, build
from tdgen.backend.target import Target


def shorten_jumps(function: MachineFunction, target: Target) -> None:
    opposites = {one: other for row in target.table("OppositeBranches") for one, other in (row, row[::-1])}
    code, size = function.instructions, 0
    while size != len(code):
        size = len(code)
        _thread(code)
        code = list(_reachable(code))
        code = _fall_through(code, opposites, target)
    for number, label in enumerate(instruction.label for instruction in code if instruction.form is LABEL):
        label.name = f".LBB{function.number}_{number}"
    function.instructions = code


def _thread(code: list[Instruction]) -> None:
    """A branch to a jump goes where that does. Of several labels at one place, the last is used."""
    onward: dict[Label, Label] = {}
    for here, following in zip(reversed(code[:-1]), reversed(code), strict=False):
        if here.form is LABEL and (following.form is LABEL or (following.destination and following.ends_path)):
            onward[here.label] = onward.get(following.label, following.label)
    for branch in code:
        if branch.destination in onward:
            branch.inputs[branch.form.inputs[-1]] = onward[branch.label]


def _reachable(code: list[Instruction]) -> Iterator[Instruction]:
    used, reached = {instruction.destination for instruction in code}, True
    for instruction in code:
        if instruction.form is LABEL and instruction.label not in used:
            continue
        if reached or instruction.form is LABEL or (instruction.form is RETURN and instruction.reads()):
            yield instruction
            reached = not instruction.ends_path


def _fall_through(code: list[Instruction], opposites: dict[str, str], target: Target) -> list[Instruction]:
    kept: list[Instruction] = []
    for instruction in code:
        if instruction.form is LABEL:
            while kept and kept[-1].destination is instruction.label:
                kept.pop()
            over_jump = len(kept) > 1 and kept[-2].destination is instruction.label and kept[-1].ends_path
            if over_jump and kept[-1].destination and kept[-2].form.name in opposites:
                kept[-2:] = [build(target.form(opposites[kept[-2].form.name]), kept[-2].span, kept[-1].label)]
        kept.append(instruction)
    return kept
