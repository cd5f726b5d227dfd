"""The notations of registers, and of the constants that can take a register's place."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Mapping
from functools import cached_property

from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.registers import RegisterNames, Shape
from tdgen.backend.assembler.words import evaluate
from tdgen.base.wording import counted
from tdgen.runtime.asm.expressions import AsmError

LITERAL_SHIFT = 16
"""A source's value holds its literal, if it has one, above the bits of its field."""

_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]++\.[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|[0-9]++[eE][-+]?[0-9]++)")
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def inline_constants(gpu: Gpu, size: int, float_size: int = 0) -> dict[int, tuple[int, str]]:
    """From the bits of each inline constant of `size` bits to its encoding and its text."""
    texts = {row.Encoding: row.WideText if size == 64 else row.Text for row in gpu.rows("InlineConstants")}
    return {_constant_bits(text, size, float_size): (encoding, text) for encoding, text in texts.items()}


def _constant_bits(text: str, size: int, float_size: int = 0) -> int:
    if not _FLOAT.fullmatch(text):
        return _within(evaluate(text), size)
    size = float_size or size
    number, layout = float(text), _FLOAT_FORMATS[size]
    try:
        data = struct.pack(layout, number)
    except OverflowError:
        data = struct.pack(layout, math.inf)
    (stored,) = struct.unpack(layout, data)
    if math.isinf(stored) or (number and not stored):
        raise AsmError(f"{text} is too {'large' if stored else 'small'} for {size} bits")
    return int.from_bytes(data, "little")


def _within(value: int, size: int) -> int:
    """The bits of a number that may be signed or unsigned."""
    if not -(1 << size - 1) <= value < 1 << size:
        raise AsmError(f"{value:#x} does not fit in {size} bits")
    return value % (1 << size)


class Register(Notation):
    """A run of registers, or a constant if the operand type allows one."""

    def __init__(self, gpu: Gpu, names: RegisterNames, syntax: Row, mask: int) -> None:
        super().__init__(gpu, names, syntax, mask)
        self.width: int = syntax.Dwords or gpu.wave.MaskDwords
        self.literal: Row = gpu.rows("LiteralConstants")[0]
        # A narrow field for vector registers counts from the first of them.
        self._base = names.vector_base if syntax.Vector and mask < names.vector_base else 0

    @property
    def expectation(self) -> str:
        kind = "" if self.syntax.Vector and self.syntax.Scalar else "vector " if self.syntax.Vector else "scalar "
        registers = counted(self.width, f"{kind}register")
        return f"{registers} or a constant" if self.syntax.Inline else registers

    def fits(self, shape: Shape) -> bool:
        if shape.is_value:
            return bool(self.syntax.Inline)
        return self.width in shape.widths and bool(self.syntax.Vector if shape.vector else self.syntax.Scalar)

    def is_scalar(self, value: int) -> bool:
        """Whether the value is a scalar register or a literal."""
        return value not in self._inline_texts and (value & self.mask) + self._base < self.names.vector_base

    def convert(self, value: int | str) -> int:
        if isinstance(value, str):
            return self.bits(self.names.asm_name(value))
        return self._constant(_within(value, self.syntax.ConstantBits), floating=self.syntax.Float)

    @cached_property
    def _inline(self) -> dict[int, tuple[int, str]]:
        return inline_constants(self.gpu, self.syntax.ConstantBits, self.syntax.FloatBits) if self.syntax.Inline else {}

    @cached_property
    def _inline_texts(self) -> dict[int, str]:
        return dict(self._inline.values())

    def _bits(self, word: str) -> int:
        run = self.names.parse(word)
        if run is None:
            bits = _constant_bits(word, self.syntax.ConstantBits, self.syntax.FloatBits)
            return self._constant(bits, floating=bool(_FLOAT.fullmatch(word)))
        barred = self.names.text(run.encoding, self.width) in self.syntax.Barred
        if barred or not self.fits(Shape(run.widths, run.vector)) or (run.encoding - self._base) & ~self.mask:
            raise AsmError(f"expected {self.expectation}, and {word} cannot be used here")
        return run.encoding - self._base

    def _constant(self, bits: int, *, floating: bool) -> int:
        if bits in self._inline:
            return self._inline[bits][0]
        if not self.syntax.Literal:
            raise AsmError("there is no room for a literal here: use a register or an inline constant")
        if bits >> self.syntax.ConstantBits:
            raise AsmError("an integer operand takes a floating-point number only if that is an inline constant")
        size = self.literal.Size * 8
        excess = self.syntax.ConstantBits - size
        if excess > 0 and floating:
            if bits % (1 << excess) or not self.syntax.Float:
                raise AsmError(f"a literal has {size} bits, which cannot hold this number exactly")
            bits >>= excess
        elif excess > 0:
            bits = _within(evaluate(hex(bits)), size)
        return int(self.literal.Encoding | bits << LITERAL_SHIFT)

    def _text(self, value: int) -> str:
        if self.syntax.Literal and value & self.mask == self.literal.Encoding:
            return hex(value >> LITERAL_SHIFT)
        text = self._inline_texts.get(value) or self.names.text(value + self._base, self.width)
        vector = value + self._base >= self.names.vector_base
        if text is None or text in self.syntax.Barred or not (self.syntax.Vector if vector else self.syntax.Scalar):
            raise AsmError(f"{value + self._base} is not the number of {self.expectation}")
        return text


class Literal(Notation):
    """A constant in a field of its own. If its type is `Inline`, it prints as an inline constant would."""

    def convert(self, value: int | str) -> int:
        return super().convert(value) if isinstance(value, str) else _within(value, self.syntax.ConstantBits)

    def _bits(self, word: str) -> int:
        return _constant_bits(word, self.syntax.ConstantBits)

    def _text(self, value: int) -> str:
        inline = inline_constants(self.gpu, self.syntax.ConstantBits) if self.syntax.Inline else {}
        return inline[value][1] if value in inline else hex(value)


class RegisterList(Notation):
    """`[v4, v9, v2]`: several operands of one type, whose values are laid side by side as one."""

    def __init__(self, item: Notation, count: int) -> None:
        self.item = item
        self.shifts = tuple(place * item.mask.bit_length() for place in range(count))
        super().__init__(item.gpu, item.names, item.syntax, self._joined([item.mask] * count))

    @property
    def expectation(self) -> str:
        return f"a list of {len(self.shifts)} vector registers"

    def fits(self, shape: Shape) -> bool:
        return shape.vector and shape.listed == len(self.shifts)

    def join(self, values: Mapping[int, int | str]) -> int:
        return self._joined([self.item.convert(values[place]) for place in range(len(self.shifts))])

    def _joined(self, values: list[int]) -> int:
        return sum([value << shift for value, shift in zip(values, self.shifts, strict=True)])

    def _bits(self, word: str) -> int:
        return self._joined([self.item.bits(item.strip()) for item in word[1:-1].split(",")])

    def _text(self, value: int) -> str:
        return f"[{', '.join([self.item.text(value >> shift & self.item.mask) for shift in self.shifts])}]"
