"""Makes records: finds the shape, runs its steps, and falls back to the slow path for what they leave."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tdgen.base.diagnostics import Diagnostic, Note, Severity
from tdgen.base.source import Span
from tdgen.evaluate.closures import compiled
from tdgen.evaluate.conversions import brief, is_concrete, to_int
from tdgen.evaluate.drafts import Draft
from tdgen.evaluate.edits import Check, Edit, Inherit
from tdgen.evaluate.environments import Deferred, Environment
from tdgen.evaluate.expressions import RECORD_NAME, Const, Expr, Frame, Variable, as_value
from tdgen.evaluate.failures import CANNOT_FINISH, Failure, LimitPassed, Silenced, Stuck
from tdgen.evaluate.folding import lift
from tdgen.evaluate.operators import defined_here
from tdgen.evaluate.recipes import Recipe
from tdgen.evaluate.run import Run
from tdgen.evaluate.shapes import Shape
from tdgen.evaluate.slow_path import SlowPath, explain, is_resolved, stored_value
from tdgen.evaluate.templates import Class
from tdgen.evaluate.type_rules import is_a
from tdgen.records import Origin, Record
from tdgen.records.record import Layout, numbered_name
from tdgen.records.text import record_text

_PROGRESS_EVERY = 1024


@dataclass(slots=True)
class Surroundings:
    """What the `defm`s around a def add to its records: their recipes, innermost first, and those recipes' inputs."""

    key: int
    recipes: tuple[Recipe, ...]
    inputs: Environment


