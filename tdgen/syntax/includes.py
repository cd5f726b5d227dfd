"""Finding and reading the files that `include` names."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from tdgen.base.diagnostics import Note, TdgenError, error
from tdgen.base.source import Span
from tdgen.base.wording import suggest


def find_include(name: str, folders: Sequence[Path], span: Span) -> Path:
    for folder in folders:
        if os.path.isfile(folder / name):
            return folder / name
    searched = Note("looked in " + ", ".join(dict.fromkeys(f"'{folder}'" for folder in folders)))
    raise TdgenError(
        [error(f"cannot find the included file '{name}'", span, searched, help=_hint(name, folders, span))]
    )


def _hint(name: str, folders: Sequence[Path], span: Span) -> str:
    for folder in Path(span.file.name).absolute().parents:
        for candidate in (folder, folder / "include"):
            if os.path.isfile(candidate / name):
                return f"it is in '{candidate}': add -I {candidate}"
    inner = Path(name).parent
    neighbours = [
        (inner / path.name).as_posix()
        for folder in folders
        if os.path.isdir(folder / inner)
        for path in sorted((folder / inner).glob("*.td"))
    ]
    return suggest(name, neighbours) or "add its folder with -I"
