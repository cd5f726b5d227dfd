"""Runs the runtime's selector over a DAG, and turns what it chose into machine IR."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from tdgen.backend.errors import unsupported
from tdgen.backend.flow.branches import Branches
from tdgen.backend.lower.dag import DWORD, END_OF_BLOCK, PER_LANE, WHOLE_QUADS, width_of
from tdgen.backend.lower.function import Ending, Lowered
from tdgen.backend.machine import (
    COPY,
    FENCE,
    LIVE_PIXELS,
    PHI,
    RETURN,
    Bank,
    Dwords,
    Form,
    Instruction,
    Operand,
    Part,
    Register,
    build,
    copy,
    is_vector,
)
from tdgen.backend.target import Target
from tdgen.base.source import Span
from tdgen.runtime import MachineNode, Node, Result, SelectionError


def select(lowered: Lowered, target: Target) -> list[Instruction]:
    try:
        selection = target.selector.select(lowered.nodes)
    except SelectionError as failure:
        raise unsupported(f"on {target.gpu}, {_describe(failure.node)}", failure.node.origin.span) from None
    emitter = _Emitter(lowered, target)
    for node in selection.instructions:
        emitter.values[node] = emitter.emit(node)
    vectors, scalars = emitter.results[: lowered.vector_results], emitter.results[lowered.vector_results :]
    return [*emitter.instructions, build(RETURN, lowered.graph.exit.span, vectors, scalars)]


def _describe(node: Node) -> str:
    operands = ", ".join(str(item.value) if item.op in ("timm", "cond") else item.types[0] for item in node.operands)
    place = f" in address space {node.memory.address_space}" if node.memory and node.memory.address_space else ""
    return f"{node.op}({operands}){''.join(f' -> {type}' for type in node.types)}{place}"


class _Emitter:
    def __init__(self, lowered: Lowered, target: Target) -> None:
        self.instructions: list[Instruction] = []
        self.values: dict[Node, Dwords] = {}
        self._target = target
        self._branches = Branches(lowered.graph, lowered.divergence, target, self.instructions)
        self._computed: dict[Hashable, Dwords] = {}
        self.results: Dwords = ()

    def dwords(self, operand: Any) -> Dwords:
        if isinstance(operand, int):
            return (operand & DWORD,)
        return tuple(operand.value) if operand.op == "input" else self.values[operand]

    def emit(self, node: MachineNode) -> Dwords:
        """The value of a node. Those that only name or rearrange dwords need no instruction."""
        operands = node.operands
        if node.op == "IMPLICIT_DEF":
            return (None,) * width_of(node.types[0])
        if node.op in ("COPY", "COPY_TO_REGCLASS"):
            return self.dwords(operands[0])
        if node.op == "EXTRACT_SUBREG":
            return self.dwords(operands[0])[self._target.sub_registers[operands[1]]]
        if node.op == "INSERT_SUBREG":
            return self._insert(self.dwords(operands[0]), operands[1:])
        if node.op == "REG_SEQUENCE":
            return self._insert((), operands[1:])
        span = node.origin.span
        if node.op == END_OF_BLOCK:
            self._end_block(node.value, list(map(self.dwords, operands)), span)
        elif node.op in (PER_LANE, WHOLE_QUADS):
            return self._in_vector_register(node)
        elif node.op == "CopyToReg":
            self._computed.clear()
            self.instructions.append(
                build(self._target.role("move_scalar"), span, operands[0], self.dwords(operands[1]))
            )
        elif node.op == FENCE.name:
            self.instructions.append(build(FENCE, span))
        elif node.op == LIVE_PIXELS.name:
            self.instructions.append(build(LIVE_PIXELS, span, Register(Bank.SCALAR, self._target.mask_width).parts))
            return self.instructions[-1].result
        elif any(isinstance(operand, Result) for operand in operands):
            raise unsupported("a pattern that uses a second result", span)
        else:
            return self._carry_chain(node) if node.op in self._target.carry_chains else self._instruction(node)
        return ()

    def _end_block(self, ending: Ending, operands: list[Dwords], span: Span) -> None:
        self._computed.clear()
        condition = operands.pop() if ending.block.condition else ()
        dwords = tuple([dword for operand in operands for dword in operand])
        if ending.copied:
            self.instructions.append(build(COPY, span, ending.copied, dwords))
        else:
            self.results += dwords
        self._branches.end(ending.block, condition)
        if ending.next_phis:
            self.instructions.append(build(PHI, span, ending.next_phis))

    def _in_vector_register(self, node: MachineNode) -> Dwords:
        (dword,) = dwords = self.dwords(node.operands[0])
        if not isinstance(dword, Part) or (node.op == PER_LANE and is_vector(dword) and not dword.register.uniform):
            return dwords
        self.instructions.append(copy(Register(Bank.VECTOR, 1), dwords, node.origin.span))
        self.instructions[-1].whole_quads = node.op == WHOLE_QUADS
        return self.instructions[-1].result

    def _carry_chain(self, node: MachineNode) -> Dwords:
        """An instruction for each half. The carry is the first one's second result, or else implicit."""
        row, carry = self._target.carry_chains[node.op], list[Dwords]()
        low, high = self._target.form(row.Low), self._target.form(row.High)
        result = Register(low.slots[low.outputs[0]].banks[0], 2, node.origin.uniform).parts
        for half, form in enumerate((low, high)):
            sources = [(self.dwords(operand)[half],) for operand in node.operands]
            carry_out = self._new_registers(form, node)[1:]
            self.instructions.append(build(form, node.origin.span, (result[half],), *carry_out, *sources, *carry))
            carry = carry_out
        return result

    def _new_registers(self, form: Form, node: MachineNode) -> list[Dwords]:
        slots = (form.slots[name] for name in form.outputs)
        return [Register(slot.banks[0], slot.width, node.origin.uniform).parts for slot in slots]

    def _insert(self, base: Dwords, values_and_indices: tuple[Any, ...]) -> Dwords:
        dwords = list(base)
        for value, index in zip(values_and_indices[::2], values_and_indices[1::2], strict=True):
            part = self._target.sub_registers[index]
            dwords += [None] * (part.stop - len(dwords))
            dwords[part] = self.dwords(value)
        return tuple(dwords)

    def _instruction(self, node: MachineNode) -> Dwords:
        target, mask = self._target, self._target.mask_pseudos.get(node.op)
        form = target.role(mask.Purpose) if mask else target.form(node.op)
        operands = (*node.operands, *([target.named("active_lanes")] if mask and mask.WithActive else []))
        if "isMoveImm" in form.flags and isinstance(node.operands[0], int):  # Its users take it as it is, or copy it.
            return tuple([node.operands[0] >> 32 * n & DWORD for n in range(form.slots[form.outputs[0]].width)])
        inputs: list[Operand] = [
            self.dwords(operand) if name in form.slots and not isinstance(operand, str) else operand
            for name, operand in zip(form.inputs, operands, strict=True)
        ]
        # The patterns of two nodes may ask for the same instruction.
        pure = not (form.may_load or form.may_store or form.has_side_effects)
        key = (form.name, *inputs)
        if pure and key in self._computed:
            return self._computed[key]
        outputs = self._new_registers(form, node)
        instruction = build(form, node.origin.span, *outputs, *inputs)
        instruction.ordered, instruction.anywhere = node.origin.volatile, node.origin.anywhere
        if not form.may_store:
            instruction.inputs |= {bit: 1 for bit in node.origin.bypass if bit in form.inputs}
        self.instructions.append(instruction)
        self._computed[key] = outputs[0] if outputs else ()
        return self._computed[key]
