"""Positions: all the files of a run laid end to end, so that one int says where a node is."""

from __future__ import annotations

from bisect import bisect_right

from tdgen.base.source import SourceFile, Span
from tdgen.syntax.tokens import TOKEN

_LONGEST_VALUE_SPAN = 1000


class Places:
    def __init__(self) -> None:
        self.files: list[SourceFile] = []
        self._bases = [1]

    def add(self, file: SourceFile) -> int:
        """Takes in a file, and returns the position of its first character."""
        base = self._bases[-1]
        self.files.append(file)
        self._bases.append(base + len(file.text) + 1)
        return base

    def span(self, pos: int, length: int) -> Span:
        index = bisect_right(self._bases, pos) - 1
        start = pos - self._bases[index]
        return Span(self.files[index], start, start + length)

    def token(self, pos: int) -> Span:
        """The span of the token at `pos`."""
        place = self.span(pos, 0)
        match = TOKEN.match(place.file.text, place.start)
        return Span(place.file, place.start, match.end() if match else place.start)

    def value(self, pos: int) -> Span:
        """The span of the whole value that starts at `pos`. Finding its end here spares each node from storing it."""
        place = self.token(pos)
        depth, end, previous = 0, place.end, ""
        for match in TOKEN.finditer(place.file.text, place.start):
            text = match[match.lastindex or 0]
            if end - place.start > _LONGEST_VALUE_SPAN or not text:
                break
            starts_body = text == "{" and (previous == ">" or match[0] != text) and previous
            if depth == 0 and (text in (",", ";", ":", "=", ")", "]", "}", ">", "in", "then") or starts_body):
                break
            depth += (text in ("(", "[", "{", "<")) - (text in (")", "]", "}", ">"))
            end, previous = match.end(), text
        return Span(place.file, place.start, end)
