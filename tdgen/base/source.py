"""Source files, and spans of their text."""

from __future__ import annotations

import io
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True, eq=False)
class SourceFile:
    """The text of one input, with `\\n` line ends. `name` is its path as messages show it."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"SourceFile({self.name!r})"

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int) -> int:
        """Where a line starts. Past the last, it is the end of the text."""
        return min(self._line_starts[min(line, len(self._line_starts)) - 1], len(self.text))

    def line_text(self, line: int) -> str:
        return self.text[self._line_starts[line - 1] : self._line_starts[line] - 1]


@dataclass(frozen=True, slots=True)
class Span:
    """The characters of a file from `start` up to, but not including, `end`."""

    file: SourceFile
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.file.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.file.position(self.start)[1]

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    def __str__(self) -> str:
        line, column = self.file.position(self.start)
        return f"{self.file.name}:{line}:{column}"


@dataclass(frozen=True, slots=True)
class Change:
    """Two texts differ only from `start` to `old_end` of the one, which is up to `new_end` of the other."""

    start: int
    old_end: int
    new_end: int

    @staticmethod
    def between(old: str, new: str) -> Change:
        sizes = range(1, min(len(old), len(new)) + 1)
        start = bisect_left(sizes, True, key=lambda size: not new.startswith(old[:size]))
        tail = bisect_left(sizes[: len(sizes) - start], True, key=lambda size: not new.endswith(old[-size:]))
        return Change(start, len(old) - tail, len(new) - tail)

    def including(self, new_offset: int) -> Change:
        more = max(0, new_offset - self.new_end)
        return Change(min(self.start, new_offset), self.old_end + more, self.new_end + more)


def decode(name: str, data: bytes) -> SourceFile:
    """A file from its bytes: UTF-8 with or without a byte order mark, and any line ends. Raises UnicodeDecodeError."""
    return SourceFile(name, io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read())
