"""The error that the parts of the assembler raise, before it is given a place in the input."""

from __future__ import annotations

from collections.abc import Iterable


class InvalidError(ValueError):
    """What is at fault is the `word`th after the mnemonic, or `operand`, or with neither the whole instruction."""

    def __init__(self, message: str, *, word: int | None = None, operand: str | None = None) -> None:
        super().__init__(message)
        self.word = word
        self.operand = operand


def one_of(choices: Iterable[object]) -> str:
    """Such as "1, 2 or 4"."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
