"""One statement while it is being read, and the best complaint about it so far."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from .expressions import AsmError, Grammar, Name, Reader, evaluate

TOKEN = re.compile(r"\s*+(\w++|\S?)", re.ASCII)
_BLANKS = re.compile(r"\s*+", re.ASCII)
# Most numbers are plain, and need no tree.
_PLAIN = re.compile(r"\s*+(-?(?:[1-9][0-9]{0,17}+|0x[0-9a-f]{1,15}+|0))(?=[,\](]|\Z)", re.ASCII)
_GNU = Grammar()

Parsed = tuple[Any, int] | None
"""A value and where its text ends, or None if it could not be read."""
Symbols = Callable[[str], "int | None"]


class _UndefinedError(Exception):
    pass


class Line:
    """Places are offsets in `text`. `symbols` gives a symbol's value or None, and `address` is the statement's.

    A reader that fails says why through `miss` or `refuse`, which return None, since another form may still fit.
    """

    def __init__(self, text: str, grammar: Grammar = _GNU, symbols: Symbols | None = None, address: int = 0) -> None:
        self.text = text
        self.address = address
        self.places: dict[str, tuple[int, int]] = {}
        """Where operands are, for those that a kind of many operands read."""
        self.furthest = -1
        self.expected: list[object] = []
        """What would have fitted at `furthest`. Each is worded by `str`, once it is sure to be needed."""
        self.refusal: AsmError | None = None
        self.undefined: Name | None = None
        self.symbols_at: list[int] = []
        """Where symbols were read."""
        self._range = 0
        self._grammar = grammar
        self._symbols = symbols
        self._tokens: dict[int, tuple[str, int]] = {}

    def cut(self, end: int) -> Line:
        """The same line, ending early."""
        return Line(self.text[:end], self._grammar, self._symbols, self.address)

    def token(self, position: int) -> tuple[str, int]:
        """The next word in lower case, or one mark, or "" at the end; and where it ends."""
        found = self._tokens.get(position)
        if found is None:
            match = TOKEN.match(self.text, position)
            found = self._tokens[position] = (match[1].lower(), match.end()) if match else ("", position)
        return found

    def skip(self, position: int) -> int:
        blanks = _BLANKS.match(self.text, position)
        return blanks.end() if blanks else position

    def miss(self, position: int, expected: object) -> Parsed:
        if position > self.furthest:
            self.furthest, self.expected = position, [expected]
        elif position == self.furthest:
            self.expected.append(expected)
        return None

    def refuse(self, start: int, end: int, problem: str, range: int = 0) -> Parsed:
        """The text has the right shape, and a value that cannot be. Of several, the widest `range` is worth telling."""
        if self.refusal is None or (end, range) > (self.refusal.end or 0, self._range):
            self._range = range
            self.refusal = AsmError(problem, None, min(self.skip(start), end), end)
        return None

    def number(self, position: int, stop: str = "", names: Mapping[str, int] | None = None) -> tuple[int, int] | None:
        """An expression's value and its end. `names` are constants, in lower case, that hide symbols."""
        if plain := _PLAIN.match(self.text, position):
            return int(plain[1], 0), plain.end()
        found = None

        def lookup(name: Name) -> int:
            value = names.get(name.text.lower()) if names else None
            if value is None and (value := self._symbols(name.text) if self._symbols else None) is None:
                if self.undefined is None or name.start > self.undefined.start:
                    self.undefined = name
                raise _UndefinedError
            self.symbols_at.append(name.start)
            return value

        try:
            found = Reader(self.text, self._grammar, stop).read(position)
            return found and (evaluate(found[0], lookup), found[1])
        except _UndefinedError:
            return None
        except AsmError as failure:
            end = failure.end or (found[1] if found else self.token(position)[1])
            self.refuse(position if failure.start is None else failure.start, end, str(failure))
            return None
