"""From solved type variables to finished trees: one pair for each alternative and each distinct hardware mode."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tdgen.model.patterns.context import Context
from tdgen.model.patterns.facts import Fact
from tdgen.model.patterns.inference import Inference, Typed, complex_outputs, result_index, width
from tdgen.model.patterns.solver import Variable
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind, PatternError, Tree
from tdgen.model.patterns.type_sets import POINTER

_AMBIGUOUS = ""
_CONSTANTS = ("imm", "fpimm")


class UntypedResultError(PatternError):
    """Nothing at all says what type an inner instruction has. LLVM drops such a pattern in silence, and has some."""


class Modes(NamedTuple):
    """A rule holds in `only`, or if that is empty, in every mode but `unless`."""

    only: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


class Instance(NamedTuple):
    source: Term
    result: Term
    modes: Modes


class Instantiator:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._choices: dict[tuple[int, bool], tuple[str | None, ...]] = {}

    def instances(self, pattern: Pattern) -> Iterator[Instance]:
        inference = Inference(pattern, self._context)
        self._settle_instructions(inference)
        result_choices = {self._choice(variable) for variable in inference.result_variables}
        found = False
        for source, variables in zip(inference.sources, inference.source_variables, strict=True):
            choices = result_choices.union(map(self._choice, variables))
            for lane, modes in self._distinct_modes(choices):
                builder = _Builder(self, self._context, inference, lane)
                yield Instance(builder.source(source), builder.root(pattern, source), modes)
                found = True
        if not found:
            variables = [variable.root() for variable in inference.source_variables[0] + inference.result_variables]
            history = [step for root in dict.fromkeys(variables) if None in self._choice(root) for step in root.history]
            notes = inference.solver.notes(history)
            raise PatternError("type contradiction: no hardware mode suits every node", *notes)

    def _settle_instructions(self, inference: Inference) -> None:
        """Where only its register class types an inner instruction's result, any type will do: take the first."""
        sets = self._context.sets
        sources = None
        for variable in inference.instruction_variables:
            root = variable.root()
            if root.stated and _AMBIGUOUS in self._choice(root):
                sources = sources or {other.root() for others in inference.source_variables for other in others}
                if root not in sources:
                    first = sets.join(lane & -lane for lane in sets.split(root.types))
                    inference.solver.learn(variable, Fact(first, True, why="that comes first in its register class"))

    def _choice(self, variable: Variable) -> tuple[str | None, ...]:
        """The variable's type in each mode: None where it can have none, and `_AMBIGUOUS` where it can have several."""
        root = variable.root() if variable.merged_into else variable
        choice = self._choices.get((root.types, root.pointer))
        if choice is None:
            sets, several = self._context.sets, POINTER if root.pointer else _AMBIGUOUS
            choice = self._choices[root.types, root.pointer] = tuple(
                several if lane & lane - 1 else sets.types[lane.bit_length() - 1].name if lane else None
                for lane in sets.split(root.types)
            )
        return choice

    def _distinct_modes(self, choices: set[tuple[str | None, ...]]) -> Iterator[tuple[int, Modes]]:
        """One lane for each way in which the types come out, with the modes in which they come out so."""
        names = self._context.sets.modes
        groups: dict[tuple[str | None, ...], list[int]] = {}
        for lane in range(len(names)):
            groups.setdefault(tuple([choice[lane] for choice in choices]), []).append(lane)
        for types, lanes in groups.items():
            if None not in types and lanes[0] == 0:
                yield 0, Modes(unless=tuple([name for lane, name in enumerate(names) if lane not in lanes]))
            elif None not in types:
                yield lanes[0], Modes(only=tuple([names[lane] for lane in lanes]))


