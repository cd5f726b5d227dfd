"""A rule of the selection table, and which rules can be done without."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from tdgen.model.patterns.priority import Priority
from tdgen.model.patterns.shapes import Argument
from tdgen.model.patterns.signatures import Signature
from tdgen.model.patterns.templates import Template
from tdgen.model.patterns.terms import Term
from tdgen.records import Record
from tdgen.runtime.rows import selection as selection_rows

_VARIABLE = re.compile(r"([$#])([^\s(),:\[]+)")


@dataclass(slots=True, eq=False)  # A frozen one takes several times as long to make.
class Rule:
    """One row. `record` is the `Pat` or the instruction that it comes from, and `written` the source as that has it.

    `instructions` are those that the result spells out. `emits` is the record name of the result's root operator, or
    the leaf itself.
    """

    record: Record
    written: str
    row: selection_rows.Rule
    priority: Priority
    instructions: tuple[Signature, ...]
    emits: str
    template: Template = field(repr=False)
    arguments: Sequence[Argument] = field(repr=False)
    _types: tuple[str, ...] = field(repr=False)
    _source: Term | None = field(default=None, repr=False)
    _result: Term | None = field(default=None, repr=False)

    @property
    def source(self) -> Term:
        """Made on first use, like `result`: writing the table needs neither."""
        self._source = self._source or self.template.filled(False, self.arguments, self._types)
        return self._source

    @property
    def result(self) -> Term:
        self._result = self._result or self.template.filled(True, self.arguments, self._types)
        return self._result

    def renamed(self, row: selection_rows.Rule, emits: str) -> Rule:
        return replace(self, row=row, emits=emits)

    @property
    def root(self) -> str:
        """The record name of the source's root operator, or the leaf itself."""
        label, parameter = self.template.root
        return label if parameter is None else self.arguments[parameter].label

    @property
    def key(self) -> Hashable:
        """Equal for rules that match the same nodes under the same conditions."""
        outline = self.template.outline_format.format(*[each.identity for each in self.arguments], *self._types)
        return outline, self.row.predicates, self.row.modes, self.row.unless_modes


def canonical(row: selection_rows.Rule) -> selection_rows.Rule:
    """A row with its variables numbered, so that rows which differ only in their names are equal."""
    source, result = _VARIABLE.split(row.source), _VARIABLE.split(row.result)
    numbers = {name: f"v{number}" for number, name in enumerate(dict.fromkeys(source[2::3] + result[2::3]))}
    source[2::3], result[2::3] = map(numbers.__getitem__, source[2::3]), map(numbers.__getitem__, result[2::3])
    return selection_rows.Rule("".join(source), "".join(result), *row[2:])


def without_repeats(rules: Sequence[Rule]) -> list[Rule]:
    """Drops each rule whose row is an earlier one's, up to names. Three sieves, each finer and slower than the last."""
    sieves: list[Callable[[Rule], Hashable]] = [
        lambda rule: (rule.emits, rule.row.source.partition("$")[0], rule.row[2:]),
        lambda rule: _VARIABLE.sub("", rule.row.source),
        lambda rule: canonical(rule.row),
    ]
    groups = [rules]
    for sieve in sieves:
        alike: dict[Hashable, list[Rule]] = {}
        for number, group in enumerate(groups):
            for rule in group:
                alike.setdefault((number, sieve(rule)), []).append(rule)
        groups = [group for group in alike.values() if len(group) > 1]
    repeats = {rule for group in groups for rule in group[1:]}
    return [rule for rule in rules if rule not in repeats]


def without_needless_variants(rules: Iterable[Rule]) -> list[Rule]:
    """As in LLVM, a variant gives way to any pattern that is written in that shape, and to an earlier variant."""
    kept: list[Rule] = []
    variants: list[Rule] = []
    for rule in rules:
        (variants if rule.priority.is_variant else kept).append(rule)
    rivals = set(map(_rivalry, variants))
    seen = {rule.key for rule in kept if _rivalry(rule) in rivals} if rivals else set()
    for variant in variants:
        key = variant.key
        if key not in seen:
            seen.add(key)
            kept.append(variant)
    return kept


def _rivalry(rule: Rule) -> Hashable:
    """Quick to tell, and equal where `key` is."""
    return rule.root, rule.row[3:6]
