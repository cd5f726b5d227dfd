"""Finding and reading the templates in a user's folders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path

from jinja2 import BaseLoader, Environment, TemplateNotFound
from jinja2.loaders import split_template_path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.providers import DISK, Provider
from tdgen.base.source import SourceFile

BUILT_IN_PREFIX = "tdgen/"
SUFFIXES = (".jinja", ".jinja2", ".j2")


class TemplateFolders(BaseLoader):
    """Looks in each folder in turn, and then among tdgen's own, which `tdgen/NAME` always names."""

    def __init__(self, folders: Sequence[Path], limits: Limits, provider: Provider) -> None:
        self._provider = provider
        self._folders = folders
        self._built_in = Path(str(resources.files("tdgen.templates")))
        self._limits = limits
        self.files: dict[str, SourceFile] = {}
        """Each that was read, by its path."""

    def outputs(self) -> dict[str, str]:
        """The name of each file to write, and that of its template."""
        found: dict[str, str] = {}
        for folder in self._folders:
            if not self._provider.is_dir(folder):
                raise TdgenError([error(f"there is no folder of templates '{folder}'", None)])
            names = sorted(self._template_names(folder), key=Path)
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
            provider = DISK if folder is self._built_in else self._provider
            if provider.is_file(path := folder.joinpath(*steps)):
                file = self.files[str(path)] = provider.read(path, self._limits, is_td=False)
                return file.text, file.name, None
        raise TemplateNotFound(template)

    def _template_names(self, folder: Path) -> Iterator[str]:
        inner, others = ([name for name in names if name[0] != "."] for names in self._provider.names_in(folder))
        yield from (name for name in others if name.endswith(SUFFIXES) and self._provider.is_file(folder / name))
        yield from (f"{name}/{rest}" for name in inner for rest in self._template_names(folder / name))


def _writes_a_file(name: str) -> bool:
    """One leading underscore marks a file or folder of parts. Two do not, for the sake of `__init__.py`."""
    return not any(part.startswith("_") and not part.startswith("__") for part in name.split("/"))
