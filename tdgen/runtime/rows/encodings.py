"""The rows of a generated `encodings` module, and the errors of encoding and decoding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class CodecError(ValueError):
    """Something cannot be encoded, decoded or printed."""


class EncodeError(CodecError):
    """`operand` names the operand at fault, if one is."""

    def __init__(self, message: str, operand: str | None = None) -> None:
        super().__init__(message)
        self.operand = operand


class DecodeError(CodecError):
    """The bytes at `offset` are no instruction, or, if `truncated`, only the start of one."""

    def __init__(self, message: str, offset: int = 0, truncated: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.truncated = truncated


class MissingHookError(CodecError):
    """The definitions call for the hook `name`, and the codec was not given it."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class Field(NamedTuple):
    """`width` bits of the word, from bit `offset` upward, hold those of an operand from bit `start` upward.

    `encoder` and `decoder` name hooks that take the place of the operand type's.
    """

    operand: str
    offset: int
    width: int
    start: int = 0
    encoder: str | None = None
    decoder: str | None = None


class Encoding(NamedTuple):
    """The instruction `name` as a word of `size` bytes.

    `value` is the word with every operand bit 0, and `mask` has the bits that a decoder compares with it.
    `mode` is the hardware mode that it belongs to. A `decode_only` one is an `AdditionalEncoding`, and must
    also satisfy its own `predicates`. `decoder` and `post_encoder` name hooks.

    `fixed_operands` has an operand's name, a mask and a value, where the format fixes some of its bits or all.
    `cut` says that `Inst` has a 1 or an operand's bit past `size`, so that no word is what the definition says.
    `stray` has the unset fields and the expressions that `Inst` is made of, and that no operand gives a value.
    """

    name: str
    size: int = 0
    value: int = 0
    mask: int = 0
    fields: tuple[Field, ...] = ()
    decodable: bool = True
    namespace: str = ""
    mode: str | None = None
    decode_only: bool = False
    predicates: tuple[str, ...] = ()
    decoder: str | None = None
    post_encoder: str | None = None
    fixed_operands: tuple[tuple[str, int, int], ...] = ()
    cut: bool = False
    stray: tuple[str, ...] = ()

    def operand_masks(self) -> dict[str, int]:
        """The bits of each operand's value that the word has room for."""
        masks: dict[str, int] = {}
        for field in self.fields:
            masks[field.operand] = masks.get(field.operand, 0) | (1 << field.width) - 1 << field.start
        return masks

    def pack(self, operands: Mapping[str, int]) -> int:
        """The word, from each operand's raw bits. One that is left out is 0."""
        masks = self.operand_masks()
        fixed = {name: value for name, _, value in self.fixed_operands}
        for name, bits in operands.items():
            if bits & ~masks.get(name, 0) != fixed.get(name, 0):
                raise EncodeError(f"{self.name} has no room for {bits:#x} in '{name}'", name)
        word = self.value
        for field in self.fields:
            word |= (operands.get(field.operand, 0) >> field.start & (1 << field.width) - 1) << field.offset
        return word

    def unpack(self, word: int) -> dict[str, int]:
        """Each operand's raw bits."""
        operands = {name: value for name, _, value in self.fixed_operands}
        for name, offset, width, start, _, _ in self.fields:
            operands[name] = operands.get(name, 0) | (word >> offset & (1 << width) - 1) << start
        return operands


class Layout(NamedTuple):
    """What the encodings of many instructions have in common."""

    size: int = 0
    mask: int = 0
    fields: tuple[Field, ...] = ()


def in_modes(name: str, *modes: tuple[str | None, int, Layout], **common: Any) -> list[Encoding]:
    """An instruction's encodings, from a hardware mode, a value and a layout for each."""
    return [
        Encoding(name, size, value, mask, fields, mode=mode, **common) for mode, value, (size, mask, fields) in modes
    ]
