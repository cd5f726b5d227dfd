"""A project's settings: the `[tool.tdgen]` table of its pyproject.toml."""

from __future__ import annotations

import dataclasses
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.providers import DISK, Provider
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest

if TYPE_CHECKING:
    from tdgen.evaluate import ReadOptions

PYPROJECT = "pyproject.toml"
LIMIT_NAMES = tuple(field.name.replace("_", "-") for field in dataclasses.fields(Limits))


@dataclass(frozen=True, slots=True)
class Config:
    """Each field is the key of its name. Paths are ready to open, and `file` is where all this was read."""

    file: SourceFile | None = None
    provider: Provider = DISK
    """Where `.td` files and templates are read: the disk, or the revision that these settings are from."""
    sources: tuple[Path, ...] = ()
    output: Path | None = None
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    warn_unused_template_args: bool = True
    templates: tuple[Path, ...] = ()
    templates_only: bool = False
    skip: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    standalone: bool = False
    setuptools_hook: bool = False
    limits: Limits = dataclasses.field(default_factory=Limits)
    lint_select: tuple[str, ...] = ()
    lint_extend_select: tuple[str, ...] = ()
    lint_ignore: tuple[str, ...] = ()
    lint_strict: bool = False
    diff_allow: tuple[str, ...] = ()

    def read_options(self, progress: Callable[[str], None] | None = None) -> ReadOptions:
        # Loaded here, so that `tdgen --help` and other projects' builds need not wait for the evaluator.
        from tdgen.evaluate import ReadOptions

        return ReadOptions(
            include_dirs=self.include_dirs,
            defines=self.defines,
            warn_unused_arguments=self.warn_unused_template_args,
            limits=self.limits,
            progress=progress,
            provider=self.provider,
        )

    def skipped_parts(self) -> frozenset[str]:
        """The modules that `skip` and `only` leave out. Raises `TdgenError` for a name that is no part."""
        if not self.skip and not self.only:
            return frozenset()
        from tdgen.emit.render import PARTS  # Loaded here, as the evaluator is.

        for key, names in (("skip", self.skip), ("only", self.only)):
            for name in (name for name in names if name not in PARTS):
                span = key_span(self.file, key) if self.file and name in self.file.text else None
                help = suggest(name, PARTS) or f"the parts are {', '.join(sorted(PARTS))}"
                raise TdgenError([error(f"there is no part '{name}'", span, help=help)])
        return frozenset(part for part in PARTS if part in self.skip or (self.only and part not in self.only))


@dataclass(frozen=True, slots=True)
class _Kind:
    """What a key holds. `read` takes its value and the project's folder, and gives None for a wrong value."""

    description: str
    read: Callable[[Any, Path], object]


def _strings(value: object, folder: Path) -> tuple[str, ...] | None:
    items: list[Any] = value if isinstance(value, list) else [value]
    return tuple(items) if all(isinstance(item, str) and item and "\0" not in item for item in items) else None


def _paths(value: object, folder: Path) -> tuple[Path, ...] | None:
    texts = _strings(value, folder)
    return None if texts is None else tuple(folder / text.replace("\\", "/") for text in texts)


def _path(value: object, folder: Path) -> Path | None:
    paths = _paths(value, folder) if isinstance(value, str) else None
    return paths[0] if paths else None


