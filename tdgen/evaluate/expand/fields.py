"""The fields of a class or a record with its parents flattened in: a table from each to its value or formula.

Inheriting and `let` only replace entries, and nothing reads a field until the table is done. That is late binding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from tdgen.base.diagnostics import Note
from tdgen.base.wording import suggest
from tdgen.evaluate import bit_runs
from tdgen.evaluate.casts import cast, constant, described, for_field, from_bits
from tdgen.evaluate.compile.substitution import replaced
from tdgen.evaluate.expand.items import Capture, Check, Declare, Inherit, Item, Let
from tdgen.evaluate.expressions import Const, Expr, Variable, as_bits
from tdgen.evaluate.failures import Failure, Silenced, declared_here
from tdgen.evaluate.operators.folding import fold
from tdgen.evaluate.run import Run
from tdgen.evaluate.shadowing import LATER_FIELDS
from tdgen.records import DAG, STRING, UNSET, BitsType, Field, ListType, Type

if TYPE_CHECKING:
    from tdgen.evaluate.expand.classes import Class


class FieldTable:
    """`values` has every field, in order; for one that is in `formulas` too, its entry there means nothing.

    `arguments` holds the template arguments of the classes, each after those that it reads. All of them are early.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.fields: dict[str, Field] = {}
        self.values: dict[str, Any] = {}
        self.formulas: dict[str, Expr] = {}
        self.arguments: dict[str, Expr] = {}
        self.checks: tuple[Check, ...] = ()
        self.parents: tuple[str, ...] = ()
        self.classes: tuple[str, ...] = ()
        self.is_broken = False
        """An error left it incomplete, so records made from it would only repeat that error."""
        self._owns_fields = False

    def apply(self, item: Item) -> None:
        if type(item) is Let:
            self._assign(item)
        elif type(item) is Inherit:
            self._inherit(item)
        elif type(item) is Declare:
            self._declare(item)
        elif type(item) is Check:
            self.run.spend(len(self.checks) // 8, item.pos)
            self.checks += (item,)
        elif type(item) is Capture:
            self._capture(item.variable)

    def expression(self, name: str, pos: int) -> Expr:
        return self.formulas.get(name) or constant(self.run, self.values[name], self.fields[name].type, pos)

    def _set(self, field: Field, value: Expr) -> None:
        converted = for_field(self.run, value, field.type)
        if converted is None:
            raise type_mismatch(field, field.type, value)
        if type(converted) is Const:
            self.values[field.name] = converted.value
            self.formulas.pop(field.name, None)
        else:
            self.formulas[field.name] = converted

    def _declare(self, item: Declare) -> None:
        name = item.field.name
        if name not in self.fields or self.run.shadowing.gives_way(self.fields[name], item.field):
            if not self._owns_fields:  # until now it was a parent's, which lets many records share a layout
                self.fields, self._owns_fields = self.fields.copy(), True
            self.fields[name], self.values[name] = item.field, UNSET
        self._set(self.fields[name], item.value or Const(UNSET, None, item.pos))

    def _assign(self, item: Let) -> None:
        field = self.fields.get(item.name)
        if field is None:
            raise Silenced() if self.is_broken else unknown_field(item.name, self.fields, item.pos)
        value = checked_value(self.run, field, item)
        if item.runs:
            current = as_bits(self.expression(item.name, item.pos))
            self.run.spend((len(current.holes) + len(item.runs)) * 20, item.pos)
            new = bit_runs.unset_bits(bit_runs.width_of(item.runs)) if value.type is None else as_bits(value)
            value = from_bits(self.run, bit_runs.splice(current, item.runs, new), value.pos)
        elif item.mode:
            value = fold(self.run, item.mode, field.type, (self.expression(item.name, item.pos), value), value.pos)
        self._set(field, value)

    def _inherit(self, item: Inherit) -> None:
        parent, base = item.parent, item.parent.table
        if parent.name in self.classes:
            raise Failure(f"'{parent.name}' is already a parent", item.pos, token_only=True)
        if len(self.classes) + len(base.classes) > self.run.limits.recursion:
            raise self.run.past_limit("recursion", item.pos)
        self.run.spend(4 * (len(self.fields) + len(base.fields) + len(base.arguments) + len(base.checks)), item.pos)
        formulas, checks = self._bind_arguments(parent, item.arguments)
        clashes = self.fields.keys() & base.fields.keys() if self.fields else set()
        kept = self._settle_later_fields(clashes & LATER_FIELDS, base, item.pos) if clashes else {}
        if not self.fields:
            self.fields, self._owns_fields = base.fields, False
        elif len(clashes) < len(base.fields):
            self.fields, self._owns_fields = self.fields | base.fields | self.fields, True  # the first type stays
        for name in self.formulas.keys() & clashes:
            del self.formulas[name]
        self.values.update(base.values)
        self.formulas.update(formulas)
        if formulas is not base.formulas:
            self._refit({name: each for name, each in formulas.items() if name not in kept}, base.formulas)
        for name, value in kept.items():
            self._set(self.fields[name], value)
        for name in clashes:
            if self.fields[name].type is not base.fields[name].type and name not in kept:
                self._retype(self.fields[name], base.fields[name], item.pos)
        self.checks += checks
        self.parents += (parent.name,)
        self.classes += (*base.classes, parent.name)
        self.is_broken |= base.is_broken

    def _settle_later_fields(self, names: set[str], base: FieldTable, pos: int) -> dict[str, Expr]:
        """Where a new parent has a field too, the file's wins over the prelude's. Returns the values to keep."""
        gives_way = self.run.shadowing.gives_way
        if taken := {name: base.fields[name] for name in names if gives_way(self.fields[name], base.fields[name])}:
            self.fields, self._owns_fields = self.fields | taken, True
        return {name: self.expression(name, pos) for name in names if gives_way(base.fields[name], self.fields[name])}

    def _retype(self, first: Field, second: Field, pos: int) -> None:
        value = self.formulas.get(first.name) or constant(self.run, self.values[first.name], second.type, pos)
        if cast(self.run, value, first.type) is None:
            message = f"field '{first.name}' is inherited both as {first.type} and as {second.type}"
            notes = [Note(f"declared as {field.type} here", field.span) for field in (first, second)]
            raise Failure(message, pos, *notes, token_only=True)
        self._set(first, value)

    def _bind_arguments(
        self, parent: Class, arguments: Mapping[str, Expr]
    ) -> tuple[dict[str, Expr], tuple[Check, ...]]:
        """Takes in the arguments that a parent brings, and returns its formulas and checks as they now read."""
        base = parent.table
        incoming = {**parent.bound(arguments), **base.arguments}
        shared = set(self.classes).intersection(base.classes) if self.classes else ()
        if not shared and not any(value.late for value in arguments.values()):
            self.arguments.update(incoming)
            return base.formulas, base.checks
        replacements: dict[str, Expr] = {}
        substitute = partial(replaced, self.run, replacements=replacements)
        for name, value in incoming.items():
            value = substitute(value)
            if value.late:
                replacements[name] = value
            elif name.partition(":")[0] in shared:  # a class reached by two paths has two sets of arguments
                renamed = f"{name}'{parent.name}"
                self.arguments[renamed], replacements[name] = value, Variable(renamed, value.type, value.pos)
            else:
                self.arguments[name] = value
        return {name: substitute(value) for name, value in base.formulas.items()}, _rewritten(base.checks, substitute)

    def _refit(self, new: Mapping[str, Expr], old: Mapping[str, Expr]) -> None:
        for name, value in new.items():
            if value is not old[name]:
                self._set(self.fields[name], value)

    def _capture(self, variable: Variable) -> None:
        if variable.field in self.fields:
            substitute, old = partial(replaced, self.run, replacements={variable.field: variable}), self.formulas.copy()
            self._refit({name: substitute(value) for name, value in old.items()}, old)
            self.checks = _rewritten(self.checks, substitute)


def _rewritten(checks: tuple[Check, ...], substitute: Callable[[Expr], Expr]) -> tuple[Check, ...]:
    return tuple(Check(c.condition and substitute(c.condition), substitute(c.message), c.pos) for c in checks)


def checked_value(run: Run, field: Field, item: Let) -> Expr:
    """The value of a `let`, converted to what it sets."""
    wanted = field.type
    if item.runs:
        if type(wanted) is not BitsType:
            raise Failure(
                f"'{field.name}' is {wanted}, so it has no bits to set", item.pos, declared_here(field), token_only=True
            )
        if (highest := max([low + width for low, width in item.runs]) - 1) >= wanted.width:
            raise Failure(f"'{field.name}' is {wanted}, so it has no bit {highest}", item.pos, declared_here(field))
        wanted = run.types.bits(bit_runs.width_of(item.runs))
    elif item.mode and wanted is not STRING and wanted is not DAG and type(wanted) is not ListType:
        message = f"'let {item.mode}' needs a list, string or dag, but '{field.name}' is {wanted}"
        raise Failure(message, item.pos, declared_here(field), token_only=True)
    converted = cast(run, item.value, wanted)
    if converted is None:
        raise type_mismatch(field, wanted, item.value)
    return converted


def type_mismatch(field: Field, wanted: Type, value: Expr) -> Failure:
    target = f"field '{field.name}' is" if wanted is field.type else f"these bits of '{field.name}' take"
    return Failure(f"{target} {wanted}, but {described(value)}", value.pos, declared_here(field))


def unknown_field(name: str, fields: Iterable[str], pos: int) -> Failure:
    help = (
        suggest(name, fields) or "'let' sets a field that exists; declare a new one with its type, as in `int x = 1;`"
    )
    return Failure(f"there is no field named '{name}' to set", pos, help=help, token_only=True)
