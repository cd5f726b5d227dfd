"""Classes once analysed, and what they have in common with multiclasses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tdgen.base.diagnostics import TdgenError, error
from tdgen.evaluate.casts import for_field
from tdgen.evaluate.compile.substitution import Substitution
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expand.items import Declare, Item, Let, history_of
from tdgen.evaluate.expressions import RECORD_NAME, Const, Expr, Variable, as_value
from tdgen.evaluate.failures import Failure
from tdgen.evaluate.run import Run
from tdgen.records import STRING, UNSET, Field, Type, Value, history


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
        self.least_arguments = 0
        """How many must be given, if none is given by name."""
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


class Templates(Mapping[str, history.Template]):
    """Classes or multiclasses as the finished records see them. Few runs look at more than their names."""

    def __init__(self, analysed: Mapping[str, Template]) -> None:
        self._analysed = analysed

    def __getitem__(self, name: str) -> history.Template:
        return self._analysed[name].template

    def __iter__(self) -> Iterator[str]:
        return iter(self._analysed)

    def __len__(self) -> int:
        return len(self._analysed)


class Class(Template):
    kind = "class"
    name_key = RECORD_NAME

    def __init__(self, run: Run, name: str, pos: int) -> None:
        super().__init__(run, name, pos)
        self.type = run.types.declare_class(name)
        self.table = FieldTable(run)
        self.items: list[Item] = []
        self.has_lost_fields = False
        self.version = 0
        """Grows with each item: a class can be used while it is only declared, or from inside its own body."""
        self.is_final = False
        """Its body has ended, and it is not empty."""
        self.rank = 0
        """Its definition's place among those of all classes, from 1. It is 0 while it is only declared."""
        self._history: tuple[history.Edit, ...] | None = None

    @property
    def is_empty(self) -> bool:
        """Then it counts as only declared, and may be defined again."""
        return not (self.table.fields or self.table.parents or self.parameters)

    def define_at(self, pos: int, rank: int) -> None:
        """Starts its definition, which may follow a declaration such as `class C;`."""
        self.pos, self.rank = pos, rank
        self.table = FieldTable(self.table.run)
        self.version += 1

    def history(self) -> tuple[history.Edit, ...]:
        if self._history is None:
            self._history = history_of(self.items, self.name, self._places)
        return self._history

    def variables_in(self, field: str) -> frozenset[str]:
        items = [item for item in self.items if isinstance(item, (Let, Declare)) and item.name == field]
        return frozenset().union(*[item.value.variables for item in items if item.value])

    def flattened(self) -> tuple[tuple[str, ...], list[tuple[Field, Value]]]:
        table, run = self.table, self.table.run

        def lookup(variable: Variable) -> Expr | None:
            if variable.name == RECORD_NAME:
                return Variable(self.name + RECORD_NAME, STRING, variable.pos)
            return substitution.apply(table.arguments[variable.name]) if variable.name in table.arguments else None

        def value_of(field: Field) -> Any:
            if field.name not in table.formulas:
                return table.values[field.name]
            expr = substitution.apply(table.formulas[field.name])
            return as_value(for_field(run, expr, field.type) or expr)

        substitution = Substitution(run, lookup, undecided=True)
        try:
            return table.classes, [(field, value_of(field)) for field in table.fields.values()]
        except Failure as failure:
            raise TdgenError([error(failure.message, self._places.token(failure.pos))]) from None

    def bound(self, arguments: Mapping[str, Expr]) -> dict[str, Expr]:
        """The arguments given, then the defaults of the rest. One that is its own variable comes from the frame."""
        bound = {key: value for key, value in arguments.items() if type(value) is not Variable or value.name != key}
        if len(arguments) < len(self.parameters):
            for parameter in self.parameters.values():
                if parameter.key not in arguments:
                    bound[parameter.key] = parameter.default or Const(UNSET, None, parameter.pos)
        return bound
