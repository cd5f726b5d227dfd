"""Finds the roots that read a file, and the settings to read them with."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.base.paths import real_path
from tdgen.base.providers import DISK, Provider
from tdgen.driver.settings import PYPROJECT, Config, read_config
from tdgen.evaluate.roots import included_by, roots_of

DATABASE = "tablegen_compile_commands.yml"
_ENTRY = re.compile(r"""^\s*(filepath|includes):[ \t]*["']?(.*?)["']?[ \t]*$""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Root:
    """A root with its settings. Equal ones give the same records."""

    path: Path
    config: Config


@dataclass(frozen=True, slots=True)
class Setup:
    """What the command line gives."""

    settings: Callable[[Path | None], Config]
    """Its options, over those of a pyproject.toml."""
    database: Path | None = None

    def roots(self, file: Path, provider: Provider, complain: Callable[[TdgenError], None]) -> list[Root]:
        """Every root of the project's sources that reads the file; failing that, the likeliest around it."""
        try:
            config = self.settings(_nearest_settings(file))
        except TdgenError as failure:
            complain(failure)
            config = self.settings(None)
        options = dataclasses.replace(config.read_options(), provider=provider)
        listed = self._listed(file)
        paths = [file] if file in listed else roots_of(file, options, config.sources)
        sources = set(map(real_path, config.sources))
        configured = [path for path in paths if sources & {real_path(path), real_path(path.parent)}]
        roots = []
        for path in configured or paths[:1]:
            folders = [*config.include_dirs, *listed.get(real_path(path), ())]
            if not configured:  # A project's own roots must give the errors that its build would.
                guessed: list[Path] = []
                included_by(path, dataclasses.replace(options, include_dirs=tuple(folders)), guessed)
                folders += guessed
            absolute = tuple(dict.fromkeys(Path(os.path.abspath(folder)) for folder in folders))
            roots.append(
                Root(Path(os.path.abspath(path)), dataclasses.replace(config, include_dirs=absolute, file=None))
            )
        return roots

    def _listed(self, file: Path) -> dict[Path, list[Path]]:
        """The include folders of each root in the compilation database, which is what LLVM's build writes."""
        nearby = (folder / inner / DATABASE for folder in file.parents for inner in ("", "build"))
        database = self.database or next(filter(DISK.is_file, nearby), None)
        listed: dict[Path, list[Path]] = {}
        folders: list[Path] = []
        with suppress(TdgenError):  # It is there only once the build has been configured.
            for key, value in _ENTRY.findall(DISK.read(database, Limits()).text) if database else ():
                assert database
                if key == "filepath":
                    folders = listed.setdefault(real_path(database.parent / value), [])
                else:
                    folders += [database.parent / folder for folder in value.split(";") if folder]
        return listed


def _nearest_settings(file: Path) -> Path | None:
    nearest = next(filter(DISK.is_file, (folder / PYPROJECT for folder in file.parents)), None)
    return nearest if nearest and read_config(nearest).file else None
