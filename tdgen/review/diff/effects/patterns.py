"""The effects of a change on selection: patterns that came or went, and inputs that another pattern now takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tdgen.model.patterns import Rule, canonical
from tdgen.records import UNSET, Record
from tdgen.records.graph import references
from tdgen.review.diff.effects.effect import Effect, Renames, list_change
from tdgen.review.diff.effects.models import Models, Side
from tdgen.review.grouping import grouped, paired
from tdgen.review.winners import Winners, conditions_of, readable, root_of
from tdgen.runtime.rows import selection as rows

_TYPE_FIELDS = ("RegTypes", "MemberList", "isAllocatable")
_Roots = dict[str, list[Rule]]


def pattern_effects(models: Models) -> Iterator[Effect]:
    """Infers the patterns that the change reaches, and their rivals only where those then differ."""
    is_wide = models.reaches_selection and _types_may_differ(models)

    def suspects(side: Side) -> Sequence[Rule]:
        if is_wide:
            return side.model.selection.rules
        return side.model.patterns.rules(side.patterns) if side.patterns else ()

    if not (versions := models.read("selection", suspects)):
        return
    olds, news = _by_root(versions, models.renames)
    changed = [
        root
        for root in news | olds
        if _ranked(olds.get(root, [])) != _ranked(news.get(root, []))
        or any(rule.record in models.moved for rule in news.get(root, []))
    ]
    if changed and not is_wide:
        names = {rule.root for root in changed for rules in (olds, news) for rule in rules.get(root, [])}

        def rivals(side: Side) -> Sequence[Rule]:
            return side.model.patterns.rules(side.model.patterns.with_roots(names))

        olds, news = _by_root(models.read("selection", rivals) or versions, models.renames)
    for root in changed:
        before, after = olds.get(root, []), news.get(root, [])
        yield from _came_and_went(*_unmatched(before, after))
        yield from _new_winners(before, after)


def loosely_flagged(side: Side) -> set[Record]:
    """The instructions with an unset flag that a pattern which the change reaches may select."""
    named = references(pattern.get("ResultInstrs") for pattern in side.patterns)
    named += references(fragment.get("Fragments") for fragment in named)
    flags = ("mayLoad", "mayStore", "hasSideEffects")
    return {each for each in named if each.is_a("Instruction") and UNSET in map(each.get, flags)}


def _types_may_differ(models: Models) -> bool:
    """A pattern's types also follow from records that it does not name."""
    return models.matching.concerns("HwMode") or models.matching.concerns("RegisterClass", fields=_TYPE_FIELDS)


def _by_root(versions: tuple[Sequence[Rule], Sequence[Rule]], renames: Renames) -> tuple[_Roots, _Roots]:
    old = [_renamed(rule, renames) for rule in versions[0]] if renames.names else versions[0]
    return grouped(old, lambda rule: root_of(rule.row)), grouped(versions[1], lambda rule: root_of(rule.row))


def _ranked(rules: Sequence[Rule]) -> list[object]:
    return [(rule.row, rule.priority._replace(order=0)) for rule in rules]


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


def _unmatched(old: Sequence[Rule], new: Sequence[Rule]) -> list[list[Rule]]:
    """The rules that only the one version has, and only the other: one for each pattern, however many it gives."""
    old, new = (sorted(rules, key=lambda rule: rule.priority.is_variant) for rules in (old, new))
    sides = paired(old, new, _meaning)[1:]
    return [[group[0] for group in grouped(rules, lambda rule: rule.record).values()] for rules in sides]


def _came_and_went(gone: list[Rule], come: list[Rule]) -> Iterator[Effect]:
    kept, gone, come = paired(gone, come, lambda rule: _meaning(rule)[:2])
    for old, new in kept:
        change = list_change(conditions_of(old.row), conditions_of(new.row)) or "the order of its results"
        yield Effect("pattern", "with changed conditions", _text(new), readable(change, old, new))
    kept, gone, come = paired(gone, come, lambda rule: (_meaning(rule).source, rule.emits, *conditions_of(rule.row)))
    for old, new in kept:
        change = readable(f"{old.row.result} -> {new.row.result}", old, new)
        yield Effect("pattern", "with a changed result", readable(new.row.source, new), change)
    yield from (Effect("pattern", "added", _text(rule) + _conditions(rule)) for rule in come)
    yield from (Effect("pattern", "removed", _text(rule) + _conditions(rule)) for rule in gone)


def _text(rule: Rule) -> str:
    return readable(f"{rule.row.source} -> {rule.row.result}", rule)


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
        source = readable(rule.row.source, rule) + _conditions(rule)
        yield Effect("input", "with another winning pattern", source, readable(change, before, after))


def _conditions(rule: Rule) -> str:
    conditions = conditions_of(rule.row)
    return readable(f" if {', '.join(conditions)}", rule) if conditions else ""
