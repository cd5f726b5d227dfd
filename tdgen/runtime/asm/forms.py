"""A form is one way to write an instruction, ready to be read, printed, encoded and decoded."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..codec.dispatch import ByteOrder
from ..rows.assembly import Adjustment
from ..rows.encodings import Encoding
from ..rows.instructions import Instruction, Operand
from .declarations import Declarations, Hooked, instruction_hook
from .equations import Equations, Values, clauses, variables
from .expressions import AsmError
from .kinds import Kind, Undeclared
from .line import Line, Parsed
from .templates import Piece, Slot, printer, split
from .written import Composite

MNEMONIC = re.compile(r"\s*+([^\s(\[{#%$=]*+)", re.ASCII)


class Encoded(NamedTuple):
    form: Form
    values: Values
    data: bytes


class Cell(dict[int, Any]):
    """Where a slot's bits are in a word. As a dict, it gives the value for the word's bits in `mask`, or None."""

    def __init__(self, kind: Kind, runs: tuple[tuple[int, int, int], ...], fixed: tuple[int, int]) -> None:
        self.kind, self._runs, self._fixed = kind, runs, fixed
        self.mask = sum(mask << offset for offset, mask, _ in runs)
        self._repeats = sum(mask << start for _, mask, start in runs).bit_count() != self.mask.bit_count()

    def __missing__(self, word: int) -> Any:
        bits = self._fixed[1]
        for offset, mask, start in self._runs:
            bits |= (word >> offset & mask) << start
        repeats_agree = not self._repeats or self._spread(bits) == word
        value = self[word] = self.kind.decode(bits) if repeats_agree else None
        return value

    def encode(self, value: Any) -> int:
        bits = self.kind.encode(value)
        if bits & self._fixed[0] != self._fixed[1]:
            raise AsmError("this instruction has no room for that value")
        return self._spread(bits)

    def _spread(self, bits: int) -> int:
        word = 0
        for offset, mask, start in self._runs:
            word |= (bits >> start & mask) << offset
        return word


class Form:
    """`pieces` are what follows the mnemonic. The fields of `encoding` hold the slots of their names."""

    problem = ""
    """Why it cannot be used, if it cannot."""
    is_glued = False
    """Its first operand follows the mnemonic with no blank, as in `b.$condition`."""
    optional: Collection[str] = ()
    """The slots that may be left out at the end of the text, with their commas."""
    count = 1
    """How many instructions it stands for."""

    def __init__(
        self, name: str, mnemonic: str, pieces: Sequence[Piece], encoding: Encoding, byte_order: ByteOrder = "little"
    ) -> None:
        self.name = name
        self.mnemonic = mnemonic
        self.pieces = pieces
        self.encoding = encoding
        self.size = encoding.size
        self.byte_order: ByteOrder = byte_order
        self.slots = [piece for piece in pieces if isinstance(piece, Slot)]
        self.relative = [slot for slot in self.slots if slot.kind.relative]

    def text(self, values: Mapping[str, Any], labels: Mapping[str, str] | None = None) -> str | None:
        """None if some value cannot be written. `labels` has texts to put in place of some slots' own."""
        return self._print(values, labels)

    def assemble(self, values: Values) -> list[Encoded]:
        """The instructions that the values of its slots stand for. Raises an `AsmError`."""
        return [Encoded(self, values, self.encode(values))]

    def encode(self, values: Mapping[str, Any]) -> bytes:
        return self._word(values).to_bytes(self.size, self.byte_order)

    def decode(self, data: bytes, offset: int) -> tuple[Form, Values, int] | None:
        """The form, the values and the size of bytes whose fixed bits match, or None if an operand is not valid."""
        values = self._values(int.from_bytes(data[offset : offset + self.size], self.byte_order))
        return None if values is None else (self, values, self.size)

    @cached_property
    def _print(self) -> Callable[[Mapping[str, Any], Mapping[str, str] | None], str | None]:
        return printer(self.mnemonic, self.pieces)

    @property
    def _stored(self) -> Sequence[Slot]:
        return self.slots

    @cached_property
    def cells(self) -> list[tuple[str, int, Cell, Slot]]:
        runs: dict[str, tuple[tuple[int, int, int], ...]] = {}
        for field in self.encoding.fields:
            runs[field.operand] = (*runs.get(field.operand, ()), (field.offset, (1 << field.width) - 1, field.start))
        fixed = {name: (mask, value) for name, mask, value in self.encoding.fixed_operands}
        cells = []
        for slot in self._stored:
            if slot.name in runs or slot.name in fixed:
                key = runs.get(slot.name, ()), fixed.get(slot.name, (0, 0))
                cell = slot.kind.decoded.setdefault(key, Cell(slot.kind, *key))
                cells.append((slot.name, cell.mask, cell, slot))
        return cells

    def _word(self, values: Mapping[str, Any]) -> int:
        word = self.encoding.value
        for name, _, cell, slot in self.cells:
            try:
                word |= cell.encode(slot.getter(values) if slot.parts else values[name])
            except AsmError as failure:
                raise AsmError(str(failure), name) from None
        return word

    def _values(self, word: int) -> Values | None:
        values: Values = {}
        for name, mask, cell, slot in self.cells:
            if (value := cell[word & mask]) is None:
                return None
            if slot.parts:
                slot.put(values, value)
            else:
                values[name] = value
        return values


