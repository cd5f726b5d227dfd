"""Names for anonymous records that stay the same when other records come and go."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from tdgen.evaluate import PRELUDE_DIR
from tdgen.evaluate.shadowing import LATER_FIELDS
from tdgen.records import Record, is_numbered, numbered_name, value_text, without_serials

_LIKE_A_SERIAL_NUMBER = re.compile(r"anonymous_[0-9]+")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


class Names:
    """Calls an anonymous record after its last class and a digest of its fields. Equal records share a name."""

    def __init__(self) -> None:
        self._lists: dict[int, tuple[str, ...]] = {}
        self._names: dict[Record, str] = {}
        self._digests: dict[str, str] = {}

    def of(self, record: Record) -> str:
        if not is_numbered(record):
            return record.name
        if record not in self._names:
            self._names[record] = "itself"  # What it is called inside its own fields.
            self._names[record] = self._invent(record)
        return self._names[record]

    def listed(self, record: Record, field: str) -> tuple[str, ...]:
        """The names of the records in a list field, which need not be there."""
        key = id(record.get(field))  # Records share long lists, which would be hashed afresh for each.
        if key not in self._lists:
            self._lists[key] = tuple(map(self.of, record.get_list(field, Record, ())))
        return self._lists[key]

    def listed_if(self, record: Record, field: str, class_name: str) -> tuple[str, ...]:
        """The same, but none if the file has its own field of that name, which holds something else."""
        value = record.get(field)
        fits = isinstance(value, tuple) and all(isinstance(each, Record) and each.is_a(class_name) for each in value)
        return self.listed(record, field) if fits else ()

    @staticmethod
    def stem(record: Record) -> str:
        """What stands before the digest."""
        return record.classes[-1] if record.classes else "def"

    def _invent(self, record: Record) -> str:
        values = [(field, value) for field, value in record.items() if not _is_later_default(record, field)]
        content = "\n".join([*record.classes, *[f"{field}={value_text(value, self.of)}" for field, value in values]])
        stem = self.stem(record)
        # Format 1 made its names blind to a user's text that looks like a serial number.
        short = digest(_LIKE_A_SERIAL_NUMBER.sub("anonymous", content))[:8]
        name, whole = without_serials(numbered_name(record), f"{stem}_{short}"), digest(content)
        if self._digests.setdefault(name, whole) != whole:
            return without_serials(numbered_name(record), f"{stem}_{whole}")
        return name


def _is_later_default(record: Record, field: str) -> bool:
    """Whether it is what the prelude has gained since format 1, which must not change the names that programs know."""
    if field not in LATER_FIELDS or not Path(record.fields[field].span.file.name).is_relative_to(PRELUDE_DIR):
        return False
    return len(record.history(field)) == 1
