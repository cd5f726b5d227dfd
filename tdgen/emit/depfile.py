"""Dependency files, in the subset of Make's syntax that Ninja reads too."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tdgen.diagnostics import TdgenError, error


def depfile_text(targets: Iterable[str], dependencies: Iterable[str]) -> str:
    return " ".join(map(_escaped, targets)) + ":" + "".join(f" {_escaped(path)}" for path in dependencies) + "\n"


def empty_rules(dependencies: Iterable[str]) -> str:
    """Without a rule of its own, a dependency that has been deleted stops Make."""
    # Make would read a target with a `%` as a pattern, and Ninja does not know its escape.
    return "".join(f"{_escaped(path)}:\n" for path in dependencies if "%" not in path)


def _escaped(path: str) -> str:
    # Make has no escape for these, and would read the rest as a recipe, an assignment or an archive member.
    if re.search(r"[\x00-\x1f;=|]|\\$|\(.*\)$", path):
        raise TdgenError([error(f"the path {path!r} cannot be written in a depfile", None, help="rename it")])
    return re.sub(r"(\\*)([ #]|:(?![\\/]))", r"\1\1\\\2", path).replace("$", "$$")
