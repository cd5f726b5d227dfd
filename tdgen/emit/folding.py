"""Folding the long lines of a generated module, so that a change to one can be seen in a diff."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

_WIDTH = 160
_BATCH = 2_000
_PARTS = re.compile(r"( +)(# )?(.*)")
_ESCAPE = re.compile(r"\\.")


def folded(lines: str) -> str:
    """Breaks only after a comma, in a string too. A line with none stays long."""
    return "\n".join([line if len(line) <= _WIDTH else _folded(line) for line in lines.split("\n")])


def folded_parts(pieces: Iterator[str]) -> Iterator[str]:
    """The same for a module that comes in small pieces, which all at once would take several times its size."""
    rest = ""
    while batch := list(islice(pieces, _BATCH)):
        lines, end, rest = (rest + "".join(batch)).rpartition("\n")
        yield folded(lines) + end
    yield folded(rest)


def _folded(line: str) -> str:
    parts = _PARTS.match(line)  # An indented line is a comment, or has its commas inside brackets.
    return "\n".join(_lines(*parts.groups(""))) if parts else line


def _lines(indent: str, mark: str, text: str) -> Iterator[str]:
    lead, start = indent + mark, 0
    while len(lead) + len(text) - start > _WIDTH:
        end = text.rfind(", ", start, start + _WIDTH - len(lead) - 1)
        end = end if end > start else text.find(", ", start + 1)
        if end < 0:
            break
        line = f"{lead}{text[start:end]},"
        in_string = not mark and (_ESCAPE.sub("", line) if "\\" in line else line).count('"') % 2
        yield f'{line} "' if in_string else line
        lead, start = f"{indent}{mark}    " + '"' * in_string, end + 2
    yield lead + text[start:]
