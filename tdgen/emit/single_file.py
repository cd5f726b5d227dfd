"""Writes one file that the user named, whole or not at all. Every command's `-o FILE` goes through here."""

from __future__ import annotations

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import real_path


def write_file(
    path: Path, parts: Iterable[str | bytes], sources: Iterable[Path] = (), *, only_if_changed: bool = False
) -> None:
    """Text is written as UTF-8. Refuses to replace one of `sources`."""
    with _reporting(path):
        if _exists(path, sources) and (not path.is_file() or _is_standard_stream(path)):
            _write(path, parts, "ab")  # A device, a pipe, or the log behind /dev/stdout: none may be replaced.
            return
        target = real_path(path)
        scratch = target.with_name(f".tdgen-{os.getpid()}.tmp")
        try:
            _write(scratch, parts)
            if target.exists():
                if only_if_changed and filecmp.cmp(scratch, target, shallow=False):
                    return
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def prepare_file(path: Path, sources: Iterable[Path] = ()) -> None:
    """Makes the file's folder, and fails as writing the file would."""
    with _reporting(path):
        if not _exists(path, sources):
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=real_path(path).parent).close()
        elif path.is_file() or path.is_dir():
            path.open("ab").close()


def touch_file(path: Path) -> None:
    with _reporting(path):
        path.touch()


def _exists(path: Path, sources: Iterable[Path]) -> bool:
    """Unlike `Path.exists`, it fails on a loop of links."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return False
    for source in sources if path.is_file() else ():
        with suppress(OSError):
            if os.path.samestat(status, source.stat()):
                raise TdgenError([error(f"'{path}' is one of the input files, so it will not be overwritten", None)])
    return True


def _is_standard_stream(path: Path) -> bool:
    with suppress(OSError):  # A program that calls the API may have closed them.
        return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
    return False


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise TdgenError([error(f"cannot write '{path}': {failure.strerror}", None)]) from None


def _write(path: Path, parts: Iterable[str | bytes], mode: Literal["wb", "ab"] = "wb") -> None:
    with path.open(mode) as stream:
        stream.writelines(part.encode(errors="surrogateescape") if isinstance(part, str) else part for part in parts)
