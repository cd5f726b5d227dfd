"""Laying out one root's package with the templates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.emit.assembly import assembly_variables
from tdgen.emit.folding import folded_parts
from tdgen.emit.literals import arguments, comment, literal
from tdgen.emit.output import HEADER
from tdgen.emit.rows import feature_rows
from tdgen.emit.tables import table_rows
from tdgen.emit.variables import encoding_variables, instruction_variables, register_variables, selection_variables
from tdgen.model.model import Model
from tdgen.model.reading import first_errors
from tdgen.runtime import FORMAT

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

# Each module of a package, and what makes the variables of its template, `MODULE.py.jinja`, given the skipped parts.
_MODULES: Mapping[str, Callable[[Model, frozenset[str]], Mapping[str, object]]] = {
    "assembly": lambda model, _: assembly_variables(model),
    "encodings": lambda model, _: encoding_variables(model),
    "features": lambda model, _: feature_rows(model.target),
    "instructions": lambda model, skip: instruction_variables(model, infer="selection" not in skip),
    "registers": lambda model, _: register_variables(model),
    "selection": lambda model, _: selection_variables(model),
    "tables": lambda model, _: table_rows(model),
}
PARTS = tuple(_MODULES)
"""The modules of a package, any of which can be skipped."""
BUILT_IN_FILES = tuple(f"{module}.py" for module in ("__init__", *PARTS))


def built_in_variables(file: str, model: Model, skip: frozenset[str] = frozenset()) -> Mapping[str, object]:
    """Those of the template that writes one of `BUILT_IN_FILES`. Any other file has none, nor has a skipped one."""
    module = file.removesuffix(".py")
    if file == "__init__.py":
        modules = tuple([part for part in PARTS if part not in skip])
        return {"format": FORMAT, "modules": modules, "skipped": tuple([part for part in PARTS if part in skip])}
    return _MODULES[module](model, skip) if file in BUILT_IN_FILES and module not in skip else {}


class _TooLargeError(Exception):
    pass


class Renderer:
    def __init__(self, *, standalone: bool = False) -> None:
        self._standalone = standalone
        self._environment = Environment(
            loader=PackageLoader("tdgen.templates", "."),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            optimized=False,  # There are no constants to fold, and looking for some takes time.
            auto_reload=False,
        )
        self._room = 0
        self._environment.filters.update(literal=self._counted_literal, comment=comment, arguments=arguments)
        self.runtime = self._environment.globals["runtime"] = ".runtime" if standalone else "tdgen.runtime"

    def package(self, model: Model, skip: frozenset[str] = frozenset()) -> dict[str, str]:
        """The text of each file of the package, by its path inside it. The `PARTS` in `skip` are never computed.

        Raises with the errors of every part that is broken.
        """
        self._room = model.records.limits.output_size
        files = {}
        broken: dict[Diagnostic, list[str]] = {}
        # Selection goes first: should it fail, the instructions can be written without it.
        for part in sorted(PARTS, key=lambda part: part != "selection"):
            try:
                files[f"{part}.py"] = self._module(part, model, skip)
            except TdgenError as failure:
                skip |= {part}
                for diagnostic in failure.diagnostics:
                    broken.setdefault(diagnostic, []).append(part)
        if broken:
            limits = model.records.limits
            raise TdgenError(first_errors(_with_help(broken, limits.message("errors")), limits))
        files["__init__.py"] = self._module("__init__", model, skip)
        if self._standalone:
            from importlib import resources  # Slow to import.

            files.update(_sources(resources.files("tdgen.runtime"), "runtime"))
        return files

    def _module(self, module: str, model: Model, skip: frozenset[str]) -> str:
        if module in skip:
            return HEADER + self._environment.get_template("_skipped.jinja").render(module=module)
        pieces = self._environment.get_template(f"{module}.py.jinja").generate(
            built_in_variables(f"{module}.py", model, skip)
        )
        room = self._room
        try:
            return "".join([HEADER, *folded_parts(pieces)])
        except _TooLargeError:
            self._room = room
            message = f"with {module}.py there are {model.records.limits.message('output_size')}"
            raise TdgenError([error(message, None)]) from None

    def _counted_literal(self, value: object) -> str:
        text = literal(value)
        self._room -= len(text)
        if self._room < 0:
            raise _TooLargeError
        return text


def _with_help(broken: Mapping[Diagnostic, list[str]], too_many: str) -> Iterator[Diagnostic]:
    """The first of the errors that break the same parts says how to do without them."""
    told: list[list[str]] = []
    for diagnostic, parts in broken.items():
        if parts in told or diagnostic.message == too_many:
            yield diagnostic
        else:
            told.append(parts)
            advice = f"to write the other tables all the same, use {' '.join(f'--skip {p}' for p in sorted(parts))}"
            yield replace(diagnostic, help=f"{diagnostic.help} ({advice})" if diagnostic.help else advice)


def _sources(folder: Traversable, path: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _sources(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", HEADER + entry.read_text(encoding="utf-8")
