"""Turns each copy into moves, ordered so that none overwrites what another has yet to read.

Needs the registers allocated. Leaves no `COPY`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tdgen.backend.errors import invalid
from tdgen.backend.machine import COPY, Dwords, Instruction, MachineFunction, Part, Place, Register, build
from tdgen.backend.target import Target


def expand_copies(function: MachineFunction, target: Target) -> None:
    function.instructions = [
        expanded
        for instruction in function.instructions
        for expanded in (_moves(instruction, target) if instruction.form is COPY else [instruction])
    ]


def _at(place: Place) -> Dwords:
    return Register(place[0], 1, first=place[1]).parts


def _moves(copy: Instruction, target: Target) -> Iterator[Instruction]:
    def move(kind: str, to: Place, source: Dwords) -> Instruction:
        return build(target.role(f"{kind}_{to[0].name.lower()}"), copy.span, _at(to), source)

    places = [part.place for part in copy.result if isinstance(part, Part)]
    sources = dict(zip(places, copy.dwords("from"), strict=True))
    pending = {to: source.place for to, source in sources.items() if isinstance(source, Part) and source.place != to}
    readers = Counter(pending.values())
    ready = [to for to in pending if not readers[to]]
    for to in ready:
        source = pending.pop(to)
        yield move("move", to, _at(source))
        readers[source] -= 1
        if source in pending and not readers[source]:
            ready.append(source)
    spares = {part.place[0]: part.place for part in copy.dwords("spare") if isinstance(part, Part)}
    while pending:  # Only cycles are left, and each is within one bank.
        to = start = next(iter(pending))
        if (spare := spares.get(start[0])) is None:
            raise invalid(f"no {start[0].name.lower()} register is free to exchange others through", copy.span)
        yield move("move", spare, _at(start))
        while (source := pending.pop(to)) != start:
            yield move("move", to, _at(source))
            to = source
        yield move("move", to, _at(spare))
    yield from (move("constant", to, (constant,)) for to, constant in sources.items() if isinstance(constant, int))
