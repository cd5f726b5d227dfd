"""Turns on whole quad mode while a pixel shader computes the addresses whose derivatives a sample takes.

The derivatives come from the four pixels of a quad, so the pixels outside the primitive must compute them too, and must
follow the branches that lead there. Those pixels must not write to memory, nor use a value computed without them.

Needs legal operands, so that the copies are there to be run in the right mode. Leaves no `LIVE_PIXELS`.
"""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.errors import unsupported
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import (
    LIVE_PIXELS,
    Bank,
    Dwords,
    Instruction,
    Label,
    MachineFunction,
    Operand,
    Part,
    Register,
    Unit,
    build,
)
from tdgen.backend.passes.dead_code import dependencies


def set_whole_quad_mode(function: MachineFunction, target: Gcn) -> None:
    code, active = function.instructions, target.named("active_lanes")
    roots = _roots(function, target) if function.convention == "amdgpu_ps" else []
    live = _new_mask(target)
    for number, item in enumerate(code):
        if item.form is LIVE_PIXELS:
            code[number] = build(target.role("move_mask"), item.span, item.result, live if roots else active)
    if not roots:
        return
    if function.interface.demotes:
        raise unsupported("llvm.amdgcn.wqm.demote in a shader that needs its helper pixels", roots[0].span)
    branches = any(item.destination for item in code)
    wanted = _feeding(code, roots) | {item for item in roots if item.whole_quads or (branches and item.outputs)}
    runs = list(_runs(code, target.named("scalar_condition")))
    end = _end_of_whole_quads(runs, wanted)
    steering = [item for run in runs[:end] for item in run if item.steers]
    wanted |= {*steering, *_feeding(code, steering)}
    emitted: list[Instruction] = []

    def emit(role: str, *operands: Operand) -> None:
        emitted.append(build(target.role(role), code[0].span, *operands))

    emit("move_mask", live, active)
    emit("whole_quads", active, active)
    whole_quads, saved = True, live
    for run, mode in zip(runs, _modes(runs[:end], wanted), strict=False):
        if whole_quads != mode:
            whole_quads = not whole_quads
            if branches and whole_quads:
                emit("move_mask", active, saved)
            elif branches:
                emit("narrow_active_lanes", saved := _new_mask(target), live)
            elif whole_quads:
                emit("whole_quads", active, active)
            else:
                emit("and_masks", active, active, live)
        emitted += run
    if whole_quads:
        emit("and_masks", active, active, live)
    function.instructions = emitted + [item for run in runs[end:] for item in run]


def _modes(runs: list[list[Instruction]], wanted: set[Instruction]) -> list[bool]:
    """Whether each run has whole quads. The mode stays as it is for as long as that does no harm."""
    partial: set[Part] = set()  # Noise in the other pixels, which as an address or a first lane would do harm.
    while True:  # A loop brings such values back to its start.
        modes, known = [True], len(partial)
        for run in runs:
            harmless = not any(_is_visible(item) or not partial.isdisjoint(item.reads()) for item in run)
            modes.append(not wanted.isdisjoint(run) or (modes[-1] and harmless))
            if not modes[-1]:
                partial.update(part for item in run for part in item.writes())
        if len(partial) == known:
            return modes[1:]


def _new_mask(target: Gcn) -> Dwords:
    return Register(Bank.SCALAR, target.mask_width).parts


def _roots(function: MachineFunction, target: Gcn) -> list[Instruction]:
    """The instructions whose operands the helper pixels must compute."""
    code = function.instructions
    samples = [
        item for item in code if item.form.unit is Unit.IMAGE and target.images.operation_of(item.form).WholeQuad
    ]
    results = code[-1:] if function.interface.whole_quad_outputs and code[-1].dwords("vector") else []
    return samples + results + [item for item in code if item.whole_quads]


def _feeding(code: list[Instruction], roots: list[Instruction]) -> set[Instruction]:
    found, read = dependencies(code, roots, passes=lambda item: not _is_visible(item))
    return {item for item in found if not read.isdisjoint(item.writes())}


def _is_visible(instruction: Instruction) -> bool:
    return instruction.form.may_store or instruction.form.unit is Unit.EXPORT


def _end_of_whole_quads(runs: list[list[Instruction]], wanted: set[Instruction]) -> int:
    """The first place after all that is wanted which every lane passes once, and where none are waiting."""
    links = [[link for item in run for link in _links(item)] for run in runs]
    last = {link: number for number, each in enumerate(links) for link in each}
    reach = max((number for number, run in enumerate(runs) if not wanted.isdisjoint(run)), default=-1)
    for number, run in enumerate(runs):
        if number > reach and not any(item.steers for item in run):
            return number
        reach = max([reach, *(last[link] for link in links[number])])
    return len(runs) - 1


def _links(instruction: Instruction) -> list[Part | Label]:
    """The labels and masks by which control flow ties an instruction to others."""
    if not instruction.steers:
        return []
    labels = [operand for operand in instruction.inputs.values() if isinstance(operand, Label)]
    return [*labels, *instruction.reads(), *instruction.writes()]


def _runs(code: list[Instruction], condition: str) -> Iterator[list[Instruction]]:
    """Single instructions, and the runs that pass the scalar condition bit, which a change of mode would spoil."""
    runs: list[list[Instruction]] = []
    in_use = False
    for instruction in reversed(code):
        if not in_use:
            runs.append([])
        runs[-1].append(instruction)
        in_use = condition in instruction.form.uses or (in_use and condition not in instruction.form.defs)
    return (run[::-1] for run in reversed(runs))
