"""The notations of flags and plain numbers."""

from __future__ import annotations

from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import evaluate
from tdgen.runtime.asm.expressions import Address, AsmError, signed
from tdgen.runtime.asm.line import Line, Parsed


class Flag(Notation):
    """`glc`, or `noglc`."""

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.syntax.Keyword, f"no{self.syntax.Keyword}")

    def _bits(self, word: str) -> int:
        if word not in self.keywords:
            raise AsmError(f"{self.syntax.Keyword} takes no value")
        return int(word == self.syntax.Keyword)

    def _text(self, value: int) -> str:
        return f" {self.syntax.Keyword}" if value else ""


class Decimal(Notation):
    """`16`, or as a modifier `offset:16`."""

    def _bits(self, word: str) -> int:
        return self.convert(evaluate(self.argument(word) if self.syntax.Keyword else word))

    def _text(self, value: int) -> str:
        if not self.syntax.Keyword:
            return self._digits(value)
        return "" if self.is_implied(value) else f" {self.syntax.Keyword}:{self._digits(value)}"

    def _digits(self, value: int) -> str:
        least, most = self.bounds
        return str(value - self.mask - 1 if least and value > most else value)


class Hex(Decimal):
    def _digits(self, value: int) -> str:
        return hex(int(super()._digits(value)))


class Bits(Hex):
    """It prints unsigned, and can be written either way."""

    @property
    def bounds(self) -> tuple[int, int]:
        return ~(self.mask >> 1), self.mask


class Count(Bits):
    """Decimal if it is small enough to be an inline constant, as llvm-mc has it. Then it keeps its sign too."""

    def convert(self, value: int | str) -> int:
        bits = super().convert(value)
        return int(value) if self._is_small(int(value)) else bits

    def _digits(self, value: int) -> str:
        return str(value) if self._is_small(value) else hex(value)

    def _is_small(self, value: int) -> bool:
        return any(row.Text == str(value) for row in self.gpu.rows("InlineConstants"))


class Branch(Notation):
    """A distance in instruction words. It prints unsigned, and can be written either way."""

    relative = True

    @property
    def expectation(self) -> str:
        return "a label or a number"

    @property
    def bounds(self) -> tuple[int, int]:
        return ~(self.mask >> 1), self.mask

    def parse(self, line: Line, position: int) -> Parsed:
        found = line.number(position)
        if found is None:
            line.miss(position, self)
            return None
        value, end = found
        try:
            return self._distance(value - line.address) if isinstance(value, Address) else self.convert(value), end
        except AsmError as failure:
            line.refuse(position, end, str(failure))
            return None

    def target(self, value: int, address: int) -> int:
        return address + (signed(value, self.mask.bit_length()) + 1) * self.gpu.word_size

    def _distance(self, size: int) -> int:
        """The bits for a label that is `size` bytes after the branch, which is itself one word."""
        words, rest = divmod(size - self.gpu.word_size, self.gpu.word_size)
        if rest:
            raise AsmError(f"the label is not at a multiple of {self.gpu.word_size} bytes")
        if not ~(self.mask >> 1) <= words <= self.mask >> 1:
            raise AsmError(f"the label is {words} words away, and a branch reaches {self.mask >> 1}")
        return words & self.mask

    def _bits(self, word: str) -> int:
        return self.convert(evaluate(word))

    def _text(self, value: int) -> str:
        return str(value)
