"""Waits for each loaded value before its first use, and before anything else is put in its register.

The hardware counts the accesses of each kind that are under way. Those of one kind finish in order, so waiting until
at most N are left settles all but the last N. Scalar loads are the exception.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import RETURN, Bank, Instruction, MachineFunction, Place, Unit, build


class _Ticket(NamedTuple):
    """An access: its counter, and how many that counter had seen once it had seen this one."""

    counter: str
    number: int


def insert_waits(function: MachineFunction, target: Gcn) -> None:
    board = _Scoreboard(target)
    function.instructions = [item for instruction in function.instructions for item in board.issue(instruction)]


class _Scoreboard:
    def __init__(self, target: Gcn) -> None:
        self._target = target
        self._issued: Counter[str] = Counter()
        self._finished: Counter[str] = Counter()
        self._last_scalar_load = 0
        self._being_written: dict[Place, _Ticket] = {}
        self._being_read: dict[Place, _Ticket] = {}

    def issue(self, instruction: Instruction) -> Iterator[Instruction]:
        """The instruction, and the waits around it."""
        returns = instruction.form is RETURN and any(instruction.inputs.values())
        if instruction.ordered or returns:
            yield from self._wait_for_all(instruction, stores_too=instruction.ordered)
        else:
            yield from self._wait(self._awaited_by(instruction), instruction)
        yield instruction
        self._record(instruction)
        if instruction.ordered:
            yield from self._wait_for_all(instruction, stores_too=True)
            if instruction.form.unit is Unit.DS and self._target.has_role("invalidate_cache"):
                yield build(self._target.role("invalidate_cache"), instruction.span)

    def _awaited_by(self, instruction: Instruction) -> Iterable[_Ticket | None]:
        written = [part.place for part in instruction.writes()]
        read = [part.place for part in instruction.reads()]
        tickets = [*map(self._being_written.get, read + written), *map(self._being_read.get, written)]
        if instruction.form.unit & Unit.VMEM and instruction.form.may_store:
            # It could overtake a scalar load of the same bytes, which goes through another cache.
            tickets.append(_Ticket("lgkmcnt", self._last_scalar_load))
        return tickets

    def _wait_for_all(self, instruction: Instruction, *, stores_too: bool) -> Iterator[Instruction]:
        tickets = [_Ticket(counter, number) for counter, number in self._issued.items() if counter != "vscnt"]
        yield from self._wait(tickets, instruction)
        if stores_too and self._issued["vscnt"] > self._finished["vscnt"]:
            self._finished["vscnt"] = self._issued["vscnt"]
            yield build(self._target.role("wait_for_stores"), instruction.span, 0)

    def _wait(self, tickets: Iterable[_Ticket | None], instruction: Instruction) -> Iterator[Instruction]:
        counts: dict[str, int] = {}
        for ticket in tickets:
            if ticket and ticket.number > self._finished[ticket.counter]:
                # While a scalar load is under way, the count does not tell which accesses have finished.
                unordered = ticket.counter == "lgkmcnt" and self._last_scalar_load > self._finished["lgkmcnt"]
                left = 0 if unordered else self._issued[ticket.counter] - ticket.number
                counts[ticket.counter] = min(
                    left, counts.get(ticket.counter, self._target.longest_wait(ticket.counter))
                )
        for counter, left in counts.items():
            self._finished[counter] = self._issued[counter] - left
        if counts:
            yield self._target.wait(counts, instruction.span)

    def _record(self, instruction: Instruction) -> None:
        form = instruction.form
        if not form.unit & (Unit.VMEM | Unit.DS | Unit.SMEM) or not instruction.inputs:
            return
        if form.unit in Unit.VMEM:
            # An atomic whose data register is also its result writes that only under glc.
            returns_nothing = not instruction.outputs or (form.ties and not instruction.number("glc"))
            if form.may_store and returns_nothing and self._target.has_role("wait_for_stores"):
                self._take("vscnt")
                return
            ticket = self._take("vmcnt")
        else:
            ticket = self._take("lgkmcnt")
        if form.unit is Unit.SMEM:
            self._last_scalar_load = ticket.number
        self._being_written.update((part.place, ticket) for part in instruction.writes())
        if form.unit in Unit.VMEM and form.may_store and self._target.trait("StoresReadDataLate"):
            ticket = self._take("expcnt")
            self._being_read.update((p.place, ticket) for p in instruction.reads() if p.register.bank is Bank.VECTOR)

    def _take(self, counter: str) -> _Ticket:
        self._issued[counter] += 1
        return _Ticket(counter, self._issued[counter])
