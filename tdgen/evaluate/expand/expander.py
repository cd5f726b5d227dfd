"""Runs analysed statements: loops, conditions and multiclasses unfold into one call of the builder for each def."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tdgen.evaluate.compile.environments import Deferred, Environment
from tdgen.evaluate.compile.substitution import Substitution
from tdgen.evaluate.conversions import brief, to_int
from tdgen.evaluate.expand.builder import Builder, Def, Surroundings
from tdgen.evaluate.expand.causes import explain
from tdgen.evaluate.expand.checks import perform
from tdgen.evaluate.expand.items import Check
from tdgen.evaluate.expand.multiclasses import Defm, Entry, Foreach, If, least_iterations
from tdgen.evaluate.expressions import Const, Expr, Variable, as_value
from tdgen.evaluate.failures import Failure, LimitPassed, Silenced, Stuck
from tdgen.evaluate.type_rules import is_a
from tdgen.records import Origin, Record, Type
from tdgen.records.record import origin_notes
from tdgen.records.strings import Numbered, marked, serials_of

_STATEMENT_COST = 10
_new_origin = tuple.__new__
"""Twice as quick as calling the class."""


@dataclass(slots=True)
class Defset:
    element: Type
    records: list[Record]
    pos: int


class Expander:
    def __init__(self, builder: Builder) -> None:
        self.defsets: list[Defset] = []
        self._builder = builder
        self._run = builder.run
        self._iterations = 0
        self._horizon: int | None = None
        self._outside = Environment(self._run, {})

    def run(self, entry: Entry) -> None:
        """Runs a statement that stands outside every multiclass and loop."""
        if type(entry) is Def:
            self._entries((entry,), self._outside, self._builder.nowhere, None)
            entry.body.constants.clear()  # its one record keeps the body, but only for its history
            return
        if isinstance(entry, (Defm, Foreach)) and least_iterations((entry,)) > self._run.limits.iterations:
            raise self._run.past_limit("iterations", entry.pos if isinstance(entry, Defm) else entry.values.pos)
        # LLVM unfolds such a defm before it adds any of the records, so an `if` inside does not see them.
        self._horizon = self._run.order + 1 if type(entry) is Defm else None
        self._entries((entry,), Environment(self._run, {}), self._builder.nowhere, None)

    def _entries(
        self, entries: Sequence[Entry], environment: Environment, around: Surroundings, origin: Origin | None
    ) -> None:
        for entry in entries:
            name = None
            try:
                if type(entry) is Def:
                    name = self._name(entry.name, environment) if entry.name else None
                    record = self._builder.define(name, entry, environment, around, origin)
                    if self.defsets:
                        self._collect(record, entry.pos)
                elif type(entry) is Defm:
                    self._defm(entry, environment, around, origin)
                elif type(entry) is If:
                    if chosen := self._branch(entry, environment):
                        self._entries(chosen, environment, around, origin)
                elif type(entry) is Foreach:
                    self._foreach(entry, environment, around, origin)
                elif type(entry) is Check:
                    perform(self._run, entry, partial(self._resolve, environment=environment))
            except Failure as failure:
                if type(entry) is not Def:
                    self._run.failed_prefixes.update(_name_prefixes(entry, environment))
                elif name is not None:
                    self._run.failed_names.add(name)
                failure.notes += origin_notes(origin)
                self._run.report(self._blame_misfit(failure) if self._builder.misfits else failure)

    def _blame_misfit(self, failure: Failure) -> Failure:
        """An error that follows an argument of the wrong type most likely comes of that."""
        if isinstance(failure, (Silenced, LimitPassed)):
            return failure
        misfit = self._builder.misfits[-1]
        if misfit.is_record:
            failure.notes += [self._run.note(each.message, each.pos) for each in self._builder.misfits]
            return failure
        cause = self._run.note(failure.message, failure.pos)
        return Failure(misfit.message, misfit.pos, misfit.declared, cause, *failure.notes)

    def _collect(self, record: Record, pos: int) -> None:
        for defset in self.defsets:
            if not is_a(record._layout.type, defset.element):
                note = self._run.note("the defset is declared here", defset.pos)
                message = f"'{record.label}' is not of type {defset.element}, so it cannot join the defset around it"
                raise Failure(message, pos, note, token_only=True)
            defset.records.append(record)

    def _defm(self, entry: Defm, environment: Environment, around: Surroundings, origin: Origin | None) -> None:
        name, builder = self._name(entry.name, environment), self._builder
        if entry.body:
            around = builder.surround(entry.body, environment, around)
        for call in entry.calls:
            multiclass = call.multiclass
            self._count(1, len(call.entries) + len(call.names), entry.pos)
            if multiclass.is_broken:
                self._run.failed_prefixes.add(name)
            inner = Environment(self._run, {multiclass.name_key: name})
            inner.bind(call.arguments, environment)
            if call.defaults:
                inner.bind(call.defaults, inner)
            values = tuple(inner.frame.values())
            if inner.deferred or len(values) != len(call.names):  # a default's loop leaves its variable there
                values = tuple(map(inner.shown, (multiclass.name_key, *call.arguments, *call.defaults)))
            parts = "defm", multiclass.name, call.span, call.names, values, entry.body, origin, call
            misfits = builder.misfits
            builder.misfits += call.misfits
            try:
                self._entries(call.entries, inner, around, _new_origin(Origin, parts))
            finally:
                builder.misfits = misfits

    def _branch(self, entry: If, environment: Environment) -> list[Entry]:
        run, condition = self._run, entry.condition
        run.horizon = self._horizon
        try:
            holds = self._value(condition, environment, "this condition")
            holds = holds if type(holds) is int else to_int(holds)
        except Stuck:
            raise Failure(f"a condition must be a number, not {brief(holds)}", condition.pos) from None
        finally:
            run.horizon = None
        chosen = entry.then if holds else entry.otherwise
        run.work -= len(chosen) * _STATEMENT_COST
        return chosen

    def _foreach(self, entry: Foreach, environment: Environment, around: Surroundings, origin: Origin | None) -> None:
        key, names = entry.variable.name, entry.names
        items = self._loop_values(entry.values, environment)
        self._count(len(items), len(entry.entries), entry.values.pos)
        for item in items:
            if isinstance(item, Expr):
                environment.defer(key, Deferred(item, environment))
            elif environment.deferred:
                environment.set(key, item)
            else:
                environment.frame[key] = item
            parts = "foreach", names[0], entry.span, names, (item,), None, origin, None
            self._entries(entry.entries, environment, around, _new_origin(Origin, parts))

    def _loop_values(self, expr: Expr, environment: Environment) -> Sequence[Any]:
        """The elements of a loop's list. One that has no value yet comes as an expression."""
        try:
            items = environment.evaluate(expr)
        except Stuck:
            known = environment.substituted(expr)
            if known.op == "list":
                return [item.value if type(item) is Const else item for item in known.args]
            items = self._value(expr, environment, "the list of this foreach")
        if type(items) is not tuple:
            raise Failure(f"foreach needs a list, not {brief(items)}", expr.pos)
        return items

    def _count(self, iterations: int, statements: int, pos: int) -> None:
        self._iterations += iterations
        if self._iterations > self._run.limits.iterations:
            raise self._run.past_limit("iterations", pos)
        self._run.spend(iterations * statements * _STATEMENT_COST, pos)

    def _name(self, expr: Expr, environment: Environment) -> str:
        name = expr.value if type(expr) is Const else self._value(expr, environment, "this name")
        if type(name) is str or type(name) is Numbered:
            return name
        if not isinstance(name, str):
            raise Failure(f"a record's name must be a string, not {brief(name)}", expr.pos, token_only=True)
        return marked(name, serials_of(name))

    def _value(self, expr: Expr, environment: Environment, subject: str) -> Any:
        try:
            return expr.closure(environment.frame) if expr.closure else environment.evaluate(expr)
        except Stuck:
            resolved = self._resolve(expr, environment)
            if type(resolved) is not Const:
                raise explain(self._run, resolved, subject) from None
            return as_value(resolved)

    def _resolve(self, expr: Expr, environment: Environment) -> Expr:
        return Substitution(self._run, lambda variable: None, final=True).apply(environment.substituted(expr))


def _name_prefixes(entry: Entry, environment: Environment) -> Iterator[str]:
    """How the names start of the records that a statement would have defined."""
    if isinstance(entry, (Def, Defm)) and (first := entry.name):
        while first.op == "strconcat":
            first = first.args[0]
        prefix = environment.frame.get(first.name) if isinstance(first, Variable) else as_value(first)
        yield prefix if isinstance(prefix, str) else ""
    elif isinstance(entry, (Foreach, If)):
        for inner in entry.entries if isinstance(entry, Foreach) else [*entry.then, *entry.otherwise]:
            yield from _name_prefixes(inner, environment)
