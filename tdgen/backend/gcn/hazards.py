"""Separates the pairs of instructions that the hardware does not keep apart by itself.

Each hazard is a `Trait` of the GPUs that have it, and its amount is the instructions that must lie between the two.

Needs the code as it will be printed, so it runs last.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from tdgen.backend.flow.blocks import Ages, rewrite_forward
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import LABEL, Bank, Instruction, MachineFunction, Place, Unit, build


def _reads(instruction: Instruction, bank: Bank | None = None) -> set[Place]:
    return {part.place for part in instruction.reads() if bank in (None, part.register.bank)}


def _writes(instruction: Instruction, bank: Bank | None = None) -> set[Place]:
    return {part.place for part in instruction.writes() if bank in (None, part.register.bank)}


def _reads_new_scalar(writer: Unit, reader: Unit) -> Callable[[Instruction, Instruction], bool]:
    def is_hazard(first: Instruction, second: Instruction) -> bool:
        units_match = first.form.unit is writer and bool(second.form.unit & reader)
        return units_match and bool(_writes(first, Bank.SCALAR) & _reads(second))

    return is_hazard


def _overwrites_wide_store(first: Instruction, second: Instruction) -> bool:
    if not (first.form.unit & (Unit.BUFFER | Unit.FLAT) and first.form.may_store and second.form.unit is Unit.VALU):
        return False
    return len(first.dwords("vdata")) > 2 and bool(_reads(first, Bank.VECTOR) & _writes(second))


def _distance_hazards(target: Gcn) -> dict[str, Callable[[Instruction, Instruction], bool]]:
    def uses_new_index(first: Instruction, second: Instruction) -> bool:
        index = target.named("index")
        return index in second.form.uses and second.form.unit is not Unit.DS and index in first.special_writes

    def picks_lane_by_new_scalar(first: Instruction, second: Instruction) -> bool:
        return second.form is target.role("read_lane") and _reads_new_scalar(Unit.VALU, Unit.VALU)(first, second)

    return {
        "VectorWriteToMemoryRead": _reads_new_scalar(Unit.VALU, Unit.VMEM),
        "VectorWriteToScalarLoad": _reads_new_scalar(Unit.VALU, Unit.SMEM),
        "ScalarWriteToScalarLoad": _reads_new_scalar(Unit.SALU, Unit.SMEM),
        "WideStoreToVectorWrite": _overwrites_wide_store,
        "IndexWriteToUse": uses_new_index,
        "VectorWriteToLaneSelect": picks_lane_by_new_scalar,
    }


def separate_hazards(function: MachineFunction, target: Gcn) -> None:
    code = function.instructions
    if target.trait("MemoryReadsScalarsLate"):
        code = rewrite_forward(code, partial(_guard_scalar_reads, target))
    function.instructions = rewrite_forward(list(_break_clauses(code, target)), partial(_keep_distances, target))


def _keep_distances(
    target: Gcn, block: list[Instruction], recent: Ages[Instruction]
) -> tuple[list[Instruction], Ages[Instruction]]:
    """`recent` has the instructions that may have run just before, and how many have run since each."""
    hazards = [(target.trait(name), test) for name, test in _distance_hazards(target).items() if target.trait(name)]
    longest, code = max((distance for distance, _ in hazards), default=0), []
    for instruction in block:
        shortfalls = (
            distance - between
            for earlier, between in recent.items()
            for distance, is_hazard in hazards
            if between < distance and is_hazard(earlier, instruction)
        )
        if missing := max(shortfalls, default=0):
            code.append(build(target.role("no_operation"), instruction.span, missing - 1))
        code.append(instruction)
        if instruction.form is not LABEL and longest:
            recent = {earlier: age + missing + 1 for earlier, age in recent.items() if age + missing + 1 < longest}
            recent |= {instruction: 0}
    return code, recent


def _break_clauses(instructions: list[Instruction], target: Gcn) -> Iterator[Instruction]:
    """After a page fault a whole run of loads is replayed, so none of them may overwrite what one of them reads."""
    read: set[Place] = set()
    written: set[Place] = set()
    clause = Unit.NONE
    replayed = [unit for unit in (Unit.SMEM, Unit.VMEM) if target.trait(f"Replays{unit.name}")]
    for instruction in instructions:
        kind = next((unit for unit in replayed if instruction.form.unit & unit), Unit.NONE)
        if kind:
            reads, writes = _reads(instruction), _writes(instruction)
            if kind == clause and written and (instruction.form.may_store or (read | reads) & (written | writes)):
                yield build(target.role("no_operation"), instruction.span, 0)
                clause = Unit.NONE
            read, written = (read | reads, written | writes) if kind == clause else (reads, writes)
        clause = clause if instruction.form is LABEL else kind
        yield instruction


def _guard_scalar_reads(
    target: Gcn, block: list[Instruction], unread: Ages[tuple[Unit, object]]
) -> tuple[list[Instruction], Ages[tuple[Unit, object]]]:
    """Some GPUs let one unit overwrite a scalar register that a memory instruction has yet to read."""
    by_vector_memory, by_scalar_memory = (
        {what for by, what in unread if by == unit} for unit in (Unit.VMEM, Unit.SMEM)
    )
    code = []
    for instruction in block:
        unit, span = instruction.form.unit, instruction.span
        written = {*_writes(instruction, Bank.SCALAR), *instruction.special_writes}
        if unit & (Unit.SALU | Unit.SMEM) and written & by_vector_memory:
            code.append(build(target.role("wait_for_vector_reads"), span, target.trait("MemoryReadsScalarsLate")))
            by_vector_memory.clear()
        if unit is Unit.VALU and written & by_scalar_memory:
            code.append(build(target.role("move_scalar"), span, target.named("nothing"), (0,)))
            by_scalar_memory.clear()
        if instruction.destination:  # Local and vector memory must not overlap across it.
            code.append(build(target.role("wait_for_stores"), span, 0))
        if unit is Unit.VALU:
            by_vector_memory.clear()
        elif unit is Unit.SALU and instruction.outputs:
            by_scalar_memory.clear()
        elif unit is Unit.SMEM:
            by_scalar_memory |= _reads(instruction)
        elif unit & (Unit.VMEM | Unit.DS):
            by_vector_memory |= {
                *_reads(instruction, Bank.SCALAR),
                target.named("active_lanes"),
                *instruction.form.uses,
            }
        code.append(instruction)
    left = [(Unit.VMEM, what) for what in by_vector_memory] + [(Unit.SMEM, what) for what in by_scalar_memory]
    return code, dict.fromkeys(left, 0)
