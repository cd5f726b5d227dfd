"""Finding what the user named, by name or by glob."""

from __future__ import annotations

import re
from collections.abc import Collection
from fnmatch import fnmatchcase

from tdgen.base.wording import one_of, suggest
from tdgen.model.names import Names
from tdgen.records import Record, RecordSet, is_numbered
from tdgen.records.record import natural_order

_SUGGESTIONS = 3
_DIGEST = re.compile(r"_[0-9a-f]{8}")


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """A name that is spelt exactly so comes before any reading of it as a glob."""
    if pattern in names:
        return [pattern]
    return sorted((name for name in names if fnmatchcase(name, pattern)), key=natural_order)


def named_records(records: RecordSet, pattern: str) -> list[Record]:
    """An anonymous record is also found by the name that the generated tables give it, such as `Imm_5c1e09a7`."""
    found = [records[name] for name in matching(pattern, records.defs)]
    if found or not _DIGEST.search(pattern):
        return found
    names = Names()
    likely = (each for each in records.values() if is_numbered(each) and f"{names.stem(each)}_" in pattern)
    return [record for record in likely if names.of(record) == pattern][:1]


def near_names(name: str, names: Collection[str]) -> str | None:
    """A help line with the names that differ in case, that begin so, as a `defm`'s records do, or that are alike."""
    wanted = name.lower()
    near = [each for each in names if fnmatchcase(each.lower(), wanted)]
    near = near or sorted((each for each in names if wanted and each.lower().startswith(wanted)), key=len)
    if not near:
        return suggest(name, names, _SUGGESTIONS)
    return f"did you mean {one_of(map(repr, near[:_SUGGESTIONS]))}?"