class _Builder:
    """Builds one alternative in one mode. The source goes first, to find out what its names stand for."""

    def __init__(self, instantiator: Instantiator, context: Context, inference: Inference, lane: int) -> None:
        self._choice = instantiator._choice
        self._context, self._inference, self._lane = context, inference, lane
        self._spread: dict[str | None, tuple[Term, ...]] = {}
        self._constants: set[str | None] = set()

    def source(self, typed: Typed) -> Term:
        tree = typed.tree
        types = self._types(typed)
        if tree.kind is Kind.COMPLEX:
            return self._complex(tree, types)
        operands = tuple([self.source(operand) for operand in typed.operands])
        if tree.kind is Kind.NUMBER:
            self._check_range(typed)
        elif tree.head and tree.kind is Kind.NODE:
            if tree.head.name in _CONSTANTS:
                self._constants.add(tree.name)
            elif tree.head.name == "bitconvert" and self._is_idle_cast(typed):
                return operands[0]
        return Term(tree.kind, tree.head, types, operands, tree.name, tree.number, tree.checks, tree.passed_to)

    def _is_idle_cast(self, typed: Typed) -> bool:
        """No DAG has a cast from a type to itself, so a pattern that spells one must match without it."""
        if typed.tree.name or typed.tree.checks or len(typed.operands) != 1 or not typed.variables:
            return False
        return self._choice(typed.variables[0]) == self._choice(typed.operands[0].variables[0])

    def _complex(self, tree: Tree, types: tuple[str, ...]) -> Term:
        outputs: list[Term] = []
        for name, count in complex_outputs(tree).items():
            names = [name] if count == 1 and tree.operands else [f"{name}.{index}" for index in range(count)]
            self._spread[name] = tuple([Term(Kind.LEAF, None, name=part) for part in names])
            outputs += self._spread[name]
        return Term(Kind.COMPLEX, tree.head, types, tuple(outputs), tree.name, 0, tree.checks, tree.passed_to)

    def root(self, pattern: Pattern, source: Typed) -> Term:
        typed = self._inference.result
        if typed.tree.kind is not Kind.INSTRUCTION or typed.tree.name:
            terms = self._result(typed)
            if len(terms) != 1:
                raise PatternError(f"{typed.tree.text()} stands for {len(terms)} operands, so it cannot be the result")
            return terms[0]
        replaced = {result_index(pattern, position): type for position, type in enumerate(self._types(source))}
        return self._instruction(typed, replaced)

    def _result(self, typed: Typed) -> tuple[Term, ...]:
        """A name that a complex pattern binds becomes one term for each operand."""
        tree = typed.tree
        if tree.name:
            if tree.name in self._spread:
                return self._spread[tree.name][: max(width(tree), len(typed.slot.parts) if typed.slot else 1)]
            return (Term(Kind.IMMEDIATE if self._is_immediate(typed) else Kind.LEAF, None, name=tree.name),)
        if tree.kind is Kind.NUMBER:
            self._check_range(typed)
            return (Term(Kind.NUMBER, None, number=tree.number),)
        if tree.kind is Kind.INSTRUCTION:
            return (self._instruction(typed, {0: self._types(typed)[0]}),)
        if tree.kind is Kind.TRANSFORM:
            return (Term(Kind.TRANSFORM, tree.head, operands=self._result(typed.operands[0])[:1]),)
        if tree.label == "undef_tied_input":
            undefined = self._context.target.records.get("IMPLICIT_DEF")
            return (Term(Kind.INSTRUCTION, undefined, self._types(typed)),)
        is_operand = tree.head is not None and tree.head.is_a("RegisterOperand")
        return (Term(Kind.LEAF, tree.head.get_record("RegClass") if tree.head and is_operand else tree.head),)

    def _is_immediate(self, typed: Typed) -> bool:
        """A constant is put in a register unless the result says `imm`, or no register can go there."""
        if typed.tree.kind is Kind.NODE and typed.tree.label in _CONSTANTS:
            return True
        if typed.slot is None or typed.tree.name not in self._constants:
            return False
        return not typed.slot.is_register or typed.tree.name == self._inference.sources[0].tree.name

    def _instruction(self, typed: Typed, used: dict[int, str]) -> Term:
        """Its types are those of its outputs, then of as many implicit defs as it takes to reach those `used`."""
        assert typed.tree.head is not None
        signature = self._context.signatures[typed.tree.head]
        outputs = len(signature.outputs)
        count = min(max(used, default=-1) + 1, outputs + len(signature.instruction.defs))
        types = self._types(typed)[:outputs] + tuple([used.get(index, "untyped") for index in range(outputs, count)])
        operands = tuple([term for operand in typed.operands for term in self._result(operand)])
        return Term(Kind.INSTRUCTION, typed.tree.head, types, operands)

    def _types(self, typed: Typed) -> tuple[str, ...]:
        types = tuple([self._choice(variable)[self._lane] or _AMBIGUOUS for variable in typed.variables])
        if _AMBIGUOUS in types:
            root = typed.variables[types.index(_AMBIGUOUS)].root()
            sets, text = self._context.sets, typed.tree.text()
            example = next(sets.members(sets.split(root.types)[self._lane])).name
            is_untyped = typed.tree.kind is Kind.INSTRUCTION and root.types == sets.legal and not root.stated
            raise (UntypedResultError if is_untyped else PatternError)(
                f"cannot infer the type of {text}: it could be {sets.text(root.types)}",
                *self._inference.solver.notes(root.history),
                help=f"say which, as in ({example} {text})",
            )
        return types

    def _check_range(self, typed: Typed) -> None:
        number = typed.tree.number
        if number not in (0, 1, -1):
            type = self._context.sets.by_name.get(self._choice(typed.variables[0])[self._lane] or "")
            if type and type.size and not -(1 << type.size - 1) <= number < 1 << type.size:
                notes = self._inference.solver.notes(typed.variables[0].root().history)
                raise PatternError(f"{number} does not fit in {type.name}", *notes)
