"""Turns each copy into moves, ordered so that none overwrites what another has yet to read."""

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
    places = [part.place for part in copy.result if isinstance(part, Part)]
    sources = dict(zip(places, copy.dwords("from"), strict=True))
    pending = {to: source.place for to, source in sources.items() if isinstance(source, Part) and source.place != to}
    bank = places[0][0].name.lower()
    move = target.role(f"move_{bank}")
    readers = Counter(pending.values())
    ready = [to for to in pending if not readers[to]]
    for to in ready:
        source = pending.pop(to)
        yield build(move, copy.span, _at(to), _at(source))
        readers[source] -= 1
        if source in pending and not readers[source]:
            ready.append(source)
    while pending:  # Only cycles are left.
        if "spare" not in copy.outputs:
            raise invalid(f"no {bank} register is free to exchange others through", copy.span)
        spare = copy.dwords("spare")
        to = start = next(iter(pending))
        yield build(move, copy.span, spare, _at(start))
        while (source := pending.pop(to)) != start:
            yield build(move, copy.span, _at(to), _at(source))
            to = source
        yield build(move, copy.span, _at(to), spare)
    for to, constant in sources.items():
        if isinstance(constant, int):
            yield build(target.role(f"constant_{bank}"), copy.span, _at(to), (constant,))
