"""The error that the parts of the assembler raise, before it is given a place in the input."""

from __future__ import annotations


class InvalidError(ValueError):
    """What is at fault is the `word`th after the mnemonic, or `operand`, or with neither the whole instruction."""

    def __init__(self, message: str, *, word: int | None = None, operand: str | None = None) -> None:
        super().__init__(message)
        self.word = word
        self.operand = operand
