"""Finding and reading the templates in a user's folders."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path

from jinja2 import BaseLoader, Environment, TemplateNotFound
from jinja2.loaders import split_template_path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.syntax.files import read_source

BUILT_IN_PREFIX = "tdgen/"
SUFFIXES = (".jinja", ".jinja2", ".j2")


class TemplateFolders(BaseLoader):
    """Looks in each folder in turn, and then among tdgen's own, which `tdgen/NAME` always names."""

    def __init__(self, folders: Sequence[Path], limits: Limits) -> None:
        self._folders = folders
        self._built_in = Path(str(resources.files("tdgen.templates")))
        self._limits = limits
        self.files: dict[str, SourceFile] = {}
        """Each that was read, by its path."""

    def outputs(self) -> dict[str, str]:
        """The name of each file to write, and that of its template."""
        found: dict[str, str] = {}
        for folder in self._folders:
            if not os.path.isdir(folder):
                raise TdgenError([error(f"there is no folder of templates '{folder}'", None)])
            names = list(_template_names(folder))
            if not names:
                help = "a template is named after the file that it writes, as in opcodes.h.jinja"
                raise TdgenError([error(f"there is no template in '{folder}'", None, help=help)])
            for name in filter(_writes_a_file, names):
                first = found.setdefault(name.rpartition(".")[0], name)
                if first != name and first in names:
                    raise TdgenError([error(f"'{folder / first}' and '{folder / name}' would write one file", None)])
        return dict(sorted(found.items()))

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        folders = [] if template.startswith(BUILT_IN_PREFIX) else self._folders
        steps = split_template_path(template.removeprefix(BUILT_IN_PREFIX))
        for folder in (*folders, self._built_in):
            if os.path.isfile(path := folder.joinpath(*steps)):
                file = self.files[str(path)] = read_source(path, self._limits)
                return file.text, file.name, None
        raise TemplateNotFound(template)


def _template_names(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if path.suffix in SUFFIXES and path.is_file() and not any(part.startswith(".") for part in inner.parts):
            yield inner.as_posix()


def _writes_a_file(name: str) -> bool:
    """One leading underscore marks a file or folder of parts. Two do not, for the sake of `__init__.py`."""
    return not any(part.startswith("_") and not part.startswith("__") for part in name.split("/"))
