"""Makes records: finds the plan, runs its steps, and falls back to the slow path for what they leave."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from tdgen.base.diagnostics import Note
from tdgen.base.source import Span
from tdgen.evaluate.compile.environments import NOTHING_DEFERRED, Deferred, Environment
from tdgen.evaluate.conversions import brief, to_int, type_of
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expand.items import Item
from tdgen.evaluate.expand.plans import Plan
from tdgen.evaluate.expand.record_bodies import RecordBody
from tdgen.evaluate.expand.slow_path import SlowPath
from tdgen.evaluate.expressions import RECORD_NAME, Closure, Expr, Frame, PartialFrame
from tdgen.evaluate.failures import Failure, Silenced, Stuck, defined_here
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import ANY_RECORD, is_a, is_numeric
from tdgen.records import UNSET, Bits, ListType, Origin, Record, RecordType, Type, numbered_name
from tdgen.records.record import Layout

_T = TypeVar("_T")


@dataclass(slots=True)
class Def:
    """A statement that makes records. `name` is None if they are anonymous."""

    name: Expr | None
    body: RecordBody
    span: Span
    pos: int


class Plans(dict[int, Plan]):
    """Those for surroundings whose bodies have the same keys, by the key of a def's own body."""

    __slots__ = ("inner",)

    def __init__(self) -> None:
        self.inner: defaultdict[int, Plans] = defaultdict(Plans)
        """Those inside one more defm, by the key of its body."""


@dataclass(slots=True)
class Surroundings:
    """What the `defm`s around a def add to its records: their bodies, innermost first, and those bodies' inputs."""

    plans: Plans
    bodies: tuple[RecordBody, ...]
    inputs: Environment


class Misfit(NamedTuple):
    """An argument of the wrong type for a multiclass. It is passed on as it is, but must not end up in a field."""

    message: str
    pos: int
    declared: Note
    is_record: bool
    """Whether it is only of the wrong class, as many are in the files of LLVM 12 and older."""


