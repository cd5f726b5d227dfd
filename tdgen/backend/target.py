"""One GPU, as the compiler sees it through a generated package."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import Any, TypeAlias

from tdgen.backend.errors import invalid
from tdgen.backend.machine import Bank, Form, Instruction, Slot, Unit
from tdgen.runtime import Operator, Selector

Row: TypeAlias = Any
"""A row of a generated table. Its fields have the names that they have in the `.td` file."""


class Target(ABC):
    """What all families of GPU have in common. It keeps what it looks up, so build it once."""

    selector: Selector

    def __init__(self, package: ModuleType, gpu: str, features: frozenset[str]) -> None:
        self.package = package
        self.gpu = gpu
        self.features = features
        self.form = cache(self._form)
        self._flags = {package.features.FEATURES[name].flag for name in features}
        self._roles: dict[str, str] = {row.Purpose: row.Player for row in self._where("Roles")}
        self._traits: dict[str, int] = {row.Name: row.Amount for row in self._where("Traits")}
        self.address_spaces = {row.Number: row for row in self.table("AddressSpaces")}
        self.buffer_intrinsics = {row.Name: row for row in self.table("BufferIntrinsics")}
        self.sub_registers = {
            name: slice(index.offset // 32, (index.offset + index.size) // 32)
            for name, index in package.registers.SUBREG_INDICES.items()
        }
        self.dword_indices = {
            part.start: name for name, part in self.sub_registers.items() if part.stop == part.start + 1
        }
        operators: Mapping[str, Operator] = package.selection.OPERATORS
        self.intrinsics = {row.opcode: row for row in operators.values() if row.opcode.startswith("llvm.")}
        self.intrinsics |= {row.Name: operators[row.Target] for row in self.table("IntrinsicAliases")}

    def table(self, name: str) -> tuple[Row, ...]:
        rows: tuple[Row, ...] = self.package.tables.TABLES.get(name, ())
        return rows

    def holds(self, predicate: str) -> bool:
        return bool(self.package.features.PREDICATES[predicate].holds(self.features))

    def _where(self, table: str) -> Iterator[Row]:
        return (row for row in self.table(table) if all(map(self.holds, row.Predicates)))

    def has(self, feature_flag: str) -> bool:
        return feature_flag in self._flags

    def trait(self, name: str) -> int:
        """The amount of a `Trait`, or 0 if this GPU lacks it."""
        return self._traits.get(name, 0)

    def has_role(self, purpose: str) -> bool:
        return purpose in self._roles

    def role(self, purpose: str) -> Form:
        if purpose not in self._roles:
            raise invalid(f"the tables have no Role '{purpose}' for {self.gpu}", None)
        return self.form(self._roles[purpose])

    def _form(self, name: str) -> Form:
        row, types = self.package.instructions.INSTRUCTIONS[name], self.package.instructions.OPERAND_TYPES
        slots = {operand.name: self.slot(operand.type, name) for operand in row.operands}
        return Form(
            name,
            self.unit(row.ts_flags),
            outputs=tuple(operand.name for operand in row.outs),
            inputs=tuple(operand.name for operand in row.ins),
            slots={operand: slot for operand, slot in slots.items() if slot},
            ties={operand.name: operand.tied_to for operand in row.ins if operand.tied_to},
            defaults={operand.name: value for operand in row.ins for value in types[operand.type].defaults},
            flags=row.flags,
            may_load=row.may_load,
            may_store=row.may_store,
            has_side_effects=row.has_side_effects,
        )

    @abstractmethod
    def slot(self, operand_type: str, instruction: str) -> Slot | None:
        """What a type of operand takes, or None if it is no register operand."""

    @abstractmethod
    def unit(self, ts_flags: int) -> Unit: ...

    @abstractmethod
    def register_count(self, bank: Bank) -> int: ...

    @abstractmethod
    def starts(self, bank: Bank, width: int) -> range:
        """Where a run of registers may begin."""

    @abstractmethod
    def is_inline_constant(self, bits: int) -> bool: ...

    @abstractmethod
    def assembly(self, instruction: Instruction) -> str:
        """The text of an instruction whose registers are allocated."""
