"""Encodings: which bits of an instruction's word are fixed, and which hold its operands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.base.wording import counted, suggest
from tdgen.model.features import DEFAULT_MODE, Predicate, by_mode, predicates_of
from tdgen.model.inst_field import Word, WordReader, variable_of
from tdgen.model.instructions import Instruction
from tdgen.model.operands import Operand
from tdgen.model.reading import Allowance, generic_defs, hook_name, optional_record, read_each
from tdgen.model.registers import known_bits
from tdgen.model.target import Target
from tdgen.records import BIT, UNSET, Bits, Record
from tdgen.runtime import Field


class Encoding(NamedTuple):
    """One way to write `instruction` as a word of `size` bytes. `record` has the `Inst` field.

    `value` is the word with every operand bit 0. `mask` has the fixed bits, less those of `SoftFail`.
    `undefined` has the bits of `Inst` that are neither fixed nor an operand's; they are written as 0.
    `mode` is None where it holds in every hardware mode. `predicates` are those besides the instruction's.
    `fixed_operands` has an operand's name, a mask and a value, where the format fixes some of its bits or all.
    `past_size` says what `Inst` has beyond `size` bytes, if that is more than zeros.
    `stray` has the unset fields and the expressions that `Inst` is made of, and that no operand gives a value.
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
    fixed_operands: tuple[tuple[str, int, int], ...]
    past_size: str | None
    stray: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.instruction.name

    @property
    def label(self) -> str:
        """What a message calls its instruction."""
        return self.instruction.record.label

    @property
    def is_default(self) -> bool:
        return self.mode in (None, DEFAULT_MODE) and not self.decode_only

    @property
    def unencoded(self) -> tuple[str, ...]:
        """The operands with no bits in the word, directly or through a tie, that `DisableEncoding` does not excuse."""
        operands = self.instruction.operand_list.by_name
        covered = {field.operand for field in self.fields} | self.instruction.not_encoded
        covered |= {part.name for name in covered for part in operands[name].parts}
        for operand in operands.values():
            if operand.tied_to and covered & {operand.name, operand.tied_to}:
                covered |= {operand.name, operand.tied_to}
        flat = (part for operand in self.instruction.operands for part in operand.parts or (operand,))
        return tuple(operand.name for operand in flat if operand.name not in covered)


class _EncodingReader:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._words = WordReader(mirrored=target.mirrored_encodings)
        self._additional: dict[str, list[Record]] = {}
        for record in generic_defs(target.records, "AdditionalEncoding"):
            self._additional.setdefault(target.names.of(record.get_record("AliasOf")), []).append(record)

    def count(self, instruction: Instruction) -> int:
        """At most how many encodings it has."""
        infos = optional_record(instruction.record, "EncodingInfos")
        modes = infos.get("Modes") if infos else None
        return (len(modes) if isinstance(modes, tuple) else 1) + len(self._additional.get(instruction.name, ()))

    def encodings(self, instruction: Instruction) -> list[Encoding]:
        """A pseudo has none, nor has one without `Inst`."""
        if "isPseudo" in instruction.flags:
            return []
        sources = _sources(instruction, self._additional.get(instruction.name, []))
        return [self._encoding(instruction, each, mode) for mode, each in sources if "Inst" in each]

    def _encoding(self, instruction: Instruction, record: Record, mode: str | None) -> Encoding:
        target = self._target
        placed = _by_position(record, instruction, target) if target.positional_operands else {}
        word, ones = self._words.read(record, instruction.operand_list, placed)
        hidden = "isCodeGenOnly" in instruction.flags or "isAsmParserOnly" in instruction.flags
        soft_fail = known_bits(record, "SoftFail")
        return Encoding(
            instruction,
            record,
            mode,
            word.size,
            ones & word.fixed,
            word.fixed & ~soft_fail if soft_fail else word.fixed,
            word.undefined,
            word.fields,
            namespace=record.get_str("DecoderNamespace", ""),
            predicates=() if record is instruction.record else predicates_of(record, target.predicates, target.names),
            decodable=bool(word.fixed or word.fields) and not hidden,
            decode_only=record.is_a("AdditionalEncoding"),
            decoder=hook_name(record, "DecoderMethod"),
            post_encoder=hook_name(instruction.record, "PostEncoderMethod"),
            fixed_operands=_fixed_operands(record, instruction, word, placed),
            past_size=f"bits of '${word.cut[0]}'" if word.cut else "a 1" if ones >> 8 * word.size else None,
            stray=word.stray and tuple([name for name in word.stray if not _is_left_open(record, name)]),
        )


