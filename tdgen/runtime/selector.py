"""Instruction selection with a generated package's rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import ModuleType

from .block import Block
from .builder import Builder
from .conditions import Hook, Slots
from .cover import Cover, Selection
from .dag import INPUT, Node, Value
from .matcher import Matcher, Vocabulary
from .near_misses import explain_failure
from .notation import checks_in, hooks_in
from .rule_index import RuleIndex
from .selection_rows import Rule

# Leaves that need no instruction: they end as the operand that they carry.
_PASSIVE_OPCODES = ("ISD::Target", "ISD::BasicBlock", "ISD::CONDCODE", "ISD::VALUETYPE", "ISD::MCSymbol")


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
        self._switches = _Switches(package, frozenset(features), vocabulary.hooks)
        self.rules = tuple(rule for rule in vocabulary.table.RULES if self._switches.obstacle(rule) is None)
        """The rules that are switched on, by priority."""
        missing = self._switches.missing | (self._needed_hooks() - vocabulary.hooks.keys())
        if missing:
            raise MissingHooksError(missing)
        self._index = RuleIndex(self.rules, vocabulary)
        self._builders: dict[Matcher, Builder] = {}
        self._chained: set[str] = set()
        self._passive = {INPUT}
        for name, operator in vocabulary.operators.items():
            if operator.chain:
                self._chained.update((name, operator.opcode))
            elif operator.opcode.startswith(_PASSIVE_OPCODES):
                self._passive.update((name, operator.opcode))

    def select(self, block: Iterable[Node], live_out: Iterable[Value] = ()) -> Selection:
        """Covers a block with instructions, or raises `SelectionError`. The nodes are left as they were.

        `block` lists nodes in program order. Those that it leaves out go just before their first user.
        `live_out` has the values that are used after the block.
        """
        return Cover(Block(self._chained, self._passive), self._choose).run(block, tuple(live_out))

    def match(self, node: Node) -> Rule | None:
        """The rule that wins for a node that has no users, in a block of its own."""
        block = Block(self._chained, self._passive)
        block.place_listed([node])
        matcher = self._index.find({"": node}, block)
        return matcher.rule if matcher else None

    def _choose(self, slots: Slots, block: Block) -> tuple[Matcher, Builder]:
        matcher = self._index.find(slots, block)
        if matcher is None:
            node = slots[""]
            raise explain_failure(node, block, self._all_rules.matchers(node.op), self._switches.obstacle)
        if matcher not in self._builders:
            self._builders[matcher] = Builder(matcher, self._vocabulary)
        return matcher, self._builders[matcher]

    @cached_property
    def _all_rules(self) -> RuleIndex:
        return RuleIndex(self._vocabulary.table.RULES, self._vocabulary)

    def _needed_hooks(self) -> set[str]:
        sources = [rule.source for rule in self.rules]
        checks = {name for name in checks_in(sources) if self._vocabulary.table.CHECKS[name].hook}
        return checks | hooks_in(sources) | hooks_in(rule.result for rule in self.rules)


class _Switches:
    """Which predicates and hardware modes hold. Each is worked out once."""

    def __init__(self, package: ModuleType, features: frozenset[str], hooks: Mapping[str, Hook]) -> None:
        self._table, self._features, self._hooks = package.features, features, hooks
        self._answers: dict[str, bool | None] = {}
        self.missing: set[str] = set()

    def obstacle(self, rule: Rule) -> str | None:
        """What switches a rule off, if anything does. A missing hook does not, so that the rule's own are listed."""
        for name in rule.predicates:
            if self._declared(name) is False:
                return f"the predicate {name} does not hold"
        if rule.modes and not any(self._is_on(mode) for mode in rule.modes):
            return f"it is for the hardware mode {' or '.join(rule.modes)}"
        for mode in rule.unless_modes:
            if self._is_on(mode):
                return f"it is not for the hardware mode {mode}"
        failed = next((name for name in rule.predicates if not self._holds(name)), None)
        return failed and f"the predicate {failed} does not hold"

    def _declared(self, predicate: str) -> bool | None:
        if predicate not in self._answers:
            self._answers[predicate] = self._table.PREDICATES[predicate].holds(self._features)
        return self._answers[predicate]

    def _holds(self, predicate: str) -> bool:
        answer = self._declared(predicate)
        return self._ask(predicate) if answer is None else answer

    def _is_on(self, name: str) -> bool:
        if self._answers.get(name) is None:
            mode = self._table.HW_MODES[name]
            declared = mode.holds(self._features)
            if declared is None and not mode.predicates:
                return self._ask(name)
            self._answers[name] = all(map(self._holds, mode.predicates)) if declared is None else declared
        return bool(self._answers[name])

    def _ask(self, name: str) -> bool:
        if name not in self._hooks:
            self.missing.add(name)
            return True
        answer = self._answers[name] = bool(self._hooks[name]())
        return answer
