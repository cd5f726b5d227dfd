"""Sorting things into groups, in the order in which each group is first met, and into pairs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_T = TypeVar("_T")
_K = TypeVar("_K", bound=Hashable)


def grouped(items: Iterable[_T], key: Callable[[_T], _K]) -> dict[_K, list[_T]]:
    groups: dict[_K, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def paired(
    old: Iterable[_T], new: Iterable[_T], key: Callable[[_T], Hashable]
) -> tuple[list[tuple[_T, _T]], list[_T], list[_T]]:
    """The pairs that have equal keys, first with first, and what is left of each side, in order."""
    new = list(new)
    places = grouped(reversed(range(len(new))), lambda place: key(new[place]))
    pairs, left, taken = [], [], set()
    for item in old:
        if group := places.get(key(item)):
            taken.add(place := group.pop())
            pairs.append((item, new[place]))
        else:
            left.append(item)
    return pairs, left, [item for place, item in enumerate(new) if place not in taken]
