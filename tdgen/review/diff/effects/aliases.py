"""The effects of a change on the other spellings that an assembler takes for an instruction, a mnemonic or a token."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from tdgen.records import Dag, Record, RecordSet
from tdgen.review.diff.effects.effect import Effect, Renames, list_change, words
from tdgen.review.diff.effects.models import Models
from tdgen.review.grouping import paired
from tdgen.review.wording import value_label

# The field that has the spelling, and the one that has what it stands for.
_KINDS = {
    "InstAlias": ("AsmString", "ResultInst"),
    "AsmMacro": ("Text", "Instructions"),
    "CompressPat": ("Input", "Output"),
    "MnemonicAlias": ("FromMnemonic", "ToMnemonic"),
    "TokenAlias": ("FromToken", "ToToken"),
}
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


class _Alias(NamedTuple):
    text: str
    meaning: str
    conditions: tuple[str, ...]
    is_mnemonic: bool

    @property
    def plain(self) -> _Alias:
        """The same for aliases that differ only in blanks, and in the names of their operands."""
        numbers: dict[str, str] = {}
        text, meaning = (
            _VARIABLE.sub(lambda match: numbers.setdefault(match[1], f"${len(numbers)}"), each) for each in self[:2]
        )
        return _Alias(" ".join(words(text)), meaning, self.conditions, self.is_mnemonic)

    @property
    def name(self) -> str:
        return f'"{self.text}" = {self.meaning}' + (f" if {', '.join(self.conditions)}" if self.conditions else "")


def alias_effects(models: Models) -> Iterator[Effect]:
    old, new = _aliases(models.old.touched, models.renames), _aliases(models.new.touched, Renames({}))
    _, gone, come = paired(old, new, lambda alias: alias.plain)
    # One that still means the same has only got other conditions, so it is the better match.
    for key in (lambda alias: alias.plain[:2], lambda alias: alias.plain.text):
        pairs, gone, come = paired(gone, come, key)
        yield from starmap(_changed, pairs)
    # A mnemonic's alias is applied before any instruction is tried.
    taken = _mnemonics(models.old.model.records) if any(alias.is_mnemonic for alias in come) else set()
    for alias in come:
        if alias.is_mnemonic and alias.text in taken and alias.meaning != f'"{alias.text}"':
            yield Effect("alias", "added", alias.name, "that mnemonic meant something else", category="aliases")
        else:
            yield Effect("alias", "added", alias.name)
    yield from (Effect("alias", "removed", alias.name, category="aliases") for alias in gone)


def _aliases(records: Iterable[Record], renames: Renames) -> list[_Alias]:
    found = []
    for record in records:
        for kind, (text, meaning) in _KINDS.items():
            if record.is_a(kind) and isinstance(spelling := record.get(text), str | Dag):
                spelling = spelling if isinstance(spelling, str) else renames.text(value_label(spelling))
                conditions = [renames.text(each) for each in _conditions(record)]
                result = record.get(meaning)
                result = value_label(result) if isinstance(result, str) else renames.text(value_label(result))
                found.append(_Alias(spelling, result, tuple(sorted(conditions)), kind == "MnemonicAlias"))
    return found


def _mnemonics(records: RecordSet) -> set[str]:
    written = (each for kind in ("Instruction", "InstAlias") for each in records.of_class(kind))
    texts = (each.get("AsmString") for each in written if each.get("isCodeGenOnly") != 1)
    return {word for text in texts if isinstance(text, str) for word in words(text)[:1]}


def _conditions(alias: Record) -> Iterator[str]:
    for field in ("Predicates", "Needs"):
        if isinstance(listed := alias.get(field), tuple):
            yield from (each if isinstance(each, str) else value_label(each) for each in listed)
    for field, start in (("Where", ""), ("AsmVariantName", "the syntax is ")):
        if isinstance(text := alias.get(field), str) and text:
            yield start + text


def _changed(old: _Alias, new: _Alias) -> Effect:
    if old.plain.meaning != new.plain.meaning:
        return Effect("alias", "changed", f'"{new.text}"', f"{old.meaning} -> {new.meaning}", category="aliases")
    category = None if set(new.conditions) <= set(old.conditions) else "aliases"
    detail = f"predicates: {list_change(old.conditions, new.conditions)}"
    return Effect("alias", "changed", f'"{new.text}"', detail, category=category)
