"""`--watch`: runs the main job again whenever one of its inputs changes."""

from __future__ import annotations

import dataclasses
import gc
import os
from collections.abc import Callable, Iterable, Sized
from pathlib import Path

import watchfiles

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, render
from tdgen.base.paths import folders_below, real_path
from tdgen.base.wording import counted
from tdgen.cli.report import Reporter
from tdgen.driver.settings import Config
from tdgen.driver.workspace import Workspace
from tdgen.emit.custom.folders import SUFFIXES
from tdgen.evaluate.roots import included_by

_READY_MILLISECONDS = 200


class _Inputs:
    """What is known to matter. It only grows, since a run that fails does not get to read everything."""

    def __init__(self) -> None:
        self._files: set[Path] = set()
        self._trees: set[Path] = set()
        self._folders: set[Path] = set()

    def add_config(self, config: Config) -> None:
        self._trees |= {path.absolute() for path in (*config.sources, *config.templates)}
        self._folders |= {path.absolute() for path in config.include_dirs}
        self.add_files([*config.sources, *config.templates, *([Path(config.file.name)] if config.file else [])])

    def add_includes(self, config: Config) -> None:
        """Ahead of the first run, which would be repeated if it found another folder to watch."""
        options = config.read_options()
        for path in config.sources:
            for file in options.provider.files_under(path, recursive=False) if path.is_dir() else [path]:
                self.add_files(included_by(file, options))

    def add_files(self, paths: Iterable[Path]) -> None:
        self._files |= {each for path in paths for each in (real_path(path), real_path(path.parent) / path.name)}

    def folders(self) -> set[Path]:
        """Folders are watched rather than files, as many editors save by replacing the file.

        For one that is not there yet, it is the nearest above it that is.
        """
        wanted = {*self._folders, *folders_below(self._trees), *(file.parent for file in self._files)}
        return {next(filter(os.path.isdir, (folder, *folder.parents))) for folder in map(real_path, wanted)}

    def include(self, path: Path) -> bool:
        return path in self._files or (path.suffix in (".td", *SUFFIXES) and not path.name.startswith("."))


def watch(
    settings: Callable[[], Config], generate: Callable[[Workspace], tuple[Sized, list[Path]]], reporter: Reporter
) -> int:
    """Ends only with Ctrl-C. `generate` gives the changes that it made, and the files that it read."""
    inputs, workspace = _Inputs(), Workspace(follows_edits=True)
    last_settings: Config | None = None
    inputs.add_config(first := settings())
    inputs.add_includes(first)

    def run() -> None:
        nonlocal last_settings
        early: list[Diagnostic] = []
        try:
            config = settings()
            inputs.add_config(config)
            errors, config = workspace.errors_of_edit(), dataclasses.replace(config, file=None)
            early, last_settings = errors if config == last_settings else [], config
            reporter.report(early)
            gc.collect()  # The process runs with the collector off, and the last run's records are now free.
            changes, files = generate(workspace)
            inputs.add_files(files)
            outcome = f"{counted(len(changes), 'file')} changed"
        except TdgenError as failure:
            shown = set(map(render, early))
            reporter.report(each for each in failure.diagnostics if render(each) not in shown)
            inputs.add_files(Path(each.span.file.name) for each in failure.diagnostics if each.span)
            outcome = "the output is as it was"
        except SystemExit:  # A usage error, which is printed: a setting was taken out.
            outcome = "the output is as it was"
        inputs.add_files(workspace.sought)
        workspace.sweep()
        reporter.report([Diagnostic(Severity.NOTE, f"{outcome}; watching until Ctrl-C", None)])

    while True:
        _watch_folders(inputs, run)


def _watch_folders(inputs: _Inputs, run: Callable[[], None]) -> None:
    """Returns when other folders need watching."""
    folders = inputs.folders()
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        ignore_permission_denied=True,
        rust_timeout=_READY_MILLISECONDS,
        yield_on_timeout=True,
    )
    try:
        next(batches)  # The first run waits for this, so that no edit made during it is missed.
    except FileNotFoundError:  # A folder went just now, as in a checkout.
        return
    run()
    while inputs.folders() == folders:
        events = [(change, Path(path)) for change, path in next(filter(None, batches))]
        if any(change is watchfiles.Change.deleted and path in folders for change, path in events):
            return  # One of the same name may be there again, but nothing is watching it.
        if any(inputs.include(path) for _, path in events):
            run()
