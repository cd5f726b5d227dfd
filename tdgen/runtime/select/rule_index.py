"""Finding the first rule that matches a node, in a time that does not depend on how many rules there are.

The index is a decision tree that grows as nodes arrive. A state holds the rules that are still in the running, asks
the next question of the best of them, and branches on the answer, which also settles that question for the others.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import reduce
from operator import or_
from typing import TypeAlias

from ..rows.selection import Rule
from .block import Block
from .conditions import Condition, Known, Shape, Slots
from .matcher import SPLATS, Matcher, Vocabulary
from .notation import Form, parse, root_operator

_Observer: TypeAlias = Callable[[Slots, Block], Hashable]
_NOTHING = object()


class _Question:
    """All the conditions that have one key. Those that want the same are judged once, for all their rules."""

    __slots__ = ("bit", "conditions", "losers", "observe")

    def __init__(self, bit: int, observe: _Observer) -> None:
        self.bit = bit
        self.observe = observe
        self.conditions: dict[Hashable, tuple[Condition, int]] = {}
        self.losers: dict[Hashable, int] = {}

    def add(self, condition: Condition, rule: int) -> None:
        first, rules = self.conditions.get(condition.wanted, (condition, 0))
        self.conditions[condition.wanted] = first, rules | rule

    def lost_by(self, seen: Hashable) -> int:
        """The rules that an answer puts out of the running."""
        if seen not in self.losers:
            losers = [rules for condition, rules in self.conditions.values() if not condition.accepts(seen)]
            self.losers[seen] = reduce(or_, losers, 0)
        return self.losers[seen]


class _State:
    """If `observe` is None nothing is left to ask, and `best`, if there is one, has won.

    Most states only ever see one answer. So the first is kept in `usual`, which is quicker to compare than to hash.
    """

    __slots__ = ("after_usual", "asked", "best", "branches", "observe", "question", "running", "usual")

    def __init__(self, running: int, asked: int, best: Matcher | None, question: _Question | None) -> None:
        self.running, self.asked = running, asked
        self.best = best
        self.question = question
        self.observe = question.observe if question else None
        self.usual: Hashable = _NOTHING
        self.after_usual = self
        self.branches: dict[Hashable, _State] = {}


class _Tree:
    """The part of the index for one operator. Sets of its rules, and of their questions, are bit masks."""

    def __init__(self, matchers: tuple[Matcher, ...], observers: dict[Hashable, _Observer]) -> None:
        self.matchers = matchers
        self._states: dict[tuple[int, int], _State] = {}
        self._questions: dict[Hashable, _Question] = {}
        for rank, matcher in enumerate(matchers):
            rule = 1 << rank
            for condition in matcher.conditions:
                question = self._questions.get(condition.key)
                if question is None:
                    observe = observers.setdefault((condition.key, frozenset(condition.known)), condition.observe)
                    question = self._questions[condition.key] = _Question(1 << len(self._questions), observe)
                question.add(condition, rule)

    def start(self, shape: Shape) -> _State:
        """Every rule's first question is the shape of the root."""
        return self.follow(self._state((1 << len(self.matchers)) - 1, 0), shape)

    def follow(self, state: _State, seen: Hashable) -> _State:
        if state.question is None:
            return state
        following = self._state(state.running & ~state.question.lost_by(seen), state.asked | state.question.bit)
        if state.usual is _NOTHING:
            state.usual, state.after_usual = seen, following
        else:
            state.branches[seen] = following
        return following

    def _state(self, running: int, asked: int) -> _State:
        """Answers that leave the same rules share a state, or the tree would have one for each mix of operands."""
        state = self._states.get((running, asked))
        if state is None:
            best = self.matchers[(running & -running).bit_length() - 1] if running else None
            state = self._states[running, asked] = _State(running, asked, best, self._next(best, asked))
        return state

    def _next(self, matcher: Matcher | None, asked: int) -> _Question | None:
        for condition in matcher.conditions if matcher else ():
            question = self._questions[condition.key]
            if not asked & question.bit:
                return question
        return None


class RuleIndex:
    def __init__(self, rules: Iterable[Rule], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._rules_by_opcode: dict[str, list[Rule]] = {}
        for rule in rules:
            for opcode in set(map(vocabulary.opcode, _roots(rule, vocabulary))):
                self._rules_by_opcode.setdefault(opcode, []).append(rule)
        self._trees: dict[str, _Tree] = {}
        self._starts: dict[Shape, _State] = {}
        self._observers: dict[Hashable, _Observer] = {}

    def matchers(self, op: str) -> tuple[Matcher, ...]:
        """The rules for an operator, by priority."""
        return self._tree(op).matchers

    def find(self, slots: Slots, block: Block) -> Matcher | None:
        """The best rule for the node in the root slot. The other slots are filled on the way."""
        node = slots[""]
        shape = node.op, node.types, len(node.operands)
        state = self._starts.get(shape)
        if state is None:
            state = self._starts[shape] = self._tree(node.op).start(shape)
        while observe := state.observe:
            seen = observe(slots, block)
            if seen == state.usual:
                state = state.after_usual
            else:
                state = state.branches.get(seen) or self._tree(node.op).follow(state, seen)
        return state.best

    def _tree(self, op: str) -> _Tree:
        """An operator's rules are compiled when its first node arrives."""
        opcode = self._vocabulary.opcode(op)
        if opcode not in self._trees:
            known: Known = {}
            rules = self._rules_by_opcode.get(opcode, ())
            matchers = tuple([Matcher(rule, self._vocabulary, known) for rule in rules])
            self._trees[opcode] = _Tree(matchers, self._observers)
        return self._trees[opcode]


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
