"""The collisions of encodings that are worth a reviewer's time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tdgen.model.collisions import Collision, find_collisions
from tdgen.model.encodings import Encoding
from tdgen.model.target import Target
from tdgen.review.grouping import grouped
from tdgen.runtime import Field

_MOST_TWINS = 32


def real_collisions(target: Target, encodings: Iterable[Encoding]) -> Iterator[Collision]:
    """Not those that a decoder hook may settle, nor those whose word no registers of the operands' classes give."""
    plain = (each for each in encodings if each.decodable and not each.decoder)
    twins = grouped(plain, lambda each: (each.namespace, each.mode, each.size, each.mask, each.value)).values()
    # Pairs grow with the square of the instructions that share a word, and the first few tell the story.
    for collision in find_collisions(target, [each for group in twins for each in group[:_MOST_TWINS]]):
        if _allows(target, collision.first, collision.second) and _allows(target, collision.second, collision.first):
            yield collision


def _allows(target: Target, encoding: Encoding, other: Encoding) -> bool:
    """Whether each register operand has a register that agrees with the fixed bits of `other`."""
    for name, fields in grouped(encoding.fields, lambda field: field.operand).items():
        operand_type = encoding.instruction.operand_list.by_name[name].type
        register_class = target.register_classes.get(operand_type.register_class or "")
        if register_class and not operand_type.encoder:
            numbers = [target.registers[member].encoding for member in register_class.members]
            if not any(all(_agrees(field, number, other) for field in fields) for number in numbers):
                return False
    return True


def _agrees(field: Field, number: int, other: Encoding) -> bool:
    mask = (1 << field.width) - 1 << field.offset & other.mask
    return (number >> field.start << field.offset) & mask == other.value & mask
