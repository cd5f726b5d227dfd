"""Finding and reading the files that `include` names."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tdgen.base.diagnostics import Note, TdgenError, error
from tdgen.base.providers import Provider
from tdgen.base.source import Span
from tdgen.base.wording import suggest

_WRITTEN = re.compile(r'''//.*|"(?:[^"\\\n]|\\.)*+"|\binclude(?:\s|//.*|/\*(?s:.){0,999}?\*/)*+"([^"\n\0]+)"''')


def written_includes(text: str) -> list[str]:
    """The names after `include`, in skipped regions too. It may give a few more, from comments and code."""
    return [os.fsdecode(name.replace("\\\\", "\\").encode()) for name in _WRITTEN.findall(text) if name]


def find_include(name: str, folders: Sequence[Path], span: Span, provider: Provider) -> Path:
    for folder in folders:
        if provider.is_file(folder / name):
            return folder / name
    searched = Note("looked in " + ", ".join(dict.fromkeys(f"'{folder}'" for folder in folders)))
    raise TdgenError(
        [error(f"cannot find the included file '{name}'", span, searched, help=_hint(name, folders, span, provider))]
    )


def _hint(name: str, folders: Sequence[Path], span: Span, provider: Provider) -> str:
    for folder in Path(span.file.name).absolute().parents:
        for candidate in (folder, folder / "include"):
            if provider.is_file(candidate / name):
                return f"it is in '{candidate}': add -I {candidate}"
    inner = Path(name).parent
    neighbours = [
        (inner / path.name).as_posix()
        for folder in folders
        for path in provider.files_under(folder / inner, recursive=False)
    ]
    return suggest(name, neighbours) or "add its folder with -I"
