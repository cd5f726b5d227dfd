"""The directives `#define`, `#ifdef`, `#ifndef`, `#else` and `#endif`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error, warning
from tdgen.base.source import SourceFile, Span
from tdgen.syntax.tokens import comment_end

DIRECTIVE = re.compile(r"#(ifdef|ifndef|else|endif|define)(?=[ \t\n]|/[/*]|\Z)")
MACRO = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_BLANKS = re.compile(r"[ \t]*")
_LINE_OF_INTEREST = re.compile(r"^[ \t]*(?=#|/\*)", re.MULTILINE)


@dataclass(slots=True)
class _Condition:
    span: Span
    holds: bool
    is_else: bool = False


class Directives:
    """Follows the directives of one file. A fault in them leaves the rest unreadable, so it ends the run."""

    def __init__(self, file: SourceFile, macros: dict[str, None], diagnostics: list[Diagnostic]) -> None:
        self._file = file
        self._macros = macros
        self._diagnostics = diagnostics
        self._open: list[_Condition] = []
        self._failing = 0

    def follow(self, directive: re.Match[str]) -> int:
        """Obeys a directive, and returns the offset at which live text goes on."""
        text = self._file.text
        offset = self._obey(directive)
        while self._failing:
            line = _LINE_OF_INTEREST.search(text, offset)
            if line is None:
                return len(text)
            offset = self._skip_blanks(line.end())
            found = DIRECTIVE.match(text, offset)
            offset = self._obey(found) if found and found[1] != "define" else offset + 1
        return offset

    def finish(self) -> None:
        if self._open:
            span = self._open[-1].span
            raise TdgenError([error(f"this {span.text} is never closed", span, help="add #endif in the same file")])

    def _obey(self, directive: re.Match[str]) -> int:
        word, span = directive[1], Span(self._file, *directive.span())
        offset = directive.end()
        if word in ("else", "endif"):
            self._close(word, span)
        else:
            name = MACRO.match(self._file.text, self._skip_blanks(offset))
            if name is None:
                raise TdgenError([error(f"expected a macro name after #{word}", span)])
            offset = name.end()
            if word != "define":
                self._push(_Condition(span, (name[0] in self._macros) == (word == "ifdef")))
            elif name[0] in self._macros:
                self._diagnostics.append(warning(f"macro '{name[0]}' is already defined", span))
            else:
                self._macros[name[0]] = None
        offset = self._skip_blanks(offset)
        if offset < len(self._file.text) and not self._file.text.startswith(("\n", "//"), offset):
            raise TdgenError([error(f"only a comment may follow #{word}", Span(self._file, offset, offset + 1))])
        return offset

    def _push(self, condition: _Condition) -> None:
        self._open.append(condition)
        self._failing += not condition.holds

    def _close(self, word: str, span: Span) -> None:
        if not self._open:
            raise TdgenError([error(f"#{word} without #ifdef or #ifndef", span)])
        condition = self._open.pop()
        self._failing -= not condition.holds
        if word == "else":
            if condition.is_else:
                raise TdgenError([error("a second #else", span, Note("the first is here", condition.span))])
            self._push(_Condition(span, not condition.holds, is_else=True))

    def _skip_blanks(self, offset: int) -> int:
        """Passes spaces and `/* */` comments."""
        text = self._file.text
        while blanks := _BLANKS.match(text, offset):
            offset = blanks.end()
            if not text.startswith("/*", offset):
                break
            offset = skip_comment(self._file, offset)
        return offset


def skip_comment(file: SourceFile, start: int) -> int:
    end = comment_end(file.text, start)
    if end is None:
        help = "comments nest, so each /* inside it needs its own */"
        raise TdgenError([error("this comment is never closed", Span(file, start, start + 2), help=help)])
    return end
