"""From the live text of a file to its tokens.

One call of the pattern cuts up the whole text. Each different piece is worked out once, and a token is then one call
of a constructor, or none.
"""

from __future__ import annotations

import re
import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, islice, repeat
from typing import Any, NamedTuple, TypeAlias

from tdgen.base.limits import Limits
from tdgen.syntax import phrases
from tdgen.syntax.tokens import (
    BLANKS,
    BOOLEANS,
    ESCAPES,
    KEYWORDS,
    STRING,
    TOKEN,
    TOKEN_AND_BLANKS,
    AnyToken,
    Token,
    unquoted,
)
from tdgen.syntax.tree import BinaryLiteral, Boolean, CodeLiteral, Literal, Name, Negative, TrailingPaste

_VALUE_ENDS = frozenset({"ID", "LITERAL", "NEGATIVE", "LIST_PHRASE", "DAG_PHRASE", ")", "]", "}", ">"})
_BANG_KINDS = {"!cond": "COND", "!switch": "SWITCH"}
_PARTS = re.compile(rf"{BLANKS}({STRING})")
_ESCAPE = re.compile(r"\\.")
_STRAY_MESSAGES = {
    '"': "this string is not closed on its line",
    "[": "this code block is never closed; note that '}}]' does not close one, while '} }]' does",
    "$": "expected a name after '$'",
    "!": "expected an operator's name after '!'",
}
_Recipe: TypeAlias = tuple[Callable[[Any, int], AnyToken] | None, Any]
"""What makes a token from an argument and a position, and that argument. With no maker, it is the token."""


class Fault(NamedTuple):
    """Why some text is no token."""

    message: str
    pos: int
    length: int


@dataclass(slots=True)
class Tokens:
    """A token of type BAD stands for one of `faults`."""

    items: list[AnyToken] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    pastes: list[int] = field(default_factory=list)
    """The index of each `#`."""
    count: int = 0
    """With those inside phrases."""

    def settle_pastes(self) -> list[int]:
        """Gives a trailing `#` its operand. Takes out each that starts a value, as LLVM 10 did, and gives its place."""
        items: list[AnyToken] = []
        positions: list[int] = []
        strays, done = [], 0
        for index in self.pastes:
            pos, is_stray = self.positions[index], index == 0 or self.items[index - 1].type not in _VALUE_ENDS
            if is_stray or (index + 1 < len(self.items) and self.items[index + 1].type in (":", ";", "{")):
                items += self.items[done:index] + ([] if is_stray else [self.items[index], TrailingPaste("", pos)])
                positions += self.positions[done:index] + ([] if is_stray else [pos, pos])
                strays += [pos] * is_stray
                done = index + 1
        self.items[:done], self.positions[:done], self.pastes = items, positions, []
        return strays


