"""The stages of the main job, in order: read, model, render. `tdgen.emit.writer` stores the result."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tdgen.diagnostics import Diagnostic, Severity, TdgenError, error
from tdgen.emit.literals import identifier
from tdgen.emit.output import Output
from tdgen.emit.render import Renderer
from tdgen.evaluate import ReadOptions, read_roots
from tdgen.model.build import Model, build_model
from tdgen.records import RecordSet


@dataclass(frozen=True, slots=True)
class Generated:
    """`diagnostics` has the warnings and notes."""

    output: Output
    diagnostics: tuple[Diagnostic, ...]


def generate(path: Path, options: ReadOptions, *, standalone: bool = False) -> Generated:
    """The packages of a `.td` file, or of each root in a folder. Nothing is written."""
    renderer = Renderer(standalone=standalone)
    packages: dict[str, dict[str, str]] = {}
    roots: dict[str, Path] = {}
    diagnostics: list[Diagnostic] = []
    with _collecting(diagnostics):
        for records in read_roots(path, options):
            diagnostics += records.diagnostics
            with _collecting(diagnostics):
                model = _model(records)
                diagnostics += model.selection.warnings
                packages[_claim_package(records.path, roots)] = renderer.package(model)
    if any(diagnostic.severity is Severity.ERROR for diagnostic in diagnostics):
        raise TdgenError(diagnostics)
    return Generated(Output(packages, complete=path.is_dir()), tuple(diagnostics))


@contextmanager
def _collecting(diagnostics: list[Diagnostic]) -> Iterator[None]:
    """Notes a failure and goes on, so that one root's errors do not hide another's."""
    try:
        yield
    except TdgenError as failure:
        diagnostics += failure.diagnostics


def _model(records: RecordSet) -> Model:
    model = build_model(records)
    if model.is_empty:
        message = f"'{records.path}' defines no instruction, register or table, so there is nothing to generate"
        help = 'derive your defs from the classes in "tdgen/target.td", or see the records with --dump-json'
        raise TdgenError([error(message, None, help=help)])
    return model


def _claim_package(root: Path, roots: dict[str, Path]) -> str:
    name = identifier(root.stem.lower())
    first = roots.setdefault(name, root)
    if first != root:
        raise TdgenError([error(f"'{first}' and '{root}' would both become the package '{name}'", None)])
    return name
