"""Reading source files, with a diagnostic for each way in which that fails."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span, decode


def read_source(path: Path, limits: Limits, included_at: Span | None = None) -> SourceFile:
    try:
        with path.open("rb") as stream:
            return read_stream(str(path), stream, limits)
    except OSError as failure:
        raise TdgenError([error(f"cannot read '{path}': {failure.strerror}", included_at)]) from None


def read_stream(name: str, stream: BinaryIO, limits: Limits) -> SourceFile:
    data = stream.read(limits.source_size + 1)
    if len(data) > limits.source_size:
        raise TdgenError([error(limits.message("source_size"), Span(SourceFile(name, ""), 0, 0))])
    try:
        return decode(name, data)
    except UnicodeDecodeError as failure:
        before = decode(name, failure.object[: failure.start])
        message = f"this file is not UTF-8: byte {failure.object[failure.start]:#04x} cannot be decoded"
        place = Span(before, len(before.text), len(before.text))
        raise TdgenError([error(message, place, help="save it as UTF-8")]) from None
