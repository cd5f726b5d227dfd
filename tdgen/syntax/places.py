"""Positions. One int says where a node is: the base that its tree was given, plus an offset into its file."""

from __future__ import annotations

from collections.abc import Mapping

from tdgen.base.source import SourceFile, Span
from tdgen.syntax.tokens import next_token

BASE_STEP = 1 << 36
_LONGEST_VALUE = 20_000


class Places:
    """The file of each tree of a run. Two runs may know one tree by different files, if their texts are the same."""

    def __init__(self, by_base: Mapping[int, SourceFile] | None = None) -> None:
        self.by_base = dict(by_base or {})

    @property
    def files(self) -> list[SourceFile]:
        return list(dict.fromkeys(self.by_base.values()))

    def span(self, pos: int, length: int) -> Span:
        start = pos % BASE_STEP
        return Span(self.by_base[pos - start], start, start + length)

    def token(self, pos: int) -> Span:
        """The span of the token at `pos`."""
        start = pos % BASE_STEP
        file = self.by_base[pos - start]
        return Span(file, start, next_token(file.text, start)[2])

    def value(self, pos: int) -> Span:
        """The span of the whole value that starts at `pos`. Finding its end here spares each node from storing it."""
        start = pos % BASE_STEP
        file = self.by_base[pos - start]
        return Span(file, start, _value_end(file.text, start))


def _value_end(text: str, start: int) -> int:
    """A value is one token or bracket, then any brackets and fields after it, and perhaps `#` and another value."""
    end, is_complete, previous = start, False, ""
    while end - start < _LONGEST_VALUE:
        kind, first, last = next_token(text, end)
        token = text[first:last]
        takes_operands = previous == "bang" and token in ("(", "<")
        if kind == "end" or (is_complete and not takes_operands and token not in ("#", ".", "[", "{", "<")):
            break
        if token in ("(", "[", "{", "<"):
            closed = _bracket_end(text, first)
            if closed is None or (is_complete and token == "{" and text[next_token(text, last)[1]] == "}"):
                break  # a record's body
            last = closed
        elif end > start and (kind == "punctuation" or token in (";", "}")):
            break
        end, is_complete = last, token not in ("#", ".")
        previous = "bang" if takes_operands and token == "<" else kind
    return end if end > start else next_token(text, start)[2]


def _bracket_end(text: str, start: int) -> int | None:
    """None if the bracket holds statements or fields, or is never closed."""
    depth, end = 0, start
    while end - start < _LONGEST_VALUE:
        kind, first, end = next_token(text, end)
        token = text[first:end]
        if kind == "end" or token == ";":
            return None
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if depth == 0:
            break
    return end
