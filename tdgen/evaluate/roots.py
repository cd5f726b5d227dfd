"""Which files of a folder are roots."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError, error, warning
from tdgen.base.source import SourceFile, Span
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.reading import evaluation_settings, new_lexer, read_file
from tdgen.records import RecordSet
from tdgen.syntax.files import read_source


def read_roots(path: Path, options: ReadOptions) -> Iterator[RecordSet]:
    """The records of a file, or of each root in a folder. The errors of all the roots are raised together, last."""
    if not path.is_dir():
        yield read_file(path, options)
        return
    roots, unreached = find_roots(path, options)
    diagnostics: list[Diagnostic] = []
    for root in roots:
        try:
            records = read_file(root, options)
        except TdgenError as failure:
            diagnostics += failure.diagnostics
            continue
        if root is roots[-1]:
            message = "no root includes this file, so it is not read"
            strays = [warning(message, Span(SourceFile(str(file), ""), 0, 0)) for file in unreached]
            records = dataclasses.replace(records, diagnostics=(*records.diagnostics, *strays))
        if not diagnostics:
            yield records
    if diagnostics:
        raise TdgenError(diagnostics)


def find_roots(folder: Path, options: ReadOptions) -> tuple[list[Path], list[Path]]:
    """The `.td` files directly in a folder that no other includes, and those under it that no root reaches."""
    files = [file for file in sorted(folder.rglob("*.td")) if _is_source(file, folder)]
    reached = {file: _included_by(file, options) for file in files if file.parent == folder}
    if not reached:
        raise TdgenError([error(f"there is no .td file directly inside '{folder}'", None)])
    included = set().union(*reached.values())
    roots = [file for file in reached if file.resolve() not in included] or list(reached)[:1]
    read = set().union(*(reached[root] | {root.resolve()} for root in roots))
    return roots, [file for file in files if file.resolve() not in read]


def _is_source(file: Path, folder: Path) -> bool:
    """Hidden files and folders hold editors' locks, virtual environments and the like."""
    return file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _included_by(file: Path, options: ReadOptions) -> set[Path]:
    lexer = new_lexer(file, options)
    with suppress(TdgenError), evaluation_settings(options.limits):  # it is reported when a root meets it
        lexer.read_root(read_source(file, options.limits))
    return {Path(each.name).resolve() for each in lexer.places.files} - {file.resolve()}
