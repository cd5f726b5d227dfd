"""The time and space that one template may use.

What a template has made is measured and capped. That alone would come too late for the few steps whose cost is set by
a number, such as `3 ** 20_000_000` or `center(10 ** 10)`: they take seconds or gigabytes, so they are refused first.
"""

from __future__ import annotations

import re
import time
from collections.abc import Generator, Iterable, Sized
from typing import Any, TypeVar

from tdgen.base.limits import Limits
from tdgen.emit.custom.views import Refusal

_T = TypeVar("_T")

_RECORDS_PER_ALLOWANCE = 5_000
_ELEMENT_SIZE = 8
_TOTAL_OVER_SINGLE = 16
# Methods and filters that make a value as large as a number among their arguments.
_SIZED_BY_ARGUMENT = {
    "batch",
    "bin",
    "center",
    "expandtabs",
    "hex",
    "indent",
    "ljust",
    "rjust",
    "slice",
    "to_bytes",
    "zfill",
}
_FORMAT_WIDTH = re.compile(r"(?:%[-+ #.]*|:[^{}\d]{0,5})(\d{7,20})")


class Budget:
    """Each method raises `Refusal` past a limit."""

    def __init__(self, limits: Limits, records: int = 0) -> None:
        self._limits = limits
        seconds = limits.template_seconds * max(1, records / _RECORDS_PER_ALLOWANCE)
        self._deadline = time.thread_time() + seconds
        self._next_look = time.monotonic() + seconds
        self._made = 0

    def tick(self) -> None:
        # Processor time counts, so that a busy machine fails no build. But only the wall clock is cheap to read.
        if time.monotonic() > self._next_look:
            left = self._deadline - time.thread_time()
            if left <= 0:
                raise Refusal(self._limits.message("template_seconds"))
            self._next_look = time.monotonic() + left

    def made(self, value: _T) -> _T:
        """Counts a value that the template computed."""
        self.tick()
        if isinstance(value, int):
            self._expect_bits(value.bit_length())
        elif size := _size(value):
            self._made += size
            self._expect(max(size, self._made // _TOTAL_OVER_SINGLE))
        return value

    def before_operator(self, operator: str, left: object, right: object) -> None:
        """Refuses a result that would take too long or too much to make and then measure."""
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            self._expect_bits((left.bit_length() - 1) * right)
        elif operator == "*":
            self._expect(max(_size(a) * b if isinstance(b, int) else 0 for a, b in ((left, right), (right, left))))
        elif operator == "%":
            self._expect_widths(left)

    def before_call(self, name: str, arguments: list[Any]) -> None:
        """The same for a method or a filter, whose subject is the first of `arguments`."""
        if name in _SIZED_BY_ARGUMENT:
            self._expect(max((each for each in arguments[1:] if isinstance(each, int)), default=0))
        elif name in ("format", "format_map"):
            self._expect_widths(arguments[0])
        elif name == "replace" and len(arguments) > 2 and all(isinstance(each, str) for each in arguments[:3]):
            self._expect(arguments[0].count(arguments[1]) * len(arguments[2]))
        elif name == "join" and len(arguments) > 1 and all(isinstance(each, Sized) for each in arguments[:2]):
            self._expect(len(arguments[0]) * len(arguments[1]))

    def join(self, parts: Iterable[str]) -> str:
        """Output, measured as it comes."""
        kept, size = [], 0
        for part in parts:
            size += len(part)
            if size > self._limits.template_size:
                refusal = Refusal(self._limits.message("template_size"))
                if isinstance(parts, Generator):
                    parts.throw(refusal)  # So that it has the template's line.
                raise refusal
            kept.append(part)
        return self.made("".join(kept))

    def _expect(self, size: int) -> None:
        if size > self._limits.template_size:
            raise Refusal(self._limits.message("template_size"))

    def _expect_bits(self, width: int) -> None:
        if width > self._limits.bits_width + 1:  # One more, for the 2 ** N that makes a mask.
            raise Refusal(self._limits.message("bits_width"))

    def _expect_widths(self, format: object) -> None:
        if isinstance(format, str):
            self._expect(max(map(int, _FORMAT_WIDTH.findall(format)), default=0))


def _size(value: object) -> int:
    if isinstance(value, str | bytes):
        return len(value)
    return _ELEMENT_SIZE * len(value) if isinstance(value, list | tuple) else 0
