"""`Class<...>` as a value: an anonymous record, made once for each choice of arguments."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

from tdgen.base.diagnostics import Note
from tdgen.evaluate.casts import lift
from tdgen.evaluate.compile.environments import NOTHING_DEFERRED, Deferred
from tdgen.evaluate.conversions import brief, is_concrete
from tdgen.evaluate.expand.builder import Builder, Def
from tdgen.evaluate.expand.classes import Class
from tdgen.evaluate.expand.items import Inherit
from tdgen.evaluate.expand.record_bodies import RecordBody
from tdgen.evaluate.expressions import Expr, Frame, Variable
from tdgen.evaluate.failures import Failure
from tdgen.evaluate.type_rules import holds_text
from tdgen.records import Record
from tdgen.records.strings import code_marks


class ClassCall:
    """A class with one choice of which arguments are given. Equal arguments give the same record."""

    def __init__(self, builder: Builder, parent: Class, keys: tuple[str, ...]) -> None:
        self.name = parent.name
        self.records: dict[tuple[Any, ...], Record] = {}
        """By their arguments, paired with the code marks of any that are text."""
        types = {parameter.key: parameter.type for parameter in parent.parameters.values()}
        self._types = {key: types[key] for key in keys}
        texts = [index for index, key in enumerate(keys) if holds_text(types[key])]
        self.texts = itemgetter(*texts) if texts else None
        self._builder = builder
        self._parent = parent
        self._keys = keys
        self._body: RecordBody | None = None
        self._places: dict[int, Def] = {}

    @property
    def labels(self) -> list[str]:
        """How LLVM shows the arguments of an unresolved call."""
        positional = [parameter.key for parameter in self._parent.parameters.values()]
        return [str(index) if key == positional[index] else f'"{key}"' for index, key in enumerate(self._keys)]

    def instantiate(self, values: tuple[Any, ...], pos: int, are_concrete: bool = True) -> Record:
        key = (values, code_marks(self.texts(values))) if self.texts else values
        if record := self.records.get(key):
            return record
        builder, run = self._builder, self._builder.run
        if builder.depth >= run.limits.recursion:
            failure = run.past_limit("recursion", pos)
            failure.message = f"'{self.name}' may recurse without end: {failure.message}"
            raise failure
        statement = self._places.get(pos) or self._statement(pos)
        builder.depth += 1
        try:
            plan = builder.plan(statement.body, builder.nowhere)
            record = builder.begin(None, statement, plan, None)
            record._source = values
            frame = plan.constants.copy()
            frame.update(zip(self._keys, values, strict=False))
            deferred = NOTHING_DEFERRED if are_concrete else self._defer(frame, pos)
            builder.finish(record, plan, frame, deferred, builder.nowhere, False)
        except Failure as failure:
            if record:
                del run.defs[record.name]
            if len(failure.notes) < 100:
                call = f"{self.name}<{', '.join(map(brief, values))}>"
                failure.notes.append(Note(f"in {call}, instantiated here", statement.span))
            raise
        finally:
            builder.depth -= 1
        self.records[key] = record
        return record

    def _statement(self, pos: int) -> Def:
        if self._body is None:
            arguments: dict[str, Expr] = {key: Variable(key, type, pos) for key, type in self._types.items()}
            self._body = self._builder.body([Inherit(self._parent, arguments, pos)])
        span = self._builder.run.places.span(pos, len(self.name))
        return self._places.setdefault(pos, Def(None, self._body, span, pos))

    def _defer(self, frame: Frame, pos: int) -> dict[str, Deferred]:
        """Takes the unresolved arguments out of a frame."""
        run, nowhere = self._builder.run, self._builder.nowhere.inputs
        unresolved = [key for key in self._keys if not is_concrete(frame[key])]
        return {key: Deferred(lift(run, frame.pop(key), None, pos), nowhere) for key in unresolved}
