"""From bytes, raw or written as numbers, to instructions and to a listing like objdump's."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate, chain
from typing import Any

from ..rows.encodings import DecodeError
from .instruction_set import InstructionSet
from .kinds import Kind
from .line import Line
from .program import Problem, Program, Statement, normalised, too_large, too_many_errors
from .word_printing import Printed

_TOKEN = re.compile(r"(?:[#;]|//).*+|[\[\]]|[^\s,\[\]#;]++")
_BYTES_SHOWN = 8
_ALL_64 = (1 << 64) - 1

Marks = Iterable[tuple[int, bool]]
"""Addresses in a section, and for each whether data begins there or code."""


class Scanner:
    """Programs repeat themselves, so it remembers each instruction by its bytes."""

    def __init__(self, machine: InstructionSet) -> None:
        self._machine = machine
        self._known: dict[bytes, Printed] = {}
        self._sizes: list[int] = []
        self._may_continue = cache(machine.may_continue)

    def scan(self, data: bytes) -> Iterator[Printed]:
        """Bytes that are no instruction have no name, and their text says why. If their length cannot be told,
        they reach to the end, since whatever was read from their middle would be invented.
        """
        offset = 0
        while offset < len(data):
            yield (printed := self.read(data, offset))
            offset += len(printed.data)

    def split(self, data: bytes) -> list[bytes]:
        """The bytes of each thing that `scan` gives."""
        return self._pattern.findall(data) if self._pattern else [each.data for each in self.scan(data)]

    @cached_property
    def _pattern(self) -> re.Pattern[bytes] | None:
        """Where the first byte tells an instruction's size, a regular expression can do the splitting."""
        by_size: dict[int, bytes] = {}
        for first, size in enumerate(self._machine.sizes_by_first_byte()):
            by_size[size] = by_size.get(size, b"") + re.escape(bytes([first]))
        choices = [b"[%b].{%d}" % (firsts, size - 1) for size, firsts in by_size.items() if 0 < size < 1 << 16]
        return re.compile(b"|".join([*choices, b".+"]), re.DOTALL) if choices else None

    def read(self, data: bytes, offset: int) -> Printed:
        for size in self._sizes:
            if printed := self._known.get(data[offset : offset + size]):
                return printed
        return (
            self._remembered(found) if (found := self._machine.print_quickly(data, offset)) else self.find(data, offset)
        )

    def find(self, data: bytes, offset: int) -> Printed:
        try:
            form, _, printed = self._machine.find(data, offset)
        except DecodeError as failure:
            size = None if failure.truncated else self._machine.skip(data, offset)
            return Printed("", str(failure), data[offset : offset + size] if size else data[offset:])
        return printed if self._may_continue(form) else self._remembered(printed)

    def _remembered(self, printed: Printed) -> Printed:
        self._known[printed.data] = printed
        if len(printed.data) not in self._sizes:
            self._sizes.append(len(printed.data))
        return printed


