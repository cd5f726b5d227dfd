"""The error for a name that means nothing, with the best hint that can be found."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Note, TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import Span
from tdgen.evaluate.analyse.scopes import Definitions
from tdgen.evaluate.failures import Failure, Silenced
from tdgen.evaluate.options import PRELUDE_DIR
from tdgen.evaluate.run import Run

_MOST_CHARACTERS_SEARCHED = 32_000_000
_MOST_FOLDERS_LISTED = 2_000
_PRELUDE = "tdgen/target.td"
_KEYWORDS = {
    "class": "class",
    "type": "class|deftype",
    "multiclass": "multiclass",
    "value": "def|defvar|defset\\s+\\S+",
}


def unknown_name(run: Run, known: Definitions, kind: str, name: str, pos: int, candidates: Iterable[str]) -> Failure:
    """`kind` is what the name had to be: a class, a multiclass, a type or a value."""
    if name in run.failed_names or (kind == "value" and run.has_failed(name)):
        return Silenced()
    message = f"'{name}' is not defined" if kind == "value" else f"there is no {kind} named '{name}'"
    failure = Failure(message, pos, token_only=True)
    definition = re.compile(rf"^[ \t]*+(?:{_KEYWORDS[kind]})\s++({re.escape(name)})\b", re.MULTILINE)
    if kind != "multiclass" and name in known.multiclasses:
        failure.help = f"'{name}' is a multiclass: instantiate it with defm"
    elif kind != "class" and name in known.classes:
        failure.help = f"'{name}' is a class: " + (
            "use def, or list it after a multiclass"
            if kind == "multiclass"
            else f"write {name}<...> for a record of it"
        )
    elif kind != "value" and name in run.defs:
        failure.help = f"'{name}' is a record, and not a {kind}"
    elif span := _in_files_read(run, name, definition, pos):
        failure.notes.append(Note(f"'{name}' is defined here, but is not in reach", span))
        failure.help = "a name must be defined before it is used, and not in a skipped region or an inner scope"
    elif include := _in_other_files(run, name, definition):
        failure.help = f'it is defined in a file that is not included: add `include "{include}"`'
    else:
        failure.help = run.suggest(name, candidates)
    return failure


def _in_files_read(run: Run, name: str, definition: re.Pattern[str], pos: int) -> Span | None:
    first = run.places.span(pos, 0).file
    for file in sorted(run.places.files, key=lambda file: file is not first):
        if name in file.text and (match := definition.search(file.text)):
            return Span(file, *match.span(1))
    return None


def _in_other_files(run: Run, name: str, definition: re.Pattern[str]) -> str | None:
    if run.unread_files is None:
        run.unread_files = dict(_unread_files(run))
    found = next((path for path, text in run.unread_files.items() if name in text and definition.search(text)), None)
    return _PRELUDE if found and (PRELUDE_DIR / found).is_file() else found


def _unread_files(run: Run) -> Iterable[tuple[str, str]]:
    """The files that an include could name, nearest first. Only a hint depends on them, so any may be left out."""
    provider, room = run.options.provider, _MOST_CHARACTERS_SEARCHED
    read = {provider.resolve(Path(file.name)) for file in run.places.files}
    for folder in sorted(run.folders, key=lambda folder: folder == Path()):  # which may hold anything
        for path in provider.files_under(folder, most_folders=_MOST_FOLDERS_LISTED):
            if room > 0 and provider.resolve(path) not in read:
                with suppress(TdgenError):
                    text = provider.read(path, Limits(source_size=room)).text
                    room -= len(text)
                    yield path.relative_to(folder).as_posix(), text
