"""The source provider for a working tree, which a sparse checkout fills only in part."""

from __future__ import annotations

import os
from pathlib import Path
from typing import BinaryIO

from tdgen.base.providers import DISK, Provider
from tdgen.base.revisions import Revision, git_output, run_git


def working_tree(top: Path) -> Provider:
    is_sparse = run_git(top, "config", "--type=bool", "core.sparseCheckout").stdout.strip() == b"true"
    return _SparseCheckout(top) if is_sparse else DISK


class _SparseCheckout(Provider):
    """The disk, and from HEAD what git left out. That is as it was, and not removed."""

    def __init__(self, top: Path) -> None:
        self._head = Revision(top, "HEAD")
        entries = os.fsdecode(git_output(top, "ls-files", "-t", "-z")).split("\0")
        self._left_out = {entry[2:] for entry in entries if entry.startswith("S ")}
        folders = self._left_out
        while folders := {name.rpartition("/")[0] for name in folders if "/" in name}:
            self._left_out = self._left_out | folders
        self._top = top

    def _owner(self, path: Path) -> Provider:
        if os.path.exists(path):
            return DISK
        paths = (DISK.resolve(path), self._head.resolve(path))
        names = [each.relative_to(self._top).as_posix() for each in paths if each.is_relative_to(self._top)]
        return DISK if self._left_out.isdisjoint(names) else self._head

    def open(self, path: Path) -> BinaryIO:
        return self._owner(path).open(path)

    def is_file(self, path: Path) -> bool:
        return self._owner(path).is_file(path)

    def is_dir(self, path: Path) -> bool:
        return self._owner(path).is_dir(path)

    def resolve(self, path: Path) -> Path:
        return self._owner(path).resolve(path)

    def names_in(self, folder: Path) -> tuple[list[str], list[str]]:
        folders, others = (
            [*present, *(name for name in committed if self._owner(folder / name) is self._head)]
            for present, committed in zip(DISK.names_in(folder), self._head.names_in(folder), strict=True)
        )
        return folders, others
