"""What a run keeps for the build around it: a depfile and a stamp, and a look at what git tracks."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import folders_below, real_path
from tdgen.driver.job import Generated
from tdgen.driver.settings import Config
from tdgen.emit.depfile import depfile_text, empty_rules
from tdgen.emit.single_file import prepare_file, touch_file, write_file


def input_files(config: Config, generated: Generated) -> list[Path]:
    return [*generated.inputs, *([Path(config.file.name)] if config.file else [])]


@contextmanager
def bookkeeping(
    config: Config, generated: Generated, folder: Path, depfile: Path | None, stamp: Path | None
) -> Iterator[None]:
    """Goes around the writing of the tables. What would fail after it fails before, and leaves them as they were."""
    inputs, outputs = input_files(config, generated), generated.output.files(folder)
    text = _dependencies(config, inputs, [stamp] if stamp else outputs, [folder, depfile.parent]) if depfile else ""
    for path in filter(None, (depfile, stamp)):
        if real_path(path) in map(real_path, outputs):
            raise TdgenError([error(f"'{path}' is one of the generated files", None, help="choose another name")])
        if real_path(path) != real_path(folder):
            prepare_file(path, inputs if path is depfile else ())
    yield
    if depfile:
        write_file(depfile, [text], inputs)
    if stamp:
        touch_file(stamp)


def _dependencies(config: Config, inputs: list[Path], targets: list[Path], written: list[Path]) -> str:
    """The text of a depfile. It also names the folders in which a new file would be a new root or template.

    It leaves out those that the build itself writes to, which would look newer than its outputs for ever.
    """
    busy = {real_path(folder) for folder in (Path(), *written, *(target.parent for target in targets))}
    searched = [*filter(Path.is_dir, config.sources), *folders_below(config.templates)]
    paths = [*inputs, *(folder for folder in searched if real_path(folder) not in busy)]
    names = list(dict.fromkeys(path.as_posix() for path in paths))
    return depfile_text([target.as_posix() for target in targets], names) + empty_rules(names)


def untracked(files: Sequence[Path], folder: Path) -> list[Path]:
    """Those of the files in `folder` that git neither tracks nor ignores."""
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard", "--", f":(literal){folder}"]
    result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        raise TdgenError([error(f"cannot ask git about '{folder}': {os.fsdecode(result.stderr).strip()}", None)])
    others = {real_path(Path(name)) for name in os.fsdecode(result.stdout).split("\0")}
    return [file for file in files if real_path(file) in others]
