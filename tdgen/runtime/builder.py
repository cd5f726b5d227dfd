"""A rule's result tree made ready to run."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from .conditions import Slots
from .dag import MachineNode, Node, Value
from .matcher import Matcher, Vocabulary
from .notation import Form, Term

COPY_TO_REGISTER = "CopyToReg"
_CONSTANTS = ("imm", "timm", "fpimm")


class Draft:
    """What a node becomes, while its operands are not yet selected."""

    __slots__ = ("holes", "instructions", "results", "root")

    def __init__(self, results: Sequence[int] = ()) -> None:
        self.instructions: list[tuple[MachineNode, list[Any]]] = []
        """Each with its operands so far, and after those that it uses."""
        self.holes: list[tuple[list[Any], int, Value]] = []
        """The places in lists of operands that wait for a value of the old DAG."""
        self.root: list[Any] = [None]
        """What replaces the node. A list, because that can be a hole too."""
        self.results = results

    def add(self, instruction: MachineNode, operands: list[Any], inputs: Collection[int]) -> MachineNode:
        """`inputs` are the indexes of the operands that may be values of the old DAG."""
        self.instructions.append((instruction, operands))
        for index in inputs:
            if isinstance(operands[index], Value):
                self.holes.append((operands, index, operands[index]))
        return instruction


_Build: TypeAlias = Callable[[Slots, Draft], Any]


class Builder:
    def __init__(self, matcher: Matcher, vocabulary: Vocabulary) -> None:
        self._matcher, self._vocabulary = matcher, vocabulary
        self._root_operator = vocabulary.operators.get(matcher.source.head)
        self._build_root = self._compile(matcher.result)

    def build(self, slots: Slots) -> Draft:
        draft = Draft(self._matcher.rule.results)
        root = draft.root[0] = self._build_root(slots, draft)
        if not draft.instructions and isinstance(root, Value):
            draft.holes.append((draft.root, 0, root))
        return draft

    def _compile(self, term: Term) -> _Build:
        if term.form is Form.OPERATOR:
            return self._compile_instruction(term)
        if term.form is Form.HOOK:
            hook, argument = self._vocabulary.hook(term.head), self._compile(term.operands[0])
            return lambda slots, draft: hook(_unwrapped(argument(slots, draft)))
        if term.name is None:
            return lambda slots, draft: _literal(term)
        bound = self._matcher.bindings[term.name]
        if term.form is Form.IMMEDIATE:
            return lambda slots, draft: _unwrapped(bound(slots))
        return lambda slots, draft: bound(slots)

    def _compile_instruction(self, term: Term) -> _Build:
        literals = [_literal(operand) for operand in term.operands]
        computed = [(index, self._compile(term.operands[index])) for index, item in enumerate(literals) if item is None]
        inputs = [index for index, _ in computed if term.operands[index].form is not Form.OPERATOR]
        op, types, memory_path = term.head, term.types, self._memory_path(term)
        is_root = term is self._matcher.result
        copies = self._matcher.register_inputs if is_root else []
        is_variadic = is_root and self._root_operator and self._root_operator.variadic
        fixed = len(self._matcher.source.operands)

        def build(slots: Slots, draft: Draft) -> MachineNode:
            source: Node = slots[""]
            operands = literals.copy()
            for index, compute in computed:
                operands[index] = compute(slots, draft)
            for register, path in copies:
                draft.add(MachineNode(COPY_TO_REGISTER, origin=source.origin), [register, slots[path]], [1])
            memory = None if memory_path is None else slots[memory_path].memory
            instruction = MachineNode(op, types, (), None, memory, source.origin)
            if is_variadic:
                operands += source.operands[fixed:]
                return draft.add(instruction, operands, [*inputs, *range(len(literals), len(operands))])
            return draft.add(instruction, operands, inputs)

        return build

    def _memory_path(self, instruction: Term) -> str | None:
        """The node whose `memory` an instruction takes over, if it is one that can touch memory."""
        path = "" if self._root_operator and self._root_operator.chain else next(iter(self._matcher.folded), None)
        if path is not None and sum(term.form is Form.OPERATOR for term in self._matcher.result.walk()) > 1:
            row = self._vocabulary.package.instructions.INSTRUCTIONS[instruction.head]
            return path if row.may_load or row.may_store else None
        return path


def _literal(term: Term) -> Any:
    """None unless the term is a number or a name."""
    return int(term.head) if term.form is Form.NUMBER else term.head if term.form is Form.WORD else None


def _unwrapped(operand: Any) -> Any:
    return operand.value if isinstance(operand, Value) and operand.op in _CONSTANTS else operand
