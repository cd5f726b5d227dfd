"""What outlives a run. The main job uses a workspace once; `--watch`, `diff` and the language server keep one."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from tdgen.evaluate import ReadOptions, read_roots
from tdgen.evaluate.reading import evaluate_root
from tdgen.records import RecordSet
from tdgen.syntax.program import Trees


class Workspace:
    """Holds a tree for each text, whatever its path or provider, so that no text is parsed twice."""

    def __init__(self, *, keep: bool = True) -> None:
        """Without `keep`, each run frees its trees as it goes."""
        self.trees = Trees() if keep else None
        self.sought: set[Path] = set()
        """Each path at which a run has looked for a file, whether or not it found one."""

    def read(self, path: Path, options: ReadOptions) -> Iterator[RecordSet]:
        """The records of a file, or of each root in a folder. Raises `TdgenError`."""
        return read_roots(path, dataclasses.replace(options, trees=self.trees), self._read_root)

    def _read_root(self, root: Path, options: ReadOptions) -> RecordSet:
        evaluation = evaluate_root(options.provider.read(root, options.limits), options)
        self.sought.update(evaluation.sought)
        return evaluation.result()

    def sweep(self) -> None:
        """Frees the trees that no run has used since the last sweep."""
        if self.trees:
            self.trees.sweep()

    def forget(self) -> None:
        """Frees every tree."""
        self.trees = self.trees and Trees()
