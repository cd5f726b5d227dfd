"""Finding the first rule that matches a node, in a time that does not depend on how many rules there are.

The index is a decision tree that grows as nodes arrive. A state holds the rules that are still in the running, asks
the next question of the best of them, and branches on the answer, which also settles that question for the others.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from .block import Block
from .conditions import Known, Shape, Slots
from .matcher import SPLATS, Matcher, Vocabulary
from .notation import Form, parse, root_operator
from .selection_rows import Rule


class _State:
    """If `observe` is None nothing is left to ask, and the first of `matchers`, if any, has won."""

    __slots__ = ("asked", "branches", "key", "matchers", "observe")

    def __init__(self, matchers: tuple[Matcher, ...], asked: frozenset[Hashable]) -> None:
        self.matchers = matchers
        self.asked = asked
        self.branches: dict[Hashable, _State] = {}
        conditions = matchers[0].conditions if matchers else []
        pending = next((condition for condition in conditions if condition.key not in asked), None)
        self.key = pending.key if pending else None
        self.observe: Callable[[Slots, Block], Hashable] | None = pending.observe if pending else None


class RuleIndex:
    def __init__(self, rules: Iterable[Rule], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rules_by_op: dict[str, list[Rule]] = {}
        for rule in rules:
            spellings = {op for root in _roots(rule, vocabulary) for op in vocabulary.spellings.get(root, ())}
            for op in spellings:
                self._rules_by_op.setdefault(op, []).append(rule)
        self._matchers_by_op: dict[str, tuple[Matcher, ...]] = {}
        self._states: dict[Hashable, _State] = {}
        self._starts: dict[Shape, _State] = {}

    def matchers(self, op: str) -> tuple[Matcher, ...]:
        """The rules for an operator, by priority. They are compiled when its first node arrives."""
        if op not in self._matchers_by_op:
            known: Known = {}
            rules = self._rules_by_op.get(op, ())
            self._matchers_by_op[op] = tuple(Matcher(rule, self._vocabulary, known) for rule in rules)
        return self._matchers_by_op[op]

    def find(self, slots: Slots, block: Block) -> Matcher | None:
        """The best rule for the node in the root slot. The other slots are filled on the way."""
        node = slots[""]
        shape = node.op, node.types, len(node.operands)
        state = self._starts.get(shape)
        if state is None:
            state = self._starts[shape] = self._follow(_State(self.matchers(node.op), frozenset()), shape)
        while observe := state.observe:
            seen = observe(slots, block)
            state = state.branches.get(seen) or self._follow(state, seen)
        return state.matchers[0] if state.matchers else None

    def _follow(self, state: _State, seen: Hashable) -> _State:
        survivors = tuple([matcher for matcher in state.matchers if matcher.survives(state.key, seen)])
        # Answers that leave the same rules share a state, or the tree would have one for each mix of operands.
        identity = survivors, state.asked | {state.key}
        following = self._states.get(identity) or self._states.setdefault(identity, _State(*identity))
        state.branches[seen] = following
        return following


def _roots(rule: Rule, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The operators that a rule is tried on. None for a bare value, which is what a cast to its own type leaves."""
    if operator := root_operator(rule.source):
        return (operator,)
    root = parse(rule.source)
    if root.form is Form.HOOK:
        return tuple(vocabulary.table.COMPLEX_PATTERNS[root.head].roots)
    if root.form is Form.NUMBER:
        return ("imm",)
    return ("build_vector", "splat_vector") if root.form is Form.WORD and root.head in SPLATS else ()
