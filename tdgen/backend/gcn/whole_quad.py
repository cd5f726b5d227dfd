"""Turns on whole quad mode while a pixel shader computes the addresses whose derivatives a sample takes.

The derivatives come from the four pixels of a quad, so the pixels outside the primitive must compute them too.
Those pixels must not write to memory, nor use a value that was computed without them.
"""

from __future__ import annotations

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import Bank, Instruction, MachineFunction, Part, Register, Unit, build


def set_whole_quad_mode(function: MachineFunction, target: Gcn) -> None:
    def takes_derivatives(instruction: Instruction) -> bool:
        return instruction.form.unit is Unit.IMAGE and bool(target.images.operation_of(instruction.form).WholeQuad)

    samples = set(filter(takes_derivatives, function.instructions))
    if function.convention != "amdgpu_ps" or not samples:
        return
    remaining = _feeding(function, samples)
    mask, span = target.exec_mask, function.instructions[0].span
    live_pixels = Register(Bank.SCALAR, target.mask_width).parts

    def switch(whole_quads: bool) -> Instruction:
        if whole_quads:
            return build(target.role("whole_quads"), span, mask, mask)
        return build(target.role("and_masks"), span, mask, mask, live_pixels)

    emitted = [build(target.role("move_mask"), span, live_pixels, mask), switch(True)]
    whole_quads = True
    partial: set[Part] = set()  # Noise in the other pixels, which as an address or a first lane would do harm.
    for instruction in function.instructions:
        harmless = not instruction.form.may_store and partial.isdisjoint(instruction.reads())
        wanted = instruction in remaining or (whole_quads and bool(remaining) and harmless)
        if wanted != whole_quads:
            whole_quads = wanted
            emitted.append(switch(wanted))
        if not whole_quads:
            partial.update(instruction.writes())
        remaining.discard(instruction)
        emitted.append(instruction)
    function.instructions = emitted


def _feeding(function: MachineFunction, samples: set[Instruction]) -> set[Instruction]:
    """The instructions that the samples' operands depend on, other than those that write to memory."""
    needed: set[Part] = set()
    feeding = set()
    for instruction in reversed(function.instructions):
        if not instruction.form.may_store and not needed.isdisjoint(instruction.writes()):
            feeding.add(instruction)
        if instruction in feeding or instruction in samples:
            needed.update(instruction.reads())
    return feeding
