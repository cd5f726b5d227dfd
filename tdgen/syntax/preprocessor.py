"""Follows a root's directives and includes, and gives the live text of each file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.providers import DISK, Provider
from tdgen.base.source import SourceFile, Span
from tdgen.syntax.directives import DIRECTIVE, MACRO, Directives, skip_comment
from tdgen.syntax.includes import find_include, missing_include
from tdgen.syntax.tokens import CODE, STRING, UNCLOSED, next_token, unquoted

# Stops at `/*`, at `include` and at what may be a directive. The bound keeps the matcher's own stack small.
_PLAIN = re.compile(
    rf"""(?:[^"/\[\#i]+|(?<=[\w$!])i|i(?!nclude\b)|\[(?!\{{)|{STRING}|//[^\n]*|{CODE}|{UNCLOSED}|/(?!\*)"""
    r"|\#(?!ifn?def|else|endif|define)){1,500}",
    re.ASCII,
)
_MARKS = "/*", "include", "#if", "#e", "#define"
"""In most files the last of these comes early, and the rest need not be scanned."""
_COST_OF_OPENING = 1000
"""Opening a file takes about as long as reading this many characters."""


@dataclass(slots=True, eq=False)
class Inclusion:
    """One reading of a file."""

    file: SourceFile
    macros: dict[str, None] = field(default_factory=dict)
    """All those of the run, in order of definition."""
    own_macros: range = range(0)
    """Which of them were defined while it was being read."""
    text: str = ""
    """The file's text with spaces in place of directives, skipped regions and `/* */` comments."""
    includes: dict[int, Inclusion] = field(default_factory=dict)
    """By the offset of each `include`."""


@dataclass(frozen=True, slots=True)
class _OpenFile:
    path: Path
    macro_count: int
    included_at: Span | None


class Preprocessor:
    """For one root. A fault that leaves the rest unreadable raises `TdgenError`; `diagnostics` has the warnings."""

    def __init__(
        self,
        provider: Provider,
        folders: Sequence[Path],
        macros: Iterable[str],
        limits: Limits,
        if_missing: Callable[[str, Span], Path | None] | None = None,
    ) -> None:
        """`if_missing` is asked for an include that no folder has, in place of an error. None leaves it out."""
        self.files: dict[Path, SourceFile] = {}
        self.diagnostics: list[Diagnostic] = []
        self.sought: list[Path] = []
        """Each path at which an include was looked for."""
        self._provider = provider
        self._folders = folders
        self._macros = dict.fromkeys(macros)
        self._limits = limits
        self._if_missing = if_missing
        self._open: list[_OpenFile] = []
        self._size = 0

    def read(self, root: SourceFile) -> Inclusion:
        for macro in self._macros:
            if not MACRO.fullmatch(macro):
                help = "a macro is a name, with no value"
                raise TdgenError([error(f"'{macro}' is not a macro name", None, help=help)])
        self.files[Path(root.name)] = root
        return self._read(root, _OpenFile(Path(root.name), len(self._macros), None))

    def _read(self, file: SourceFile, entry: _OpenFile) -> Inclusion:
        self._open.append(entry)
        inclusion, text, offset = Inclusion(file, self._macros), file.text, 0
        directives = Directives(file, self._macros, self.diagnostics)
        hidden: dict[int, int] = {}  # from the end of each stretch that is not live to its start
        last = max(map(text.rfind, _MARKS))
        while offset <= last:
            start = offset
            if plain := _PLAIN.match(text, start):
                offset = plain.end()
            elif text[start] == "/":
                offset = skip_comment(file, start)
                hidden[offset] = start
            elif text[start] == "i":
                offset = start + len("include")
                if included := self._include(file, start):
                    inclusion.includes[start] = included
            elif (directive := DIRECTIVE.match(text, start)) and _starts_line(text, start, hidden):
                offset = directives.follow(directive)
                hidden[offset] = start
            else:
                offset += 1
        directives.finish()
        self._open.pop()
        inclusion.text, inclusion.own_macros = _blanked(text, hidden), range(entry.macro_count, len(self._macros))
        return inclusion

    def _include(self, file: SourceFile, start: int) -> Inclusion | None:
        span = included_name(file, start)
        if span is None:
            keyword = Span(file, start, start + len("include"))
            raise TdgenError([error("expected a file name in quotes after 'include'", keyword)])
        name = os.fsdecode(unquoted(span.text).encode())  # its bytes, whatever the locale
        path = find_include(name, self._folders, self._provider)
        self.sought += takewhile(lambda each: each != path, (folder / name for folder in self._folders))
        if path is None and self._if_missing is None:
            raise TdgenError([missing_include(name, self._folders, span, self._provider)])
        if not (path := path or (self._if_missing and self._if_missing(name, span))):
            return None
        entry = _OpenFile(path, len(self._macros), span)
        self._refuse_cycle(entry)
        if path not in self.files:
            self.sought.append(path)
            self.files[path] = self._provider.read(path, self._limits, span)
        self._size += len(self.files[path].text) + _COST_OF_OPENING
        if self._size > self._limits.source_size:
            raise TdgenError([error(self._limits.message("source_size"), span)])
        return self._read(self.files[path], entry)

    def _refuse_cycle(self, entry: _OpenFile) -> None:
        """A file may include itself behind a guard, so it is a cycle only if no macro was defined since."""
        for depth, outer in enumerate(self._open):
            if outer.macro_count == entry.macro_count and outer.path == entry.path:
                cycle = [*self._open[depth:], entry]
                names = " -> ".join(step.path.name for step in cycle)
                notes = [Note(f"'{step.path.name}' is included here", step.included_at) for step in cycle[1:-1]]
                help = "guard the file with #ifndef, #define and #endif"
                raise TdgenError([error(f"include cycle: {names}", entry.included_at, *notes, help=help)])
        if len(self._open) > self._limits.nesting:
            raise TdgenError([error(self._limits.message("nesting"), entry.included_at)])


def live_text_after_edit(old: Inclusion, file: SourceFile, limits: Limits) -> str:
    """It reads no other file, and takes each include to define the macros that it did before."""
    macros, includes = list(old.macros), iter(old.includes.values())

    def define_as_before(name: str, span: Span) -> None:
        if included := next(includes, None):
            preprocessor._macros.update(dict.fromkeys(macros[index] for index in included.own_macros))

    preprocessor = Preprocessor(DISK, (), macros[: old.own_macros.start], limits, define_as_before)
    return preprocessor.read(file).text


def included_name(file: SourceFile, keyword: int) -> Span | None:
    """The string after the `include` at an offset."""
    _, start, _ = next_token(file.text, keyword + len("include"))
    string = re.compile(STRING).match(file.text, start)
    return string and Span(file, *string.span())


def _starts_line(text: str, offset: int, hidden: dict[int, int]) -> bool:
    while offset and text[offset - 1] != "\n":
        start = hidden.get(offset, offset - 1)
        if offset not in hidden and text[start] not in " \t":
            return False
        if text.find("\n", start, offset) >= 0:
            break
        offset = start
    return True


def _blanked(text: str, hidden: dict[int, int]) -> str:
    parts: list[str] = []
    live = 0
    for end, start in hidden.items():
        parts += text[live:start], " " * (end - start)
        live = end
    return "".join([*parts, text[live:]])
