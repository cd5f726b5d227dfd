"""What one file's text says by itself, so that it need not wait for a run: its symbols and its include links."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from tdgen.base.diagnostics import TdgenError
from tdgen.base.paths import real_path
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import one_line
from tdgen.editor.positions import Units
from tdgen.evaluate import ReadOptions
from tdgen.syntax import tree
from tdgen.syntax.includes import find_include, written_includes
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import parse
from tdgen.syntax.places import BASE_STEP, Places
from tdgen.syntax.preprocessor import Preprocessor

_Kind = types.SymbolKind
_KINDS = {
    tree.Class: _Kind.Class,
    tree.Multiclass: _Kind.Interface,
    tree.Def: _Kind.Object,
    tree.Defm: _Kind.Namespace,
    tree.Defset: _Kind.Array,
    tree.Defvar: _Kind.Variable,
    tree.Deftype: _Kind.TypeParameter,
}
_DEEPEST = 50


def document_symbols(file: SourceFile, options: ReadOptions, units: Units) -> list[types.DocumentSymbol]:
    limits, places = options.limits, Places({BASE_STEP: file})
    live = file.text.replace("/*", "//")  # which serves if a comment or a directive is not closed
    with suppress(TdgenError):
        live = Preprocessor(options.provider, (), options.defines, limits, lambda name, span: None).read(file).text
    tokens = Lexer(limits).tokens(live, BASE_STEP, limits.tokens)

    def symbol(name: Span, kind: _Kind, whole: Span, inner: list[types.DocumentSymbol]) -> types.DocumentSymbol:
        text = one_line(" ".join(name.text.split())) or "?"
        whole = Span(file, min(whole.start, name.start), max(whole.end, name.end))
        return types.DocumentSymbol(text, kind, units.range(whole), units.range(name), children=inner)

    def symbols(statements: list[tree.Statement], depth: int) -> Iterator[types.DocumentSymbol]:
        for node in statements if depth < _DEEPEST else ():
            inner = list(symbols(tree.inside(node), depth + 1))
            name = getattr(node, "name", None)
            if type(node) not in _KINDS or name is None:
                yield from inner
                continue
            for item in node.body if isinstance(node, tree.Class | tree.Def) else ():
                if isinstance(item, tree.Declaration):
                    inner.append(symbol(span := places.token(item.name.pos), _Kind.Field, span, []))
            span = places.value(name.pos) if isinstance(name, tree.Paste) else places.token(name.pos)
            yield symbol(span, _KINDS[type(node)], places.span(node.pos, node.end - node.pos), inner)

    return list(symbols(parse(tokens, places, BASE_STEP + len(file.text), closes=True).statements, 0))


def included_files(file: SourceFile, root: Path, options: ReadOptions) -> list[tuple[Span, Path]]:
    found = (
        (find_include(name, options.folders(root), options.provider), span) for name, span in written_includes(file)
    )
    return [(span, real_path(path)) for path, span in found if path]
