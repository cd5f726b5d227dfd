"""Cuts the address of an older image intrinsic, which is a vector of any width, to what its `dim` reads.

Before gfx10 the instruction has no `dim`, and takes the vector as it is.
"""

from __future__ import annotations

from tdgen.backend.gcn.images import address_counts
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import Instruction, MachineFunction, Unit


def fit_addresses(function: MachineFunction, target: Gcn) -> None:
    if target.trait("DimFixesAddressWidth"):
        for instruction in function.instructions:
            if instruction.form.unit is Unit.IMAGE and "vaddr" in instruction.inputs and not instruction.number("a16"):
                _fit(instruction, target)


def _fit(instruction: Instruction, target: Gcn) -> None:
    images, address = target.images, instruction.dwords("vaddr")
    operation = images.operation_of(instruction.form)
    width = sum(address_counts(operation, images.dimension(instruction.number("dim"))).values())
    form = images.variant(operation.Name, "contiguous", len(instruction.dwords("vdata")), width)
    if form and not operation.G16:
        instruction.form = form
        instruction.inputs["vaddr"] = (address + (0,) * width)[:width]
