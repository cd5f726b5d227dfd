"""Records, where they came from, and the set of them that one root file defines."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest
from tdgen.records.history import Assignment, Body, Edit, Origin, Template, assignments
from tdgen.records.serials import marked, serial, serials_of
from tdgen.records.types import RecordType, Type
from tdgen.records.values import UNSET, Bits, Dag, Value

_T = TypeVar("_T")
_NUMBER = re.compile(r"([0-9]{1,600})")  # `int` may refuse more digits


@dataclass(frozen=True, slots=True)
class Field:
    """A field's declaration. `may_stay_unresolved` is the `field` keyword."""

    name: str
    type: Type
    may_stay_unresolved: bool
    span: Span


class Layout:
    """What records of one shape share: their classes, and their fields in order of declaration."""

    __slots__ = ("classes", "fields", "resolved_slots", "slots", "type")

    def __init__(self, classes: tuple[str, ...], type: RecordType, fields: Mapping[str, Field]) -> None:
        self.classes = classes
        self.type = type
        self.fields = fields
        self.slots = dict(zip(fields, range(len(fields)), strict=True))
        self.resolved_slots = self.slots
        """Leaves out the fields that kept an unresolved expression, which other records cannot read."""


class Record:
    """One def. `record["Size"]` is a field's value; the `get_*` methods also check its type.

    Those raise a `TdgenError` that points at the record where the field is missing, unset or of another type,
    unless a `default` is given for the first two cases.
    """

    __slots__ = ("_body", "_layout", "_origin", "_source", "_values", "anonymous", "name", "order", "span")

    def __init__(
        self,
        name: str,
        layout: Layout,
        values: Sequence[Value],
        span: Span,
        origin: Origin | None,
        order: int,
        anonymous: bool,
        body: Body | None = None,
    ) -> None:
        self.name = name
        self.span = span
        self.order = order
        """Grows in the order in which the source defines records."""
        self.anonymous = anonymous
        self._layout = layout
        self._values = values
        self._origin = origin
        self._body = body
        self._source: tuple[Value, ...] | str | None = () if anonymous else None
        """If anonymous, the arguments for its first parent. Otherwise its name, if that holds a serial number."""

    def __repr__(self) -> str:
        return f"<def {self.label}>"

    @property
    def label(self) -> str:
        """What to call it in front of a person: its name, or if it is anonymous what it is, as `Variadic<Index>`."""
        from tdgen.records.text import record_label

        return record_label(self)

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of all its classes, each after its own parents."""
        return self._layout.classes

    @property
    def parents(self) -> tuple[str, ...]:
        """The names of the classes that it derives from directly."""
        return self._layout.type.classes

    @property
    def fields(self) -> Mapping[str, Field]:
        return self._layout.fields

    @property
    def values(self) -> Sequence[Value]:
        """The value of each field, in order."""
        return self._values

    @property
    def origins(self) -> tuple[Origin, ...]:
        """Each `defm` and `foreach` that led to it, innermost first."""
        chain, origin = [], self._origin
        while origin:
            chain.append(origin)
            origin = origin.outer
        return tuple(chain)

    @property
    def bodies(self) -> tuple[Body, ...]:
        """Its own statement, then each `defm` that adds to it. Records from the same statement share a body."""
        return tuple(filter(None, [self._body, *(origin.body for origin in self.origins)]))

    @property
    def edits(self) -> tuple[Edit, ...]:
        """Its parents and assignments, then those of each `defm` on the way out, in the order that they apply."""
        return tuple(edit for body in self.bodies for edit in body.history())

    def history(self, field: str) -> tuple[Assignment, ...]:
        """Each declaration and `let` of a field, in its classes too, in the order that they apply."""
        return tuple(assignment for assignment in assignments(self.edits) if assignment.field == field)

    def is_a(self, class_name: str) -> bool:
        return class_name in self._layout.type.ancestors

    def __contains__(self, field: str) -> bool:
        return field in self._layout.slots

    def __getitem__(self, field: str) -> Value:
        return self._values[self._layout.slots[field]]

    def items(self) -> Iterator[tuple[str, Value]]:
        return zip(self._layout.slots, self._values, strict=False)

    def get(self, field: str) -> Value:
        """A field's value, or `UNSET` where there is no such field."""
        slot = self._layout.slots.get(field)
        return UNSET if slot is None else self._values[slot]

    def _true_among(self, fields: Iterable[str]) -> set[str]:
        slots, values = self._layout.slots, self._values
        return {field for field in fields if field in slots and values[slots[field]] == 1}

    def get_int(self, field: str, default: int | None = None) -> int:
        """An `int`, a `bit`, or `bits` that are all known."""
        value = self.get(field)
        if type(value) is int:
            return value
        if type(value) is Bits and not value.holes:
            return value.value
        if type(value) is Bits and default is not None:
            return default
        return self._checked(field, int, "an integer", default)

    def get_str(self, field: str, default: str | None = None) -> str:
        value = self.get(field)
        if type(value) is str:
            return value
        text = self._checked(field, str, "a string", default)
        return marked(text, serials_of(text))

    def get_bits(self, field: str) -> Bits:
        return self._checked(field, Bits, "bits", None)

    def get_dag(self, field: str) -> Dag:
        return self._checked(field, Dag, "a dag", None)

    def get_record(self, field: str) -> Record:
        return self._checked(field, Record, "a record", None)

    def get_list(self, field: str, element: type[_T], default: tuple[_T, ...] | None = None) -> tuple[_T, ...]:
        """A list whose elements are all of one Python type, such as `Record` or `str`."""
        items = self._checked(field, tuple, "a list", default)
        if items and not all(isinstance(item, element) for item in items):
            message = f"each element of '{self.label}.{field}' must be set, and of type {element.__name__.lower()}"
            raise TdgenError([self.error(message, field=field)])
        return items

    def _checked(self, field: str, kind: type[_T], description: str, default: _T | None) -> _T:
        value = self.get(field)
        if isinstance(value, kind):
            return value
        if value is UNSET and default is not None:
            return default
        if field not in self:
            help = suggest(field, self.fields)
            raise TdgenError([self.error(f"'{self.label}' has no field '{field}'", help=help)])
        problem = "is not set" if value is UNSET else f"must be {description}"
        raise TdgenError([self.error(f"field '{field}' of '{self.label}' {problem}", field=field)])

    def error(self, message: str, *notes: Note, field: str | None = None, help: str | None = None) -> Diagnostic:
        """An error at this record, with a note for `field` and for each `defm` and `foreach` on the way."""
        if field is not None and field in self.fields:
            history = self.history(field)
            notes += (Note(f"'{field}' is set here", history[-1].span if history else self.fields[field].span),)
        return error(message, self.span, *notes, *origin_notes(self._origin), help=help)


