"""The rows of a generated `registers` module, and finding the parts of a register."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple


class SubRegIndex(NamedTuple):
    """`size` and `offset` are in bits, and None where they are unknown.

    `composed_of` has two indices if this one means the second within the first. `covered_by` has those that make it up.
    """

    name: str
    size: int | None
    offset: int | None = 0
    composed_of: tuple[str, ...] = ()
    covered_by: tuple[str, ...] = ()


class Register(NamedTuple):
    """`sub_registers` pairs an index with a register, for each of its direct parts.

    Unless `has_encoding`, nothing sets its `HWEncoding`, and `encoding` is only the default 0.
    """

    name: str
    asm_name: str = ""
    encoding: int = 0
    alt_names: tuple[str, ...] = ()
    sub_registers: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()
    dwarf_numbers: tuple[int, ...] = ()
    constant: bool = False
    has_encoding: bool = True


class RegisterClass(NamedTuple):
    """`members` are in allocation order. `types` and `size`, in bits, are those of the default hardware mode.

    `by_mode` has a name, types and a size for each mode where they differ.
    """

    name: str
    types: tuple[str, ...] = ()
    size: int = 0
    alignment: int = 0
    allocatable: bool = True
    copy_cost: int = 1
    ts_flags: int = 0
    by_mode: tuple[tuple[str, tuple[str, ...], int], ...] = ()
    members: tuple[str, ...] = ()


def register_tuple(name: str, indices: tuple[str, ...], **fields: Any) -> Register:
    """A register that is named after its parts, as `R0_R1` is, with an index for each."""
    return Register(name, sub_registers=tuple(zip(indices, name.split("_"), strict=True)), **fields)


class SubRegisters:
    """A function from a register's name and an index to the name of that part of it, at any depth, or None."""

    def __init__(self, registers: Mapping[str, Register], indices: Mapping[str, SubRegIndex]) -> None:
        self._registers = registers
        self._derived = [index for index in indices.values() if index.composed_of or index.covered_by]
        self._parts: dict[str, dict[str, str]] = {}

    def __call__(self, register: str, index: str) -> str | None:
        return self._parts_of(register).get(index)

    def _parts_of(self, register: str) -> dict[str, str]:
        if register not in self._parts:
            direct = self._registers[register].sub_registers
            parts = self._parts[register] = dict(direct)
            # As in LLVM, a part's own parts keep their indices, and the first to claim an index has it.
            for _, part in direct:
                parts |= {index: inner for index, inner in self._parts_of(part).items() if index not in parts}
            while found := self._derive(register, parts):
                parts |= found
        return self._parts[register]

    def _derive(self, register: str, parts: Mapping[str, str]) -> dict[str, str]:
        """The further parts that those known so far lead to."""
        found = {index.name: self._find(index, parts) for index in self._derived if index.name not in parts}
        return {index: part for index, part in found.items() if part and part != register}

    def _find(self, index: SubRegIndex, parts: Mapping[str, str]) -> str | None:
        if index.composed_of and index.composed_of[0] in parts:
            return self(parts[index.composed_of[0]], index.composed_of[-1])
        if index.covered_by and all(each in parts for each in index.covered_by):
            return self._by_parts.get(tuple([parts[each] for each in index.covered_by]))
        return None

    @cached_property
    def _by_parts(self) -> dict[tuple[str, ...], str]:
        return {tuple([part for _, part in row.sub_registers]): name for name, row in self._registers.items()}
