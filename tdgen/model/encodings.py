"""Encodings: which bits of an instruction's word are fixed, and which hold its operands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tdgen.model.features import DEFAULT_MODE, Predicate, by_mode, predicates_of
from tdgen.model.inst_field import WordReader
from tdgen.model.instructions import Instruction
from tdgen.model.reading import generic_defs, hook_name, optional_record, read_each
from tdgen.model.registers import known_bits
from tdgen.model.target import Target
from tdgen.records import Record
from tdgen.runtime import Field


@dataclass(frozen=True, slots=True)
class Encoding:
    """One way to write `instruction` as a word of `size` bytes. `record` has the `Inst` field.

    `value` is the word with every operand bit 0. `mask` has the fixed bits, less those of `SoftFail`.
    `undefined` has the bits of `Inst` that are neither fixed nor an operand's; they are written as 0.
    `mode` is None where it holds in every hardware mode. `predicates` are those besides the instruction's.
    """

    instruction: Instruction
    record: Record
    mode: str | None
    size: int
    value: int
    mask: int
    undefined: int
    fields: tuple[Field, ...]
    namespace: str
    predicates: tuple[Predicate, ...]
    decodable: bool
    decode_only: bool
    decoder: str | None
    post_encoder: str | None

    @property
    def name(self) -> str:
        return self.instruction.name

    @property
    def is_default(self) -> bool:
        return self.mode in (None, DEFAULT_MODE) and not self.decode_only

    @property
    def unencoded(self) -> tuple[str, ...]:
        """The operands with no bits in the word, directly or through a tie, that `DisableEncoding` does not excuse."""
        operands = self.instruction.operand_list.by_name
        disabled = self.instruction.record.get_str("DisableEncoding", "").replace(",", " ").replace("$", " ").split()
        covered = {field.operand for field in self.fields} | {operands[n].name for n in disabled if n in operands}
        covered |= {part.name for name in covered for part in operands[name].parts}
        for operand in operands.values():
            if operand.tied_to and covered & {operand.name, operand.tied_to}:
                covered |= {operand.name, operand.tied_to}
        flat = (part for operand in self.instruction.operands for part in operand.parts or (operand,))
        return tuple(operand.name for operand in flat if operand.name not in covered)


def read_encodings(target: Target) -> tuple[Encoding, ...]:
    """The encodings of every instruction that is not a pseudo and has an `Inst`, in order of instruction."""
    additional: dict[str, list[Record]] = {}
    for record in generic_defs(target.records, "AdditionalEncoding"):
        additional.setdefault(target.names.of(record.get_record("AliasOf")), []).append(record)
    words = WordReader(mirrored=target.mirrored_encodings)

    def read(instruction: Instruction) -> list[Encoding]:
        sources = _sources(instruction, additional.get(instruction.name, []))
        return [_encoding(target, words, instruction, record, mode) for mode, record in sources if "Inst" in record]

    real = (instruction for instruction in target.instructions.values() if "isPseudo" not in instruction.flags)
    return tuple(encoding for encodings in read_each(real, read, target.records.limits) for encoding in encodings)


def _sources(instruction: Instruction, additional: list[Record]) -> Iterator[tuple[str | None, Record]]:
    if infos := optional_record(instruction.record, "EncodingInfos"):
        yield from by_mode(infos).items()
    else:
        yield None, instruction.record
    for record in additional:
        yield None, record


def _encoding(
    target: Target, words: WordReader, instruction: Instruction, record: Record, mode: str | None
) -> Encoding:
    word, value = words.read(record, instruction.operand_list)
    decode_only = record.is_a("AdditionalEncoding")
    hidden = "isCodeGenOnly" in instruction.flags or "isAsmParserOnly" in instruction.flags
    return Encoding(
        instruction,
        record,
        mode,
        word.size,
        value,
        word.fixed & ~known_bits(record, "SoftFail"),
        word.undefined,
        word.fields,
        namespace=record.get_str("DecoderNamespace", ""),
        predicates=() if record is instruction.record else predicates_of(record, target.predicates, target.names),
        decodable=bool(word.fixed or word.fields) and not hidden,
        decode_only=decode_only,
        decoder=hook_name(record, "DecoderMethod"),
        post_encoder=hook_name(instruction.record, "PostEncoderMethod"),
    )
