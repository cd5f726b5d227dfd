"""Cutting a line of assembly into its label, its mnemonic and the words after it."""

from __future__ import annotations

import re

LABEL = re.compile(r"[A-Za-z_.$][\w.$]*+", re.ASCII)
LABEL_DEFINITION = re.compile(rf"\s*+({LABEL.pattern}):", re.ASCII)
MNEMONIC = re.compile(r"\s*+(\S++)\s*+")

_COMMENT = re.compile(r"(?:;|//|^[ \t]*+#).*+|/\*(?s:.*?)(?:\*/|\Z)", re.MULTILINE)


def _nested(opening: str, closing: str, depth: int) -> str:
    inner = f"|{_nested(opening, closing, depth - 1)}" if depth > 1 else ""
    return rf"\{opening}(?:[^\{opening}\{closing}]++{inner})*+\{closing}"


# Commas between operands are optional, so a space ends a word unless something shows that more belongs to it.
_WORD_PART = "|".join(
    [
        r"[^\s,\[\]()]++",
        _nested("[", "]", 2),
        _nested("(", ")", 6),
        r"(?<=[-:+*/%&|^<>~])\s++",  # offset: 4 + 8
        r"\s++(?=[:+*/%&|^<>(]|-\s)",
        r"(?<=\))[\s,]++(?=\w++\()",  # vmcnt(0) lgkmcnt(0)
    ]
)
WORD = re.compile(rf"((?:{_WORD_PART})++|\S)\s*+,?\s*+")
"""A word, or else one character that begins none, and the comma after it."""


def without_comments(text: str) -> str:
    """Blanks out comments, so that all else stays in its line and column."""
    return _COMMENT.sub(lambda comment: "\n".join(" " * len(line) for line in comment[0].split("\n")), text)
