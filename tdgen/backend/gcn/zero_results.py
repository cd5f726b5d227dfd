"""Zeroes the result of each image or buffer load with TFE or LWE, since the hardware writes only part of it.

On success it leaves the error flag alone. On failure it leaves the data alone, which a sparse texture must read as 0.
"""

from __future__ import annotations

from tdgen.backend.gcn.images import has_flag
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import PRESET, MachineFunction, Promise, Unit


def zero_results(function: MachineFunction, target: Gcn) -> None:
    data = 0 if target.has("enable-prt-strict-null") else None
    flagged = {row.Load for row in target.table("FlaggedLoads")}
    for instruction in function.instructions:
        if instruction.form.name in flagged:
            instruction.inputs[PRESET] = (data,) * (len(instruction.result) - 1) + (0,)
        elif instruction.form.unit is Unit.IMAGE and has_flag(instruction) and not instruction.form.ties:
            flag = target.images.data_dwords_of(instruction)
            padding = len(instruction.result) - flag - 1
            instruction.inputs[PRESET] = (data,) * flag + (0,) + (None,) * padding
    function.promises |= Promise.FLAGS_ZEROED
