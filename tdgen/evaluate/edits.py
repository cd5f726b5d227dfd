"""The analysed form of what a class, def or defm does to a record: a list of edits, applied in order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from tdgen.evaluate.bit_runs import Runs
from tdgen.evaluate.expressions import Expr, Variable, as_value
from tdgen.records import UNSET, Assignment, Field, Inheritance
from tdgen.records.history import Edit as HistoryEdit
from tdgen.syntax.places import Places

if TYPE_CHECKING:
    from tdgen.evaluate.templates import Class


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


@dataclass(slots=True, eq=False)
class Assign:
    name: str
    runs: Runs | None
    mode: Literal["append", "prepend"] | None
    value: Expr
    is_outer: bool
    pos: int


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


Edit: TypeAlias = Inherit | Declare | Assign | Check | Capture


def history_of(edits: tuple[Edit, ...], owner: str | None, places: Places) -> tuple[HistoryEdit, ...]:
    history: list[HistoryEdit] = []
    for edit in edits:
        if isinstance(edit, Inherit):
            arguments = tuple((name.partition(":")[2], as_value(value)) for name, value in edit.arguments.items())
            history.append(Inheritance(edit.parent.template, places.value(edit.pos), arguments))
        elif isinstance(edit, Declare):
            value, value_span = (as_value(edit.value), places.value(edit.value.pos)) if edit.value else (UNSET, None)
            field = edit.field
            history.append(
                Assignment(field.name, "declaration", field.span, owner, value, value_span, None, None, field.type)
            )
        elif isinstance(edit, Assign):
            bits = tuple(bit for low, width in edit.runs or () for bit in range(low, low + width)) or None
            span, value_span = places.token(edit.pos), places.value(edit.value.pos)
            kind: Literal["let", "outer let"] = "outer let" if edit.is_outer else "let"
            history.append(Assignment(edit.name, kind, span, owner, as_value(edit.value), value_span, bits, edit.mode))
    return tuple(history)
