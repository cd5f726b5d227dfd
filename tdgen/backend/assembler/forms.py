"""Making a GPU's forms from the generated rows, each when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property

from tdgen.backend.assembler.form import Form, Slot
from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.notations import NOTATIONS, QUALIFIERS
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.sources import Register, RegisterList
from tdgen.backend.assembler.registers import RegisterNames
from tdgen.base.diagnostics import TdgenError, error
from tdgen.runtime import Encoding, Instruction

# Splits an assembly string into fixed texts, with an `$operand` or a `[$list, $of, $them]` between each two.
_PLACEHOLDER = re.compile(r"(\$\w+|\[\$[^\]]*\])")
_MNEMONIC = re.compile(r"\w*")
_NAME = re.compile(r"\w+")
# A fixed word is an operand if it has a comma beside it.
_FIXED_WORD = re.compile(r"(, )?(\w+)(?=(,)?)")
_WIDTH_SUFFIX = re.compile(r"_(e32|e64|sdwa|dpp)$")


class Forms:
    def __init__(self, gpu: Gpu) -> None:
        self.gpu = gpu
        self.registers = RegisterNames(gpu)
        self._spellings = {row.Instruction: row.Mnemonic for row in gpu.rows("Spellings")}
        conditions = "|".join(re.escape(row.Condition) for row in gpu.tables.TABLES["WaveSizes"])
        self._condition = re.compile(rf" (?:{conditions})\b")
        self.named = cache(self._build)
        self.spelt = cache(self._spelt)
        self._notation = cache(self._new_notation)
        self._syntax = cache(self._new_syntax)
        self._qualified = cache(self._new_qualified)
        self._list = cache(RegisterList)

    @cached_property
    def mnemonics(self) -> dict[str, list[str]]:
        """This GPU's instructions by mnemonic, with or without its suffix. Short encodings come first."""
        names: dict[str, list[str]] = {}
        for name in sorted(filter(self.gpu.has, self.gpu.encodings), key=self._rank):
            mnemonic = self._spellings.get(name) or _mnemonic(self.gpu.instructions[name])
            bare = _WIDTH_SUFFIX.sub("", mnemonic)
            suffix = _WIDTH_SUFFIX.search(name)
            spellings = {mnemonic, bare, bare + suffix[0] if suffix else bare}
            if self.gpu.instructions[name].ts_flags == self.gpu.tables.Unit.VALU and not suffix:
                spellings.add(f"{bare}_e{8 * self.gpu.encodings[name].size}")
            for spelling in spellings:
                names.setdefault(spelling, []).append(name)
        return names

    @cached_property
    def mnemonics_of_any_gpu(self) -> set[str]:
        spellings = [row.Mnemonic for row in self.gpu.tables.TABLES["Spellings"]]
        mnemonics = {*spellings, *map(_mnemonic, self.gpu.instructions.values())}
        return mnemonics | {_WIDTH_SUFFIX.sub("", mnemonic) for mnemonic in mnemonics}

    def _rank(self, name: str) -> tuple[int, bool]:
        return self.gpu.encodings[name].size, not name.endswith("_e64")

    def _spelt(self, mnemonic: str) -> list[Form]:
        """Those with a list come first, since [v4, v5] means v[4:5] only where it cannot be a list."""
        forms = map(self.named, self.mnemonics[mnemonic])
        return sorted(forms, key=lambda form: not any(isinstance(slot.notation, RegisterList) for slot in form.slots))

    def _build(self, name: str) -> Form:
        instruction, encoding = self.gpu.instructions[name], self.gpu.encodings[name]
        mnemonic, masks = _mnemonic(instruction), encoding.operand_masks()
        types = {operand.name: operand.type for operand in instruction.operands}
        asm = self._condition.sub(f" {self.gpu.wave.Condition}", instruction.asm.removeprefix(mnemonic))
        text, *rest = _PLACEHOLDER.split(asm)
        slots: list[Slot] = []
        absent: list[str] = []
        for placeholder, following in zip(rest[::2], rest[1::2], strict=True):
            members = tuple(_NAME.findall(placeholder))
            first = members[0]
            syntax, mask = self._syntax(types[first]), masks.get(first, 0)
            if syntax.Notation in QUALIFIERS:
                item = slots.pop()
                notation = self._qualified(item.notation, types[first], mask)
                name_taken = any(slot.name == item.name for slot in slots)
                slots.append(Slot(first if name_taken else item.name, notation, item.before, (item.name, first)))
            elif placeholder.startswith("["):
                slots.append(Slot(first, self._list(self._notation(types[first], mask), len(members)), text, members))
            elif mask or not syntax.Keyword:
                slots.append(Slot(first, self._notation(types[first], mask), text, members))
            else:
                absent += self._notation(types[first], mask).keywords
                following = text + following
            text = following
        operands, keywords = _fixed_places(slots, text)
        modifiers = tuple(slot for slot in slots if slot.notation.syntax.Keyword)
        return Form(
            instruction,
            encoding,
            self._spellings.get(name, mnemonic),
            tuple(slots),
            text,
            operands,
            {keyword: slot for slot in modifiers for keyword in slot.notation.keywords},
            keywords,
            tuple(absent),
            tuple(_pieces(slots, encoding)),
            _sources(slots, instruction),
            self.gpu.tables.image_variant_of(name),
            {slot.name: slot.notation.syntax.Default for slot in modifiers},
        )

    def _new_syntax(self, type_name: str) -> Row:
        syntax = self.gpu.syntax(type_name)
        if syntax is None or (syntax.Notation not in NOTATIONS and syntax.Notation not in QUALIFIERS):
            help = f"derive it from Syntax, with one of the notations {', '.join([*NOTATIONS, *QUALIFIERS])}"
            raise TdgenError([error(f"the operand type '{type_name}' has no notation", None, help=help)])
        return syntax

    def _new_notation(self, type_name: str, mask: int) -> Notation:
        syntax = self._syntax(type_name)
        return NOTATIONS[syntax.Notation](self.gpu, self.registers, syntax, mask)

    def _new_qualified(self, item: Notation, type_name: str, room: int) -> Notation:
        syntax = self._syntax(type_name)
        return QUALIFIERS[syntax.Notation](item, syntax, room)


