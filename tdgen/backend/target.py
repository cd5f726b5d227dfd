"""One GPU, as the compiler sees it through a generated package."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any, TypeAlias

from tdgen.backend.errors import invalid
from tdgen.backend.machine import Bank, Form, Instruction, MachineFunction, Slot, Unit
from tdgen.backend.released import missing_rows
from tdgen.runtime import Operator, Selector

Row: TypeAlias = Any
"""A row of a generated table. Its fields have the names that they have in the `.td` file."""


class Target(ABC):
    """What all families of GPU have in common. It keeps what it looks up, so build it once."""

    selector: Selector
    mask_width = 1
    """The dwords of a mask, which has a bit for each lane."""

    def __init__(self, package: ModuleType, gpu: str, features: frozenset[str]) -> None:
        self.package = package
        self.gpu = gpu
        self.features = features
        self.form = cache(self._form)
        self._supplied = missing_rows(package)
        self._flags = {row.flag: name in features for name, row in package.features.FEATURES.items()}
        self._roles: dict[str, str] = {row.Purpose: row.Player for row in self.where("Roles")}
        self._names: dict[str, str] = {row.Purpose: row.Player for row in self.where("NamedRoles")}
        self._traits: dict[str, int] = {row.Name: 0 for row in self.table("Traits")}
        self._traits |= {row.Name: row.Amount for row in self.where("Traits")}
        self.scopes = {row.Name: row for row in self.where("Scopes")}
        self.carry_chains = {row.Pseudo: row for row in self.table("CarryChains")}
        self.mask_pseudos = {row.Pseudo: row for row in self.table("MaskPseudos")}
        self.launch_values = {row.Intrinsic: row for row in self.table("LaunchValues")}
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
        self.uniformity = {operators[row.Name].opcode: row.Always for row in self.table("UniformIntrinsics")}
        """For each intrinsic whose result can be the same in all lanes, whether it is even if its operands are not."""
        self.known_matches: dict[object, bool] = {}
        """For `Dag.can` to remember."""

    def table(self, name: str) -> tuple[Row, ...]:
        rows: tuple[Row, ...] = self.package.tables.TABLES.get(name, ())
        return rows + self._supplied.get(name, ())

    def holds(self, predicate: str) -> bool:
        return bool(self.package.features.PREDICATES[predicate].holds(self.features))

    def where(self, table: str) -> list[Row]:
        """The rows whose predicates hold."""
        return [row for row in self.table(table) if all(map(self.holds, row.Predicates))]

    def knows_feature(self, flag: str) -> bool:
        return flag in self._flags

    def has(self, feature_flag: str) -> bool:
        if feature_flag not in self._flags:
            raise invalid(f"the tables have no feature '{feature_flag}'", None)
        return self._flags[feature_flag]

    def trait(self, name: str) -> int:
        """The amount of a `Trait`, or 0 if it is one of other GPUs."""
        if name not in self._traits:
            raise invalid(f"the tables have no Trait '{name}'", None)
        return self._traits[name]

    def named(self, purpose: str) -> str:
        """The special register or the counter that serves a purpose."""
        if purpose not in self._names:
            raise invalid(f"the tables have no NamedRole '{purpose}' for {self.gpu}", None)
        return self._names[purpose]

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
            uses=row.uses,
            defs=row.defs,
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
    def is_inline_constant(self, bits: int, width: int) -> bool: ...

    @abstractmethod
    def assembly(self, instruction: Instruction) -> str:
        """The text of an instruction whose registers are allocated."""

    def scalar_inputs(self, form: Form) -> int:
        """How many different scalar registers and literals a vector instruction can read."""
        return 1

    def frame(self, function: MachineFunction, code: list[str]) -> list[str]:
        """A function's lines, with what a driver must be told around them."""
        return code

    def trailer(self, functions: Sequence[tuple[MachineFunction, Target]]) -> list[str]:
        """What follows the last function. Each comes with its own target, since it may have changed the features."""
        return []
