"""The source provider for a git revision.

Only plumbing commands run, and none that reads the index or applies a filter, so nothing in the repository is
written or executed.
"""

from __future__ import annotations

import errno
import io
import os
import subprocess
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.providers import DISK, Provider
from tdgen.base.wording import suggest

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MOST_LINKS = 40


class _Entry(NamedTuple):
    repository: Path
    mode: str
    id: str


class Revision(Provider):
    """The file system as it would be with a revision checked out, its symbolic links and submodules included.

    What no revision could hold comes from the disk: files outside the repository, and those that git ignores.
    """

    def __init__(self, top: Path, name: str) -> None:
        """`top` is what `repository_of` gives."""
        self._top = top
        self._entries = {top: _Entry(top, _FOLDER, _tree_of(top, name))}
        self._listings: dict[Path, list[str]] = {}
        self._links: dict[Path, str | None] = {}
        self._ignored: dict[Path, bool] = {}

    def open(self, path: Path) -> BinaryIO:
        path = self.resolve(path)
        entry = self._entry(path)
        if entry is None and self._is_on_disk(path):
            return DISK.open(path)
        if entry is None or not self.is_file(path):
            code = errno.ENOENT if entry is None else errno.ELOOP if entry.mode == _LINK else errno.EISDIR
            raise OSError(code, os.strerror(code))
        return io.BytesIO(git_output(entry.repository, "cat-file", "blob", entry.id))

    def is_file(self, path: Path) -> bool:
        if entry := self._entry(path := self.resolve(path)):
            return entry.mode not in (_FOLDER, _LINK, _SUBMODULE)
        return DISK.is_file(path) and self._is_on_disk(path)

    def is_dir(self, path: Path) -> bool:
        if entry := self._entry(path := self.resolve(path)):
            return entry.mode in (_FOLDER, _SUBMODULE)
        return DISK.is_dir(path) and self._is_on_disk(path)

    def resolve(self, path: Path) -> Path:
        reached, pending, links = Path(), list(reversed(path.absolute().parts)), 0
        while pending:
            part = pending.pop()
            reached = reached.parent if part == ".." else reached / part
            if links < _MOST_LINKS and (target := self._target(reached)) is not None:
                reached, links = reached.parent, links + 1
                pending += reversed(Path(target).parts)
        return reached

    def names_in(self, folder: Path) -> tuple[list[str], list[str]]:
        if self._entry(folder := self.resolve(folder)) is None:
            return DISK.names_in(folder) if self._is_on_disk(folder) else ([], [])
        names = self._listing(folder)
        folders = {name for name in names if self._entries[folder / name].mode in (_FOLDER, _SUBMODULE)}
        return sorted(folders), [name for name in names if name not in folders]

    def _entry(self, path: Path) -> _Entry | None:
        if path not in self._entries and path.is_relative_to(self._top) and self._entry(path.parent):
            self._listing(path.parent)
        return self._entries.get(path)

    def _listing(self, folder: Path) -> list[str]:
        if folder not in self._listings:
            repository, mode, id = self._entries[folder]
            names = self._listings[folder] = []
            if mode == _SUBMODULE and (folder / ".git").exists():
                repository, mode = folder, _FOLDER
            lines = git_output(repository, "ls-tree", "-z", id).split(b"\0")[:-1] if mode == _FOLDER else []
            for line in lines:
                description, _, name = os.fsdecode(line).partition("\t")
                mode, _, id = description.split()
                self._entries[folder / name] = _Entry(repository, mode, id)
                names.append(name)
        return self._listings[folder]

    def _target(self, path: Path) -> str | None:
        """What a symbolic link holds, or None if the path is none."""
        if path not in self._links:
            self._links[path] = None
            if (entry := self._entry(path)) and entry.mode == _LINK:
                self._links[path] = os.fsdecode(git_output(entry.repository, "cat-file", "blob", entry.id))
            elif entry is None and os.path.islink(path) and self._is_on_disk(path):
                self._links[path] = os.readlink(path)
        return self._links[path]

    def _is_on_disk(self, path: Path) -> bool:
        if not path.is_relative_to(self._top):
            return True
        if path not in self._ignored:
            arguments = "check-ignore", "-q", "--no-index", "--", str(path)
            self._ignored[path] = os.path.lexists(path) and not run_git(self._top, *arguments).returncode
        return self._ignored[path]


def run_git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    # Inside a hook these name the repository of the commit, by a path that only holds in the working directory.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=False)
    except FileNotFoundError:
        help = "install it, or compare two copies with `tdgen diff OLD NEW`"
        raise TdgenError([error("comparing revisions needs git, which was not found", None, help=help)]) from None


def git_output(folder: Path, *arguments: str) -> bytes:
    result = run_git(folder, *arguments)
    if result.returncode:
        raise TdgenError([error(f"git {arguments[0]} failed in '{folder}': {_complaint(result)}", None)])
    return result.stdout


def _complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    return os.fsdecode(result.stderr).strip().partition("\n")[0].removeprefix("fatal: ")


def repository_of(path: Path) -> Path:
    """The top of the working tree that an absolute path lies in, or would if it existed."""
    result = run_git(next(each for each in (path, *path.parents) if each.is_dir()), "rev-parse", "--show-toplevel")
    if result.returncode:
        message = f"cannot read revisions of '{path}': {_complaint(result)}"
        raise TdgenError([error(message, None, help="to compare two files or folders, give both")])
    return Path(os.fsdecode(result.stdout).removesuffix("\n")).resolve()


def _tree_of(top: Path, name: str) -> str:
    # Two steps, since in `:/text^{tree}` the suffix would be a part of the text.
    found = run_git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", name).stdout.decode().strip()
    result = run_git(top, "rev-parse", "--verify", "--quiet", f"{found}^{{tree}}")
    if not found.isalnum() or result.returncode:
        names = os.fsdecode(git_output(top, "for-each-ref", "--format=%(refname:short)")).split()
        help = "give the two ends as --base and --head" if ".." in name else suggest(name, names)
        help = help or ("a shallow clone may need to fetch it" if names else "the repository has no commit yet")
        raise TdgenError([error(f"unknown revision '{name}' in '{top}'", None, help=help)])
    return result.stdout.decode().strip()
