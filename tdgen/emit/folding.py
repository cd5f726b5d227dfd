"""Folding the long lines of a generated module, so that a change to one can be seen in a diff."""

from __future__ import annotations

import re
from collections.abc import Iterator

_WIDTH = 160
# An indented line is a comment, or has its commas inside brackets.
_LONG_LINE = re.compile(rf"^(?= .{{{_WIDTH}}})( +)(# )?(.*)", re.MULTILINE)
_ESCAPE = re.compile(r"\\.")


def folded(module: str) -> str:
    """Breaks only after a comma, in a string too. A line with none stays long."""
    return _LONG_LINE.sub(lambda line: "\n".join(_lines(line[1], line[2] or "", line[3])), module)


def _lines(indent: str, mark: str, text: str) -> Iterator[str]:
    lead, start = indent + mark, 0
    while len(lead) + len(text) - start > _WIDTH:
        end = text.rfind(", ", start, start + _WIDTH - len(lead) - 1)
        end = end if end > start else text.find(", ", start + 1)
        if end < 0:
            break
        line = f"{lead}{text[start:end]},"
        in_string = not mark and _ESCAPE.sub("", line).count('"') % 2
        yield f'{line} "' if in_string else line
        lead, start = f"{indent}{mark}    " + '"' * in_string, end + 2
    yield lead + text[start:]
