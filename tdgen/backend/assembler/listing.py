"""What assembling and disassembling return, and the limits that they share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.source import SourceFile

MAX_INPUT_SIZE = 8 << 20
MAX_ERRORS = 10_000


class ListedInstruction(NamedTuple):
    """`name` is its def's, `text` is as llvm-mc prints it, and `offset` counts bytes from the start."""

    name: str
    text: str
    data: bytes
    offset: int


@dataclass(frozen=True, slots=True)
class Listing:
    """The good instructions, an error for each bad one, and the offset of each label."""

    instructions: tuple[ListedInstruction, ...]
    diagnostics: tuple[Diagnostic, ...] = ()
    labels: Mapping[str, int] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return b"".join([instruction.data for instruction in self.instructions])

    @property
    def text(self) -> str:
        """A line for each label, and for each instruction with its bytes, as `llvm-mc -show-encoding` prints."""
        labels = sorted(self.labels.items(), key=lambda label: label[1])[::-1]
        lines = []
        for _, text, data, offset in self.instructions:
            while labels and labels[-1][1] <= offset:
                lines.append(f"{labels.pop()[0]}:\n")
            lines.append(f"\t{text:<39} ; encoding: [0x{data.hex(',').replace(',', ',0x')}]\n")
        return "".join([*lines, *(f"{label}:\n" for label, _ in reversed(labels))])


def checked(listing: Listing, keep_going: bool) -> Listing:
    if listing.diagnostics and not keep_going:
        raise TdgenError(listing.diagnostics)
    return listing


def check_size(name: str, size: int, max_size: int) -> None:
    if size > max_size:
        message = f"{name} is larger than the limit of {max_size} bytes"
        raise TdgenError([error(message, None, help="raise the limit with --max-input-size")])


def source_file(name: str, text: str, max_size: int) -> SourceFile:
    check_size(name, len(text), max_size)
    return SourceFile(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def too_many_errors() -> Diagnostic:
    return error(f"stopping after {MAX_ERRORS} errors", None)
