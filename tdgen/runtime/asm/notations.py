"""Numbers that are written or stored in some special way. A declaration chooses one by its `Notation`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, cached_property

from .expressions import Address, signed
from .kinds import Number
from .line import Line, Parsed

_FLOAT = re.compile(
    r"\s*+(-?)\s*+(0[xX][0-9a-fA-F.]+[pP][-+]?\d{1,3}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!\w)", re.A
)
_ALL_64 = (1 << 64) - 1


def read_float(line: Line, position: int) -> tuple[float, int] | None:
    found = _FLOAT.match(line.text, position)
    try:
        return found and ((float.fromhex if "x" in found[2].lower() else float)(found[1] + found[2]), found.end())
    except (ValueError, OverflowError):
        return None


class _Hex(Number):
    def _digits(self, value: int) -> str:
        return hex(value & _ALL_64)


class _ShortHex(Number):
    def _digits(self, value: int) -> str:
        return hex(value & _ALL_64) if value else "0"


class _FromHere(Number):
    def _digits(self, value: int) -> str:
        return f".{value + self.syntax.base:+}"


class _Label(Number):
    def __str__(self) -> str:
        return "a label"

    def parse(self, line: Line, position: int) -> Parsed:
        found = line.number(position)
        return super().parse(line, position) if found and type(found[0]) is Address else line.miss(position, self)


class _Constant(Number):
    def parse(self, line: Line, position: int) -> Parsed:
        found = line.number(position)
        return line.miss(position, self) if found and type(found[0]) is Address else super().parse(line, position)


class _Never(Number):
    """An operand that only a relocation could fill."""

    def __str__(self) -> str:
        return ""

    def parse(self, line: Line, position: int) -> None:
        return None

    def _bits(self, value: int) -> None:
        return None


@cache
def _bit_masks(width: int) -> dict[int, int]:
    """The 13 bits of each mask: which size of element, how far it is rotated right, and its count of ones less 1."""
    masks = {}
    for size in (size for size in (2, 4, 8, 16, 32, 64) if size <= width):
        element, copies = (1 << size) - 1, ((1 << width) - 1) // ((1 << size) - 1)
        for ones in range(1, size):
            run, code = (1 << ones) - 1, (size == 64) << 12 | -2 * size & 63 | ones - 1
            for turn in range(size):
                masks[((run >> turn | run << size - turn) & element) * copies] = code | turn << 6
    return masks


class _BitMask(_Hex):
    """A rotated run of ones, repeated to fill `Wrap` bits."""

    def _meant(self, number: int, address: int) -> int:
        size = self.syntax.wrap or 64
        return number % (1 << size) if size < 64 and number >> size in (0, -1) else int(number)

    def _value(self, bits: int) -> int | None:
        size, width = 1 << (bits >> 6 & 64 | ~bits & 63).bit_length() >> 1, self.syntax.wrap or 64
        if not 2 <= size <= width:
            return None
        run, turn, element = (2 << bits % size) - 1, (bits >> 6) % size, (1 << size) - 1
        return signed(((run >> turn | run << size - turn) & element) * (((1 << width) - 1) // element))

    def _bits(self, value: int) -> int | None:
        width = self.syntax.wrap or 64
        bits = _bit_masks(width).get(value & _ALL_64 if width == 64 else value)
        return None if bits is None or bits & ~self._mask else bits

    def _problem(self, value: int, what: str) -> str:
        return f"the {what} must be a repeated, rotated run of ones, not {value & _ALL_64:#x}"


class _ByteMask(Number):
    """Eight bytes of 0 or 255, stored as one bit each."""

    width = 8

    def _digits(self, value: int) -> str:
        return f"{value & _ALL_64:#016x}" if value else "0" * 16

    def _value(self, bits: int) -> int:
        return signed(sum(255 << 8 * i for i in range(8) if bits >> i & 1))

    def _bits(self, value: int) -> int | None:
        bits = sum((value >> 8 * i & 1) << i for i in range(8))
        return bits if self._value(bits) == value and not bits & ~self._mask else None

    def _problem(self, value: int, what: str) -> str:
        return f"each byte of the {what} must be 0 or 0xff"


class _Float8(Number):
    """A sign, three bits of exponent and four of fraction. Those bits are its value, and may be given in hex."""

    width = 8

    @cached_property
    def _floats(self) -> list[float]:
        return [(-1) ** (bits >> 7) * (16 + bits % 16) * 2.0 ** ((bits >> 4 & 7 ^ 4) - 7) for bits in range(256)]

    def parse(self, line: Line, position: int) -> Parsed:
        found = read_float(line, self._after_prefix(line, position))
        if found is None:
            return super().parse(line, position) if "0x" in line.text[position:] else line.miss(position, self)
        if found[0] not in self._floats:
            return line.refuse(position, found[1], f"{found[0]} has no floating-point form of 8 bits")
        return self._floats.index(found[0]), found[1]

    def _digits(self, value: int) -> str:
        return f"{self._floats[value]:.8f}"


class _Floats(Number):
    """Its names are mostly floating-point numbers, which may be written in any way that gives the same number."""

    def __str__(self) -> str:
        return "a floating-point constant"

    def parse(self, line: Line, position: int) -> Parsed:
        start = self._after_prefix(line, position)
        word, end = read_float(line, start) or line.token(start)
        for name in self.syntax.names:
            number = read_float(Line(name.text), 0)
            if str(word) == str(number[0] if number else name.text):  # As text, so that -0.0 is not 0.0.
                return name.value, end
        if isinstance(word, float):
            return line.refuse(position, end, f"the operand cannot be {word}")
        return line.miss(position, self)

    def text(self, value: int) -> str | None:
        return next((self._prefix + name.text for name in self.syntax.names if name.value == value), None)


class _Flags(Number):
    """Each name is a bit, and they are joined by `|`. A value that they cannot make up is a number."""

    def parse(self, line: Line, position: int) -> Parsed:
        value, start = 0, line.skip(position)
        while name := next((n for n in self.syntax.names if line.text.lower().startswith(n.text.lower(), start)), None):
            value, end = value | name.value, start + len(name.text)
            mark, after = line.token(end)
            if mark != "|":
                return value, end
            start = line.skip(after)
        return super().parse(line, position)

    def _digits(self, value: int) -> str:
        names = [name for name in self.syntax.names if name.value & value]
        return " | ".join(name.text for name in names) if 0 < value == sum(n.value for n in names) else str(value)


NOTATIONS: Mapping[str, type[Number]] = {
    "": Number,
    "hex": _Hex,
    "hex or 0": _ShortHex,
    "from here": _FromHere,
    "label": _Label,
    "constant": _Constant,
    "relocation": _Never,
    "bit mask": _BitMask,
    "byte mask": _ByteMask,
    "float8": _Float8,
    "floats": _Floats,
    "flags": _Flags,
}
READ_THEIR_NAMES = ("floats", "flags")
