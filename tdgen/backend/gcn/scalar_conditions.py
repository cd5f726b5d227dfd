"""Gives the scalar unit's one condition bit to the instructions that choose or branch by it.

Until here every condition is a mask, and pseudo instructions make and test those. So the bit never has to be kept: a
comparison is done again directly before each user, and becomes a mask only if something else needs one.

Leaves none of those pseudo instructions. Moves, which leave the bit alone, may be put between a pair.
"""

from __future__ import annotations

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.lower.dag import DWORD
from tdgen.backend.machine import Bank, Dwords, Instruction, MachineFunction, Register, build


def expand_scalar_conditions(function: MachineFunction, target: Gcn) -> None:
    real = {row.Pseudo: row for row in target.table("ConditionPseudos")}
    users = {item for item in function.instructions if item.form.name in real and not real[item.form.name].Compares}
    wanted = {part for item in function.instructions if item not in users for part in item.reads()}
    comparisons: dict[Dwords, Instruction] = {}
    code: list[Instruction] = []
    held: Dwords = ()

    def expand(pseudo: Instruction, *, outputs: bool, first_input: int = 0) -> None:
        operands = [*pseudo.outputs.values()] * outputs + [*pseudo.inputs.values()][first_input:]
        code.append(build(target.form(real[pseudo.form.name].Becomes), pseudo.span, *operands))

    def new_mask() -> Dwords:
        return Register(Bank.SCALAR, target.mask_width).parts

    for instruction in function.instructions:
        if instruction in users:
            mask = instruction.dwords(instruction.form.inputs[0])
            held = () if instruction.steers else held
            if mask != held and mask in comparisons:
                expand(comparisons[mask], outputs=False)
            elif mask != held:
                code.append(
                    build(target.role("and_masks"), instruction.span, new_mask(), target.named("active_lanes"), mask)
                )
            expand(instruction, outputs=True, first_input=1)
            if instruction.steers:
                code[-1].steers = code[-2].steers = True
            held = mask
        elif instruction.form.name in real:
            comparisons[instruction.result] = instruction
            if not wanted.isdisjoint(instruction.writes()):
                expand(instruction, outputs=False)
                every, none = (DWORD,) * target.mask_width, (0,) * target.mask_width
                code.append(build(target.role("select_mask"), instruction.span, instruction.result, every, none))
                held = instruction.result
        else:
            code.append(instruction)
            held = ()
    function.instructions = code
