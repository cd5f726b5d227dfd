"""Making a GPU's forms from the generated rows, each when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property

from tdgen.backend.assembler.form import Form, Slot
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.notation import Notation
from tdgen.backend.assembler.notations import NOTATIONS
from tdgen.backend.assembler.registers import RegisterNames
from tdgen.backend.assembler.sources import Register, RegisterList
from tdgen.base.diagnostics import TdgenError, error
from tdgen.runtime import Encoding, Instruction

# Splits an assembly string into fixed texts, with an `$operand` or a `[$list, $of, $them]` between each two.
_PLACEHOLDER = re.compile(r"(\$\w+|\[\$[^\]]*\])")
_MNEMONIC = re.compile(r"\w*")
_NAME = re.compile(r"\w+")
# A fixed word is an operand if it has a comma beside it.
_FIXED_WORD = re.compile(r"(, )?(\w+)(?=(,)?)")
_WIDTH_SUFFIX = re.compile(r"_e(32|64)$")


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
        self._list_notation = cache(RegisterList)

    @cached_property
    def mnemonics(self) -> dict[str, list[str]]:
        """This GPU's instructions by mnemonic, with or without its suffix. Short encodings come first."""
        names: dict[str, list[str]] = {}
        for name in sorted(filter(self.gpu.has, self.gpu.encodings), key=lambda name: self.gpu.encodings[name].size):
            mnemonic = self._spellings.get(name) or _mnemonic(self.gpu.instructions[name])
            bare = _WIDTH_SUFFIX.sub("", mnemonic)
            suffix = _WIDTH_SUFFIX.search(name)
            for spelling in {mnemonic, bare, bare + suffix[0] if suffix else bare}:
                names.setdefault(spelling, []).append(name)
        return names

    @cached_property
    def mnemonics_of_any_gpu(self) -> set[str]:
        spellings = [row.Mnemonic for row in self.gpu.tables.TABLES["Spellings"]]
        mnemonics = {*spellings, *map(_mnemonic, self.gpu.instructions.values())}
        return mnemonics | {_WIDTH_SUFFIX.sub("", mnemonic) for mnemonic in mnemonics}

    def _spelt(self, mnemonic: str) -> list[Form]:
        """Those with a list come first, since [v4, v5] means v[4:5] only where it cannot be a list."""
        forms = map(self.named, self.mnemonics[mnemonic])
        return sorted(forms, key=lambda form: not any(slot.members for slot in form.slots))

    def _build(self, name: str) -> Form:
        instruction, encoding = self.gpu.instructions[name], self.gpu.encodings[name]
        mnemonic, masks = _mnemonic(instruction), encoding.operand_masks()
        types = {operand.name: operand.type for operand in instruction.operands}
        asm = self._condition.sub(f" {self.gpu.wave.Condition}", instruction.asm.removeprefix(mnemonic))
        text, *rest = _PLACEHOLDER.split(asm)
        slots: list[Slot] = []
        absent: list[str] = []
        for placeholder, following in zip(rest[::2], rest[1::2], strict=True):
            members = _NAME.findall(placeholder)
            notation = self._notation(types[members[0]], masks.get(members[0], 0))
            if not notation.mask:
                absent += notation.keywords
            elif placeholder.startswith("["):
                slots.append(Slot(members[0], self._list_notation(notation, len(members)), text, tuple(members)))
            else:
                slots.append(Slot(members[0], notation, text))
            text = ("" if notation.mask else text) + following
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

    def _new_notation(self, type_name: str, mask: int) -> Notation:
        syntax = self.gpu.tables.operand_syntax(type_name)
        if syntax is None or syntax.Notation not in NOTATIONS:
            help = f"derive it from Syntax, with one of the notations {', '.join(NOTATIONS)}"
            raise TdgenError([error(f"the operand type '{type_name}' has no notation", None, help=help)])
        return NOTATIONS[syntax.Notation](self.gpu, self.registers, syntax, mask)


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
    places = {slot.name: (slot.name, 0) for slot in slots}
    for slot in slots:
        for place, member in enumerate(slot.members):
            places[member] = slot.name, place * slot.notation.mask.bit_length() // len(slot.members)
    for field in encoding.fields:
        name, shift = places[field.operand]
        yield name, shift + field.start, (1 << field.width) - 1, field.offset


def _sources(slots: list[Slot], instruction: Instruction) -> tuple[tuple[str, Register], ...]:
    inputs = {operand.name for operand in instruction.ins}
    sources = [(s.name, s.notation) for s in slots if isinstance(s.notation, Register) and s.name in inputs]
    return tuple(sources) if any(notation.syntax.Literal for _, notation in sources) else ()
