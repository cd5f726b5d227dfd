"""Narrows each image load to the lanes that are used."""

from __future__ import annotations

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import Dword, Instruction, MachineFunction, Part, Register, Unit


def shrink_dmask(function: MachineFunction, target: Gcn) -> None:
    used = {part for instruction in function.instructions for part in instruction.reads()}
    moved: dict[Part, Dword] = {}
    for instruction in function.instructions:
        if moved:
            instruction.rename(moved)
        if instruction.form.unit is Unit.IMAGE and _has_a_dword_for_each_lane(instruction, target):
            moved |= _shrink(instruction, used, target)


def _has_a_dword_for_each_lane(instruction: Instruction, target: Gcn) -> bool:
    operation = target.images.operation_of(instruction.form)
    return bool(instruction.outputs) and not (operation.Atomic or operation.Gather4 or instruction.inputs.get("d16"))


def _shrink(instruction: Instruction, used: set[Part], target: Gcn) -> dict[Part, Dword]:
    """Returns where the dwords that are kept have gone."""
    dmask, old = instruction.number("dmask"), instruction.writes()
    channels = [1 << bit for bit in range(dmask.bit_length()) if dmask >> bit & 1]
    lanes = [(channel, part) for channel, part in zip(channels, old, strict=False) if part in used]
    if len(lanes) == len(channels) or len(channels) == 1:
        return {}
    lanes = lanes or [(1, old[0])]  # only the flag is used, but the hardware always writes a dword before it
    kept = [part for _, part in lanes] + old[len(channels) :]
    narrower = Register(old[0].register.bank, len(kept))
    form = target.images.with_data_width(instruction.form, narrower.width)
    if form is None:
        return {}
    instruction.form = form
    instruction.inputs["dmask"] = sum(channel for channel, _ in lanes)
    instruction.outputs[instruction.form.outputs[0]] = narrower.parts
    return dict(zip(kept, narrower.parts, strict=True))
