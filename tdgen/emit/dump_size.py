"""The limit on a dump. Records share their values, so a small input can ask for more text than a disk holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tdgen.base.diagnostics import TdgenError
from tdgen.records import Record, RecordSet


def texts_by_name(records: RecordSet, text_of: Callable[[Record], str]) -> Iterator[str]:
    room = records.limits.dump_size
    for name in sorted(records):
        text = text_of(records[name])
        room -= len(text)
        if room < 0:
            raise TdgenError([records[name].error(records.limits.message("dump_size"))])
        yield text
