"""Finding what the user named, by name or by glob."""

from __future__ import annotations

from collections.abc import Collection
from fnmatch import fnmatchcase

from tdgen.base.wording import one_of, suggest
from tdgen.records.record import natural_order

_SUGGESTIONS = 3


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """A name that is spelt exactly so comes before any reading of it as a glob."""
    if pattern in names:
        return [pattern]
    return sorted((name for name in names if fnmatchcase(name, pattern)), key=natural_order)


def near_names(name: str, names: Collection[str]) -> str | None:
    """A help line with the names that differ in case, that begin so, as a `defm`'s records do, or that are alike."""
    wanted = name.lower()
    near = [each for each in names if fnmatchcase(each.lower(), wanted)]
    near = near or sorted((each for each in names if wanted and each.lower().startswith(wanted)), key=len)
    if not near:
        return suggest(name, names, _SUGGESTIONS)
    return f"did you mean {one_of(map(repr, near[:_SUGGESTIONS]))}?"
