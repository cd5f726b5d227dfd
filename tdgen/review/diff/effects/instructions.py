"""The effects of a change on instructions: their operands, flags and assembly text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from tdgen.model.instructions import Instruction, is_instruction
from tdgen.model.operands import OperandList, OperandType
from tdgen.model.reading import by_name, read_each
from tdgen.records import Record
from tdgen.review.diff.effects.effect import Attribute, Effect, attribute_changes, compare_named, list_change, words
from tdgen.review.diff.effects.encodings import encoding_effects
from tdgen.review.diff.effects.models import Models, Side
from tdgen.review.diff.effects.patterns import loosely_flagged
from tdgen.review.wording import bits_named, operand_texts

_SUBJECT = "instruction"
_INFERRED = {"mayLoad": "may_load", "mayStore": "may_store", "hasSideEffects": "has_side_effects"}
_OTHERS = (Attribute("uses", may_grow=True), Attribute("defs", may_grow=True), Attribute("size"))
_OF_OPERAND_TYPE = (
    *(Attribute(name, "operands") for name in ("register_class", "optional", "defaults")),
    *(Attribute(name, "encodings") for name in ("signed", "encoder", "decoder")),
    *(Attribute(name, "syntax") for name in ("printer", "parser")),
    Attribute("value_type"),
)


def instruction_effects(models: Models) -> Iterator[Effect]:
    # An InstrInfo decides how every word is read, and the others what a processor can decode.
    is_wide = models.matching.concerns("InstrInfo", fields=["isLittleEndianEncoding", "guessInstructionProperties"])
    is_wide = is_wide or models.matching.concerns("AdditionalEncoding")
    is_wide = is_wide or models.matching.concerns("Processor", "SubtargetFeature", fields=["Features", "Implies"])

    def read(side: Side) -> Mapping[str, Instruction]:
        target = side.model.target
        if is_wide:
            return target.instructions
        return by_name(read_each(filter(is_instruction, side.touched), target.instruction, target.records.limits))

    if versions := models.read("instructions", read):
        comparer = _Comparer(models)
        yield from compare_named(_SUBJECT, "instructions", versions, models.renames, comparer.compare)
        yield from comparer.operand_type_effects()
        yield from encoding_effects(models, versions)
        yield from _flag_effects(models, comparer.pairs)


class _Comparer:
    def __init__(self, models: Models) -> None:
        self.pairs: dict[Record, Record] = {}
        self._renames = models.renames
        self._renamed = models.matching.renamed
        self._operand_change = cache(self._describe_operands)
        self._types: dict[tuple[OperandType, OperandType], None] = {}

    def compare(self, name: str, old: Instruction, new: Instruction) -> Iterator[Effect]:
        self.pairs[old.record] = new.record
        if change := self._operand_change(old.operand_list, new.operand_list):
            yield Effect(_SUBJECT, "with changed operands", name, change, category="operands")
        if old.asm != new.asm:
            is_read = not {"isPseudo", "isCodeGenOnly"}.issubset(old.flags) and words(old.asm) not in (
                [],
                words(new.asm),
            )
            example = f'"{old.asm}" -> "{new.asm}"'
            yield Effect(_SUBJECT, "with changed assembly text", name, "", example, "syntax" if is_read else None)
        for change, _ in attribute_changes(old, new, [Attribute("predicates", may_grow=True)], self._renames):
            # Only a predicate on features keeps an instruction from being assembled or decoded.
            had = {self._renames.text(str(each.condition)) for each in old.predicates}
            needs_more = any(each.condition and str(each.condition) not in had for each in new.predicates)
            is_same_name = {self._renames.name(each.name) for each in old.predicates} >= {
                p.name for p in new.predicates
            }
            category = "features" if needs_more and not is_same_name else None
            yield Effect(_SUBJECT, "with changed predicates", name, change.partition(": ")[2], category=category)
        for change, _ in attribute_changes(old, new, _OTHERS, self._renames):
            yield Effect(_SUBJECT, "changed otherwise", name, change)

    def _describe_operands(self, old: OperandList, new: OperandList) -> str:
        for name, operand in old.by_name.items():
            twin = new.by_name.get(name)
            if twin and self._renames.name(operand.type.record.label) == twin.type.record.label:
                self._types[operand.type, twin.type] = None
        before, after = operand_texts(old, self._renames.name), operand_texts(new)
        if len(before) == len(after) and sorted(before) != sorted(after):
            return ", ".join(f"{was} -> {now}" for was, now in zip(before, after, strict=True) if was != now)
        parts = ([f"${part.name}" for operand in each.operands for part in operand.parts] for each in (old, new))
        return list_change(before, after) or list_change(*parts)

    def operand_type_effects(self) -> Iterator[Effect]:
        """Those on the types that the instructions compared so far have kept."""
        for old, new in {new.name: (old, new) for old, new in self._types}.values():
            if old.record in self._renamed and old.name != old.register_class:  # A class's is among the registers'.
                yield Effect("operand type", "renamed", f"{old.name} -> {new.name}", category="operands")
            for change, category in attribute_changes(old, new, _OF_OPERAND_TYPE, self._renames):
                yield Effect("operand type", "changed", new.record.label, change, category=category)


def _flag_effects(models: Models, pairs: dict[Record, Record]) -> Iterator[Effect]:
    """A flag that is left unset follows the patterns, so it may change although its instruction does not."""
    twins = models.matching.pairs
    emitted = loosely_flagged(models.old), loosely_flagged(models.new)
    if emitted[0] or emitted[1]:
        pairs = pairs | {old: new for old, new in twins.items() if old in emitted[0] or new in emitted[1]}

    def read(side: Side, *, infers: bool) -> list[tuple[set[str], int]]:
        records = pairs if side is models.old else pairs.values()
        return [_flags(side, side.model.target.instruction(record), infers) for record in records]

    # Without the patterns, the flags that are declared must do.
    flags = models.read("selection", lambda side: read(side, infers=models.reaches_selection))
    flags = flags or models.read("instructions", lambda side: read(side, infers=False)) or ([], [])
    for record, (before, old_bits), (after, new_bits) in zip(pairs.values(), *flags, strict=False):
        if signed := [
            *(f"+{flag}" for flag in sorted(after - before)),
            *(f"-{flag}" for flag in sorted(before - after)),
        ]:
            yield Effect(_SUBJECT, "with changed flags", record.label, ", ".join(signed))
        if bits := old_bits ^ new_bits:
            yield Effect(_SUBJECT, "with changed flags", record.label, f"TSFlags {bits_named(bits)}")


def _flags(side: Side, instruction: Instruction, infers: bool) -> tuple[set[str], int]:
    is_open = any(getattr(instruction, attribute) is None for attribute in _INFERRED.values())
    effects = side.model.patterns.effects(instruction.record) if infers and is_open else instruction
    flags = {*instruction.flags, *[flag for flag, attribute in _INFERRED.items() if getattr(effects, attribute)]}
    return flags, instruction.ts_flags
