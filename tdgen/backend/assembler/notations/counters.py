"""The notation of what s_waitcnt waits for: `vmcnt(0) lgkmcnt(1)`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import CALLS, evaluate, evaluate_within
from tdgen.base.wording import one_of
from tdgen.runtime.asm.expressions import AsmError

_NAMED = re.compile(r"([A-Za-z_]\w*)\s*\(((?:[^()]|\([^()]*\))*+)\)\s*[&,]?\s*")
_SATURATING = "_sat"


class Counters(Notation):
    """A counter that is left out has its largest value, which never waits."""

    word = CALLS

    @property
    def expectation(self) -> str:
        return f"counters, such as {next(iter(self._positions))}(0), or a number"

    @property
    def bounds(self) -> tuple[int, int]:
        return ~(self.mask >> 1), self.mask

    def pack(self, counts: Mapping[str, int]) -> int:
        """A count too large for its counter saturates."""
        value = 0
        for name, positions in self._positions.items():
            count = min(counts.get(name, self._largest(name)), self._largest(name))
            value |= sum((count >> place & 1) << position for place, position in enumerate(positions))
        return value

    @cached_property
    def _positions(self) -> dict[str, tuple[int, ...]]:
        rows = [row for row in self.gpu.rows("Counters") if row.Operand == self.syntax.Name]
        return {row.Name: row.Positions for row in sorted(rows, key=lambda row: row.Rank)}

    def _largest(self, name: str) -> int:
        return (1 << len(self._positions[name])) - 1

    def _bits(self, word: str) -> int:
        if not _NAMED.match(word):
            return self.convert(evaluate(word))
        if rest := _NAMED.sub("", word):
            raise AsmError(f"expected a counter and its value in parentheses, not '{rest}'")
        counts: dict[str, int] = {}
        for written, text in _NAMED.findall(word):
            name = written.removesuffix(_SATURATING)
            if name not in self._positions:
                raise AsmError(f"expected {one_of(self._positions)}, not '{written}'")
            if name in counts:
                raise AsmError(f"{name} is given twice")
            counts[name] = evaluate_within(text, 0, self._largest(name) if name == written else self.mask, name)
        return self.pack(counts)

    def _text(self, value: int) -> str:
        counts = {
            name: sum((value >> position & 1) << place for place, position in enumerate(positions))
            for name, positions in self._positions.items()
        }
        if self.pack(counts) != value:
            return hex(value)
        waiting = {name: count for name, count in counts.items() if count != self._largest(name)}
        return " ".join(f"{name}({count})" for name, count in (waiting or counts).items())
