"""Reads root files: lexes, parses and evaluates each into its own records."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdgen.base.diagnostics import Severity, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.run import Run
from tdgen.evaluate.statements import Statements
from tdgen.records import RecordSet
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import parse
from tdgen.syntax.preprocessor import MACRO

_FRAMES_PER_LEVEL = 12


def read_file(path: Path, options: ReadOptions) -> RecordSet:
    """The records of one root file. Raises `TdgenError` with every error found."""
    return read_text(options.provider.read(path, options.limits), options)


def read_text(file: SourceFile, options: ReadOptions) -> RecordSet:
    path = Path(file.name)
    lexer = new_lexer(path, options)
    try:
        with evaluation_settings(options.limits):
            lexer.read_root(file)
            run = Run(options, lexer.places, lexer.diagnostics, lexer.folders)
            Statements(run).read(parse(lexer))
            if options.lint:
                _lint_leftovers(run, lexer)
    except TdgenError as failure:
        raise TdgenError([*lexer.diagnostics, *failure.diagnostics]) from None
    if any(diagnostic.severity is Severity.ERROR for diagnostic in run.diagnostics):
        raise TdgenError(run.diagnostics)
    classes = {name: each.template for name, each in run.classes.items()}
    multiclasses = {name: each.template for name, each in run.multiclasses.items()}
    return RecordSet(path, run.defs, classes, tuple(run.places.files), tuple(run.diagnostics), multiclasses, run.limits)


def new_lexer(root: Path, options: ReadOptions) -> Lexer:
    for macro in options.defines:
        if not MACRO.fullmatch(macro):
            raise TdgenError([error(f"'{macro}' is not a macro name", None, help="a macro is a name, with no value")])
    return Lexer(options.provider, options.folders(root), options.defines, options.limits, options.progress)


def _lint_leftovers(run: Run, lexer: Lexer) -> None:
    for pos in lexer.stray_pastes:
        run.warn("this '#' pastes nothing, and LLVM 11 and later refuse it", pos, "old-syntax", help="remove it")
    for multiclass in run.multiclasses.values():
        if not multiclass.is_used:
            run.warn(f"multiclass '{multiclass.name}' is never used", multiclass.pos, "unused-multiclass")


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
