"""The rows of a generated `registers` module."""

from __future__ import annotations

from typing import NamedTuple


class SubRegIndex(NamedTuple):
    """`size` and `offset` are in bits, and None where they are unknown."""

    name: str
    size: int | None
    offset: int | None = 0


class Register(NamedTuple):
    """`sub_registers` pairs an index with a register, for each of its direct parts."""

    name: str
    asm_name: str = ""
    encoding: int = 0
    alt_names: tuple[str, ...] = ()
    sub_registers: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()
    dwarf_numbers: tuple[int, ...] = ()
    constant: bool = False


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
