"""Telling whether values of two versions are the same, though each has its own records and serial numbers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Set
from typing import Any

from tdgen.records import UNSET, Bits, Dag, Record, Unresolved, Value, is_numbered, numbered_name, without_serials
from tdgen.records.record import Layout
from tdgen.records.text import record_label, value_text
from tdgen.records.types import ListType, RecordType, Type


def unresolved_text(value: Unresolved) -> str:
    return value_text(value, record_label)


def shape(type: Type) -> str:
    """A type without the names of classes, which may be renamed."""
    if isinstance(type, ListType):
        return f"list<{shape(type.element)}>"
    return "record" if isinstance(type, RecordType) else str(type)


def retyped(old: Layout, new: Layout) -> list[str]:
    """The fields that both have, with another type."""
    twins = ((field, new.fields[name]) for name, field in old.fields.items() if name in new.fields)
    return [
        field.name for field, twin in twins if field.type is not twin.type and shape(field.type) != shape(twin.type)
    ]


class Content:
    """Gives equal keys to equal values. A record stands for its name, or if it has none, for its fields.

    Only the classes in `shared_classes` count, so that to rename a class or factor one out changes nothing.
    `new_names` has what records of the old version are called now.
    """

    def __init__(self, shared_classes: Set[str], new_names: Mapping[Record, str]) -> None:
        self._shared_classes = shared_classes
        self._new_names = new_names
        self._tokens: dict[Hashable, object] = {}
        self._by_id: dict[int, Hashable] = {}
        """The values outlive this object, so their ids stay theirs."""
        self._classes: dict[int, frozenset[str]] = {}

    def classes(self, record: Record) -> frozenset[str]:
        if id(record.classes) not in self._classes:
            self._classes[id(record.classes)] = frozenset(self._shared_classes & set(record.classes))
        return self._classes[id(record.classes)]

    def key(self, value: Value) -> Hashable:
        if type(value) is int or value is UNSET:
            return value
        if isinstance(value, str):
            return without_serials(value)
        key = self._by_id.get(id(value))
        if key is None:
            self._by_id[id(value)] = Record  # What a record is inside its own fields.
            # A token in place of the parts keeps hashing flat, however deep and shared the value is.
            key = self._by_id[id(value)] = self._tokens.setdefault(self._parts(value), object())
        return key

    def _parts(self, value: Any) -> Hashable:
        if type(value) is Record:
            if not is_numbered(value):
                return Record, self._new_names.get(value, value.name)
            fields = frozenset(zip(value.fields, map(self.key, value.values), strict=False))
            return Record, without_serials(numbered_name(value)), self.classes(value), fields
        if type(value) is tuple:
            return tuple, *map(self.key, value)
        if type(value) is Dag:
            return Dag, value.name, value.names, self.key(value.operator), *map(self.key, value.args)
        if type(value) is Bits:
            holes = [(*hole[:2], hole.source and self.key(hole.source), hole.start) for hole in value.holes]
            return Bits, value.width, value.value, *holes
        return Unresolved, unresolved_text(value)
