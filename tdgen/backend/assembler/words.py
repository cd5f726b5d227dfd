"""The words of a statement: where each ends, and the numbers in them."""

from __future__ import annotations

import re

from tdgen.runtime.asm.expressions import QUOTED, AsmError, Name
from tdgen.runtime.asm.line import Line


def _nested(opening: str, closing: str, depth: int) -> str:
    inner = f"|{_nested(opening, closing, depth - 1)}" if depth > 1 else ""
    return rf"\{opening}(?:[^\{opening}\{closing}]++{inner})*+\{closing}"


# Commas between operands are optional, so a space ends a word unless something shows that more belongs to it.
_PART = "|".join(
    [
        QUOTED,
        r"[^\s,\[\]()]++",
        _nested("[", "]", 2),
        _nested("(", ")", 6),
        r"(?<=[-:+*/%&^<>~])\s++|(?<=\s\|)\s++",  # offset: 4 + 8
        r"\s++(?=[:+*/%&^<>(]|[-|]\s)",
    ]
)
WORD = re.compile(rf"\s*+((?:{_PART})++|\S?)")
"""A word, or else one character that begins none, or nothing at the end."""

CALLS = re.compile(rf"\s*+((?:{_PART}|(?<=\))[\s,]++(?=\w++\())++|\S?)")
"""The same, where `vmcnt(0) lgkmcnt(0)` is one word."""

KEYWORD = re.compile(r"([A-Za-z_]\w*+)\s*+(?::|\Z)", re.ASCII)


class UndefinedError(AsmError):
    """A word is read without the program's symbols, so that the result can be remembered. This asks for one."""

    def __init__(self, name: Name) -> None:
        super().__init__(f"the symbol '{name.text}' is not defined")
        self.name = name.text


def evaluate(text: str) -> int:
    line = Line(text)
    found = line.number(0)
    if line.undefined:
        raise UndefinedError(line.undefined)
    if found is None:
        raise AsmError(str(line.refusal or f"expected a number, not '{text}'"))
    if rest := text[found[1] :].strip():
        raise AsmError(f"unexpected '{rest}' after a number")
    return found[0]


def evaluate_within(text: str, least: int, most: int, what: str) -> int:
    value = evaluate(text)
    if not least <= value <= most:
        raise AsmError(f"{what} must be from {least} to {most}, not {value}")
    return value


def listed(text: str) -> list[str]:
    """The items of `[a, b]`."""
    if not (text.startswith("[") and text.endswith("]")):
        raise AsmError(f"expected a list in square brackets, not '{text}'")
    return [item.strip() for item in text[1:-1].split(",")]


def with_value(word: str, name: str, line: Line, start: int, end: int) -> str | None:
    """The word with a symbol's value in place of its name, or None if the line from `start` to `end` has none."""
    uses = re.compile(rf"(?<![\w.$]){re.escape(name)}(?![\w.$])")
    place = uses.search(line.text, start, end)
    found = place and line.cut(place.end()).number(place.start())
    keyword = KEYWORD.match(word)
    kept = keyword.end() if keyword and keyword[0].endswith(":") else 0
    return word[:kept] + uses.sub(f"({found[0]})", word[kept:]) if found else None
