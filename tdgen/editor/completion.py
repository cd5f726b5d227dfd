"""Completion and signature help. To learn what may stand at the cursor, a made-up name is put there and analysed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from tdgen.base.source import SourceFile, Span
from tdgen.editor.analysis import Analysis, Layer
from tdgen.editor.positions import word_at
from tdgen.evaluate.analyse.index import Miss
from tdgen.evaluate.operators.call import TYPE_RULES
from tdgen.records import RecordType, Template, Type
from tdgen.records.history import Parameter
from tdgen.records.text import short_text
from tdgen.syntax import tree
from tdgen.syntax.comments import comment_above
from tdgen.syntax.tokens import KEYWORDS, next_token

_Kind = types.CompletionItemKind
_MADE_UP = "name_at_the_cursor__"
_MOST_ITEMS = 300
_BODY_WORDS = "bit", "bits", "code", "dag", "int", "list", "string", "let", "field", "defvar", "assert", "dump"
_INCLUDE = re.compile(r'\s*include\s*"((?:[^"]*/)?)([^"/]*)')
_IN_COMMENT_OR_STRING = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^"/]|/(?!/))*+.')


class _Offer(NamedTuple):
    name: str
    kind: types.CompletionItemKind
    detail: object = None


def complete(analysis: Analysis, path: Path, offset: int) -> types.CompletionList:
    file = analysis.documents.files[path]
    line, start = file.text[file.offset(file.position(offset)[0]) : offset], word_at(file, offset).start
    offers: Iterable[_Offer] = ()
    if include := _INCLUDE.fullmatch(line):
        start, offers = offset - len(include[2]), _files(analysis, include[1])
    elif file.text.endswith("!", 0, start):
        offers = [_Offer(name, _Kind.Operator) for name in TYPE_RULES]
    elif not _IN_COMMENT_OR_STRING.match(line) and not file.text.endswith("$", 0, start):
        offers = _names(analysis, path, file, start)
    typed = file.text[start:offset].lower()
    matching = {offer.name: offer for offer in reversed(list(offers)) if typed in offer.name.lower()}

    def rank(offer: _Offer) -> tuple[bool, bool, int, str]:
        return not offer.name.lower().startswith(typed), offer.kind is _Kind.Constant, len(offer.name), offer.name

    replaced = analysis.documents.units.range(Span(file, start, offset))
    items = [
        types.CompletionItem(
            name, kind=kind, detail=_detail(detail), sort_text=f"{order:03}", text_edit=types.TextEdit(replaced, name)
        )
        for order, (name, kind, detail) in enumerate(nsmallest(_MOST_ITEMS, matching.values(), key=rank))
    ]
    return types.CompletionList(len(matching) > _MOST_ITEMS, items)


def _detail(detail: object) -> str | None:
    return _signature(detail) if isinstance(detail, Template) else None if detail is None else str(detail)


def _files(analysis: Analysis, inner: str) -> Iterator[_Offer]:
    options = analysis.evaluation.options
    for folder in options.folders(analysis.records.path):
        folders, others = options.provider.names_in(folder / inner)
        yield from (_Offer(f"{name}/", _Kind.Folder) for name in folders if name[0] != ".")
        yield from (_Offer(name, _Kind.File) for name in others if name.endswith(".td"))


def _names(analysis: Analysis, path: Path, file: SourceFile, start: int) -> Iterator[_Offer]:
    if path not in analysis.trees:
        yield from _templates(analysis, "class")
        return
    end = word_at(file, start).end
    made, layer = analysis.probe(path, file.text[:start] + _MADE_UP + file.text[end:], start + len(_MADE_UP))
    miss: Miss | None = layer.index.misses.get(layer.base + start)
    node = next(reversed(layer.statements_at(start)), None)
    before = file.text[made.start : start]
    if isinstance(node, tree.Let) and any(each.name.text == _MADE_UP for each in node.bindings):
        yield from _fields_below(analysis, path, start)
    elif miss and miss.kind in ("field", "argument"):
        fields = {name: field for record in layer.records for name, field in record.fields.items()}
        yield from (
            _Offer(name, _Kind.Field, fields[name].type if name in fields else None) for name in miss.candidates
        )
    elif miss and miss.kind == "value":
        yield from (_Offer(name, _Kind.Variable) for name in miss.candidates)
        yield from _globals(analysis, layer, miss.expected)
    elif miss:
        yield from _templates(analysis, "multiclass" if miss.kind == "multiclass" else "class")
        if isinstance(node, tree.Defm) and len(node.parents) > 1:
            yield from _templates(analysis, "class")
        yield from (_Offer(name, _Kind.Keyword) for name in _BODY_WORDS if miss.kind == "type")
        yield from (_Offer(name, _Kind.Class) for name in miss.candidates)
    elif node is None or isinstance(node, tree.Broken):
        yield from (_Offer(name, _Kind.Keyword) for name in (*KEYWORDS, "include"))
    else:  # analysis gave up before it got there, as for an operator that still lacks operands
        yield from (_Offer(name, _Kind.Variable) for name in re.findall(r"(?<![!$\w])[A-Za-z_]\w*", before))
        yield from _globals(analysis, layer, None)


def _templates(analysis: Analysis, kind: str) -> Iterator[_Offer]:
    table = analysis.records.classes if kind == "class" else analysis.records.multiclasses
    return (_Offer(name, _Kind.Class if kind == "class" else _Kind.Interface, each) for name, each in table.items())


def _globals(analysis: Analysis, layer: Layer, expected: Type | None) -> Iterator[_Offer]:
    """Where a record of some class is expected, only what is one."""
    wanted = set(expected.classes) if isinstance(expected, RecordType) else set()
    run, classes = analysis.evaluation.evaluator.run, analysis.evaluation.evaluator.definitions.classes
    yield from (_Offer(name, _Kind.Variable, each.type) for name, each in run.globals.items())
    for record in (*analysis.records.values(), *layer.records):
        if not record.anonymous and all(map(record.is_a, wanted)):
            yield _Offer(record.name, _Kind.Constant, ", ".join(record.parents))
    for offer in _templates(analysis, "class"):
        if not wanted or wanted <= set(classes[offer.name].type.ancestors):
            yield offer


def _fields_below(analysis: Analysis, path: Path, offset: int) -> Iterator[_Offer]:
    """What a `let` around statements can set: the fields of the next records in the file, or else of the last."""
    layer = analysis.layer(path)
    assert layer
    pos = layer.base + analysis.documents.earlier(Span(analysis.documents.files[path], offset, offset), layer.file)
    nodes = [node for node in tree.walk(layer.statements) if isinstance(node, tree.Def | tree.Defm)]
    nearest = [node for node in nodes if node.end > pos] + [node for node in reversed(nodes) if node.end <= pos]
    records = next(filter(None, map(layer.made_by, nearest)), [])
    return (_Offer(name, _Kind.Field, field.type) for each in records[:20] for name, field in each.fields.items())


def signature_help(analysis: Analysis, path: Path, offset: int) -> types.SignatureHelp | None:
    text = analysis.documents.files[path].text
    start = analysis.probe(path, text, offset)[0].start if path in analysis.trees else 0
    for name, keyword, argument, named in reversed(_open_calls(text, start, offset)):
        if template := analysis.template(name, multiclass_first=keyword in ("defm", "multiclass")):
            label, names = _signature(template), [each.name for each in template.parameters]
            parameters = [types.ParameterInformation(_parameter(each)) for each in template.parameters]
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


def _signature(template: Template) -> str:
    return template.name + (f"<{', '.join(map(_parameter, template.parameters))}>" if template.parameters else "")


def _parameter(parameter: Parameter) -> str:
    default = "" if parameter.default is None else f" = {short_text(parameter.default, 40)}"
    return f"{parameter.type} {parameter.name}{default}"
