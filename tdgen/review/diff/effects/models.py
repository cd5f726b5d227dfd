"""The models of a root's two versions. Only the parts that a change can reach are built, and one may fail."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.model.model import Model
from tdgen.records import Bits, Record, RecordSet
from tdgen.review.diff.effects.effect import Renames
from tdgen.review.diff.matching import Matching
from tdgen.review.diff.versions import Version

_T = TypeVar("_T")
_NOT_IN_PATTERNS = frozenset({"Size", "AsmString", "DecoderNamespace", "Itinerary", "SchedRW"})


class Side(NamedTuple):
    """`touched` has the records that the change reaches, and `patterns` those of them whose rules it may change."""

    version: Version
    model: Model
    touched: list[Record]
    patterns: list[Record]


class Models:
    def __init__(
        self, versions: tuple[Version, Version], roots: tuple[RecordSet, RecordSet], matching: Matching
    ) -> None:
        moved = {record: matching.pairs[record] for record in matching.moved(_has_pattern)}
        self.moved = set(moved.values())
        """The new version's patterns that have changed places with others."""
        self.reaches_selection = bool(moved) or _reaches_selection(matching)
        patterns = (
            list(filter(_has_pattern, dict.fromkeys([*touched, *others]))) if self.reaches_selection else []
            for touched, others in zip(matching.touched, (moved, moved.values()), strict=True)
        )
        self.old, self.new = map(Side, versions, map(Model, roots), matching.touched, patterns)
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
            subject = {"selection": "patterns", "assembly": "declarations for assembly"}.get(part, part)
            message = f"the {subject} cannot be read, so they are not compared: {first.message}"
            self.warnings.append(side.version.labelled(replace(first, severity=Severity.WARNING, message=message)))


def _has_pattern(record: Record) -> bool:
    if record.is_a("Instruction"):
        return isinstance(own := record.get("Pattern"), tuple) and bool(own)
    return record.is_a("Pattern") and "PatternToMatch" in record


def _reaches_selection(matching: Matching) -> bool:
    """Not if it only changes how instructions are written or scheduled, though many patterns hold those."""
    return bool(matching.added or matching.removed or matching.renamed) or not all(
        record.is_a("Instruction") and (field in _NOT_IN_PATTERNS or isinstance(record.get(field), Bits))
        for record, fields in matching.changed.items()
        for field in fields
    )
