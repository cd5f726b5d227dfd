"""Before gfx9, a local memory address must lie below the limit in M0. This lifts the limit before the first access."""

from __future__ import annotations

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.lower.dag import DWORD
from tdgen.backend.machine import MachineFunction, Unit, build


def lift_local_limit(function: MachineFunction, target: Gcn) -> None:
    accesses = (n for n, instruction in enumerate(function.instructions) if instruction.form.unit is Unit.DS)
    first = next(accesses, None)
    if first is not None and target.has("lds-needs-m0"):
        span = function.instructions[first].span
        function.instructions.insert(first, build(target.role("constant_scalar"), span, "M0", (DWORD,)))
