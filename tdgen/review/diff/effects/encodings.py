"""The effects of a change on encodings: words that differ, and words that now mean two things."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from tdgen.model.encodings import Encoding, read_encodings
from tdgen.model.features import DEFAULT_MODE
from tdgen.model.instructions import Instruction, is_instruction
from tdgen.model.reading import read_each
from tdgen.model.target import Target
from tdgen.records import UNSET
from tdgen.review.collisions import real_collisions
from tdgen.review.diff.effects.effect import Attribute, Effect, attribute_changes
from tdgen.review.diff.effects.models import Models, Side
from tdgen.review.grouping import grouped
from tdgen.review.wording import bits_named

_SUBJECT, _CHANGED = "instruction", "with a changed encoding"
_HOOKS = (
    Attribute("namespace", "encodings"),
    Attribute("decoder", "encodings"),
    Attribute("post_encoder", "encodings"),
)


def encoding_effects(
    models: Models, instructions: tuple[Mapping[str, Instruction], Mapping[str, Instruction]]
) -> Iterator[Effect]:
    """`instructions` has those of each version that the change reaches."""

    def read(side: Side) -> tuple[Encoding, ...]:
        return read_encodings(side.model.target, instructions[side is models.new].values())

    if not any(instructions) or not (versions := models.read("encodings", read)):
        return
    old, new = map(_by_mode, versions)
    extra = [grouped([each for each in side if each.decode_only], lambda each: each.name) for side in versions]
    for old_name in instructions[0]:
        if (name := models.renames.name(old_name)) in instructions[1]:
            before = {models.renames.name(mode): encoding for mode, encoding in old.get(old_name, {}).items()}
            label, after = instructions[1][name].record.label, new.get(name, {})
            yield from _of_instruction(models, label, before, after)
            for lost in extra[0].get(old_name, ()):
                if not any(_decodes_all_of(models, each, lost) for each in (*extra[1].get(name, ()), *after.values())):
                    yield Effect(_SUBJECT, _CHANGED, label, "an additional one is gone", hex(lost.value), "encodings")
    yield from _new_collisions(models, *versions)


def _decodes_all_of(models: Models, new: Encoding, old: Encoding) -> bool:
    needed = {models.renames.name(predicate.name) for predicate in old.predicates}
    return (
        not _word_change(old, new)
        and not any(attribute_changes(old, new, _HOOKS, models.renames))
        and all(predicate.name in needed or predicate.condition is None for predicate in new.predicates)
    )


def _by_mode(encodings: Sequence[Encoding]) -> dict[str, dict[str, Encoding]]:
    found: dict[str, dict[str, Encoding]] = {}
    for encoding in encodings:
        if not encoding.decode_only:
            found.setdefault(encoding.name, {})[encoding.mode or DEFAULT_MODE] = encoding
    return found


def _of_instruction(
    models: Models, name: str, old: Mapping[str, Encoding], new: Mapping[str, Encoding]
) -> Iterator[Effect]:
    for mode in {**old, **new}:
        before, after = old.get(mode, old.get(DEFAULT_MODE)), new.get(mode, new.get(DEFAULT_MODE))
        where = "" if mode == DEFAULT_MODE else f" in {mode}"
        if before is None:
            yield Effect(_SUBJECT, "with a new encoding", name, where.strip())
        elif after is None:
            yield Effect(_SUBJECT, _CHANGED, name, f"none left{where}", category="encodings")
        else:
            if change := _word_change(before, after):
                example = f"{before.value:#x} -> {after.value:#x}" if before.value != after.value else ""
                yield Effect(_SUBJECT, _CHANGED, name, change + where, example, "encodings")
            if (after.past_size or after.stray) and not (before.past_size or before.stray):
                yield Effect(_SUBJECT, _CHANGED, name, f"no longer encoded{where}", category="encodings")
            if before.decodable and not after.decodable:
                yield Effect(_SUBJECT, _CHANGED, name, f"no longer decoded{where}", category="encodings")
            for change, category in attribute_changes(before, after, _HOOKS, models.renames):
                yield Effect(_SUBJECT, _CHANGED, name, change + where, category=category)


def _word_change(old: Encoding, new: Encoding) -> str:
    if old.size != new.size:
        return f"{old.size} -> {new.size} bytes"
    bits = old.value ^ new.value | old.mask ^ new.mask
    if old.fields != new.fields:
        for position, *_ in _operand_bits(old) ^ _operand_bits(new):
            bits |= 1 << position
    return (
        bits_named(bits) if bits else "" if old.fixed_operands == new.fixed_operands else "operand bits that it fixes"
    )


def _operand_bits(encoding: Encoding) -> set[tuple[int, str, int, str | None, str | None]]:
    return {
        (field.offset + i, field.operand, field.start + i, field.encoder, field.decoder)
        for field in encoding.fields
        for i in range(field.width)
    }


def _new_collisions(models: Models, old: Sequence[Encoding], new: Sequence[Encoding]) -> Iterator[Effect]:
    """Only an encoding that the change reaches can be in a new one, with another of its size and namespace."""
    kinds = {(each.namespace, each.size) for each in new if each.decodable}

    def read(side: Side) -> dict[frozenset[str], tuple[str, str, int]]:
        target, is_old = side.model.target, side is models.old
        reached = old if is_old else new
        found = real_collisions(target, [*reached, *_others(target, kinds, {each.name for each in reached})])
        rename = models.renames.name if is_old else str
        return {
            frozenset(rename(encoding.name) for encoding in (each.first, each.second)): (
                each.first.instruction.record.label,
                each.second.instruction.record.label,
                each.word,
            )
            for each in found
        }

    before, after = (models.read("encodings", read) if kinds else None) or ({}, {})
    for first, second, word in (collision for names, collision in after.items() if names not in before):
        yield Effect(
            "collision", "added", f"{second} cannot be told from {first}", example=hex(word), category="collisions"
        )


def _others(target: Target, kinds: set[tuple[str, int]], known: set[str]) -> tuple[Encoding, ...]:
    """The encodings of at least all other instructions that have one of some namespaces and sizes."""
    wanted = kinds | {(namespace, size) for namespace, _ in kinds for size in (0, UNSET)}
    has_any = bool(target.records.of_class("AdditionalEncoding"))
    records = [
        record
        for record in target.records.of_class("Instruction")
        if record.get("isPseudo") != 1
        and (
            (record.get_str("DecoderNamespace", ""), record.get("Size")) in wanted
            or record.get("EncodingInfos") is not UNSET
            or has_any
        )
    ]
    instructions = read_each(filter(is_instruction, records), target.instruction, target.records.limits)
    return read_encodings(target, [each for each in instructions if each.name not in known])
