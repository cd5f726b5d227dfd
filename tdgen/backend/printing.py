"""The text of a function: as assembly, and as it stands between passes."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.errors import invalid
from tdgen.backend.interface import symbol
from tdgen.backend.ir.module import Function
from tdgen.backend.lower.function import Lowered
from tdgen.backend.machine import (
    LABEL,
    Dword,
    Instruction,
    Label,
    MachineFunction,
    Operand,
    Part,
    Register,
    whole_register,
)
from tdgen.backend.target import Target
from tdgen.runtime import CodecError, Node


def assembly(function: MachineFunction, target: Target) -> str:
    code = [f"{symbol(function.name)}:", *(_line(instruction, target) for instruction in function.instructions)]
    return "".join(f"{line}\n" for line in target.frame(function, code))


def _line(instruction: Instruction, target: Target) -> str:
    try:
        return ("" if instruction.form is LABEL else "\t") + target.assembly(instruction)
    except CodecError as failure:  # The features, or a user's tables, contradict each other.
        raise invalid(str(failure), instruction.span) from None


def describe_ir(function: Function) -> Iterator[str]:
    for block in function.blocks:
        yield from [f"{block.label}:"] * (len(function.blocks) > 1)
        yield from (f"%{item.name} = {item.span.text}" if item.name else item.span.text for item in block.statements)


def describe_dag(lowered: Lowered) -> Iterator[str]:
    names = {node: f"t{number}" for number, node in enumerate(lowered.nodes)}

    def show(operand: object) -> str:
        if not isinstance(operand, Node):
            return str(operand)
        if operand.op == "input":
            return _Names().operand(operand.value)
        if operand not in names and operand.operands:  # It is computed where it is first needed.
            names[operand] = f"t{len(names)}"
            unlisted.append(operand)
        return names.get(operand) or ("undef" if operand.value is None else str(operand.value))

    for listed in lowered.nodes:
        unlisted, lines = [listed], []
        for node in unlisted:
            result = f"{names[node]}: {node.types[0]} = " if node.types else ""
            lines.append(f"{result}{node.op} {', '.join(filter(None, map(show, node.operands)))}")
        yield from reversed(lines)


def describe_machine(function: MachineFunction) -> Iterator[str]:
    names = _Names()
    for instruction in function.instructions:
        results = "".join(f"{names.operand(operand)} = " for operand in instruction.outputs.values())
        operands = [f"{name}={names.operand(operand)}" for name, operand in instruction.inputs.items() if operand]
        yield f"{results}{instruction.form.name} {', '.join(operands)}"


class _Names:
    """A register is `%v3` until it is allocated, and `%v3.1` is its second dword."""

    def __init__(self) -> None:
        self._numbers: dict[Register, int] = {}
        self._labels: dict[Label, int] = {}

    def operand(self, operand: Operand) -> str:
        if isinstance(operand, Label):
            return f"L{self._labels.setdefault(operand, len(self._labels))}"
        if not isinstance(operand, tuple):
            return str(operand)
        register = whole_register(operand)
        if register and register.first is None:
            return self._virtual(register)
        return self._dword(operand[0]) if len(operand) == 1 else f"[{' '.join(map(self._dword, operand))}]"

    def _dword(self, dword: Dword) -> str:
        if not isinstance(dword, Part):
            return "undef" if dword is None else f"{dword:#x}"
        if dword.register.first is not None:
            return "{}{}".format(*dword.place)
        return self._virtual(dword.register) + (f".{dword.offset}" if dword.register.width > 1 else "")

    def _virtual(self, register: Register) -> str:
        return f"%{register.bank}{self._numbers.setdefault(register, len(self._numbers))}"
