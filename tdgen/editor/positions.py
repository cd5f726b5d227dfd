"""Between offsets and the protocol's places, and between the text that was evaluated and the text in the editor."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from tdgen.base.paths import real_path
from tdgen.base.source import Change, SourceFile, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_MOST_LINES_COMPARED = 3000
_WORD = re.compile(r"\w*", re.ASCII)


class Units:
    """What the editor counts columns in."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._size = _CODECS[encoding]

    def position(self, file: SourceFile, offset: int) -> types.Position:
        line, column = file.position(min(offset, len(file.text)))
        before = file.line_text(line)[: column - 1]
        return types.Position(line - 1, len(before.encode(self._codec, "surrogatepass")) // self._size)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.file, span.start), self.position(span.file, span.end))

    def offset(self, file: SourceFile, position: types.Position) -> int:
        start = file.offset(position.line + 1)
        line = file.text[start : file.offset(position.line + 2)].removesuffix("\n")
        before = line.encode(self._codec, "replace")[: position.character * self._size]
        return start + len(before.decode(self._codec, "ignore"))


def word_at(file: SourceFile, offset: int) -> Span:
    """The name that touches an offset. It is empty if there is none."""
    before = _WORD.match(file.text[max(0, offset - 1000) : offset][::-1])
    after = _WORD.match(file.text, offset)
    assert before and after
    return Span(file, offset - before.end(), after.end())


class Shift:
    """Carries offsets from one version of a text to another. One inside changed text goes to where that starts."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    @cached_property
    def _kept(self) -> list[tuple[int, int, int]]:
        """Each stretch that both have: its old start, its new start and its length."""
        change = Change.between(self._old, self._new)
        old, new = (
            text[change.start : end].split("\n")
            for text, end in ((self._old, change.old_end), (self._new, change.new_end))
        )
        kept = [(0, 0, change.start)]
        if len(old) <= _MOST_LINES_COMPARED >= len(new):
            starts = [SourceFile("", "\n".join(lines)).offset for lines in (old, new)]
            for first, second, count in SequenceMatcher(None, old, new).get_matching_blocks()[:-1]:
                size = starts[0](first + count + 1) - starts[0](first + 1)
                kept.append((change.start + starts[0](first + 1), change.start + starts[1](second + 1), size))
        return [*kept, (change.old_end, change.new_end, len(self._old) - change.old_end)]

    def __call__(self, offset: int) -> int:
        old, new, size = self._kept[bisect_right(self._kept, offset, key=lambda each: each[0]) - 1]
        return new + min(offset - old, size)


def uri_of(path: Path, known: Mapping[Path, str]) -> str:
    """A resolved path as the editor would spell it: through the links by which it knows other files."""
    if path in known:
        return known[path]
    for other, uri in known.items():
        for real, spelt in zip(other.parents, Path(to_fs_path(uri) or "").parents, strict=False):
            if real != spelt and real in path.parents and real_path(same := spelt / path.relative_to(real)) == path:
                return from_fs_path(str(same)) or ""
    return from_fs_path(str(path)) or ""


class Documents:
    """The editor's texts, by resolved path, and the way to show a span of any version of a file."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self.files: dict[Path, SourceFile] = {}
        self._uris: dict[Path, str] = {}
        self._paths: dict[str, Path] = {}
        self._shifts: dict[SourceFile, Shift] = {}

    def update(self, changes: Mapping[Path, tuple[str, str] | None]) -> None:
        """Each is a URI and a text, or None for a document that was closed."""
        for path, change in changes.items():
            self.files.pop(path, None)
            self._shifts.clear()
            if change:
                self._uris[path], self.files[path] = change[0], SourceFile(str(path), change[1])

    def path(self, file: SourceFile) -> Path:
        if file.name not in self._paths:
            self._paths[file.name] = real_path(Path(file.name))
        return self._paths[file.name]

    def uri(self, path: Path) -> str:
        return self._uris.setdefault(path, uri_of(path, self._uris))

    def current(self, span: Span) -> Span:
        """A span in the text that the editor has now."""
        file = self.files.get(self.path(span.file))
        if file is None or file is span.file:
            return span
        if span.file not in self._shifts:
            self._shifts[span.file] = Shift(span.file.text, file.text)
        shift = self._shifts[span.file]
        start = shift(span.start)
        return Span(file, start, max(start, shift(span.end - 1) + 1) if span.end > span.start else start)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(self.path(span.file)), self.units.range(self.current(span)))

    def earlier(self, span: Span, file: SourceFile) -> int:
        """Where a span of the editor's text starts in an earlier version."""
        return Shift(span.file.text, file.text)(span.start)
