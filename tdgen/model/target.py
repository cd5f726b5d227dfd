"""The machine that one root describes: its features, registers and instructions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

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
from tdgen.model.instructions import Instruction, read_instructions
from tdgen.model.names import Names
from tdgen.model.operands import OperandType
from tdgen.model.reading import generic_defs, optional_record
from tdgen.model.registers import (
    Register,
    RegisterClass,
    SubRegIndex,
    read_mode_classes,
    read_registers,
    read_subreg_indices,
)
from tdgen.records import RecordSet


@dataclass(frozen=True, slots=True, eq=False)
class Target:
    """Each mapping is in order of name, and its keys are what `names` calls the records."""

    records: RecordSet
    names: Names
    features: Mapping[str, Feature]
    processors: Mapping[str, Processor]
    predicates: Mapping[str, Predicate]
    modes: Mapping[str, HwMode]
    subreg_indices: Mapping[str, SubRegIndex]
    registers: Mapping[str, Register]
    register_classes: Mapping[str, RegisterClass]
    mode_classes: Mapping[str, Mapping[str, str]]
    operand_types: Mapping[str, OperandType]
    instructions: Mapping[str, Instruction]
    guess_properties: bool
    mirrored_encodings: bool
    """`Inst` counts its bits from the most significant."""


def read_target(records: RecordSet) -> Target:
    names = Names()
    features = read_features(records, names)
    predicates = read_predicates(records, names)
    registers, register_classes = read_registers(records, names)
    instructions, operand_types = read_instructions(records, names, predicates)
    return Target(
        records,
        names,
        features,
        read_processors(records, names),
        predicates,
        read_modes(records, names, features, predicates),
        read_subreg_indices(records, names),
        registers,
        register_classes,
        read_mode_classes(records, names),
        operand_types,
        instructions,
        guess_properties=_choice(records, "guessInstructionProperties", default=True),
        mirrored_encodings=_choice(records, "isLittleEndianEncoding", default=False),
    )


def _choice(records: RecordSet, field: str, *, default: bool) -> bool:
    """A bit of the `InstrInfo` that the `Target` names."""
    for target in generic_defs(records, "Target"):
        if info := optional_record(target, "InstructionSet"):
            return bool(info.get_int(field, default))
    return default
