"""Splits IR text into tokens, and steps through them."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator

from tdgen.backend.errors import invalid
from tdgen.base.diagnostics import TdgenError
from tdgen.base.source import SourceFile, Span

END = ""
_TOKEN = re.compile(
    r"""
    ;[^\n]*                                     # a comment
  | [-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?     # a decimal fraction
  | [%@!#]?(?:[-\w$.]+|"[^"\n]*"):?             # a word, a number, a name, a string, or a label with its colon
  | \S
    """,
    re.VERBOSE | re.ASCII,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_COUNT = re.compile(r"[0-9]{1,20}")


class Tokens:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._texts: list[str] = []
        self._starts = array("Q")
        for match in _TOKEN.finditer(file.text):
            if match[0][0] != ";":
                self._texts.append(match[0])
                self._starts.append(match.start())
        self._texts.append(END)
        self._starts.append(len(file.text.rstrip()))
        self.position = 0

    @property
    def next(self) -> str:
        return self._texts[self.position]

    @property
    def after_next(self) -> str:
        return END if self.next == END else self._texts[self.position + 1]

    def assignments(self) -> Iterator[tuple[int, str, str, str]]:
        """The position of each `=` in the file, the two tokens before it, and the one after."""
        texts = self._texts
        return ((n, texts[n - 2], texts[n - 1], texts[n + 1]) for n, text in enumerate(texts) if text == "=" and n)

    def rest_of_line(self) -> list[str]:
        """Takes what is left of the line of the last token taken."""
        first = self.position
        self.skip_line()
        return self._texts[first : self.position]

    def take(self) -> str:
        text = self._texts[self.position]
        if text == END:
            raise invalid("the file ends in the middle of a definition", self.span())
        self.position += 1
        return text

    def accept(self, text: str) -> bool:
        found = self._texts[self.position] == text
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.expected(f"'{text}'")

    def take_count(self) -> int:
        if not _COUNT.fullmatch(self.next):
            raise self.expected("a number of at most 20 digits")
        return int(self.take())

    def skip(self) -> None:
        """Steps over a token, or over a whole bracketed group."""
        opener = self.take()
        closer, depth = _CLOSERS.get(opener), 1
        while closer and depth:
            text = self.take()
            depth += (text == opener) - (text == closer)

    def skip_line(self) -> None:
        """Steps over what is left of the line of the last token taken."""
        while not self.at_line_start():
            self.position += 1

    def at_line_start(self) -> bool:
        if self.next == END or self.position == 0:
            return True
        return self._file.text.find("\n", self._starts[self.position - 1], self._starts[self.position]) >= 0

    def span(self, first: int | None = None) -> Span:
        """The span of the next token, or of those taken since the position `first`."""
        first, last = (self.position, self.position) if first is None else (first, max(first, self.position - 1))
        return Span(self._file, self._starts[first], self._starts[last] + len(self._texts[last]))

    def expected(self, what: str) -> TdgenError:
        found = "the end of the file" if self.next == END else f"'{self.next[:40]}'"
        return invalid(f"expected {what}, found {found}", self.span())
