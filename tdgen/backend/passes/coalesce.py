"""Has a phi share one register with each value that is copied into it, wherever the two are never live at once.

Between such a copy and the phi's block the lanes concerned run nothing, so the phi counts as live only at the copy
itself, and from its `PHI` on.

Needs all the instructions that will read and write registers. Leaves no `PHI`.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from typing import NamedTuple

from tdgen.backend.machine import COPY, PHI, Instruction, MachineFunction, Part, Register, whole_register
from tdgen.backend.passes.lifetimes import Lifetimes
from tdgen.backend.target import Target


class _Write(NamedTuple):
    """A copy into a dword of a phi."""

    time: int
    source: Part | None


class _Shared:
    """What the registers that have been joined need of one dword."""

    def __init__(self, part: Part, lifetimes: Lifetimes, writes: list[_Write]) -> None:
        self.lives = [(lifetimes.writes[part][0], lifetimes.last_uses[part], part)]
        """In order. None overlap."""
        self.writes = writes
        """In order."""

    def __len__(self) -> int:
        return len(self.lives) + len(self.writes)

    def admits(self, other: _Shared) -> bool:
        for start, end, part in other.lives:
            if self._live_during(start, end) or any(write.source != part for write in self._writes_during(start, end)):
                return False
        return all(
            self._live_during(time, time + 1) in (None, source) and not self._writes_during(time, time + 1)
            for time, source in other.writes
        )

    def add(self, other: _Shared) -> None:
        for life in other.lives:
            insort(self.lives, life, key=_time)
        for write in other.writes:
            insort(self.writes, write, key=_time)

    def _live_during(self, start: int, end: int) -> Part | None:
        before = bisect_left(self.lives, end, key=_time)
        return self.lives[before - 1][2] if before and self.lives[before - 1][1] > start else None

    def _writes_during(self, start: int, end: int) -> list[_Write]:
        return self.writes[bisect_left(self.writes, start, key=_time) : bisect_left(self.writes, end, key=_time)]


def _time(item: tuple[int, int, Part] | _Write) -> int:
    return item[0]


def coalesce_phis(function: MachineFunction, target: Target) -> None:
    code = function.instructions
    phis = {part.register for instruction in code if instruction.form is PHI for part in instruction.writes()}
    if not phis:
        return
    lifetimes = Lifetimes(code, target)
    writes, candidates = _copies(code, phis)
    tied = {*lifetimes.successors, *lifetimes.successors.values()}
    shared: dict[Register, list[_Shared]] = {}
    leaders: dict[Register, Register] = {}

    def leader(register: Register) -> Register:
        while register in leaders:
            register = leaders[register]
        if register not in shared:
            shared[register] = [_Shared(part, lifetimes, writes.get(part, [])) for part in register.parts]
        return register

    for phi, source in reversed(candidates):  # The later copies are those that loops repeat.
        if source.first is None and source not in tied and all(part in lifetimes.writes for part in source.parts):
            small, large = sorted((leader(phi), leader(source)), key=lambda register: len(shared[register][0]))
            if small is not large and all(map(_Shared.admits, shared[large], shared[small])):
                for dword, joined in zip(shared[large], shared[small], strict=True):
                    dword.add(joined)
                leaders[small] = large
    renamed = {old: new for each in leaders for old, new in zip(each.parts, leader(each).parts, strict=True)}
    function.instructions = [instruction for instruction in code if instruction.form is not PHI]
    for instruction in function.instructions:
        instruction.rename(renamed, outputs_too=True)


def _copies(
    code: list[Instruction], phis: set[Register]
) -> tuple[dict[Part, list[_Write]], list[tuple[Register, Register]]]:
    """The copies into each dword of a phi, and the pairs of a phi and a whole register that is copied into it."""
    writes: dict[Part, list[_Write]] = {}
    candidates = []
    for time, instruction in enumerate(code, 1):
        if instruction.form is COPY:
            sources = dict(zip(instruction.writes(), instruction.dwords("from"), strict=True))
            for phi in dict.fromkeys(part.register for part in sources if part.register in phis):
                for part in phi.parts:
                    dword = sources[part]
                    writes.setdefault(part, []).append(_Write(time, dword if isinstance(dword, Part) else None))
                source = whole_register(tuple([sources[part] for part in phi.parts]))
                if source and source.bank is phi.bank:
                    candidates.append((phi, source))
    return writes, candidates