class Builder:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.order = 0
        self.nowhere = Surroundings(-1, (), Environment(run))
        self._keys: dict[Hashable, int] = {}
        self._shapes: dict[tuple[int, int], Shape] = {}
        self._layouts: dict[tuple[int, tuple[str, ...]], Layout] = {}
        self._partial_layouts: dict[tuple[Layout, tuple[str, ...]], Layout] = {}
        self._calls: dict[tuple[Class, int, tuple[str, ...]], ClassCall] = {}
        self.depth = 0
        self.misfits: tuple[Note, ...] = ()
        """The arguments of the wrong class that the `defm`s being expanded were given."""

    def recipe(self, edits: Iterable[Edit]) -> Recipe:
        return Recipe(tuple(edits), self._keys, self.run.places)

    def call(self, parent: Class, keys: tuple[str, ...]) -> ClassCall:
        key = parent, parent.version, keys
        return self._calls.get(key) or self._calls.setdefault(key, ClassCall(self, parent, keys))

    def surround(self, recipe: Recipe, environment: Environment, outer: Surroundings) -> Surroundings:
        """The surroundings inside a defm. The outer lets win, so their inputs replace those of the same name."""
        if not recipe.edits:
            return outer
        inputs = Environment(self.run)
        inputs.update(recipe.constants)
        for name, expr in recipe.inputs.items():
            if name not in outer.inputs:
                inputs.pop(name, None)
                inputs.bind(name, expr, environment)
        inputs.update(outer.inputs)
        inputs.deferred.update(outer.inputs.deferred)
        key = self._keys.setdefault((recipe.key, outer.key), len(self._keys))
        return Surroundings(key, (recipe, *outer.recipes), inputs)

    def shape(self, recipe: Recipe, around: Surroundings) -> Shape:
        shape = self._shapes.get((recipe.key, around.key))
        if shape is None:
            draft = self.draft(recipe, around)
            if draft.is_broken:
                raise Silenced
            key = id(draft.fields), draft.parents
            layout = self._layouts.get(key)
            if layout is None or len(layout.slots) != len(draft.fields) or layout.classes != draft.classes:
                layout = self._layouts[key] = Layout(draft.classes, self.run.types.record(draft.parents), draft.fields)
            shape = self._shapes[recipe.key, around.key] = Shape(draft, layout)
        return shape

    def draft(self, recipe: Recipe, around: Surroundings) -> Draft:
        draft = Draft(self.run)
        for each in (recipe, *around.recipes):
            for edit in each.shared_edits():
                draft.apply(edit)
        return draft

    def define(
        self,
        name: str | None,
        span: Span,
        recipe: Recipe,
        environment: Environment,
        around: Surroundings,
        origin: Origin | None,
        pos: int,
    ) -> Record:
        """The record of a `def`."""
        shape = self._shapes.get((recipe.key, around.key)) or self.shape(recipe, around)
        record = self.begin(name, span, shape, recipe, origin, pos)
        try:
            frame = shape.constants | recipe.constants
            frame[RECORD_NAME] = name or numbered_name(record)
            deferred = {}
            for key, expr in recipe.inputs.items():
                try:
                    frame[key] = (expr.closure or compiled(self.run, expr))(environment)
                except CANNOT_FINISH:
                    frame.pop(key, None)
                    deferred[key] = Deferred(expr, environment)
            if around.recipes:
                _add_surroundings(around.inputs, frame, deferred)
            if name is None and recipe.shown:
                record._source = tuple([frame.get(key, given) for key, given in recipe.shown.items()])
            self.finish(record, shape, frame, deferred, around)
            if self.misfits:
                self._check_classes(record, pos)
        except Failure:
            del self.run.defs[record.name]
            raise
        return record

    def _check_classes(self, record: Record, pos: int) -> None:
        for field, value in zip(record.fields.values(), record._values, strict=False):
            if type(value) is Record and not is_a(value._layout.type, field.type):
                message = f"field '{field.name}' is {field.type}, but gets {brief(value)}"
                raise Failure(message, pos, *self.misfits, token_only=True)

    def _claim(self, name: str, layout: Layout, span: Span, origin: Origin | None, pos: int) -> str:
        """The name for a record whose own is taken."""
        run, other = self.run, self.run.defs.get(name)
        while origin:
            span, origin = origin.span, origin.outer
        claimed = run.claim(name, run.shadowing.is_prelude(span.file))
        if other is None:  # a record may hide a global variable
            return claimed or name
        if claimed is None:
            raise Failure(f"a record named '{name}' already exists", pos, defined_here(other), token_only=True)
        if run.options.lint and claimed == name and other.classes != layout.classes:
            run.warn(f"this record hides the prelude's '{name}'", pos, "hides-prelude", defined_here(other))
        return claimed

    def begin(
        self, name: str | None, span: Span, shape: Shape, recipe: Recipe, origin: Origin | None, pos: int
    ) -> Record:
        """A record that has its name and no values yet, so that its own fields can refer to it."""
        run = self.run
        if name is not None and (name in run.defs or name in run.globals):
            name = self._claim(name, shape.layout, span, origin, pos)
        self.order += 1
        run.work -= shape.cost + len(recipe.inputs)
        if self.order > run.limits.records or run.work < 0:
            raise run.past_limit("work" if run.work < 0 else "records", pos)
        if self.order % _PROGRESS_EVERY == 0 and run.options.progress:
            run.options.progress(f"{self.order:,} records")
        final_name = run.anonymous_name() if name is None else str(name)
        record = run.defs[final_name] = Record(
            final_name, shape.layout, (), span, origin, self.order, name is None, recipe
        )
        if name is not final_name and name is not None:
            record._source = name
        return record

    def finish(
        self,
        record: Record,
        shape: Shape,
        frame: Frame,
        deferred: Mapping[str, Deferred],
        around: Surroundings,
        is_def: bool = True,
    ) -> None:
        values = shape.values.copy()
        unfinished = []
        for name, step in shape.arguments:
            try:
                frame[name] = step(frame)
            except CANNOT_FINISH:
                continue
        for name, slot, step in shape.steps:
            try:
                frame[name] = values[slot] = step(frame)
            except CANNOT_FINISH:
                unfinished.append(slot)
        for slot, step in shape.last_steps:
            try:
                values[slot] = step(frame)
            except CANNOT_FINISH:
                unfinished.append(slot)
        for slot, name in shape.copies:
            try:
                values[slot] = frame[name]
            except KeyError:
                unfinished.append(slot)
        if unfinished or (shape.checks and not self._checks_pass(shape.checks, frame)):
            assert isinstance(record._body, Recipe)
            self._finish_slowly(record, self.draft(record._body, around), values, unfinished, frame, deferred, is_def)
        record._values = values
        shape.siblings.append(record)

    def _checks_pass(self, checks: tuple[Check, ...], frame: Frame) -> bool:
        """False also where there is something to print, which the slow path does."""
        try:
            return all([c.condition and to_int(compiled(self.run, c.condition)(frame)) for c in checks])  # noqa: C419
        except CANNOT_FINISH:
            return False

    def _finish_slowly(
        self,
        record: Record,
        draft: Draft,
        values: list[Any],
        unfinished: list[int],
        frame: Frame,
        deferred: Mapping[str, Deferred],
        is_def: bool,
    ) -> None:
        """`draft` is made afresh from the record's own statements, so that errors point at those."""
        names = list(draft.fields)
        done = dict(zip(names, values, strict=False))
        for slot in unfinished:
            del done[names[slot]]
        slow, unresolved, failures = SlowPath(draft, frame, deferred, done), [], _Failures()
        for slot in sorted(unfinished):
            with failures:
                field, expr = draft.fields[names[slot]], slow.field(names[slot])
                values[slot] = stored_value(expr)
                if not is_resolved(values[slot]):
                    if is_def and not field.may_stay_unresolved:
                        raise explain(self.run, expr, f"field '{field.name}'", draft)
                    unresolved.append(field.name)
        failures.raise_any()
        if unresolved:
            record._layout = self._partial_layout(record._layout, tuple(unresolved))
        for check in draft.checks:
            with failures:
                perform(self.run, check, slow.resolve, draft)
        failures.raise_any()

    def _partial_layout(self, layout: Layout, unresolved: tuple[str, ...]) -> Layout:
        if (layout, unresolved) not in self._partial_layouts:
            partial = self._partial_layouts[layout, unresolved] = Layout(layout.classes, layout.type, layout.fields)
            partial.resolved_slots = {name: slot for name, slot in layout.slots.items() if name not in unresolved}
        return self._partial_layouts[layout, unresolved]


