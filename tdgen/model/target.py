"""The machine that one root describes: its features, registers and instructions."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from tdgen.base.diagnostics import Diagnostic
from tdgen.model.features import (
    Feature,
    HwMode,
    Predicate,
    Processor,
    read_features,
    read_modes,
    read_predicates,
    read_processors,
)
from tdgen.model.instructions import Instruction, InstructionReader, is_instruction
from tdgen.model.names import Names
from tdgen.model.operands import OperandType
from tdgen.model.parts import part
from tdgen.model.reading import generic_defs, optional_record
from tdgen.model.registers import (
    Register,
    RegisterClass,
    SubRegIndex,
    read_mode_classes,
    read_registers,
    read_subreg_indices,
)
from tdgen.records import Record, RecordSet


class Target:
    """Each mapping is in order of name, and its keys are what `names` calls the records.

    Asking for one that cannot be built raises `TdgenError`.
    """

    def __init__(self, records: RecordSet) -> None:
        self.records = records
        self.names = Names()
        self.failures: dict[str, tuple[Diagnostic, ...]] = {}

    @part
    def features(self) -> Mapping[str, Feature]:
        return read_features(self.records, self.names)

    @part
    def processors(self) -> Mapping[str, Processor]:
        return read_processors(self.records, self.names)

    @part
    def predicates(self) -> Mapping[str, Predicate]:
        return read_predicates(self.records, self.names)

    @part
    def modes(self) -> Mapping[str, HwMode]:
        return read_modes(self.records, self.names, self.features, self.predicates)

    @part
    def subreg_indices(self) -> Mapping[str, SubRegIndex]:
        return read_subreg_indices(self.records, self.names)

    @part
    def _registers(self) -> tuple[Mapping[str, Register], Mapping[str, RegisterClass]]:
        """Read together, as tuples are made of classes and classes of tuples."""
        return read_registers(self.records, self.names)

    @property
    def registers(self) -> Mapping[str, Register]:
        return self._registers[0]

    @property
    def register_classes(self) -> Mapping[str, RegisterClass]:
        return self._registers[1]

    @part
    def mode_classes(self) -> Mapping[str, Mapping[str, str]]:
        return read_mode_classes(self.records, self.names)

    @cached_property
    def instruction_defs(self) -> list[Record]:
        """Those of `instructions`, without reading any."""
        return list(filter(is_instruction, self.records.of_class("Instruction")))

    @cached_property
    def _instruction_reader(self) -> InstructionReader:
        return InstructionReader(self.records, self.names, self.predicates)

    def instruction(self, record: Record) -> Instruction:
        """One of `instructions`, without reading the others."""
        return self._instruction_reader.instruction(record)

    @part
    def instructions(self) -> Mapping[str, Instruction]:
        return self._instruction_reader.instructions(self.instruction_defs)

    @part
    def operand_types(self) -> Mapping[str, OperandType]:
        """Those that instructions use."""
        return self._instruction_reader.operand_types() if self.instructions else {}

    @part
    def guess_properties(self) -> bool:
        return _choice(self.records, "guessInstructionProperties", default=True)

    @part
    def mirrored_encodings(self) -> bool:
        """`Inst` counts its bits from the most significant."""
        return _choice(self.records, "isLittleEndianEncoding", default=False)

    @part
    def positional_operands(self) -> bool:
        """A field of `Inst` that is named after no operand holds the next one, as it may up to LLVM 16."""
        info = _instruction_set(self.records)
        old = info is not None and "noNamedPositionallyEncodedOperands" in info
        return old and _choice(self.records, "useDeprecatedPositionallyEncodedOperands", default=True)

    @part
    def positions_pass_named(self) -> bool:
        """The next operand is then never one that a field is named after."""
        return _choice(self.records, "noNamedPositionallyEncodedOperands", default=False)


def _instruction_set(records: RecordSet) -> Record | None:
    """The `InstrInfo` that the `Target` names."""
    infos = (optional_record(target, "InstructionSet") for target in generic_defs(records, "Target"))
    return next(filter(None, infos), None)


def _choice(records: RecordSet, field: str, *, default: bool) -> bool:
    info = _instruction_set(records)
    return bool(info.get_int(field, default)) if info else default