_FLAG = _Kind("true or false", lambda value, _: value if isinstance(value, bool) else None)
_COUNT = _Kind("a positive whole number", lambda value, _: value if type(value) is int and value > 0 else None)
_NAMES = _Kind("a name or a list of names", _strings)
_PATHS = _Kind("a path or a list of paths", _paths)
_KEYS = {
    "sources": _PATHS,
    "output": _Kind("a path", _path),
    "include-dirs": _PATHS,
    "defines": _NAMES,
    "warn-unused-template-args": _FLAG,
    "templates": _PATHS,
    "templates-only": _FLAG,
    "skip": _NAMES,
    "only": _NAMES,
    "standalone": _FLAG,
    "setuptools-hook": _FLAG,
    "lint.select": _NAMES,
    "lint.extend-select": _NAMES,
    "lint.ignore": _NAMES,
    "lint.strict": _FLAG,
    "diff.allow": _NAMES,
    **{f"limits.{name}": _COUNT for name in LIMIT_NAMES},
}
_TABLES = ("lint", "diff", "limits")
_OTHER_WORDS = {
    "include": "include-dirs",
    "input": "sources",
    "macros": "defines",
    "out": "output",
    "path": "sources",
    "lint.disable": "lint.ignore",
    "lint.rules": "lint.select",
}


def find_config(provider: Provider = DISK) -> Config:
    """From the nearest pyproject.toml, in the working directory or above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if provider.is_file(folder / PYPROJECT):
            return read_config(Path(os.path.relpath(folder / PYPROJECT)), provider)
    return Config(provider=provider)


def read_config(path: Path, provider: Provider = DISK) -> Config:
    """The defaults, with no `file`, if it has no `[tool.tdgen]`."""
    file = provider.read(path, Limits(), is_td=False)
    table = _table(file) if "tdgen" in file.text else None  # Another tool's broken settings are not our concern.
    if table is None:
        return Config(provider=provider)
    entries = _flattened(table)
    values = {key: _KEYS[key].read(value, path.parent) for key, value in entries.items() if key in _KEYS}
    if errors := [_refusal(file, key) for key in entries if values.get(key) is None]:
        raise TdgenError(errors)
    fields: dict[str, Any] = {re.sub("[-.]", "_", key): value for key, value in values.items()}
    limits = {name.removeprefix("limits_"): fields.pop(name) for name in list(fields) if name.startswith("limits_")}
    return Config(file, provider, limits=Limits(**limits), **fields)


def key_span(file: SourceFile, key: str) -> Span:
    """Where a key is written, as near as a search can tell: `tomllib` keeps no places."""
    start = max(file.text.find("tool.tdgen"), 0)
    name = re.escape(key.rpartition(".")[2])
    match = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])({name})["']?\s*[=.\]]""").search(file.text, start)
    return Span(file, *match.span(1)) if match else Span(file, start, start)


def _table(file: SourceFile) -> Mapping[str, object] | None:
    try:
        tools = tomllib.loads(file.text).get("tool")
    except (ValueError, RecursionError) as failure:
        cause, _, place = str(failure).partition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (file.text.count("\n") + 1, 1))
        offset = sum(len(text) + 1 for text in file.text.split("\n")[: line - 1]) + column - 1
        raise TdgenError([error(f"this is not valid TOML: {cause}", Span(file, offset, offset))]) from None
    table = tools.get("tdgen") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise TdgenError([error("'tool.tdgen' must be a table", key_span(file, "tdgen"), help="write [tool.tdgen]")])
    return table


def _flattened(table: Mapping[str, object]) -> dict[str, object]:
    entries: dict[str, object] = {}
    for key, value in table.items():
        if key in _TABLES and isinstance(value, dict):
            entries.update({f"{key}.{name}": item for name, item in value.items()})
        else:
            entries[key] = value
    return entries


def _refusal(file: SourceFile, key: str) -> Diagnostic:
    span = key_span(file, key)
    if key in _KEYS or key in _TABLES:
        return error(f"'{key}' must be {_KEYS[key].description if key in _KEYS else 'a table'}", span)
    siblings = [known for known in _KEYS if known.rpartition(".")[0] == key.rpartition(".")[0]]
    help = f"did you mean '{_OTHER_WORDS[key]}'?" if key in _OTHER_WORDS else suggest(key, [*_KEYS, *_TABLES])
    return error(f"[tool.tdgen] has no key '{key}'", span, help=help or f"the keys are {', '.join(siblings or _KEYS)}")
