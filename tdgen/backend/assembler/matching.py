"""Choosing the form that a mnemonic and its words mean, and reading their values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.form import Form, Slot
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.notations.notation import Shape
from tdgen.backend.assembler.notations.numbers import Branch
from tdgen.backend.assembler.notations.qualifiers import unwrapped
from tdgen.backend.assembler.words import LABEL
from tdgen.base.wording import one_of
from tdgen.runtime.wording import hint

_KEYWORD = re.compile(r"([A-Za-z_]\w*+)\s*+:")
_COUNT = re.compile(r"\d+(?= )")
_CACHE_SIZE = 1 << 14


class Match(NamedTuple):
    """`slots` has the slot that each word fills, or None for a fixed word. Word number `label` names a label."""

    form: Form
    slots: tuple[Slot | None, ...]
    label: int | None

    def values(self, words: Sequence[str]) -> dict[str, int]:
        values = dict(self.form.defaults)
        for place, slot in enumerate(self.slots):
            if slot is None:
                continue
            try:
                value = 0 if place == self.label else slot.notation.parse(words[place])
            except InvalidError as failure:
                raise InvalidError(str(failure), word=place) from None
            # Words that give parts of one modifier each change their own bits of its default.
            name = slot.name
            values[name] = values[name] ^ value ^ slot.notation.syntax.Default if name in values else value
        return self.form.settle(values)

    def word_of(self, operand: str | None) -> int | None:
        return next((place for place, slot in enumerate(self.slots) if slot and slot.name == operand), None)


class _Mismatch(NamedTuple):
    """Why a form fails at a word: either it `expected` something else, or there is some other `problem`."""

    word: int
    expected: str = ""
    problem: str = ""


class Matcher:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._shape = lru_cache(_CACHE_SIZE)(self._new_shape)
        self._choose = lru_cache(_CACHE_SIZE)(self._new_choice)

    def match(self, mnemonic: str, words: Sequence[str]) -> Match:
        shapes = []
        for word in words:
            try:
                shapes.append(self._shape(word))
            except InvalidError as failure:
                raise InvalidError(str(failure), word=len(shapes)) from None
        choice = self._choose(mnemonic, tuple(shapes))
        if isinstance(choice, _Mismatch):
            raise InvalidError(choice.problem, word=choice.word)
        return choice

    def _new_shape(self, word: str) -> Shape:
        registers = self._forms.registers
        if word in ",[]()":
            raise InvalidError(f"this '{word}' is never closed" if word in "[(" else f"unexpected '{word}'")
        if (inner := unwrapped(word))[1]:
            return self._shape(inner[0])._replace(wrapped=True)
        if word.startswith("["):
            runs = registers.parse_list(word)
            joined = registers.joined(runs)
            return Shape(joined.widths if joined else (), all(run.vector for run in runs), len(runs))
        if keyword := _KEYWORD.match(word):
            return Shape(name=keyword[1], modifier=True)
        name = word if LABEL.fullmatch(word) else ""
        if run := registers.parse(word):
            return Shape(run.widths, run.vector, name="" if word[-1].isdigit() else name)
        return Shape(name=name)

    def _new_choice(self, mnemonic: str, shapes: tuple[Shape, ...]) -> Match | _Mismatch:
        mismatches = []
        for form in self._forms.spelt(mnemonic):
            outcome = _FormMatcher(form, self._forms.gpu.name).match(shapes)
            if isinstance(outcome, Match):
                return outcome
            mismatches.append(outcome)
        return _furthest(mismatches, len(shapes))


def _furthest(mismatches: list[_Mismatch], words: int) -> _Mismatch:
    """The complaint of the forms that got furthest."""
    word = max(mismatch.word for mismatch in mismatches)
    best = [mismatch for mismatch in mismatches if mismatch.word == word]
    expected = list(dict.fromkeys(mismatch.expected for mismatch in best if mismatch.expected))
    if not expected:
        return best[0]
    return _Mismatch(word, problem=f"{'too few operands: ' if word == words else ''}expected {_summary(expected)}")


def _summary(expectations: list[str]) -> str:
    """Merges "1 vector register" and "2 vector registers" into "1 or 2 vector registers"."""
    groups: dict[str, list[str]] = {}
    for expectation in sorted(expectations, key=lambda text: (len(text), text)):
        groups.setdefault(_COUNT.sub("", expectation).replace("registers", "register"), []).append(expectation)
    return ", or ".join(
        _COUNT.sub(one_of(_COUNT.findall(" ".join(group)) or [""]), group[-1]) for group in groups.values()
    )


class _FormMatcher:
    """Tries one form on one line."""

    def __init__(self, form: Form, gpu: str) -> None:
        self._form = form
        self._gpu = gpu
        self._pending = list(reversed(form.operands))
        self._given: dict[str, Slot | None] = {}
        self._slots: list[Slot | None] = []
        self._label: int | None = None

    def match(self, shapes: Sequence[Shape]) -> Match | _Mismatch:
        for place, shape in enumerate(shapes):
            slot = self._form.modifiers.get(shape.name)
            is_operand = self._pending and not (slot and shape.name in slot.notation.leading_keywords)
            if mismatch := self._operand(place, shape) if is_operand else self._modifier(place, shape):
                return mismatch
        end = len(shapes)
        if self._pending:
            return _Mismatch(end, _expectation(self._pending[-1]))
        modifiers = [slot for slot in self._form.slots if slot not in self._slots]
        required = [slot.notation.syntax.Keyword for slot in modifiers if slot.notation.syntax.Required]
        missing = [keyword for keyword in (*self._form.keywords, *required) if keyword not in self._given]
        if missing:
            return _Mismatch(end, problem=f"{self._form.mnemonic} needs {' and '.join(missing)} with these operands")
        return Match(self._form, tuple(self._slots), self._label)

    def _operand(self, place: int, shape: Shape) -> _Mismatch | None:
        operand = self._pending.pop()
        if shape.modifier or not (shape.name == operand if isinstance(operand, str) else operand.notation.fits(shape)):
            return _Mismatch(place, _expectation(operand))
        if isinstance(operand, Slot) and isinstance(operand.notation, Branch) and shape.name:
            self._label = place
        self._slots.append(operand if isinstance(operand, Slot) else None)
        return None

    def _modifier(self, place: int, shape: Shape) -> _Mismatch | None:
        keyword, slot = shape.name, self._form.modifiers.get(shape.name)
        if not keyword or shape.widths:
            return _Mismatch(place, problem="too many operands")
        if keyword in self._form.absent:
            return _Mismatch(place, problem=f"{self._form.mnemonic} has no {keyword} on {self._gpu}")
        if slot is None and (shape.modifier or keyword not in self._form.keywords):
            return _Mismatch(place, problem=self._unknown(shape))
        earlier = [each for each, filled in self._given.items() if slot and filled is slot]
        if keyword in self._given or (slot and earlier and not {keyword, *earlier} <= {*slot.notation.part_keywords}):
            return _Mismatch(place, problem=f"{slot.notation.syntax.Keyword if slot else keyword} is given twice")
        self._given[keyword] = slot
        self._slots.append(slot)
        return None

    def _unknown(self, shape: Shape) -> str:
        # A bare word gets no hint, as `offen` with the wrong operands is no slip for `offset`.
        nearest = hint(shape.name, self._form.modifiers) if shape.modifier or shape.name.isupper() else ""
        return f"'{shape.name}' is not a modifier of {self._form.mnemonic} with these operands{nearest}"


def _expectation(operand: Slot | str) -> str:
    return f"'{operand}'" if isinstance(operand, str) else operand.notation.expectation
