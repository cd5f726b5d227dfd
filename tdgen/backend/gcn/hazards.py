"""Separates the pairs of instructions that the hardware does not keep apart by itself.

Each hazard is a `Trait` of the GPUs that have it, and its amount is the instructions that must lie between the two.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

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


_DISTANCE_HAZARDS = {
    "VectorWriteToMemoryRead": _reads_new_scalar(Unit.VALU, Unit.VMEM),
    "VectorWriteToScalarLoad": _reads_new_scalar(Unit.VALU, Unit.SMEM),
    "ScalarWriteToScalarLoad": _reads_new_scalar(Unit.SALU, Unit.SMEM),
    "WideStoreToVectorWrite": _overwrites_wide_store,
}


def separate_hazards(function: MachineFunction, target: Gcn) -> None:
    for separate in (_guard_scalar_reads, _break_clauses, _keep_distances):
        function.instructions = list(separate(function.instructions, target))


def _keep_distances(instructions: list[Instruction], target: Gcn) -> Iterator[Instruction]:
    hazards = [(target.trait(name), test) for name, test in _DISTANCE_HAZARDS.items() if target.trait(name)]
    recent: deque[Instruction | None] = deque(maxlen=max((distance for distance, _ in hazards), default=0))
    for instruction in instructions:
        shortfalls = (
            distance - between
            for between, earlier in enumerate(recent)
            for distance, is_hazard in hazards
            if earlier and is_hazard(earlier, instruction)
        )
        if (missing := max(shortfalls, default=0)) > 0:
            yield build(target.role("no_operation"), instruction.span, missing - 1)
            recent.extendleft([None] * missing)
        if instruction.form is not LABEL:
            recent.appendleft(instruction)
        yield instruction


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
        clause = kind
        yield instruction


def _guard_scalar_reads(instructions: list[Instruction], target: Gcn) -> Iterator[Instruction]:
    """Some GPUs let one unit overwrite a scalar register that a memory instruction has yet to read."""
    if not target.trait("MemoryReadsScalarsLate"):
        yield from instructions
        return
    by_vector_memory: set[object] = set()
    by_scalar_memory: set[Place] = set()
    for instruction in instructions:
        unit, span = instruction.form.unit, instruction.span
        written = {*_writes(instruction, Bank.SCALAR), *instruction.outputs.values()}
        if unit & (Unit.SALU | Unit.SMEM) and written & by_vector_memory:
            yield build(target.role("wait_for_vector_reads"), span, target.trait("MemoryReadsScalarsLate"))
            by_vector_memory.clear()
        if unit is Unit.VALU and written & by_scalar_memory:
            yield build(target.role("move_scalar"), span, target.null_register, (0,))
            by_scalar_memory.clear()
        if "isBranch" in instruction.form.flags:  # Local and vector memory must not overlap across it.
            yield build(target.role("wait_for_stores"), span, 0)
        if unit is Unit.VALU:
            by_vector_memory.clear()
        elif unit is Unit.SALU and instruction.outputs:
            by_scalar_memory.clear()
        elif unit is Unit.SMEM:
            by_scalar_memory |= _reads(instruction)
        elif unit & (Unit.VMEM | Unit.DS):
            by_vector_memory |= {*_reads(instruction, Bank.SCALAR), target.exec_mask}
        yield instruction
