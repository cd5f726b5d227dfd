"""The items of a record's body, once analysed. Its parents and the lets around it are items too."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from tdgen.evaluate.bit_runs import Runs
from tdgen.evaluate.expressions import Expr, Variable, as_value
from tdgen.records import UNSET, Assignment, Field, Inheritance
from tdgen.records.history import Edit
from tdgen.syntax.places import Places

if TYPE_CHECKING:
    from tdgen.evaluate.expand.classes import Class


@dataclass(slots=True, eq=False)
class Inherit:
    """`arguments` are those given, under the names that they have in a frame."""

    parent: Class
    arguments: dict[str, Expr]
    pos: int


@dataclass(slots=True, eq=False)
class Declare:
    field: Field
    value: Expr | None
    pos: int

    @property
    def name(self) -> str:
        return self.field.name


@dataclass(slots=True, eq=False)
class Let:
    name: str
    runs: Runs | None
    mode: Literal["append", "prepend"] | None
    value: Expr
    is_outer: bool
    pos: int

    def of(self, value: Expr) -> Let:
        return self if value is self.value else Let(self.name, self.runs, self.mode, value, self.is_outer, self.pos)


@dataclass(slots=True, eq=False)
class Check:
    """An `assert`, or a `dump` if there is no condition."""

    condition: Expr | None
    message: Expr
    pos: int


@dataclass(slots=True, eq=False)
class Capture:
    """A loop variable stands in for the field of the same name, in every record that the loop defines."""

    variable: Variable


Item: TypeAlias = Inherit | Declare | Let | Check | Capture


def history_of(items: Iterable[Item], owner: str | None, places: Places) -> tuple[Edit, ...]:
    history: list[Edit] = []
    for item in items:
        if isinstance(item, Inherit):
            arguments = tuple((name.partition(":")[2], as_value(value)) for name, value in item.arguments.items())
            history.append(Inheritance(item.parent.template, places.value(item.pos), arguments))
        elif isinstance(item, Declare):
            value, value_span = (as_value(item.value), places.value(item.value.pos)) if item.value else (UNSET, None)
            field = item.field
            history.append(
                Assignment(field.name, "declaration", field.span, owner, value, value_span, None, None, field.type)
            )
        elif isinstance(item, Let):
            bits = tuple(bit for low, width in item.runs or () for bit in range(low, low + width)) or None
            span, value_span = places.token(item.pos), places.value(item.value.pos)
            kind: Literal["let", "outer let"] = "outer let" if item.is_outer else "let"
            history.append(Assignment(item.name, kind, span, owner, as_value(item.value), value_span, bits, item.mode))
    return tuple(history)
