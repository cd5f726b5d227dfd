"""The tokens of the language, and the pattern that finds the next one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

from tdgen.syntax.tree import BinaryLiteral, Lexeme, Literal, Name

KEYWORDS = {
    word: word.upper()
    for word in (
        *("assert", "bits", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "else", "field"),
        *("foreach", "if", "in", "let", "list", "multiclass", "then"),
    )
} | dict.fromkeys(("bit", "code", "dag", "int", "string"), "TYPE")

# The commonest come first. The last two always match, so the pattern never backtracks into the blanks before a token.
TOKEN = re.compile(
    r"""[ \t\n]*(?://[^\n]*[ \t\n]*)*(?:
      (?P<punctuation>[,;<>=:)\]}])
    | (?P<word>[A-Za-z_]\w*|[0-9]+(?![0-9]|x[0-9a-fA-F]|b[01])[A-Za-z_]\w*)
    | (?P<opening>[({]|\[(?!\{)|\.\.\.|\.|-(?![0-9]))
    | (?P<string>"[^"\\\n]*(?:\\.[^"\\\n]*)*")
    | (?P<number>0x[0-9a-fA-F]+|0b[01]+|[-+]?[0-9]+)
    | (?P<variable>\$[A-Za-z_]\w*)
    | (?P<bang>![A-Za-z]+[0-9]*)
    | (?P<hash>\#)
    | (?P<unset>\?)
    | (?P<code>\[\{[^}]*(?:\}[^\]][^}]*)*\}\])  # as in LLVM, "}}]" does not end a block
    | (?P<comment>/\*)
    | (?P<end>\Z)
    | (?P<stray>(?s:.))
    )""",
    re.VERBOSE | re.ASCII,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")


@dataclass(slots=True, eq=False)
class Token(Lexeme):
    """Any token but an identifier or a literal. Punctuation that starts no node is shared, and has no `pos`."""

    type: str
    text: str
    pos: int = 0


AnyToken: TypeAlias = Token | Name | Literal | BinaryLiteral


def comment_end(text: str, start: int) -> int | None:
    """The offset after the `/* */` comment at `start`, which may hold others; None if it is never closed."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return None
