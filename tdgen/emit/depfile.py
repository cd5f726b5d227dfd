"""Dependency files, in the subset of Make's syntax that Ninja reads too."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable

from tdgen.base.diagnostics import TdgenError, error

# Make has no escape for these, and would read a recipe, an assignment, an archive member or a home folder.
_UNWRITABLE = re.compile(r"[\x00-\x1f;=|]|[\\ :]$|\(.*\)$|^~")
# Make would read such a target as a pattern, a group, a directive or one of its special targets.
_NO_PLAIN_TARGET = re.compile(r"%|&$|^(un)?define$|^\.[A-Z_]+$")


def depfile_text(targets: Iterable[str], dependencies: Iterable[str]) -> str:
    return " ".join(map(_escaped, targets)) + ":" + "".join(f" {_escaped(path)}" for path in dependencies) + "\n"


def empty_rules(dependencies: Iterable[str]) -> str:
    """Without a rule of its own, a dependency that has been deleted stops Make."""
    return "".join(f"{_escaped(path)}:\n" for path in dependencies if not _NO_PLAIN_TARGET.search(path))


def _escaped(path: str) -> str:
    # Make takes `a[1]` for `a1` if there is such a file, and Ninja does not know the escape that would stop it.
    if _UNWRITABLE.search(path) or ("[" in path and glob.glob(path)):
        raise TdgenError([error(f"the path {path!r} cannot be written in a depfile", None, help="rename it")])
    drive, rest = os.path.splitdrive(path)
    return drive + re.sub(r"(\\*)([ #:])", r"\1\1\\\2", rest).replace("$", "$$")
