"""What a name means at a place in the source, short of the records and global variables that the run has."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tdgen.base.source import Span
from tdgen.evaluate.expand.classes import Class, Template
from tdgen.evaluate.expand.instances import ClassCall
from tdgen.evaluate.expand.multiclasses import Multiclass
from tdgen.evaluate.expressions import Expr, Variable
from tdgen.records import Field, Type


@dataclass(slots=True)
class Definitions:
    """The global names that are not values."""

    classes: dict[str, Class] = dataclasses.field(default_factory=dict)
    multiclasses: dict[str, Multiclass] = dataclasses.field(default_factory=dict)
    type_aliases: dict[str, tuple[Type, int]] = dataclasses.field(default_factory=dict)
    """Each with its position."""
    class_definitions: int = 0
    calls: dict[tuple[Class, int, tuple[str, ...]], ClassCall] = dataclasses.field(default_factory=dict)
    """By class, version and arguments given. They hold the record of each `Class<...>`."""


class Scope:
    """By priority: defvars and loop variables, a record's fields, a template's arguments, the scope outside."""

    __slots__ = ("bound", "field_maps", "in_record", "is_broken", "outer", "template", "variables")

    def __init__(self, outer: Scope | None, template: Template | None = None, is_record: bool = False) -> None:
        self.outer = outer
        self.template = template
        self.variables: dict[str, tuple[Expr, int]] = {}
        """Each with the position of its name."""
        self.field_maps: list[Mapping[str, Field]] = []
        """Where two of them have a field, the first gives its type."""
        self.in_record: bool = is_record or (outer is not None and outer.in_record)
        self.is_broken = False
        """An error lost some of its names, so an unknown one is no new error."""
        self.bound: tuple[str, ...] = outer.bound if outer else ()
        """The variables of the bang operators around this place."""

    def field(self, name: str) -> Field | None:
        for fields in self.field_maps:
            if name in fields:
                return fields[name]
        return None

    def lookup(self, name: str, pos: int, skip_fields: bool = False) -> Expr | None:
        scope: Scope | None = self
        while scope:
            if name in scope.variables:
                return scope.variables[name][0]
            for fields in scope.field_maps:
                if name in fields and not skip_fields:
                    return Variable(name, fields[name].type, pos, True)
            if template := scope.template:
                if parameter := template.parameters.get(name):
                    parameter.is_used = True
                    return Variable(parameter.key, parameter.type, pos)
                if name == "NAME":
                    return template.name_variable(pos)
            scope = scope.outer
        return None

    def declaration(self, name: str) -> int | Span | None:
        """Where the name that `lookup` finds is declared."""
        for scope in self.chain():
            if name in scope.variables:
                return scope.variables[name][1]
            if field := scope.field(name):
                return field.span
            if scope.template and name in scope.template.parameters:
                return scope.template.parameters[name].pos
        return None

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def names(self) -> Iterator[str]:
        """Every name in reach, to suggest from."""
        for scope in self.chain():
            yield from scope.variables
            for fields in scope.field_maps:
                yield from fields
            if scope.template:
                yield from (*scope.template.parameters, "NAME")
