"""Completion. To learn what may stand at the cursor, a made-up name is put there and analysed."""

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
from tdgen.editor.signatures import signature_text
from tdgen.evaluate.analyse.index import Miss
from tdgen.evaluate.operators.call import TYPE_RULES
from tdgen.evaluate.type_rules import is_a
from tdgen.records import STRING, ListType, Record, RecordType, Template, Type
from tdgen.syntax import tokens, tree
from tdgen.syntax.tokens import KEYWORDS, comment_end

_Kind = types.CompletionItemKind
_MADE_UP = "name_at_the_cursor__"
_MOST_ITEMS = 200
_BODY_WORDS = "bit", "bits", "code", "dag", "int", "list", "string", "let", "field", "defvar", "assert", "dump"
_INCLUDE = re.compile(r'\s*include\s*"((?:[^"]*/)?)([^"/]*)')
_PROSE = re.compile(rf"(?P<closed>{tokens.STRING}|{tokens.CODE})|//.*|/\*|{tokens.UNCLOSED}")
_NO_NAME = re.compile(
    r'(?:["/]|\.\.|\b\d\w*\.?|\$\w*|^\s*#\w*|\b(?:class|defm?|deftype|defvar|foreach|multiclass)\s+\w*)$'
)
"""The ends of lines after which no known name comes. Editors ask unbidden, and Enter would accept an offer."""


class _Offer(NamedTuple):
    name: str
    kind: types.CompletionItemKind
    detail: object = None
    rank: int = 0
    """Local names come first, then globals of the right type, and last what needs more to be a value."""


def complete(analysis: Analysis, path: Path, offset: int) -> types.CompletionList:
    file = analysis.documents.files[path]
    line, start = file.text[file.offset(file.position(offset)[0]) : offset], word_at(file, offset).start
    offers: Iterable[_Offer]
    if include := _INCLUDE.fullmatch(line):
        start, offers = offset - len(include[2]), _files(analysis, include[1])
    elif _NO_NAME.search(line[-200:]) or _ends_in_prose(file.text[:offset]):
        offers = ()
    elif file.text.endswith("!", 0, start):
        offers = [_Offer(name, _Kind.Operator) for name in TYPE_RULES]
    else:
        offers = _names(analysis, path, file, start, file.text[start:offset].lower())
    typed = file.text[start:offset].lower()
    matching = {offer.name: offer for offer in reversed(list(offers)) if typed in offer.name.lower()}

    def rank(offer: _Offer) -> tuple[bool, int, int, str]:
        return not offer.name.lower().startswith(typed), offer.rank, len(offer.name), offer.name

    replaced = analysis.documents.units.range(Span(file, start, offset))
    items = [
        types.CompletionItem(
            name, kind=kind, detail=_detail(detail), sort_text=f"{order:03}", text_edit=types.TextEdit(replaced, name)
        )
        for order, (name, kind, detail, _) in enumerate(nsmallest(_MOST_ITEMS, matching.values(), key=rank))
    ]
    return types.CompletionList(len(matching) > _MOST_ITEMS, items)


def _ends_in_prose(text: str) -> bool:
    """In a comment, a string or a code block."""
    end: int | None = 0
    while end is not None and (found := _PROSE.search(text, end)):
        end = comment_end(text, found.start()) if found[0] == "/*" else found.end()
        if end == len(text) and found[0] != "/*" and not found["closed"]:
            return True
    return end is None


def _detail(detail: object) -> str | None:
    if isinstance(detail, Record):
        return ", ".join(detail.parents)
    return signature_text(detail) if isinstance(detail, Template) else None if detail is None else str(detail)


def _files(analysis: Analysis, inner: str) -> Iterator[_Offer]:
    options = analysis.evaluation.options
    for folder in options.folders(analysis.records.path):
        folders, others = options.provider.names_in(folder / inner)
        yield from (_Offer(f"{name}/", _Kind.Folder) for name in folders if name[0] != ".")
        yield from (_Offer(name, _Kind.File) for name in others if name.endswith(".td"))


