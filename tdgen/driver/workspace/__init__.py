"""What outlives a run. The main job uses a workspace once; `--watch`, `diff` and the language server keep one."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.driver.workspace.recheck import Recheck, recheck
from tdgen.evaluate import ReadOptions, read_roots
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.reading import Evaluation, evaluate_root
from tdgen.records import RecordSet
from tdgen.syntax.preprocessor import Preprocessor
from tdgen.syntax.program import FileTree, Trees


class Workspace:
    """Holds a tree for each text, whatever its path or provider, so that no text is parsed twice."""

    def __init__(self, *, keep: bool = True, follows_edits: bool = False) -> None:
        """Without `keep`, each run frees its trees as it goes.

        With `follows_edits`, it also holds the last evaluation of each root, with the index of its names.
        """
        self._trees = Trees()
        self._keeps, self._follows_edits = keep, follows_edits
        self._evaluations: dict[Path, Evaluation] = {}
        self.sought: set[Path] = set()
        """Each path at which a run has looked for a file, whether or not it found one."""

    def read(self, path: Path, options: ReadOptions) -> Iterator[RecordSet]:
        """The records of a file, or of each root in a folder. Raises `TdgenError`."""
        return read_roots(path, options, lambda root, options: self.evaluate(root, options).result())

    def evaluate(self, root: Path, options: ReadOptions) -> Evaluation:
        options = dataclasses.replace(options, trees=self._trees if self._keeps else None)
        evaluation = evaluate_root(root, options, Index() if self._follows_edits else None)
        self.sought.update(evaluation.sought)
        if self._follows_edits:
            self._evaluations[root] = evaluation
        return evaluation

    def parse(self, root: Path, options: ReadOptions) -> None:
        """Makes the trees of a root ahead of a run, which will report any error."""
        provider, limits = options.provider, options.limits
        with suppress(TdgenError, RecursionError):
            preprocessor = Preprocessor(provider, options.folders(root), options.defines, limits)
            self._trees.program(preprocessor.read(provider.read(root, limits)), limits)

    def recheck(self, evaluation: Evaluation, old: FileTree, text: str, cursor: int | None = None) -> Recheck:
        return recheck(evaluation, old, text, self._trees.new_base(), cursor)

    def errors_of_edit(self) -> list[Diagnostic]:
        """What can be told without a run, of each root in which just one file has changed. It frees the evaluations."""
        found: list[Diagnostic] = []
        while self._evaluations:
            evaluation = self._evaluations.popitem()[1]
            provider, limits = evaluation.options.provider, evaluation.options.limits
            with suppress(TdgenError):
                texts = {file: provider.read(path, limits).text for path, file in evaluation.files.items()}
                changed = [file for file, text in texts.items() if text != file.text]
                old = evaluation.program.tree_of(changed[0]) if len(changed) == 1 else None
                if old and evaluation.program.is_whole:
                    found += self.recheck(evaluation, old, texts[changed[0]]).diagnostics
        return [each for each in found if each.severity is Severity.ERROR]

    def sweep(self) -> None:
        """Frees the trees that no run has used since the last sweep."""
        self._trees.sweep()

    def forget(self) -> None:
        """Frees every tree."""
        self._trees = Trees()
        self._evaluations.clear()
