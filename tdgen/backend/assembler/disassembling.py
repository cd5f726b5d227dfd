"""From bytes, raw or written out as numbers, to instructions."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable
from types import ModuleType

from tdgen.backend.assembler.decoding import Decoder
from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.expressions import evaluate_within
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.listing import (
    MAX_ERRORS,
    MAX_INPUT_SIZE,
    ListedInstruction,
    Listing,
    check_size,
    checked,
    source_file,
    too_many_errors,
)
from tdgen.base.diagnostics import Diagnostic, error
from tdgen.base.source import SourceFile, Span
from tdgen.runtime import DecodeError

_TOKEN = re.compile(r"[#;].*+|[\[\]]|[^\s,\[\]#;]++")
_BYTES_SHOWN = 8


def disassemble(
    data: bytes | bytearray | memoryview,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<bytes>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Disassembles raw bytes. The other arguments and the errors are those of `assemble`."""
    check_size(name, len(data), max_size)
    disassembler = _Disassembler(Gpu(package, gpu, features))
    disassembler.read(bytes(data), lambda _, message: error(f"{name}: {message}", None))
    return checked(disassembler.listing(), keep_going)


def disassemble_text(
    text: str,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<string>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Disassembles bytes written as numbers, such as `0x00,0x00,0x81,0xbf`. No instruction crosses a bracket."""
    disassembler = _Disassembler(Gpu(package, gpu, features))
    _ByteReader(source_file(name, text, max_size), disassembler).run()
    return checked(disassembler.listing(), keep_going)


class _Disassembler:
    def __init__(self, gpu: Gpu) -> None:
        self._decoder = Decoder(Forms(gpu))
        self._word_size = gpu.word_size
        self._instructions: list[ListedInstruction] = []
        self._start = 0
        self.errors: list[Diagnostic] = []

    @property
    def gave_up(self) -> bool:
        return len(self.errors) >= MAX_ERRORS

    def read(self, data: bytes, locate: Callable[[int, str], Diagnostic]) -> None:
        """After bad bytes, goes on at the next word."""
        offset = 0
        while offset < len(data) and not self.gave_up:
            try:
                name, text, size = self._decoder.decode(data, offset)
            except DecodeError as failure:
                size = len(data) - offset if failure.truncated else self._word_size
                shown = data[offset : offset + min(size, _BYTES_SHOWN)].hex(" ") + " ..." * (size > _BYTES_SHOWN)
                self.errors.append(locate(offset, f"the bytes at offset {self._start + offset} ({shown}) {failure}"))
            else:
                self._instructions.append(
                    ListedInstruction(name, text, data[offset : offset + size], self._start + offset)
                )
            offset += size
        self._start += len(data)

    def listing(self) -> Listing:
        return Listing(tuple(self._instructions), (*self.errors, *[too_many_errors()] * self.gave_up))


class _ByteReader:
    """Hands the disassembler each group of bytes that no bracket or bad word interrupts."""

    def __init__(self, source: SourceFile, disassembler: _Disassembler) -> None:
        self._source = source
        self._disassembler = disassembler
        self._data = bytearray()
        self._starts = array("Q")
        self._known: dict[str, int] = {f"{value:#04x}": value for value in range(256)}

    def run(self) -> None:
        resume = 0
        for token in _TOKEN.finditer(self._source.text):
            word = token[0]
            if word[0] in "#;" or token.start() < resume:
                continue
            if word in "[]":
                self._flush()
            elif not self._add(word, token.start()):
                # What else is on its line belongs to an instruction that cannot be read.
                end = self._source.text.find("\n", token.end())
                resume = len(self._source.text) if end < 0 else end
            if self._disassembler.gave_up:
                return
        self._flush()

    def _add(self, word: str, start: int) -> bool:
        try:
            self._data.append(self._known[word] if word in self._known else evaluate_within(word, 0, 255, "a byte"))
        except InvalidError as failure:
            line_start = self._source.text.rfind("\n", 0, start)
            while self._starts and self._starts[-1] > line_start:
                del self._starts[-1], self._data[-1]
            self._flush()
            self._disassembler.errors.append(error(str(failure), Span(self._source, start, start + len(word))))
            return False
        self._starts.append(start)
        return True

    def _flush(self) -> None:
        if self._data:
            self._disassembler.read(bytes(self._data), self._locate)
            del self._data[:], self._starts[:]

    def _locate(self, offset: int, message: str) -> Diagnostic:
        start = self._starts[offset]
        token = _TOKEN.match(self._source.text, start)
        return error(message, Span(self._source, start, token.end() if token else start))
