"""From the text of a whole program to its bytes: statements, symbols, and passes until every address has settled."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from ..wording import suggest
from .directives import BY_ADDRESS, Arguments, TooLargeError, directives
from .expressions import NAME, QUOTED, Address, AsmError
from .forms import MNEMONIC, Encoded
from .instruction_set import InstructionSet
from .line import Line
from .program import Problem, Program, Statement, normalised, too_large, too_many_errors

MAX_LINE_LENGTH = 1000
"""Of an instruction. A directive may be of any length."""

# After so many passes every statement that uses a symbol takes its longest form, so that a chain of branches, each
# of which pushes the next out of range, costs no more than any other program.
_PATIENT_PASSES = 12
_MAX_PASSES = 24
# Finding a near miss takes milliseconds, so only the first errors get one.
_ERRORS_WITH_HINTS = 20
_LONGEST = 1 << 30

_SYMBOL = rf"{NAME}|{QUOTED}"
_LABEL = re.compile(rf"\s*+({_SYMBOL}|[0-9]{{1,9}}+):", re.ASCII)
_ASSIGNMENT = re.compile(rf"(?i:\.(?:equ|set|equiv)\s++)({_SYMBOL})\s*+,|({_SYMBOL})\s*+=(?!=)", re.ASCII)
_DIRECTIVE = re.compile(r"\.[\w.]*+", re.ASCII)
_SECTION = re.compile(r'\.(?:section\s++"?([^\s,"]++)|(text|data|rodata|bss)\b)', re.IGNORECASE)
_ALIGNMENT = re.compile(r"\.(?:p2|b)?align", re.IGNORECASE)
_PLAIN_NAME = re.compile(NAME, re.ASCII)
_CHARACTER = r"'(?:[^\\\n]|\\.)'"
# These only concern an object file's symbols and notes, and add no bytes.
_IGNORED = (
    ".globl",
    ".global",
    ".local",
    ".weak",
    ".hidden",
    ".protected",
    ".type",
    ".size",
    ".file",
    ".ident",
    ".loc",
)
_IGNORED_FAMILIES = (".cfi_", ".addrsig")


class _Made(NamedTuple):
    """What a statement gave. `labels` has the text of each relative operand, where symbols were used."""

    data: bytes = b""
    encoded: tuple[Encoded, ...] = ()
    labels: tuple[str, ...] = ()
    failure: AsmError | None = None


class _Item:
    """A statement or a label. `symbol` is what it defines, and `moves` says that it must be made in every pass."""

    __slots__ = ("address", "floor", "line", "made", "moves", "section", "size", "start", "symbol", "text")

    def __init__(self, text: str, start: int, line: int, section: str, symbol: str | None = None) -> None:
        self.text, self.start, self.line, self.section, self.symbol = text, start, line, section, symbol
        self.address = self.size = self.floor = 0
        self.moves = False
        self.made = _NOTHING


_NOTHING = _Made()


class Assembler:
    """Each pass works from the addresses of the one before, and an instruction never shrinks, so that they settle."""

    def __init__(self, machine: InstructionSet, text: str, origin: int, max_size: int, max_errors: int) -> None:
        self._machine = machine
        self._source = normalised(text)
        self._origin, self._max_size, self._max_errors = origin, max_size, max_errors
        self._directives = directives(machine.dialect)
        self._items: list[_Item] = []
        self._labels: dict[str, _Item] = {}
        self._numbered: dict[str, tuple[list[int], list[_Item]]] = {}
        self._constants: dict[str, int | None] = {}
        self._problems: list[Problem] = []
        self._known: dict[str, _Made] = {}
        self._size = 0

    def run(self) -> Program:
        try:
            if len(self._source) > self._max_size:
                raise TooLargeError
            self._split()
            self._settle()
        except TooLargeError:
            self._items, self._labels, self._problems = [], {}, [too_large(self._max_size)]
        failed = [item for item in self._items if item.made.failure]
        self._problems += [self._problem(item, count) for count, item in enumerate(failed[: self._max_errors])]
        problems = sorted(self._problems, key=lambda problem: problem.start or 0)
        if len(problems) >= self._max_errors:
            problems[self._max_errors :] = [too_many_errors(self._max_errors)]
        return Program(
            self._statements,
            b"".join([item.made.data for item in self._items]),
            problems,
            origin=self._origin,
            labels={name: item.address for name, item in self._labels.items()},
            source=self._source,
            comment=(*self._machine.dialect.comments, ";")[0],
        )

    def _split(self) -> None:
        """Finds the statements, and puts each section's together."""
        dialect = self._machine.dialect
        sections: dict[str, list[_Item]] = {".text": self._items}
        section, items, block_end = ".text", self._items, None
        blocks = dict(dialect.ignored_blocks)
        for text, start, number in self._texts():
            position = 0
            while (position or ":" in text) and not block_end and (label := _LABEL.match(text, position)):
                items.append(self._label(label[1], start + label.start(1), number, section))
                position = label.end()
            start += len(text) - len(text := text[position:].lstrip())
            word = text[:1] == "." and (head := _DIRECTIVE.match(text)) and head[0].lower()
            if block_end or word in blocks:
                block_end = None if word == block_end else block_end or blocks[word or ""]
            elif word and (named := _SECTION.match(text)):
                section = named[1] or f".{named[2].lower()}"
                items = sections.setdefault(section, [])
            elif text and not (word and self._is_ignored(word, text)):
                items.append(item := _Item(text, start, number, section))
                if word or "=" in text:
                    self._declare(item)
        # A section that has nothing to align takes no room.
        used = [items for items in sections.values() if not all(map(_ALIGNMENT.match, (each.text for each in items)))]
        self._items = [item for items in used or [self._items] for item in items]

    def _texts(self) -> Iterator[tuple[str, int, int]]:
        """Each statement with any labels before it, its offset, and the number of its line."""
        dialect = self._machine.dialect
        marks = "|".join([*map(re.escape, dialect.comments), r"^[ \t]*+#"])
        separator = f"|({re.escape(dialect.separator)})" if dialect.separator else "|((?!))"
        # A quoted text hides comments. It needs no closing quote, or each open one would scan its line again.
        pattern = rf"({QUOTED}?|{_CHARACTER})|(?:{marks}).*+|/\*(?s:.*?)(?:\*/|\Z){separator}"

        def blanked(found: re.Match[str]) -> str:
            return found[1] or ("\r" if found[2] else "\n".join(" " * len(line) for line in found[0].split("\n")))

        source, start = self._source, 0
        if any(mark in source for mark in ("#", "/*", *dialect.comments, dialect.separator or "#")):
            source = re.sub(pattern, lambda found: blanked(found).ljust(len(found[0])), source, flags=re.MULTILINE)
        for number, line in enumerate(source.split("\n"), 1):
            for text in line.split("\r"):
                if stripped := text.rstrip():
                    yield stripped, start, number
                start += len(text) + 1

    def _is_ignored(self, word: str, text: str) -> bool:
        words = " ".join(text.lower().split()) + " "
        ignored = self._machine.dialect.ignored
        return word in _IGNORED or word.startswith(_IGNORED_FAMILIES) or any(words.startswith(f"{x} ") for x in ignored)

    def _label(self, written: str, start: int, number: int, section: str) -> _Item:
        item = _Item("", start, number, section, name := _symbol_name(written))
        if name.isdecimal():
            starts, items = self._numbered.setdefault(str(int(name)), ([], []))
            starts.append(start)
            items.append(item)
        elif name in self._labels or name in self._constants:
            self._problems.append(Problem(f"the label '{name}' is already defined", start, start + len(written)))
        else:
            self._labels[name] = item
        return item

    def _declare(self, item: _Item) -> None:
        found = _ASSIGNMENT.match(item.text)
        if found and not (found[2] and self._machine.least_size(found[2])):
            item.symbol = name = _symbol_name(found[1] or found[2])
            if name in self._labels or name == "." or (name in self._constants and item.text[:6].lower() == ".equiv"):
                start, end = (item.start + offset for offset in found.span(found.lastindex or 0))
                self._problems.append(Problem(f"the symbol '{name}' is already defined", start, end))
            self._constants[name] = None

    def _settle(self) -> None:
        errors = 0
        for place, item in enumerate(self._items):
            if item.text:
                item.made = self._known.get(item.text) or self._first(item)
                item.size = item.size or len(item.made.data)
                self._size += item.size
                errors += bool(item.made.failure and not item.moves)
                if errors >= self._max_errors:
                    del self._items[place + 1 :]
                    break
            if self._size > self._max_size:
                raise TooLargeError
        moving = [item for item in self._items if item.moves and not _is_by_address(item)]
        self._lay_out()
        for passes in range(_MAX_PASSES):
            before, unsettled = dict(self._constants), None
            for item in moving:
                item.made = self._make(item, _LONGEST if passes >= _PATIENT_PASSES else item.floor)
                if not item.made.failure and len(item.made.data) != item.size:
                    unsettled = unsettled or item
                    self._size += len(item.made.data) - item.size
                    item.size = len(item.made.data)
                    item.floor = item.size if item.made.encoded else 0
            changed = (item for item in moving if item.symbol and before[item.symbol] != self._constants[item.symbol])
            if not (unsettled := unsettled or next(changed, None)) and not self._lay_out():
                return
            self._lay_out()
        culprit = unsettled or moving[0]
        culprit.made = _Made(failure=AsmError(f"this has not settled after {_MAX_PASSES} passes: it depends on itself"))

    def _first(self, item: _Item) -> _Made:
        """Makes a statement before there are addresses, which finds out whether it needs any."""
        if item.symbol or _is_by_address(item):
            item.moves = True
            return self._make(item, 0) if item.symbol else _NOTHING
        made = self._make(item, 0)
        if not item.moves:
            return self._known.setdefault(item.text, made)
        head = MNEMONIC.match(item.text)
        item.size = self._machine.least_size(head[1]) if head and made.failure else len(made.data)
        return made

    def _lay_out(self) -> bool:
        """Gives each item its address, and says whether any moved."""
        address, moved = self._origin, False
        for item in self._items:
            moved = moved or item.address != address
            item.address = address
            if item.moves and _is_by_address(item):
                self._size -= item.size
                item.made = self._make(item, 0)
                item.size = len(item.made.data)
                self._size += item.size
            address += item.size
        if address - self._origin > self._max_size:
            raise TooLargeError
        return moved

    def _make(self, item: _Item, floor: int) -> _Made:
        machine = self._machine
        line = Line(item.text, machine.grammar, partial(self._value, item), item.address)
        try:
            if item.symbol or item.text[0] == ".":
                return self._directive(item, line, floor)
            return self._instruction(item, line, floor)
        except AsmError as failure:
            return _Made(failure=failure.with_traceback(None))

    def _instruction(self, item: _Item, line: Line, floor: int) -> _Made:
        if len(line.text) > MAX_LINE_LENGTH:
            raise AsmError(f"a line can have at most {MAX_LINE_LENGTH} characters", None, 0, MAX_LINE_LENGTH)
        encoded, match = self._machine.read(line, floor)
        data = b"".join(map(self._machine.stored, encoded))
        if not item.moves or len(encoded) > 1:
            return _Made(data, tuple(encoded))
        spans = [span[1:] for slot, span in zip(match.slots, match.read, strict=True) if slot.kind.relative]
        return _Made(data, tuple(encoded), tuple([_symbol_name(line.text[a:b].strip()) for a, b in spans]))

    def _directive(self, item: _Item, line: Line, floor: int) -> _Made:
        head = (_ASSIGNMENT if item.symbol else _DIRECTIVE).match(item.text)
        word, end = (head[0].lower(), head.end()) if head else ("", 0)
        padding = self._nops if item.section.startswith(".text") else bytes
        arguments = Arguments(line, end, self._machine.byte_order, self._max_size - self._size + item.size, padding)
        if item.symbol:
            value = arguments.number()
            arguments.finish()
            self._constants[item.symbol] = value
            return _NOTHING
        if word in (".equ", ".set", ".equiv"):
            raise AsmError(f"expected a name and a value, as in '{word} SIZE, 4'")
        if word not in self._directives:
            if self._machine.least_size(word):
                return self._instruction(item, line, floor)
            raise AsmError(f"the directive {word} is not supported", "directive", 0, end)
        data = self._directives[word](arguments)
        arguments.finish()
        return _Made(data)

    def _nops(self, count: int) -> bytes:
        return bytes(count % len(self._nop)) + self._nop * (count // len(self._nop))

    @cached_property
    def _nop(self) -> bytes:
        machine = self._machine
        if not machine.dialect.nop:
            return b"\0"
        return b"".join(map(machine.stored, machine.read(Line(machine.dialect.nop, machine.grammar))[0]))

    def _value(self, item: _Item, written: str) -> int | None:
        """A symbol's value as a statement sees it. One that asks for a symbol that exists must be made again."""
        name = _symbol_name(written)
        label = item if name == "." else self._labels.get(name)
        if name[0].isdigit():
            starts, items = self._numbered.get(name[:-1].lstrip("0") or "0", ([], []))
            place = bisect_left(starts, item.start) - (name[-1] == "b")
            label, item.moves = items[place] if 0 <= place < len(items) else None, True
        if label or name in self._constants:
            item.moves = True
        return Address(label.address) if label else self._constants.get(name)

    def _problem(self, item: _Item, count: int) -> Problem:
        failure = item.made.failure or AsmError("")
        start = failure.start or 0
        end = len(item.text) if failure.start is None else failure.end or start
        word, help = item.text[start:end].lower(), failure.help
        if count < _ERRORS_WITH_HINTS:
            if failure.operand == "mnemonic":
                help = self._machine.suggestion(word)
            elif failure.operand == "directive":
                help = suggest(word, self._directives)
            elif str(failure).endswith("is not defined"):
                name = item.text[start:end]
                help = suggest(name, [*self._labels, *self._constants][:1000]) if name not in self._constants else None
        return Problem(str(failure), item.start + start, item.start + end, help)

    def _statements(self) -> Iterator[Statement]:
        machine = self._machine
        texts: dict[int, list[tuple[str, str, bytes]]] = {}
        for item in self._items:
            made, address = item.made, item.address
            if made.data and not made.encoded:
                yield Statement(None, " ".join(item.text.split(None, 1)), made.data, address, item.line)
            if made.encoded and id(made) not in texts:
                texts[id(made)] = [_printed(machine, each, made.labels) for each in made.encoded]
            for name, text, data in texts[id(made)] if made.encoded else ():
                yield Statement(name, text, data, address, item.line)
                address += len(data)


def _printed(machine: InstructionSet, encoded: Encoded, labels: tuple[str, ...]) -> tuple[str, str, bytes]:
    data = machine.stored(encoded)
    printed = machine.printed(encoded.form, encoded.values, data)
    if printed and labels and len(labels) == len(printed.targets):
        return printed.name, "".join(map(str.__add__, printed.around, (*labels, ""))), data
    return encoded.form.name, printed.text if printed else encoded.form.mnemonic, data


def _is_by_address(item: _Item) -> bool:
    return item.text[0] == "." and bool(head := _DIRECTIVE.match(item.text)) and head[0].lower() in BY_ADDRESS  # type: ignore[index]


def _symbol_name(written: str) -> str:
    """A name keeps its quotes only if it needs them."""
    return written[1:-1] if written[:1] == '"' and _PLAIN_NAME.fullmatch(written[1:-1]) else written
