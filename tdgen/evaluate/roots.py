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
from tdgen.syntax.includes import written_includes


def read_roots(path: Path, options: ReadOptions) -> Iterator[RecordSet]:
    """The records of a file, or of each root in a folder. The errors of all the roots are raised together, last."""
    if not options.provider.is_dir(path):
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
    files = sorted(options.provider.files_under(folder))
    reached = {file: _included_by(file, options) for file in files if file.parent == folder}
    if not reached:
        raise TdgenError([error(f"there is no .td file directly inside '{folder}'", None)])
    included = set().union(*reached.values())
    roots = [file for file in reached if options.provider.resolve(file) not in included] or list(reached)[:1]
    read = set().union(*(reached[root] | {options.provider.resolve(root)} for root in roots))
    return roots, [file for file in files if options.provider.resolve(file) not in read]


def _included_by(file: Path, options: ReadOptions) -> set[Path]:
    lexer = new_lexer(file, options)
    with suppress(TdgenError), evaluation_settings(options.limits):  # it is reported when a root meets it
        lexer.read_root(options.provider.read(file, options.limits))
    return {options.provider.resolve(Path(each.name)) for each in lexer.places.files} - {options.provider.resolve(file)}


def possible_includes(root: Path, options: ReadOptions) -> list[Path]:
    """A root and every file that it could include with any macros. A name that is found nowhere is left out."""
    provider, folders = options.provider, options.folders(root)
    found = {provider.resolve(root): root}
    pending = [root]
    for path in pending:
        with suppress(TdgenError):  # it is reported if a run meets it
            for name in written_includes(provider.read(path, options.limits).text):
                included = next(filter(provider.is_file, [folder / name for folder in folders]), None)
                if included and found.setdefault(provider.resolve(included), included) is included:
                    pending.append(included)
    return pending
