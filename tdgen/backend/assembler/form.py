"""A form of the general assembler for one instruction on one GPU, with its modifiers and its literal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.sources import LITERAL_SHIFT, Register
from tdgen.runtime import DecodeError, Encoding, Field, Instruction
from tdgen.runtime.asm.expressions import AsmError
from tdgen.runtime.asm.forms import Encoded, Form
from tdgen.runtime.asm.templates import Piece, Slot

Values = dict[str, int]
EARLY = "early "
"""Before the name of a modifier that was written among the operands."""


class Place(NamedTuple):
    """A word of the text, after the fixed text `before`.

    Its `members` are the operands that it stands for, of which a `[list]` or a source with modifiers has several.
    """

    name: str
    notation: Notation
    before: str
    members: tuple[str, ...]


class Layout(NamedTuple):
    """The text after the mnemonic: as it is printed, in `places` and `after`, and as it is read, in `pieces`."""

    places: tuple[Place, ...]
    after: str
    pieces: Sequence[Piece]


class GpuForm(Form):
    """Its values are the bits of each place, by name. `check` applies the rules that concern several of them."""

    def __init__(
        self,
        instruction: Instruction,
        encoding: Encoding,
        mnemonic: str,
        layout: Layout,
        check: Callable[[GpuForm, Values], None],
    ) -> None:
        self.instruction = instruction
        self.places, self._after = layout.places, layout.after
        self.defaults = {each.name: each.notation.syntax.Default for each in self.places if each.notation.is_optional}
        self._check = check
        super().__init__(instruction.name, mnemonic, layout.pieces, _by_place(encoding, self.places))

    @cached_property
    def sources(self) -> list[tuple[Place, Register]]:
        """What it reads that can be a scalar register or a constant."""
        inputs = {operand.name for operand in self.instruction.ins}
        plain = [(place, place.notation.source(0)[0]) for place in self.places if place.name in inputs]
        return [(place, each) for place, each in plain if isinstance(each, Register) and each.syntax.Scalar]

    def literals(self, values: Mapping[str, int]) -> list[tuple[str, Row]]:
        """The places that call for a literal, each with the row that describes one."""
        return [
            (place.name, source.literal)
            for place, source in self.sources
            if source.syntax.Literal and values[place.name] & source.mask == source.literal.Encoding
        ]

    def text(self, values: Mapping[str, int], labels: Mapping[str, str] | None = None) -> str:
        """Raises an `AsmError` for a value that cannot be written."""
        texts = [
            before + (labels[name] if labels and name in labels else notation.text(values[name]))
            for name, notation, before, _ in self.places
        ]
        return f"{self.mnemonic}{''.join(texts)}{self._after}"

    def assemble(self, values: Values) -> list[Encoded]:
        for name in [name.removeprefix(EARLY) for name in values if name.startswith(EARLY)]:
            if name in values:
                raise AsmError(f"{name} is given twice", name)
            values[name] = values.pop(EARLY + name)
        values = self.defaults | values
        for place in self.places:  # Where an operand is written twice, the first word stands for both, as in llvm-mc.
            values[place.name] = values[place.members[0]]
        self._check(self, values)
        return super().assemble(values)

    def encode(self, values: Mapping[str, int]) -> bytes:
        data = super().encode(values)
        for name, literal in self.literals(values)[:1]:
            data += (values[name] >> LITERAL_SHIFT).to_bytes(literal.Size, "little")
        return data

    def decode(self, data: bytes, offset: int) -> tuple[Form, Values, int] | None:
        found = super().decode(data, offset)
        if found is None:
            return None
        values, size = self.defaults | found[1], self.size
        for name, literal in self.literals(values):
            size = self.size + literal.Size
            if offset + size > len(data):
                raise DecodeError("are cut short: the instruction's literal is missing", offset, truncated=True)
            values[name] |= int.from_bytes(data[offset + self.size : offset + size], "little") << LITERAL_SHIFT
        return self, values, size

    @property
    def _stored(self) -> Sequence[Slot]:
        return [Slot(place.name, place.notation) for place in self.places]


def _by_place(encoding: Encoding, places: Sequence[Place]) -> Encoding:
    """The same bits, in fields that are named after places and not operands."""

    def fields() -> Iterator[Field]:
        for place in places:
            shifts = dict(zip(place.members, place.notation.shifts, strict=True))
            for field in encoding.fields:
                if field.operand in shifts:
                    yield field._replace(operand=place.name, start=field.start + shifts[field.operand])

    return encoding._replace(fields=tuple(fields()))