class Lexer(dict[str, _Recipe]):
    """Maps a token and the blanks after it to its recipe."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._makers: dict[str, Callable[[Any, int], AnyToken]] = {}
        self._faults: list[tuple[int, Fault]] = []
        self._pastes: list[int] = []
        self._counts: dict[str, int] = {}

    def tokens(
        self, text: str, base: int, most: int, start: int = 0, end: int | None = None, *, with_phrases: bool = False
    ) -> Tokens:
        """No more than `most`, from a stretch of text whose first character has the position `base`."""
        end = len(text) if end is None else end
        first = TOKEN.match(text, start, end)
        assert first and first.lastgroup
        start = first.start(first.lastgroup)
        if end - start <= most:
            pieces = (phrases.PHRASE_OR_TOKEN if with_phrases else TOKEN_AND_BLANKS).findall(text, start, end)
        else:
            pieces = [match[0] for match in islice(TOKEN_AND_BLANKS.finditer(text, start, end), most)]
        positions = list(accumulate(map(len, pieces), initial=base + start))
        positions.pop()
        recipes = zip(map(self.__getitem__, pieces), positions, strict=True)
        items = [make(argument, pos) if make else argument for (make, argument), pos in recipes]
        faults = [
            fault._replace(pos=pos + fault.pos)
            for pos, fault in self._faults
            if (index := bisect_left(positions, pos)) == 0 or items[index - 1].type != "BAD"
        ]
        pastes = [bisect_left(positions, pos) for pos in self._pastes]
        self._faults, self._pastes = [], []
        return Tokens(items, positions, faults, pastes, sum(map(self._counts.get, pieces, repeat(1))))

    def __missing__(self, piece: str) -> _Recipe:
        """Most pieces that are new are names or plain strings, which need no second match."""
        recipe: _Recipe
        text = piece.rstrip(" \t\n")
        if text.isidentifier() and text.isascii():
            recipe = self._word(text)
        elif text[0] == '"' == text[-1] and text.count('"') == 2 and "\\" not in text and "\n" not in text:
            recipe = Literal, text[1:-1]
        elif text[0] in "([" and text[:2] != "[{" and len(text := text.partition("//")[0].rstrip()) > 1:
            recipe = self._phrase(piece, text)
        else:
            match = TOKEN.match(piece)
            assert match and match.lastgroup
            recipe = self._recipe(match.lastgroup, match[match.lastgroup])
        self[piece] = recipe
        return recipe

    def _recipe(self, kind: str, text: str) -> _Recipe:
        match kind:
            case "word":
                return self._word(text)
            case "punctuation":
                return None, Token(text, text)
            case "string":
                return self._string(text)
            case "placed":
                return self._token("ELLIPSIS" if text == "..." else text, text)
            case "number":
                return self._number(text)
            case "variable":
                return self._token("VARIABLE", text[1:])
            case "bang":
                return self._token(_BANG_KINDS.get(text, "BANG"), text[1:])
            case "hash":
                return self._paste, text
            case "unset":
                return Literal, None
            case "code":
                return CodeLiteral, text[2:-2]
            case "include":
                return self._token("INCLUDE", unquoted(_PARTS.findall(text, len("include"))[0]))
        described = f"'{text}'" if text.isascii() and text.isprintable() else f"U+{ord(text[0]):04X}"
        return self._bad, Fault(_STRAY_MESSAGES.get(text[0], f"unexpected character {described}"), 0, 1)

    def _word(self, text: str) -> _Recipe:
        if text in BOOLEANS:
            return Boolean, BOOLEANS[text]
        return self._token(KEYWORDS[text], text) if text in KEYWORDS else (Name, sys.intern(text))

    def _phrase(self, piece: str, text: str) -> _Recipe:
        if (recipe := phrases.recipe(text)) is None:
            return self._token("BAD", "")
        self._counts[piece] = recipe[1].token_count
        return recipe

    def _token(self, type: str, text: str) -> _Recipe:
        if type not in self._makers:
            self._makers[type] = partial(Token, type)
        return self._makers[type], sys.intern(text)

    def _paste(self, text: str, pos: int) -> Token:
        self._pastes.append(pos)
        return Token(text, text, pos)

    def _bad(self, fault: Fault, pos: int) -> Token:
        self._faults.append((pos, fault))
        return Token("BAD", "", pos)

    def _string(self, text: str) -> _Recipe:
        """Adjacent strings are one."""
        parts = list(_PARTS.finditer(text))
        for escape in (escape for part in parts for escape in _ESCAPE.finditer(text, *part.span(1))):
            if escape[0][1] not in ESCAPES:
                message = f"unknown escape '{escape[0]}'; the escapes are \\\\, \\', \\\", \\t and \\n"
                return self._bad, Fault(message, escape.start(), 2)
        return Literal, "".join([unquoted(part[1]) for part in parts])

    def _number(self, text: str) -> _Recipe:
        prefix = text[:2]
        if prefix == "0b":
            if len(text) - 2 > self._limits.bits_width:
                return self._bad, Fault(self._limits.message("bits_width"), 0, len(text))
            value = int(text, 2)
        elif prefix == "0x":
            value = int(text, 16)
        else:  # 21 digits are enough to be out of range, and Python refuses to convert thousands
            value = int(text if len(text) < 21 else text[0].strip("0123456789") + "0" + text.lstrip("+-0")[:21])
        if not -(2**63) <= value < 2**64:
            return self._bad, Fault("this number does not fit in 64 bits", 0, len(text))
        if prefix == "0b":
            return partial(BinaryLiteral, value), len(text) - 2
        return (Negative, value) if text[0] == "-" else (Literal, value if value < 2**63 else value - 2**64)
