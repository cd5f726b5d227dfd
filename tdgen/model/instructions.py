"""Instructions: their operands, flags, implicit registers and predicates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.model.features import DEFAULT_MODE, Predicate, by_mode, predicates_of
from tdgen.model.inst_field import word_size
from tdgen.model.names import Names
from tdgen.model.operands import Operand, OperandList, OperandReader, OperandType
from tdgen.model.reading import Allowance, by_fields, by_name, is_generic, optional_record, read_each
from tdgen.model.registers import known_bits
from tdgen.records import UNSET, Bits, Record, RecordSet, is_numbered, without_serials

# The bits of LLVM's `Instruction` that say something about the instruction, and not about LLVM's own generators.
_FLAGS = """
    canFoldAsLoad hasCtrlDep hasDelaySlot hasExtraDefRegAllocReq hasExtraSrcRegAllocReq hasPostISelHook isAdd
    isAsCheapAsAMove isAsmParserOnly isAuthenticated isBarrier isBitcast isBranch isCall isCodeGenOnly isCommutable
    isCompare isConvergent isConvertibleToThreeAddress isEHScopeReturn isExtractSubreg isIndirectBranch isInsertSubreg
    isMeta isMoveImm isMoveReg isNotDuplicable isPreISelOpcode isPredicable isPseudo isReMaterializable isRegSequence
    isReturn isSelect isTerminator isTrap mayRaiseFPException usesCustomInserter variadicOpsAreDefs
""".split()  # noqa: SIM905
_TRAITS = ("Size", "mayLoad", "mayStore", "hasSideEffects", *_FLAGS, "isUnpredicable", "Uses", "Defs", "Predicates")


class Instruction(NamedTuple):
    """The three effects are as declared: None where the definition leaves them to be inferred."""

    name: str
    record: Record
    operand_list: OperandList
    asm: str
    size: int
    may_load: bool | None
    may_store: bool | None
    has_side_effects: bool | None
    flags: tuple[str, ...]
    ts_flags: int
    uses: tuple[str, ...]
    defs: tuple[str, ...]
    predicates: tuple[Predicate, ...]

    @property
    def operands(self) -> tuple[Operand, ...]:
        """Outputs, then inputs."""
        return self.operand_list.operands

    @property
    def outs(self) -> tuple[Operand, ...]:
        return tuple([operand for operand in self.operands if operand.is_def])

    @property
    def ins(self) -> tuple[Operand, ...]:
        return tuple([operand for operand in self.operands if not operand.is_def])

    @property
    def variadic(self) -> bool:
        return self.operand_list.variadic

    @property
    def not_encoded(self) -> set[str]:
        """The operands and parts that `DisableEncoding` names."""
        words = self.record.get_str("DisableEncoding", "").replace(",", " ").replace("$", " ").split()
        return {self.operand_list.by_name[word].name for word in words if word in self.operand_list.by_name}


class _Traits(NamedTuple):
    """What the fields in `_TRAITS` say, on which thousands of instructions agree."""

    size: int
    effects: tuple[bool | None, bool | None, bool | None]
    flags: frozenset[str]
    uses: tuple[str, ...]
    defs: tuple[str, ...]
    predicates: tuple[Predicate, ...]


def is_instruction(record: Record) -> bool:
    # Since LLVM 22 a target restates some standard pseudo instructions for its pointers. They are not new ones.
    return is_generic(record, "Instruction") and not record.is_a("TargetSpecializedStandardPseudoInstruction")


class InstructionReader:
    def __init__(self, records: RecordSet, names: Names, predicates: Mapping[str, Predicate]) -> None:
        self._records = records
        self._names = names
        self._operands = OperandReader(names)
        self._size = Allowance(records.limits, "output_size")
        self._read: dict[Record, Instruction] = {}
        self._traits = by_fields(partial(_traits, names, predicates), *_TRAITS)
        self._flags = cache(_flags)

    def instructions(self, defs: Sequence[Record]) -> dict[str, Instruction]:
        """`defs` are in order of name."""
        for last in defs[-1:]:
            Allowance(self._records.limits, "rows").spend(len(defs), last)
        read = read_each(defs, self.instruction, self._records.limits)
        # The defs are in order already, unless some go by other names.
        return by_name(read) if any(map(is_numbered, defs)) else {each.name: each for each in read}

    def operand_types(self) -> dict[str, OperandType]:
        """Those of the instructions read so far."""
        return by_name(self._operands.types.values())

    def instruction(self, record: Record) -> Instruction:
        found = self._read.get(record)
        if found is None:
            operand_list, asm = self._operands.operand_list(record), without_serials(record.get_str("AsmString", ""))
            size, effects, flags, uses, defs, predicates = self._traits(record)
            found = self._read[record] = Instruction(
                self._names.of(record),
                record,
                operand_list,
                asm,
                size or _implied_size(record, operand_list),
                *effects,
                self._flags(flags, operand_list),
                known_bits(record, "TSFlags"),
                self._size.spend_on(uses, record),
                self._size.spend_on(defs, record),
                predicates,
            )
        return found


def _traits(names: Names, predicates: Mapping[str, Predicate], record: Record) -> _Traits:
    return _Traits(
        record.get_int("Size", 0),
        (_declared(record, "mayLoad"), _declared(record, "mayStore"), _declared(record, "hasSideEffects")),
        frozenset(record._true_among([*_FLAGS, "isUnpredicable"])),
        names.listed(record, "Uses"),
        names.listed(record, "Defs"),
        predicates_of(record, predicates, names),
    )


def flag_warnings(instructions: Iterable[Instruction]) -> Iterator[Diagnostic]:
    for instruction in instructions:
        flags = instruction.record.get("TSFlags")
        if isinstance(flags, Bits) and flags.holes:
            message = f"bit {flags.holes[0].offset} of the TSFlags of '{instruction.record.label}' is not set"
            problem = instruction.record.error(message, field="TSFlags", help="the tables have 0 there")
            yield replace(problem, severity=Severity.WARNING)


def _implied_size(record: Record, operands: OperandList) -> int:
    """That of `Inst`, in the default hardware mode or else in all. To LLVM's own classes, 0 is an unknown size."""
    if "hasCompleteDecoder" in record or record.get("isPseudo") == 1:
        return 0
    try:
        infos = optional_record(record, "EncodingInfos")
        modes = by_mode(infos) if infos else {DEFAULT_MODE: record}
        sizes = {mode: word_size(each, operands) for mode, each in modes.items() if "Inst" in each}
    except TdgenError:
        return 0  # The encodings report it.
    return sizes.get(DEFAULT_MODE) or (max(sizes.values()) if len(set(sizes.values())) == 1 else 0)


def _declared(record: Record, field: str) -> bool | None:
    return None if record.get(field) is UNSET else bool(record.get_int(field))


def _flags(declared: frozenset[str], operand_list: OperandList) -> tuple[str, ...]:
    flags = set(declared)
    if operand_list.variadic:
        flags.add("isVariadic")
    if operand_list.predicable:
        flags.add("isPredicable")
    if "isUnpredicable" in flags:
        flags -= {"isPredicable", "isUnpredicable"}
    return tuple(sorted(flags))
