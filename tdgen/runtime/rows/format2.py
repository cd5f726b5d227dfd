"""From the groups that a package of format 2 is written in to its rows. Such packages import this module by name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from .encodings import Encoding, Field
from .instructions import Instruction, Operand
from .registers import Register

_Row = TypeVar("_Row", bound=NamedTuple)
_NUMBER = re.compile(r"([0-9]+)")
_BETWEEN_NAMES = "\ud800"  # No text that was read from a file has half a surrogate pair.
_new = tuple.__new__  # Several times as fast as a named tuple's own constructor.


class _Group(NamedTuple):
    shared: Mapping[str, Any]
    rows: Iterable[Any]


def group(rows: Iterable[Any], **shared: Any) -> _Group:
    """What `rows` have in common. Each is a tuple of what is its own, or another group."""
    return _Group(shared, rows)


def _leaves(groups: Iterable[_Group], outer: Mapping[str, Any]) -> Iterator[tuple[Mapping[str, Any], list[Any]]]:
    """The rows of each group, with all that they share."""
    for each in groups:
        shared = {**outer, **each.shared}
        if own := [row for row in each.rows if type(row) is tuple]:
            yield shared, own
        yield from _leaves([row for row in each.rows if type(row) is _Group], shared)


def _in_order_of_name(rows: list[_Row]) -> list[_Row]:
    """Numbers count by value, as in LLVM. All the names are taken apart at once, so that an import stays quick."""
    parts = _NUMBER.split(_BETWEEN_NAMES.join([row[0] for row in rows]))
    digits = {number: number.lstrip("0") for number in set(parts[1::2])}
    sortable = {number: f"\0{chr(min(len(kept), 0xFFF))}{kept}" for number, kept in digits.items()}
    parts[1::2] = map(sortable.__getitem__, parts[1::2])
    keys = "".join(parts).split(_BETWEEN_NAMES)
    return [rows[place] for place in sorted(range(len(rows)), key=keys.__getitem__)]


def _by_name(rows: list[_Row]) -> dict[str, _Row]:
    return {row[0]: row for row in _in_order_of_name(rows)}


def _fields_from(row_type: type[NamedTuple], shared: Mapping[str, Any], first: int) -> tuple[Any, ...]:
    return tuple([shared[field] for field in row_type._fields[first:]])


def outside(fields: Iterable[Field], size: int) -> int:
    """The bits of a word of `size` bytes that no field has."""
    return (1 << 8 * size) - 1 - sum([(1 << field.width) - 1 << field.offset for field in fields])


def encodings_in(*groups: _Group) -> tuple[dict[str, Encoding], tuple[Encoding, ...]]:
    """The default encodings and the others, from rows of a name and a value. A group is a layout."""
    default: list[Encoding] = []
    in_modes: list[Encoding] = []
    additional: list[Encoding] = []
    for layout in groups:
        size, fields, ignored = layout.shared.get("size", 0), layout.shared["fields"], layout.shared.get("ignored", 0)
        for shared, rows in _leaves([layout], {**Encoding._field_defaults, "mask": outside(fields, size) & ~ignored}):
            rest, is_default = _fields_from(Encoding, shared, 3), shared["mode"] in (None, "DefaultMode")
            kind = additional if shared["decode_only"] else default if is_default else in_modes
            kind += [_new(Encoding, (name, size, value, *rest)) for name, value in rows]
    return _by_name(default), tuple(_in_order_of_name(in_modes + additional))


def instructions_in(*groups: _Group) -> dict[str, Instruction]:
    """From rows of a name and a mnemonic, which takes the place of `...` in `asm`."""
    found: list[Instruction] = []
    made: dict[tuple[str, str, bool], Operand] = {}

    def operand(name: str, kind: str | Operand, is_def: bool) -> Operand:
        if not isinstance(kind, str):
            return kind
        return made.get((name, kind, is_def)) or made.setdefault((name, kind, is_def), Operand(name, kind, is_def))

    for text in groups:
        asm = text.shared["asm"]
        before, after = "".join(asm[: asm.index(...)]), "".join(asm[asm.index(...) + 1 :])
        for each in text.rows:
            sides = (each.shared.get("outs", {}), True), (each.shared.get("ins", {}), False)
            operands = tuple([operand(name, kind, is_def) for own, is_def in sides for name, kind in own.items()])
            for shared, rows in _leaves([each], Instruction._field_defaults):
                rest = _fields_from(Instruction, shared, 3)
                found += [_new(Instruction, (name, operands, before + word + after, *rest)) for name, word in rows]
    return _by_name(found)


def registers_in(*items: Register | _Group) -> dict[str, Register]:
    """A group has tuples that are named after their parts, as rows of a name, an assembly name and an encoding."""
    found = [item for item in items if isinstance(item, Register)]
    for shared, rows in _leaves([item for item in items if isinstance(item, _Group)], Register._field_defaults):
        indices, alt_names, rest = shared["indices"], shared["alt_names"], _fields_from(Register, shared, 5)
        found += [
            _new(
                Register, (name, asm_name, number, alt_names, tuple(zip(indices, name.split("_"), strict=True)), *rest)
            )
            for name, asm_name, number in rows
        ]
    return _by_name(found)


def rows_in(row_type: type[_Row], *groups: _Group) -> tuple[_Row, ...]:
    """In the order given, from rows of the type's first fields, which may end in a dict of further ones."""
    found: list[_Row] = []
    for shared, rows in _leaves(groups, row_type._field_defaults):
        rests: dict[object, tuple[Any, ...]] = {}
        for row in rows:
            own, further = (row[:-1], row[-1]) if type(row[-1]) is dict else (row, {})
            key = (len(own), *further.items())
            if key not in rests:
                rests[key] = _fields_from(row_type, {**shared, **further}, len(own))
            found.append(_new(row_type, own + rests[key]))
    return tuple(found)
