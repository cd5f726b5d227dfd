"""What every notation is: a kind of operand that is one word, for one operand type in a field of one size."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeVar

from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.registers import RegisterNames, Shape
from tdgen.backend.assembler.words import WORD, UndefinedError, with_value
from tdgen.runtime.asm.expressions import AsmError
from tdgen.runtime.asm.kinds import Kind
from tdgen.runtime.asm.line import Line, Parsed

_CACHE_SIZE = 4096
_Result = TypeVar("_Result")


class Notation(Kind, ABC):
    """`syntax` is the operand type's row, and `mask` has the bits of its value that the encoding has room for.

    `bits` turns a word into those bits and `text` turns them back. Both raise `AsmError`. A modifier's word
    includes its keyword, and it prints a space before itself, or nothing.
    """

    word = WORD
    shifts: tuple[int, ...] = (0,)
    """Where the operands that it stands for lie in its value."""

    def __init__(self, gpu: Gpu, names: RegisterNames, syntax: Row, mask: int) -> None:
        self.gpu = gpu
        self.names = names
        self.syntax = syntax
        self.mask = mask
        self.bits = lru_cache(_CACHE_SIZE)(self._bits)
        self._known_text = lru_cache(_CACHE_SIZE)(self._text)
        self._fitting = lru_cache(_CACHE_SIZE)(self._bits_if_fitting)

    def __str__(self) -> str:
        return self.expectation

    def parse(self, line: Line, position: int) -> Parsed:
        found = self.word.match(line.text, position)
        word, end = (found[1], found.end()) if found else ("", position)
        try:
            if word and (value := self.with_symbols(self._fitting, word, line, position, end)) is not None:
                return value, end
        except AsmError as failure:
            if not isinstance(failure, UndefinedError) or failure.name != word:
                line.refuse(position, end, str(failure))
                return None
        line.miss(position, self)
        return None

    def text(self, value: int) -> str:
        return self._known_text(value)

    @staticmethod
    def with_symbols(read: Callable[[str], _Result], word: str, line: Line, start: int, end: int) -> _Result:
        """Reads a word of the line, with the value of each symbol that turns out to be needed."""
        while True:
            try:
                return read(word)
            except UndefinedError as failure:
                known = with_value(word, failure.name, line, start, end)
                if known is None or known == word:
                    raise
                word = known

    @property
    def is_optional(self) -> bool:
        """Whether it has a value where the text or the bits give none."""
        return bool(self.syntax.Keyword) or not self.mask

    @property
    def keywords(self) -> tuple[str, ...]:
        """What a modifier's words can begin with."""
        return (self.syntax.Keyword,)

    @property
    def part_keywords(self) -> tuple[str, ...]:
        """Those of `keywords` that each give a part of the value, and so can be combined."""
        return ()

    @property
    def leading_keywords(self) -> tuple[str, ...]:
        """Those of `keywords` that can come before the last operand."""
        return ()

    @property
    def expectation(self) -> str:
        return "a number"

    def fits(self, shape: Shape) -> bool:
        return shape.is_value

    def convert(self, value: int | str) -> int:
        """The bits for a value as a compiler holds it."""
        if isinstance(value, str):
            raise AsmError(f"expected a number, not '{value}'")
        least, most = self.bounds
        if not least <= value <= most:
            raise AsmError(f"{self.syntax.Keyword or 'the operand'} must be from {least} to {most}, not {value}")
        return value & self.mask

    def join(self, values: Mapping[int, int | str]) -> int:
        """The bits for the operands that it stands for, by their places. Raises a `KeyError` for one that it needs."""
        return self.convert(values[0])

    def source(self, value: int) -> tuple[Notation, int]:
        """The notation and the value without any source modifiers."""
        return self, value

    def is_implied(self, value: int) -> bool:
        """Whether a modifier with this value is left out of the text."""
        syntax = self.syntax
        return bool(syntax.Keyword) and value == syntax.Default and not syntax.Required and not syntax.Shown

    @property
    def bounds(self) -> tuple[int, int]:
        signed = self.syntax.Signed or (self.syntax.SignBit and self.mask >> self.syntax.SignBit)
        return (~(self.mask >> 1), self.mask >> 1) if signed else (0, self.syntax.Most or self.mask)

    def argument(self, word: str) -> str:
        """What follows the colon in a modifier's word."""
        keyword, colon, text = word.partition(":")
        if not colon or not text.strip():
            raise AsmError(f"expected a value, as in '{keyword.strip()}:VALUE'")
        return text.strip()

    def _bits_if_fitting(self, word: str) -> int | None:
        return self._bits(word) if self.fits(self._shape(word)) else None

    def _shape(self, word: str) -> Shape:
        return self.names.shape(word)

    @abstractmethod
    def _bits(self, word: str) -> int: ...

    @abstractmethod
    def _text(self, value: int) -> str: ...