def read_encodings(target: Target, instructions: Iterable[Instruction] | None = None) -> tuple[Encoding, ...]:
    """Those of some instructions or of all, in their order."""
    reader, rows = _EncodingReader(target), Allowance(target.records.limits, "rows")
    chosen = list(target.instructions.values() if instructions is None else instructions)
    for instruction in chosen:  # Counted first, as many may share one list of many modes.
        rows.spend(reader.count(instruction), instruction.record)
    found = read_each(chosen, reader.encodings, target.records.limits)
    return tuple([encoding for encodings in found for encoding in encodings])


def size_warnings(encodings: Iterable[Encoding]) -> Iterator[Diagnostic]:
    for encoding in encodings:
        if encoding.past_size:
            size = counted(encoding.size, "byte")
            message = f"the Inst of '{encoding.label}' has {encoding.past_size} past its Size of {size}"
            problem = encoding.record.error(message, field="Size", help="the codec will not encode it")
            yield replace(problem, severity=Severity.WARNING, rule="bits-beyond-size")


def stray_warnings(encodings: Iterable[Encoding]) -> Iterator[Diagnostic]:
    """One for each field or expression, since a format's fault shows in all its instructions."""
    by_cause: dict[str, list[Encoding]] = {}
    for encoding in encodings:
        if encoding.stray:
            by_cause.setdefault(encoding.stray[0], []).append(encoding)
    for name, (first, *others) in by_cause.items():
        message = f"the Inst of '{first.label}' has bits of '{name}', which is not set and is no operand"
        message += f"; the same in {counted(len(others), 'other encoding')}" if others else ""
        help = suggest(name, first.instruction.operand_list.names) or "the codec will not encode it"
        yield replace(first.record.error(message, help=help), severity=Severity.WARNING, rule="undefined-bits")


def _sources(instruction: Instruction, additional: list[Record]) -> Iterator[tuple[str | None, Record]]:
    if infos := optional_record(instruction.record, "EncodingInfos"):
        yield from by_mode(infos).items()
    else:
        yield None, instruction.record
    for record in additional:
        yield None, record


def _is_left_open(record: Record, name: str) -> bool:
    """Whether the definitions say that a field's bits do not matter: by `field`, or by a `let` that gives it `?`."""
    field = record.fields.get(name)
    if field is None or field.may_stay_unresolved:
        return field is not None
    value = record[name]
    is_blank = value is UNSET or (isinstance(value, Bits) and not value.known_mask)
    return is_blank and len(record.history(name)) > 1


def _fixed_operands(
    record: Record, instruction: Instruction, word: Word, placed: Mapping[str, str]
) -> tuple[tuple[str, int, int], ...]:
    """The known bits of the fields that stand for operands, as after `let b{3} = 1`.

    A field that is all known says nothing of an operand that has a hook, or bits by way of a tie.
    """
    fixed = []
    operands = instruction.operand_list.by_name
    for variable in (*operands, *placed):
        bits = record.get(variable)
        if type(bits) is int and record.fields[variable].type is BIT:
            bits = Bits(1, bits)
        if type(bits) is Bits and not (bits.holes and bits.holes[0].width == bits.width) and (mask := bits.known_mask):
            operand = operands[placed.get(variable, variable)]
            in_word = any(field.operand == operand.name for field in word.fields)
            if in_word or (not bits.holes and _is_plain(operand, instruction)):
                fixed.append((operand.name, mask, bits.value))
    return tuple(fixed)


def _is_plain(operand: Operand, instruction: Instruction) -> bool:
    tied = operand.tied_to or any(other.tied_to == operand.name for other in instruction.operands)
    return not (tied or operand.parts or operand.type.encoder or operand.type.decoder)


def _by_position(record: Record, instruction: Instruction, target: Target) -> dict[str, str]:
    """The operand that each field of `Inst` holds that is named after none: the next, in order of declaration."""
    inst, named = record["Inst"], instruction.operand_list.by_name
    variables = {variable_of(hole) for hole in inst.holes} - named.keys() - {None} if isinstance(inst, Bits) else ()
    if not variables:
        return {}
    flat = [(whole, part) for whole in instruction.operands for part in whole.parts or (whole,)]
    disabled = instruction.not_encoded
    # LLVM stops passing over operands after as many places as there are whole operands.
    free = (
        whole.name if whole.type.encoder or len(whole.parts) < 2 else part.name
        for place, (whole, part) in enumerate(flat)
        if place >= len(instruction.operands)
        or not (disabled & {whole.name, part.name} or (target.positions_pass_named and whole.name in record))
    )
    declared = (name for name, field in record.fields.items() if name in variables and not field.may_stay_unresolved)
    return dict(zip(declared, free, strict=False))
