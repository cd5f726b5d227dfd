"""Finds the roots that read a file, and the settings to read them with."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Mapping, Set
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
    guessed: tuple[Path, ...] = ()
    """Those of its include folders that nobody named."""
    is_configured: bool = False
    """Whether it is among the sources of a project."""


@dataclass(frozen=True, slots=True)
class Setup:
    """What the command line gives."""

    settings: Callable[[Path | None], Config]
    """Its options, over those of a pyproject.toml."""
    database: Path | None = None


class RootFinder:
    """`running` has the roots that are being served, with the files that each reads."""

    def __init__(self, setup: Setup, provider: Provider, running: Mapping[Root, Set[Path]]) -> None:
        self.failures: set[str] = set()
        self._setup = setup
        self._provider = provider
        self._running = running
        self._found: dict[Path, list[Root]] = {}

    def roots(self, file: Path) -> list[Root]:
        """Every root of the project's sources that reads the file; else one that is running; else the likeliest."""
        own = self._own(file)
        holders = [root for root, files in self._running.items() if file in files and real_path(root.path) != file]
        holders = [root for root in holders if self._provider.is_file(root.path)]
        still_roots = (now for root in holders for now in self._own(real_path(root.path)) if now.path == root.path)
        return own if own[0].is_configured else [next(still_roots, own[0])]

    def _own(self, file: Path) -> list[Root]:
        if file not in self._found:
            try:
                config = self._setup.settings(_nearest_settings(file))
            except TdgenError as failure:
                self.failures.add(str(failure))
                config = self._setup.settings(None)
            self._found[file] = self._with(file, dataclasses.replace(config, file=None))
        return self._found[file]

    def _with(self, file: Path, config: Config) -> list[Root]:
        options, listed = dataclasses.replace(config.read_options(), provider=self._provider), self._listed(file)
        paths = [file] if file in listed else roots_of(file, options, config.sources)
        paths, sources = [Path(os.path.abspath(path)) for path in paths], set(map(real_path, config.sources))
        if configured := [path for path in paths if sources & {real_path(path), real_path(path.parent)}]:
            return [Root(path, config, is_configured=True) for path in configured]  # as its build would read them
        # Folders that were guessed before stay, as a half-typed line may hide the include that needs them.
        guessed = [folder for root in self._running if root.path == paths[0] for folder in root.guessed]
        folders = *config.include_dirs, *listed.get(real_path(paths[0]), ())
        included_by(paths[0], dataclasses.replace(options, include_dirs=folders), guessed)
        return [Root(paths[0], dataclasses.replace(config, include_dirs=(*folders, *guessed)), tuple(guessed))]

    def _listed(self, file: Path) -> dict[Path, list[Path]]:
        """The include folders of each root in the compilation database, which is what LLVM's build writes."""
        nearby = (folder / inner / DATABASE for folder in file.parents for inner in ("", "build"))
        database = self._setup.database or next(filter(DISK.is_file, nearby), None)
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
