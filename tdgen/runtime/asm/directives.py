"""The directives that make data or padding."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TypeVar

from ..codec.dispatch import ByteOrder
from ..rows.assembly import Dialect
from .expressions import QUOTED, AsmError, unescaped
from .line import Line
from .notations import read_float

_T = TypeVar("_T")
_STRING = re.compile(rf"\s*+({QUOTED})")
_SIZES = {1: ".byte", 2: ".2byte .short .hword .half", 4: ".4byte .long .int .inst", 8: ".8byte .quad .dword .xword"}


class TooLargeError(Exception):
    pass


class Arguments:
    """What follows a directive. `padding` fills a number of bytes of the section that it is in."""

    def __init__(self, line: Line, position: int, order: ByteOrder, room: int, padding: Callable[[int], bytes]) -> None:
        self.line, self.position, self.order, self.padding = line, position, order, padding
        self._room = room

    def number(self, least: int = -(1 << 63), most: int = 1 << 64, what: str = "the value") -> int:
        start = self.line.skip(self.position)
        found = self.line.number(start)
        if found is None:
            name = self.line.undefined
            if name and not self.line.refusal:
                raise AsmError(f"the symbol '{name.text}' is not defined", None, name.start, name.end)
            raise self.line.refusal or self._expected("a number")
        value, self.position = found
        if not least <= value <= most:
            raise AsmError(f"{what} must be from {least} to {most}, not {value}", None, start, self.position)
        return value

    def count(self, size: int = 1) -> int:
        count = self.number(0, what="the count")
        self.make_room(count * size)
        return count

    def make_room(self, size: int) -> None:
        if size > self._room:
            raise TooLargeError

    def integer(self, size: int) -> bytes:
        return (self.number(-(1 << 8 * size - 1), (1 << 8 * size) - 1) % (1 << 8 * size)).to_bytes(size, self.order)

    def string(self) -> bytes:
        found = _STRING.match(self.line.text, self.position)
        if found is None:
            raise self._expected("a string in double quotes")
        self.position = found.end()
        return unescaped(found[1][1:-1])

    def real(self, code: str) -> bytes:
        found = read_float(self.line, self.position)
        if found is None:
            raise self._expected("a floating-point number")
        start, self.position = self.line.skip(self.position), found[1]
        try:
            return struct.pack(("<" if self.order == "little" else ">") + code, found[0])
        except OverflowError:
            raise AsmError("the number is too large", None, start, self.position) from None

    def comma(self) -> bool:
        token, end = self.line.token(self.position)
        self.position = end if token == "," else self.position
        return token == ","

    def optional(self, read: Callable[[], _T]) -> _T | None:
        return read() if self.comma() and self.line.token(self.position)[0] != "," else None

    def each(self, read: Callable[[], bytes]) -> Iterator[bytes]:
        if self.line.token(self.position)[0]:
            yield read()
            while self.comma():
                yield read()

    def finish(self) -> None:
        if self.line.token(self.position)[0]:
            raise self._expected("nothing more")

    def _expected(self, what: str) -> AsmError:
        return AsmError(f"expected {what}", None, self.line.skip(self.position), self.line.token(self.position)[1])


def _list(read: Callable[[Arguments], bytes], arguments: Arguments) -> bytes:
    return b"".join(arguments.each(partial(read, arguments)))


def _space(arguments: Arguments) -> bytes:
    count = arguments.count()
    return (arguments.optional(partial(arguments.integer, 1)) or b"\0") * count


def _fill(arguments: Arguments) -> bytes:
    count = arguments.count()
    size = arguments.optional(partial(arguments.number, 1, 8, "the size")) or 1
    arguments.make_room(count * size)
    return (arguments.optional(partial(arguments.integer, size)) or bytes(size)) * count


def alignment(arguments: Arguments, in_bytes: bool) -> int:
    start = arguments.line.skip(arguments.position)
    number = arguments.number(0, 1 << 31 if in_bytes else 31, "the alignment")
    if in_bytes and number & number - 1:
        raise AsmError(f"the alignment must be a power of 2, not {number}", None, start, arguments.position)
    return max(number, 1) if in_bytes else 1 << number


def _align(in_bytes: bool, arguments: Arguments, size: int = 1) -> bytes:
    count = -arguments.line.address % alignment(arguments, in_bytes)
    fill, most = arguments.optional(partial(arguments.integer, size)), arguments.optional(arguments.number)
    if most and count > most:
        return b""
    arguments.make_room(count)
    return bytes(count % size) + fill * (count // size) if fill else arguments.padding(count)


def _org(arguments: Arguments) -> bytes:
    start = arguments.line.skip(arguments.position)
    count = arguments.number(0, what="the address") - arguments.line.address
    if count < 0:
        raise AsmError(
            f"the address is already {arguments.line.address:#x}, and cannot go back", None, start, arguments.position
        )
    arguments.make_room(count)
    return (arguments.optional(partial(arguments.integer, 1)) or b"\0") * count


def _leb128(is_signed: bool, arguments: Arguments) -> bytes:
    value, data = int(arguments.number() if is_signed else arguments.number() % (1 << 64)), bytearray()
    while not (-64 <= value < 64 if is_signed else value < 128):
        data.append(value & 127 | 128)
        value >>= 7
    return bytes([*data, value & 127])


_FILL_SIZES = {"": 1, "w": 2, "l": 4}
BY_ADDRESS = frozenset([".align", ".p2align", ".p2alignw", ".p2alignl", ".balign", ".balignw", ".balignl", ".org"])
"""Those whose size depends on where they are."""


def directives(dialect: Dialect) -> Mapping[str, Callable[[Arguments], bytes]]:
    sizes = {name: size for size, names in _SIZES.items() for name in names.split()} | {".word": dialect.word_size}
    terminated = partial(_list, lambda arguments: arguments.string() + b"\0")
    return {
        **{name: partial(_list, partial(Arguments.integer, size=size)) for name, size in sizes.items()},
        **dict.fromkeys([".float", ".single"], partial(_list, partial(Arguments.real, code="f"))),
        **dict.fromkeys([".asciz", ".string"], terminated),
        **dict.fromkeys([".zero", ".space", ".skip"], _space),
        ".double": partial(_list, partial(Arguments.real, code="d")),
        ".ascii": partial(_list, Arguments.string),
        ".uleb128": partial(_list, partial(_leb128, False)),
        ".sleb128": partial(_list, partial(_leb128, True)),
        ".fill": _fill,
        ".align": partial(_align, dialect.aligns_in_bytes),
        **{f".p2align{end}": partial(_align, False, size=size) for end, size in _FILL_SIZES.items()},
        **{f".balign{end}": partial(_align, True, size=size) for end, size in _FILL_SIZES.items()},
        ".org": _org,
    }
