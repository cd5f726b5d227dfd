"""An effect of a change in the user's terms, and ways to find those of anything that has a name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tdgen.model.target import Target
from tdgen.review.wording import some_of

_T = TypeVar("_T")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Effect:
    """The `subject` called `name` was `verb`, as in: instruction, ADD, with a changed encoding.

    Effects with equal `detail` read as one. `example` says more of this one alone.
    """

    subject: str
    verb: str
    name: str
    detail: str = ""
    example: str = ""
    breaking: bool = False


class Renames:
    """Turns the old version's names into the new one's."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def name(self, name: str) -> str:
        return self.names.get(name, name)

    def text(self, text: str) -> str:
        return _WORD.sub(lambda word: self.name(word[0]), text) if self.names else text


def list_change(old: Iterable[str], new: Iterable[str]) -> str:
    """`+a, -b` for what came and went, or that only the order differs. Empty if nothing does."""
    old, new = list(old), list(new)
    if old == new:
        return ""
    come, gone = Counter(new) - Counter(old), Counter(old) - Counter(new)
    return some_of([*(f"+{item}" for item in come), *(f"-{item}" for item in gone)], 6) or "reordered"


def compare_named(
    subject: str,
    old: Mapping[str, _T],
    new: Mapping[str, _T],
    renames: Renames,
    compare: Callable[[str, _T, _T], Iterable[Effect]],
) -> Iterator[Effect]:
    """Programs ask for an instruction by its name, so to lose that name is breaking."""
    is_breaking, kept = subject == "instruction", set(map(renames.name, old))
    yield from (Effect(subject, "added", name) for name in new if name not in kept)
    for old_name, item in old.items():
        name = renames.name(old_name)
        if name not in new:
            yield Effect(subject, "removed", old_name, breaking=is_breaking)
            continue
        if name != old_name:
            yield Effect(subject, "renamed", f"{old_name} -> {name}", breaking=is_breaking)
        yield from compare(name, item, new[name])


def attribute_changes(old: object, new: object, attributes: Iterable[str], renames: Renames) -> Iterator[str]:
    for attribute in attributes:
        before, after = getattr(old, attribute), getattr(new, attribute)
        if before == after:
            continue
        if isinstance(before, tuple):
            change = list_change(map(renames.text, map(_text, before)), map(_text, after))
        else:
            change = "" if renames.text(_text(before)) == _text(after) else f"{_text(before)} -> {_text(after)}"
        if change:
            yield f"{attribute.replace('_', ' ')}: {change}"


def _text(item: object) -> str:
    if isinstance(item, str):
        return item if item.isidentifier() else f'"{item}"'
    return str(getattr(item, "name", item))


def machine_effects(old: Target, new: Target, renames: Renames) -> Iterator[Effect]:
    """Those on registers, features and processors."""

    def of(subject: str, before: Mapping[str, _T], after: Mapping[str, _T], *attributes: str) -> Iterator[Effect]:
        def compare(name: str, was: _T, now: _T) -> list[Effect]:
            return [Effect(subject, "changed", name, each) for each in attribute_changes(was, now, attributes, renames)]

        return compare_named(subject, before, after, renames, compare)

    yield from of("register", old.registers, new.registers, "asm_name", "encoding", "alt_names", "sub_registers")
    yield from of("register class", old.register_classes, new.register_classes, "members", "types", "sizes")
    yield from of("feature", old.features, new.features, "flag", "implies")
    yield from of("processor", old.processors, new.processors, "features")
