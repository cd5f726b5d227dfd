"""Records and their values as templates see them.

A template may call any public method of what it is given, so it is given these, which lead to no path and no part of
the evaluator. They also print and compare as a template's author would expect.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import StrictUndefined, TemplateRuntimeError
from jinja2.utils import missing

from tdgen.base.diagnostics import Note
from tdgen.base.wording import suggest
from tdgen.records import UNSET, Bits, Dag, Hole, Record, RecordSet, Unresolved, Value, value_text


class Refusal(TemplateRuntimeError):
    """A fault in a template, with notes for its diagnostic."""

    def __init__(self, message: str, *notes: Note) -> None:
        super().__init__(message)
        self.notes = notes


class Missing(StrictUndefined):
    """What a template gets for a name that does not exist. Using it is an error that offers a near name."""

    __slots__ = ()

    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, self._undefined_name
        if self._undefined_hint or not isinstance(name, str):
            return super()._undefined_message
        if isinstance(owner, RecordView):
            message, known = f"'{owner}' has no field '{name}'", [*owner._record.fields]
        elif isinstance(owner, RecordsView):
            message, known = f"there is no record '{name}'", [*owner]
        elif owner is missing:
            message, known = super()._undefined_message, ["model", "package", "records"]
        else:
            message = f"this {type(owner).__name__.removesuffix('View').lower()} has no '{name}'"
            known = [*owner] if isinstance(owner, Mapping) else []
        hint = suggest(name, [each for each in (*known, *dir(owner)) if isinstance(each, str) and each[:1] != "_"])
        return f"{message}; {hint}" if hint else message


class RecordsView(Mapping[str, "RecordView"]):
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._views: dict[Record, RecordView] = {}
        self._classes: dict[str, tuple[RecordView, ...]] = {}

    def __repr__(self) -> str:
        return f"<{len(self)} records>"

    def __getitem__(self, name: str) -> RecordView:
        return self._view(self._records[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    @property
    def class_names(self) -> tuple[str, ...]:
        return self._records.class_names

    def of_class(self, name: str) -> tuple[RecordView, ...]:
        if name not in self._records.classes:
            hint = suggest(str(name), self.class_names)
            raise Refusal(f"there is no class '{name}'" + (f"; {hint}" if hint else ""))
        if name not in self._classes:
            self._classes[name] = tuple(map(self._view, self._records.of_class(name)))
        return self._classes[name]

    def _view(self, record: Record) -> RecordView:
        if record not in self._views:
            self._views[record] = RecordView(record, self)
        return self._views[record]

    def _value(self, value: Value, holder: str) -> Any:
        if isinstance(value, Record):
            return self._view(value)
        if isinstance(value, Bits):
            return PartialBits(value) if value.holes else KnownBits(value)
        if isinstance(value, tuple):
            return [self._value(item, f"an element of {holder}") for item in value]
        if isinstance(value, Dag):
            return DagView(value, self, holder)
        if value is UNSET:
            return Missing(f"{holder} is not set")
        return value if isinstance(value, int) else str(value)


class RecordView:
    __iter__ = None  # Or Python would iterate by asking `__getitem__` for 0, 1 and so on.

    def __init__(self, record: Record, records: RecordsView) -> None:
        self._record = record
        self._records = records
        self.name = record.name
        self.anonymous = record.anonymous
        self.classes = record.classes

    def __repr__(self) -> str:
        return self.name

    def __lt__(self, other: RecordView) -> bool:
        return self.name < other.name

    def __contains__(self, field: str) -> bool:
        return field in self._record

    def __getitem__(self, field: str) -> Any:
        return self._records._value(self._record[field], f"the field '{field}' of '{self.name}'")

    @property
    def fields(self) -> dict[str, Any]:
        return {name: self[name] for name in self._record.fields}

    def is_a(self, class_name: str) -> bool:
        return self._record.is_a(class_name)

    def type_of(self, field: str) -> str:
        if field not in self:
            raise Refusal(f"'{self.name}' has no field '{field}'")
        return str(self._record.fields[field].type)


class KnownBits(int):
    """Bits that are all known, which are an int too."""

    holes = ()
    width: int

    def __new__(cls, bits: Bits) -> KnownBits:
        self = super().__new__(cls, bits.value)
        self.width = bits.width
        return self

    @property
    def value(self) -> int:
        return int(self)

    @property
    def known_mask(self) -> int:
        return (1 << self.width) - 1


class PartialBits:
    def __init__(self, bits: Bits) -> None:
        self._bits = bits
        self.width = bits.width
        self.value = bits.value
        self.known_mask = bits.known_mask
        self.holes = tuple(map(_plain_hole, bits.holes))

    def __repr__(self) -> str:
        return value_text(self._bits)

    def __index__(self) -> int:
        # Not a ValueError, which Jinja's `int` filter would turn into 0.
        raise Refusal(f"some of the bits {self} are unknown; `.value` has those that are known")


def _plain_hole(hole: Hole) -> Hole:
    return hole._replace(source=str(hole.source)) if isinstance(hole.source, Unresolved) else hole


class DagView:
    def __init__(self, dag: Dag, records: RecordsView, holder: str) -> None:
        self._dag = dag
        self._records = records
        self._holder = f"a part of {holder}"
        self.name = dag.name
        self.names = list(dag.names)

    def __repr__(self) -> str:
        return value_text(self._dag)

    @property
    def operator(self) -> Any:
        return self._records._value(self._dag.operator, self._holder)

    @property
    def args(self) -> list[Any]:
        return [self._records._value(arg, self._holder) for arg in self._dag.args]


def note_on(record: RecordView) -> Note:
    return Note(f"'{record}' is defined here", record._record.span)
