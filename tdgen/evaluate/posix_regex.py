"""POSIX extended regular expressions, as `!match` and `!instances` take them, in the syntax of `re`."""

from __future__ import annotations

import re

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_PART = re.compile(
    r"\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\\(.)|(\$)|(\(\?|[*+?}][*+?]|\|\||^\||\|$|\(\||\|\))", re.DOTALL
)
_IN_BRACKETS = re.compile(r"\[:(\w+):\]|[^-]")


def compile_posix(pattern: str) -> re.Pattern[str]:
    """Raises `re.error` if the pattern is not valid."""
    if not pattern:
        raise re.error("it is empty")
    try:
        return re.compile(_PART.sub(_translate, pattern), re.DOTALL)
    except (OverflowError, RecursionError) as failure:
        raise re.error("it is too large") from failure


def _translate(part: re.Match[str]) -> str:
    negation, members, escaped, end, misplaced = part.groups()
    if misplaced:
        raise re.error(f"'{misplaced}' lacks an operand")
    if end:
        return r"\Z"
    if escaped is not None:  # only back references are special after a backslash: \d is the letter d
        return part[0] if escaped in "123456789" else re.escape(escaped)
    return f"[{negation}{_IN_BRACKETS.sub(_translate_member, members)}]"


def _translate_member(member: re.Match[str]) -> str:
    if member[1] is None:
        return re.escape(member[0])
    if member[1] not in _CLASSES:
        raise re.error(f"there is no character class '{member[1]}'")
    return _CLASSES[member[1]]
