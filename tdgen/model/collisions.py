"""Encodings that a decoder can choose between only by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from tdgen.model.encodings import Encoding
from tdgen.model.features import Condition
from tdgen.model.target import Target
from tdgen.runtime.rows.features import satisfies, with_implied


class Collision(NamedTuple):
    """Both match `word`, with equally many fixed bits, under the same features. The decoder tries `first` first."""

    first: Encoding
    second: Encoding
    word: int


def find_collisions(target: Target, encodings: Iterable[Encoding]) -> tuple[Collision, ...]:
    """Encodings of different sizes, decoder namespaces or hardware modes never count as colliding."""
    groups: dict[tuple[str, int, int], dict[int, list[Encoding]]] = {}
    for encoding in encodings:
        if encoding.decodable:
            by_mask = groups.setdefault((encoding.namespace, encoding.size, encoding.mask.bit_count()), {})
            by_mask.setdefault(encoding.mask, []).append(encoding)
    availability = _Availability(target)
    found = []
    for by_mask in groups.values():
        for pair in _overlapping(by_mask):
            first, second = sorted(pair, key=lambda encoding: encoding.name)
            if first.name != second.name and availability.together(first, second):
                found.append(Collision(first, second, first.value & first.mask | second.value & second.mask))
    return tuple(sorted(found, key=lambda collision: (collision.first.name, collision.second.name)))


def _overlapping(by_mask: dict[int, list[Encoding]]) -> Iterator[tuple[Encoding, Encoding]]:
    """Each pair that some word matches both of."""
    for mask, encodings in by_mask.items():
        for same in _by_bits(encodings, mask).values():
            yield from combinations(same, 2)
    for (left_mask, left), (right_mask, right) in combinations(by_mask.items(), 2):
        rights = _by_bits(right, left_mask & right_mask)
        for bits, lefts in _by_bits(left, left_mask & right_mask).items():
            yield from product(lefts, rights.get(bits, ()))


def _by_bits(encodings: list[Encoding], mask: int) -> dict[int, list[Encoding]]:
    groups: dict[int, list[Encoding]] = {}
    for encoding in encodings:
        groups.setdefault(encoding.value & mask, []).append(encoding)
    return groups


class _Availability:
    def __init__(self, target: Target) -> None:
        self._implies = {name: feature.implies for name, feature in target.features.items()}
        self._processors = [with_implied(each.features, self._implies) for each in target.processors.values()]

    def together(self, first: Encoding, second: Encoding) -> bool:
        """Whether one's conditions include the other's, or a processor has both.

        Features can be mixed at will, but a mix that no processor has would mostly be a false alarm.
        """
        if first.mode and second.mode and first.mode != second.mode:
            return False
        left, right = _conditions(first), _conditions(second)
        if left <= right or right <= left:
            return True
        both: Condition = ("all_of", *left, *right)
        machines = self._processors or [with_implied(_wanted(both), self._implies)]
        return any(satisfies(features, both) for features in machines)


def _conditions(encoding: Encoding) -> set[Condition]:
    predicates = encoding.instruction.predicates + encoding.predicates
    return {predicate.condition for predicate in predicates if predicate.condition is not None}


def _wanted(condition: Condition) -> Iterator[str]:
    """The features that a condition names outside any `not`."""
    if isinstance(condition, str):
        yield condition
    elif condition[0] != "not":
        for term in condition[1:]:
            yield from _wanted(term)
