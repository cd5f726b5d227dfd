"""The main job as a `Config` describes it: what the command line, the API and the build hooks share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.driver import pipeline
from tdgen.driver.settings import Config
from tdgen.emit.depfile import depfile_text, empty_rules
from tdgen.emit.single_file import write_file
from tdgen.evaluate.reading import evaluation_settings


def render(config: Config, progress: Callable[[str], None] | None = None) -> pipeline.Generated:
    """The text of every file. Nothing is written."""
    with evaluation_settings(config.limits):
        return pipeline.generate(
            config.sources,
            config.read_options(progress),
            standalone=config.standalone,
            templates=config.templates,
            templates_only=config.templates_only,
        )


def output_files(generated: pipeline.Generated, output: Path) -> list[Path]:
    return [output / package / path for package, files in generated.output.packages.items() for path in files]


def input_files(config: Config, generated: pipeline.Generated) -> list[Path]:
    return [*generated.inputs, *([Path(config.file.name)] if config.file else [])]


def folders_below(tops: Iterable[Path]) -> list[Path]:
    """Each folder and those inside it, without hidden ones and Python's caches."""
    found = []
    for top in tops:
        for folder, inner, _ in os.walk(top):
            inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "__pycache__")
            found.append(Path(folder))
    return found


def dependencies(config: Config, inputs: list[Path], targets: list[Path], written: list[Path]) -> str:
    """The text of a depfile. It also names the folders in which a new file would be a new root or template.

    It leaves out those that the build itself writes to, which would look newer than its outputs for ever.
    """
    busy = {folder.resolve() for folder in (Path(), *written, *(target.parent for target in targets))}
    searched = [*filter(Path.is_dir, config.sources), *folders_below(config.templates)]
    paths = [*inputs, *(folder for folder in searched if folder.resolve() not in busy)]
    names = list(dict.fromkeys(path.as_posix() for path in paths))
    return depfile_text([target.as_posix() for target in targets], names) + empty_rules(names)


def write_beside(path: Path, text: str, inputs: list[Path]) -> None:
    """Writes a file that the user named, and makes its folder as `-o` would."""
    with suppress(OSError):  # Writing then says why.
        path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, [text], inputs)


def touch(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    except OSError as failure:
        raise TdgenError([error(f"cannot write '{path}': {failure.strerror}", None)]) from None