def numbered_name(record: Record) -> str:
    """Its name, as a string that knows which of its parts are serial numbers."""
    source = record._source
    return record.name if source is None else source if isinstance(source, str) else serial(record.name)


def is_numbered(record: Record) -> bool:
    """Whether its name holds a serial number: it is anonymous, or is named after an anonymous `defm` or record."""
    return record._source is not None


def origin_notes(origin: Origin | None) -> Iterator[Note]:
    from tdgen.records.text import short_text

    while origin:
        if origin.kind == "defm":
            yield Note(f"in multiclass '{origin.name}', instantiated here", origin.span)
        else:
            yield Note(
                f"in the iteration where {origin.name} = {short_text(origin.values[0], 80)}",
                origin.span,
            )
        origin = origin.outer


def natural_order(name: str) -> tuple[str | int, ...]:
    """The sort key of LLVM's record order, in which numbers count by value: `a8` comes before `a16`."""
    parts: list[str | int] = _NUMBER.split(name)
    parts[1::2] = map(int, parts[1::2])
    return tuple(parts)


@dataclass(frozen=True, eq=False)
class RecordSet(Mapping[str, Record]):
    """The defs of one root file, by name, in source order."""

    path: Path
    defs: Mapping[str, Record]
    classes: Mapping[str, Template]
    files: tuple[SourceFile, ...]
    """The root and every file that it includes."""
    diagnostics: tuple[Diagnostic, ...]
    """The warnings and `dump` notes of the run."""
    multiclasses: Mapping[str, Template] = dataclasses.field(default_factory=dict)
    limits: Limits = dataclasses.field(default_factory=Limits)

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(self.classes)

    def __repr__(self) -> str:
        return f"<{len(self)} records of {self.path}>"

    def __getitem__(self, name: str) -> Record:
        return self.defs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.defs)

    def __len__(self) -> int:
        return len(self.defs)

    @cached_property
    def _by_type(self) -> dict[RecordType, list[Record]]:
        groups: dict[RecordType, list[Record]] = {}
        for record in self.defs.values():
            groups.setdefault(record._layout.type, []).append(record)
        return groups

    def of_class(self, class_name: str) -> list[Record]:
        """The defs that derive from a class, in LLVM's order: by name, with numbers by value."""
        found = [record for type, group in self._by_type.items() if class_name in type.ancestors for record in group]
        return sorted(found, key=lambda record: natural_order(record.name))
