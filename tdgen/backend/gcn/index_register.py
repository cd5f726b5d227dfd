"""Sets the index register, M0, only where it may not hold the right value already.

Interpolation and messages each ask for a value there. Before gfx9 so does local memory, whose limit it is.

Needs registers that are written once, so that a name stands for a value.
"""

from __future__ import annotations

from tdgen.backend.flow.blocks import Ages, rewrite_forward
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.lower.dag import DWORD
from tdgen.backend.machine import Dwords, Instruction, MachineFunction, Unit, build


def set_index_register(function: MachineFunction, target: Gcn) -> None:
    index, limits_local = target.named("index"), target.has("lds-needs-m0")

    def rewrite(block: list[Instruction], held: Ages[Dwords]) -> tuple[list[Instruction], Ages[Dwords]]:
        """`held` has each value that it may hold. An empty one is not known."""
        code, held = [], held or {(): 0}
        for instruction in block:
            sets = index in instruction.special_writes
            if sets or (limits_local and (instruction.form.unit is Unit.DS or instruction.anywhere)):
                value = instruction.dwords(instruction.form.inputs[0]) if sets else (DWORD,)
                if held.keys() != {value}:
                    code.append(build(target.role("move_scalar"), instruction.span, index, value))
                held = {value: 0}
            if not sets:
                code.append(instruction)
        return code, held

    function.instructions = rewrite_forward(function.instructions, rewrite)
