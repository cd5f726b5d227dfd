"""Signature help: the template arguments of the class or multiclass that the cursor is in."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from tdgen.editor.analysis import Analysis
from tdgen.records import Template
from tdgen.records.history import Parameter
from tdgen.records.text import short_text
from tdgen.syntax.comments import comment_above
from tdgen.syntax.tokens import next_token

_STATEMENT = re.compile(r"^[ \t]*(?:assert|class|defm?|defvar|foreach|if|let|multiclass)\b", re.MULTILINE)
_LONGEST_STATEMENT = 20_000


def signature_help(analysis: Analysis, path: Path, offset: int) -> types.SignatureHelp | None:
    text = analysis.documents.files[path].text
    starts = [match.start() for match in _STATEMENT.finditer(text, max(0, offset - _LONGEST_STATEMENT), offset)]
    start = starts[-1] if starts else offset
    for name, keyword, argument, named in reversed(_open_calls(text, start, offset)):
        if template := analysis.template(name, multiclass_first=keyword in ("defm", "multiclass")):
            label, names = signature_text(template), [each.name for each in template.parameters]
            parameters = [types.ParameterInformation(parameter_text(each)) for each in template.parameters]
            active = names.index(named) if named in names else argument
            comment = "\n".join(comment_above(template.span)) or None
            return types.SignatureHelp([types.SignatureInformation(label, comment, parameters, active)], 0, active)
    return None


class _Call(NamedTuple):
    name: str
    keyword: str
    """That of the statement, if this is one of its parents."""
    argument: int
    named: str


def _open_calls(text: str, start: int, end: int) -> list[_Call]:
    """Each `Name<` that is still open at `end`, the innermost last."""
    brackets: list[_Call] = []
    previous = keyword = ""
    while (found := next_token(text, start))[0] != "end" and found[2] <= end:
        token, start = text[found[1] : found[2]], found[2]
        if token == ";" or token in ("def", "defm", "class", "multiclass"):
            brackets, keyword = [], token
        elif token in ("<", "(", "[", "{"):
            brackets.append(_Call(previous if token == "<" else "", "" if brackets else keyword, 0, ""))
        elif brackets and token in (">", ")", "]", "}"):
            brackets.pop()
        elif brackets and token == ",":
            brackets[-1] = brackets[-1]._replace(argument=brackets[-1].argument + 1, named="")
        elif brackets and token == "=":
            brackets[-1] = brackets[-1]._replace(named=previous)
        previous = token
    return brackets


def signature_text(template: Template) -> str:
    return template.name + (f"<{', '.join(map(parameter_text, template.parameters))}>" if template.parameters else "")


def parameter_text(parameter: Parameter) -> str:
    default = "" if parameter.default is None else f" = {short_text(parameter.default, 40)}"
    return f"{parameter.type} {parameter.name}{default}"
