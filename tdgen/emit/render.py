"""Laying out one root's package with the templates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from importlib import resources
from importlib.resources.abc import Traversable

from jinja2 import PackageLoader, StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from tdgen.emit.literals import arguments, comment, literal
from tdgen.emit.output import HEADER
from tdgen.emit.rows import feature_rows
from tdgen.emit.shortening import encoding_variables, instruction_variables, register_variables
from tdgen.emit.tables import table_rows
from tdgen.model.model import Model
from tdgen.runtime import FORMAT

# Each module of a package, and what makes the variables of its template, `MODULE.py.jinja`.
_MODULES: Mapping[str, Callable[[Model], Mapping[str, object]]] = {
    "encodings": encoding_variables,
    "features": lambda model: feature_rows(model.target),
    "instructions": instruction_variables,
    "registers": register_variables,
    "selection": lambda model: {"selection": model.selection},
    "tables": table_rows,
}
BUILT_IN_FILES = tuple(f"{module}.py" for module in ("__init__", *_MODULES))


def built_in_variables(file: str, model: Model) -> Mapping[str, object]:
    """Those of the template that writes one of `BUILT_IN_FILES`. Any other file has none."""
    if file == "__init__.py":
        return {"format": FORMAT, "modules": tuple(_MODULES)}
    return _MODULES[file.removesuffix(".py")](model) if file in BUILT_IN_FILES else {}


class Renderer:
    def __init__(self, *, standalone: bool = False) -> None:
        self._standalone = standalone
        self._environment = SandboxedEnvironment(
            loader=PackageLoader("tdgen.templates", "."),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(literal=literal, comment=comment, arguments=arguments)
        self.runtime = self._environment.globals["runtime"] = ".runtime" if standalone else "tdgen.runtime"

    def package(self, model: Model) -> dict[str, str]:
        """The text of each file of the package, by its path inside it."""
        files = {file: self._template(file).render(built_in_variables(file, model)) for file in BUILT_IN_FILES}
        if self._standalone:
            files.update(_sources(resources.files("tdgen.runtime"), "runtime"))
        return {path: HEADER + text for path, text in files.items()}

    def _template(self, file: str) -> Template:
        return self._environment.get_template(f"{file}.jinja")


def _sources(folder: Traversable, path: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _sources(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_text(encoding="utf-8")
