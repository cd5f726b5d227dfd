"""A rule's source tree made ready to run: its conditions, and where it leaves what its names stand for."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Mapping
from operator import itemgetter
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

from ..rows.selection import Check, Operator, Rule
from . import conditions as ask
from .conditions import Condition, Hook, Known, Slots
from .dag import INPUT
from .notation import CheckCall, Form, Term, parse

Getter: TypeAlias = Callable[[Slots], Any]
_T = TypeVar("_T")

SPLATS = ("immAllZerosV", "immAllOnesV")
_PASSIVE_OPCODES = ("ISD::Target", "ISD::BasicBlock", "ISD::CONDCODE", "ISD::VALUETYPE", "ISD::MCSymbol")
# Hooks go last, so that they see only nodes of the shape that their pattern describes.
_STAGES = {ask.HasShape: 0, ask.HasValue: 0, ask.PassesHook: 2, ask.Decomposes: 3}


class Vocabulary:
    """What the names in rules stand for."""

    def __init__(self, package: ModuleType, hooks: Mapping[str, Hook]) -> None:
        self.package = package
        self.table = package.selection
        self.hooks = hooks
        self.operators: Mapping[str, Operator] = self.table.OPERATORS
        self.chained: set[str] = set()
        """The operators whose nodes keep their order."""
        self.passive = {INPUT}
        """The leaves that need no instruction: they end as the operand that they carry."""
        synonyms: dict[str, list[str]] = {}
        for operator in self.operators.values():
            if operator.chain:
                self.chained.update((operator.name, operator.opcode))
            elif operator.opcode.startswith(_PASSIVE_OPCODES):
                self.passive.update((operator.name, operator.opcode))
            synonyms.setdefault(operator.opcode, [operator.opcode]).append(operator.name)
        self.spellings = {name: (name, *synonyms[operator.opcode]) for name, operator in self.operators.items()}
        """For each operator, every `op` that matches it."""
        self.atoms: dict[str, Term] = {}
        self._shared: dict[Hashable, Any] = {}

    def shared(self, make: Callable[..., _T], *arguments: Hashable) -> _T:
        """`make(*arguments)`, made once. With parts of their own, a large table's rules outgrow the CPU's caches."""
        key = make, arguments
        made: _T = self._shared[key] if key in self._shared else self._shared.setdefault(key, make(*arguments))
        return made

    def opcode(self, op: str) -> str:
        """The same for all the spellings of an operator."""
        return self.operators[op].opcode if op in self.operators else op

    def hook(self, name: str) -> Hook:
        """Looked up late if it is missing: a rule that is switched off is compiled only to explain a failure."""
        return self.hooks.get(name) or (lambda *arguments: self.hooks[name](*arguments))


class Matcher:
    def __init__(self, rule: Rule, vocabulary: Vocabulary, known: Known) -> None:
        self.rule = rule
        self.folded: list[str] = []
        """The paths of the ordered nodes that the result stands in for."""
        self.conditions: list[Condition] = []
        self._vocabulary, self._known = vocabulary, known
        self.source, self.result = parse(rule.source, vocabulary.atoms), parse(rule.result, vocabulary.atoms)
        self._paths: dict[str, str] = {}
        self._decomposed: dict[Hashable, str] = {}
        self.bindings: dict[str, Getter] = {}
        self.judged: set[str | None] = set()
        """The names of the constants whose values a hook has accepted."""
        self.register_inputs: list[tuple[str, str]] = []
        self._operands = _direct_operands(self.result)

        self._add_term(self.source, "", folding=True)
        if self.folded:
            self.conditions.append(ask.KeepsOrder(tuple(self.folded)))
        self.conditions.sort(key=lambda condition: _STAGES.get(type(condition), 1))

    def _add_term(self, term: Term, path: str, folding: bool) -> None:
        if term.name in self._paths:
            self.conditions.append(ask.IsSame(path, self._paths[term.name], term.name))
            folding = False
        elif term.name is not None:
            self._paths[term.name] = path
            self.bindings.setdefault(term.name, self._vocabulary.shared(itemgetter, path))
        if term.form is Form.OPERATOR:
            # A node that the result takes as an operand is only looked at, and is still selected on its own.
            self._add_operator(term, path, folding and not (path and term.name in self._operands))
        else:
            self._add_leaf(term, path)
        for call in term.checks:
            self._add_check(call, path)
            if self._vocabulary.table.CHECKS[call.name].hook == "value":
                self.judged.add(term.name)

    def _add_operator(self, term: Term, path: str, folding: bool) -> None:
        operator, count = self._vocabulary.operators[term.head], len(term.operands)
        counts = range(count, sys.maxsize if operator.variadic and not path else count + 1)
        spellings = self._vocabulary.spellings[term.head]
        self.conditions.append(ask.HasShape(path, self._known, term.types, spellings, counts))
        if path and folding and (count or operator.chain):
            mentions = sum(other.name == term.name for other in self.source.walk()) if term.name else 1
            self.conditions.append(ask.IsUnshared(path, mentions))
            if operator.chain:
                self.folded.append(path)
        for index, operand in enumerate(term.operands):
            self._add_term(operand, _join(path, index), folding)

    def _add_leaf(self, term: Term, path: str) -> None:
        operators = ("imm", "timm") if term.form is Form.NUMBER else ()
        self.conditions.append(ask.HasShape(path, self._known, term.types, operators))
        if term.form is Form.NUMBER:
            self.conditions.append(ask.HasValue(path, self._known, int(term.head), term.types[0]))
        elif term.form is Form.WORD and term.head in SPLATS:
            self.conditions.append(ask.IsSplat(path, ones=term.head == SPLATS[1]))
        elif term.form is Form.WORD:
            self.conditions.append(ask.HasValue(path, self._known, term.head, None))
        elif term.form is Form.REGISTER:
            self.register_inputs.append((term.head, path))
        elif term.form is Form.HOOK:
            self._add_complex(term, path)

    def _add_complex(self, term: Term, path: str) -> None:
        """A second use that names the same operands must be of the same value, and is not taken apart again."""
        first = self._decomposed.setdefault((term.head, term.operands), path)
        if first != path and term.operands:
            self.conditions.append(ask.IsSame(path, first, term.name or term.operands[0].head))
            return
        pattern = self._vocabulary.table.COMPLEX_PATTERNS[term.head]
        condition = ask.Decomposes(path, term.head, self._vocabulary.hook(term.head), pattern)
        self.conditions.append(condition)
        for index, operand in enumerate(term.operands):
            self.bindings[operand.head] = self._vocabulary.shared(_item_of, condition.output, index)

    def _add_check(self, call: CheckCall, path: str) -> None:
        check: Check = self._vocabulary.table.CHECKS[call.name]
        if self._vocabulary.shared(_asks_of_memory, check):
            self.conditions.append(ask.AccessesMemory(path, call.name, check))
        if check.uses is not None:
            self.conditions.append(ask.HasUses(path, call.name, check.uses))
        if check.hook:
            hook, paths = self._vocabulary.hook(call.name), tuple(_join(path, inner) for inner in call.paths)
            self.conditions.append(ask.PassesHook(path, call.name, hook, check.hook == "value", paths))


def _asks_of_memory(check: Check) -> bool:
    return check._replace(uses=None, hook=None, code="") != Check()


def _direct_operands(result: Term) -> set[str | None]:
    """The names of the values that a result uses as they are, and not through a transform."""
    if result.form is Form.OPERATOR:
        return {name for operand in result.operands for name in _direct_operands(operand)}
    return {result.name} if result.form is Form.VALUE else set()


def _join(path: str, inner: int | str) -> str:
    return sys.intern(f"{path}.{inner}".strip("."))


def _item_of(slot: str, index: int) -> Getter:
    return lambda slots: slots[slot][index]