def _mnemonic(instruction: Instruction) -> str:
    match = _MNEMONIC.match(instruction.asm)
    return match[0] if match else ""


def _fixed_places(slots: list[Slot], after: str) -> tuple[tuple[Slot | str, ...], tuple[str, ...]]:
    """The operands in order, and the keywords that the text always has."""
    operands: list[Slot | str] = []
    keywords: list[str] = []
    for text, slot in [*((slot.before, slot) for slot in slots), (after, None)]:
        for comma_before, word, comma_after in _FIXED_WORD.findall(text):
            (operands if comma_before or comma_after else keywords).append(word)
        if slot and not slot.notation.syntax.Keyword:
            operands.append(slot)
    return tuple(operands), tuple(keywords)


def _pieces(slots: list[Slot], encoding: Encoding) -> Iterator[tuple[str, int, int, int]]:
    for slot in slots:
        shifts = dict(zip(slot.members, slot.notation.shifts, strict=True))
        for field in encoding.fields:
            if field.operand in shifts:
                yield slot.name, shifts[field.operand] + field.start, (1 << field.width) - 1, field.offset


def _sources(slots: list[Slot], instruction: Instruction) -> tuple[Slot, ...]:
    inputs = {operand.name for operand in instruction.ins}
    sources = [slot for slot in slots if slot.name in inputs and isinstance(slot.notation.source(0)[0], Register)]
    return tuple(sources) if any(slot.notation.source(0)[0].syntax.Scalar for slot in sources) else ()
