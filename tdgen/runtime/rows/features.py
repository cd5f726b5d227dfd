"""Features, processors, predicates and hardware modes, and which of them hold."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from types import ModuleType
from typing import NamedTuple, TypeAlias

from ..wording import hint

Condition: TypeAlias = "str | tuple[Condition, ...]"
"""A feature's name, or a tuple of "all_of", "any_of" or "not" and then conditions."""


class Feature(NamedTuple):
    """`name` is the def's, and `flag` what users call it, as in `+mul`."""

    name: str
    flag: str = ""
    implies: tuple[str, ...] = ()
    description: str = ""


class Processor(NamedTuple):
    name: str
    features: tuple[str, ...] = ()
    tune_features: tuple[str, ...] = ()


class Predicate(NamedTuple):
    """`code` is the definition's own text, which nothing runs."""

    name: str
    condition: Condition | None = None
    code: str = ""
    description: str = ""

    def holds(self, features: Collection[str]) -> bool | None:
        """None where it declares no condition, so that only a hook can tell."""
        return None if self.condition is None else satisfies(features, self.condition)


class HwMode(NamedTuple):
    name: str
    condition: Condition | None = None
    predicates: tuple[str, ...] = ()

    def holds(self, features: Collection[str]) -> bool | None:
        """None where one of its predicates needs a hook."""
        return None if self.condition is None else satisfies(features, self.condition)


def satisfies(features: Collection[str], condition: Condition) -> bool:
    if isinstance(condition, str):
        return condition in features
    results = (satisfies(features, term) for term in condition[1:])
    if condition[0] == "not":
        return not any(results)
    return all(results) if condition[0] == "all_of" else any(results)


def with_implied(features: Iterable[str], implies: Mapping[str, Iterable[str]]) -> set[str]:
    found: set[str] = set()
    pending = list(features)
    while pending:
        feature = pending.pop()
        if feature not in found:
            found.add(feature)
            pending += implies.get(feature, ())
    return found


def enabled_features(package: ModuleType, processor: str | None = None, changes: Iterable[str] = ()) -> frozenset[str]:
    """The def names of a processor's features and tuning, and all that they imply, after changes such as "+mul".

    A change names a feature by its flag or its def, and needs no "+". Turning a feature off also turns off
    those that imply it. Changes may come as one string, between commas.
    """
    table: Mapping[str, Feature] = package.features.FEATURES
    processors: Mapping[str, Processor] = package.features.PROCESSORS
    if processor is not None and processor not in processors:
        raise ValueError(f"unknown processor '{processor}'{hint(processor, processors)}")
    implies = {name: feature.implies for name, feature in table.items()}
    spellings = {feature.flag: name for name, feature in table.items()} | {name: name for name in table}
    row = Processor("") if processor is None else processors[processor]
    enabled = with_implied(row.features + row.tune_features, implies)
    for change in filter(None, map(str.strip, changes.split(",") if isinstance(changes, str) else changes)):
        word = change[1:] if change[0] in "+-" else change
        if word not in spellings:
            raise ValueError(f"unknown feature '{word}'{hint(word, spellings)}")
        if change[0] == "-":
            enabled = {name for name in enabled if spellings[word] not in with_implied([name], implies)}
        else:
            enabled |= with_implied([spellings[word]], implies)
    return frozenset(enabled)
