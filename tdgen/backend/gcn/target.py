"""GCN and RDNA."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import ModuleType

from tdgen.backend.assembler import InstructionSet
from tdgen.backend.gcn import code_object
from tdgen.backend.gcn.images import Images
from tdgen.backend.hooks import OffsetField, declared_hooks
from tdgen.backend.machine import (
    LABEL,
    RETURN,
    Bank,
    Form,
    Instruction,
    Label,
    MachineFunction,
    Operand,
    Part,
    Slot,
    Unit,
    build,
    constant_bits,
)
from tdgen.backend.target import Target
from tdgen.base.source import Span
from tdgen.runtime import Node, Selector

_UNITS = {"MUBUF": Unit.BUFFER, "MTBUF": Unit.BUFFER, "MIMG": Unit.IMAGE}
_FORMAT_ARGUMENTS = slice(6, 8)  # of llvm.SI.tbuffer.store


class Gcn(Target):
    def __init__(self, package: ModuleType, gpu: str, changes: Sequence[str]) -> None:
        self.isa = InstructionSet(package, gpu, changes=changes)
        super().__init__(package, gpu, self.isa.features)
        self.images = Images(self)
        self.mask_width = self.isa.mask_dwords
        self._files = {row.Prefix: row for row in self.table("RegisterFiles") if self.holds(row.Requires)}
        self._counter_bits = {
            row.Name: len(row.Positions) for row in self.table("Counters") if self.holds(row.Requires)
        }
        hooks = declared_hooks(self) | {"SplitFormat": self._join_formats}
        for row in self.table("AddressPatterns"):
            hooks[row.Name] = getattr(self.offset_field(row.Model), row.Method)
        self.selector = Selector(package, self.features, hooks)

    def offset_field(self, instruction: str, name: str = "offset") -> OffsetField:
        row, unit = self.package.instructions.INSTRUCTIONS[instruction], self.form(instruction).unit
        count = self.isa.field_mask(instruction, name) + 1 if self.isa.has(instruction) else 1
        step = self.isa.generation.ScalarOffsetUnit if unit is Unit.SMEM else 1
        lowest = -(count // 2) if self.package.tables.operand_syntax(row.operand(name).type).Signed else 0
        checked = unit is Unit.DS and self.trait("LocalBaseMustNotBeNegative")
        return OffsetField(range(lowest * step, (lowest + count) * step, step), base_may_be_negative=not checked)

    def _join_formats(self, _: Node, parent: Node) -> tuple[int] | None:
        data, number = (operand.value for operand in parent.operands[_FORMAT_ARGUMENTS])
        if self.holds(self.table("UnifiedFormats")[0].Requires):
            unified = self.package.tables.unified_format(data, number)
            return (unified.Value,) if unified else None
        masks = {row.Keyword: row.Mask for row in self.table("FormatParts")}
        return (_in_field(data, masks["dfmt"]) | _in_field(number, masks["nfmt"]),)

    def slot(self, operand_type: str, instruction: str) -> Slot | None:
        row = self.package.tables.operand_syntax(operand_type)
        if row is None or not (row.Vector or row.Scalar):
            return None
        banks = (Bank.VECTOR,) * row.Vector + (Bank.SCALAR,) * row.Scalar
        whole = row.ConstantBits == 32 * row.Dwords  # Ours are the bits of dwords, which narrower operands misread.
        pseudo = "isPseudo" in self.package.instructions.INSTRUCTIONS[instruction].flags
        literals = row.Literal and whole and row.Dwords == 1 and (pseudo or self.isa.has_room_for_literal(instruction))
        return Slot(banks, row.Dwords or self.mask_width, row.Inline and whole, literals)

    def unit(self, ts_flags: int) -> Unit:
        name = self.package.tables.Unit(ts_flags).name
        return _UNITS.get(name) or Unit[name]

    def register_count(self, bank: Bank) -> int:
        return self.isa.register_count(bank)

    def starts(self, bank: Bank, width: int) -> range:
        file = self._files[bank]
        return range(0, file.Count - width + 1, min(width, file.Alignment))

    def is_inline_constant(self, bits: int, width: int) -> bool:
        return self.isa.is_inline(bits, 32 * width)

    def scalar_inputs(self, form: Form) -> int:
        return self.isa.constant_bus_limit(form.name) if form.unit is Unit.VALU else 1

    def frame(self, function: MachineFunction, code: list[str]) -> list[str]:
        return code_object.frame(function, code, self)

    def trailer(self, functions: Sequence[tuple[MachineFunction, Target]]) -> list[str]:
        return code_object.metadata(functions, self)

    def longest_wait(self, counter: str) -> int:
        """The most accesses that a wait can leave under way. One more would mean not to wait."""
        return (1 << self._counter_bits[counter]) - 2

    def wait(self, counts: Mapping[str, int], span: Span) -> Instruction:
        return build(self.role("wait"), span, self.isa.wait_counts(**counts))

    def assembly(self, instruction: Instruction) -> str:
        if instruction.form is LABEL:
            return f"{instruction.inputs['name']}:"
        if instruction.form is RETURN:  # With results, the shader runs on into an epilogue that the driver appends.
            has_results = any(instruction.inputs.values())
            return "; return" if has_results else self.isa.format(self.role("end_program").name, {})
        operands = {name: _operand(operand) for name, operand in (instruction.outputs | instruction.inputs).items()}
        return self.isa.format(instruction.form.name, operands)


def _in_field(value: int, mask: int) -> int:
    return value * (mask & -mask) & mask


def _operand(operand: Operand) -> int | str:
    if not isinstance(operand, tuple):
        return operand.name if isinstance(operand, Label) else operand
    if (bits := constant_bits(operand)) is not None:
        return bits
    places = [dword.place for dword in operand if isinstance(dword, Part)]
    return "_".join([f"{bank.upper()}{number}" for bank, number in places])
