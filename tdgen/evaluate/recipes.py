"""Splits the edits of a def or defm in two: a key, which records of one shape share, and the inputs that differ."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

from tdgen.evaluate.edits import Assign, Capture, Check, Declare, Edit, Inherit, history_of
from tdgen.evaluate.expressions import RECORD_NAME, VOLATILE, Const, Expr, Variable, as_value
from tdgen.records import history
from tdgen.syntax.places import Places


class Recipe:
    """`constants` and `inputs` go into a record's frame; the latter are evaluated where the statement stands.

    An edit that reads a field cannot be an input. It makes the shape its own, and its early variables are inputs.
    """

    def __init__(self, edits: tuple[Edit, ...], keys: dict[Hashable, int], places: Places) -> None:
        self.edits = edits
        self.constants: dict[str, Any] = {}
        self.inputs: dict[str, Expr] = {}
        self.key = keys.setdefault(tuple([self._split(edit) for edit in edits]), len(keys))
        self._places = places

    def _split(self, edit: Edit) -> Hashable:
        if type(edit) is Inherit:
            key: list[Hashable] = [edit.parent, edit.parent.version]
            for name, value in edit.arguments.items():
                if type(value) is Const:
                    self.constants[name] = value.value
                    key.append(name)
                else:
                    key.append(self._take(name, value))
            return tuple(key)
        if type(edit) is Assign:
            return self._take(_input_name(edit), edit.value), edit.name, edit.runs, edit.mode, id(edit.value.type)
        if type(edit) is Capture:
            return self._take(edit.variable.name, edit.variable)
        for value in _expressions(edit):
            self._take_variables(value)
        return edit

    def _take(self, name: str, value: Expr) -> Hashable:
        if value.late:
            self._take_variables(value)
            return name, value
        if type(value) is Const:
            self.constants[name] = value.value
            self.inputs.pop(name, None)
        else:
            self.inputs[name] = value
        return name

    def _take_variables(self, value: Expr) -> None:
        for name in sorted(value.free - {RECORD_NAME, VOLATILE}):
            if "@" in name or ":" in name:
                self.inputs[name] = Variable(name, None, value.pos)

    @cached_property
    def shown(self) -> dict[str, Any]:
        """The arguments for its first parent, which are what tells one anonymous record from another."""
        first = self.edits[0] if self.edits else None
        return {key: as_value(value) for key, value in first.arguments.items()} if type(first) is Inherit else {}

    def shared_edits(self) -> Iterator[Edit]:
        """The edits, with a variable in place of each input."""
        for edit in self.edits:
            if type(edit) is Inherit:
                arguments = {name: _placeholder(name, value) for name, value in edit.arguments.items()}
                yield Inherit(edit.parent, arguments, edit.pos)
            elif type(edit) is Assign:
                value = _placeholder(_input_name(edit), edit.value)
                yield Assign(edit.name, edit.runs, edit.mode, value, edit.is_outer, edit.pos)
            else:
                yield edit

    def history(self) -> tuple[history.Edit, ...]:
        return history_of(self.edits, None, self._places)


def _input_name(edit: Assign) -> str:
    """Two lets share a name only if the later one leaves nothing of the earlier."""
    if edit.mode:
        return f"={edit.name}+{edit.pos}"
    return f"={edit.name}{edit.runs}" if edit.runs else "=" + edit.name


def _placeholder(name: str, value: Expr) -> Expr:
    return (
        value
        if value.late
        else Const(value.value, None, value.pos)
        if type(value) is Const and value.type is None and name[0] == "="
        else Variable(name, value.type, value.pos)
    )


def _expressions(edit: Edit) -> list[Expr]:
    parts = [edit.value] if type(edit) is Declare else [edit.condition, edit.message] if type(edit) is Check else []
    return [part for part in parts if part]
