"""Which files are roots: those of a folder, and those that include a given file."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError, error, warning
from tdgen.base.source import SourceFile, Span
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.reading import evaluation_settings, read_file
from tdgen.records import RecordSet
from tdgen.syntax.includes import find_include, folder_nearby, written_includes
from tdgen.syntax.preprocessor import Preprocessor

_FOLDERS_ABOVE = 3
_MOST_FOLDERS = 50


def read_roots(
    path: Path, options: ReadOptions, read: Callable[[Path, ReadOptions], RecordSet] = read_file
) -> Iterator[RecordSet]:
    """The records of a file, or of each root in a folder. The errors of all the roots are raised together, last."""
    if not options.provider.is_dir(path):
        yield read(path, options)
        return
    roots, unreached = find_roots(path, options)
    diagnostics: list[Diagnostic] = []
    for root in roots:
        try:
            records = read(root, options)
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
    resolve = options.provider.resolve
    files = sorted(options.provider.files_under(folder))
    reached = {file: included_by(file, options) for file in files if file.parent == folder}
    if not reached:
        raise TdgenError([error(f"there is no .td file directly inside '{folder}'", None)])
    included = set().union(*reached.values())
    roots = [file for file in reached if resolve(file) not in included] or list(reached)[:1]
    read = set().union(*(reached[root] | {resolve(root)} for root in roots))
    return roots, [file for file in files if resolve(file) not in read]


def included_by(root: Path, options: ReadOptions, guessed: list[Path] | None = None) -> set[Path]:
    """The resolved paths of the other files that a root reads. An include that is missing is passed over.

    With `guessed`, it is first looked for in the folders above its file, and the one that has it is added there.
    """
    provider = options.provider

    def guess(name: str, span: Span) -> Path | None:
        if guessed is not None and not find_include(name, guessed, provider):
            guessed.extend(filter(None, [folder_nearby(name, span.file, provider)]))
        return find_include(name, guessed or (), provider)

    preprocessor = Preprocessor(provider, options.folders(root), options.defines, options.limits, guess)
    try:
        with evaluation_settings(options.limits):
            preprocessor.read(provider.read(root, options.limits))
        paths = preprocessor.sought
    except (TdgenError, RecursionError):  # A run will report it. The files after the fault are no roots for that.
        paths = [*preprocessor.sought, *possible_includes(root, options)]
    return set(map(provider.resolve, paths)) - {provider.resolve(root)}


def roots_of(file: Path, options: ReadOptions, sources: Iterable[Path] = ()) -> list[Path]:
    """The roots that read a file, best first; the file itself if none does.

    They are those of `sources` if there are any, or else those in its folder or the nearest above it.
    """
    provider, target = options.provider, options.provider.resolve(file)
    configured: list[Path] = []
    for path in sources:
        with suppress(TdgenError):  # an empty folder
            configured += find_roots(path, options)[0] if provider.is_dir(path) else [path]
    if found := [root for root in configured if target in {provider.resolve(root), *included_by(root, options, [])}]:
        return found
    folder = file.parent
    for _ in range(_FOLDERS_ABOVE + 1):
        if found := _roots_in(folder, target, options):
            return found
        if provider.is_file(folder / "pyproject.toml") or os.path.exists(folder / ".git"):
            break
        folder = Path(os.path.normpath(folder / ".."))
    return [file]


def _roots_in(folder: Path, target: Path, options: ReadOptions) -> list[Path]:
    """A file that is named for its folder counts as a root even if another includes it, as LLVM's `X/X.td` do."""
    provider = options.provider
    if not any(provider.files_under(folder, recursive=False)):
        return []
    includers: dict[str, set[Path]] = {}
    for path in provider.files_under(folder, most_folders=_MOST_FOLDERS):
        with suppress(TdgenError):
            for name, _ in written_includes(provider.read(path, options.limits)):
                includers.setdefault(Path(name).name, set()).add(path)
    suspects = [folder / target.name]  # by names alone, which spares following the includes of the others
    for path in suspects:
        suspects += sorted(includers.get(path.name, set()) - set(suspects))
    reached = {path: included_by(path, options, []) for path in suspects if path.parent == folder}
    reaching = [path for path in reached if target in {provider.resolve(path), *reached[path]}]
    named = [path for path in reaching if path.stem.lower() == provider.resolve(folder).name.lower()]
    included = set().union(*(reached[path] for path in reaching))
    tops = [path for path in reaching if provider.resolve(path) not in included]
    others = [
        path
        for path in tops
        if not any(provider.resolve(root) in {provider.resolve(path), *reached[path]} for root in named)
    ]
    return named + [path for path in others if provider.resolve(path) != target]


def possible_includes(root: Path, options: ReadOptions) -> list[Path]:
    """A root and every file that it could include with any macros. A name that is found nowhere is left out."""
    provider, folders = options.provider, options.folders(root)
    found = {provider.resolve(root): root}
    pending = [root]
    for path in pending:
        with suppress(TdgenError):  # it is reported if a run meets it
            for name, _ in written_includes(provider.read(path, options.limits)):
                included = find_include(name, folders, provider)
                if included and found.setdefault(provider.resolve(included), included) is included:
                    pending.append(included)
    return pending
