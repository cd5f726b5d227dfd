"""The comment above a declaration. Trees hold no comments, so it is read from the text when someone asks."""

from __future__ import annotations

from tdgen.base.source import Span

_MOST_LINES = 40


def comment_above(span: Span) -> list[str]:
    """The `//` lines, or the `/* */` comment, directly above the line of a span, as written but for their indent."""
    lines: list[str] = []
    in_block = False
    for number in range(span.line - 1, max(0, span.line - 1 - _MOST_LINES), -1):
        line = span.file.line_text(number).strip()
        in_block = in_block or (line.endswith("*/") and not line.startswith("//"))
        if in_block and "/*" in line:
            return [line, *lines] if line.startswith("/*") else []
        if not in_block and (not line.startswith("//") or line.startswith("//===")):
            break
        lines.insert(0, line)
    return [] if in_block else lines
