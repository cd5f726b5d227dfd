"""Analyses the parents and the body of a class or a def into the items that make its fields."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Literal

from tdgen.base.wording import suggest
from tdgen.evaluate import bit_runs
from tdgen.evaluate.analyse.arguments import bind_arguments
from tdgen.evaluate.analyse.scopes import Scope
from tdgen.evaluate.analyse.values import Analyser
from tdgen.evaluate.casts import cast
from tdgen.evaluate.expand.classes import Class
from tdgen.evaluate.expand.fields import checked_value, type_mismatch, unknown_field
from tdgen.evaluate.expand.items import Check, Declare, Inherit, Item, Let
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable, is_loose
from tdgen.evaluate.failures import Failure, Silenced, declared_here
from tdgen.evaluate.operators.folding import adapted
from tdgen.evaluate.run import Run
from tdgen.evaluate.shadowing import LATER_FIELDS
from tdgen.records import BitsType, Field, RecordType, Type
from tdgen.syntax import tree


class Body:
    """Each parent and item is analysed even if another has failed. `scope.is_broken` then says so."""

    __slots__ = ("_analyser", "_declared", "_owner", "_parents", "_run", "has_failed", "items", "scope")

    def __init__(self, analyser: Analyser, owner: Class | None) -> None:
        self.scope = analyser.scope = Scope(analyser.scope, owner, is_record=True)
        self.items: list[Item] = owner.items if owner else []
        self.has_failed = False
        self._analyser = analyser
        self._run = analyser.run
        self._owner = owner
        self._parents: list[Class] = []
        self._declared: dict[str, Field] = {}

    def type(self) -> RecordType:
        return self._run.types.record([parent.name for parent in self._parents])

    def analyse(self, node: tree.Class | tree.Def, lets: Sequence[Let]) -> None:
        for parent in node.parents:
            try:
                self._inherit(parent)
            except Failure as failure:
                self._fail(failure, loses_names=True)
        self.scope.field_maps.append(self._declared)
        for let in lets:
            try:
                self._assign(let, self._field(let.name, let.pos))
            except Failure as failure:
                failure.notes.append(self._run.note("the let applies to this record", node.pos))
                self._fail(failure)
        for item in node.body:
            try:
                self._item(item)
            except Failure as failure:
                self._fail(failure, loses_names=type(item) is tree.Broken)

    def _fail(self, failure: Failure, loses_names: bool = False) -> None:
        self.has_failed = True
        self.scope.is_broken |= loses_names
        self._run.report(failure)

    def _add(self, item: Item) -> None:
        if self._owner:
            self._owner.table.apply(item)
            self._owner.version += 1
        self.items.append(item)

    def _inherit(self, node: tree.Reference) -> None:
        parent, owner = self._analyser.class_named(node), self._owner
        if owner and owner.name in parent.type.ancestors:
            classes, names = self._analyser.definitions.classes, reversed((*parent.table.classes, parent.name))
            cycle = " -> ".join([owner.name, *[name for name in names if owner.name in classes[name].type.ancestors]])
            raise Failure(f"class '{owner.name}' derives from itself: {cycle}", node.pos, token_only=True)
        if len(self._parents) > self._run.limits.recursion:
            raise self._run.past_limit("recursion", node.pos)
        for earlier in self._parents:
            if parent.name in earlier.type.ancestors:
                raise Failure(f"'{parent.name}' is already a parent", node.pos, token_only=True)
        self._add(Inherit(parent, bind_arguments(self._analyser, parent, node), node.pos))
        self._parents.append(parent)
        self.scope.field_maps.append(parent.table.fields)
        if len(self._parents) > 1:
            for name in parent.table.fields.keys() & LATER_FIELDS:
                self._prefer(parent.table.fields[name])
        self.scope.is_broken |= parent.has_lost_fields
        if owner:
            self._run.types.add_parent(owner.name, parent.name)

    def _prefer(self, field: Field) -> None:
        if (first := self.scope.field(field.name)) and self._run.shadowing.gives_way(first, field):
            self.scope.field_maps.insert(0, {field.name: field})

    def _item(self, item: tree.Item) -> None:
        if type(item) is tree.Binding:
            self._let(item)
        elif type(item) is tree.Declaration:
            self._declare(item)
        elif type(item) is tree.Defvar:
            if field := self.scope.field(item.name.text):
                raise Failure(
                    f"'{field.name}' is already a field", item.name.pos, declared_here(field), token_only=True
                )
            define_local(self._analyser, item)
        elif isinstance(item, (tree.Assert, tree.Dump)):
            self._add(analyse_check(self._analyser, item))
        else:
            raise Silenced

    def _field(self, name: str, pos: int) -> Field:
        field = self._analyser.field_among(self.scope.field_maps, name, pos)
        if field is None:
            raise Silenced() if self.scope.is_broken else unknown_field(name, chain(*self.scope.field_maps), pos)
        return field

    def _declare(self, node: tree.Declaration) -> None:
        name, pos = node.name.text, node.name.pos
        if name == "NAME":
            raise Failure("'NAME' is reserved for the record's name", pos, token_only=True)
        if name in self.scope.variables:
            raise Failure(f"'{name}' is already a local variable", pos, token_only=True)
        self._run.ambiguous.add(name)
        try:
            new = Field(
                name, self._analyser.type(node.type), node.has_field_keyword, self._run.places.span(pos, len(name))
            )
        except Failure:
            self.scope.is_broken = True
            raise
        if name in LATER_FIELDS:
            self._prefer(new)
        field = self.scope.field(name) or self._declared.setdefault(name, new)
        if type(new.type) is BitsType and not cast(
            self._run, Const(bit_runs.unset_bits(new.type.width), new.type, pos), field.type
        ):
            raise Failure(
                f"'{name}' is already {field.type}, so it cannot be {new.type}",
                pos,
                declared_here(field),
                token_only=True,
            )
        if self._owner:  # so that the class's own value can read the field through `Class<...>`
            self._owner.table.apply(Declare(new, None, pos))
        value = self._value(node.value, field, new.type) if node.value else None
        if value and cast(self._run, value, field.type) is None:
            raise type_mismatch(field, field.type, value)
        self._add(Declare(new, value, pos))

    def _let(self, node: tree.Binding) -> None:
        if node.in_angle_brackets:
            raise Failure("a bit range here goes in braces", node.name.pos, token_only=True)
        field = self._field(node.name.text, node.name.pos)
        runs = node.pieces and distinct_runs(self._analyser, node)
        expected = (
            self._run.types.bits(bit_runs.width_of(runs)) if runs and type(field.type) is BitsType else field.type
        )
        value = self._value(node.value, None if runs else field, expected)
        self._assign(Let(field.name, runs or None, let_mode(node), value, False, node.name.pos), field)

    def _value(self, node: tree.Value, whole_field: Field | None, expected: Type) -> Expr:
        value = self._analyser.value(node, expected)
        if type(value) is Variable and whole_field and value.name == whole_field.name:
            raise Failure(f"field '{value.name}' cannot be set to itself", value.pos)
        return value

    def _assign(self, item: Let, field: Field) -> None:
        if type(item.value) is not Const or item.value.type is not field.type or item.runs or item.mode:
            value = checked_value(self._run, field, item)
            item = item.of(value if self._owner else exact_input(self._run, value))
        self._add(item)


def exact_input(run: Run, value: Expr) -> Expr:
    """A plan trusts the type of an input, so a value that may not be exactly of its type is converted first."""
    return adapted(run, value, value.type) if value.type and type(value) is not Const and is_loose(value) else value


def let_mode(node: tree.Binding) -> Literal["append", "prepend"] | None:
    if node.mode is None:
        return None
    if node.mode.text not in ("append", "prepend"):
        help = suggest(node.mode.text, ("append", "prepend"))
        raise Failure(
            f"expected '=' after '{node.mode.text}', found '{node.name.text}'",
            node.name.pos,
            help=help,
            token_only=True,
        )
    return "append" if node.mode.text == "append" else "prepend"


def distinct_runs(analyser: Analyser, node: tree.Binding) -> bit_runs.Runs:
    runs = analyser.runs(node.pieces or [])
    for (low, width), (next_low, _) in pairwise(sorted(runs)):
        if next_low < low + width:
            raise Failure(f"this sets bit {next_low} of '{node.name.text}' twice", node.name.pos)
    return runs


def define_local(analyser: Analyser, node: tree.Defvar) -> None:
    """A `defvar` names an expression, which each use shares."""
    if node.name.text in analyser.scope.variables:
        raise Failure(f"'{node.name.text}' is already a local variable", node.name.pos, token_only=True)
    try:
        analyser.define(node.name, analyser.value(node.value))
    except Failure:
        analyser.define(node.name, Operation("failed", None, (), node.pos))
        raise


def analyse_check(analyser: Analyser, node: tree.Assert | tree.Dump) -> Check:
    if isinstance(node, tree.Dump):
        return Check(None, analyser.value(node.message), node.pos)
    return Check(analyser.value(node.condition), analyser.value(node.message), node.condition.pos)
