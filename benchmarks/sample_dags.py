"""DAGs made from the rows of any selection table, and hooks that give constant answers."""

from __future__ import annotations

from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

from tdgen.runtime import Check, Memory, Node, Rule, Value
from tdgen.runtime.select.notation import Form, Term, parse


def constant_hooks(package: ModuleType) -> dict[str, Callable[..., Any]]:
    """Every predicate holds, every transform gives 0, and a complex pattern gives its value and zeros.

    One that is tried on a root refuses, since its value would be an operand of itself.
    """
    table = package.selection
    hooks: dict[str, Callable[..., Any]] = {}
    for name in [*package.features.PREDICATES, *package.features.HW_MODES, *table.CHECKS]:
        hooks[name] = lambda *arguments: True
    for name in table.TRANSFORMS:
        hooks[name] = lambda operand: 0
    for name, pattern in table.COMPLEX_PATTERNS.items():
        hooks[name] = _decomposer(pattern.operands, pattern.roots)
    return hooks


def _decomposer(operands: int, roots: Collection[str]) -> Callable[..., Any]:
    zeros = (0,) * operands
    return lambda value, **context: None if value.op in roots else (value, *zeros)[:operands]


def new_input(type: str) -> Value:
    return Node("input", type)


class DagMaker:
    """Makes a DAG that a row matches. `operand` supplies a value of a type wherever the row takes any."""

    def __init__(self, package: ModuleType, operand: Callable[[str], Value] = new_input) -> None:
        self._table = package.selection
        self._operand = operand
        self._sources: dict[str, Term] = {}

    def make(self, rule: Rule) -> Value:
        if rule.source not in self._sources:
            self._sources[rule.source] = parse(rule.source)
        return self._value(self._sources[rule.source], {})

    def _value(self, term: Term, named: dict[object, Value]) -> Value:
        key = term.operands if term.form is Form.HOOK and term.operands else term.name
        if key is None:
            return self._new_value(term, named)
        if key not in named:
            named[key] = self._new_value(term, named)
        return named[key]

    def _new_value(self, term: Term, named: dict[object, Value]) -> Value:
        types = ["i64" if type == "iPTR" else type for type in term.types]
        if term.form is Form.NUMBER:
            return Node("imm", types, value=int(term.head))
        if term.form is Form.WORD and term.head.startswith("immAll"):
            return Node("splat_vector", types, [Node("imm", "i64", value=-(term.head == "immAllOnesV"))])
        if term.form is Form.WORD:
            return Node("cond", types, value=term.head)
        if term.form is not Form.OPERATOR:
            return self._operand(types[0])
        operands = [self._value(operand, named) for operand in term.operands]
        operator = self._table.OPERATORS[term.head]
        memory = None
        if operator.may_load or operator.may_store:
            checks = [self._table.CHECKS[call.name] for call in term.checks]
            memory = _memory(checks, next(iter(types or [type for value in operands for type in value.types]), "i8"))
        return Node(term.head, types, operands, None if operands else 1, memory)


def _memory(checks: list[Check], whole_type: str) -> Memory:
    def asked(field: str) -> Any:
        return next(filter(None, (getattr(check, field) for check in reversed(checks))), None)

    return Memory(
        asked("memory_type") or asked("memory_element_type") or ("i1" if asked("truncating") else whole_type),
        address_space=(asked("address_spaces") or [0])[0],
        extension=None if asked("extension") == "none" else asked("extension"),
        alignment=max([check.min_alignment or 1 for check in checks], default=1),
        ordering=(asked("orderings") or [None])[0],
    )