class Builder:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.nowhere = Surroundings(Plans(), (), Environment(run, {}))
        self.depth = 0
        """How many records of the form `Class<...>` are being made inside one another."""
        self.misfits: tuple[Misfit, ...] = ()
        """The arguments of the wrong type that the `defm`s being expanded were given."""
        self._keys: dict[Hashable, int] = {}
        self._layouts: dict[tuple[int, tuple[str, ...]], Layout] = {}
        self._partial_layouts: dict[tuple[Layout, tuple[str, ...]], Layout] = {}

    def body(self, items: Sequence[Item]) -> RecordBody:
        return RecordBody(items, self._keys, self.run.places)

    def surround(self, body: RecordBody, environment: Environment, outer: Surroundings) -> Surroundings:
        """The surroundings inside a defm. The outer lets win, so their inputs replace those of the same name."""
        inputs = Environment(self.run, body.constants | outer.inputs.frame)
        if body.inputs:
            inputs.bind(_without(body.inputs, outer.inputs.frame), environment)
        if outer.inputs.deferred:
            for name, later in outer.inputs.deferred.items():
                inputs.defer(name, later)
        return Surroundings(outer.plans.inner[body.key], (body, *outer.bodies), inputs)

    def plan(self, body: RecordBody, around: Surroundings) -> Plan:
        plan = around.plans.get(body.key)
        if plan is None:
            table = self._table(body, around)
            if table.is_broken:
                raise Silenced
            key = id(table.fields), table.parents
            layout = self._layouts.get(key)
            if layout is None or len(layout.slots) != len(table.fields) or layout.classes != table.classes:
                layout = self._layouts[key] = Layout(table.classes, self.run.types.record(table.parents), table.fields)
            plan = around.plans[body.key] = Plan(table, layout, len(body.inputs) + len(body.constants))
        return plan

    def _table(self, body: RecordBody, around: Surroundings) -> FieldTable:
        table = FieldTable(self.run)
        for each in (body, *around.bodies):
            for item in each.shared_items():
                table.apply(item)
        return table

    def define(
        self, name: str | None, statement: Def, environment: Environment, around: Surroundings, origin: Origin | None
    ) -> Record:
        """The record of a `def`."""
        body = statement.body
        record = None
        try:
            plan = around.plans.get(body.key) or self.plan(body, around)
            record = self.begin(name, statement, plan, origin)
            frame, deferred = plan.constants | body.constants, NOTHING_DEFERRED
            if plan.reads_name:
                frame[RECORD_NAME] = numbered_name(record)
            if body.inputs:
                outside = environment.frame
                for key, closure in body.closures or body.compile(self.run):
                    try:
                        frame[key] = closure(outside)
                    except Stuck:
                        frame.pop(key, None)
                        deferred = {**deferred, key: Deferred(body.inputs[key], environment)}
                if name is None and body.first_arguments and not deferred:
                    record._source = body.first_arguments(frame)
            if around.bodies:
                frame |= around.inputs.frame
                if deferred or around.inputs.deferred:
                    deferred = _retry(around.inputs, frame, deferred)
            self.finish(record, plan, frame, deferred, around)
        except Failure as failure:
            if record:
                del self.run.defs[record.name]
            if failure.pos != statement.pos:
                failure.notes.append(Note(f"in the record '{name}'" if name else "in this record", statement.span))
            raise
        return record

    def begin(self, name: str | None, statement: Def, plan: Plan, origin: Origin | None) -> Record:
        """A record that has its name and no values yet, so that its own fields can refer to it."""
        run = self.run
        source: tuple[()] | str | None = None
        if name is None:
            name, source = next(run.anonymous_names), ()
            while name in run.defs:
                name = next(run.anonymous_names)
        else:
            if name in run.defs or name in run.globals:
                name = self._claim(name, statement, origin)
            if type(name) is not str:
                name, source = str(name), name
        order = run.order = run.order + 1
        if order > run.limits.records:
            raise run.past_limit("records", statement.pos)
        work = run.work = run.work - plan.cost
        if work < 0:
            run.allow_work(statement.pos)
        record = run.defs[name] = Record(name, plan.layout, statement.span, origin, order, statement.body, source)
        return record

    def _claim(self, name: str, statement: Def, origin: Origin | None) -> str:
        """The name for a record whose own is taken."""
        run, other, span, pos = self.run, self.run.defs.get(name), statement.span, statement.pos
        while origin:
            span, origin = origin.span, origin.outer
        claimed = run.claim(name, run.shadowing.is_prelude(span.file))
        if other is None:  # a record may hide a global variable
            return claimed or name
        if claimed is None:
            raise Failure(f"a record named '{name}' already exists", pos, defined_here(other), token_only=True)
        return claimed

    def finish(
        self,
        record: Record,
        plan: Plan,
        frame: Frame,
        deferred: Mapping[str, Deferred],
        around: Surroundings,
        is_def: bool = True,
    ) -> None:
        values = plan.values.copy()
        unfinished = []
        if deferred or plan.may_lack_inputs:
            if frame.keys() >= plan.inputs:
                plan.may_lack_inputs = plan.reads_name  # which a `Class<...>` lacks; all else is the same each time
            else:
                frame = PartialFrame(frame)
        for name, step in plan.arguments:
            try:
                frame[name] = step(frame)
            except Stuck:
                frame = frame if type(frame) is PartialFrame else PartialFrame(frame)
        for name, slot, step in plan.steps:
            try:
                frame[name] = values[slot] = step(frame)
            except Stuck:
                frame = frame if type(frame) is PartialFrame else PartialFrame(frame)
                unfinished.append(slot)
        for slot, step in plan.last_steps:
            try:
                values[slot] = step(frame)
            except Stuck:
                unfinished.append(slot)
        for slot, name in plan.copies:
            try:
                values[slot] = frame[name]
            except Stuck:
                unfinished.append(slot)
        if unfinished or (plan.conditions and not _all_hold(plan.conditions, frame)):
            assert isinstance(record._body, RecordBody)
            table = self._table(record._body, around)  # afresh from its own statements, so that errors point at those
            if unresolved := SlowPath(table, frame, deferred).finish(values, unfinished, is_def):
                record._layout = self._partial_layout(record._layout, unresolved)
        if self.misfits:
            self._check_types(record, values)
        record._values = values
        plan.siblings.append(record)

    def _partial_layout(self, layout: Layout, unresolved: tuple[str, ...]) -> Layout:
        if (layout, unresolved) not in self._partial_layouts:
            partial = self._partial_layouts[layout, unresolved] = Layout(layout.classes, layout.type, layout.fields)
            partial.resolved_slots = {name: slot for name, slot in layout.slots.items() if name not in unresolved}
        return self._partial_layouts[layout, unresolved]

    def _check_types(self, record: Record, values: list[Any]) -> None:
        for field, value in zip(record.fields.values(), values, strict=True):
            if not _is_of_kind(value, field.type):
                raise Failure(f"field '{field.name}' is {field.type}, but gets {brief(value)}", self.misfits[-1].pos)


def _all_hold(conditions: Sequence[Closure], frame: Frame) -> bool:
    try:
        for condition in conditions:
            if not to_int(condition(frame)):
                return False
    except Stuck:
        return False
    return True


def _is_of_kind(value: Any, wanted: Type) -> bool:
    """As LLVM 12 checks it, which does not look at the classes of a list's records."""
    if type(value) is tuple and type(wanted) is ListType:
        element = ANY_RECORD if type(wanted.element) is RecordType else wanted.element
        return all(_is_of_kind(item, element) for item in value)
    if isinstance(value, (int, Bits)):
        return is_numeric(wanted)
    return value is UNSET or isinstance(value, Expr) or is_a(type_of(value), wanted)


def _without(table: Mapping[str, _T], frame: Frame) -> dict[str, _T]:
    return {name: each for name, each in table.items() if name not in frame}


def _retry(inputs: Environment, frame: Frame, own: Mapping[str, Deferred]) -> dict[str, Deferred]:
    """Adds the deferred inputs of a record's surroundings to its frame, and returns all that is still deferred."""
    deferred = _without(own, inputs.frame)
    for name, later in inputs.deferred.items():
        try:
            frame[name] = later.environment.evaluate(later.expr)
            deferred.pop(name, None)
        except Stuck:
            frame.pop(name, None)
            deferred[name] = later
    return deferred
