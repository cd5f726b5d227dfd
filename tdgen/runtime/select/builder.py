"""A rule's result tree made ready to run."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any, TypeAlias

from .conditions import Slots
from .dag import INPUT, MachineNode, Value, constant_in
from .matcher import Getter, Matcher, Vocabulary
from .notation import Form, Term

COPY_TO_REGISTER = "CopyToReg"
_CONSTANTS = frozenset(["imm", "timm", "fpimm"])

Hole: TypeAlias = tuple[list[Any], int, Value]
"""A place in a list of operands that waits for what a value of the old DAG becomes."""

Draft: TypeAlias = tuple[list[Any], list[Hole], list[Any] | None]
"""What a node becomes while its operands are not yet selected: its instructions, their holes, and its replacement.

Until the holes are filled, each instruction's `operands` is a list. The replacement is None for the last instruction.
Otherwise it is a list of one operand, since it can be a hole too.
"""

_Computed: TypeAlias = tuple[tuple[int, Getter], ...]
_Step: TypeAlias = tuple[int, str, tuple[str, ...], list[Any], _Computed, _Computed, str | None]
"""An instruction to make: the slot to leave it in, its name and types, its literal operands, the operands that come
from the source, those that are earlier instructions, and the path of the node whose `memory` it takes."""


class Builder:
    def __init__(self, matcher: Matcher, vocabulary: Vocabulary) -> None:
        self.rule, self.folded = matcher.rule, tuple(matcher.folded)
        self._matcher, self._vocabulary, self._passive = matcher, vocabulary, vocabulary.passive
        self._root_operator = root = vocabulary.operators.get(matcher.source.head)
        self._fixed_operands = len(matcher.source.operands) if root and root.variadic else None
        self._steps: list[_Step] = []
        result = self._compile(matcher.result)
        self._replacement = None if matcher.result.form is Form.OPERATOR else result

    def build(self, slots: Slots) -> Draft:
        """The selector's inner loop, so it makes no call that it can do without."""
        source, instructions, holes = slots[""], [], []
        for slot, op, types, literals, from_source, from_result, memory_path in self._steps:
            operands = literals.copy()
            for index, get in from_source:
                operand = operands[index] = get(slots)
                if isinstance(operand, Value) and operand.op != INPUT:
                    if operand.op in self._passive:
                        operands[index] = operand.value
                    else:
                        holes.append((operands, index, operand))
            for index, get in from_result:
                operands[index] = get(slots)
            instruction: Any = object.__new__(MachineNode)
            instruction.op, instruction.types, instruction.operands = op, types, operands
            instruction.value, instruction.origin = None, source.origin
            instruction.memory = None if memory_path is None else slots[memory_path].memory
            slots[slot] = instruction
            instructions.append(instruction)
        if self._replacement:
            replacement: list[Any] = []
            return instructions, holes + append_operands(replacement, [self._replacement(slots)]), replacement
        if self._fixed_operands is not None:
            holes += append_operands(operands, source.operands[self._fixed_operands :])
        return instructions, holes, None

    def _compile(self, term: Term) -> Getter:
        if term.form is Form.OPERATOR:
            return self._compile_instruction(term)
        if term.form is Form.HOOK:
            operand = term.operands[0]
            get = self._matcher.bindings[operand.name] if operand.name else self._compile(operand)
            return self._vocabulary.shared(_transform, self._vocabulary, term.head, get)
        if term.name is None:
            return lambda slots: _literal(term)
        bound = self._matcher.bindings[term.name]
        if term.name in self._matcher.judged:
            return self._vocabulary.shared(_as_judged, bound, term.form is Form.IMMEDIATE)
        return self._vocabulary.shared(_number_in, bound) if term.form is Form.IMMEDIATE else bound

    def _compile_instruction(self, term: Term) -> Getter:
        shared, steps = self._vocabulary.shared, self._steps
        literals = tuple([_literal(operand) for operand in term.operands])
        from_source: _Computed = ()
        from_result: _Computed = ()
        for index, operand in enumerate(term.operands):
            if operand.form is Form.OPERATOR:
                from_result += (shared(tuple, (index, self._compile(operand))),)
            elif literals[index] is None:
                from_source += (shared(tuple, (index, self._compile(operand))),)
        for register, path in self._matcher.register_inputs if term is self._matcher.result else ():
            steps.append((len(steps), COPY_TO_REGISTER, (), [register, None], ((1, itemgetter(path)),), (), None))
        slot, types, memory_path = len(steps), shared(tuple, term.types), self._memory_path(term)
        from_source, from_result = shared(tuple, from_source), shared(tuple, from_result)
        steps.append((slot, term.head, types, shared(list, literals), from_source, from_result, memory_path))
        return shared(itemgetter, slot)

    def _memory_path(self, instruction: Term) -> str | None:
        """The node whose `memory` an instruction takes over, if it is one that can touch memory."""
        path = "" if self._root_operator and self._root_operator.chain else next(iter(self.folded), None)
        if path is not None and sum(term.form is Form.OPERATOR for term in self._matcher.result.walk()) > 1:
            row = self._vocabulary.package.instructions.INSTRUCTIONS[instruction.head]
            return path if row.may_load or row.may_store else None
        return path


def append_operands(operands: list[Any], more: Iterable[Any]) -> list[Hole]:
    """Returns the holes among the new operands."""
    start = len(operands)
    operands += more
    return [(operands, index, item) for index, item in enumerate(operands[start:], start) if isinstance(item, Value)]


def _literal(term: Term) -> Any:
    """None unless the term is a number or a name."""
    return int(term.head) if term.form is Form.NUMBER else term.head if term.form is Form.WORD else None


def _number_in(get: Getter) -> Getter:
    return lambda slots: item.value if isinstance(item := get(slots), Value) and item.op in _CONSTANTS else item


def _as_judged(get: Getter, is_immediate: bool) -> Getter:
    """The instruction gets the number that the hook saw. An `imm` that is not wanted as a number stays a node."""
    ops = _CONSTANTS if is_immediate else ("timm",)
    return lambda slots: constant_in(item) if (item := get(slots)).op in ops else item


def _transform(vocabulary: Vocabulary, name: str, get: Getter) -> Getter:
    hook = vocabulary.hook(name)

    def transformed(slots: Slots) -> Any:
        item = get(slots)
        return hook(constant_in(item) if isinstance(item, Value) and item.op in _CONSTANTS else item)

    return transformed
