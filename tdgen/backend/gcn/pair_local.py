"""Joins two reads, or two writes, of local memory that have one base into a single instruction.

Needs the registers as selection left them, each written once.
"""

from __future__ import annotations

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import Dword, Instruction, MachineFunction, Part, Register, Unit, build


def pair_local_accesses(function: MachineFunction, target: Gcn) -> None:
    """Only accesses that follow each other in local memory are joined, so neither passes another or a fence."""
    instructions: list[Instruction | None] = []
    moved: dict[Part, Dword] = {}
    previous: tuple[int, Instruction] | None = None
    for instruction in function.instructions:
        if moved:
            instruction.rename(moved)
        instructions.append(instruction)
        if instruction.form.has_side_effects or instruction.anywhere:
            previous = None
        if instruction.form.unit is not Unit.DS:
            continue
        pair = _join(previous[1], instruction, target) if previous else None
        if previous and pair:
            # A read moves up to the first, whose users may lie between. A write moves down to its data.
            position, first = previous
            instructions[position], instructions[-1] = (pair, None) if pair.outputs else (None, pair)
            moved |= zip(first.writes() + instruction.writes(), pair.writes(), strict=True)
        previous = None if pair else (len(instructions) - 1, instruction)
    function.instructions = [instruction for instruction in instructions if instruction]
    if moved:
        for instruction in function.instructions:
            instruction.rename(moved)


def _join(first: Instruction, second: Instruction, target: Gcn) -> Instruction | None:
    name = next((row.Pair for row in target.table("LocalPairs") if row.Single == first.form.name), None)
    if name is None or second.form is not first.form or first.ordered or second.ordered:
        return None
    data = [access.dwords("data0") for access in (first, second) if access.form.may_store]
    width = len(data[0] if data else first.result)
    offsets = [divmod(access.number("offset"), 4 * width) for access in (first, second)]
    fits = all(not rest and elements in target.offset_field(name, "offset0").offsets for elements, rest in offsets)
    if first.inputs["addr"] != second.inputs["addr"] or not fits or offsets[0] == offsets[1]:
        return None
    old = [part.register for part in first.writes()[:1] + second.writes()[:1]]
    results = [Register(old[0].bank, 2 * width, old[0].uniform and old[1].uniform).parts] if old else []
    return build(target.form(name), first.span, *results, first.inputs["addr"], *data, offsets[0][0], offsets[1][0])