class _Failures:
    """Gathers the errors of one record. Fields that fail at the same place count as one."""

    def __init__(self) -> None:
        self._by_place: dict[int, Failure] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> bool:
        if not isinstance(failure, Failure) or isinstance(failure, LimitPassed):
            return False
        self._by_place.setdefault(failure.pos, failure)
        return True

    def raise_any(self) -> None:
        if self._by_place:
            first, *others = self._by_place.values()
            first.others += others
            raise first


def _add_surroundings(inputs: Environment, frame: Frame, deferred: dict[str, Deferred]) -> None:
    frame.update(inputs)
    for name in deferred.keys() & inputs.keys() if deferred else ():
        del deferred[name]
    for name, later in inputs.deferred.items():
        try:
            frame[name] = later.environment.evaluate(later.expr)
            deferred.pop(name, None)
        except CANNOT_FINISH:
            frame.pop(name, None)
            deferred[name] = later


def perform(run: Run, check: Check, resolve: Callable[[Expr], Expr], draft: Draft | None = None) -> None:
    """Runs an `assert` or a `dump`."""
    if check.condition:
        condition = resolve(check.condition)
        if type(condition) is not Const:
            raise explain(run, condition, "the condition of this assert", draft)
        try:
            if to_int(condition.value):
                return
        except Stuck:
            raise Failure(
                f"the condition of an assert must be a number, not {brief(condition.value)}", check.pos
            ) from None
    message = as_value(resolved := resolve(check.message))
    if check.condition:
        raise Failure(f"assertion failed: {message if isinstance(message, str) else brief(message)}", check.pos)
    if type(resolved) is not Const:
        raise explain(run, resolved, "the message of this dump", draft)
    if not isinstance(message, (str, Record)):
        raise Failure(f"dump needs a string, not {brief(message)}", check.message.pos, help="pass it through !repr")
    text = message if isinstance(message, str) else record_text(message)
    run.spend(len(text) + 1000, check.pos)
    run.diagnostics.append(Diagnostic(Severity.NOTE, text, run.places.token(check.pos)))


class ClassCall:
    """`Class<...>` as a value, with one choice of which arguments are given. Equal arguments give the same record."""

    def __init__(self, builder: Builder, parent: Class, keys: tuple[str, ...]) -> None:
        self.name = parent.name
        self.records: dict[tuple[Any, ...], Record] = {}
        self._builder = builder
        self._parent = parent
        self._keys = keys
        self._recipe: Recipe | None = None
        self._spans: dict[int, Span] = {}

    @property
    def labels(self) -> list[str]:
        """How LLVM shows the arguments of an unresolved call."""
        positional = [parameter.key for parameter in self._parent.parameters.values()]
        return [str(index) if key == positional[index] else f'"{key}"' for index, key in enumerate(self._keys)]

    def instantiate(self, values: tuple[Any, ...], pos: int, are_concrete: bool = True) -> Record:
        if record := self.records.get(values):
            return record
        builder, run = self._builder, self._builder.run
        if builder.depth >= run.limits.recursion:
            failure = run.past_limit("recursion", pos)
            failure.message = f"'{self.name}' may recurse without end: {failure.message}"
            raise failure
        if self._recipe is None:
            types = {parameter.key: parameter.type for parameter in self._parent.parameters.values()}
            arguments: dict[str, Expr] = {key: Variable(key, types[key], pos) for key in self._keys}
            self._recipe = builder.recipe([Inherit(self._parent, arguments, pos)])
        span = self._spans.get(pos) or self._spans.setdefault(pos, run.places.span(pos, len(self.name)))
        builder.depth += 1
        try:
            shape = builder.shape(self._recipe, builder.nowhere)
            record = builder.begin(None, span, shape, self._recipe, None, pos)
            record._source = values
            frame = shape.constants.copy()
            frame.update(zip(self._keys, values, strict=True))
            deferred = {} if are_concrete else self._defer(frame, pos)
            builder.finish(record, shape, frame, deferred, builder.nowhere, is_def=False)
        except Failure as failure:
            if record:
                del run.defs[record.name]
            if len(failure.notes) < 100:
                failure.notes.append(Note(f"in {self.name}<{', '.join(map(brief, values))}>, instantiated here", span))
            raise
        finally:
            builder.depth -= 1
        self.records[values] = record
        return record

    def _defer(self, frame: Frame, pos: int) -> dict[str, Deferred]:
        """Takes the unresolved arguments out of a frame."""
        run, nowhere = self._builder.run, self._builder.nowhere.inputs
        unresolved = [key for key in self._keys if not is_concrete(frame[key])]
        return {key: Deferred(lift(run, frame.pop(key), None, pos), nowhere) for key in unresolved}
