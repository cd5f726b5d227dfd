"""The effects of a change on selection: patterns that came or went, and inputs that another pattern now takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from tdgen.model.patterns import Rule, Selection, canonical
from tdgen.review.diff.effects import Effect, Renames
from tdgen.review.grouping import grouped
from tdgen.review.winners import Winners, conditions_of, root_of
from tdgen.runtime.rows import selection as rows


def pattern_effects(old: Selection, new: Selection, renames: Renames) -> Iterator[Effect]:
    old_rules = [_renamed(rule, renames) for rule in old.rules] if renames.names else old.rules
    olds, news = (grouped(rules, lambda rule: root_of(rule.row)) for rules in (old_rules, new.rules))
    for root in news | olds:
        before, after = olds.get(root, []), news.get(root, [])
        if [rule.row for rule in before] != [rule.row for rule in after]:
            yield from _surplus(after, before, "added")
            yield from _surplus(before, after, "removed")
            yield from _new_winners(before, after)


def _renamed(rule: Rule, renames: Renames) -> Rule:
    row = rule.row._replace(
        source=renames.text(rule.row.source),
        result=renames.text(rule.row.result),
        predicates=tuple(sorted(map(renames.name, rule.row.predicates))),
        modes=tuple(map(renames.name, rule.row.modes)),
        unless_modes=tuple(map(renames.name, rule.row.unless_modes)),
    )
    return rule.renamed(row, renames.name(rule.emits))


def _meaning(rule: Rule) -> rows.Rule:
    """A change of complexity alone shows only where it changes a winner."""
    return canonical(rule.row)._replace(complexity=0)


def _surplus(ours: Sequence[Rule], theirs: Sequence[Rule], verb: str) -> Iterator[Effect]:
    """One for each pattern, however many rows it gives."""
    spare, seen = Counter(map(_meaning, theirs)), set()
    for rule in sorted(ours, key=lambda rule: rule.priority.is_variant):
        meaning = _meaning(rule)
        spare[meaning] -= 1
        if spare[meaning] < 0 and rule.record not in seen:
            seen.add(rule.record)
            yield Effect("pattern", verb, f"{rule.row.source} -> {rule.row.result}{_conditions(rule)}")


def _new_winners(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[Effect]:
    """The inputs tried are the sources of all the rules, each under the rule's own conditions."""
    old_winners, new_winners = Winners(old), Winners(new)
    inputs = {_meaning(rule)._replace(result="", results=()): rule for rule in (*old, *new)}
    kept = set(map(_meaning, new))
    for rule in inputs.values():
        before, after = old_winners.winner(rule.row), new_winners.winner(rule.row)
        if not before or not after or _meaning(before)[:2] == _meaning(after)[:2]:
            continue
        if before.emits != after.emits:
            change = f"{before.emits} -> {after.emits}"
        elif _meaning(before) in kept:
            change = f"{before.row.result} -> {after.row.result}"
        else:
            continue  # The pattern was edited and selects what it did, which shows as one removed and one added.
        yield Effect("input", "with another winning pattern", rule.row.source + _conditions(rule), change)


def _conditions(rule: Rule) -> str:
    conditions = conditions_of(rule.row)
    return f" if {', '.join(conditions)}" if conditions else ""