def headed(pieces: list[Piece]) -> tuple[str, list[Piece], bool]:
    """The mnemonic of a split assembly string, what follows it, and whether that is glued to it."""
    first = str(pieces[0])
    head = MNEMONIC.match(first)
    mnemonic, rest = (head[1], first[head.end() :]) if head else ("", first)
    return mnemonic, [rest, *pieces[1:]], not rest and len(pieces) > 1


class InstructionForm(Form):
    """An instruction as its assembly string has it. Its values are by flat operand, and `kinds` has their kinds."""

    def __init__(
        self,
        declarations: Declarations,
        instruction: Instruction,
        encoding: Encoding,
        adjustments: Sequence[Adjustment],
        variant: int,
    ) -> None:
        self.instruction = instruction
        self.kinds: dict[str, Kind] = {}
        self._declarations = declarations
        self._adjustments = adjustments
        self._by_name: dict[str, Slot] = {}
        self._types = dict(each.split(":", 1) for row in adjustments for each in row.types)
        self._masks = encoding.operand_masks()
        for name, mask, _ in encoding.fixed_operands:
            self._masks[name] = self._masks.get(name, 0) | mask
        self._ties = [(each.name, each.tied_to) for each in instruction.flat_operands if each.tied_to]
        for operand in instruction.operands:
            self._add(operand, encoding)
        text = next((row.text for row in adjustments if row.text is not None), instruction.asm)
        pieces = [piece if isinstance(piece, str) else self._slot(piece[0]) for piece in split(text, variant)]
        mnemonic, pieces, self.is_glued = headed(pieces)
        super().__init__(instruction.name, mnemonic, pieces, encoding, declarations.codec._byte_order)
        types = declarations.package.instructions.OPERAND_TYPES
        optional = [operand for operand in instruction.operands if types[operand.type].optional]
        # One that has forms says there what it is when it is left out.
        self.optional = [operand.name for operand in optional if not declarations.syntax(operand.type).forms]
        self._decoder = instruction_hook(declarations, encoding.decoder, self.name)
        self._finish = instruction_hook(declarations, encoding.post_encoder, self.name)
        self._ones = sum({row.ones for row in adjustments})
        self._decoding_rules = [rule for rule in self._rules if rule[1].decodes]
        self.unsupported = self._unsupported()
        lacking = declarations.lacking(instruction.predicates + encoding.predicates)
        self.problem = f"needs {lacking}" if lacking else self.unsupported

    def assemble(self, values: Values) -> list[Encoded]:
        for first, second in self._ties:
            if first in values and second in values and self._tied(second, first, values) != values[first]:
                raise AsmError("this must be the same register as the one that it is tied to", first)
        values = self.completed(values)
        for holds, row, operand in self._rules:
            if holds(values) is None:
                raise AsmError(row.message or f"{row.where} must hold", operand)
        return [Encoded(self, values, self.encode(values))]

    def encode(self, values: Mapping[str, Any]) -> bytes:
        try:
            word = self._word(values) | self._ones
        except KeyError as failure:
            raise AsmError(f"{self.name} needs the operand {failure}", failure.args[0]) from None
        for name, only in self._implied.items():
            if name in self._written and values[name] != only:
                raise AsmError(f"this can only be {self.kinds[name].text(only)}", name)
        if self._finish:
            word = self._finish(word, self.instruction, values)
        return word.to_bytes(self.size, self.byte_order)

    def decode(self, data: bytes, offset: int) -> tuple[Form, Values, int] | None:
        if self.unsupported:
            raise AsmError(f"it {self.unsupported}")
        word = int.from_bytes(data[offset : offset + self.size], self.byte_order)
        values = self._decoder(word, self.instruction) if self._decoder else self._values(word)
        if values is None:
            return None
        if self._implied:
            values = self._implied | values
        if self._ties:
            if any(a in values and b in values and self._tied(b, a, values) != values[a] for a, b in self._ties):
                return None
            values = self._with_ties(values)
        for holds, _, _ in self._decoding_rules:
            if holds(values) is None:
                return None
        return self, values, self.size

    def entangled(self, every_tie: bool) -> set[str]:
        """The operands that others' validity depends on. A tie counts if both have bits, or with `every_tie`."""
        stored = {name for _, _, _, slot in self.cells for name in slot.parts or (slot.name,)}
        names = {name for tie in self._ties if every_tie or stored.issuperset(tie) for name in tie}
        if self._decoding_rules:
            names |= stored
        return names | {name for name, _, _, slot in self.cells if names.intersection(slot.parts)}

    def completed(self, values: Values) -> Values:
        """With the operands that follow from the others, or that have defaults."""
        return self._defaults | self._with_ties(values)

    def needed(self, given: Collection[str]) -> list[str]:
        """The operands of its text that are neither given nor implied."""
        known = {*given, *self._implied, *(name for tie in self._ties if set(tie) & set(given) for name in tie)}
        return [name for name in self.kinds if name in self._written and name not in known]

    def _add(self, operand: Operand, encoding: Encoding) -> None:
        declarations = self._declarations
        type_name = self._types.get(operand.name, operand.type)
        syntax = declarations.syntax(type_name, operand.parts)
        parts = tuple([part.name for part in operand.parts])
        if syntax.parts:
            mask, part_masks = self._masks.get(operand.name, 0), tuple(map(self._mask, parts))
        else:  # One value, which the first part takes if there are parts.
            mask, part_masks = self._masks.get(operand.name) or self._mask((*parts, operand.name)[0]), ()
        kind = declarations.kind(syntax, type_name, mask, part_masks)
        members = [member.kind for member in kind.members] if isinstance(kind, Composite) and syntax.parts else []
        field = next((field for field in encoding.fields if field.operand == operand.name), None)
        if declarations.hooks or (field and (field.encoder or field.decoder)):
            site = declarations.codec._coding.site(self.instruction, operand, mask)
            kind = declarations.with_hooks(kind, site, field)
        for place, name in enumerate(parts or (operand.name,)):
            self.kinds[name] = members[place] if members else kind
            self._by_name[name] = Slot(name, self.kinds[name])
        if parts:
            whole = (
                Slot(operand.name, kind, parts) if syntax.parts else Slot(operand.name, _First(kind, len(parts)), parts)
            )
            self._by_name[operand.name] = whole if syntax.parts or operand.name in self._masks else Slot(parts[0], kind)

    def _mask(self, name: str) -> int:
        """A tied operand may have its bits in the other's field."""
        partner = next((a if b == name else b for a, b in self._ties if name in (a, b)), name)
        return self._masks.get(name) or self._masks.get(partner, 0)

    def _slot(self, name: str) -> Slot:
        if name not in self._by_name:
            return Slot(name, Undeclared(f"its assembly string has '${name}', which is not an operand"))
        slot = self._by_name[name]
        if isinstance(slot.kind, _First):
            return Slot(slot.parts[0], self.kinds[slot.parts[0]])
        return Slot("", _WithValues(slot)) if isinstance(slot.kind, Hooked) and not slot.kind.relative else slot

    def _unsupported(self) -> str:
        declarations, encoding = self._declarations, self.encoding
        named = (
            [row.missing for row in self._adjustments]
            if declarations.rows
            else [encoding.decoder, encoding.post_encoder]
        )
        reasons = [f"it names the hook {hook}" for hook in named if hook and not declarations.has_hook(hook)]
        reasons += ["its Inst has bits past its Size"] * encoding.cut
        reasons += [f"its Inst has bits of '{name}', which is not set and is no operand" for name in encoding.stray]
        used = (*self.slots, *(slot for name, slot in self._by_name.items() if name in self._masks))
        reasons += [reason for slot in used for reason in slot.kind.missing]
        return f"is not supported: {reasons[0]}" if reasons else ""

    @property
    def _stored(self) -> Sequence[Slot]:
        return list(self._by_name.values())

    @cached_property
    def _written(self) -> set[str]:
        return {name for slot in self.slots for name in slot.parts or (slot.name,)}

    @cached_property
    def _implied(self) -> Values:
        """The one value of each operand that has no bits."""
        stored = {name for _, _, _, slot in self.cells for name in slot.parts or (slot.name,)}
        stored |= {name for tie in self._ties if stored.intersection(tie) for name in tie}
        return {name: value for name, value in self._defaults.items() if name not in stored}

    @cached_property
    def _defaults(self) -> Values:
        """What an operand is if the text does not say: its declared default, or else what the bits 0 mean."""
        fixed = {name: value for name, _, value in self.encoding.fixed_operands}
        defaults = {
            name: None if kind.missing else kind.decode(fixed.get(name, 0)) for name, kind in self.kinds.items()
        }
        for operand in self.instruction.operands:
            declared = self._declarations.package.instructions.OPERAND_TYPES[operand.type].defaults
            for part, value in zip(operand.parts or (operand,), declared, strict=False):
                if value is not None and isinstance(value, str) == bool(self.kinds[part.name].registers):
                    defaults[part.name] = value
        return {name: value for name, value in defaults.items() if value is not None}

    @cached_property
    def _rules(self) -> list[tuple[Any, Adjustment, str | None]]:
        rules = []
        for row in self._adjustments:
            solve = row.where and Equations(self._declarations.scope, self.kinds, row.where).solver(self.kinds, ())
            if solve:
                blamed = next((name for tree in clauses(row.where)[1] for name in variables(tree)), None)
                rules.append((solve, row, blamed))
        return rules

    def _with_ties(self, values: Values) -> Values:
        for first, second in self._ties:
            if first in values and second not in values:
                values[second] = self._tied(first, second, values)
            elif second in values and first not in values:
                values[first] = self._tied(second, first, values)
        return values

    def _tied(self, source: str, name: str, values: Values) -> Any:
        """Tied operands may be of different widths, and then share a number."""
        value, kind = values[source], self.kinds[name]
        if not kind.registers or value in kind.registers:
            return value
        if any(each in kind.registers for each in self.kinds[source].registers):
            return value
        return kind.from_number(self._declarations.number_of(value) or 0)


class _First(Kind):
    """The one field of an operand whose first part alone matters."""

    def __init__(self, kind: Kind, count: int) -> None:
        self._kind, self._rest, self.missing = kind, (0,) * (count - 1), kind.missing

    def encode(self, value: Any) -> int:
        return self._kind.encode(value[0])

    def decode(self, bits: int) -> Any:
        value = self._kind.decode(bits)
        return None if value is None else (value, *self._rest)


class _WithValues(Kind):
    """Lets a printer hook see the other operands."""

    def __init__(self, slot: Slot) -> None:
        self._slot = slot

    def parse(self, line: Line, position: int) -> Parsed:
        found = self._slot.kind.parse(line, position)
        if found is None:
            return None
        values: Values = {}
        self._slot.put(values, found[0])
        line.places[self._slot.name] = line.skip(position), found[1]
        return values, found[1]

    def text(self, values: Values) -> str | None:
        kind: Any = self._slot.kind
        return kind.text(self._slot.getter(values), values)  # type: ignore[no-any-return]
