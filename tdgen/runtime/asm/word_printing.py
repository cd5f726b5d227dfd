"""Printing straight from an instruction's word, by remembering what the usual way gave for each of its operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from .aliases import AliasForm
from .expressions import AsmError
from .forms import Cell, InstructionForm
from .kinds import Kind

MARK = "\0"
_new = tuple.__new__  # Several times as fast as a named tuple's own constructor.


class Printed(NamedTuple):
    """An instruction's text. That has a relative operand between each two of `around`, and `targets` has those."""

    name: str
    text: str
    data: bytes
    around: Sequence[str] = ()
    targets: Sequence[tuple[Kind, Any]] = ()


class _Texts(dict[int, "str | None"]):
    """An operand's text by its bits of the word. It has one cell, or one for each part."""

    def __init__(self, kind: Kind, cells: Sequence[Cell]) -> None:
        self._kind, self._cells = kind, cells

    def __missing__(self, word: int) -> str | None:
        if len(self._cells) == 1:
            value = self._cells[0][word]
        elif None in (value := tuple([cell[word & cell.mask] for cell in self._cells])):
            value = None
        text = self[word] = None if value is None else self._kind.text(value)
        return text


class _Way:
    """One way to print an instruction: an alias, or its own form.

    The word must have `value` in `mask`. Each operand that depends on no other has its `texts`. All else, and whether
    this way fits at all, follows from the bits in `rest`: `layouts` has for those the text with `%s` for the operands.
    """

    def __init__(self, form: InstructionForm, alias: AliasForm | None) -> None:
        self._form, self._alias = form, alias
        cells = {name: cell for name, _, cell, _ in form.cells}
        self.mask = self.value = 0
        self.texts: list[tuple[int, _Texts]] = []
        self.relative: tuple[int, Kind, Cell] | None = None
        self.layouts: dict[int, str] = {}
        self._marks: dict[str, str] = {}
        plain = set()
        for name, constant in alias.constants.items() if alias else ():
            if name in cells and constant is not None and (bits := _only_bits(cells[name], constant)) is not None:
                self.mask, self.value = self.mask | cells[name].mask, self.value | bits
                plain.add(name)
        shown = alias or form
        for slot in shown.slots:
            names = [alias.copied(slot.name)] if alias else [slot.name] if slot.name in cells else list(slot.parts)
            if names and (own := [cells[name] for name in names if name in cells]) and len(own) == len(names):
                if slot.kind.relative:
                    self.relative = len(self.texts), slot.kind, own[0]
                texts = slot.kind.decoded.setdefault(tuple(map(id, own)), _Texts(slot.kind, own))
                self.texts.append((sum(cell.mask for cell in own), texts))
                self._marks[slot.name] = MARK
                plain.update(filter(None, names))
        self.is_usable = len(shown.relative) == (self.relative is not None)
        plain -= form.entangled(every_tie=len(self.texts) < len(shown.slots))
        self.rest = sum(cell.mask for name, cell in cells.items() if name not in plain)

    def layout(self, word: int, data: bytes) -> str:
        """It is "" if this way does not fit."""
        found = self._form.decode(data, 0)
        values = found and (self._alias.match(found[1]) if self._alias else found[1])
        text = None if values is None else (self._alias or self._form).text(values, self._marks)
        # That the word is no such instruction may be the fault of an operand outside `rest`.
        if found:
            self.layouts[word & self.rest] = (text or "").replace("%", "%%").replace(MARK, "%s")
        return self.layouts.get(word & self.rest, "")


def _only_bits(cell: Cell, constant: Any) -> int | None:
    try:
        return cell.encode(constant) if cell.kind.is_one_to_one else None
    except AsmError:
        return None


class WordPrinter:
    def __init__(self, form: InstructionForm, aliases: Sequence[AliasForm]) -> None:
        self._name, self._size, self._byte_order = form.name, form.size, form.byte_order
        self._ways = [_Way(form, alias) for alias in (*aliases, None)]
        if not all(way.is_usable for way in self._ways):
            self._ways = []

    def __call__(self, window: bytes, stored: bytes) -> Printed | None:
        """None where the usual way must decide. `window` has the word, and `stored` the same as the input has it."""
        word = int.from_bytes(window[: self._size], self._byte_order)
        for way in self._ways:
            if word & way.mask != way.value:
                continue
            texts = [texts[word & mask] for mask, texts in way.texts]
            if None in texts:
                continue
            layout = way.layouts.get(word & way.rest)
            if not (layout := way.layout(word, window) if layout is None else layout):
                continue
            if way.relative is None:
                return _new(Printed, (self._name, layout % tuple(texts), stored[: self._size], (), ()))
            place, kind, cell = way.relative
            distance, texts[place] = texts[place] or "", MARK
            around, targets = (layout % tuple(texts)).split(MARK), ((kind, cell[word & cell.mask]),)
            return _new(Printed, (self._name, distance.join(around), stored[: self._size], around, targets))
        return None