class Disassembler:
    def __init__(self, machine: InstructionSet, origin: int, max_size: int, max_errors: int) -> None:
        self._machine = machine
        self._scanner = Scanner(machine)
        self._origin = self._address = origin
        self._max_size, self._max_errors = max_size, max_errors
        self._statements: list[Statement] = []
        self._problems: list[Problem] = []

    def of_bytes(self, data: bytes) -> Program:
        if len(data) > self._max_size:
            return Program(tuple, b"", [too_large(self._max_size)])
        self._read(data, lambda _: (None, None), lambda _: 0)
        return self._program("")

    def of_text(self, text: str) -> Program:
        """Each group of bytes that no bracket or bad word interrupts is read apart."""
        if len(text) > self._max_size:
            return Program(tuple, b"", [too_large(self._max_size)])
        source = normalised(text)
        values = {f"{value:#04x}": value for value in range(256)}
        data, starts, lines = bytearray(), array("Q"), array("Q")

        def span(offset: int) -> tuple[int, int]:
            token = _TOKEN.match(source, starts[offset])
            return starts[offset], token.end() if token else starts[offset]

        def flush() -> None:
            self._read(bytes(data), span, lines.__getitem__)
            del data[:], starts[:], lines[:]

        start = 0
        for number, line in enumerate(source.split("\n"), 1):
            for token in _TOKEN.finditer(line):
                word = token[0]
                if word in "[]":
                    flush()
                elif not word.startswith(("#", ";", "//")):
                    value = values[word] if word in values else _byte(word)
                    if isinstance(value, str):
                        # What else is on its line belongs to an instruction that cannot be read.
                        while lines and lines[-1] == number:
                            del data[-1], starts[-1], lines[-1]
                        flush()
                        self._problems.append(Problem(value, start + token.start(), start + token.end()))
                        break
                    data.append(value)
                    starts.append(start + token.start())
                    lines.append(number)
            if len(self._problems) >= self._max_errors:
                break
            start += len(line) + 1
        flush()
        return self._program(source)

    def _read(
        self, data: bytes, span: Callable[[int], tuple[int | None, int | None]], line: Callable[[int], int]
    ) -> None:
        offset = 0
        for name, text, code, _, _ in self._scanner.scan(data):
            if len(self._problems) >= self._max_errors:
                return
            if name:
                self._statements.append(Statement(name, text, code, self._address + offset, line(offset)))
            else:
                shown = code[:_BYTES_SHOWN].hex(" ") + " ..." * (len(code) > _BYTES_SHOWN)
                message = f"the bytes at offset {self._address - self._origin + offset} ({shown}) {text}"
                self._problems.append(Problem(message, *span(offset)))
            offset += len(code)
        self._address += len(data)

    def _program(self, source: str) -> Program:
        gave_up = len(self._problems) >= self._max_errors
        return Program(
            lambda: self._statements,
            b"".join([statement.data for statement in self._statements]),
            self._problems + [too_many_errors(self._max_errors)] * gave_up,
            origin=self._origin,
            source=source,
            comment=(*self._machine.dialect.comments, ";")[0],
        )


def _byte(word: str) -> int | str:
    """Its value, or what is wrong with it."""
    line = Line(word)
    found = line.number(0)
    if found is None or found[1] < len(word):
        return str(line.refusal or f"expected a number, not '{word[:40]}'")
    return found[0] if 0 <= found[0] <= 255 else f"a byte must be from 0 to 255, not {found[0]}"


def _after_address(text: str, code: bytes) -> str:
    return f": {code.hex(' ').ljust(12)}\t{text}\n"


def _as_data(data: bytes) -> Iterator[Printed]:
    for offset in range(0, len(data), 4):
        row = data[offset : offset + 4]
        yield Printed("", ".byte\t" + ", ".join(f"{byte:#04x}" for byte in row), row)


