"""The words of messages. Some live in the runtime, which is copied into standalone packages and imports no room."""

from __future__ import annotations

from tdgen.runtime.wording import counted, one_of, suggest

__all__ = ["counted", "one_line", "one_of", "suggest"]

_ESCAPES = {"\n": "\\n", "\t": "\\t"}


def one_line(text: str) -> str:
    """Shows line breaks and control characters as escapes, so that none from the input reaches the output."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _ESCAPES.get(c) or ascii(c)[1:-1] for c in text)
