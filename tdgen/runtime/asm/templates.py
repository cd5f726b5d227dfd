"""Assembly strings: fixed text with slots for operands, to print and to read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from ..codec.printing import fixed_text, variant_tokens
from .kinds import Kind
from .line import TOKEN, Line, Parsed
from .notations import read_float

_CONSTANT = re.compile(r"((?:(?<=[#,\s])-)?(?<![\w.%$])[0-9]+(?:\.[0-9]+)?(?![\w.]))", re.ASCII)
_WORD_AT_END = re.compile(r"\w+\Z", re.ASCII)
_LONGEST_GLUED = 40


class Slot(NamedTuple):
    """A place for the operand `name`, or with `parts` for those, whose values it takes as a tuple.

    One with no name stands for many: its kind reads a dict of values, and prints from all of them.
    """

    name: str
    kind: Kind
    parts: tuple[str, ...] = ()

    @property
    def getter(self) -> Callable[[Mapping[str, Any]], Any]:
        if len(self.parts) == 1:
            return lambda values: (values[self.parts[0]],)
        return itemgetter(*(self.parts or (self.name,))) if self.name else lambda values: values

    def put(self, values: dict[str, Any], value: Any) -> None:
        if self.parts:
            values.update(zip(self.parts, value, strict=True))
        elif self.name:
            values[self.name] = value
        else:
            values.update(value)


Piece = str | Slot


def split(text: str, variant: int) -> list[str | tuple[str, str | None]]:
    """One variant of an assembly string: its fixed texts, and between each two a name and its modifier."""
    pieces: list[Any] = [""]
    for token in variant_tokens(text, variant):
        if name := token["name"] or token["braced"]:
            pieces += [(name, token["modifier"]), ""]
        else:
            pieces[-1] += fixed_text(token)
    return pieces


def printer(head: str, pieces: Sequence[Piece]) -> Callable[[Mapping[str, Any], Mapping[str, str] | None], str | None]:
    """A function from values to text, or None if one cannot be written. It also takes texts for some slots."""
    slots = []
    for piece in pieces:
        if isinstance(piece, str):
            head += piece
        else:
            slots.append((head, piece.name, piece.getter, piece.kind.text))
            head = ""

    def text(values: Mapping[str, Any], labels: Mapping[str, str] | None = None) -> str | None:
        whole = ""
        for before, name, get, write in slots:
            written = write(get(values))
            if written is None:
                return None
            whole += before + (labels.get(name, written) if labels else written)
        return whole + head

    return text


def readers(pieces: Sequence[Piece], prefix: str) -> Iterator[Piece]:
    """What reads the pieces: a token, or a slot. `prefix` is what may come before a number."""
    pieces = [piece for piece in pieces if piece != ""]
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if isinstance(piece, Slot):
            glued = isinstance(following, str) and _WORD_AT_END.match(following[:1])
            yield piece._replace(kind=_Glued(piece.kind)) if glued else piece
            continue
        start = _WORD_AT_END.search(piece) if isinstance(following, Slot) else None
        for place, part in enumerate(_CONSTANT.split(piece[: start.start()] if start else piece)):
            if place % 2:
                yield Slot("", _constant(part, prefix))
            else:
                yield from (token for token in TOKEN.findall(part.lower()) if token and token != prefix)
        if start:
            yield Slot("", _start_of_word(start[0].lower()))


class _Constant(Kind):
    """A number in the fixed text, which may be written as any expression."""

    def __init__(self, text: str, prefix: str) -> None:
        self._text = text
        self._prefix = prefix

    def __str__(self) -> str:
        return f"'{self._prefix}{self._text}'"

    def parse(self, line: Line, position: int) -> Parsed:
        token, end = line.token(position)
        start = end if token == self._prefix else position
        found = read_float(line, start) if "." in self._text else line.number(start)
        return (
            ({}, found[1]) if found and repr(float(found[0])) == repr(float(self._text)) else line.miss(position, self)
        )


class _StartOfWord(Kind):
    """Fixed text that an operand may follow with nothing between, as the `c` of `c$number`."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return f"'{self._text}'"

    def parse(self, line: Line, position: int) -> Parsed:
        token, end = line.token(position)
        return ({}, end - len(token) + len(self._text)) if token.startswith(self._text) else line.miss(position, self)


class _Glued(Kind):
    """An operand that the rest of a word follows, as the condition of `b${condition}lr`."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self.relative = kind.relative

    def parse(self, line: Line, position: int) -> Parsed:
        for end in range(min(line.token(position)[1] - 1, position + _LONGEST_GLUED), position, -1):
            if found := self._kind.parse(line.cut(end), position):
                return found
        return self._kind.parse(line, position)


# Equal pieces must be one object, so that forms share their beginnings when they are matched.
_constant, _start_of_word = cache(_Constant), cache(_StartOfWord)
