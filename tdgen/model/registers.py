"""Registers, the tuples made of them, sub-register indices and register classes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tdgen.model.features import DEFAULT_MODE, by_mode
from tdgen.model.names import Names
from tdgen.model.reading import Allowance, by_name, generic_defs, optional_record, read_each, refuse
from tdgen.model.register_sets import Members, SetReader
from tdgen.records import UNSET, Bits, Dag, Record, RecordSet


class SubRegIndex(NamedTuple):
    """`size` and `offset` are in bits, and None where the definition says that they are unknown."""

    name: str
    record: Record
    size: int | None
    offset: int | None
    composed_of: tuple[str, ...]
    covered_by: tuple[str, ...]


class Register(NamedTuple):
    """A tuple has no def of its own: its `record` is that of its first part.

    `sub_registers` pairs an index with a register, for its direct parts. `has_encoding` is False where
    nothing sets `HWEncoding`.
    """

    name: str
    record: Record
    asm_name: str
    encoding: int
    alt_names: tuple[str, ...] = ()
    sub_registers: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()
    dwarf_numbers: tuple[int, ...] = ()
    constant: bool = False
    has_encoding: bool = True


class RegisterClass(NamedTuple):
    """`members` are in allocation order. `sizes` gives the bits in each hardware mode that has its own."""

    name: str
    record: Record
    members: tuple[str, ...]
    types: tuple[Record, ...]
    sizes: Mapping[str, int]
    alignment: int
    allocatable: bool
    copy_cost: int
    ts_flags: int


def read_mode_classes(records: RecordSet, names: Names) -> dict[str, dict[str, str]]:
    """The register class that each `RegClassByHwMode` stands for in each mode."""
    return {
        names.of(record): {mode: names.of(choice) for mode, choice in by_mode(record).items()}
        for record in records.of_class("RegClassByHwMode")
    }


def read_subreg_indices(records: RecordSet, names: Names) -> dict[str, SubRegIndex]:
    def read(record: Record) -> SubRegIndex:
        size, offset = record.get_int("Size", -1), record.get_int("Offset", -1)
        return SubRegIndex(
            names.of(record),
            record,
            size if size >= 0 else None,
            offset if offset >= 0 else None,
            names.listed(record, "ComposedOf"),
            names.listed(record, "CoveringSubRegIndices"),
        )

    return by_name(read_each(generic_defs(records, "SubRegIndex"), read, records.limits))


def read_registers(records: RecordSet, names: Names) -> tuple[dict[str, Register], dict[str, RegisterClass]]:
    """All registers, with those that tuples make, and all classes."""
    reader = _Reader(records, names)
    read_each(
        generic_defs(records, "RegisterTuples") + generic_defs(records, "RegisterClass"), reader.members, records.limits
    )
    classes = read_each(generic_defs(records, "RegisterClass"), reader.register_class, records.limits)
    return by_name(reader.registers.values()), by_name(classes)


class _Reader:
    def __init__(self, records: RecordSet, names: Names) -> None:
        self._records = records
        self._names = names
        self._members: dict[Record, Members] = {}
        self._open: list[Record] = []
        self._rows = Allowance(records.limits, "rows")
        self._size = Allowance(records.limits, "output_size")
        self._class_members = Allowance(records.limits, "class_members")
        self.registers = by_name(read_each(generic_defs(records, "Register"), self._register, records.limits))

    def _register(self, record: Record) -> Register:
        self._rows.spend(1, record)
        parts, indices = self._names.listed(record, "SubRegs"), self._names.listed(record, "SubRegIndices")
        if len(parts) != len(indices):
            message = f"'{record.label}' has {len(parts)} sub-registers but {len(indices)} indices for them"
            refuse(record, message, field="SubRegIndices")
        return Register(
            self._names.of(record),
            record,
            record.get_str("AsmName", ""),
            known_bits(record, "HWEncoding"),
            record.get_list("AltNames", str, ()),
            tuple(zip(indices, parts, strict=True)),
            self._size.spend_on(self._names.listed(record, "Aliases"), record),
            record.get_list("DwarfNumbers", int, ()),
            bool(record.get_int("isConstant", 0)),
            _sets_encoding(record),
        )

    def register_class(self, record: Record) -> RegisterClass:
        types = record.get_list("RegTypes", Record)
        if not types:
            refuse(record, f"register class '{record.label}' needs at least one value type", field="RegTypes")
        return RegisterClass(
            self._names.of(record),
            record,
            self.members(record),
            types,
            _sizes(record, types[0]),
            record.get_int("Alignment", 0),
            bool(record.get_int("isAllocatable", 1)),
            record.get_int("CopyCost", 1),
            known_bits(record, "TSFlags"),
        )

    def members(self, record: Record) -> Members:
        """The registers that a def stands for in a set."""
        if record.is_a("RegisterClass") or record.is_a("RegisterTuples"):
            if record not in self._members:
                self._members[record] = self._expand(record)
            return self._members[record]
        if self._names.of(record) not in self.registers:
            owner = self._open[-1]
            refuse(
                owner, f"in '{owner.label}', '{record.label}' is not a register, a register class or a RegisterTuples"
            )
        return (self._names.of(record),)

    def _expand(self, record: Record) -> Members:
        if record in self._open:
            refuse(record, f"'{record.label}' is made of itself")
        self._open.append(record)
        try:
            sets = SetReader(self._records, record, self.members, self._class_members)
            if record.is_a("RegisterClass"):
                return sets.read(record.get_dag("MemberList"))
            return self._tuples(record, [sets.read(column) for column in record.get_list("SubRegs", Dag)])
        finally:
            self._open.pop()

    def _tuples(self, record: Record, columns: list[Members]) -> Members:
        indices = self._names.listed(record, "SubRegIndices")
        if len(indices) != len(columns) or len(columns) < 2:
            message = f"'{record.label}' has {len(indices)} sub-register indices and {len(columns)} sets"
            refuse(record, message, help="a tuple needs one set for each index, and at least two")
        rows = list(zip(*columns, strict=False))
        self._rows.spend(len(rows), record)
        asm_names = record.get_list("RegAsmNames", str, ()) or ("",) * len(rows)
        if len(asm_names) < len(rows):
            message = f"'{record.label}' makes {len(rows)} registers but names only {len(asm_names)}"
            refuse(record, message, field="RegAsmNames")
        if sum([len(part) for parts in rows for part in parts]) > self._records.limits.string_size:
            refuse(record, f"the names that '{record.label}' makes take {self._records.limits.message('string_size')}")
        made = {}
        for parts, asm_name in zip(rows, asm_names, strict=False):
            name, first = "_".join(parts), self.registers[parts[0]]
            if name in self.registers:
                refuse(record, f"'{record.label}' makes the register '{name}', which already exists")
            sub_registers = tuple(zip(indices, parts, strict=True))
            made[name] = Register(
                name,
                first.record,
                asm_name,
                first.encoding,
                sub_registers=sub_registers,
                has_encoding=first.has_encoding,
            )
        self.registers.update(made)
        return tuple(made)


def known_bits(record: Record, field: str) -> int:
    """The value of a `bits` field, with 0 for each bit that is not set, or for a field that is not there."""
    value = record.get(field)
    return value.value if isinstance(value, Bits) else record.get_int(field, 0)


def _sets_encoding(record: Record) -> bool:
    """Bits that are `?` count as 0, but not those of a field that was left unset."""
    value = record.get("HWEncoding")
    if value is UNSET or (
        isinstance(value, Bits) and (not value.known_mask or any(hole.source for hole in value.holes))
    ):
        return False
    return bool(known_bits(record, "HWEncoding")) or len(record.history("HWEncoding")) > 1


def _sizes(record: Record, first_type: Record) -> dict[str, int]:
    sizes = {mode: value_type.get_int("Size", 0) for mode, value_type in by_mode(first_type).items()}
    if size := record.get_int("Size", 0):
        sizes = {DEFAULT_MODE: size}
    if infos := optional_record(record, "RegInfos"):
        sizes |= {mode: info.get_int("RegSize") for mode, info in by_mode(infos).items()}
    return sizes
