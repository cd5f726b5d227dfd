"""Phrases: lists and dags of plain names and numbers, each of which the lexer can take as one token.

They hold a third of a large target's tokens, and the same ones recur. So PLY never sees their parts, and analysis opens
one only if it does not know its value. They change nothing but speed: the patterns here match only what the grammar
reads in the same way, and a text that has an error with them is parsed again without.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from tdgen.syntax import tree
from tdgen.syntax.tokens import ANY_TOKEN, BLANKS, BOOLEANS, KEYWORDS

_GAP = r"[ \t\n]*+"
_NAME = r"[A-Za-z_]\w*+"
_NUMBER = r"-?[0-9]{1,18}+"


def _items(item: str, closer: str) -> str:
    """They have commas between them, and none after the last."""
    return rf"{_GAP}(?:(?:{item}){_GAP}(?:,{_GAP}(?!{closer})|(?={closer})))*+{closer}"


def _element(depth: int) -> str:
    """A name, a number, or `Class<...>` of those."""
    arguments = f"(?:<{_items(_element(depth - 1), '>')}|)" if depth else ""
    return f"{_NAME}{arguments}|{_NUMBER}"


_LIST = r"\[" + _items(_element(2), r"\]") + "(?!<)"
# It needs an argument, as the `(x)` of `!not(x)` is no dag.
_DAG = rf"\({_GAP}{_NAME}[ \t\n]++(?!\))" + _items(rf"(?:{_NAME}|{_NUMBER})(?::\${_NAME}|)|\${_NAME}", r"\)")
PHRASE_OR_TOKEN = re.compile(rf"(?:[,<>=:)\]]|{_LIST}|{_DAG}|{ANY_TOKEN}){BLANKS}", re.ASCII)
"""With the blanks after it."""

_START = re.compile(r"(?:\[|\(\s*+(?P<operator>\w++)|(?P<class>\w++)<)\s*+")
_ITEM = re.compile(r"[^,<]++(?:<(?:[^<>]++|<[^>]*+>)*+>\s*+|)(?:,\s*+|)")
_APART = str.maketrans({**dict.fromkeys("[]()>,:", " "), "<": "< "})
_RESERVED = frozenset(word + end for word in (*KEYWORDS, "include") for end in ("", "<"))
_KINDS = {"]": tree.ListPhrase, ">": tree.ReferencePhrase, ")": tree.DagPhrase}
_Maker: TypeAlias = Callable[[Any, int], Any]


def recipe(text: str) -> tuple[_Maker, tree.Wording] | None:
    """What makes a phrase from its wording and a position. None if a name in it is a keyword."""
    apart = text.translate(_APART)
    words = apart.split()
    if not _RESERVED.isdisjoint(words):
        return None
    punctuation = apart.count(" ") - text.count(" ")
    return _KINDS[text[-1]], tree.Wording(text, tuple(filter(str.isidentifier, words)), len(words) + punctuation)


class Opener(dict[str, tuple[_Maker, Any, str | None]]):
    """Maps an item of a phrase, with the comma after it, to its maker, the maker's argument and its name in a dag."""

    def opened(self, phrase: tree.Phrase) -> tree.ListLiteral | tree.Reference | tree.DagLiteral:
        """Its node, in which each `Class<...>` is a phrase again."""
        text, start = phrase.wording.text, phrase.pos
        head = _START.match(text)
        assert head
        pos, is_dag = start + head.end(), type(phrase) is tree.DagPhrase
        items: list[Any] = []
        for piece in _ITEM.findall(text, head.end(), len(text) - 1):
            make, argument, name = self[piece]
            items.append((make(argument, pos), name) if is_dag else make(argument, pos))
            pos += len(piece)
        if is_dag:
            make, argument, _ = self[head["operator"]]
            return tree.DagLiteral(make(argument, start + head.start("operator")), None, items, start)
        return tree.Reference(head["class"], items, start) if head["class"] else tree.ListLiteral(items, None, start)

    def __missing__(self, piece: str) -> tuple[_Maker, Any, str | None]:
        text, _, name = piece.partition("$")
        text = text.rstrip(" \t\n,:")
        found: tuple[_Maker, Any] | None
        if text.isidentifier():
            found = (tree.Boolean, BOOLEANS[text]) if text in BOOLEANS else (tree.Name, sys.intern(text))
        elif text.endswith(">"):
            found = recipe(text)
        else:
            found = tree.Negative if text.startswith("-") else tree.Literal, int(text) if text else None
        assert found
        item = self[piece] = found[0], found[1], sys.intern(name.rstrip(" \t\n,")) if name else None
        return item
