"""What the register allocator needs to know of each register's future. Instructions are timed from 1."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tdgen.backend.machine import COPY, LABEL, Instruction, Part, Register, Unit, whole_register


class Copy(NamedTuple):
    time: int
    destination: Register
    offset: int
    """Where in the destination the source register would start."""


class Lifetimes:
    def __init__(self, instructions: list[Instruction], *, replays_scalar_loads: bool) -> None:
        self.last_uses: dict[Part, int] = {}
        self.copies: dict[Register, Copy] = {}
        """The first copy of each register."""
        self.successors: dict[Register, Register] = {}
        """For the register of a tied input, the output that overwrites it."""
        self.rivals: dict[Register, Register] = {}
        """For the other inputs of such an instruction, that register, with which they cannot share a place."""
        loop_start = 0
        for time, instruction in enumerate(instructions, 1):
            # A load that faults at its second page starts again, so its first dwords must not land on its address.
            rereads = replays_scalar_loads and instruction.form.unit is Unit.SMEM and len(instruction.writes()) > 1
            self.last_uses.update(dict.fromkeys(instruction.reads(), time + rereads))
            if instruction.form is COPY:
                self._note_copy(instruction, time)
            elif instruction.form is LABEL:
                loop_start = time
            elif "isBranch" in instruction.form.flags:
                self._note_loop(instructions[loop_start:time], time)
            for tied, result in tied_registers(instruction):
                self.successors[tied] = result
                others = (part.register for part in instruction.reads() if part.register is not tied)
                self.rivals.update((other, tied) for other in others if other.bank is tied.bank)

    def _note_copy(self, copy: Instruction, time: int) -> None:
        for part, source in zip(copy.writes(), copy.dwords("from"), strict=True):
            if isinstance(source, Part) and source.register.bank is part.register.bank:
                self.copies.setdefault(source.register, Copy(time, part.register, part.offset - source.offset))

    def _note_loop(self, body: list[Instruction], end: int) -> None:
        """What a loop reads from outside is needed on every turn."""
        inside = {part for instruction in body for part in instruction.writes()}
        self.last_uses.update((part, end) for instruction in body for part in instruction.reads() if part not in inside)


def tied_registers(instruction: Instruction) -> Iterator[tuple[Register, Register]]:
    for source, result in instruction.ties.items():
        before, after = whole_register(instruction.dwords(source)), whole_register(instruction.dwords(result))
        if before and after:
            yield before, after
