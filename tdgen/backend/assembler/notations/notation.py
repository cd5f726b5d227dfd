"""What every notation is: a parser and a printer for one operand type in a field of one size."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.registers import RegisterNames

_CACHE_SIZE = 4096


class Shape(NamedTuple):
    """As much of a word as choosing among instructions needs. Lines of the same shapes share that work.

    `widths` is empty unless the word is a run of registers, and `listed` counts the registers in a `[list]`.
    `name` is the word itself if it is a name, and a modifier's keyword if it is a `modifier`.
    A `wrapped` one is a source with modifiers, such as `-v1`.
    """

    widths: tuple[int, ...] = ()
    vector: bool = False
    listed: int = 0
    name: str = ""
    modifier: bool = False
    wrapped: bool = False

    @property
    def is_value(self) -> bool:
        return not self.widths and not self.listed


class Notation(ABC):
    """`syntax` is the operand type's row, and `mask` has the bits of its value that the encoding has room for.

    `parse` turns a word into those bits and `print` turns them back. Both raise `InvalidError`. A modifier's word
    includes its keyword, and it prints a space before itself, or nothing.
    """

    shifts: tuple[int, ...] = (0,)
    """Where the operands that it stands for lie in its value."""

    def __init__(self, gpu: Gpu, registers: RegisterNames, syntax: Row, mask: int) -> None:
        self.gpu = gpu
        self.registers = registers
        self.syntax = syntax
        self.mask = mask
        self.parse = lru_cache(_CACHE_SIZE)(self._parse)
        self.print = lru_cache(_CACHE_SIZE)(self._print)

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
        return shape.is_value and not shape.wrapped

    def convert(self, value: int | str) -> int:
        """The bits for a value as a compiler holds it."""
        if isinstance(value, str):
            raise InvalidError(f"expected a number, not '{value}'")
        least, most = self.bounds
        if not least <= value <= most:
            raise InvalidError(f"{self.syntax.Keyword or 'the operand'} must be from {least} to {most}, not {value}")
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
            raise InvalidError(f"expected a value, as in '{keyword.strip()}:VALUE'")
        return text.strip()

    @abstractmethod
    def _parse(self, word: str) -> int: ...

    @abstractmethod
    def _print(self, value: int) -> str: ...


def listed(text: str) -> list[str]:
    """The items of `[a, b]`."""
    if not (text.startswith("[") and text.endswith("]")):
        raise InvalidError(f"expected a list in square brackets, not '{text}'")
    return [item.strip() for item in text[1:-1].split(",")]
