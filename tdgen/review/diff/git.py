"""Reads files as a git revision has them.

Only plumbing commands run, and none that reads the index or applies a filter, so nothing in the repository is
written or executed.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.wording import suggest

_LINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 40


class _Entry(NamedTuple):
    mode: str
    id: str


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    # Inside a hook these name the repository of the commit, by a path that only holds in the working directory.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=False)
    except FileNotFoundError:
        help = "install it, or compare two copies with `tdgen diff OLD NEW`"
        raise TdgenError([error("comparing revisions needs git, which was not found", None, help=help)]) from None


def _output(folder: Path, *arguments: str) -> bytes:
    result = _run(folder, *arguments)
    if result.returncode:
        raise TdgenError([error(f"git {arguments[0]} failed in '{folder}': {_complaint(result)}", None)])
    return result.stdout


def _complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    return os.fsdecode(result.stderr).strip().partition("\n")[0].removeprefix("fatal: ")


def repository_of(path: Path) -> Path:
    """The top of the working tree that an absolute path lies in, or would if it existed."""
    result = _run(next(each for each in (path, *path.parents) if each.is_dir()), "rev-parse", "--show-toplevel")
    if result.returncode:
        message = f"cannot read revisions of '{path}': {_complaint(result)}"
        raise TdgenError([error(message, None, help="to compare two files or folders, give both")])
    return Path(os.fsdecode(result.stdout).removesuffix("\n")).resolve()


class Revision:
    """The file system as it would be with a revision checked out. Paths are absolute, with no `..` in them."""

    def __init__(self, top: Path, name: str) -> None:
        self._top = top
        self._submodules: dict[str, Revision] = {}
        self._entries: dict[str, _Entry] = {}
        for line in _output(top, "ls-tree", "-r", "-z", _tree_of(top, name)).split(b"\0")[:-1]:
            description, _, path = os.fsdecode(line).partition("\t")
            mode, _, id = description.split()
            self._entries[path] = _Entry(mode, id)

    def files_under(self, folder: Path) -> list[Path]:
        prefix = "".join(f"{part}/" for part in folder.relative_to(self._top).parts)
        return [Path(os.path.normpath(self._top / name)) for name in self._entries if name.startswith(prefix)]

    def read(self, path: Path, links: int = 0) -> bytes | None:
        """None if there is no such file."""
        if not path.is_relative_to(self._top):
            return path.read_bytes() if os.path.isfile(path) else None
        parts = path.relative_to(self._top).parts
        for length in range(1, len(parts) + 1):
            name, rest = "/".join(parts[:length]), parts[length:]
            entry = self._entries.get(name)
            if entry is None:
                continue
            if entry.mode == _SUBMODULE:
                return self._in_submodule(name, entry, path)
            content = _output(self._top, "cat-file", "blob", entry.id)
            if entry.mode != _LINK:
                return None if rest else content
            target = os.path.normpath(os.path.join((self._top / name).parent, os.fsdecode(content), *rest))
            return self.read(Path(target), links + 1) if links < _MOST_LINKS else None
        return None

    def read_ignored(self, path: Path) -> bytes | None:
        """A file that no revision could have, such as one that the build writes."""
        if os.path.isfile(path) and not _run(self._top, "check-ignore", "-q", "--no-index", "--", str(path)).returncode:
            return path.read_bytes()
        return None

    def _in_submodule(self, name: str, entry: _Entry, path: Path) -> bytes | None:
        if not (self._top / name / ".git").exists():
            return None
        if name not in self._submodules:
            self._submodules[name] = Revision(self._top / name, entry.id)
        return self._submodules[name].read(path)


def _tree_of(top: Path, name: str) -> str:
    # Two steps, since in `:/text^{tree}` the suffix would be a part of the text.
    found = _run(top, "rev-parse", "--verify", "--quiet", "--end-of-options", name).stdout.decode().strip()
    result = _run(top, "rev-parse", "--verify", "--quiet", f"{found}^{{tree}}")
    if not found.isalnum() or result.returncode:
        names = os.fsdecode(_output(top, "for-each-ref", "--format=%(refname:short)")).split()
        help = "give the two ends as --base and --head" if ".." in name else suggest(name, names)
        help = help or ("a shallow clone may need to fetch it" if names else "the repository has no commit yet")
        raise TdgenError([error(f"unknown revision '{name}' in '{top}'", None, help=help)])
    return result.stdout.decode().strip()
