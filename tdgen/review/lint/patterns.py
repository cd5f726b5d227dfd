"""Rules about patterns that never select anything."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tdgen.base.diagnostics import Note
from tdgen.base.source import Span
from tdgen.model.instructions import Instruction
from tdgen.model.patterns import Rule, Selection, canonical
from tdgen.records import Record
from tdgen.records.graph import references
from tdgen.review.lint.rules import Finding, warn_of
from tdgen.review.winners import Winners
from tdgen.review.wording import place, shortened

RULES = frozenset({"duplicate-pattern", "shadowed-pattern", "redundant-pattern", "dropped-pattern", "pattern-type"})
_SOURCE_WIDTH = 100


def check(selection: Selection) -> Iterator[Finding]:
    """A pattern gives a row for each alternative and operand order. It is reported only if none of them wins."""
    yield from (Finding(replace(each, rule="dropped-pattern"), each.span) for each in selection.warnings)
    yield from (Finding(each, each.span) for each in selection.tolerated)
    winners = Winners(selection.rules)
    losses: dict[Record, tuple[Rule, Rule]] = {}
    alive: set[Record] = set()
    for rule in selection.rules:
        if rule.record not in alive:
            winner = winners.winner(rule.row)
            if winner is None or winner is rule:
                alive.add(rule.record)
            elif winner.record is not rule.record:
                losses.setdefault(rule.record, (rule, winner))
    useful = set(map(_statement, alive))
    for record in sorted(losses.keys() - alive, key=lambda record: record.order):
        loser, winner = losses[record]
        if not _differ_in_global_isel(loser.record, winner.record):
            yield _finding(loser, winner, _looks_meant(loser, winner, _statement(record) in useful))


def _statement(record: Record) -> Span:
    """What one would delete to be rid of a record: the outermost `defm` on the way to it, or its `def`."""
    return next((origin.span for origin in reversed(record.origins) if origin.kind == "defm"), record.span)


def _looks_meant(loser: Rule, winner: Rule, shares_statement: bool) -> bool:
    """A slip selects another operation than was meant, or leaves a statement that does nothing.

    It is usual for a multiclass to cover a case twice, and for two encodings of an operation to share a class and so
    a pattern, with code that chooses between them later.
    """
    if loser.emits == winner.emits or not (loser.instructions and winner.instructions):
        return shares_statement or loser.record.is_a("Instruction")
    ours, theirs = (rule.instructions[0].instruction for rule in (loser, winner))
    is_twin = ours.asm.split()[:1] == theirs.asm.split()[:1] and bool(ours.asm)
    return is_twin or (_classes(ours) != _classes(theirs) and loser.row.complexity == winner.row.complexity)


def _classes(instruction: Instruction) -> set[str | None]:
    return {operand.type.register_class for operand in instruction.operands} - {None}


def _differ_in_global_isel(loser: Record, winner: Record) -> bool:
    """LLVM's other selector tells pointers from integers and register banks apart, and skips some patterns."""
    ours, theirs = _mentioned(loser, "RegisterClass"), _mentioned(winner, "RegisterClass")
    return (
        bool(ours - theirs and theirs - ours)
        or _mentioned(loser, "PtrValueType") != _mentioned(winner, "PtrValueType")
        or (winner.get("GISelShouldIgnore") == 1 and loser.get("GISelShouldIgnore") != 1)
    )


def _mentioned(pattern: Record, class_name: str) -> set[Record]:
    trees = [pattern.get(field) for field in ("PatternToMatch", "ResultInstrs", "Pattern")]
    return {record for record in references(trees) if record.is_a(class_name)}


def _finding(loser: Rule, winner: Rule, is_meant: bool) -> Finding:
    source = shortened(loser.written, _SOURCE_WIDTH)
    ours, theirs = canonical(loser.row), canonical(winner.row)
    if (ours.source, ours.result) == (theirs.source, theirs.result):
        rule, message = "duplicate-pattern", f"the pattern {source} repeats another"
        note = f"this one selects {winner.emits} for it already"
    else:
        rule, message = "shadowed-pattern", f"the pattern {source} can never select {loser.emits}"
        note = f"this one takes all that it matches, for {winner.emits}, and {_why_first(winner, loser)}"
    if calls := [origin.span for origin in winner.record.origins if origin.kind == "defm"]:
        note += f" (instantiated at {place(calls[-1])})"
    diagnostic = warn_of(
        loser.record, "redundant-pattern" if is_meant else rule, message, Note(note, winner.record.span)
    )
    # A defm that repeats another is one mistake, however many patterns it has.
    cause = (
        _statement(loser.record)
        if rule == "duplicate-pattern" and not is_meant
        else (loser.record.span, winner.record.span)
    )
    return Finding(diagnostic, cause, loser.emits)


def _why_first(winner: Rule, loser: Rule) -> str:
    if winner.row.complexity != loser.row.complexity:
        return f"has complexity {winner.row.complexity} against {loser.row.complexity}"
    if winner.priority.cost != loser.priority.cost:
        return f"costs {winner.priority.cost} against {loser.priority.cost}"
    return "is smaller" if winner.priority.code_size != loser.priority.code_size else "comes first"
