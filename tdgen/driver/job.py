"""The stages of the main job, in order: read, model, render. `tdgen.emit.writer` stores the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, error, warning
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.driver.settings import Config
from tdgen.driver.workspace import Workspace
from tdgen.emit.literals import identifier
from tdgen.emit.output import Output, windows_refuses
from tdgen.emit.render import Renderer
from tdgen.evaluate.reading import evaluation_settings
from tdgen.model.model import Model


@dataclass(frozen=True, slots=True)
class Generated:
    """`inputs` has every `.td` file and user's template that was read, and `diagnostics` the warnings and notes."""

    output: Output
    inputs: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]


def render(
    config: Config, progress: Callable[[str], None] | None = None, workspace: Workspace | None = None
) -> Generated:
    """The package of each `.td` file, and of each root in a folder. Nothing is written."""
    workspace, packager = workspace or Workspace(keep=False), Packager(config)
    packages: dict[str, dict[str, str]] = {}
    roots: dict[str, Path] = {}
    inputs: list[Path] = []
    diagnostics: list[Diagnostic] = []
    with evaluation_settings(config.limits):
        for path in config.sources:
            with _collecting(diagnostics):
                for records in workspace.read(path, config.read_options(progress)):
                    diagnostics += records.diagnostics
                    inputs += [Path(file.name) for file in records.files]
                    with _collecting(diagnostics):
                        name = claim_package(records.path, roots)
                        packages[name], warnings = packager.package(Model(records))
                        diagnostics += warnings
    if any(diagnostic.severity is Severity.ERROR for diagnostic in diagnostics):
        raise TdgenError(diagnostics)
    output = Output(packages, complete=any(path.is_dir() for path in config.sources))
    return Generated(output, tuple(dict.fromkeys([*inputs, *packager.inputs])), tuple(diagnostics))


class Packager:
    """From the model of a root to the text of its package, with the project's choice of parts and its templates."""

    def __init__(self, config: Config) -> None:
        if config.templates_only and not config.templates:
            raise TdgenError([error("only your own templates are wanted, but no folder of them is given", None)])
        self._config = config
        self._skip = config.skipped_parts()
        self._renderer = Renderer(standalone=config.standalone)
        self._templates = None
        if config.templates:
            from tdgen.emit.custom import CustomTemplates  # Most runs have none, and need not load the sandbox.

            self._templates = CustomTemplates(config.templates, config.limits, self._renderer.runtime, config.provider)

    @property
    def inputs(self) -> list[Path]:
        """The user's templates that have been read."""
        return self._templates.inputs if self._templates else []

    def package(self, model: Model) -> tuple[dict[str, str], list[Diagnostic]]:
        """The text of each file by its path inside the package, and the warnings. Raises `TdgenError`."""
        config, root = self._config, model.records.path
        if not config.templates and model.is_empty:
            message = f"'{root}' defines no instruction, register or table, so there is nothing to generate"
            help = 'render the records with --templates DIR, or derive your defs from the classes in "tdgen/target.td"'
            raise TdgenError([error(message, None, help=help)])
        name, files = package_name(root), {}
        warnings: list[Diagnostic] = []
        if not (config.templates_only or model.is_empty):
            files = self._renderer.package(model, self._skip)
        if self._templates:
            files |= self._templates.package(name, model, self._skip)
        warnings += model.warnings
        if sum(map(len, files.values())) > config.limits.output_size:
            raise TdgenError([error(f"'{root}' makes {config.limits.message('output_size')}", None)])
        if name != identifier(root.stem.lower()):
            warnings.append(warning(f"the package of '{root}' is '{name}', as Windows reserves '{name[:-1]}'", None))
        if refused := next(filter(windows_refuses, files), None):
            warnings.append(warning(f"Windows cannot hold a file named '{name}/{refused}'", None))
        return files, warnings


@contextmanager
def _collecting(diagnostics: list[Diagnostic]) -> Iterator[None]:
    """Notes a failure and goes on, so that one root's errors do not hide another's."""
    try:
        yield
    except TdgenError as failure:
        diagnostics += failure.diagnostics
    except RecursionError:
        diagnostics.append(error(TOO_LONG_A_CHAIN, None))


def package_name(root: Path) -> str:
    name = identifier(root.stem.lower())
    return f"{name}_" if windows_refuses(name) else name


def claim_package(root: Path, roots: dict[str, Path]) -> str:
    name = package_name(root)
    first = roots.setdefault(name, root)
    if first != root:
        raise TdgenError([error(f"'{first}' and '{root}' would both become the package '{name}'", None)])
    return name
