"""Splits the items of a def or defm in two: a key, which records of one plan share, and the inputs that differ."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import itemgetter
from sys import intern
from typing import Any

from tdgen.evaluate.compile.closures import compiled
from tdgen.evaluate.expand.items import Capture, Check, Declare, Inherit, Item, Let, history_of
from tdgen.evaluate.expressions import RECORD_NAME, VOLATILE, Closure, Const, Expr, Frame, Variable
from tdgen.evaluate.run import Run
from tdgen.records.history import Edit
from tdgen.syntax.places import Places


class RecordBody:
    """`constants` and `inputs` go into a record's frame; the latter are evaluated where the statement stands.

    An item that reads a field cannot be an input. It makes the plan its own, and its early variables are inputs.
    """

    __slots__ = ("_places", "blocks", "closures", "constants", "first_arguments", "inputs", "items", "key")

    def __init__(self, items: Sequence[Item], keys: dict[Hashable, int], places: Places) -> None:
        self.items = items
        self.blocks: Sequence[object] = ()
        """Each `foreach` and `if` around a def, outermost first."""
        self.inputs: dict[str, Expr] = {}
        self.closures: Sequence[tuple[str, Closure]] = ()
        """Those of the inputs, once `compile` has made them."""
        self._places = places
        self.constants: dict[str, Any] = {}
        constants = self.constants
        key: list[Hashable] = []
        for item in items:
            if type(item) is Inherit:
                key += item.parent, item.parent.version
                for name, value in item.arguments.items():
                    if type(value) is Const:
                        constants[name] = value.value
                        key.append(name)
                    else:
                        key.append(self._take(name, value))
            elif type(item) is Let and type(value := item.value) is Const and not (item.runs or item.mode):
                constants[name := intern("=" + item.name)] = value.value
                self.inputs.pop(name, None)
                key += Let, name, id(value.type)
            elif type(item) is Let:
                key += Let, self._take(_input_name(item), item.value), id(item.value.type), item.mode
            elif type(item) is Capture:
                key += Capture, self._take(item.variable.name, item.variable)
            else:
                key.append(item)
                for part in _expressions(item):
                    self._take_variables(part)
        self.key = keys.setdefault(tuple(key), len(keys))
        self.first_arguments = _arguments_getter(items[0]) if self.inputs else None
        """Takes from a frame the arguments for the first parent, which tell one anonymous record from another."""

    def compile(self, run: Run) -> Sequence[tuple[str, Closure]]:
        self.closures = [(name, compiled(run, value)) for name, value in self.inputs.items()]
        return self.closures

    def _take(self, name: str, value: Expr) -> Hashable:
        if type(value) is Const:
            self.constants[name] = value.value
            self.inputs.pop(name, None)
        elif value.late:
            self._take_variables(value)
            return name, value
        else:
            self.inputs[name] = value
        return name

    def _take_variables(self, value: Expr) -> None:
        for name in sorted(value.free - {RECORD_NAME, VOLATILE}):
            if "@" in name or ":" in name:
                self.inputs[name] = Variable(name, None, value.pos)

    def shared_items(self) -> Iterator[Item]:
        """The items, with a variable in place of each input."""
        for item in self.items:
            if type(item) is Inherit:
                arguments = {name: _placeholder(name, value) for name, value in item.arguments.items()}
                yield Inherit(item.parent, arguments, item.pos)
            elif type(item) is Let and not (type(item.value) is Const and item.value.type is None):
                yield item.of(_placeholder(_input_name(item), item.value))
            else:
                yield item

    def history(self) -> tuple[Edit, ...]:
        return history_of(self.items, None, self._places)


def _arguments_getter(item: Item) -> Callable[[Frame], tuple[Any, ...]] | None:
    if type(item) is not Inherit or not item.arguments or any(value.late for value in item.arguments.values()):
        return None
    first, *others = item.arguments
    return itemgetter(first, *others) if others else lambda frame: (frame[first],)


def _input_name(let: Let) -> str:
    """Two lets share a name only if the later one leaves nothing of the earlier."""
    if let.mode:
        return f"={let.name}+{let.pos}"
    return f"={let.name}{let.runs}" if let.runs else "=" + let.name


def _placeholder(name: str, value: Expr) -> Expr:
    return value if value.late else Variable(name, value.type, value.pos)


def _expressions(item: Item) -> list[Expr]:
    parts = [item.value] if type(item) is Declare else [item.condition, item.message] if type(item) is Check else []
    return [part for part in parts if part]
