"""Runs the runtime's selector over a DAG, and turns what it chose into machine IR."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from tdgen.backend.errors import unsupported
from tdgen.backend.lower.dag import DWORD, width_of
from tdgen.backend.lower.function import Lowered
from tdgen.backend.machine import RETURN, Bank, Dwords, Instruction, Operand, Register, build
from tdgen.backend.target import Target
from tdgen.runtime import MachineNode, Node, Result, SelectionError


def select(lowered: Lowered, target: Target) -> list[Instruction]:
    results = [node for bank in lowered.results.values() for node in bank]
    try:
        selection = target.selector.select(lowered.block, results)
    except SelectionError as failure:
        raise unsupported(f"on {target.gpu}, {_describe(failure.node)}", failure.node.origin.span) from None
    emitter = _Emitter(target)
    for node in selection.instructions:
        emitter.values[node] = emitter.emit(node)
    final = dict(zip(results, selection.live_out, strict=True))
    returned = (
        tuple([dword for node in lowered.results[bank] for dword in emitter.dwords(final[node])])
        for bank in (Bank.VECTOR, Bank.SCALAR)
    )
    return [*emitter.instructions, build(RETURN, lowered.span, *returned)]


def _describe(node: Node) -> str:
    operands = ", ".join(str(item.value) if item.op in ("timm", "cond") else item.types[0] for item in node.operands)
    place = f" in address space {node.memory.address_space}" if node.memory and node.memory.address_space else ""
    return f"{node.op}({operands}){''.join(f' -> {type}' for type in node.types)}{place}"


class _Emitter:
    def __init__(self, target: Target) -> None:
        self.instructions: list[Instruction] = []
        self.values: dict[Node, Dwords] = {}
        self._target = target
        self._computed: dict[Hashable, Dwords] = {}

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
        if node.op == "CopyToReg" or any(isinstance(operand, Result) for operand in operands):
            raise unsupported("a pattern that uses a fixed register or a second result", node.origin.span)
        return self._instruction(node)

    def _insert(self, base: Dwords, values_and_indices: tuple[Any, ...]) -> Dwords:
        dwords = list(base)
        for value, index in zip(values_and_indices[::2], values_and_indices[1::2], strict=True):
            part = self._target.sub_registers[index]
            dwords += [None] * (part.stop - len(dwords))
            dwords[part] = self.dwords(value)
        return tuple(dwords)

    def _instruction(self, node: MachineNode) -> Dwords:
        form = self._target.form(node.op)
        if "isMoveImm" in form.flags and isinstance(node.operands[0], int):
            return self.dwords(node.operands[0])  # its users take it as a constant, or copy it
        inputs: list[Operand] = [
            self.dwords(operand) if name in form.slots and not isinstance(operand, str) else operand
            for name, operand in zip(form.inputs, node.operands, strict=True)
        ]
        # The patterns of two nodes may ask for the same instruction.
        pure = not (form.may_load or form.may_store or form.has_side_effects)
        key = (form.name, *inputs)
        if pure and key in self._computed:
            return self._computed[key]
        slots = (form.slots[name] for name in form.outputs)
        outputs = [Register(slot.banks[0], slot.width, node.origin.uniform).parts for slot in slots]
        instruction = build(form, node.origin.span, *outputs, *inputs)
        instruction.ordered = node.origin.ordered or node.origin.volatile
        if node.origin.volatile and not form.may_store:
            instruction.inputs |= {bypass: 1 for bypass in ("glc", "dlc") if bypass in form.inputs}
        self.instructions.append(instruction)
        self._computed[key] = outputs[0] if outputs else ()
        return self._computed[key]
