"""Instructions as a result tree sees them: their results, and which operand each of a tree's children fills."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tdgen.base.wording import counted
from tdgen.model.instructions import Instruction
from tdgen.model.operands import Operand, OperandList, OperandType
from tdgen.model.patterns.fragments import Expander
from tdgen.model.patterns.trees import Kind, PatternError, Tree, defined_here
from tdgen.model.patterns.types.facts import Fact, Facts
from tdgen.model.patterns.types.sets import TypeSets
from tdgen.model.target import Target
from tdgen.records import Dag, Record


class Slot(NamedTuple):
    """An operand. `defaults` fill it if a pattern leaves it out, or always, unless it is `overridable`."""

    name: str
    fact: Fact | None
    is_register: bool
    parts: tuple[Slot, ...] = ()
    defaults: tuple[Tree, ...] = ()
    overridable: bool = False


_Slots = tuple[tuple[Slot, ...], tuple[Slot, ...], tuple[Slot, ...]]
_EXTRA = Slot("...", None, is_register=True)


@dataclass(slots=True, eq=False)
class Signature:
    """`implicit` is the type of the first implicit def, which counts as one more result if it is known."""

    instruction: Instruction
    outputs: tuple[Slot, ...]
    inputs: tuple[Slot, ...]
    slots: tuple[Slot, ...]
    """The outputs and the inputs, each followed by its parts."""
    implicit: Fact | None
    cost: int
    code_size: int

    def arrange(self, tree: Tree, width: Callable[[Tree], int]) -> Iterator[tuple[Tree, Slot | None]]:
        """Each child with the operand that it fills, and between them the defaults, with None.

        `width` says how many parts of an operand a child fills.
        """
        children, taken = tree.operands, 0
        for slot in self.inputs:
            if slot.defaults and (not slot.overridable or taken == len(children)):
                yield from ((default, None) for default in slot.defaults)
                continue
            is_spread = slot.parts and taken < len(children) and width(children[taken]) < len(slot.parts)
            for part in slot.parts if is_spread else (slot,):
                if taken == len(children):
                    raise self._miscount(tree, f"${part.name} is missing")
                yield children[taken], part
                taken += 1
        if taken < len(children) and not self.instruction.variadic:
            raise self._miscount(tree, f"it takes {taken}")
        yield from ((child, _EXTRA) for child in children[taken:])

    def _miscount(self, tree: Tree, problem: str) -> PatternError:
        given = counted(len(tree.operands), "operand")
        names = [f"${slot.name}" for slot in self.inputs if slot.overridable or not slot.defaults]
        return PatternError(
            f"'{tree.label}' is given {given} in {tree.text()}, but {problem}",
            defined_here(self.instruction.record),
            help=f"its operands are {', '.join(names)}" if names else None,
        )


class Signatures(dict[Record, Signature]):
    """Reads an instruction's signature when it is first looked up."""

    def __init__(self, target: Target, sets: TypeSets, facts: Facts, expander: Expander) -> None:
        self._target, self._sets, self._facts, self._expander = target, sets, facts, expander
        self._lists: dict[OperandList, _Slots] = {}
        self._slots: dict[Operand, Slot] = {}
        self._defaults: dict[OperandType, tuple[Tree, ...]] = {}
        self._implicit: dict[str, Fact | None] = {}

    def __missing__(self, record: Record) -> Signature:
        instruction = self._target.instruction(record)
        if instruction.operand_list not in self._lists:
            self._lists[instruction.operand_list] = self._read_list(instruction)
        signature = self[record] = Signature(
            instruction,
            *self._lists[instruction.operand_list],
            implicit=self._implicit_result(instruction.defs[0]) if instruction.defs else None,
            # An instruction that expands into more later is charged for ten.
            cost=11 if "usesCustomInserter" in instruction.flags else 1,
            code_size=record.get_int("CodeSize", 0),
        )
        return signature

    def _read_list(self, instruction: Instruction) -> _Slots:
        outputs = [slot for slot in map(self._slot, instruction.outs) if not slot.defaults]
        inputs = list(map(self._slot, instruction.ins))
        # Only the defaults at the end can be overridden, or it would be unclear which operand a child is for.
        for index in reversed(range(len(inputs))):
            if not inputs[index].defaults:
                break
            inputs[index] = inputs[index]._replace(overridable=True)
        slots = tuple([each for slot in outputs + inputs for each in (slot, *slot.parts)])
        return tuple(outputs), tuple(inputs), slots

    def _slot(self, operand: Operand) -> Slot:
        return self._slots.get(operand) or self._slots.setdefault(operand, self._read_slot(operand))

    def _read_slot(self, operand: Operand) -> Slot:
        record = operand.type.record
        fact = self._facts.of_operand(record)
        why = f"it is the instruction's ${operand.name}, of type '{record.label}'"
        parts = tuple(map(self._slot, operand.parts))
        is_register = not record.is_a("Operand")
        return Slot(
            operand.name, fact and fact.because(why, record), is_register, parts, self._read_defaults(operand.type)
        )

    def _read_defaults(self, type: OperandType) -> tuple[Tree, ...]:
        if type not in self._defaults:
            dag = type.record.get("DefaultOps")
            values = dag.args if isinstance(dag, Dag) else ()
            self._defaults[type] = tuple(tree for value in values for tree in self._expander.expand(value)[:1])
        return self._defaults[type]

    def _implicit_result(self, register: str) -> Fact | None:
        if register not in self._implicit:
            fact = self._facts.of_register(register)
            lanes = set(self._sets.split(fact.types)) if fact else set()
            is_known = len(lanes) == 1 and lanes.pop().bit_count() == 1
            why = f"it is the implicit def '{register}'"
            self._implicit[register] = fact.because(why, None) if fact and is_known else None
        return self._implicit[register]


def check_reg_sequence(children: Sequence[Tree]) -> None:
    def is_a(tree: Tree, *class_names: str) -> bool:
        is_unknown = tree.kind is Kind.TRANSFORM
        return is_unknown or (tree.head is not None and any(map(tree.head.is_a, class_names)))

    is_paired = len(children) >= 3 and len(children) % 2 == 1
    if not (
        is_paired
        and is_a(children[0], "RegisterClass", "RegClassByHwMode")
        and all(is_a(index, "SubRegIndex") for index in children[2::2])
    ):
        raise PatternError("REG_SEQUENCE takes a register class, then pairs of a value and a sub-register index")
