"""One effect of a change, the categories of those that break users, and ways to find those of what has a name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tdgen.model.names import Names
from tdgen.records import Record, is_numbered

_T = TypeVar("_T")
_WORD = re.compile(r"\w+")

CATEGORIES = {
    "instructions": "an instruction is removed or renamed",
    "operands": "an instruction's operands change",
    "encodings": "an instruction is written as other bytes, or is no longer decoded",
    "collisions": "a decoder can no longer tell two instructions apart",
    "syntax": "an instruction's assembly text changes",
    "aliases": "an alias is removed, or stands for something else",
    "registers": "a register or class is removed or renamed, or its numbers, names or members change",
    "features": "a feature or processor is removed, renamed or gives less, or an instruction needs more",
    "tables": "a table, column, lookup or key is removed",
    "packages": "a package or one of its modules is removed or renamed",
    "generation": "the main job fails",
}


@dataclass(frozen=True, slots=True)
class Effect:
    """The `subject` called `name` was `verb`, as in: instruction, ADD, with a changed encoding.

    Effects with equal `detail` read as one. `example` says more of this one alone. `category` is None unless it
    breaks users.
    """

    subject: str
    verb: str
    name: str
    detail: str = ""
    example: str = ""
    category: str | None = None


class Renames:
    """Turns the old version's names into the new one's."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def name(self, name: str) -> str:
        return self.names.get(name, name)

    def text(self, text: str) -> str:
        return _WORD.sub(lambda word: self.name(word[0]), text) if self.names else text


def words(text: str) -> list[str]:
    """Of assembly text, the same whatever blanks it has between them and around commas."""
    return text.replace("\\t", " ").replace(",", " , ").split()


def list_change(old: Iterable[str], new: Iterable[str]) -> str:
    """What came and went, or the two orders. Empty if nothing differs."""
    old, new = list(old), list(new)
    if old == new:
        return ""
    come, gone = Counter(new) - Counter(old), Counter(old) - Counter(new)
    parts = [f"{verb} {', '.join(items.elements())}" for verb, items in (("added", come), ("removed", gone)) if items]
    moved = [(before, after) for before, after in zip(old, new, strict=False) if before != after]
    return "; ".join(parts) or "reordered " + " -> ".join(map(", ".join, zip(*moved, strict=True)))


def compare_named(
    subject: str,
    category: str,
    versions: tuple[Mapping[str, _T], Mapping[str, _T]],
    renames: Renames,
    compare: Callable[[str, _T, _T], Iterable[Effect]],
) -> Iterator[Effect]:
    """Programs ask for these by name, so to lose a name breaks them."""
    old, new = versions
    kept = set(map(renames.name, old))
    yield from (Effect(subject, "added", label(name, item)) for name, item in new.items() if name not in kept)
    for old_name, item in old.items():
        name = renames.name(old_name)
        if name not in new:
            yield Effect(subject, "removed", label(old_name, item), category=category)
            continue
        if name != old_name:
            yield Effect(subject, "renamed", f"{old_name} -> {name}", category=category)
        yield from compare(label(name, new[name]), item, new[name])


def label(name: str, item: object) -> str:
    """The model calls an anonymous record by a digest, and a processor by the name that it is given."""
    record = getattr(item, "record", None)
    return record.label if isinstance(record, Record) and is_numbered(record) and Names().of(record) == name else name


class Attribute(NamedTuple):
    """A change to it is in `category`. If it `may_grow` it is a set, which breaks nobody by gaining a member."""

    name: str
    category: str | None = None
    may_grow: bool = False


def attribute_changes(
    old: object, new: object, attributes: Iterable[Attribute], renames: Renames
) -> Iterator[tuple[str, str | None]]:
    """What differs, and its category."""
    for name, category, may_grow in attributes:
        before, after = getattr(old, name), getattr(new, name)
        if before == after:
            continue
        if may_grow:
            olds, news = [renames.text(_text(each)) for each in before], list(map(_text, after))
            change, category = list_change(olds, news), None if set(olds) <= set(news) else category
        else:
            change = "" if renames.text(_text(before)) == _text(after) else f"{_text(before)} -> {_text(after)}"
        if change:
            yield f"{name.replace('_', ' ')}: {change}", category


def _text(item: object) -> str:
    if isinstance(item, str):
        return item if item.isidentifier() else f'"{item}"'
    if isinstance(item, Mapping):
        return ", ".join(f"{_text(value)} in {key}" for key, value in item.items()) or "none"
    if isinstance(item, tuple) and (defaults := getattr(item, "_field_defaults", None)):
        values = zip(getattr(item, "_fields", ()), item, strict=True)
        item = tuple([value for name, value in values if name not in defaults or value != defaults[name]])
    if isinstance(item, tuple):
        return f"({', '.join(map(_text, item))})"
    if isinstance(record := getattr(item, "record", item), Record):
        return record.label
    return "none" if item is None else str(item)
