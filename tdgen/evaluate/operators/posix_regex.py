"""POSIX extended regular expressions, as `!match` and `!instances` take them.

`re` backtracks, and `(a+)+b` would keep it busy for years. So it gets only the searches that cannot take long. The
others follow every way at once: the offsets reached are the bits of one integer, and each part moves them on.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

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
_TOKEN = re.compile(r"\[(?:\\.|[^\]])*\]|\{[0-9]+,?[0-9]*\}|\\.|.", re.DOTALL)
_FEW_WAYS = 300_000
_COUNTS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


class _Repeat(NamedTuple):
    part: _Node
    least: int
    most: int | None


_Node: TypeAlias = "str | _Repeat | list[list[_Node]]"
"""An anchor or one character in the syntax of `re`, a repeat, or a choice of sequences."""


class Regex:
    """Raises `re.error` if the pattern is not valid."""

    def __init__(self, pattern: str) -> None:
        if not pattern:
            raise re.error("it is empty")
        try:
            self._checked = re.compile(_PART.sub(_translate, pattern), re.DOTALL)
        except (OverflowError, RecursionError, ValueError) as failure:
            raise re.error("it is too large") from failure
        tokens: list[str] = _TOKEN.findall(self._checked.pattern)
        self._refers_back = any(token[0] == "\\" and token[1].isdigit() for token in tokens)
        self._outline = "".join([token if token in "|)?" else "*" if _is_count(token) else "a" for token in tokens])
        self._safe_length = bisect(range(_FEW_WAYS), _FEW_WAYS, key=self._ways)
        self._root = _choice(tokens[::-1])
        self._needle = _longest_word(self._root[0]) if len(self._root) == 1 else ""

    def matching(self, texts: Sequence[str], spend: Callable[[int], None]) -> list[str]:
        """The texts that hold a match. `spend` is told of the work as it is done, and may stop it."""
        spend(len(texts))
        backtrack, safe = self._checked.search, self._safe_length
        texts = [text for text in texts if self._needle in text]
        return [text for text in texts if (backtrack(text) if len(text) < safe else self._search(text, spend))]

    def _search(self, text: str, spend: Callable[[int], None]) -> bool:
        if self._refers_back:  # only backtracking can follow a back reference, so pay for the worst case first
            spend(self._ways(len(text)))
            return self._checked.search(text) is not None
        return _Search(text, spend).after(self._root, (2 << len(text)) - 1) != 0

    def _ways(self, length: int) -> int:
        """A bound on the ways to match: each repeat may end at any offset, and a repeated group many times over."""
        offsets, count = length + 2, self._outline.count
        ways_once: int = offsets ** min(count("*") + 1, 64) * (count("|") + 1) ** min(count(")") + 1, 64)
        return ways_once << count("?") + min(offsets, 64) * count(")*") * (count("|") + count("?") + 1)


compile_posix = lru_cache(maxsize=64)(Regex)


class _Search:
    def __init__(self, text: str, spend: Callable[[int], None]) -> None:
        self._text = text
        self._spend = spend
        self._masks: dict[str, int] = {"^": 1, r"\Z": 1 << len(text)}

    def after(self, node: _Node, offsets: int) -> int:
        """Where a match of `node` can end, if it starts at one of `offsets`."""
        self._spend(4 + len(self._text) // 512)
        if isinstance(node, str):
            return (offsets & self._mask(node)) << (node not in ("^", r"\Z"))
        if isinstance(node, _Repeat):
            return self._after_repeat(node, offsets)
        ends = 0
        for sequence in node:
            reached = offsets
            for part in sequence:
                reached = reached and self.after(part, reached)
            ends |= reached
        return ends

    def _after_repeat(self, repeat: _Repeat, offsets: int) -> int:
        ends, count = 0, 0
        while offsets:
            if count >= repeat.least:
                ends |= offsets
            if count == repeat.most:
                break
            offsets, count = self.after(repeat.part, offsets) & ~ends, count + 1
        return ends

    def _mask(self, character: str) -> int:
        """The offsets of the characters that match."""
        if character not in self._masks:
            self._spend(len(self._text))
            matches = re.compile(character, re.DOTALL).match
            digits = {ord(each): "1" if matches(each) else "0" for each in set(self._text)}
            self._masks[character] = int("0" + self._text[::-1].translate(digits), 2)
        return self._masks[character]


def _longest_word(sequence: list[_Node]) -> str:
    """Text that every match holds, which rules out most texts at once."""
    letters = [node if isinstance(node, str) and (node.isalnum() or node == "_") else " " for node in sequence]
    return max("".join(letters).split(), key=len, default="")


def _is_count(token: str) -> bool:
    return token in _COUNTS or (token[0] == "{" and len(token) > 1)


def _choice(tokens: list[str]) -> list[list[_Node]]:
    """Takes tokens from the end of the list, up to a closing parenthesis."""
    sequences: list[list[_Node]] = [[]]
    while tokens and (token := tokens.pop()) != ")":
        if token == "|":
            sequences.append([])
        elif _is_count(token):
            counts = _COUNTS.get(token, token)[1:-1].split(",")
            sequences[-1].append(_Repeat(sequences[-1].pop(), int(counts[0]), int(counts[-1]) if counts[-1] else None))
        else:
            sequences[-1].append(_choice(tokens) if token == "(" else token)
    return sequences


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
