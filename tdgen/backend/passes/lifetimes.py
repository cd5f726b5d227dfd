"""What the register allocator needs to know of each register's future. Instructions are timed from 1.

A dword lives from its first write to its last use in the order of the code, which covers every path between them and
all the lanes that wait meanwhile. What comes into a loop from outside is needed on every turn, so it lives to the end.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from tdgen.backend.machine import COPY, LABEL, PHI, Instruction, Part, Register, Unit, whole_register
from tdgen.backend.target import Target


class Copy(NamedTuple):
    time: int
    destination: Register
    offset: int
    """Where in the destination the source register would start."""


class Lifetimes:
    def __init__(self, instructions: list[Instruction], target: Target) -> None:
        self.last_uses: dict[Part, int] = {}
        self.writes: dict[Part, list[int]] = {}
        """When each is written. While there is a `PHI` for one, that alone counts, and not the copies."""
        self._phis: set[Part] = set()
        self.copies: dict[Register, Copy] = {}
        """The first copy of each register."""
        self.successors: dict[Register, Register] = {}
        """For the register of a tied input, the output that overwrites it."""
        self.rivals: dict[Register, Register] = {}
        """For the other inputs of such an instruction, that register, with which they cannot share a place."""
        branches = {instruction.destination: time for time, instruction in enumerate(instructions, 1)}
        self._loop_starts: list[int] = []
        self._loop_ends: list[int] = []
        for time, instruction in enumerate(instructions, 1):
            if instruction.form is LABEL and (end := branches.get(instruction.label, 0)) > time:
                self._loop_starts.append(time)
                self._loop_ends.append(end)
            self._note_operands(instruction, time, _overlaps_inputs(instruction, target))
            if self._loop_ends[-1:] == [time]:
                del self._loop_starts[-1], self._loop_ends[-1]
            if instruction.form is COPY:
                self._note_copy(instruction, time)
            for tied, result in tied_registers(instruction):
                self.successors[tied] = result
                others = (part.register for part in instruction.reads() if part.register is not tied)
                self.rivals.update((other, tied) for other in others if other.bank is tied.bank)

    def _note_operands(self, instruction: Instruction, time: int, overlaps: bool) -> None:
        for part in instruction.reads():
            self._use(part, time + overlaps)
        for part in instruction.writes():
            if instruction.form is PHI:
                self.writes[part], self.last_uses[part] = [], 0
                self._phis.add(part)
            elif part in self._phis:
                continue
            self.writes.setdefault(part, []).append(time)
            self._use(part, time + 1)

    def _use(self, part: Part, time: int) -> None:
        if self._loop_starts:
            outermost = bisect(self._loop_starts, self.writes[part][0] if part in self.writes else 0)
            time = max(time, *self._loop_ends[outermost : outermost + 1], 0)
        if time > self.last_uses.get(part, 0):
            self.last_uses[part] = time

    def _note_copy(self, copy: Instruction, time: int) -> None:
        for part, source in zip(copy.writes(), copy.dwords("from"), strict=True):
            if isinstance(source, Part) and source.register.bank is part.register.bank:
                self.copies.setdefault(source.register, Copy(time, part.register, part.offset - source.offset))


def _overlaps_inputs(instruction: Instruction, target: Target) -> bool:
    """Whether an instruction may read its inputs again once it has begun to write its result."""
    if instruction.form.unit is Unit.SMEM:  # A load that faults at its second page starts again.
        return len(instruction.writes()) > 1 and bool(target.trait("ReplaysSMEM"))
    return target.has_role("writes_early") and instruction.form is target.role("writes_early")


def tied_registers(instruction: Instruction) -> Iterator[tuple[Register, Register]]:
    for source, result in instruction.ties.items():
        before, after = whole_register(instruction.dwords(source)), whole_register(instruction.dwords(result))
        if before and after:
            yield before, after