class Dumper:
    """Prints code with its addresses, its symbols, and where its branches lead."""

    def __init__(self, machine: InstructionSet) -> None:
        self.unknown = 0
        """How many times it has met bytes that are no instruction."""
        self.first_unknown = ""
        """Where that first was, and why."""
        self._machine = machine
        self._scanner = Scanner(machine)
        self._symbols: Mapping[int, str] = {}
        self._addresses: list[int] = []
        self._tails: dict[bytes, str] = {}
        self._branches: dict[bytes, tuple[str, Kind, Any, str]] = {}
        self._places: dict[int, str] = {}

    def name_addresses(self, symbols: Mapping[int, str]) -> None:
        if symbols is not self._symbols:
            self._symbols, self._addresses, self._places = symbols, sorted(symbols), {}

    def instructions(self, data: bytes, origin: int, marks: Marks = ()) -> Iterator[tuple[int, Printed]]:
        """Each with its address."""
        for address, run, is_data in self._runs(data, origin, marks):
            for printed in _as_data(run) if is_data else self._scanner.scan(run):
                yield address, printed
                address += len(printed.data)

    def _runs(self, data: bytes, origin: int, marks: Marks) -> Iterator[tuple[int, bytes, bool]]:
        """The address and the bytes of each stretch from one symbol or mark to the next, and whether it is data."""
        limit, kinds, is_data = origin + len(data), dict(marks), False
        first, last = (bisect_right(self._addresses, each) for each in (origin, limit - 1))
        starts = sorted({origin, *self._addresses[first:last], *(each for each in kinds if origin <= each < limit)})
        for start, end in zip(starts, [*starts[1:], limit], strict=True):
            yield start, data[start - origin : end - origin], (is_data := kinds.get(start, is_data))

    def text(self, printed: Printed, address: int) -> str:
        if not printed.name and not printed.text.startswith(".byte"):
            self.unknown += 1
            if not self.first_unknown:
                why = self._machine.lacking_for(printed.data[: self._machine.longest]) or printed.text
                self.first_unknown = f"are at {address:#x}, and {why}".removesuffix(", and are no instruction")
            return "<unknown>"
        if not printed.targets:
            return printed.text
        text, place = printed.around[0], 0
        for kind, value in printed.targets:
            target, place = kind.target(value, address), place + 1
            text += (self._places.get(target) or self._place(target)) + printed.around[place]
        return text

    def dump(self, data: bytes, origin: int, marks: Marks = ()) -> Iterator[str]:
        """The listing, in pieces."""
        runs = [
            (start, run, None if is_data else self._scanner.split(run))
            for start, run, is_data in self._runs(data, origin, marks)
        ]
        # Like instructions are printed one after another, which is faster than in the order of the code.
        self._learn(sorted(set().union(*(codes or () for _, _, codes in runs))))
        known, tail = self._tails.get, self._tail
        for start, run, codes in runs:
            if start in self._symbols:
                yield f"\n{start:016x} <{self._symbols[start]}>:\n"
            if codes is None:
                rows = enumerate(_as_data(run))
                yield "".join([f"{start + 4 * row:8x}{_after_address(each.text, each.data)}" for row, each in rows])
            else:
                addresses = list(accumulate(map(len, codes), initial=start))
                tails = [known(code) or tail(code, address) for address, code in zip(addresses, codes, strict=False)]
                yield "%8x%s" * len(codes) % tuple(chain.from_iterable(zip(addresses, tails, strict=False)))

    def _learn(self, codes: list[bytes]) -> None:
        """Remembers as much of each instruction's line as does not depend on its address."""
        quickly = self._machine.print_quickly
        for code in codes:
            name, text, data, around, targets = quickly(code, 0) or self._scanner.find(code, 0)
            if name and len(data) == len(code) and not targets:
                self._tails[code] = _after_address(text, code)
            elif name and len(data) == len(code) and len(targets) == 1:
                kind, value = targets[0]
                self._branches[code] = _after_address(around[0], code)[:-1], kind, value, around[1]

    def _tail(self, code: bytes, address: int) -> str:
        """What follows the address in the line for some bytes."""
        if branch := self._branches.get(code):
            before, kind, value, after = branch
            target = kind.target(value, address)
            return f"{before}{self._places.get(target) or self._place(target)}{after}\n"
        printed = self._scanner.read(code, 0)
        if printed.name and len(printed.data) == len(code):
            return _after_address(self.text(printed, address), code)
        text = self.text(Printed("", printed.text, code), address)
        rows = {address + at: code[at : at + _BYTES_SHOWN] for at in range(0, len(code), _BYTES_SHOWN)}
        return "".join([f"{f'{at:8x}' * (at > address)}{_after_address(text, row)}" for at, row in rows.items()])

    def _place(self, target: int) -> str:
        address = target & _ALL_64
        text = hex(address)
        if place := bisect_right(self._addresses, address):
            start = self._addresses[place - 1]
            text += (
                f" <{self._symbols[start]}+{address - start:#x}>" if address > start else f" <{self._symbols[start]}>"
            )
        self._places[target] = text
        return text
