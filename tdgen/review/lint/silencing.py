"""The comments that silence rules: `// tdgen: ignore[rule, ...]` and `// tdgen: ignore-file[rule, ...]`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tdgen.base.diagnostics import Diagnostic, warning
from tdgen.base.source import SourceFile, Span
from tdgen.review.lint.rules import RULES, rule_help

QUOTED = r'(?s:/\*.*?(?:\*/|\Z)|\[\{.*?(?:\}\]|\Z))|"(?:[^"\\\n]|\\.)*"?'
"""Matches a block comment, a code block or a string."""
_COMMENT = re.compile(rf"{QUOTED}|(?P<comment>//.*)")
_REQUEST = re.compile(r"//[ \t]*tdgen:[ \t]*ignore(-file)?(?![\w-])(?:[ \t]*\[([^\]\n]*)\]?)?")
_WHOLE_FILE = 0


class Silencer:
    """`warnings` has one for each name in a comment that is no rule's."""

    def __init__(self, files: Iterable[SourceFile]) -> None:
        self.warnings: list[Diagnostic] = []
        self._rules: dict[tuple[SourceFile, int], set[str]] = {}
        for file in files:
            for comment in _COMMENT.finditer(file.text) if "tdgen:" in file.text else ():
                for request in _REQUEST.finditer(file.text, *comment.span()) if comment["comment"] else ():
                    self._add(Span(file, *request.span()), request[2], whole_file=bool(request[1]))

    def silences(self, diagnostic: Diagnostic) -> bool:
        """Whether a comment stands at the warning or at any of its notes, so that one `defm` can be excused."""
        spans = filter(None, [diagnostic.span, *(note.span for note in diagnostic.notes)])
        places = [(span.file, span.line) for span in spans] if self._rules else []
        places += [(diagnostic.span.file, _WHOLE_FILE)] if diagnostic.span else []
        return any(diagnostic.rule in self._rules.get(place, ()) for place in places)

    def _add(self, comment: Span, listed: str | None, *, whole_file: bool) -> None:
        names = list(RULES) if listed is None else listed.replace(",", " ").split()
        self.warnings += [
            warning(f"there is no lint rule '{name}'", comment, help=rule_help(name))
            for name in names
            if name not in RULES
        ]
        line = _WHOLE_FILE if whole_file else _line_meant(comment)
        self._rules.setdefault((comment.file, line), set()).update(names)


def _line_meant(comment: Span) -> int:
    """The comment's own line, or if that has no code, the next line that is not a comment."""
    line, last = comment.line, comment.file.position(len(comment.file.text))[0]
    while line < last and comment.file.line_text(line).lstrip().startswith("//"):
        line += 1
    return line
