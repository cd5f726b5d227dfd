"""Cutting a line of assembly into its label, its mnemonic and the words after it."""

from __future__ import annotations

import re

_NAME = re.compile(r"[A-Za-z_.$][\w.$]*+", re.ASCII)
_QUOTED = r'"(?:[^"\\\n]|\\.)*+"'

LABEL = re.compile(f"{_NAME.pattern}|{_QUOTED}", re.ASCII)
LABEL_DEFINITION = re.compile(rf"\s*+({LABEL.pattern}):", re.ASCII)
MNEMONIC = re.compile(r"\s*+(\S++)\s*+")

# A quoted text hides comments. It needs no closing quote, or each open one would scan the rest of its line again.
_COMMENT = re.compile(rf"({_QUOTED}?)|(?:;|//|^[ \t]*+#).*+|/\*(?s:.*?)(?:\*/|\Z)", re.MULTILINE)


def _nested(opening: str, closing: str, depth: int) -> str:
    inner = f"|{_nested(opening, closing, depth - 1)}" if depth > 1 else ""
    return rf"\{opening}(?:[^\{opening}\{closing}]++{inner})*+\{closing}"


# Commas between operands are optional, so a space ends a word unless something shows that more belongs to it.
_WORD_PART = "|".join(
    [
        _QUOTED,
        r"[^\s,\[\]()]++",
        _nested("[", "]", 2),
        _nested("(", ")", 6),
        r"(?<=[-:+*/%&^<>~])\s++|(?<=\s\|)\s++",  # offset: 4 + 8
        r"\s++(?=[:+*/%&^<>(]|[-|]\s)",
        r"(?<=\))[\s,]++(?=\w*?(?:cnt|ctr)\w*+\()",  # vmcnt(0) lgkmcnt(0)
    ]
)
WORD = re.compile(rf"((?:{_WORD_PART})++|\S)\s*+,?\s*+")
"""A word, or else one character that begins none, and the comma after it."""


def without_comments(text: str) -> str:
    """Blanks out comments, so that all else stays in its line and column."""
    return _COMMENT.sub(lambda found: found[1] or "\n".join(" " * len(line) for line in found[0].split("\n")), text)


def label_name(written: str) -> str:
    """A label keeps its quotes only if it needs them."""
    return written[1:-1] if written.startswith('"') and _NAME.fullmatch(written[1:-1]) else written
