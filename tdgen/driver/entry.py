"""Which file a command starts from, when the one that it was given is only a piece of a root."""

from __future__ import annotations

import re
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, error
from tdgen.base.wording import counted, one_of
from tdgen.driver.settings import Config
from tdgen.evaluate import PRELUDE_DIR, read_file
from tdgen.evaluate.roots import roots_of
from tdgen.syntax.includes import find_include

_FIRST_INCLUDE = re.compile(r'(?:\s|//.*)*+include\s*"([^"\n]+)"')
_DEF = re.compile(r"^defm?\b", re.MULTILINE)


def entry_file(path: Path, config: Config) -> tuple[Path, list[Diagnostic]]:
    """The root to read for `path`, and a note if another file includes it. Raises `TdgenError` if several could be."""
    if not config.provider.is_file(path):
        return path, []
    roots = roots_of(path, config.read_options(), config.sources)
    if config.provider.resolve(path) in map(config.provider.resolve, roots):
        return path, []
    choices = one_of(f"'{root}'" for root in roots)
    if _opens(roots[0], path, config) or _stands_alone(path, config):
        return path, [Diagnostic(Severity.NOTE, f"'{path}' is read alone; {choices} includes it", None)]
    if len(roots) > 1:
        message = f"'{path}' is a part of {counted(len(roots), 'root')}, each with its own records"
        raise TdgenError([error(message, None, help=f"name {choices}")])
    return roots[0], [Diagnostic(Severity.NOTE, f"reading '{roots[0]}', which includes '{path}'", None)]


def _opens(root: Path, path: Path, config: Config) -> bool:
    """A file of defs that a root includes before all else stands alone. This spares evaluating a target twice."""
    provider = config.provider
    first = _FIRST_INCLUDE.match(provider.read(root, config.limits).text)
    found = find_include(first[1], config.read_options().folders(root), provider) if first else None
    is_first = found is not None and provider.resolve(found) == provider.resolve(path)
    return is_first and _DEF.search(provider.read(path, config.limits).text) is not None


def _stands_alone(path: Path, config: Config) -> bool:
    """One target may include another whole. But a file of classes alone means something only with its users."""
    try:
        records = read_file(path, config.read_options())
    except TdgenError:
        return False
    return any(not Path(record.span.file.name).is_relative_to(PRELUDE_DIR) for record in reversed([*records.values()]))
