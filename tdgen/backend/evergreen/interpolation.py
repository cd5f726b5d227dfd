"""Evergreen's inputs: the registers that they arrive in, and the groups of instructions that interpolate them."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.evergreen.target import Evergreen
from tdgen.backend.machine import Bank, Dword, Instruction, MachineFunction, Part, Register, build
from tdgen.backend.target import Row


def place_inputs(function: MachineFunction, target: Evergreen) -> None:
    """Reserves the register of the weights, and reads each live-in value where the hardware left it."""
    function.reserved = [target.fixed_register(name) for name in {row.Weights for row in _weighted(function, target)}]
    arrived: dict[Part, Dword] = {}
    kept = []
    for instruction in function.instructions:
        if instruction.form is target.role("live_in"):
            function.live_in.append(Register(Bank.VECTOR, 1, first=instruction.number("slot")))
            arrived[instruction.writes()[0]] = function.live_in[-1].parts[0]
        else:
            instruction.rename(arrived)
            kept.append(instruction)
    function.instructions = kept


def expand_interpolation(function: MachineFunction, target: Evergreen) -> None:
    weights = {
        row.Pseudo: target.fixed_register(row.Weights).parts[2 * pair : 2 * pair + 2]
        for pair, row in enumerate(_weighted(function, target))
    }
    steps: dict[str, list[Row]] = {}
    for step in target.table("InterpolationSteps"):
        steps.setdefault(step.Pseudo, []).append(step)

    def expand(pseudo: Instruction) -> Iterator[Instruction]:
        pair = weights.get(pseudo.form.name)
        for step in steps[pseudo.form.name]:
            sources = [(pair[step.Weight],)] if pair else []
            result, flags = (pseudo.result[step.Channel],), (int(step.Written), int(step.EndsGroup))
            yield build(target.form(step.Becomes), pseudo.span, result, *sources, pseudo.number("input"), *flags)

    function.instructions = [
        expanded for item in function.instructions for expanded in (expand(item) if item.form.name in steps else [item])
    ]


def _weighted(function: MachineFunction, target: Evergreen) -> list[Row]:
    """The kinds of interpolation that the shader uses, in the order of their weights."""
    used = {instruction.form.name for instruction in function.instructions}
    return [row for row in target.table("WeightedInputs") if row.Pseudo in used]
