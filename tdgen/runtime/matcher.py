"""A rule made ready to run: the conditions of its source tree, and the builder of its result tree."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from operator import itemgetter
from types import ModuleType
from typing import Any, TypeAlias

from . import conditions as ask
from .conditions import Condition, Hook, Slots
from .dag import MachineNode, Node, Value
from .notation import CheckCall, Form, Term, parse
from .selection_rows import Check, Operator, Rule

Getter: TypeAlias = Callable[[Slots], Any]

MADE = "made"
"""The slot that collects the instructions of a result tree, operands first."""
COPY_TO_REGISTER = "CopyToReg"
SPLATS = ("immAllZerosV", "immAllOnesV")
_CONSTANTS = ("imm", "timm", "fpimm")
# Hooks go last, so that they see only nodes of the shape that their pattern describes.
_STAGES = {ask.HasShape: 0, ask.HasValue: 0, ask.PassesHook: 2, ask.Decomposes: 3}


class Vocabulary:
    """What the names in rules stand for."""

    def __init__(self, package: ModuleType, hooks: Mapping[str, Hook]) -> None:
        self.package = package
        self.table = package.selection
        self.hooks = hooks
        self.operators: Mapping[str, Operator] = self.table.OPERATORS
        synonyms: dict[str, list[str]] = {}
        for operator in self.operators.values():
            synonyms.setdefault(operator.opcode, [operator.opcode]).append(operator.name)
        self.spellings = {name: (name, *synonyms[operator.opcode]) for name, operator in self.operators.items()}
        """For each operator, every `op` that matches it."""


class Matcher:
    """`known` is shared by the rules that compete for a node: see `HasValue`."""

    def __init__(self, rule: Rule, vocabulary: Vocabulary, known: set[int | str]) -> None:
        self.rule = rule
        self.folded: list[str] = []
        """The paths of the ordered nodes that the result stands in for."""
        self.conditions: list[Condition] = []
        self._vocabulary, self._known = vocabulary, known
        self._source, self._result = parse(rule.source), parse(rule.result)
        self._paths: dict[str, str] = {}
        self._decomposed: dict[Hashable, str] = {}
        self._bindings: dict[str, Getter] = {}
        self._register_inputs: list[tuple[str, str]] = []
        self._operands = _direct_operands(self._result)

        self._add_term(self._source, "", folding=True)
        if self.folded:
            self.conditions.append(ask.KeepsOrder(tuple(self.folded)))
        self.conditions.sort(key=lambda condition: _STAGES.get(type(condition), 1))
        self.by_key: dict[Hashable, list[Condition]] = {}
        for condition in self.conditions:
            self.by_key.setdefault(condition.key, []).append(condition)

    def _add_term(self, term: Term, path: str, folding: bool) -> None:
        if term.name in self._paths:
            self.conditions.append(ask.IsSame(path, self._paths[term.name], term.name))
            folding = False
        elif term.name is not None:
            self._paths[term.name] = path
            self._bindings.setdefault(term.name, itemgetter(path))
        if term.form is Form.OPERATOR:
            # A node that the result takes as an operand is only looked at, and is still selected on its own.
            self._add_operator(term, path, folding and not (path and term.name in self._operands))
        else:
            self._add_leaf(term, path)
        for call in term.checks:
            self._add_check(call, path)

    def _add_operator(self, term: Term, path: str, folding: bool) -> None:
        operator, count = self._vocabulary.operators[term.head], len(term.operands)
        counts = range(count, sys.maxsize if operator.variadic and not path else count + 1)
        self.conditions.append(ask.HasShape(path, term.types, self._vocabulary.spellings[term.head], counts))
        if path and folding and (count or operator.chain):
            mentions = sum(other.name == term.name for other in self._source.walk()) if term.name else 1
            self.conditions.append(ask.IsUnshared(path, mentions))
            if operator.chain:
                self.folded.append(path)
        for index, operand in enumerate(term.operands):
            self._add_term(operand, _join(path, index), folding)

    def _add_leaf(self, term: Term, path: str) -> None:
        self.conditions.append(ask.HasShape(path, term.types, ("imm", "timm") if term.form is Form.NUMBER else ()))
        if term.form is Form.NUMBER:
            self.conditions.append(ask.HasValue(path, int(term.head), term.types[0], self._known))
        elif term.form is Form.WORD and term.head in SPLATS:
            self.conditions.append(ask.IsSplat(path, ones=term.head == SPLATS[1]))
        elif term.form is Form.WORD:
            self.conditions.append(ask.HasValue(path, term.head, None, self._known))
        elif term.form is Form.REGISTER:
            self._register_inputs.append((term.head, path))
        elif term.form is Form.HOOK:
            self._add_complex(term, path)

    def _add_complex(self, term: Term, path: str) -> None:
        """A second use that names the same operands must be of the same value, and is not taken apart again."""
        first = self._decomposed.setdefault((term.head, term.operands), path)
        if first != path and term.operands:
            self.conditions.append(ask.IsSame(path, first, term.name or term.operands[0].head))
            return
        pattern = self._vocabulary.table.COMPLEX_PATTERNS[term.head]
        condition = ask.Decomposes(path, term.head, self._hook(term.head), pattern)
        self.conditions.append(condition)
        for index, operand in enumerate(term.operands):
            self._bindings[operand.head] = _item_of(condition.output, index)

    def _add_check(self, call: CheckCall, path: str) -> None:
        check: Check = self._vocabulary.table.CHECKS[call.name]
        if check._replace(uses=None, hook=None, code="") != Check():
            self.conditions.append(ask.AccessesMemory(path, call.name, check))
        if check.uses is not None:
            self.conditions.append(ask.HasUses(path, call.name, check.uses))
        if check.hook:
            paths = tuple(_join(path, inner) for inner in call.paths)
            self.conditions.append(ask.PassesHook(path, call.name, self._hook(call.name), check.hook == "value", paths))

    def _hook(self, name: str) -> Hook:
        # A rule that is switched off needs no hooks, but is still examined to explain a failure.
        return self._vocabulary.hooks.get(name, lambda *arguments, **keywords: None)

    @cached_property
    def build(self) -> Getter:
        """Makes the result's instructions, in the slot `MADE`, and returns what replaces the root."""
        return self._builder(self._result, is_root=True)

    def _builder(self, term: Term, is_root: bool = False) -> Getter:
        if term.form is Form.OPERATOR:
            return self._instruction_builder(term, is_root)
        if term.form is Form.HOOK:
            hook, argument = self._hook(term.head), self._builder(term.operands[0])
            return lambda slots: hook(_unwrapped(argument(slots)))
        if term.name is None:
            literal = int(term.head) if term.form is Form.NUMBER else term.head
            return lambda slots: literal
        bound = self._bindings[term.name]
        return bound if term.form is Form.VALUE else lambda slots: _unwrapped(bound(slots))

    def _instruction_builder(self, term: Term, is_root: bool) -> Getter:
        op, types, getters = term.head, term.types, [self._builder(operand) for operand in term.operands]
        memory_path = self._memory_path(term)
        copies = self._register_inputs if is_root else []
        root = self._vocabulary.operators.get(self._source.head)
        rest = len(self._source.operands) if is_root and root and root.variadic else None

        def build(slots: Slots) -> MachineNode:
            source: Node = slots[""]
            operands = [get(slots) for get in getters]
            if rest is not None:
                operands += source.operands[rest:]
            for register, path in copies:
                slots[MADE].append(MachineNode(COPY_TO_REGISTER, (), (register, slots[path]), origin=source.origin))
            memory = None if memory_path is None else slots[memory_path].memory
            instruction = MachineNode(op, types, operands, None, memory, source.origin)
            slots[MADE].append(instruction)
            return instruction

        return build

    def _memory_path(self, instruction: Term) -> str | None:
        """The node whose `memory` an instruction takes over, if it is one that can touch memory."""
        root = self._vocabulary.operators.get(self._source.head)
        path = "" if root and root.chain else next(iter(self.folded), None)
        if path is not None and sum(term.form is Form.OPERATOR for term in self._result.walk()) > 1:
            row = self._vocabulary.package.instructions.INSTRUCTIONS[instruction.head]
            return path if row.may_load or row.may_store else None
        return path


def _direct_operands(result: Term) -> set[str | None]:
    """The names of the values that a result uses as they are, and not through a transform."""
    if result.form is Form.OPERATOR:
        return {name for operand in result.operands for name in _direct_operands(operand)}
    return {result.name} if result.form is Form.VALUE else set()


def _join(path: str, inner: int | str) -> str:
    return f"{path}.{inner}".strip(".")


def _item_of(slot: str, index: int) -> Getter:
    return lambda slots: slots[slot][index]


def _unwrapped(operand: Any) -> Any:
    return operand.value if isinstance(operand, Value) and operand.op in _CONSTANTS else operand
