"""Reading an `Inst` field, be it `bits` or the dag of a variable-length encoding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, NoReturn

from tdgen.base.wording import suggest
from tdgen.model.operands import Operand, OperandList
from tdgen.model.reading import refuse
from tdgen.records import Bits, Dag, Hole, Record, Unresolved, Value, value_text
from tdgen.records.text import short_text
from tdgen.runtime import Field

_MAX_SIZE = 4096


class Word(NamedTuple):
    """`fixed` has the bits that are constants, and `undefined` those that are neither constants nor in a field.

    `cut` names the operands with bits past `size`, and `stray` the other fields and expressions that it has bits of.
    """

    size: int
    fixed: int
    undefined: int
    fields: tuple[Field, ...]
    cut: tuple[str, ...]
    stray: tuple[str, ...]


def word_size(record: Record, operands: OperandList) -> int:
    """In bytes."""
    inst = record["Inst"]
    if isinstance(inst, Dag):
        return (sum(piece.width for piece in _DagReader(record, operands.by_name).pieces(inst)) + 7) // 8
    return record.get_int("Size", 0) or (record.get_bits("Inst").width + 7) // 8


class WordReader:
    """Thousands of instructions differ only in their constants, so each arrangement of bits is worked out once."""

    def __init__(self, *, mirrored: bool) -> None:
        self._mirrored = mirrored
        self._words: dict[object, Word] = {}

    def read(self, record: Record, operands: OperandList, placed: Mapping[str, str]) -> tuple[Word, int]:
        """The word of `record`, and the bits of `Inst` that are 1. `placed` has the operands of positional fields."""
        inst = record["Inst"]
        if isinstance(inst, Dag):
            bits, fields = _joined(_DagReader(record, operands.by_name).pieces(inst))
            word = self._word(bits, fields, 0)
        else:
            bits, size = inst if type(inst) is Bits else record.get_bits("Inst"), record.get_int("Size", 0)
            if not 0 <= size <= _MAX_SIZE:
                refuse(record, f"the Size of '{record.label}' must be from 0 to {_MAX_SIZE} bytes", field="Size")
            key = (bits.holes, bits.width, size, operands.names, *placed.items())
            words = self._words
            word = words.get(key) or words.setdefault(key, self._word(bits, _fields(bits, operands, placed), size))
        return word, _mirror(bits.value, bits.width) if self._mirrored else bits.value

    def _word(self, bits: Bits, fields: list[Field], size: int) -> Word:
        fixed, held = bits.known_mask, {field.offset for field in fields}
        unknown = (hole for hole in bits.holes if hole.source is not None and hole.offset not in held)
        stray = tuple(dict.fromkeys([variable_of(hole) or str(hole.source) for hole in unknown]))
        if self._mirrored:
            fixed = _mirror(fixed, bits.width)
            fields = [
                field._replace(offset=bits.width - 1 - field.offset - i, width=1, start=field.start + i)
                for field in fields
                for i in range(field.width)
            ]
        size = size or (bits.width + 7) // 8
        width = min(bits.width, size * 8)
        cut = dict.fromkeys([field.operand for field in fields if field.offset + field.width > width])
        fields = _merged([_cut(field, width) for field in fields if field.offset < width])
        within = (1 << width) - 1
        in_fields = sum((1 << field.width) - 1 << field.offset for field in fields)
        return Word(size, fixed & within, within & ~fixed & ~in_fields, tuple(fields), tuple(cut), stray)


def variable_of(hole: Hole) -> str | None:
    """The field of the record that some unknown bits come from."""
    return hole.source.field if isinstance(hole.source, Unresolved) else hole.source


def _fields(bits: Bits, operands: OperandList, placed: Mapping[str, str]) -> list[Field]:
    fields = []
    for hole in bits.holes:
        name = variable_of(hole)
        if name and (name in operands.by_name or name in placed):
            fields.append(Field(placed.get(name, name), hole.offset, hole.width, hole.start or 0))
    return fields


def _joined(pieces: Iterable[Bits | Field]) -> tuple[Bits, list[Field]]:
    """Pieces laid end to end, from bit 0 upward."""
    width = value = 0
    holes: list[Hole] = []
    fields = []
    for piece in pieces:
        if isinstance(piece, Field):
            fields.append(piece._replace(offset=width))
            holes.append(Hole(width, piece.width, None, None))
        else:
            value |= piece.value << width
            holes += [hole._replace(offset=width + hole.offset) for hole in piece.holes]
        width += piece.width
    return Bits(width, value, tuple(holes)), fields


def _mirror(bits: int, width: int) -> int:
    return int(f"{bits:0{width}b}"[::-1], 2)


def _cut(field: Field, width: int) -> Field:
    return field if field.offset + field.width <= width else field._replace(width=width - field.offset)


def _merged(fields: list[Field]) -> list[Field]:
    """The fields from bit 0 upward, with each run that continues the one before joined to it."""
    runs: list[Field] = []
    for field in sorted(fields, key=lambda field: field.offset):
        last = runs[-1] if runs else None
        if (
            last
            and (last.operand, last.encoder, last.decoder) == (field.operand, field.encoder, field.decoder)
            and (last.offset + last.width, last.start + last.width) == (field.offset, field.start)
        ):
            runs[-1] = last._replace(width=last.width + field.width)
        else:
            runs.append(field)
    return runs


class _DagReader:
    """Reads `(descend 0b0101, (operand "$a", 4), (slice "$b", 7, 4, (encoder "hook")))` and its `ascend` twin."""

    def __init__(self, record: Record, operands: Mapping[str, Operand]) -> None:
        self._record = record
        self._operands = operands

    def pieces(self, value: Value) -> Iterator[Bits | Field]:
        """Its pieces, least significant first."""
        if isinstance(value, Bits):
            yield value
        elif isinstance(value, int) and value in (0, 1):
            yield Bits(1, value)
        elif not isinstance(value, Dag):
            self._refuse(value, "must be bits or a dag")
        elif (head := value_text(value.operator)) in ("ascend", "descend"):
            for arg in value.args if head == "ascend" else reversed(value.args):
                yield from self.pieces(arg)
        else:
            yield self._field(value, head)

    def _field(self, dag: Dag, head: str) -> Field:
        match head, dag.args:
            case "operand", (str(name), int(width), *hooks) if 0 < width <= _MAX_SIZE * 8:
                start = 0
            case "slice", (str(name), int(high), int(low), *hooks) if 0 <= min(high, low) <= max(high, low) < _MAX_SIZE:
                start, width = min(high, low), abs(high - low) + 1
            case _:
                self._refuse(
                    dag, 'must be (ascend ...), (descend ...), (operand "$x", WIDTH) or (slice "$x", HIGH, LOW)'
                )
        name = name.removeprefix("$")
        if name not in self._operands:
            self._refuse(dag, "names no operand", suggest(name, self._operands))
        named = {value_text(hook.operator): str(hook.args[0]) for hook in hooks if isinstance(hook, Dag) and hook.args}
        return Field(self._operands[name].name, 0, width, start, named.get("encoder"), named.get("decoder"))

    def _refuse(self, value: Value, problem: str, help: str | None = None) -> NoReturn:
        message = f"in the Inst of '{self._record.label}', {short_text(value, 100)} {problem}"
        refuse(self._record, message, field="Inst", help=help)
