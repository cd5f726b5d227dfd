"""Moves the descriptors that differ by lane into scalar registers, in a loop over their distinct values.

Each turn takes the first remaining lane's descriptor, and runs the access for all the lanes that share it.

Needs the other operands legal. Leaves all of them so.
"""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import (
    LABEL,
    Bank,
    Dword,
    Dwords,
    Instruction,
    Label,
    MachineFunction,
    Promise,
    Register,
    Unit,
    build,
    copy,
    is_vector,
)


def scalarize_descriptors(function: MachineFunction, target: Gcn) -> None:
    emitted: list[Instruction] = []
    for instruction in function.instructions:
        if instruction.form.unit in Unit.VMEM and (descriptors := _in_the_wrong_bank(instruction)):
            emitted += _loop(instruction, descriptors, target)
        else:
            emitted.append(instruction)
    function.instructions = emitted
    function.promises |= Promise.OPERANDS_LEGAL


def _in_the_wrong_bank(instruction: Instruction) -> dict[str, Dwords]:
    slots = instruction.form.slots
    return {
        name: dwords
        for name, dwords in instruction.register_inputs()
        if name in slots and Bank.VECTOR not in slots[name].banks and any(map(is_vector, dwords))
    }


def _loop(access: Instruction, descriptors: dict[str, Dwords], target: Gcn) -> Iterator[Instruction]:
    span, active, role, label = access.span, target.named("active_lanes"), target.role, Label()

    def new_mask() -> Dwords:
        return Register(Bank.SCALAR, target.mask_width).parts

    yield build(role("move_mask"), span, at_entry := new_mask(), active)
    yield build(LABEL, span, label)
    same: Dwords = ()
    scalars: dict[Dword, Dword] = {}
    for dword in dict.fromkeys(filter(is_vector, sum(descriptors.values(), ()))):
        scalar = Register(Bank.SCALAR, 1).parts
        scalars[dword] = scalar[0]
        yield build(role("read_first_lane"), span, scalar, (dword,))
        yield build(role("compare_equal"), span, equal := new_mask(), scalar, (dword,))
        if same:
            yield build(role("and_masks"), span, both := new_mask(), same, equal)
        same = both if same else equal
    for name, dwords in descriptors.items():
        register = Register(Bank.SCALAR, len(dwords))
        access.inputs[name] = register.parts
        yield copy(register, tuple(scalars.get(dword, dword) for dword in dwords), span)
    yield build(role("narrow_active_lanes"), span, remaining := new_mask(), same)
    yield access
    yield build(role("xor_masks"), span, active, active, remaining)
    yield build(role("branch_if_any_active"), span, label)
    yield build(role("move_mask"), span, active, at_entry)
