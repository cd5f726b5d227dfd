"""Reads root files: lexes, parses and evaluates each into its own records."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Severity, TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.evaluator import Evaluator
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.run import Run
from tdgen.records import RecordSet
from tdgen.syntax.preprocessor import Preprocessor
from tdgen.syntax.program import Program, Trees

_FRAMES_PER_LEVEL = 12


@dataclass(frozen=True, slots=True)
class Evaluation:
    """How far the reading of one root got."""

    options: ReadOptions
    records: RecordSet
    """Without those that an error cost. Its diagnostics have the errors too."""
    files: Mapping[Path, SourceFile]
    sought: Sequence[Path]
    """Each path at which a file was looked for. A change to any other cannot matter."""
    program: Program
    evaluator: Evaluator

    @property
    def has_errors(self) -> bool:
        return any(each.severity is Severity.ERROR for each in self.records.diagnostics)

    def result(self) -> RecordSet:
        """Raises `TdgenError` with every error found."""
        if self.has_errors:
            raise TdgenError(self.records.diagnostics)
        return self.records


def read_file(path: Path, options: ReadOptions) -> RecordSet:
    """The records of one root file. Raises `TdgenError` with every error found."""
    return evaluate_root(path, options).result()


def read_text(file: SourceFile, options: ReadOptions) -> RecordSet:
    return evaluate_root(file, options).result()


def evaluate_root(root: Path | SourceFile, options: ReadOptions, index: Index | None = None) -> Evaluation:
    """Only with an `index` to fill does the result keep its trees."""
    path, limits = root if isinstance(root, Path) else Path(root.name), options.limits
    preprocessor = Preprocessor(options.provider, options.folders(path), options.defines, limits)
    diagnostics, program = preprocessor.diagnostics, Program(is_whole=False)
    with evaluation_settings(limits):
        try:
            file = options.provider.read(root, limits) if isinstance(root, Path) else root
            program = (options.trees or Trees()).program(preprocessor.read(file), limits, options.progress)
        except TdgenError as failure:
            diagnostics += failure.diagnostics
        diagnostics += program.errors
        if index is None:
            program.files.clear()
        evaluator = Evaluator(Run(options, program.places, diagnostics, options.folders(path)), index)
        try:
            evaluator.read(program.statements)
        except TdgenError as failure:
            diagnostics += failure.diagnostics
            program.is_whole = False
        for pos, message, help in dict.fromkeys(program.old_syntax) if options.lint else ():
            evaluator.run.warn(message, pos, "old-syntax", help=help)
    sought = [path, *preprocessor.sought]
    return Evaluation(options, evaluator.records(path), preprocessor.files, sought, program, evaluator)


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
