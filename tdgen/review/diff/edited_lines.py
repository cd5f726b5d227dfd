"""The lines of source that differ between the two versions."""

from __future__ import annotations

import difflib
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from tdgen.base.source import SourceFile, Span
from tdgen.records import RecordSet
from tdgen.review.diff.alignment import equal_items
from tdgen.review.diff.versions import Version

_COMMENT = re.compile(r'^((?:[^"/]|"(?:[^"\\]|\\.)*"|/(?!/))*+)//.*')
_DEFINITION = re.compile(r"\s*(defvar|def|class)\s+(\w+)")
_MOST_LINES_TO_PAIR = 50


@dataclass(frozen=True, slots=True)
class EditedLine:
    """`old` is None for a line that was added, and `new` for one that was deleted, whose place is then the old one."""

    file: str
    line: int
    old: str | None
    new: str | None

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, eq=False)
class Lines:
    """Some lines of one version's file, counted from 1."""

    file: SourceFile
    numbers: range

    @cached_property
    def texts(self) -> list[str]:
        return [self.file.line_text(number).strip() for number in self.numbers]


@dataclass(frozen=True, eq=False)
class Hunk:
    old: Lines
    new: Lines

    def line(self, file: SourceFile, number: int) -> EditedLine:
        """One of its lines, on either side, with the line of the other side that corresponds to it."""
        is_new = file is self.new.file
        here, there = (self.new, self.old) if is_new else (self.old, self.new)
        index = number - here.numbers.start
        twin = index if len(here.numbers) == len(there.numbers) else _most_alike(here.texts[index], there.texts)
        if twin is None:
            texts = (None, here.texts[index]) if is_new else (here.texts[index], None)
            return EditedLine(here.file.name, number, *texts)
        old, new = (twin, index) if is_new else (index, twin)
        return EditedLine(self.new.file.name, self.new.numbers[new], self.old.texts[old], self.new.texts[new])

    @property
    def first_line(self) -> EditedLine:
        lines = self.new if self.new.numbers else self.old
        return self.line(lines.file, lines.numbers[0])


def _most_alike(text: str, others: list[str]) -> int | None:
    alike = difflib.get_close_matches(text, others, n=1) if len(others) <= _MOST_LINES_TO_PAIR else []
    return others.index(alike[0]) if alike else None


class Edits:
    """Changes to blanks and `//` comments do not count."""

    def __init__(self, old_version: Version, old: RecordSet, new_version: Version, new: RecordSet) -> None:
        self.hunks: list[Hunk] = []
        self._hunk_at: dict[SourceFile, dict[int, Hunk]] = {}
        self._new_line: dict[SourceFile, dict[int, int]] = {}
        self._new_file: dict[SourceFile, SourceFile] = {}
        for old_file, new_file in _file_pairs(old_version, old, new_version, new):
            self._new_file[old_file] = new_file
            if old_file.text != new_file.text:
                self._compare(old_file, new_file)
        deleted = {_code(text) for hunk in self.hunks for text in hunk.old.texts}
        self._moved = deleted.intersection(_code(text) for hunk in self.hunks for text in hunk.new.texts)
        self._moved.add("")

    def _compare(self, old: SourceFile, new: SourceFile) -> None:
        old_code, new_code = _code_lines(old), _code_lines(new)
        old_numbers, new_numbers = list(old_code), list(new_code)
        pairs = list(equal_items(list(old_code.values()), list(new_code.values())))
        self._new_line[old] = {old_numbers[i]: new_numbers[j] for i, j in pairs}
        for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs, (len(old_numbers), len(new_numbers))]):
            olds, news = old_numbers[i + 1 : next_i], new_numbers[j + 1 : next_j]
            if not olds and not news:
                continue
            hunk = Hunk(Lines(old, _covering(olds)), Lines(new, _covering(news)))
            self.hunks.append(hunk)
            self._hunk_at.setdefault(old, {}).update(dict.fromkeys(olds, hunk))
            self._hunk_at.setdefault(new, {}).update(dict.fromkeys(news, hunk))

    def within(self, span: Span) -> Iterator[tuple[Hunk, int]]:
        """The edited lines that a span of either version touches."""
        if hunks := self._hunk_at.get(span.file):
            lines = range(span.line, span.file.position(span.end)[0] + 1)
            yield from ((hunks[line], line) for line in lines if line in hunks)

    def is_moved(self, file: SourceFile, line: int) -> bool:
        """Whether an edited line is in the other version too, somewhere else."""
        return _code(file.line_text(line)) in self._moved

    def anchor(self, span: Span) -> Hashable:
        """Equal for places of the two versions that correspond."""
        file, line = span.file, span.line
        if hunk := self._hunk_at.get(file, {}).get(line):
            return hunk
        return self._new_file.get(file, file), self._new_line.get(file, {}).get(line, line)

    @cached_property
    def by_definition(self) -> dict[tuple[str, str], Hunk]:
        """The first hunk inside each `defvar`, `def` and `class`, by that keyword and its name."""
        found: dict[tuple[str, str], Hunk] = {}
        for hunk in self.hunks:
            lines = hunk.new if hunk.new.numbers else hunk.old
            above = (lines.file.line_text(number) for number in range(lines.numbers[0], 0, -1))
            owner = next(filter(None, map(_DEFINITION.match, above)), None)
            for definition in filter(None, [owner, *map(_DEFINITION.match, lines.texts)]):
                found.setdefault((definition[1], definition[2]), hunk)
        return found


def _code(line: str) -> str:
    return " ".join((_COMMENT.sub(r"\1", line) if "//" in line else line).split())


def _code_lines(file: SourceFile) -> dict[int, str]:
    return {number: code for number, code in enumerate(map(_code, file.text.split("\n")), 1) if code}


def _covering(numbers: list[int]) -> range:
    return range(numbers[0], numbers[-1] + 1) if numbers else range(0)


def _key(file: SourceFile, records: RecordSet, version: Version) -> Hashable:
    """The two roots belong together whatever they are called."""
    return None if file is records.files[0] else version.key(file, records)


def _file_pairs(
    old_version: Version, old: RecordSet, new_version: Version, new: RecordSet
) -> Iterator[tuple[SourceFile, SourceFile]]:
    """By name, or else by sharing most lines. A file that only one version has is paired with an empty one."""
    by_key = {_key(file, old, old_version): file for file in old.files}
    pairs = {file: by_key.pop(_key(file, new, new_version), None) for file in new.files}
    gone = {file: set(file.text.split("\n")) for file in by_key.values()}
    for file, twin in pairs.items():
        if twin is None and gone:
            lines = set(file.text.split("\n"))
            best = max(gone, key=lambda other: len(gone[other] & lines))
            if 2 * len(gone[best] & lines) > len(lines):
                twin = best
                del gone[best]
        yield twin or SourceFile(file.name, ""), file
    yield from ((file, SourceFile(file.name, "")) for file in gone)
