"""Names for anonymous records that stay the same when other records come and go."""

from __future__ import annotations

import hashlib
import re

from tdgen.records import Record, Value, value_text

_SERIAL_NUMBER = re.compile(r"anonymous_[0-9]+")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


class Names:
    """Calls an anonymous record after its last class and a digest of its fields. Equal records share a name."""

    def __init__(self) -> None:
        self._lists: dict[Value, tuple[str, ...]] = {}
        self._names: dict[Record, str] = {}
        self._digests: dict[str, str] = {}

    def of(self, record: Record) -> str:
        if "anonymous_" not in record.name:
            return record.name
        if record not in self._names:
            self._names[record] = "itself"  # What it is called inside its own fields.
            self._names[record] = self._invent(record)
        return self._names[record]

    def listed(self, record: Record, field: str) -> tuple[str, ...]:
        """The names of the records in a list field, which need not be there."""
        value = record.get(field)
        if value not in self._lists:
            self._lists[value] = tuple(map(self.of, record.get_list(field, Record, ())))
        return self._lists[value]

    def text(self, text: str) -> str:
        """A string without the serial number that `NAME` gives it inside an anonymous record."""
        return _SERIAL_NUMBER.sub("anonymous", text) if "anonymous_" in text else text

    def _invent(self, record: Record) -> str:
        fields = [f"{field}={value_text(value, self.of)}" for field, value in record.items()]
        content = digest(self.text("\n".join([*record.classes, *fields])))
        stem = record.classes[-1] if record.classes else "def"
        name = _SERIAL_NUMBER.sub(f"{stem}_{content[:8]}", record.name)
        if self._digests.setdefault(name, content) != content:
            return _SERIAL_NUMBER.sub(f"{stem}_{content}", record.name)
        return name
