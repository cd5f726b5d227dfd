"""A record: its classes, its fields' values, and where they came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from types import MappingProxyType
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.source import Span
from tdgen.base.wording import suggest
from tdgen.records.history import Assignment, Body, Edit, Field, Inheritance, Origin, assignments
from tdgen.records.strings import marked, serial, serials_of, without_serials
from tdgen.records.types import RecordType
from tdgen.records.values import UNSET, Bits, Dag, Named, Value, short_text, text_starts

_T = TypeVar("_T")
_NUMBER = re.compile(r"([0-9]{1,600})")  # its length must fit in a character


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


class Record(Named):
    """One def. `record["Size"]` is a field's value; the `get_*` methods also check its type.

    Those raise a `TdgenError` that points at the record where the field is missing, unset or of another type,
    unless a `default` is given for the first two cases.
    """

    __slots__ = ("_body", "_layout", "_origin", "_source", "_values", "order", "span")

    def __init__(
        self,
        name: str,
        layout: Layout,
        span: Span,
        origin: Origin | None,
        order: int,
        body: Body,
        source: tuple[Value, ...] | str | None,
    ) -> None:
        self.name = name
        self.span = span
        self.order = order
        """Grows in the order in which the source defines records."""
        self._layout = layout
        self._values: Sequence[Value] = ()
        self._origin = origin
        self._body = body
        self._source = source
        """If anonymous, the arguments for its first parent, unless they are as written. Else its name, if numbered."""

    def __repr__(self) -> str:
        return f"<def {self.label}>"

    @property
    def label(self) -> str:
        """What to call it in front of a person: its name, or if it is anonymous what it is, as `Variadic<Index>`."""
        return self.name if self._source is None else short_text(self, 100)

    def _text_start(self, room: int) -> str:
        source = self._source
        if source is None:
            return self.name
        if isinstance(source, str):
            for origin in reversed(self.origins):
                if origin.kind == "defm" and isinstance(name := origin.values[0], str) and serials_of(name):
                    return without_serials(source, _call_start(origin.name, origin.values[1:], room))
            return without_serials(source)
        first = next((edit for edit in self._body.history() if isinstance(edit, Inheritance)), None)
        if first is None:
            fields = zip(self.fields, text_starts(self._values, room - 6), strict=False)
            return "def {" + "".join([f" {name} = {text};" for name, text in fields]) + " }"
        return _call_start(first.parent.name, source or [value for _, value in first.arguments], room)

    @property
    def anonymous(self) -> bool:
        return type(self._source) is tuple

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
        return MappingProxyType(self._layout.fields)

    @property
    def values(self) -> tuple[Value, ...]:
        """The value of each field, in order."""
        return tuple(self._values)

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
        if items and not all(map(isinstance, items, repeat(element))):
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


def _call_start(name: str, arguments: Iterable[Value], room: int) -> str:
    return f"{name}<{', '.join(text_starts(arguments, room - len(name) - 1))}>"


def numbered_name(record: Record) -> str:
    """Its name, as a string that knows which of its parts are serial numbers."""
    source = record._source
    return record.name if source is None else source if isinstance(source, str) else serial(record.name)


def is_numbered(record: Record) -> bool:
    """Whether its name holds a serial number: it is anonymous, or is named after an anonymous `defm` or record."""
    return record._source is not None


def origin_notes(origin: Origin | None) -> Iterator[Note]:
    while origin:
        if origin.kind == "defm":
            yield Note(f"in multiclass '{origin.name}', instantiated here", origin.span)
        else:
            yield Note(
                f"in the iteration where {origin.name} = {short_text(origin.values[0], 80)}",
                origin.span,
            )
        origin = origin.outer


def natural_order(name: str) -> str:
    """The sort key of LLVM's record order, in which numbers count by value: `a8` comes before `a16`."""
    parts = _NUMBER.split(name.replace("\0", "\0\uffff"))  # a NUL is text, and so comes after any number
    parts[1::2] = map(_number_order, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=1024)
def _number_order(digits: str) -> str:
    """It sorts before any text, and then by its length. Strings compare much faster than tuples of their parts."""
    digits = digits.lstrip("0")
    return f"\0{chr(len(digits))}{digits}"
