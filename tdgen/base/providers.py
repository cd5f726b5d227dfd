"""Source providers, which give a file's text by its path: the disk, and an editor's buffers over it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.paths import real_path
from tdgen.base.source import SourceFile, Span, decode

_COMMENT = re.compile(rb'(//[^\r\n]*|/\*.*?(?:\*/|\Z))|"(?:[^"\\\n]|\\.)*+"?|\[\{.*?(?:\}\]|\Z)', re.DOTALL)


class Provider:
    """The files on the disk. Other providers answer the same questions, of paths spelt in the same way."""

    def open(self, path: Path) -> BinaryIO:
        """Raises OSError."""
        return path.open("rb")

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path)

    def is_dir(self, path: Path) -> bool:
        return os.path.isdir(path)

    def resolve(self, path: Path) -> Path:
        """The absolute path, with no symbolic link in it."""
        return real_path(path)

    def names_in(self, folder: Path) -> tuple[list[str], list[str]]:
        """The names of a folder's folders, without links to them, and of its other entries."""
        _, folders, others = next(os.walk(folder), ("", [], []))
        return [name for name in folders if not os.path.islink(folder / name)], others

    def files_under(self, folder: Path, *, recursive: bool = True, most_folders: int | None = None) -> Iterator[Path]:
        """The `.td` files in a folder, nearest first. Hidden ones are editors' locks, environments and the like."""
        pending = [folder]
        for count, current in enumerate(pending):
            if count == most_folders:
                return
            folders, others = (sorted(name for name in names if name[0] != ".") for names in self.names_in(current))
            yield from filter(self.is_file, [current / name for name in others if name.endswith(".td")])
            pending += [current / name for name in folders if recursive]

    def read(self, path: Path, limits: Limits, included_at: Span | None = None, *, is_td: bool = True) -> SourceFile:
        """Raises `TdgenError`."""
        try:
            with self.open(path) as stream:
                return read_stream(str(path), stream, limits, is_td=is_td)
        except OSError as failure:
            raise TdgenError([error(f"cannot read '{path}': {failure.strerror}", included_at)]) from None


DISK = Provider()


class Buffers(Provider):
    """The disk, with the unsaved texts of some files. Their paths are resolved, and their lines end in `\\n`."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self.texts = texts

    def is_file(self, path: Path) -> bool:
        return super().is_file(path) or self.resolve(path) in self.texts

    def read(self, path: Path, limits: Limits, included_at: Span | None = None, *, is_td: bool = True) -> SourceFile:
        text = self.texts.get(self.resolve(path))
        return super().read(path, limits, included_at, is_td=is_td) if text is None else SourceFile(str(path), text)


def read_stream(name: str, stream: BinaryIO, limits: Limits, *, is_td: bool = True) -> SourceFile:
    """The comments of a `.td` file may hold any bytes, as they may for llvm-tblgen."""
    data = stream.read(limits.source_size + 1)
    if len(data) > limits.source_size:
        raise TdgenError([error(limits.message("source_size"), Span(SourceFile(name, ""), 0, 0))])
    if is_td and not data.isascii():
        data = _COMMENT.sub(lambda found: found[1].decode(errors="replace").encode() if found[1] else found[0], data)
    try:
        return decode(name, data)
    except UnicodeDecodeError as failure:
        before = decode(name, failure.object[: failure.start])
        message = f"this file is not UTF-8: byte {failure.object[failure.start]:#04x} cannot be decoded"
        place = Span(before, len(before.text), len(before.text))
        raise TdgenError([error(message, place, help="save it as UTF-8")]) from None
