"""Strings that know how they were made: from a code block, or from an anonymous record's serial number."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat


class Code(str):
    """A string that was written as `[{ ... }]`, or joined to one that was."""

    __slots__ = ()

    def __add__(self, other: str) -> Code:
        return Code(str.__add__(self, other)) if type(other) in (str, Code) else NotImplemented

    def __radd__(self, other: str) -> Code:
        return Code(str.__add__(other, self))


class Numbered(str):
    """A string that took in a name such as `anonymous_12`, through `NAME` or a cast. `serials` say where it lies."""

    __slots__ = ("serials",)
    serials: tuple[tuple[int, int], ...]

    def __add__(self, other: str) -> str:
        if type(other) is not str:
            return joined((self, other), isinstance(self, Code) or isinstance(other, Code))
        longer = type(self)(str.__add__(self, other)) if other else self
        longer.serials = self.serials
        return longer

    def __radd__(self, other: str) -> str:
        if type(other) is str and not other:
            return self
        return joined((other, self), isinstance(self, Code) or isinstance(other, Code))


class _NumberedCode(Numbered, Code):  # type: ignore[misc]
    __slots__ = ()


def marked(text: str, serials: Iterable[tuple[int, int]], is_code: bool = False) -> str:
    if not (serials := tuple(serials)):
        return Code(text) if is_code else str(text)
    numbered = _NumberedCode(text) if is_code else Numbered(text)
    numbered.serials = serials
    return numbered


def serial(name: str) -> str:
    """The name that an anonymous record or `defm` is given."""
    numbered = Numbered(name)
    numbered.serials = ((0, len(name)),)
    return numbered


def code_marks(value: object) -> object:
    """Whether a string, or each in a list, is code. `[{x}]` equals `"x"`, so a key needs this to tell them apart."""
    if type(value) is not tuple:
        return isinstance(value, Code)
    if tuple in map(type, value):
        return tuple(map(code_marks, value))
    return tuple(map(isinstance, value, repeat(Code)))


def serials_of(text: str) -> tuple[tuple[int, int], ...]:
    return text.serials if isinstance(text, Numbered) else ()


def joined(parts: Iterable[str], is_code: bool = False) -> str:
    parts, offset = list(parts), 0
    serials: list[tuple[int, int]] = []
    for part in parts:
        serials += [(start + offset, end + offset) for start, end in serials_of(part)]
        offset += len(part)
    return marked("".join(parts), serials, is_code)


def sliced(text: str, start: int, end: int) -> str:
    if type(text) is str:
        return text[start:end]
    clipped = [(max(first, start) - start, min(last, end) - start) for first, last in serials_of(text)]
    return marked(text[start:end], [(first, last) for first, last in clipped if first < last], isinstance(text, Code))


def without_serials(text: str, replacement: str = "anonymous") -> str:
    """A string with each serial number replaced. Text that only looks like one, as a user may write, stays."""
    if not isinstance(text, Numbered):
        return text
    plain = str(text)
    for start, end in reversed(text.serials):
        plain = plain[:start] + replacement + plain[end:]
    return Code(plain) if isinstance(text, Code) else plain
