"""Bringing the output folder up to date, so that a failure leaves it as it was.

New files are first written whole to a staging folder, beside copies of those that they replace. Only then are they
renamed into place, and if that fails or is interrupted the copies go back. A kill can leave a mix of old and new
files, each of them whole, which `--check` reports and the next run mends.
"""

from __future__ import annotations

import glob
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.emit.output import LISTING, Change, Output, find_changes

STAGING = ".tdgen-staging"


class _Staged(NamedTuple):
    """Where the file at `path` waits in the staging folder, as it was and as it will be."""

    path: Path
    old: Path | None
    new: Path | None


def check_output(output: Output, folder: Path) -> list[Change]:
    """What `write_output` would change."""
    with _reporting("read", folder), _locked(folder):
        return find_changes(output, folder)


def write_output(output: Output, folder: Path) -> list[Change]:
    """Writes the files that differ and removes orphans. The others are not touched."""
    with _reporting("write", folder):
        new_folders = [step for step in (folder, *folder.parents) if not step.exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with _locked(folder):
                changes = find_changes(output, folder)
                _apply(changes, folder)
        except BaseException:
            _remove_if_empty(new_folders)
            raise
    return changes


@contextmanager
def _reporting(action: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        path = Path(failure.filename2 or failure.filename or folder)
        cause = "it is not a folder" if isinstance(failure, FileExistsError) else failure.strerror
        message = f"cannot {action} '{folder if STAGING in path.parts else path}': {cause}"
        raise TdgenError([error(message, None)]) from failure


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Waits for other runs. Locking the folder itself leaves no file behind, and a kill releases it."""
    if sys.platform == "win32" or not folder.is_dir():
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems have no such locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _apply(changes: list[Change], folder: Path) -> None:
    staging = folder / STAGING
    shutil.rmtree(staging, ignore_errors=True)  # Left by a run that was killed.
    if not changes:
        return
    try:
        staging.mkdir()
        _commit([_stage(change, staging / str(place)) for place, change in enumerate(sorted(changes, key=_turn))])
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        for change in changes:
            _tidy(change.path, folder)


def _turn(change: Change) -> int:
    """Orphans go first and a listing next, so that a kill leaves no file of ours that nothing names."""
    is_listing = change.path.name == LISTING
    return int(is_listing) if change.new is None else 3 - is_listing


def _stage(change: Change, stem: Path) -> _Staged:
    old = None if change.old is None else Path(shutil.copy2(change.path, stem.with_suffix(".old")))
    if change.new is None:
        return _Staged(change.path, old, None)
    new = stem.with_suffix(".new")
    with new.open("wb") as file:
        file.write(change.new.encode())
        file.flush()
        os.fsync(file.fileno())  # A full disk may show only here.
    return _Staged(change.path, old, new)


def _commit(files: list[_Staged]) -> None:
    begun = []
    try:
        for file in files:
            begun.append(file)
            _put(file.new, file.path)
    except BaseException:
        for file in reversed(begun):
            with suppress(OSError):
                _put(file.old, file.path)
        raise


def _put(source: Path | None, path: Path) -> None:
    if source is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        source.replace(path)


def _tidy(path: Path, folder: Path) -> None:
    # Python trusts a cached module whose source has the same size and the same second, as a changed opcode can.
    cache = path.parent / "__pycache__"
    if path.suffix == ".py" and not cache.is_symlink():
        with suppress(OSError):
            for compiled in cache.glob(f"{glob.escape(path.stem)}.*.pyc"):
                compiled.unlink()
    _remove_if_empty([cache, *(parent for parent in path.parents if folder in parent.parents)])


def _remove_if_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
