"""Reads root files: lexes, parses and evaluates each into its own records."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.evaluator import Evaluator
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.run import Run
from tdgen.records import RecordSet
from tdgen.syntax.preprocessor import Preprocessor
from tdgen.syntax.program import Trees

_FRAMES_PER_LEVEL = 12


@dataclass(slots=True)
class Evaluation:
    """How far the reading of one root got."""

    diagnostics: list[Diagnostic]
    sought: list[Path]
    """Each path at which a file was looked for. A change to any other cannot matter."""
    records: RecordSet | None = None
    """Without those that an error cost; None if one ended the run."""
    evaluator: Evaluator | None = None

    def result(self) -> RecordSet:
        """Raises `TdgenError` with every error found."""
        if self.records is None or any(each.severity is Severity.ERROR for each in self.diagnostics):
            raise TdgenError(self.diagnostics)
        return self.records


def read_file(path: Path, options: ReadOptions) -> RecordSet:
    """The records of one root file. Raises `TdgenError` with every error found."""
    return read_text(options.provider.read(path, options.limits), options)


def read_text(file: SourceFile, options: ReadOptions) -> RecordSet:
    return evaluate_root(file, options).result()


def evaluate_root(file: SourceFile, options: ReadOptions, index: Index | None = None) -> Evaluation:
    path, limits = Path(file.name), options.limits
    preprocessor = Preprocessor(options.provider, options.folders(path), options.defines, limits)
    evaluation = Evaluation(preprocessor.diagnostics, preprocessor.sought)
    try:
        with evaluation_settings(limits):
            program = (options.trees or Trees()).program(preprocessor.read(file), limits, options.progress)
            evaluation.diagnostics += program.errors
            run = Run(options, program.places, evaluation.diagnostics, options.folders(path))
            evaluation.evaluator = evaluator = Evaluator(run, index)
            evaluator.read(program.statements)
            for pos, message, help in dict.fromkeys(program.old_syntax) if options.lint else ():
                run.warn(message, pos, "old-syntax", help=help)
    except TdgenError as failure:
        evaluation.diagnostics += failure.diagnostics
        return evaluation
    evaluation.records = evaluator.records(path)
    return evaluation


@contextmanager
def evaluation_settings(limits: Limits) -> Iterator[None]:
    """Pauses the cycle collector, which would spend seconds on a large target, and makes room for deep recursion."""
    was_collecting, depth = gc.isenabled(), sys.getrecursionlimit()
    gc.disable()
    sys.setrecursionlimit(max(depth, min((limits.recursion + limits.nesting) * _FRAMES_PER_LEVEL, 2**30)))
    try:
        yield
    finally:
        sys.setrecursionlimit(depth)
        if was_collecting:
            gc.enable()
