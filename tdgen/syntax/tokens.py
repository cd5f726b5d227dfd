"""The tokens of the language, and the patterns that find them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TypeAlias

from tdgen.syntax.tree import BinaryLiteral, Lexeme, Literal, Name, Phrase

KEYWORDS = {
    word: word.upper()
    for word in (
        *("assert", "bits", "class", "def", "defm", "defset", "deftype", "defvar", "dump", "else", "field"),
        *("foreach", "if", "in", "let", "list", "multiclass", "then"),
    )
} | dict.fromkeys(("bit", "code", "dag", "int", "string"), "TYPE")
BOOLEANS = {"false": 0, "true": 1}

# A repeated group is slow to enter, so it stands behind a branch that most tokens leave at once.
BLANKS = r"[ \t\n]*+(?://[^\n]*+[ \t\n]*+(?://[^\n]*+[ \t\n]*+)*|)"
STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
CODE = r"\[\{[^}]*(?:\}[^\]][^}]*)*\}\]"  # as in LLVM, "}}]" does not end a block
UNCLOSED = r'"[^\n]*|\[\{(?s:.*)'  # what follows is not worth reading as tokens

# The commonest come first. The last always matches, so nothing is passed over.
_KINDS = {
    "punctuation": r"[,<>=:)\]]",
    "include": rf"include(?>{BLANKS}){STRING}",
    "word": r"[A-Za-z_][A-Za-z0-9_]*+|[0-9][0-9]*+(?!x[0-9a-fA-F]|b[01])[A-Za-z_]\w*",
    "placed": r"[;({}]|\[(?!\{)|\.\.\.|\.|-(?![0-9])",
    "string": rf"{STRING}(?:(?>{BLANKS}){STRING})*",
    "number": r"0x[0-9a-fA-F]+|0b[01]+|[-+]?[0-9]+",
    "variable": r"\$[A-Za-z_]\w*",
    "bang": r"![A-Za-z]+[0-9]*",
    "hash": r"\#",
    "unset": r"\?",
    "code": CODE,
    "comment": r"/\*",
    "stray": rf"{UNCLOSED}|(?s:.)",
}
TOKEN = re.compile(
    BLANKS + "(?:" + "|".join(f"(?P<{kind}>{text})" for kind, text in {"end": r"\Z", **_KINDS}.items()) + ")", re.ASCII
)
"""The blanks before a token and the token, in a group named for its kind."""
ANY_TOKEN = "|".join(_KINDS.values())
TOKEN_AND_BLANKS = re.compile(f"(?:{ANY_TOKEN}){BLANKS}", re.ASCII)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_ESCAPE = re.compile(r"\\(.)")
ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}


@dataclass(slots=True, eq=False)
class Token(Lexeme):
    """Any token but an identifier or a literal. Punctuation that starts or ends no node is shared, and has no `pos`."""

    type: str
    text: str
    pos: int = 0


AnyToken: TypeAlias = Token | Name | Literal | BinaryLiteral | Phrase


def next_token(text: str, offset: int) -> tuple[str, int, int]:
    """The kind, start and end of the first token from an offset on. Comments are passed, and directives are not."""
    while True:
        match = TOKEN.match(text, offset)
        assert match and match.lastgroup
        start, end = match.span(match.lastgroup)
        if match.lastgroup != "comment":
            return match.lastgroup, start, end
        offset = comment_end(text, start) or len(text)


def unquoted(string: str) -> str:
    text = string[1:-1]
    return _ESCAPE.sub(lambda escape: ESCAPES.get(escape[1], escape[0]), text) if "\\" in text else text


def comment_end(text: str, start: int) -> int | None:
    """The offset after the `/* */` comment at `start`, which may hold others; None if it is never closed."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return None
