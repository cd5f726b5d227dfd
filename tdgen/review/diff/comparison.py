"""Compares two versions, root by root."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.evaluate.reading import evaluation_settings
from tdgen.records import Record, RecordSet
from tdgen.review.diff.causes import Causes
from tdgen.review.diff.content import Content
from tdgen.review.diff.edits import EditedLine, Edits
from tdgen.review.diff.effects import Effect, Renames, machine_effects
from tdgen.review.diff.instruction_effects import instruction_effects
from tdgen.review.diff.matching import Matching
from tdgen.review.diff.pattern_effects import pattern_effects
from tdgen.review.diff.sides import Side
from tdgen.review.diff.table_effects import table_effects
from tdgen.review.models import PartialModel


class Lone(NamedTuple):
    """A record that only one version has. Those with the same `group` come from one edit, or one statement."""

    record: Record
    cause: EditedLine | None
    group: Hashable


class Change(NamedTuple):
    old: Record
    new: Record
    field: str
    cause: EditedLine | None


@dataclass(frozen=True, slots=True)
class RootComparison:
    name: str
    effects: tuple[Effect, ...]
    added: tuple[Lone, ...]
    removed: tuple[Lone, ...]
    renamed: tuple[tuple[Record, Record], ...]
    changed: tuple[Change, ...]
    content: Content
    may_hide_breaking: bool
    """Records differ, but the instructions or encodings of a version could not be read."""
    warnings: tuple[Diagnostic, ...]

    @property
    def has_changes(self) -> bool:
        return bool(self.effects or self.added or self.removed or self.renamed or self.changed)


@dataclass(frozen=True, slots=True)
class Comparison:
    old: Side
    new: Side
    roots: tuple[RootComparison, ...]

    @property
    def has_changes(self) -> bool:
        return any(root.has_changes for root in self.roots)

    @property
    def is_breaking(self) -> bool:
        return any(effect.breaking for root in self.roots for effect in root.effects)


def compare(old: Side, new: Side) -> Comparison:
    roots = []
    for before, after in _root_pairs(old, new):
        with evaluation_settings(after.limits):
            roots.append(_compare_root(old, before, new, after))
    return Comparison(old, new, tuple(roots))


def _root_pairs(old: Side, new: Side) -> Iterator[tuple[RecordSet, RecordSet]]:
    """By file name. A root that was renamed is known by its records, and one with no twin meets an empty root."""
    names = {root.path.name for root in new.roots}
    same = {root.path.name: root for root in old.roots}
    others = [root for root in old.roots if root.path.name not in names]
    for root in new.roots:
        twin = same.get(root.path.name)
        if twin is None and others:
            twin = max(others, key=lambda other: len(other.defs.keys() & root.defs.keys()))
            others = [other for other in others if other is not twin]
        yield _nothing_like(root) if twin is None else twin, root
    yield from ((root, _nothing_like(root)) for root in others)


def _nothing_like(root: RecordSet) -> RecordSet:
    return RecordSet(root.path, {}, {}, (), (), limits=root.limits)


def _compare_root(old_side: Side, old: RecordSet, new_side: Side, new: RecordSet) -> RootComparison:
    edits = Edits(old_side, old, new_side, new)
    matching, causes = Matching(old, new, edits), Causes(edits)
    changed = []
    for before, after in matching.pairs.items():
        fields = matching.differences(before, after)
        changed += [Change(before, after, field, causes.of_field(before, after, field, fields)) for field in fields]
    old_model, new_model = PartialModel(old), PartialModel(new)
    effects = tuple(_effects(old_model, new_model, matching))
    is_unread = old_model.encodings is None or new_model.encodings is None
    warnings = [*map(old_side.relocated, old_model.warnings("compared"))]
    warnings += map(new_side.relocated, new_model.warnings("compared"))
    if old.path.name != new.path.name and old_side.copy:
        warnings.append(Diagnostic(Severity.NOTE, f"the root '{old.path.name}' is now '{new.path.name}'", None))
    return RootComparison(
        new.path.name,
        effects,
        tuple(_lone(record, causes) for record in matching.added),
        tuple(_lone(record, causes) for record in matching.removed),
        tuple(matching.renamed.items()),
        tuple(changed),
        matching.content,
        is_unread and bool(changed or matching.removed or matching.renamed),
        tuple(warnings),
    )


def _lone(record: Record, causes: Causes) -> Lone:
    hunk, line = causes.of_record(record) or (record.span, None)
    return Lone(record, line, hunk)


def _effects(old: PartialModel, new: PartialModel, matching: Matching) -> Iterator[Effect]:
    renames = Renames({before.name: after.name for before, after in matching.renamed.items()})
    yield from instruction_effects(old, new, renames)
    if old.target and new.target:
        yield from machine_effects(old.target, new.target, renames)
    yield from table_effects(old, new, matching.pairs, renames)
    if old.selection and new.selection:
        yield from pattern_effects(old.selection, new.selection, renames)
