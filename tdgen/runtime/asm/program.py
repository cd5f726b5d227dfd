"""What assembling and disassembling give, and the forms in which that can be written out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ..rows.encodings import CodecError

MAX_SIZE = 64_000_000
MAX_ERRORS = 10_000
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_RECORD_SIZE = 16
_BYTES_IN_A_LINE = 8


class Statement(NamedTuple):
    """An instruction, whose def is `name`, or with no name some data. `line` counts from 1, or is 0 for none."""

    name: str | None
    text: str
    data: bytes
    address: int
    line: int = 0


class Problem(NamedTuple):
    """`start` and `end` are offsets in the source, after its line ends are made `\\n`. They are None for no place.

    `limit` names the limit that was passed, if one was.
    """

    message: str
    start: int | None = None
    end: int | None = None
    help: str | None = None
    limit: str | None = None


class AssemblyError(CodecError):
    """A program has `problems`. The message has the line and column of each."""

    def __init__(self, problems: Sequence[Problem], source: str = "") -> None:
        self.problems = tuple(problems)
        self._source = source
        super().__init__(self.problems, source)

    def __str__(self) -> str:
        lines, starts = [], [0, *(found.end() for found in re.finditer("\n", self._source))]
        for message, start, _, help, _ in self.problems:
            line = bisect_right(starts, start or 0)
            place = "" if start is None else f"{line}:{start - starts[line - 1] + 1}: "
            lines.append(place + message + (f"; {help}" if help else ""))
        return "\n".join(lines)


class Program:
    """`data` begins at the address `origin`, `labels` has addresses, and `source` is the text that was read."""

    def __init__(
        self,
        statements: Callable[[], Iterable[Statement]],
        data: bytes,
        problems: Sequence[Problem],
        *,
        origin: int = 0,
        labels: Mapping[str, int] | None = None,
        source: str = "",
        comment: str = ";",
    ) -> None:
        self._statements = statements
        self._comment = comment
        self.data = data
        self.problems = tuple(problems)
        self.origin = origin
        self.labels = dict(labels or {})
        self.source = source

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(self._statements())

    @property
    def text(self) -> str:
        """A line for each label, and for each instruction with its bytes, as `llvm-mc -show-encoding` prints."""
        labels = sorted(self.labels.items(), key=lambda label: label[1])[::-1]
        lines = []
        for name, text, data, address, _ in self.statements:
            while labels and labels[-1][1] <= address:
                lines.append(f"{labels.pop()[0]}:\n")
            encoding = f"{self._comment} encoding: [0x{data.hex(',').replace(',', ',0x')}]" if name else ""
            lines.append(f"\t{text:<39} {encoding}\n" if name else f"\t{text}\n")
        return _harmless("".join([*lines, *(f"{label}:\n" for label, _ in reversed(labels))]))

    @property
    def listing(self) -> str:
        """Each line of the source, after its number, its address and its bytes."""
        made: dict[int, list[Statement]] = {}
        for statement in self.statements:
            made.setdefault(statement.line, []).append(statement)
        lines = []
        for number, text in enumerate(self.source.removesuffix("\n").split("\n"), 1):
            rows = [row for statement in made.get(number, ()) for row in _rows(statement)] or [""]
            lines += [f"{number:5}  {rows[0]:<34}{text}".rstrip(), *(f"       {row}" for row in rows[1:])]
        return _harmless("".join(f"{line}\n" for line in lines))

    @property
    def intel_hex(self) -> str:
        if self.origin + len(self.data) > 1 << 32:
            raise CodecError("Intel HEX has no addresses past 32 bits")
        records, offset, upper = [], 0, 0
        while offset < len(self.data):
            high, low = divmod(self.origin + offset, 1 << 16)
            if high != upper:
                records.append(_record(0, 4, (upper := high).to_bytes(2, "big")))
            chunk = self.data[offset : offset + min(_RECORD_SIZE, (1 << 16) - low)]
            records.append(_record(low, 0, chunk))
            offset += len(chunk)
        return "".join([*records, _record(0, 1, b"")])


def _harmless(text: str) -> str:
    """Keeps a source's control characters from a terminal. In a string, their escapes mean the same."""
    return _CONTROL.sub(lambda found: "".join(f"\\{byte:03o}" for byte in found[0].encode()), text)


def _rows(statement: Statement) -> Iterator[str]:
    """Of long data, only the start is shown."""
    data = statement.data
    for offset in range(0, min(len(data), 4 * _BYTES_IN_A_LINE), _BYTES_IN_A_LINE):
        yield f"{statement.address + offset:08x}  {data[offset : offset + _BYTES_IN_A_LINE].hex(' ')}"
    if len(data) > 4 * _BYTES_IN_A_LINE:
        yield "..."


def _record(address: int, kind: int, data: bytes) -> str:
    body = bytes([len(data), *address.to_bytes(2, "big"), kind, *data])
    return f":{body.hex().upper()}{-sum(body) & 255:02X}\n"


def normalised(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def too_large(limit: int) -> Problem:
    return Problem(f"the program is larger than the limit of {limit:,} bytes", limit="program_size")


def too_many_errors(limit: int) -> Problem:
    return Problem(f"stopping after {limit} errors", limit="bad_lines")
