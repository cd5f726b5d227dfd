"""Multiclasses, and the analysed statements that they, loops and conditions hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tdgen.base.source import Span
from tdgen.evaluate.expand.builder import Def, Misfit
from tdgen.evaluate.expand.classes import Template
from tdgen.evaluate.expand.items import Check
from tdgen.evaluate.expand.record_bodies import RecordBody
from tdgen.evaluate.expressions import Const, Expr, Variable
from tdgen.evaluate.run import Run


class Multiclass(Template):
    kind = "multiclass"

    def __init__(self, run: Run, name: str, pos: int) -> None:
        super().__init__(run, name, pos)
        self.name_key = self.key_of("NAME")
        self.entries: list[Entry] = []
        self.is_broken = False
        self.is_used = False


@dataclass(slots=True)
class MulticlassCall:
    """`entries` are those that the multiclass had when it was named, so one that names itself does not recurse."""

    multiclass: Multiclass
    entries: Sequence[Entry]
    arguments: dict[str, Expr]
    defaults: dict[str, Expr]
    names: tuple[str, ...]
    span: Span
    least_iterations: int
    blocks: tuple[Foreach | If, ...]
    """Those around it, outermost first."""
    is_parent: bool
    misfits: tuple[Misfit, ...]


@dataclass(slots=True)
class Defm:
    name: Expr
    calls: list[MulticlassCall]
    body: RecordBody | None
    """Its classes and the lets around it, if it has any."""
    pos: int


@dataclass(slots=True)
class Foreach:
    variable: Variable
    names: tuple[str]
    """The variable as it is written."""
    values: Expr
    entries: list[Entry]
    span: Span


@dataclass(slots=True)
class If:
    condition: Expr
    then: list[Entry]
    otherwise: list[Entry]


Entry: TypeAlias = Def | Defm | Foreach | If | Check


def defs_in(entries: Sequence[Entry]) -> Iterator[Def]:
    for entry in entries:
        if type(entry) is Def:
            yield entry
        elif type(entry) is Defm:
            for call in entry.calls:
                yield from defs_in(call.entries)
        elif isinstance(entry, (Foreach, If)):
            yield from defs_in(entry.entries if isinstance(entry, Foreach) else [*entry.then, *entry.otherwise])


def least_iterations(entries: Sequence[Entry]) -> int:
    """How many are certain, so that a statement with far too many is refused before it starts."""
    count = 0
    for entry in entries:
        if type(entry) is Defm:
            count += sum([1 + call.least_iterations for call in entry.calls])
        elif type(entry) is Foreach and type(entry.values) is Const and type(entry.values.value) is tuple:
            count += len(entry.values.value) * (1 + least_iterations(entry.entries))
    return count
