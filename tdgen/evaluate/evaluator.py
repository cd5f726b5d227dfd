"""The way in: evaluates the statements of one root, and tries others out at a place among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice
from pathlib import Path
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.evaluate.analyse.index import Checkpoint, Index
from tdgen.evaluate.analyse.scopes import Definitions, Scope
from tdgen.evaluate.analyse.statements import Statements
from tdgen.evaluate.analyse.values import Analyser
from tdgen.evaluate.expand.builder import Builder
from tdgen.evaluate.expand.classes import Class, Templates
from tdgen.evaluate.failures import defined_here
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.run import Run
from tdgen.records import RecordSet
from tdgen.syntax.places import Places
from tdgen.syntax.tree import Statement

_T = TypeVar("_T")


class Evaluator:
    """`run` has the records and the messages so far, and `definitions` the classes and multiclasses."""

    def __init__(self, run: Run, index: Index | None = None, definitions: Definitions | None = None) -> None:
        self.run = run
        self.index = index
        self.definitions = definitions or Definitions()

    def read(self, statements: list[Statement]) -> None:
        """Empties the list as it goes, to free the trees that nobody keeps. Raises `TdgenError` if it must stop."""
        self.run.shadowing.scan(statements)
        self.run.ambiguous.update(name for _, name in self.run.shadowing.names)
        Statements(Analyser(Builder(self.run), self.definitions, self.index)).read(_used_up(statements))
        if self.run.options.lint:
            self._lint()

    def _lint(self) -> None:
        run = self.run
        for multiclass in self.definitions.multiclasses.values():
            if not multiclass.is_used:
                run.warn(f"multiclass '{multiclass.name}' is never used", multiclass.pos, "unused-multiclass")
        for name in sorted({name for _, name in run.shadowing.names}):
            own, hidden = run.defs.get(name), run.defs.get(f"tdgen.{name}")
            if own and hidden and own.classes != hidden.classes:
                message, notes = f"this record hides the prelude's '{name}'", (defined_here(hidden),)
                run.diagnostics.append(Diagnostic(Severity.WARNING, message, own.span, notes, rule="hides-prelude"))

    def records(self, path: Path) -> RecordSet:
        run = self.run
        classes, multiclasses = Templates(self.definitions.classes), Templates(self.definitions.multiclasses)
        files, diagnostics = tuple(run.places.files), tuple(run.diagnostics)
        return RecordSet(path, run.defs, classes, files, diagnostics, multiclasses, run.limits, self)

    def resume(
        self, checkpoint: Checkpoint, statements: Sequence[Statement], places: Places, options: ReadOptions
    ) -> Evaluator:
        """The outcome of some statements if they stood at a checkpoint of this finished run, which stays as it is.

        The closures that the classes have compiled belong to `run`, so that is wound back for a while. One call at a
        time may be under way.
        """
        run, finished = self.run, vars(self.run).copy()
        try:
            run.restart(options, places)
            trial = Evaluator(run, Index(), self._wind_back(checkpoint))
            analyser = Analyser(Builder(run), trial.definitions, trial.index)
            for scope, count in checkpoint.scopes:
                analyser.scope = Scope(analyser.scope)
                analyser.scope.variables = _first(scope.variables, count)
            with suppress(TdgenError):  # its cause is among the run's messages
                Statements(analyser, checkpoint.lets).read(statements)
            trial.run = copy(run)
            return trial
        finally:
            for namespace, name in run.shadowing.names - finished["shadowing"].names:
                if namespace == "value" and name in finished["defs"]:
                    finished["defs"][name].name = name
            vars(run).update(finished)

    def _wind_back(self, checkpoint: Checkpoint) -> Definitions:
        run, known = self.run, self.definitions
        run.defs, run.globals = _first(run.defs, checkpoint.defs), _first(run.globals, checkpoint.globals)
        while run.defs and next(reversed(run.defs.values())).order > checkpoint.order:  # if an earlier one was renamed
            run.defs.popitem()
        classes = _first(known.classes, checkpoint.classes)
        run.types = run.types.up_to(classes.keys())
        for name, each in classes.items():
            if each.rank > checkpoint.class_definitions:  # only declared by then
                classes[name] = Class(run, name, each.pos)
        multiclasses = _first(known.multiclasses, checkpoint.multiclasses)
        aliases = _first(known.type_aliases, checkpoint.type_aliases)
        return Definitions(classes, multiclasses, aliases, checkpoint.class_definitions, known.calls.copy())


def _first(table: Mapping[str, _T], count: int) -> dict[str, _T]:
    return dict(islice(table.items(), count))


def _used_up(statements: list[Statement]) -> Iterator[Statement]:
    statements.reverse()
    while statements:
        yield statements.pop()
