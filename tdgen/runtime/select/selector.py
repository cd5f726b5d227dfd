"""Instruction selection with a generated package's rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import ModuleType

from ..rows.selection import Rule
from ..wording import hint
from .block import Block
from .builder import Builder
from .conditions import Hook, Slots
from .cover import Cover, Selection
from .dag import Node, Value
from .matcher import Matcher, Vocabulary
from .near_misses import SelectionError, explain_failure
from .notation import checks_in, hooks_in
from .rule_index import RuleIndex


class MissingHooksError(LookupError):
    """The rules that are switched on call hooks that were not supplied. `names` has all of them."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(sorted(names))
        super().__init__(self.names)

    def __str__(self) -> str:
        return f"the selector needs these hooks: {', '.join(self.names)}"


class Selector:
    """Selects with the rules of `package` that `features` switch on. Build it once: it gets faster with use."""

    def __init__(
        self, package: ModuleType, features: Iterable[str] = (), hooks: Mapping[str, Hook] | None = None
    ) -> None:
        self._vocabulary = vocabulary = Vocabulary(package, dict(hooks or {}))
        self._switches = _Switches(package, _known_features(package, features), vocabulary.hooks)
        self.rules = tuple(rule for rule in vocabulary.table.RULES if self._switches.obstacle(rule) is None)
        """The rules that are switched on, by priority."""
        missing = self._switches.missing | (self._needed_hooks() - vocabulary.hooks.keys())
        if missing:
            raise MissingHooksError(missing)
        self._index = RuleIndex(self.rules, vocabulary)
        self._builders: dict[Matcher, Builder] = {}

    def select(self, block: Iterable[Node], live_out: Iterable[Value] = ()) -> Selection:
        """Covers a block with instructions, or raises `SelectionError`. The nodes are left as they were.

        `block` lists nodes in program order. Those that it leaves out go just before their first user.
        `live_out` has the values that are used after the block.
        """
        return Cover(self._new_block(), self._choose).run(block, tuple(live_out))

    def match(self, node: Node) -> Rule | None:
        """The rule that wins for a node that has no users, in a block of its own."""
        block = self._new_block()
        block.place_listed([node])
        matcher = self._index.find({"": node}, block)
        return matcher.rule if matcher else None

    def _new_block(self) -> Block:
        return Block(self._vocabulary.chained, self._vocabulary.passive)

    def _choose(self, slots: Slots, block: Block) -> Builder:
        matcher = self._index.find(slots, block)
        if matcher is None:
            raise self._failure(slots[""], block)
        if matcher not in self._builders:
            self._builders[matcher] = Builder(matcher, self._vocabulary)
        return self._builders[matcher]

    def _failure(self, node: Node, block: Block) -> SelectionError:
        if matchers := self._all_rules.matchers(node.op):
            return explain_failure(node, block, matchers, self._switches.obstacle)
        problem, vocabulary = f"no rule has {node.op} at its root", self._vocabulary
        if node.op in vocabulary.table.CHECKS:
            problem += "; that is a fragment, so use the operator that it is made of"
        elif not any(node.op in spellings for spellings in vocabulary.spellings.values()):
            problem += hint(node.op, vocabulary.operators)
        return SelectionError(node, problem)

    @cached_property
    def _all_rules(self) -> RuleIndex:
        return RuleIndex(self._vocabulary.table.RULES, self._vocabulary)

    def _needed_hooks(self) -> set[str]:
        sources = [rule.source for rule in self.rules]
        checks = {name for name in checks_in(sources) if self._vocabulary.table.CHECKS[name].hook}
        return checks | hooks_in(sources) | hooks_in(rule.result for rule in self.rules)


def _known_features(package: ModuleType, features: Iterable[str]) -> frozenset[str]:
    """A misspelt feature would switch rules off in silence."""
    names, table = frozenset([features] if isinstance(features, str) else features), package.features.FEATURES
    for name in sorted(names - table.keys()):
        raise ValueError(f"unknown feature '{name}'{hint(name, table)}")
    return names


class _Switches:
    """Which predicates and hardware modes hold. Each is worked out once, and is None if its hook is missing."""

    def __init__(self, package: ModuleType, features: frozenset[str], hooks: Mapping[str, Hook]) -> None:
        self._table, self._features, self._hooks = package.features, features, hooks
        self._answers: dict[str, bool | None] = {}
        self.missing: set[str] = set()

    def obstacle(self, rule: Rule) -> str | None:
        """What switches a rule off, if anything does. A missing hook does not, so that the rule's own are listed."""
        for name in rule.predicates:
            if self._declared(name) is False:
                return f"the predicate {name} does not hold"
        if rule.modes and {self._is_on(mode) for mode in rule.modes} == {False}:
            return f"it is for the hardware mode {' or '.join(rule.modes)}"
        for mode in rule.unless_modes:
            if self._is_on(mode):
                return f"it is not for the hardware mode {mode}"
        failed = next((name for name in rule.predicates if self._holds(name) is False), None)
        return failed and f"the predicate {failed} does not hold"

    def _declared(self, predicate: str) -> bool | None:
        """A hook overrides the features: those are for the assembler, and the code may ask for more or for less."""
        if predicate in self._hooks:
            return None
        if predicate not in self._answers:
            self._answers[predicate] = self._table.PREDICATES[predicate].holds(self._features)
        return self._answers[predicate]

    def _holds(self, predicate: str) -> bool | None:
        answer = self._declared(predicate)
        return self._ask(predicate) if answer is None else answer

    def _is_on(self, name: str) -> bool | None:
        if name not in self._answers:
            mode, hooks = self._table.HW_MODES[name], self._hooks
            answer = mode.holds(self._features) if hooks.keys().isdisjoint([name, *mode.predicates]) else None
            if answer is None:
                answer = self._all_hold(mode.predicates) if mode.predicates and name not in hooks else self._ask(name)
            self._answers[name] = answer
        return self._answers[name]

    def _all_hold(self, predicates: tuple[str, ...]) -> bool | None:
        if any(self._holds(name) is False for name in predicates):
            return False
        return all(map(self._holds, predicates)) or None

    def _ask(self, name: str) -> bool | None:
        if name not in self._hooks:
            self.missing.add(name)
            return None
        if name not in self._answers:
            self._answers[name] = bool(self._hooks[name]())
        return self._answers[name]
