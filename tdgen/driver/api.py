"""The functions that `tdgen` exports. They print nothing, and read no pyproject.toml."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.wording import suggest
from tdgen.driver.settings import LIMIT_NAMES, Config
from tdgen.emit.writer import check_output, write_output
from tdgen.evaluate import read_roots
from tdgen.evaluate.roots import find_roots
from tdgen.records import RecordSet

_Path = str | os.PathLike[str]

# A run changes the collector and the recursion limit for a while. Two that overlapped would restore each other's.
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True, slots=True)
class Generation:
    """What `generate` did."""

    files: tuple[Path, ...]
    """Every generated file."""
    changed: tuple[Path, ...]
    """The files that were written or removed, or with `check` would be."""
    inputs: tuple[Path, ...]
    """Every `.td` file and template that was read."""
    diagnostics: tuple[Diagnostic, ...]
    """The warnings and notes."""


def load(
    path: _Path,
    *,
    include_dirs: _Path | Iterable[_Path] = (),
    defines: str | Iterable[str] = (),
    limits: Mapping[str, int] | None = None,
) -> RecordSet:
    """The records of a `.td` file, or of the one root in a folder. Raises `TdgenError`."""
    path = Path(path)
    options = Config(include_dirs=_paths(include_dirs), defines=_names(defines), limits=_limits(limits)).read_options()
    with _ONE_AT_A_TIME:
        if path.is_dir() and len(roots := find_roots(path, options)[0]) > 1:
            message = f"'{path}' has {len(roots)} roots, each with its own records"
            raise TdgenError([error(message, None, help="load one of " + ", ".join(f"'{root}'" for root in roots))])
        (records,) = read_roots(path, options)
    return records


def generate(
    sources: _Path | Iterable[_Path],
    output: _Path,
    *,
    include_dirs: _Path | Iterable[_Path] = (),
    defines: str | Iterable[str] = (),
    templates: _Path | Iterable[_Path] = (),
    templates_only: bool = False,
    skip: str | Iterable[str] = (),
    only: str | Iterable[str] = (),
    standalone: bool = False,
    check: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Generation:
    """Does what `tdgen SOURCES -o OUTPUT` does. With `check` it writes nothing. Raises `TdgenError`."""
    # Loaded here, so that `load` need not wait for Jinja.
    from tdgen.driver.job import render

    config = Config(
        sources=_paths(sources),
        include_dirs=_paths(include_dirs),
        defines=_names(defines),
        templates=_paths(templates),
        templates_only=templates_only,
        skip=_names(skip),
        only=_names(only),
        standalone=standalone,
        limits=_limits(limits),
    )
    if not config.sources:
        raise TdgenError([error("there are no sources to generate from", None)])
    with _ONE_AT_A_TIME:
        generated = render(config)
    changes = (check_output if check else write_output)(generated.output, Path(output))
    files = generated.output.files(Path(output))
    return Generation(tuple(files), tuple(change.path for change in changes), generated.inputs, generated.diagnostics)


def _paths(given: _Path | Iterable[_Path]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _limits(given: Mapping[str, int] | None) -> Limits:
    for name, number in (given or {}).items():
        if name not in LIMIT_NAMES:
            raise TdgenError([error(f"there is no limit '{name}'", None, help=suggest(name, LIMIT_NAMES))])
        if not isinstance(number, int) or number < 1:
            raise TdgenError([error(f"the limit '{name}' must be a positive whole number", None)])
    return Limits(**{name.replace("-", "_"): number for name, number in (given or {}).items()})
