"""Reading the two versions that are compared: from two paths, or from two revisions of one."""

from __future__ import annotations

import dataclasses
import os
import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.source import SourceFile, Span
from tdgen.evaluate import PRELUDE_DIR, ReadOptions, read_roots
from tdgen.records import RecordSet
from tdgen.review.diff.git import Revision, repository_of

_INCLUDE = re.compile(rb'\binclude(?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*"([^"\n\0]+)"')


@dataclass(frozen=True, slots=True)
class Side:
    """One version. `folders` are where its includes are found, and `copy` is where a revision was laid out."""

    label: str
    roots: tuple[RecordSet, ...]
    folders: tuple[Path, ...]
    copy: str = ""

    def shown(self, text: str) -> str:
        """A text with the paths of the copy turned into the user's own."""
        if not self.copy:
            return text
        return text.replace(os.path.join(_within(self.copy, Path.cwd()), ""), "").replace(self.copy, "")

    def key(self, file: SourceFile) -> Path:
        """What a file is called on both sides."""
        path = Path(file.name)
        return next((path.relative_to(folder) for folder in self.folders if path.is_relative_to(folder)), path)

    def relocated(self, diagnostic: Diagnostic) -> Diagnostic:
        """A diagnostic that says which version it is about."""
        notes = [Note(self.shown(note.message), self._span(note.span)) for note in diagnostic.notes]
        return dataclasses.replace(
            diagnostic,
            message=self.shown(diagnostic.message),
            span=self._span(diagnostic.span),
            notes=(*notes, Note(f"this is in {self.label}")),
            help=diagnostic.help and self.shown(diagnostic.help),
        )

    def _span(self, span: Span | None) -> Span | None:
        return span and Span(SourceFile(self.shown(span.file.name), span.file.text), span.start, span.end)


def read_paths(old: Path, new: Path, options: ReadOptions) -> tuple[Side, Side]:
    for path in (old, new):
        if not path.exists():
            help = "to compare revisions, write `tdgen diff --base REV [--head REV] PATH`"
            raise TdgenError([error(f"there is no file or folder '{path}'", None, help=help)])
    if old.is_dir() != new.is_dir():
        raise TdgenError([error(f"one of '{old}' and '{new}' is a folder, and the other is a file", None)])
    old_top, new_top = _tops(old, new)
    return (
        _read(f"the old version, '{old}'", old, _own_includes(options, old_top, new_top)),
        _read(f"the new version, '{new}'", new, _own_includes(options, new_top, old_top)),
    )


def _tops(old: Path, new: Path) -> tuple[Path, Path]:
    """The two copies of a tree that the paths lie in: `a` and `b`, for `a/lib/X.td` and `b/lib/X.td`."""
    old, new = (path.resolve() if path.is_dir() else path.parent.resolve() for path in (old, new))
    while old != new and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new


def _own_includes(options: ReadOptions, top: Path, other_top: Path) -> ReadOptions:
    """An include folder inside the other copy stands for the same folder of this one, if this has it."""

    def own(folder: Path) -> Path:
        absolute = folder.resolve()
        is_ours = absolute.is_relative_to(top) and top.is_relative_to(other_top)
        if is_ours or not absolute.is_relative_to(other_top):
            return folder
        twin = top / absolute.relative_to(other_top)
        return twin if twin.is_dir() else folder

    return dataclasses.replace(options, include_dirs=tuple(map(own, options.include_dirs)))


def read_revisions(path: Path, base: str, head: str | None, options: ReadOptions) -> tuple[Side, Side]:
    """With no `head`, the new version is the working tree."""
    absolute = path.parent.resolve() / path.name if path.is_file() else path.resolve()
    top = repository_of(absolute)
    revisions = [(name, Revision(top, name)) for name in ([base] if head is None else [base, head])]
    sides = [_read_revision(f"revision {name}", revision, absolute, options) for name, revision in revisions]
    if head is None:
        sides.append(_read("the working tree", path, options))
    old, new = sides
    if not old.roots and not new.roots:
        raise TdgenError([error(f"'{path}' holds no .td file in {old.label}, nor in {new.label}", None)])
    return old, new


def _read(label: str, path: Path, options: ReadOptions, copy: str = "") -> Side:
    """A path that is missing, or a folder with no `.td` file, is a version with no records."""
    folder = path if path.is_dir() else path.parent
    side = Side(label, (), (folder, *options.include_dirs, PRELUDE_DIR), copy)
    if not (any(path.rglob("*.td")) if path.is_dir() else path.exists()):
        return side
    try:
        return dataclasses.replace(side, roots=tuple(read_roots(path, options)))
    except TdgenError as failure:
        errors = [each for each in failure.diagnostics if each.rule is None]
        raise TdgenError(map(side.relocated, errors)) from None


def _read_revision(label: str, revision: Revision, path: Path, options: ReadOptions) -> Side:
    # The prelude is among the folders because it may lie inside the repository, as it does in tdgen's own.
    folders = [folder.resolve() for folder in (*options.include_dirs, PRELUDE_DIR)]
    starts = [file for file in revision.files_under(path) if file.suffix == ".td"]
    with tempfile.TemporaryDirectory(prefix="tdgen-") as copy:
        _lay_out(revision, starts or [path], [path if starts else path.parent, *folders], copy)
        options = dataclasses.replace(options, include_dirs=tuple(_within(copy, folder) for folder in folders))
        return _read(label, _within(copy, path), options, copy)


def _within(copy: str, path: Path) -> Path:
    """The copy mirrors the whole file system, so that an include may climb out of the repository."""
    return Path(copy, *path.parts[1:])


def _lay_out(revision: Revision, starts: Iterable[Path], folders: Sequence[Path], copy: str) -> None:
    """Writes some files of a revision into the copy, with all that they could include."""
    pending = [(path, revision.read(path)) for path in starts]
    names: set[bytes] = set()
    for path, content in pending:
        if content is not None:
            _within(copy, path).parent.mkdir(parents=True, exist_ok=True)
            _within(copy, path).write_bytes(content)
            for name in set(_INCLUDE.findall(content)) - names:
                names.add(name)
                places = [Path(os.path.normpath(folder / os.fsdecode(name))) for folder in folders]
                pending += _first_found(revision, places, copy)


def _first_found(revision: Revision, places: Sequence[Path], copy: str) -> list[tuple[Path, bytes]]:
    for read in (revision.read, revision.read_ignored):
        for place in places:
            if os.path.isfile(_within(copy, place)):
                return []
            if (content := read(place)) is not None:
                return [(place, content)]
    return []
