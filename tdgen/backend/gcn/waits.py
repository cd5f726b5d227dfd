"""Waits for each loaded value before its first use, and before anything else is put in its register.

The hardware counts the accesses of each kind that are under way. Those of one kind finish in order, so waiting until
at most N are left settles all but the last N. Scalar loads, exports and flat accesses are the exception.

Needs the registers allocated and the copies expanded. Leaves no `FENCE`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TypeAlias

from tdgen.backend.flow.blocks import Ages, rewrite_forward
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import FENCE, RETURN, Bank, Instruction, MachineFunction, Place, Unit, build


class _Kind(Enum):
    """What an access that is under way may be."""

    ANY = auto()
    UNORDERED = auto()
    SCALAR_LOAD = auto()
    WRITING = auto()
    READING = auto()


_Key: TypeAlias = tuple[str, _Kind, Place | None]
"""A counter, a kind of access, and the register that it is writing or reading."""
_STORES = "stores"
"""Stands for the counter that some GPUs have for stores, which has an instruction of its own to wait for it."""


def insert_waits(function: MachineFunction, target: Gcn) -> None:
    def rewrite(block: list[Instruction], before: Ages[_Key]) -> tuple[list[Instruction], Ages[_Key]]:
        board = _Scoreboard(target, before)
        return [item for instruction in block for item in board.issue(instruction)], board.ages()

    function.instructions = rewrite_forward(function.instructions, rewrite)


class _Scoreboard:
    """Each counter numbers its accesses. Those from before the block have 0 or less."""

    def __init__(self, target: Gcn, before: Ages[_Key]) -> None:
        self._target = target
        self._counters = [target.named(f"{kind}_counter") for kind in ("vector_memory", "other_memory", "export")]
        self._issued = dict.fromkeys([*self._counters, _STORES], 0)
        self._pending: dict[str, dict[tuple[_Kind, Place | None], int]] = {counter: {} for counter in self._issued}
        """For each counter, the number of the last access of each kind, if it may not have finished."""
        for (counter, kind, place), age in before.items():
            self._pending[counter][kind, place] = -age

    def ages(self) -> Ages[_Key]:
        return {
            (counter, *what): self._issued[counter] - number
            for counter, pending in self._pending.items()
            for what, number in pending.items()
        }

    def issue(self, instruction: Instruction) -> Iterator[Instruction]:
        """The instruction, and the waits around it."""
        alone = instruction.ordered or instruction.form is FENCE
        if alone or (instruction.form is RETURN and any(instruction.inputs.values())):
            yield from self._wait_for_all(instruction, stores_too=alone)
        elif any(self._pending.values()):
            yield from self._wait(self._awaited_by(instruction), instruction)
        if instruction.form is not FENCE:
            yield instruction
            self._record(instruction)
        if instruction.ordered:
            yield from self._wait_for_all(instruction, stores_too=True)

    def _awaited_by(self, instruction: Instruction) -> list[tuple[_Kind, Place | None]]:
        written = [part.place for part in instruction.writes()]
        awaited: list[tuple[_Kind, Place | None]] = [(_Kind.WRITING, part.place) for part in instruction.reads()]
        awaited += [(kind, place) for place in written for kind in (_Kind.WRITING, _Kind.READING)]
        if instruction.form.unit & Unit.VMEM and instruction.form.may_store:
            awaited.append((_Kind.SCALAR_LOAD, None))  # It could overtake one of the same bytes, in another cache.
        if instruction.form.unit is Unit.SALU and self._sets_active_lanes(instruction):
            awaited.append((_Kind.READING, None))
        return awaited

    def _sets_active_lanes(self, instruction: Instruction) -> bool:
        target = self._target
        return target.named("active_lanes") in instruction.special_writes or instruction.form is target.role(
            "narrow_active_lanes"
        )

    def _wait_for_all(self, instruction: Instruction, *, stores_too: bool) -> Iterator[Instruction]:
        yield from self._wait([(_Kind.ANY, None)], instruction)
        if stores_too and self._pending[_STORES]:
            self._pending[_STORES] = {}
            yield build(self._target.role("wait_for_stores"), instruction.span, 0)

    def _wait(self, awaited: list[tuple[_Kind, Place | None]], instruction: Instruction) -> Iterator[Instruction]:
        counts: dict[str, int] = {}
        for counter in self._counters:
            pending, issued = self._pending[counter], self._issued[counter]
            if numbers := [pending[what] for what in awaited if what in pending]:
                left = 0 if (_Kind.UNORDERED, None) in pending else issued - max(numbers)
                counts[counter] = left = min(left, self._target.longest_wait(counter))
                self._pending[counter] = {what: number for what, number in pending.items() if number > issued - left}
        if counts:
            yield self._target.wait(counts, instruction.span)

    def _record(self, instruction: Instruction) -> None:
        form, (vector_memory, other_memory, export) = instruction.form, self._counters
        if not form.unit & (Unit.VMEM | Unit.DS | Unit.SMEM | Unit.EXPORT) or not instruction.inputs:
            return
        results = [(_Kind.WRITING, part.place) for part in instruction.writes()]
        data = [(_Kind.READING, part.place) for part in instruction.reads() if part.register.bank is Bank.VECTOR]
        unordered = [(_Kind.UNORDERED, None)]
        if form.unit is Unit.EXPORT:  # It reads the mask of active lanes late too.
            self._take(export, data, unordered, [(_Kind.READING, None)])
        elif form.unit is Unit.SMEM:
            self._take(other_memory, results, unordered, [(_Kind.SCALAR_LOAD, None)])
        elif form.unit is Unit.DS:
            self._take(other_memory, results)
        else:
            # An atomic whose data register is also its result writes that only under glc.
            returns_nothing = not instruction.outputs or (form.ties and not instruction.number("glc"))
            if form.may_store and returns_nothing and self._target.has_role("wait_for_stores"):
                self._take(_STORES)
            else:
                self._take(vector_memory, results, unordered * instruction.anywhere)
            if instruction.anywhere:
                self._take(other_memory, results, unordered)
            if form.may_store and self._target.trait("StoresReadDataLate"):
                self._take(export, data)

    def _take(self, counter: str, *kinds: Iterable[tuple[_Kind, Place | None]]) -> None:
        self._issued[counter] += 1
        for each in ([(_Kind.ANY, None)], *kinds):
            self._pending[counter].update(dict.fromkeys(each, self._issued[counter]))
