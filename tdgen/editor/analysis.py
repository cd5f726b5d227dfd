"""One evaluation of a root, seen through the edits that have been made since."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tdgen.base.diagnostics import Diagnostic
from tdgen.base.source import SourceFile, Span
from tdgen.driver.workspace import Workspace
from tdgen.driver.workspace.recheck import Recheck
from tdgen.editor.positions import Documents, word_at
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.reading import Evaluation
from tdgen.model.model import Model
from tdgen.records import Record, Template
from tdgen.review.lint import lint_failure
from tdgen.syntax import tree
from tdgen.syntax.places import Places

Target: TypeAlias = Span | Record
"""What a name means: the name that declares it, or a record."""
_Declaring: TypeAlias = tree.Declaration | tree.Defvar | tree.Defset | tree.Deftype


@dataclass(eq=False)
class Layer:
    """What is known of one version of a file: from the whole run, or from the statements that were checked since."""

    file: SourceFile
    base: int
    statements: list[tree.Statement]
    index: Index
    places: Places
    records: Iterable[Record]

    @cached_property
    def _made(self) -> list[tuple[int, int, Record]]:
        spans = ((span, each) for each in self.records for span in (each.span, *[o.span for o in each.origins]))
        return sorted([(span.start, each.order, each) for span, each in spans if span.file is self.file], key=_place)

    def made_by(self, node: tree.Statement) -> list[Record]:
        """The records that come of a statement, in source order. One in a multiclass has those of every defm."""
        low, high = (bisect_left(self._made, (pos - self.base, -1), key=_place) for pos in (node.pos, node.end))
        found = {record for _, _, record in self._made[low:high]}
        is_def = isinstance(node, tree.Def)  # and so not the `Class<...>` values in it
        first = min((each.span.start for each in found), default=0)
        return sorted([each for each in found if not is_def or each.span.start == first], key=lambda each: each.order)

    def statements_at(self, offset: int) -> list[tree.Statement]:
        """From the outermost in."""
        found: list[tree.Statement] = []
        level, pos = self.statements, self.base + offset
        while (index := bisect_right(level, pos, key=lambda node: node.pos) - 1) >= 0 and pos <= level[index].end:
            found.append(level[index])
            level = tree.inside(level[index])
        return found

    def target(self, used: int | Span | Record) -> Target:
        return self.places.token(used) if isinstance(used, int) else used


def _place(entry: tuple[int, int, Record]) -> tuple[int, int]:
    return entry[:2]


class Cursor(NamedTuple):
    """A name in the editor's text, and the same place in the layer that knows most about it."""

    word: Span
    layer: Layer | None
    offset: int

    @property
    def statement(self) -> tree.Statement | None:
        return next(reversed(self.layer.statements_at(self.offset)), None) if self.layer else None

    @property
    def target(self) -> Target | None:
        used = self.layer.index.uses.get(self.layer.base + self.offset) if self.layer else None
        return self.layer.target(used) if self.layer and used is not None else None

    @property
    def declaration(self) -> Span | None:
        """The name, if it is that of a template argument, a field or a variable where that is declared."""
        node = self.statement
        for each in node, *getattr(node, "parameters", ()), *getattr(node, "body", ()):
            if self.layer and isinstance(each, _Declaring) and each.name.pos == self.layer.base + self.offset:
                return self.layer.places.token(each.name.pos)
        return None

    @property
    def records(self) -> list[Record]:
        """Those of the `def` or `defm` whose keyword or name it is on."""
        node = self.statement
        if self.layer is None or not isinstance(node, tree.Def | tree.Defm):
            return []
        text, start = self.layer.file.text, node.pos - self.layer.base
        return [] if any(mark in text[start : self.offset] for mark in ":{;") else self.layer.made_by(node)


class Analysis:
    def __init__(
        self, workspace: Workspace, evaluation: Evaluation, documents: Documents, rules: frozenset[str]
    ) -> None:
        assert evaluation.evaluator.index
        self.index = evaluation.evaluator.index
        self.workspace = workspace
        self.evaluation = evaluation
        self.documents = documents
        self.records = evaluation.records
        self.rules = rules
        self.diagnostics = self.wanted(self.records.diagnostics)
        trees = filter(None, map(evaluation.program.tree_of, reversed(evaluation.program.places.files)))
        self.trees = {documents.path(each.inclusion.file): each for each in trees}
        self._layers: dict[Path, Layer] = {}
        self._rechecks: dict[Path, tuple[Recheck, Layer]] = {}

    @cached_property
    def model(self) -> Model:
        return Model(self.records)

    def wanted(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Without the warnings that the settings or a comment switch off."""
        return lint_failure(list(diagnostics), self.records.path, self.rules, self.evaluation.options.provider)

    def take_lint(self, diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics

    def layer(self, path: Path) -> Layer | None:
        if path not in self._layers and (known := self.trees.get(path)):
            evaluation = self.evaluation
            self._layers[path] = Layer(
                known.inclusion.file,
                known.base,
                known.statements,
                self.index,
                evaluation.program.places,
                self.records.values(),
            )
        return self._layers.get(path)

    def edited(self, path: Path) -> tuple[Recheck, Layer] | None:
        """None if the file is as it was evaluated."""
        known, file = self.trees.get(path), self.documents.files.get(path)
        if known is None or file is None or known.inclusion.file.text == file.text:
            return None
        if path not in self._rechecks or self._rechecks[path][0].file.text != file.text:
            self._rechecks[path] = self.probe(path, file.text)
        return self._rechecks[path]

    def probe(self, path: Path, text: str, cursor: int | None = None) -> tuple[Recheck, Layer]:
        made = self.workspace.recheck(self.evaluation, self.trees[path], text, cursor)
        return made, Layer(made.file, made.base, made.statements, made.index, made.places, made.records)

    def cursor(self, path: Path, offset: int) -> Cursor:
        file, layer = self.documents.files[path], self.layer(path)
        word = word_at(file, offset)
        if layer is None or (edited := self.edited(path)) is None:
            return Cursor(word, layer, word.start)
        if edited[0].start <= word.start < edited[0].end:
            return Cursor(word, edited[1], word.start)
        start = self.documents.earlier(word, layer.file)
        return Cursor(word, layer if layer.file.text.startswith(word.text, start) else None, start)

    def template(self, name: str, *, multiclass_first: bool = False) -> Template | None:
        tables: list[Mapping[str, Template]] = [self.records.classes, self.records.multiclasses]
        return next((table[name] for table in tables[:: -1 if multiclass_first else 1] if name in table), None)

    def meaning(self, cursor: Cursor) -> Target | None:
        """Where analysis did not get to the name, as in broken text or a string, it is any global of that name."""
        if target := cursor.target or cursor.declaration:
            return target
        name = cursor.word.text
        template = self.template(name, multiclass_first=isinstance(cursor.statement, tree.Defm | tree.Multiclass))
        return template.span if template else self.records.get(name)

    def layers(self) -> Iterator[Layer]:
        """Those of the edited statements."""
        return (edited[1] for edited in map(self.edited, self.documents.files) if edited)
