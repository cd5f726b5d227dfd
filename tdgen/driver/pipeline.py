"""The stages of the main job, in order: read, model, render. `tdgen.emit.writer` stores the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.emit.custom import CustomTemplates
from tdgen.emit.literals import identifier
from tdgen.emit.output import Output
from tdgen.emit.render import Renderer
from tdgen.evaluate import ReadOptions, read_roots
from tdgen.model.model import Model
from tdgen.records import RecordSet


@dataclass(frozen=True, slots=True)
class Generated:
    """`inputs` has every `.td` file and user's template that was read, and `diagnostics` the warnings and notes."""

    output: Output
    inputs: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]


def generate(
    sources: Path | Sequence[Path],
    options: ReadOptions,
    *,
    standalone: bool = False,
    templates: Sequence[Path] = (),
    templates_only: bool = False,
) -> Generated:
    """The package of each `.td` file, and of each root in a folder. Nothing is written."""
    paths = [sources] if isinstance(sources, Path) else sources
    if templates_only and not templates:
        raise TdgenError([error("only your own templates are wanted, but no folder of them is given", None)])
    renderer = Renderer(standalone=standalone)
    custom = CustomTemplates(templates, options.limits, renderer.runtime) if templates else None
    packages: dict[str, dict[str, str]] = {}
    roots: dict[str, Path] = {}
    inputs: list[Path] = []
    diagnostics: list[Diagnostic] = []
    for records in _read(paths, options, diagnostics):
        inputs += [Path(file.name) for file in records.files]
        with _collecting(diagnostics):
            model = Model(records)
            diagnostics += model.selection.warnings
            name = _claim_package(records.path, roots)
            packages[name] = _package(name, model, None if templates_only else renderer, custom)
    if any(diagnostic.severity is Severity.ERROR for diagnostic in diagnostics):
        raise TdgenError(diagnostics)
    inputs += custom.inputs if custom else []
    output = Output(packages, complete=any(path.is_dir() for path in paths))
    return Generated(output, tuple(dict.fromkeys(inputs)), tuple(diagnostics))


def _read(paths: Sequence[Path], options: ReadOptions, diagnostics: list[Diagnostic]) -> Iterator[RecordSet]:
    for path in paths:
        with _collecting(diagnostics):
            for records in read_roots(path, options):
                diagnostics += records.diagnostics
                yield records


@contextmanager
def _collecting(diagnostics: list[Diagnostic]) -> Iterator[None]:
    """Notes a failure and goes on, so that one root's errors do not hide another's."""
    try:
        yield
    except TdgenError as failure:
        diagnostics += failure.diagnostics
    except RecursionError:
        diagnostics.append(error(TOO_LONG_A_CHAIN, None))


def _package(name: str, model: Model, renderer: Renderer | None, custom: CustomTemplates | None) -> dict[str, str]:
    if model.is_empty and not custom:
        root = model.target.records.path
        message = f"'{root}' defines no instruction, register or table, so there is nothing to generate"
        help = 'render the records with --templates DIR, or derive your defs from the classes in "tdgen/target.td"'
        raise TdgenError([error(message, None, help=help)])
    tables = renderer.package(model) if renderer and not model.is_empty else {}
    return tables | (custom.package(name, model) if custom else {})


def _claim_package(root: Path, roots: dict[str, Path]) -> str:
    name = identifier(root.stem.lower())
    first = roots.setdefault(name, root)
    if first != root:
        raise TdgenError([error(f"'{first}' and '{root}' would both become the package '{name}'", None)])
    return name
