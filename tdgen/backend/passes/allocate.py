"""Gives each register its place, in one walk over the function. Nothing is spilled.

Each dword is free again after its own last use. A copy's destination takes the place of its sources wherever it
can, even of those that stay alive, as long as neither changes.

Needs legal operands and no `PHI`. Leaves every register with a place.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tdgen.backend.errors import invalid
from tdgen.backend.machine import COPY, Bank, Dwords, Instruction, MachineFunction, Part, Place, Promise, Register
from tdgen.backend.passes.lifetimes import Lifetimes, tied_registers
from tdgen.backend.target import Target
from tdgen.base.diagnostics import TdgenError


class OutOfScalarRegistersError(TdgenError):
    """The function may still fit if the vector unit does its arithmetic."""


def allocate_registers(function: MachineFunction, target: Target) -> None:
    allocator = _Allocator(function, target)
    for instruction in function.instructions:
        allocator.step(instruction)
    function.promises |= Promise.ALLOCATED


class _Allocator:
    def __init__(self, function: MachineFunction, target: Target) -> None:
        self._target = target
        self._lifetimes = Lifetimes(function.instructions, target)
        self._time = 0
        self._span = function.instructions[0].span
        self._counts = {bank: target.register_count(bank) for bank in Bank}
        self._busy_until = {bank: [0] * target.register_count(bank) for bank in Bank}
        self._rewrites: dict[Place, list[int]] = {}
        """When a place's register is written, if that is more than once."""
        self._planned: dict[Register, int] = {}
        """Where a copy's destination should go, so that its sources can be computed straight into it."""
        self._planned_until = {bank: [0] * target.register_count(bank) for bank in Bank}
        for bank, most in function.interface.register_limits.items():
            self._counts[Bank(bank)] = min(self._counts[Bank(bank)], most)
        for register in function.live_in:
            self._occupy(register)
        for bank, number in (part.place for register in function.reserved for part in register.parts):
            self._busy_until[bank][number] = len(function.instructions) + 1

    def step(self, instruction: Instruction) -> None:
        self._time, self._span = self._time + 1, instruction.span
        for tied, result in tied_registers(instruction):
            result.first = tied.first
        sources = (
            dict(zip(instruction.result, instruction.dwords("from"), strict=True)) if instruction.form is COPY else {}
        )
        registers = dict.fromkeys(part.register for part in instruction.writes())
        for register in registers:
            if register.first is None:
                register.first = self._choose(register, tuple(map(sources.get, register.parts)) if sources else ())
            self._occupy(register)
        if len(sources) > 1:
            self._lend_spares(instruction, {register.bank for register in registers})

    def _choose(self, register: Register, sources: Dwords) -> int:
        time, busy_until = self._time, self._busy_until[register.bank]
        held = {
            offset: source.place[1]
            for offset, source in enumerate(sources)
            if isinstance(source, Part) and source.register.bank is register.bank
        }
        overwritten = register in self._lifetimes.successors or len(self._lifetimes.writes[register.parts[0]]) > 1
        shareable = {} if overwritten else {n: at for n, at in held.items() if self._stays(at, register.parts[n])}
        # Nothing is copied to a dword whose value does not matter, so that may lie on top of anything.
        needed = [n for n in range(register.width) if overwritten or not sources or sources[n] is not None]

        def fits(first: int) -> bool:
            return first + register.width <= self._counts[register.bank] and all(
                busy_until[first + n] <= time or shareable.get(n) == first + n for n in needed
            )

        starts, wanted = self._target.starts(register.bank, register.width), self._wanted_by_rival(register)
        fewest_moves = [first for first, _ in Counter(number - n for n, number in held.items()).most_common()]
        preferred = chain(fewest_moves, [self._wish(register)], self._unplanned(register))
        polite = (n for n in preferred if n in starts and wanted.isdisjoint(range(n, n + register.width)))
        for first in chain(polite, starts):
            if fits(first):
                return first
        raise self._out_of_registers(register.bank)

    def _stays(self, number: int, part: Part) -> bool:
        """Whether what is in a place now is there for as long as a part lives."""
        times = self._rewrites.get((part.register.bank, number), [])
        return bisect(times, self._time) >= bisect(times, self._lifetimes.last_uses[part] - 1)

    def _wish(self, register: Register) -> int:
        """The place from which a register would not have to be moved later, or else the lowest."""
        use = self._lifetimes.copies.get(self._lifetimes.successors.get(register, register))
        if use is None:
            return next(self._unplanned(register), 0)
        destination = use.destination
        if destination.first is None and destination not in self._planned:
            first = self._planned[destination] = next(self._unplanned(destination), 0)
            if destination.width > 1:
                self._planned_until[destination.bank][first : first + destination.width] = [
                    use.time
                ] * destination.width
        return max(self._planned.get(destination, destination.first or 0) + use.offset, 0)

    def _unplanned(self, register: Register) -> Iterator[int]:
        """The places that are free, and that no copy is being prepared in."""
        busy_until, planned_until = self._busy_until[register.bank], self._planned_until[register.bank]
        time, width = self._time, register.width
        for first in self._target.starts(register.bank, width):
            if (
                busy_until[first] <= time
                and max(busy_until[first : first + width] + planned_until[first : first + width]) <= time
            ):
                yield first

    def _wanted_by_rival(self, register: Register) -> set[int]:
        """Moving an address out of a result's way is cheaper than waiting for the result and moving that."""
        rival = self._lifetimes.rivals.get(register)
        if rival is None or self._lifetimes.successors[rival] not in self._lifetimes.copies:
            return set()
        first = self._wish(rival)
        return set(range(first, first + rival.width))

    def _occupy(self, register: Register) -> None:
        busy_until = self._busy_until[register.bank]
        for part in register.parts:
            number = part.place[1]
            if number >= len(busy_until):
                raise self._out_of_registers(register.bank)
            busy_until[number] = max(busy_until[number], self._lifetimes.last_uses.get(part, self._time + 1))
            if len(times := self._lifetimes.writes.get(part, [])) > 1:
                self._rewrites[part.place] = times

    def _lend_spares(self, copy: Instruction, banks: set[Bank]) -> None:
        for bank in sorted(banks):
            spare = next(
                (
                    number
                    for number, until in enumerate(self._busy_until[bank][: self._counts[bank]])
                    if until < self._time
                ),
                None,
            )
            if spare is not None:
                copy.outputs["spare"] = copy.dwords("spare") + Register(bank, 1, first=spare).parts

    def _out_of_registers(self, bank: Bank) -> TdgenError:
        count = self._counts[bank]
        message = f"the {count} {bank.name.lower()} registers of {self._target.gpu} do not hold all that is live here"
        diagnostics = invalid(message, self._span, help="spilling is not supported").diagnostics
        return OutOfScalarRegistersError(diagnostics) if bank is Bank.SCALAR else TdgenError(diagnostics)
