"""Reading an `Inst` field, be it `bits` or the dag of a variable-length encoding."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NoReturn

from tdgen.diagnostics import suggest
from tdgen.model.instructions import Instruction
from tdgen.model.operands import Operand
from tdgen.model.reading import refuse
from tdgen.model.registers import known_bits
from tdgen.records import Bits, Dag, Record, Value, value_text
from tdgen.runtime import Field

_MAX_SIZE = 4096


@dataclass(frozen=True, slots=True)
class Word:
    size: int
    value: int
    mask: int
    undefined: int
    fields: tuple[Field, ...]


def read_word(record: Record, instruction: Instruction, *, mirrored: bool) -> Word:
    """The word that `record` gives `instruction`. Bits of `Inst` past its `Size` are no part of it."""
    inst, operands = record["Inst"], instruction.operand_list.by_name
    pieces = list(_DagReader(record, operands).pieces(inst)) if isinstance(inst, Dag) else [record.get_bits("Inst")]
    width, value, mask, fields = _joined(pieces, operands)
    if mirrored:
        value, mask = _mirror(value, width), _mirror(mask, width)
        fields = [
            field._replace(offset=width - 1 - field.offset - i, width=1, start=field.start + i)
            for field in fields
            for i in range(field.width)
        ]
    size = (0 if isinstance(inst, Dag) else record.get_int("Size", 0)) or (width + 7) // 8
    if not 0 <= size <= _MAX_SIZE:
        refuse(record, f"the Size of '{record.name}' is {size}, but must be from 0 to {_MAX_SIZE} bytes", field="Size")
    width = min(width, size * 8)
    fields = _merged([_cut(field, width) for field in fields if field.offset < width])
    within = (1 << width) - 1
    defined = mask | sum((1 << field.width) - 1 << field.offset for field in fields)
    mask &= ~known_bits(record, "SoftFail")
    return Word(size, value & within, mask & within, within & ~defined, tuple(fields))


def _joined(pieces: list[Bits | Field], operands: Mapping[str, Operand]) -> tuple[int, int, int, list[Field]]:
    """The width, value, mask and fields of pieces laid end to end, from bit 0 upward."""
    width = value = mask = 0
    fields = []
    for piece in pieces:
        if isinstance(piece, Field):
            fields.append(piece._replace(offset=width))
        else:
            value |= piece.value << width
            mask |= piece.known_mask << width
            for offset, length, source, start in piece.holes:
                name = source if source is None or isinstance(source, str) else source.field
                if name and name in operands:
                    fields.append(Field(operands[name].name, width + offset, length, start or 0))
        width += piece.width
    return width, value, mask, fields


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
            and last.operand == field.operand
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
        message = f"in the Inst of '{self._record.name}', {value_text(value)} {problem}"
        refuse(self._record, message, field="Inst", help=help)
