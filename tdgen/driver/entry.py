"""Which file a command starts from, when the one that it was given is only a piece of a root."""

from __future__ import annotations

from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, error
from tdgen.base.wording import counted, one_of
from tdgen.driver.settings import Config
from tdgen.evaluate import PRELUDE_DIR, read_file
from tdgen.evaluate.roots import roots_of


def entry_file(path: Path, config: Config) -> tuple[Path, list[Diagnostic]]:
    """The root to read for `path`, and a note if another file includes it. Raises `TdgenError` if several could be."""
    if not config.provider.is_file(path):
        return path, []
    roots = roots_of(path, config.read_options(), config.sources)
    if config.provider.resolve(path) in map(config.provider.resolve, roots):
        return path, []
    choices = one_of(f"'{root}'" for root in roots)
    if _stands_alone(path, config):
        return path, [Diagnostic(Severity.NOTE, f"'{path}' is read alone; {choices} includes it", None)]
    if len(roots) > 1:
        message = f"'{path}' is a part of {counted(len(roots), 'root')}, each with its own records"
        raise TdgenError([error(message, None, help=f"name {choices}")])
    return roots[0], [Diagnostic(Severity.NOTE, f"reading '{roots[0]}', which includes '{path}'", None)]


def _stands_alone(path: Path, config: Config) -> bool:
    """One target may include another whole. But a file of classes alone means something only with its users."""
    try:
        records = read_file(path, config.read_options())
    except TdgenError:
        return False
    return any(not Path(record.span.file.name).is_relative_to(PRELUDE_DIR) for record in reversed([*records.values()]))
