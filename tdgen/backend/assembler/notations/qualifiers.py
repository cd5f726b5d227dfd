"""The notations of an operand together with the one that qualifies it, as `$src0$mods0` is written `-|v1|`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.sources import Register
from tdgen.backend.assembler.registers import Shape
from tdgen.runtime.asm.expressions import AsmError

_SHIFT = 10
_QUALIFIER = 0xF << _SHIFT
_NEG, _ABS, _SEXT, _SCALAR = 1, 2, 4, 8
# A minus sign before a number is part of the number.
_WRAPPERS = (
    (_SEXT, re.compile(r"sext\s*\((.*)\)")),
    (_NEG, re.compile(r"neg\s*\((.*)\)|-\s*([a-z[|].*)")),
    (_ABS, re.compile(r"abs\s*\((.*)\)|\|(.*)\|")),
)
_NAMES = {_NEG: "neg", _ABS: "abs", _SEXT: "sext"}


def _unwrapped(word: str) -> tuple[str, int]:
    """A source without its modifiers, and their bits."""
    bits = 0
    for bit, wrapper in _WRAPPERS:
        if found := wrapper.fullmatch(word):
            word, bits = (found[1] or found[found.lastindex or 0]).strip(), bits | bit
    return word, bits


class Qualified(Notation):
    """Its value is the operand's, with the qualifier's bits above the field. `room` has those that are encoded."""

    shifts = (0, _SHIFT)

    def __init__(self, item: Notation, qualifier: Row, room: int) -> None:
        self.item = item
        self.qualifier = qualifier
        self.room = room
        super().__init__(item.gpu, item.names, item.syntax, item.mask | room << _SHIFT)

    @property
    def expectation(self) -> str:
        return self.item.expectation

    def fits(self, shape: Shape) -> bool:
        return self.item.fits(shape)

    def join(self, values: Mapping[int, int | str]) -> int:
        bits = values.get(1, self.qualifier.Default)
        if isinstance(bits, str) or bits & ~self.room:
            raise AsmError(f"{bits!r} is not a possible {self.qualifier.Name} here")
        return self._join(values, bits)

    def _join(self, values: Mapping[int, int | str], bits: int) -> int:
        return self.item.convert(values[0]) | bits << _SHIFT


class SourceModifiers(Qualified):
    """`-v1`, `|v1|`, `neg(1.0)` or `sext(v1)`."""

    def __init__(self, item: Notation, qualifier: Row, room: int) -> None:
        super().__init__(item, qualifier, room)
        self._field = item.mask
        if room & _SCALAR:  # The field is a bit too short for any source, and the modifiers make up for it.
            syntax = item.gpu.amended(item.syntax, Scalar=True, Inline=True)
            self.item = Register(item.gpu, item.names, syntax, item.mask << 1 | 1)

    def _shape(self, word: str) -> Shape:
        return super()._shape(_unwrapped(word)[0])

    def source(self, value: int) -> tuple[Notation, int]:
        if self.room & _SCALAR and not value >> _SHIFT & _SCALAR:
            value |= self.names.vector_base
        return self.item, value & ~_QUALIFIER

    def _join(self, values: Mapping[int, int | str], bits: int) -> int:
        return self._packed(self.item.convert(values[0]), bits)

    def _packed(self, source: int, bits: int) -> int:
        if self.room & _SCALAR:
            source, bits = source & self._field, bits | _SCALAR * (source <= self._field)
        return source | bits << _SHIFT

    def _bits(self, word: str) -> int:
        text, bits = _unwrapped(word)
        if lacking := [name for bit, name in _NAMES.items() if bits & bit & ~self.room]:
            raise AsmError(f"{lacking[0]} cannot be applied to this operand")
        return self._packed(self.item.bits(text), bits)

    def _text(self, value: int) -> str:
        text, bits = self.item.text(self.source(value)[1]), value >> _SHIFT
        if bits & _ABS:
            text = f"|{text}|"
        if bits & _NEG:
            text = f"neg({text})" if text[0] in "-0123456789" else f"-{text}"
        return f"sext({text})" if bits & _SEXT else text


class Enabled(Qualified):
    """A register, or `off`."""

    @property
    def expectation(self) -> str:
        return f"{self.item.expectation} or 'off'"

    def _bits_if_fitting(self, word: str) -> int | None:
        return 0 if word == "off" else super()._bits_if_fitting(word)

    def _join(self, values: Mapping[int, int | str], bits: int) -> int:
        return super()._join(values, bits) if bits else 0

    def _bits(self, word: str) -> int:
        return 0 if word == "off" else self.item.bits(word) | 1 << _SHIFT

    def _text(self, value: int) -> str:
        return self.item.text(value & ~_QUALIFIER) if value >> _SHIFT else "off"


class Elsewhere(Qualified):
    """A mask that is the wave's condition, unless the qualifier says that it is in the field."""

    def _join(self, values: Mapping[int, int | str], bits: int) -> int:
        return self.bits(self.names.asm_name(str(values[0])))

    def _bits(self, word: str) -> int:
        if word == self.gpu.wave.Condition:
            return 0
        if not self.room:
            raise AsmError(f"on {self.gpu.name} this can only be {self.gpu.wave.Condition}")
        return self.item.bits(word) | 1 << _SHIFT

    def _text(self, value: int) -> str:
        return self.item.text(value & ~_QUALIFIER) if value >> _SHIFT else str(self.gpu.wave.Condition)


class Channel(Qualified):
    """`attr3.y`."""

    @property
    def expectation(self) -> str:
        return "an attribute and its channel, such as attr0.x"

    @cached_property
    def _channels(self) -> list[str]:
        return [row.Text for row in self.gpu.choices(self.qualifier.Notation)]

    def _bits(self, word: str) -> int:
        found = re.fullmatch(r"attr([0-9]{1,9})\.(\w)", word)
        if not found or found[2] not in self._channels:
            raise AsmError(f"expected {self.expectation}")
        return self.item.convert(int(found[1])) | self._channels.index(found[2]) << _SHIFT

    def _text(self, value: int) -> str:
        return f"attr{value & ~_QUALIFIER}.{self._channels[value >> _SHIFT]}"
