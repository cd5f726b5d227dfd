"""The columns that a query asks for, and their cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from tdgen.records import UNSET, Unresolved, Value
from tdgen.review.query.expressions import Asker, Found, field_names, no_such_field

_LIST_OF_FIELDS = re.compile(r"[\w.*?, ]+")


class Sheet(NamedTuple):
    """A cell is None where the record has no such field."""

    columns: list[str]
    rows: list[tuple[Value | None, ...]]


def sheet_of(asker: Asker, found: Sequence[Found], fields: Sequence[str], *, count: bool) -> Sheet:
    """A row for each record; or with `count` for each different choice of values, the most frequent first."""
    columns: dict[str, Sequence[Value | None]] = {}
    if not count:
        columns["NAME"] = [record for _, record in found]
    for text in fields:
        columns.update(_columns(text, asker, found))
    if len(asker.roots) > 1 and not count:
        columns = {_free("ROOT", columns): [records.path.name for records, _ in found], **columns}
    rows = list(zip(*columns.values(), strict=True))
    if not count:
        return Sheet(list(columns), rows)
    counts = [(number, *row) for row, number in Counter(rows).most_common()] if fields else [(len(found),)]
    return Sheet([_free("COUNT", columns), *columns], list(counts))


def _free(heading: str, taken: Container[str]) -> str:
    """A column of our own gives way to a field of its name."""
    return f"!{heading}" if heading in taken else heading


def _columns(text: str, asker: Asker, found: Sequence[Found]) -> Iterator[tuple[str, Sequence[Value | None]]]:
    """`text` is one expression, or fields and globs of them between commas."""
    for item in filter(None, map(str.strip, text.split(","))) if _LIST_OF_FIELDS.fullmatch(text) else [text]:
        if item == "NAME":
            yield item, [record for _, record in found]
        elif not re.fullmatch(r"[\w*?]+", item):
            yield item, asker.values(item, "--fields", found, _known)
        else:
            for name in _fields_named(item, found):
                yield name, [record[name] if name in record else None for _, record in found]  # noqa: SIM401


def _known(value: Value) -> Value:
    return UNSET if isinstance(value, Unresolved) else value


def _fields_named(pattern: str, found: Sequence[Found]) -> list[str]:
    if not found or any(pattern in record for _, record in found):
        return [pattern]
    if names := [name for name in field_names(found) if fnmatchcase(name, pattern)]:
        return names
    raise no_such_field(pattern, found, None)
