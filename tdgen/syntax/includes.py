"""Finding the files that `include` names."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, error
from tdgen.base.providers import Provider
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest
from tdgen.syntax.tokens import STRING, unquoted

_WRITTEN = re.compile(rf'\binclude(?:\s|//.*|/\*(?s:.){{0,999}}?\*/)*+({STRING})|//.*|{STRING}|".*')


def find_include(name: str, folders: Sequence[Path], provider: Provider) -> Path | None:
    return next(filter(provider.is_file, (folder / name for folder in folders)), None)


def folder_nearby(name: str, file: SourceFile, provider: Provider) -> Path | None:
    """A folder above a file, or an `include` in one, in which a name is found."""
    above = (each for folder in Path(file.name).absolute().parents for each in (folder, folder / "include"))
    return next((folder for folder in above if provider.is_file(folder / name)), None)


def missing_include(name: str, folders: Sequence[Path], span: Span, provider: Provider) -> Diagnostic:
    searched = Note("looked in " + ", ".join(dict.fromkeys(f"'{folder}'" for folder in folders)))
    if nearby := folder_nearby(name, span.file, provider):
        help = f"it is in '{nearby}': add -I {nearby}"
    else:
        inner = Path(name).parent
        files = [file for folder in folders for file in provider.files_under(folder / inner, recursive=False)]
        help = suggest(name, [(inner / file.name).as_posix() for file in files]) or "add its folder with -I"
    return error(f"cannot find the included file '{name}'", span, searched, help=help)


def written_includes(file: SourceFile) -> Iterator[tuple[str, Span]]:
    """The names after `include`, in skipped regions too. It may give a few more, from comments and code."""
    last = file.text.rfind("include")
    for match in takewhile(lambda match: match.start() <= last, _WRITTEN.finditer(file.text)):
        if match[1]:
            yield os.fsdecode(unquoted(match[1]).encode()), Span(file, *match.span(1))
