"""Making a GPU's forms from the generated rows, each when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from tdgen.backend.assembler.checks import Checks
from tdgen.backend.assembler.form import GpuForm, Layout, Place
from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.images import ImageForm, ImageRules
from tdgen.backend.assembler.modifiers import Comma, EarlyModifier, Modifiers
from tdgen.backend.assembler.notations import NOTATIONS, QUALIFIERS
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.sources import RegisterList
from tdgen.backend.assembler.registers import RegisterNames
from tdgen.base.diagnostics import TdgenError, error
from tdgen.runtime import Instruction
from tdgen.runtime.asm.templates import Piece, Slot

# Splits an assembly string into fixed texts, with an `$operand` or a `[$list, $of, $them]` between each two.
_PLACEHOLDER = re.compile(r"(\$\w+|\[\$[^\]]*\])")
_NAME = re.compile(r"\w+")
# A fixed word is an operand if it has a comma beside it.
_FIXED_WORD = re.compile(r"(, )?(\w+)(?=(,)?)")
_SUFFIX = re.compile(r"_(e32|e64|sdwa|dpp)$")


class Forms:
    """`notations` take the place of the usual ones of their names."""

    def __init__(self, gpu: Gpu, notations: Mapping[str, type[Notation]] | None = None) -> None:
        self.gpu = gpu
        self.registers = RegisterNames(gpu)
        self._classes = {**NOTATIONS, **(notations or {})}
        self._spellings = {row.Instruction: row.Mnemonic for row in gpu.rows("Spellings")}
        conditions = "|".join(re.escape(row.Condition) for row in gpu.tables.TABLES["WaveSizes"])
        self._condition = re.compile(rf" (?:{conditions})\b")
        self._checks, self._images = Checks(gpu), ImageRules(gpu)
        self._comma = Slot("", Comma())
        self.named = cache(self._new_form)
        # Equal kinds are one object, so that the forms of a mnemonic share the work of reading a line.
        self._syntax = cache(self._new_syntax)
        self._notation = cache(self._new_notation)
        self._qualified = cache(self._new_qualified)
        self._list, self._early, self._modifiers = cache(RegisterList), cache(EarlyModifier), cache(Modifiers)

    @cached_property
    def mnemonics(self) -> dict[str, list[str]]:
        """This GPU's instructions by mnemonic, with or without its suffix. The plainest encodings come first."""
        gpu = self.gpu
        names: dict[str, list[str]] = {}
        for name in sorted(filter(gpu.has, gpu.encodings), key=lambda n: (gpu.encodings[n].size, n[-4:] != "_e64")):
            mnemonic = self._mnemonic(name)
            bare, suffix = _SUFFIX.sub("", mnemonic), _SUFFIX.search(name)
            is_vector = gpu.instructions[name].ts_flags == gpu.tables.Unit.VALU
            implied = suffix[0] if suffix else f"_e{8 * gpu.encodings[name].size}" * (is_vector and bare == mnemonic)
            for spelling in {mnemonic, bare, bare + implied}:
                names.setdefault(spelling, []).append(name)
        return names

    @cached_property
    def mnemonics_of_any_gpu(self) -> set[str]:
        spellings = [row.Mnemonic for row in self.gpu.tables.TABLES["Spellings"]]
        mnemonics = {*spellings, *map(_first_word, self.gpu.instructions.values())}
        return mnemonics | {_SUFFIX.sub("", mnemonic) for mnemonic in mnemonics}

    def spelt(self, mnemonic: str) -> list[GpuForm]:
        """Those with a list come first, since [v4, v5] means v[4:5] only where it cannot be a list."""
        forms = map(self.named, self.mnemonics.get(mnemonic, ()))
        return sorted(forms, key=lambda form: not any(isinstance(each.notation, RegisterList) for each in form.places))

    def _mnemonic(self, name: str) -> str:
        return self._spellings.get(name) or _first_word(self.gpu.instructions[name])

    def _new_form(self, name: str) -> GpuForm:
        instruction, encoding, mnemonic = self.gpu.instructions[name], self.gpu.encodings[name], self._mnemonic(name)
        places, after, absent = self._places(instruction, encoding.operand_masks())
        layout = Layout(places, after, self._pieces(mnemonic, places, after, absent))
        if variant := self.gpu.tables.image_variant_of(name):
            return ImageForm(instruction, encoding, mnemonic, layout, self._images, variant, self.named)
        return GpuForm(instruction, encoding, mnemonic, layout, self._checks.check)

    def _places(
        self, instruction: Instruction, masks: Mapping[str, int]
    ) -> tuple[tuple[Place, ...], str, tuple[str, ...]]:
        """The places, the text after the last, and the keywords of modifiers that only other GPUs have."""
        types = {operand.name: operand.type for operand in instruction.operands}
        asm = self._condition.sub(f" {self.gpu.wave.Condition}", instruction.asm.removeprefix(_first_word(instruction)))
        text, *rest = _PLACEHOLDER.split(asm)
        places: list[Place] = []
        absent: list[str] = []
        for placeholder, following in zip(rest[::2], rest[1::2], strict=True):
            members = tuple(_NAME.findall(placeholder))
            first = members[0]
            syntax, mask = self._syntax(types[first]), masks.get(first, 0)
            if syntax.Notation in QUALIFIERS:
                item = places.pop()
                name = first if any(place.name == item.name for place in places) else item.name
                notation = self._qualified(item.notation, types[first], mask)
                places.append(Place(name, notation, item.before, (item.name, first)))
            elif placeholder.startswith("["):
                places.append(Place(first, self._list(self._notation(types[first], mask), len(members)), text, members))
            elif mask or not syntax.Keyword:
                places.append(Place(first, self._notation(types[first], mask), text, members))
            else:
                absent += self._notation(types[first], mask).keywords
                following = text + following
            text = following
        return tuple(places), text, tuple(absent)

    def _pieces(self, mnemonic: str, places: Sequence[Place], after: str, absent: tuple[str, ...]) -> list[Piece]:
        operands: list[Piece] = []
        fixed: list[str] = []
        for text, place in [*((place.before, place) for place in places), (after, None)]:
            for comma_before, word, comma_after in _FIXED_WORD.findall(text):
                if comma_before or comma_after:
                    operands.append(f" {word} ")
                else:
                    fixed.append(word)
            if place and not place.notation.syntax.Keyword:
                operands.append(Slot(place.name, place.notation))
        modifiers = tuple((place.name, place.notation) for place in places if place.notation.syntax.Keyword)
        pieces = [piece for operand in operands for piece in (self._comma, operand)][1:]
        pieces[-1:-1] = [Slot("", self._early(*each)) for each in modifiers if each[1].leading_keywords]
        return [*pieces, Slot("", self._modifiers(mnemonic, self.gpu.name, modifiers, tuple(fixed), absent))]

    def _new_syntax(self, type_name: str) -> Row:
        syntax = self.gpu.syntax(type_name)
        if syntax is None or (syntax.Notation not in NOTATIONS and syntax.Notation not in QUALIFIERS):
            help = f"derive it from Syntax, with one of the notations {', '.join([*NOTATIONS, *QUALIFIERS])}"
            raise TdgenError([error(f"the operand type '{type_name}' has no notation", None, help=help)])
        return syntax

    def _new_notation(self, type_name: str, mask: int) -> Notation:
        syntax = self._syntax(type_name)
        return self._classes[syntax.Notation](self.gpu, self.registers, syntax, mask)

    def _new_qualified(self, item: Notation, type_name: str, room: int) -> Notation:
        syntax = self._syntax(type_name)
        return QUALIFIERS[syntax.Notation](item, syntax, room)


def _first_word(instruction: Instruction) -> str:
    match = _NAME.match(instruction.asm)
    return match[0] if match else ""
