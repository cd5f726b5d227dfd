"""Evergreen, which has one bank of registers and no constants but those that an instruction of their own loads."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType

from tdgen.backend.hooks import declared_hooks
from tdgen.backend.machine import RETURN, Bank, Instruction, Label, Operand, Part, Register, Slot, Unit
from tdgen.backend.target import Target
from tdgen.runtime import Codec, Selector

_PRINTERS = {
    "printWrite": lambda value, *_: "" if value else " (MASKED)",
    "printLast": lambda value, *_: " *" if value else "",
    "printLiteral": lambda value, *_: f"{value:#x}",
    "printParameter": lambda value, *_: f"Param{value}",
}


class Evergreen(Target):
    def __init__(self, package: ModuleType, gpu: str, features: frozenset[str]) -> None:
        super().__init__(package, gpu, features)
        self._channels: Sequence[str] = package.registers.REGISTER_CLASSES["Channel"].members
        self._codec = Codec(package, features=features, hooks=_PRINTERS)
        self.selector = Selector(package, features, declared_hooks(self))

    def slot(self, operand_type: str, instruction: str) -> Slot | None:
        row = self.package.instructions.OPERAND_TYPES[operand_type]
        if row.printer == "printLiteral":
            return Slot((), 1, literals=True)
        registers = self.package.registers.REGISTER_CLASSES.get(row.register_class)
        return Slot((Bank.VECTOR,), registers.size // 32) if registers else None

    def unit(self, ts_flags: int) -> Unit:
        return Unit.NONE

    def register_count(self, bank: Bank) -> int:
        return len(self._channels) if bank is Bank.VECTOR else 0

    def starts(self, bank: Bank, width: int) -> range:
        return range(0, self.register_count(bank) - width + 1, len(self.dword_indices) if width > 1 else 1)

    def is_inline_constant(self, bits: int, width: int) -> bool:
        return False

    def fixed_register(self, name: str) -> Register:
        channels = [channel for _, channel in self.package.registers.REGISTERS[name].sub_registers]
        return Register(Bank.VECTOR, len(channels), first=self._channels.index(channels[0]))

    def assembly(self, instruction: Instruction) -> str:
        if instruction.form is RETURN:
            rows = (self.package.registers.REGISTERS[self._channels[part.place[1]]] for part in instruction.reads())
            return f"; return {', '.join(row.asm_name for row in rows)}".rstrip()
        operands = instruction.outputs | instruction.inputs
        return self._codec.format(instruction.form.name, {name: self._operand(item) for name, item in operands.items()})

    def _operand(self, operand: Operand) -> int | str | None:
        value = operand[0] if isinstance(operand, tuple) else operand
        if isinstance(value, Part):
            return self._channels[value.place[1]]
        return value.name if isinstance(value, Label) else value