def _names(analysis: Analysis, path: Path, file: SourceFile, start: int, typed: str) -> Iterator[_Offer]:
    if path not in analysis.trees:
        yield from _templates(analysis, "class")
        return
    end = word_at(file, start).end
    made, layer = analysis.probe(path, file.text[:start] + _MADE_UP + file.text[end:], start + len(_MADE_UP))
    miss: Miss | None = layer.index.misses.get(layer.base + start)
    node = next(reversed(layer.statements_at(start)), None)
    before = _PROSE.sub(" ", file.text[made.start : start])
    fields = _field_types(analysis, layer, node)
    if isinstance(node, tree.Let) and any(each.name.text == _MADE_UP for each in node.bindings):
        yield from _fields_below(analysis, path, start)
    elif miss and miss.kind in ("field", "argument"):
        yield from (_Offer(name, _Kind.Field, fields.get(name)) for name in miss.candidates)
    elif miss and miss.kind == "value":
        expected = miss.expected or _type_of_let(analysis, path, node, start)
        for name in miss.candidates:
            is_unlikely = name in fields and not _fits(fields[name], expected)
            yield _Offer(name, _Kind.Variable, fields.get(name), 3 if is_unlikely else 0)
        yield from _globals(analysis, layer, expected, typed)
    elif miss:
        yield from _templates(analysis, "multiclass" if miss.kind == "multiclass" else "class")
        if isinstance(node, tree.Defm) and len(node.parents) > 1:
            yield from _templates(analysis, "class")
        yield from (_Offer(name, _Kind.Keyword) for name in _BODY_WORDS if miss.kind == "type")
        yield from (_Offer(name, _Kind.Class) for name in miss.candidates)
    elif node is None or isinstance(node, tree.Broken):
        yield from (_Offer(name, _Kind.Keyword) for name in (*KEYWORDS, "include"))
    else:  # analysis gave up before it got there, as for an operator that still lacks operands
        words = re.findall(r"(?<![!$\w])[A-Za-z_]\w*", before)
        yield from (_Offer(name, _Kind.Variable) for name in words if name not in KEYWORDS)
        yield from _globals(analysis, layer, None, typed)


def _field_types(analysis: Analysis, layer: Layer, node: tree.Statement | None) -> dict[str, Type]:
    classes = analysis.evaluation.evaluator.definitions.classes
    parents = node.parents if isinstance(node, tree.Class | tree.Def) else []
    tables = [record.fields for record in layer.records]
    tables += [classes[each.name].table.fields for each in parents if each.name in classes]
    return {"NAME": STRING} | {name: field.type for fields in tables for name, field in fields.items()}


def _fits(type: Type | None, expected: Type | None) -> bool:
    return not (isinstance(expected, RecordType) and expected.classes) or is_a(type, expected)


def _templates(analysis: Analysis, kind: str) -> Iterator[_Offer]:
    table = analysis.records.classes if kind == "class" else analysis.records.multiclasses
    return (_Offer(name, _Kind.Class if kind == "class" else _Kind.Interface, each) for name, each in table.items())


def _globals(analysis: Analysis, layer: Layer, expected: Type | None, typed: str) -> Iterator[_Offer]:
    """Where a record of some class is expected, only what is one."""
    wanted = set(expected.classes) if isinstance(expected, RecordType) else set()
    evaluator = analysis.evaluation.evaluator
    for name, each in evaluator.run.globals.items():
        if _fits(each.type, expected):
            yield _Offer(name, _Kind.Variable, each.type, 1 if expected in (None, each.type) or wanted else 2)
    rank = 1 if wanted or expected is None else 3
    for record in (*analysis.records.values(), *layer.records):
        if not record.anonymous and typed in record.name.lower() and all(map(record.is_a, wanted)):
            yield _Offer(record.name, _Kind.Constant, record, rank)
    for name, known in evaluator.definitions.classes.items():
        if _fits(known.type, expected):
            yield _Offer(name, _Kind.Class, analysis.records.classes.get(name), 4)


def _type_of_let(analysis: Analysis, path: Path, node: tree.Statement | None, offset: int) -> Type | None:
    """Analysis does not know it, as a `let` around statements may set a field of any class."""
    if not isinstance(node, tree.Let):
        return None
    value, name = node.bindings[-1].value, node.bindings[-1].name.text
    found = next((offer.detail for offer in _fields_below(analysis, path, offset) if offer.name == name), None)
    element = found.element if isinstance(found, ListType) and isinstance(value, tree.ListLiteral) else found
    return element if isinstance(element, RecordType) else None


def _fields_below(analysis: Analysis, path: Path, offset: int) -> Iterator[_Offer]:
    """What a `let` around statements can set: the fields of the next records in the file, or else of the last."""
    layer = analysis.layer(path)
    assert layer
    pos = layer.base + analysis.documents.earlier(Span(analysis.documents.files[path], offset, offset), layer.file)
    nodes = [node for node in tree.walk(layer.statements) if isinstance(node, tree.Def | tree.Defm)]
    nearest = [node for node in nodes if node.end > pos] + [node for node in reversed(nodes) if node.end <= pos]
    records = next(filter(None, map(layer.made_by, nearest)), [])
    return (_Offer(name, _Kind.Field, field.type) for each in records[:20] for name, field in each.fields.items())
