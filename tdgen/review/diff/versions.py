"""Reading the two versions that are compared: from two paths, or from two revisions of a project."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.paths import real_path
from tdgen.base.source import SourceFile
from tdgen.driver.settings import Config
from tdgen.driver.workspace import Workspace
from tdgen.evaluate import ReadOptions
from tdgen.evaluate.reading import evaluation_settings
from tdgen.records import RecordSet

Progress = Callable[[str], None] | None


@dataclass(frozen=True, slots=True)
class Version:
    """`label` is what messages call it, and `config` has its own settings and source provider."""

    label: str
    config: Config
    roots: tuple[RecordSet, ...] = ()

    def key(self, file: SourceFile, root: RecordSet) -> Path:
        """What a file is called in both versions."""
        path, folders = Path(file.name), self.config.read_options().folders(root.path)
        return next((path.relative_to(folder) for folder in folders if path.is_relative_to(folder)), path)

    def labelled(self, diagnostic: Diagnostic) -> Diagnostic:
        """A diagnostic that says which version it is about."""
        return dataclasses.replace(diagnostic, notes=(*diagnostic.notes, Note(f"this is in {self.label}")))


def read_paths(old: Path, new: Path, config: Config, progress: Progress = None) -> tuple[Version, Version]:
    """Two copies, which share the settings."""
    for path in (old, new):
        if not path.exists():
            help = "to compare revisions, write `tdgen diff --base REV [--head REV] PATH`"
            raise TdgenError([error(f"there is no file or folder '{path}'", None, help=help)])
    if old.is_dir() != new.is_dir():
        raise TdgenError([error(f"one of '{old}' and '{new}' is a folder, and the other is a file", None)])
    old_top, new_top = _tops(old, new)
    return _read_both(
        Version(f"the old version, '{old}'", _for_copy(config, old, old_top, new_top)),
        Version(f"the new version, '{new}'", _for_copy(config, new, new_top, old_top)),
        progress,
    )


def _tops(old: Path, new: Path) -> tuple[Path, Path]:
    """The two copies of a tree that the paths lie in: `a` and `b`, for `a/lib/X.td` and `b/lib/X.td`."""
    old, new = (real_path(path if path.is_dir() else path.parent) for path in (old, new))
    while old != new and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new


def _for_copy(config: Config, path: Path, top: Path, other_top: Path) -> Config:
    """An include folder inside the other copy stands for the same folder of this one, if this has it."""

    def own(folder: Path) -> Path:
        absolute = real_path(folder)
        is_ours = absolute.is_relative_to(top) and top.is_relative_to(other_top)
        if is_ours or not absolute.is_relative_to(other_top):
            return folder
        twin = top / absolute.relative_to(other_top)
        return twin if twin.is_dir() else folder

    return dataclasses.replace(config, sources=(path,), include_dirs=tuple(map(own, config.include_dirs)))


def read_versions(old: Version, new: Version, progress: Progress = None) -> tuple[Version, Version]:
    """Gives each the records of its own `sources`. One of them may have none."""
    old, new = _read_both(old, new, progress)
    if not old.roots and not new.roots:
        paths = ", ".join(dict.fromkeys(f"'{path}'" for path in (*old.config.sources, *new.config.sources)))
        raise TdgenError([error(f"{paths} holds no .td file in {old.label}, nor in {new.label}", None)])
    return old, new


def _read_both(old: Version, new: Version, progress: Progress) -> tuple[Version, Version]:
    """A text that both have is parsed once."""
    workspace = Workspace()
    with evaluation_settings(new.config.limits):
        return _read(old, workspace, progress), _read(new, workspace, progress)


def _read(version: Version, workspace: Workspace, progress: Progress) -> Version:
    options = dataclasses.replace(version.config.read_options(progress), warn_unused_arguments=False)
    paths = [path for path in version.config.sources if _holds_records(path, options)]
    try:
        return dataclasses.replace(
            version, roots=tuple(root for path in paths for root in workspace.read(path, options))
        )
    except TdgenError as failure:
        raise TdgenError(version.labelled(each) for each in failure.diagnostics if each.rule is None) from None


def _holds_records(path: Path, options: ReadOptions) -> bool:
    """A path that is missing, or a folder with no `.td` file, is a version with no records."""
    provider = options.provider
    return any(provider.files_under(path)) if provider.is_dir(path) else provider.is_file(path)
