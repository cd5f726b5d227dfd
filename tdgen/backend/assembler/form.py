"""A form: one instruction on one GPU, ready to be printed, encoded and decoded."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.sources import LITERAL_SHIFT, Register
from tdgen.runtime import Encoding, Instruction


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for an operand, after the fixed text `before`.

    Its `members` are the operands that it stands for, of which a `[list]` or a source with modifiers has several.
    """

    name: str
    notation: Notation
    before: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """Its values are the bits of each slot, by name.

    `operands` are the slots and fixed words that have a place of their own in the text. `modifiers`, by keyword,
    and the fixed `keywords` follow in any order. `absent` has the keywords of modifiers that only other GPUs have.
    `pieces` lay the values out: (slot, its lowest bit there, mask, the lowest bit in the word).
    """

    instruction: Instruction
    encoding: Encoding
    mnemonic: str
    slots: tuple[Slot, ...]
    after: str
    operands: tuple[Slot | str, ...]
    modifiers: Mapping[str, Slot]
    keywords: tuple[str, ...]
    absent: tuple[str, ...]
    pieces: tuple[tuple[str, int, int, int], ...]
    sources: tuple[Slot, ...]
    """The registers and constants that it reads, if any can be scalar."""
    variant: Row | None
    """For an image instruction, its row in the table of variants."""
    defaults: Mapping[str, int]

    @property
    def name(self) -> str:
        return self.instruction.name

    def settle(self, values: dict[str, int]) -> dict[str, int]:
        """Where an operand is written twice, the first word stands for both, as in llvm-mc."""
        for slot in self.slots:
            values[slot.name] = values[slot.members[0]]
        return values

    def print(self, values: Mapping[str, int]) -> str:
        texts = [slot.before + slot.notation.print(values[slot.name]) for slot in self.slots]
        return f"{self.mnemonic}{''.join(texts)}{self.after}"

    def print_with(self, values: Mapping[str, int], texts: Mapping[str, str]) -> str:
        """With the given texts for some slots, such as a label."""
        parts = [
            s.before + (texts[s.name] if s.name in texts else s.notation.print(values[s.name])) for s in self.slots
        ]
        return f"{self.mnemonic}{''.join(parts)}{self.after}"

    def encode(self, values: Mapping[str, int]) -> bytes:
        word = self.encoding.value
        for name, start, mask, offset in self.pieces:
            word |= (values[name] >> start & mask) << offset
        data = word.to_bytes(self.encoding.size, "little")
        for name, notation in self.literals(values)[:1] if self.sources else ():
            data += (values[name] >> LITERAL_SHIFT).to_bytes(notation.literal.Size, "little")
        return data

    def decode(self, data: bytes, offset: int) -> tuple[dict[str, int], int]:
        """The values at `offset`, and the size of the instruction, which may reach past the end of the data."""
        size = self.encoding.size
        word = int.from_bytes(data[offset : offset + size], "little")
        values = dict.fromkeys([slot.name for slot in self.slots], 0)
        for name, start, mask, position in self.pieces:
            values[name] |= (word >> position & mask) << start
        end = offset + size
        for name, notation in self.literals(values) if self.sources else ():
            size = self.encoding.size + notation.literal.Size
            values[name] |= int.from_bytes(data[end : offset + size], "little") << LITERAL_SHIFT
        return values, size

    def literals(self, values: Mapping[str, int]) -> list[tuple[str, Register]]:
        return [
            (slot.name, notation)
            for slot in self.sources
            for notation, value in [slot.notation.source(values[slot.name])]
            if isinstance(notation, Register) and notation.syntax.Literal
            if value & notation.mask == notation.literal.Encoding
        ]
