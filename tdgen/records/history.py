"""Where a record and its fields came from: the classes, assignments, `defm`s and loops that made them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from tdgen.base.source import Span
from tdgen.records.types import Type
from tdgen.records.values import Value


@dataclass(frozen=True, slots=True)
class Field:
    """A field's declaration. `may_stay_unresolved` is the `field` keyword."""

    name: str
    type: Type
    may_stay_unresolved: bool
    span: Span


@dataclass(frozen=True, slots=True)
class Assignment:
    """A declaration or a `let`. `owner` is the class that holds it, or None in a def or around a defm."""

    field: str
    kind: Literal["declaration", "let", "outer let"]
    span: Span
    owner: str | None
    value: Value
    """As far as it is known where it is written."""
    value_span: Span | None
    bits: tuple[int, ...] | None = None
    """The bits that it sets, if not the whole field, starting with the one that takes the value's lowest."""
    mode: Literal["append", "prepend"] | None = None
    declared_type: Type | None = None


@dataclass(frozen=True, slots=True)
class Inheritance:
    """A class in a list of parents, with the arguments that were given."""

    parent: Template
    span: Span
    arguments: tuple[tuple[str, Value], ...]


Edit: TypeAlias = Assignment | Inheritance


class Body(Protocol):
    """The evaluator's form of a class, def or defm. Few runs ask for history, so it is worked out on demand."""

    def history(self) -> tuple[Edit, ...]: ...


class ClassBody(Body, Protocol):
    def variables_in(self, field: str) -> frozenset[str]:
        """What its own assignments to a field read, as `Unresolved.variables` has it."""

    def flattened(self) -> tuple[tuple[str, ...], list[tuple[Field, Value]]]:
        """All its classes, and all its fields in terms of its own template arguments."""


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    span: Span
    default: Value | None


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    """A class or a multiclass. Only a class has a body here."""

    name: str
    span: Span
    parameters: tuple[Parameter, ...]
    body: ClassBody | None

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.body.history() if self.body else ()


class Origin(NamedTuple):
    """One `defm` or `foreach` on the way to a record. `name` is the multiclass or the loop variable."""

    kind: Literal["defm", "foreach"]
    name: str
    span: Span
    names: tuple[str, ...]
    values: tuple[Value, ...]
    body: Body | None
    """A defm's classes and the lets around it."""
    outer: Origin | None
    call: object = None
    """The evaluator's form of a defm. A multiclass's parent counts as one, at the start of its body."""

    @property
    def arguments(self) -> tuple[tuple[str, Value], ...]:
        """What the loop variable, or `NAME` and each template argument, stood for."""
        return tuple(zip(self.names, self.values, strict=True))


def assignments(edits: Iterable[Edit]) -> Iterator[Assignment]:
    """The assignments among some edits, with those of each parent in its place."""
    stack = [iter(edits)]
    while stack:
        edit = next(stack[-1], None)
        if edit is None:
            stack.pop()
        elif isinstance(edit, Inheritance):
            stack.append(iter(edit.parent.edits))
        else:
            yield edit
