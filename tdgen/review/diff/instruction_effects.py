"""The effects of a change on instructions: their operands, flags and encodings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from tdgen.model.encodings import Encoding
from tdgen.model.features import DEFAULT_MODE
from tdgen.model.instructions import Instruction
from tdgen.model.operands import OperandList
from tdgen.review.diff.effects import Effect, Renames, attribute_changes, compare_named, list_change
from tdgen.review.models import PartialModel
from tdgen.review.wording import bits_named, operand_texts

_SUBJECT = "instruction"
_EFFECTS = {"mayLoad": "may_load", "mayStore": "may_store", "hasSideEffects": "has_side_effects"}


def instruction_effects(old: PartialModel, new: PartialModel, renames: Renames) -> Iterator[Effect]:
    if old.target and new.target:
        comparer = _Comparer(old, new, renames)
        yield from compare_named(_SUBJECT, old.target.instructions, new.target.instructions, renames, comparer.compare)


class _Comparer:
    def __init__(self, old: PartialModel, new: PartialModel, renames: Renames) -> None:
        self._renames = renames
        self._operand_change = cache(self._describe_operands)
        readable = old.encodings is not None and new.encodings is not None
        self._old_encodings, self._new_encodings = (_by_mode(each.encodings if readable else ()) for each in (old, new))
        # Effects are inferred from patterns where they can be; without the patterns, the declared ones must do.
        self._inferred = (old.selection.effects, new.selection.effects) if old.selection and new.selection else ({}, {})

    def compare(self, name: str, old: Instruction, new: Instruction) -> Iterator[Effect]:
        if change := self._operand_change(old.operand_list, new.operand_list):
            yield Effect(_SUBJECT, "with changed operands", name, change, breaking=True)
        yield from self._encodings(name, self._old_encodings.get(old.name, {}), self._new_encodings.get(name, {}))
        if change := list_change(_flags(old, self._inferred[0]), _flags(new, self._inferred[1])):
            yield Effect(_SUBJECT, "with changed flags", name, change)
        if bits := old.ts_flags ^ new.ts_flags:
            yield Effect(_SUBJECT, "with changed flags", name, f"TSFlags {bits_named(bits)}")
        if old.asm != new.asm:
            yield Effect(_SUBJECT, "with changed assembly text", name, example=f'"{old.asm}" -> "{new.asm}"')
        for change in attribute_changes(old, new, ("predicates", "uses", "defs", "size"), self._renames):
            yield Effect(_SUBJECT, "changed otherwise", name, change)

    def _describe_operands(self, old: OperandList, new: OperandList) -> str:
        before = operand_texts(old, self._renames.name)
        after = operand_texts(new)
        if len(before) == len(after) and sorted(before) != sorted(after):
            return ", ".join(f"{was} -> {now}" for was, now in zip(before, after, strict=True) if was != now)
        return list_change(before, after)

    def _encodings(self, name: str, old: Mapping[str, Encoding], new: Mapping[str, Encoding]) -> Iterator[Effect]:
        old = {self._renames.name(mode): encoding for mode, encoding in old.items()}
        for mode in {**old, **new}:
            before, after = old.get(mode, old.get(DEFAULT_MODE)), new.get(mode, new.get(DEFAULT_MODE))
            where = "" if mode == DEFAULT_MODE else f" in {mode}"
            if before is None:
                yield Effect(_SUBJECT, "with a new encoding", name, where.strip())
            elif after is None:
                yield Effect(_SUBJECT, "with a changed encoding", name, f"none left{where}", breaking=True)
            elif change := _encoding_change(before, after):
                words = [hex(each.value) for each in (before, after)]
                example = " -> ".join(words) if before.value != after.value else ""
                yield Effect(_SUBJECT, "with a changed encoding", name, change + where, example, breaking=True)


def _by_mode(encodings: Sequence[Encoding] | None) -> dict[str, dict[str, Encoding]]:
    found: dict[str, dict[str, Encoding]] = {}
    for encoding in encodings or ():
        if not encoding.decode_only:
            found.setdefault(encoding.name, {})[encoding.mode or DEFAULT_MODE] = encoding
    return found


def _flags(instruction: Instruction, inferred: Mapping[str, object]) -> list[str]:
    effects = inferred.get(instruction.name, instruction)
    return [*instruction.flags, *[flag for flag, attribute in _EFFECTS.items() if getattr(effects, attribute)]]


def _encoding_change(old: Encoding, new: Encoding) -> str:
    if old.size != new.size:
        return f"{old.size} -> {new.size} bytes"
    bits = old.value ^ new.value | old.mask ^ new.mask
    if old.fields != new.fields:
        for position, *_ in _operand_bits(old) ^ _operand_bits(new):
            bits |= 1 << position
    return bits_named(bits) if bits else ""


def _operand_bits(encoding: Encoding) -> set[tuple[int, str, int]]:
    return {(each.offset + i, each.operand, each.start + i) for each in encoding.fields for i in range(each.width)}
