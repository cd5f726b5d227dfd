"""Writes one file that the user named, whole or not at all."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Iterable
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error


def write_file(
    path: Path, parts: Iterable[str], sources: Iterable[Path] = (), *, only_if_changed: bool = False
) -> None:
    """Refuses to replace one of `sources`."""
    target = path.resolve()
    if target in {source.resolve() for source in sources}:
        raise TdgenError([error(f"'{path}' is one of the input files, so it will not be overwritten", None)])
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which cannot be replaced
            _write(path, parts)
            return
        scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            _write(scratch, parts)
            if not (only_if_changed and target.exists() and filecmp.cmp(scratch, target, shallow=False)):
                scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise TdgenError([error(f"cannot write '{path}': {failure.strerror}", None)]) from None


def _write(path: Path, parts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as stream:
        stream.writelines(parts)
