"""Saying why a node could not be selected."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..rows.selection import Rule
from .block import Block
from .conditions import Decomposes, PassesHook, Slots
from .dag import Node
from .matcher import Matcher

_SHOWN = 3


class NearMiss(NamedTuple):
    rule: Rule
    reason: str


class SelectionError(Exception):
    """`node` cannot be selected. `near_misses` has the rules that came closest, the closest first."""

    def __init__(self, node: Node, problem: str, near_misses: tuple[NearMiss, ...] = ()) -> None:
        super().__init__(node, problem, near_misses)
        self.node = node
        self.near_misses = near_misses
        self._problem = problem

    def __str__(self) -> str:
        lines = [f"cannot select {self.node!r}: {self._problem}"]
        for rule, reason in self.near_misses:
            lines += [f"  {rule.source} -> {rule.result}", f"    {reason}"]
        return "\n".join(lines)


def explain_failure(
    node: Node, block: Block, matchers: Iterable[Matcher], obstacle: Callable[[Rule], str | None]
) -> SelectionError:
    """`matchers` has every rule for the node's operator, and `obstacle` says what switches one off."""
    misses = [_examine(matcher, node, block, obstacle(matcher.rule)) for matcher in matchers]
    misses.sort(key=lambda miss: -miss[0])
    return SelectionError(node, "no rule matches; these came closest", tuple(miss for _, miss in misses[:_SHOWN]))


def _examine(matcher: Matcher, node: Node, block: Block, obstacle: str | None) -> tuple[float, NearMiss]:
    """The share of a rule's conditions that hold before one fails, and that failure."""
    slots: Slots = {"": node}
    for passed, condition in enumerate(matcher.conditions):
        if obstacle and isinstance(condition, (PassesHook, Decomposes)):
            break  # The hooks of a rule that is switched off need not exist.
        seen = condition.observe(slots, block)
        if not condition.accepts(seen):
            place = f"operand {condition.path}" if condition.path else "the node"
            reason = f"{place} {condition.complaint(seen, slots[condition.path])}"
            closeness = passed / (len(matcher.conditions) + bool(obstacle))
            return closeness, NearMiss(matcher.rule, f"{reason}; also, {obstacle}" if obstacle else reason)
    return 1, NearMiss(matcher.rule, obstacle or "it matched on a second try, so one of its hooks is not repeatable")
