"""Classes and multiclasses, once analysed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tdgen.evaluate.drafts import Draft
from tdgen.evaluate.edits import Edit, history_of
from tdgen.evaluate.expressions import RECORD_NAME, Const, Expr, Variable, as_value
from tdgen.evaluate.run import Run
from tdgen.records import STRING, UNSET, Type, history

if TYPE_CHECKING:
    from tdgen.evaluate.expansion import Entry


@dataclass(slots=True, eq=False)
class Parameter:
    """A template argument. `key` is its name in a frame."""

    name: str
    key: str
    type: Type
    default: Expr | None
    pos: int
    is_used: bool = False


class Template:
    """What a class and a multiclass have in common."""

    kind: str
    name_key: str
    """The variable behind `NAME`."""

    def __init__(self, run: Run, name: str, pos: int) -> None:
        self.name = name
        self.pos = pos
        self.parameters: dict[str, Parameter] = {}
        self.has_bad_parameters = False
        self._places = run.places

    def key_of(self, parameter: str) -> str:
        return self.name + ("::" if self.kind == "multiclass" else ":") + parameter

    def name_variable(self, pos: int) -> Variable:
        return Variable(self.name_key, STRING, pos)

    @cached_property
    def template(self) -> history.Template:
        """How the finished records see it."""
        parameters = tuple(
            history.Parameter(p.name, p.type, self._places.token(p.pos), p.default and as_value(p.default))
            for p in self.parameters.values()
        )
        body = self if isinstance(self, Class) else None
        return history.Template(self.name, self._places.span(self.pos, len(self.name)), parameters, body)


class Class(Template):
    kind = "class"
    name_key = RECORD_NAME

    def __init__(self, run: Run, name: str, pos: int) -> None:
        super().__init__(run, name, pos)
        self.type = run.types.declare_class(name)
        self.draft = Draft(run)
        self.edits: list[Edit] = []
        self.has_lost_fields = False
        self.version = 0
        """Grows with each edit: a class can be used while it is only declared, or from inside its own body."""
        self._history: tuple[history.Edit, ...] | None = None

    def define_at(self, pos: int) -> None:
        """Starts its definition, which may follow a declaration such as `class C;`."""
        self.pos = pos
        self.draft = Draft(self.draft.run)
        self.version += 1

    def history(self) -> tuple[history.Edit, ...]:
        if self._history is None:
            self._history = history_of(tuple(self.edits), self.name, self._places)
        return self._history

    def bound(self, arguments: Mapping[str, Expr]) -> dict[str, Expr]:
        """The arguments given, then the defaults of the rest. One that is its own variable comes from the frame."""
        bound = {key: value for key, value in arguments.items() if type(value) is not Variable or value.name != key}
        if len(arguments) < len(self.parameters):
            for parameter in self.parameters.values():
                if parameter.key not in arguments:
                    bound[parameter.key] = parameter.default or Const(UNSET, None, parameter.pos)
        return bound


class Multiclass(Template):
    kind = "multiclass"

    def __init__(self, run: Run, name: str, pos: int) -> None:
        super().__init__(run, name, pos)
        self.name_key = self.key_of("NAME")
        self.entries: list[Entry] = []
        self.is_broken = False
        self.is_used = False
