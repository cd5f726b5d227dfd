"""Compares two versions, root by root."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic
from tdgen.evaluate.reading import evaluation_settings
from tdgen.records import Record, RecordSet
from tdgen.review.diff.causes import Causes
from tdgen.review.diff.content import Content
from tdgen.review.diff.edited_lines import EditedLine, Edits
from tdgen.review.diff.effects import Effect, Models, find_effects
from tdgen.review.diff.matching import Matching
from tdgen.review.diff.versions import Version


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
    """The change reaches a part that could break users, and that the old version cannot build."""
    warnings: tuple[Diagnostic, ...]

    @property
    def has_changes(self) -> bool:
        return bool(self.effects or self.added or self.removed or self.renamed or self.changed)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`allowed` has the categories of breaking change that the project lets pass."""

    roots: tuple[RootComparison, ...]
    allowed: Collection[str]

    @property
    def has_changes(self) -> bool:
        return any(root.has_changes for root in self.roots)

    def is_breaking(self, effect: Effect) -> bool:
        return effect.category is not None and effect.category not in self.allowed

    @property
    def breaking(self) -> list[str]:
        """The categories that the change breaks, less those allowed."""
        effects = (effect for root in self.roots for effect in root.effects)
        return sorted({effect.category for effect in effects if effect.category and self.is_breaking(effect)})


def compare(old: Version, new: Version, allowed: Collection[str] = (), *, tries_job: bool = False) -> Comparison:
    """`tries_job` tries the whole main job on the new version, and not only the parts that the change reaches."""
    with evaluation_settings(new.config.limits):
        roots = [_compare_root(old, before, new, after, tries_job) for before, after in _root_pairs(old, new)]
    return Comparison(tuple(roots), allowed)


def _root_pairs(old: Version, new: Version) -> Iterator[tuple[RecordSet, RecordSet]]:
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


def _compare_root(
    old_version: Version, old: RecordSet, new_version: Version, new: RecordSet, tries_job: bool
) -> RootComparison:
    edits = Edits(old_version, old, new_version, new)
    matching, causes = Matching(old, new, edits), Causes(edits)
    changed = []
    for before, fields in matching.changed.items():
        after = matching.pairs[before]
        changed += [Change(before, after, field, causes.of_field(before, after, field, fields)) for field in fields]
    models = Models((old_version, new_version), (old, new), matching)
    effects = tuple(find_effects(models, tries_job=tries_job))
    return RootComparison(
        new.path.name,
        effects,
        tuple(_lone(record, causes) for record in matching.added),
        tuple(_lone(record, causes) for record in matching.removed),
        tuple(matching.renamed.items()),
        tuple(changed),
        matching.content,
        models.may_hide_breaking,
        tuple(models.warnings),
    )


def _lone(record: Record, causes: Causes) -> Lone:
    hunk, line = causes.of_record(record) or (record.span, None)
    return Lone(record, line, hunk)
