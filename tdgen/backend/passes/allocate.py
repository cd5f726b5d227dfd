"""Gives each register its place, in one walk over the function. Nothing is spilled.

Each dword is free again after its own last use. A copy's destination takes the place of its sources wherever it
can, even of those that stay alive, since neither ever changes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tdgen.backend.errors import invalid
from tdgen.backend.machine import (
    COPY,
    LABEL,
    Bank,
    Dwords,
    Instruction,
    MachineFunction,
    Part,
    Promise,
    Register,
    dwords_of,
    whole_register,
)
from tdgen.backend.target import Target


def allocate_registers(function: MachineFunction, target: Target) -> None:
    allocator = _Allocator(function, target)
    for time, instruction in enumerate(function.instructions, 1):
        allocator.place_outputs(instruction, time)
    function.promises |= Promise.ALLOCATED


def _last_uses(instructions: list[Instruction]) -> dict[Part, int]:
    """What a loop reads from outside is needed on every turn, so it lasts until after the branch."""
    last: dict[Part, int] = {}
    start = 0
    for time, instruction in enumerate(instructions, 1):
        last.update(dict.fromkeys(instruction.reads(), time))
        if instruction.form is LABEL:
            start = time
        elif "isBranch" in instruction.form.flags:
            body = instructions[start:time]
            inside = {part for member in body for part in member.writes()}
            last.update((part, time) for member in body for part in member.reads() if part not in inside)
    return last


def _tied_registers(instruction: Instruction) -> Iterator[tuple[Register, Register]]:
    for source, result in instruction.ties.items():
        pair = whole_register(dwords_of(instruction.inputs[source])), whole_register(instruction.result)
        if pair[0] and pair[1] and result == instruction.form.outputs[0]:
            yield pair[0], pair[1]


class _Allocator:
    def __init__(self, function: MachineFunction, target: Target) -> None:
        self._target = target
        self._last_use = _last_uses(function.instructions)
        self._busy_until = {bank: [0] * target.register_count(bank) for bank in Bank}
        self._successors = dict(pair for item in function.instructions for pair in _tied_registers(item))
        """For the register of a tied input, the output that overwrites it."""
        self._rivals = {
            part.register: tied
            for item in function.instructions
            for tied, _ in _tied_registers(item)
            for part in item.reads()
            if part.register is not tied and part.register.bank is tied.bank
        }
        """For the other inputs of such an instruction, that register, which they cannot share a place with."""
        self._destinations = self._find_destinations(function.instructions)
        self._planned: dict[Register, int] = {}
        """Where a copy's destination will be, so that its sources can be computed straight into it."""
        for register in function.live_in:
            self._occupy(register, 0, function.instructions[0])
        for register in function.reserved:
            for bank, number in (part.place for part in register.parts):
                self._busy_until[bank][number] = len(function.instructions) + 1

    @staticmethod
    def _find_destinations(instructions: list[Instruction]) -> dict[Register, tuple[Register, int]]:
        """For each register, the first register that it is copied to, and where in that it would start."""
        destinations: dict[Register, tuple[Register, int]] = {}
        for instruction in instructions:
            if instruction.form is COPY:
                for part, source in zip(instruction.writes(), dwords_of(instruction.inputs["from"]), strict=True):
                    if isinstance(source, Part) and source.register.bank is part.register.bank:
                        destinations.setdefault(source.register, (part.register, part.offset - source.offset))
        return destinations

    def place_outputs(self, instruction: Instruction, time: int) -> None:
        for tied, result in _tied_registers(instruction):
            result.first = tied.first
        sources = dwords_of(instruction.inputs["from"]) if instruction.form is COPY else ()
        for output in instruction.outputs.values():
            register = whole_register(dwords_of(output))
            if register is None:
                continue
            if register.first is None:
                register.first = self._choose(register, sources, time, instruction)
            self._occupy(register, time, instruction)
        if len(sources) > 1:
            bank = instruction.writes()[0].register.bank
            spare = next((number for number, until in enumerate(self._busy_until[bank]) if until < time), None)
            if spare is not None:
                instruction.outputs["spare"] = Register(bank, 1, first=spare).parts

    def _choose(self, register: Register, sources: Dwords, time: int, instruction: Instruction) -> int:
        busy_until, starts = self._busy_until[register.bank], self._target.starts(register.bank, register.width)
        held = {
            offset: source.place[1]
            for offset, source in enumerate(sources)
            if isinstance(source, Part) and source.register.bank is register.bank
        }
        overwritten = register in self._successors
        shareable = {} if overwritten else held
        # Nothing is copied to a dword whose value does not matter, so that may lie on top of anything.
        needed = [n for n in range(register.width) if overwritten or not sources or sources[n] is not None]

        # Moving an address out of a result's way is cheaper than waiting for the result and moving that.
        rival = self._rivals.get(register)
        taken = self._wish(rival, time) if rival else None
        keep_clear = range(taken, taken + rival.width) if rival and taken is not None else range(0)

        def fits(first: int) -> bool:
            return all(
                (busy_until[first + n] <= time or shareable.get(n) == first + n) and first + n not in keep_clear
                for n in needed
            )

        fewest_moves = Counter(number - offset for offset, number in held.items()).most_common()
        for first in (*(first for first, _ in fewest_moves), self._wish(register, time)):
            if first is not None and first in starts and fits(first):
                return first
        for first in starts:
            if fits(first):
                return first
        raise self._out_of_registers(register.bank, instruction)

    def _wish(self, register: Register, time: int) -> int | None:
        """The place from which the register would not have to be moved later."""
        destination, offset = self._destinations.get(self._successors.get(register, register), (None, 0))
        if destination is None:
            return None
        if destination.first is not None:
            return max(destination.first + offset, 0)
        if destination not in self._planned:
            busy_until, width = self._busy_until[destination.bank], destination.width
            free = (n for n in self._target.starts(destination.bank, width) if max(busy_until[n : n + width]) <= time)
            self._planned[destination] = next(free, 0)
        return self._planned[destination] + offset

    def _occupy(self, register: Register, time: int, instruction: Instruction) -> None:
        busy_until = self._busy_until[register.bank]
        for part in register.parts:
            number = part.place[1]
            if number >= len(busy_until):
                raise self._out_of_registers(register.bank, instruction)
            busy_until[number] = max(busy_until[number], self._last_use.get(part, time + 1))

    def _out_of_registers(self, bank: Bank, instruction: Instruction) -> Exception:
        count = len(self._busy_until[bank])
        message = f"the {count} {bank.name.lower()} registers of {self._target.gpu} do not hold all that is live here"
        return invalid(message, instruction.span, help="spilling is not supported")
