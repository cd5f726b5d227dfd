"""The models of a root's two versions. Only the parts that a change can reach are built, and one may fail."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.model.model import Model
from tdgen.records import Record, RecordSet
from tdgen.review.diff.effects.effect import Renames
from tdgen.review.diff.matching import Matching
from tdgen.review.diff.versions import Version

_T = TypeVar("_T")


class Side(NamedTuple):
    """`touched` has the records that the change reaches."""

    version: Version
    model: Model
    touched: list[Record]


class Models:
    def __init__(
        self, versions: tuple[Version, Version], roots: tuple[RecordSet, RecordSet], matching: Matching
    ) -> None:
        self.old, self.new = map(Side, versions, map(Model, roots), matching.touched)
        self.matching = matching
        self.renames = Renames({before.name: after.name for before, after in matching.renamed.items()})
        self.warnings: list[Diagnostic] = []
        self.new_errors: list[Diagnostic] = []
        """Why parts fail that the old version could build."""
        self.may_hide_breaking = False
        self._skipped = versions[0].config.skipped_parts() | versions[1].config.skipped_parts()
        self._told: set[Diagnostic] = set()

    def read(self, part: str, read: Callable[[Side], _T]) -> tuple[_T, _T] | None:
        """Something of each version. None if the project skips the module called `part`, or if either fails."""
        if part in self._skipped:
            return None
        try:
            old = read(self.old)
        except TdgenError as failure:
            self._tell(part, failure, self.old)
            self.may_hide_breaking |= part != "selection"
            return None
        try:
            return old, read(self.new)
        except TdgenError as failure:
            self._tell(part, failure, self.new)
            self.new_errors += failure.diagnostics
            return None

    def _tell(self, part: str, failure: TdgenError, side: Side) -> None:
        if (first := failure.diagnostics[0]) not in self._told:
            self._told.add(first)
            subject = "patterns" if part == "selection" else part
            message = f"the {subject} cannot be read, so they are not compared: {first.message}"
            self.warnings.append(side.version.labelled(replace(first, severity=Severity.WARNING, message=message)))
