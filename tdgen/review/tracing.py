"""Follows a field's value back through lets, template arguments and loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tdgen.base.source import Span
from tdgen.records import UNSET, Assignment, Bits, Dag, Inheritance, Record, Unresolved, Value
from tdgen.records.history import Body, Edit
from tdgen.review.wording import mask_of

EVERY_BIT = -1


class Source(NamedTuple):
    """One step back: `name` got `value` at `span`. `owner` is the class or multiclass that `name` belongs to."""

    kind: Literal["field", "argument", "default", "loop"]
    name: str
    owner: str | None
    value: Value
    span: Span


class _Index(NamedTuple):
    """What one body does, with what its parents do."""

    assignments: dict[str, tuple[Assignment, ...]]
    inheritances: dict[str, Inheritance]


class Tracer:
    """Thousands of records share a statement, so the history of each is worked out once."""

    def __init__(self) -> None:
        self._edits: dict[Body, tuple[Edit, ...]] = {}
        self._indexes: dict[Body, _Index] = {}

    def edits(self, body: Body) -> tuple[Edit, ...]:
        if body not in self._edits:
            self._edits[body] = body.history()
        return self._edits[body]

    def history(self, record: Record, field: str) -> list[Assignment]:
        """As `Record.history`."""
        return [each for body in record.bodies for each in self._index(body).assignments.get(field, ())]

    def inheritance(self, record: Record, class_name: str) -> Inheritance | None:
        """Where a class comes into a record."""
        found = (self._index(body).inheritances.get(class_name) for body in record.bodies)
        return next(filter(None, found), None)

    def sources(
        self, record: Record, field: str, bits: int = EVERY_BIT, follows: Callable[[str], bool] = lambda field: True
    ) -> Iterator[Source]:
        """All that some bits of a field are computed from, nearest first. `follows` picks the other fields to enter."""
        pending, seen = list(self._field_sources(record, field, bits)), {field}
        for source in pending:
            yield source
            for variable in sorted(variables(source.value) - seen):
                seen.add(variable)
                if variable not in record:
                    pending += self._early_sources(record, variable)
                elif follows(variable):
                    pending += self._field_sources(record, variable, EVERY_BIT)

    def _field_sources(self, record: Record, field: str, bits: int) -> Iterator[Source]:
        for each, kept in reversed(list(surviving(self.history(record, field)))):
            if kept & bits:
                end = each.value_span.end if each.value_span else each.span.end
                # A value from a defvar lies elsewhere.
                is_here = each.value_span and each.value_span.file is each.span.file and end > each.span.start
                span = Span(each.span.file, each.span.start, end) if is_here else each.span
                yield Source("field", field, each.owner, each.value, span)

    def _early_sources(self, record: Record, variable: str) -> Iterator[Source]:
        owner, _, name = variable.replace("::", ":").rpartition(":")
        if "@" in variable or "::" in variable:
            name = name.partition("@")[0]
            for origin in record.origins:
                if origin.name == (owner or name) and name in origin.names:
                    value = origin.values[origin.names.index(name)]
                    yield Source("argument" if owner else "loop", name, owner or None, value, origin.span)
        elif inheritance := self.inheritance(record, owner):
            given = dict(inheritance.arguments)
            if name in given:
                yield Source("argument", name, owner, given[name], inheritance.span)
            for parameter in inheritance.parent.parameters:
                if parameter.name == name and name not in given:
                    default = UNSET if parameter.default is None else parameter.default
                    yield Source("default", name, owner, default, parameter.span)

    def _index(self, body: Body) -> _Index:
        if body not in self._indexes:
            index = self._indexes[body] = _Index({}, {})
            for edit in self.edits(body):
                if isinstance(edit, Assignment):
                    index.assignments[edit.field] = (*index.assignments.get(edit.field, ()), edit)
                elif edit.parent.body:
                    _inherit(index, self._index(edit.parent.body))
                    index.inheritances[edit.parent.name] = edit
        return self._indexes[body]


def _inherit(index: _Index, parent: _Index) -> None:
    again = index.assignments.keys() & parent.assignments.keys()
    # Two parents may share an ancestor, whose assignments then count where they come last.
    joined = {name: _last_of_each([*index.assignments[name], *parent.assignments[name]]) for name in again}
    index.assignments.update(parent.assignments)
    index.assignments.update(joined)
    index.inheritances.update(parent.inheritances)


def _last_of_each(assignments: list[Assignment]) -> tuple[Assignment, ...]:
    return tuple({id(each): each for each in reversed(assignments)}.values())[::-1]


def written_bits(assignment: Assignment) -> int:
    return EVERY_BIT if assignment.bits is None else mask_of(assignment.bits)


def surviving(history: Sequence[Assignment]) -> Iterable[tuple[Assignment, int]]:
    """Each assignment, with the mask of its bits that no later one replaces: 0 if it is overridden."""
    replaced, masks = 0, []
    for assignment in reversed(history):
        masks.append(written_bits(assignment) & ~replaced)
        if not assignment.mode:
            replaced |= written_bits(assignment)
    return zip(history, reversed(masks), strict=True)


def variables(value: object) -> frozenset[str]:
    """What a value that is not yet known reads. See `Unresolved.variables`."""
    if isinstance(value, Unresolved):
        return value.variables
    if isinstance(value, Bits):
        return variables(tuple(hole.source for hole in value.holes))
    if isinstance(value, Dag):
        return variables((value.operator, *value.args))
    return frozenset().union(*map(variables, value)) if isinstance(value, tuple) else frozenset()
