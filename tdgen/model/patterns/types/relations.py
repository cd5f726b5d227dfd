"""The constraints that relate the types of two positions of a node, other than being the same."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tdgen.model.patterns.types.sets import TypeSets
from tdgen.model.value_types import ValueType


class Relation(NamedTuple):
    """`other_field` is the constraint's field for the second position. `phrase` goes between the two in a message."""

    other_field: str
    phrase: str
    holds: Callable[[ValueType, ValueType], bool]


def _is_narrower(small: ValueType, big: ValueType) -> bool:
    if not ((small.is_integer and big.is_integer) or (small.is_float and big.is_float)):
        return False
    # A scalar and a vector are not compared, nor are vectors of which only one is scalable.
    if (small.lanes is None, small.is_scalable) != (big.lanes is None, big.is_scalable):
        return small.lanes is not None and big.lanes is not None
    return (small.element_size, small.size) < (big.element_size, big.size)


def _is_element(element: ValueType, vector: ValueType) -> bool:
    return vector.lanes is not None and vector.element == element.name


def _is_subvector(part: ValueType, whole: ValueType) -> bool:
    alike = (part.element, part.is_scalable) == (whole.element, whole.is_scalable)
    return alike and part.lanes is not None and whole.lanes is not None and part.lanes < whole.lanes


def _has_same_lanes(one: ValueType, other: ValueType) -> bool:
    return (one.lanes, one.is_scalable) == (other.lanes, other.is_scalable)


def _has_same_size(one: ValueType, other: ValueType) -> bool:
    return (one.size, one.is_scalable) == (other.size, other.is_scalable)


RELATIONS = {
    "SDTCisOpSmallerThanOp": Relation("BigOperandNum", "be narrower than", _is_narrower),
    "SDTCisVTSmallerThanOp": Relation("OtherOperandNum", "be narrower than", _is_narrower),
    "SDTCisEltOfVec": Relation("OtherOpNum", "be a lane of", _is_element),
    "SDTCisSubVecOfVec": Relation("OtherOpNum", "be a shorter vector of the lanes of", _is_subvector),
    "SDTCisSameNumEltsAs": Relation("OtherOperandNum", "have as many lanes as", _has_same_lanes),
    "SDTCisSameSizeAs": Relation("OtherOperandNum", "have the size of", _has_same_size),
}


class Narrower:
    """Keeps, of two sets of types, those that have a partner in the other. The same sets come up again and again."""

    def __init__(self, sets: TypeSets) -> None:
        self._sets = sets
        self._partners: dict[tuple[Relation, str], int] = {}
        self._answers: dict[tuple[Relation, int, int], tuple[int, int]] = {}

    def narrow(self, relation: Relation, first: int, second: int) -> tuple[int, int]:
        found = self._answers.get((relation, first, second))
        if found is None:
            sets = self._sets
            pairs = zip(sets.split(first), sets.split(second), strict=True)
            lanes = [self._narrow_lane(relation, *pair) for pair in pairs]
            found = sets.join(lane[0] for lane in lanes), sets.join(lane[1] for lane in lanes)
            self._answers[relation, first, second] = found
        return found

    def _narrow_lane(self, relation: Relation, first: int, second: int) -> tuple[int, int]:
        reached = 0
        for type in self._sets.members(first):
            reached |= self._partners_of(relation, type)
        kept = self._sets.lane_where(first, lambda type: bool(self._partners_of(relation, type) & second))
        return kept, reached & second

    def _partners_of(self, relation: Relation, type: ValueType) -> int:
        key = relation, type.name
        if key not in self._partners:
            self._partners[key] = self._sets.where(lambda other: relation.holds(type, other))
        return self._partners[key]
