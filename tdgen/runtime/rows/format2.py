"""From the groups that a package of format 2 is written in to its rows. Such packages import this module by name.

It runs for every row at every import, so it is written for speed.
"""

# ruff: noqa: RUF005

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from .encodings import Encoding, Field
from .instructions import Instruction, Operand
from .name_order import in_order, places_in_order
from .registers import Register

_Row = TypeVar("_Row", bound=NamedTuple)
_Group = dict[str, Any]

_new = tuple.__new__  # Several times as fast as a named tuple's own constructor.


def group(**shared: Any) -> _Group:
    """What its `rows` have in common. Each is a tuple of what is its own; other groups may follow those."""
    return shared


def _leaves(groups: Iterable[_Group], outer: Mapping[str, Any]) -> list[tuple[_Group, Sequence[Any]]]:
    """The rows of each group, with all that they share."""
    found = []
    for each in groups:
        shared, rows = {**outer, **each}, each["rows"]
        own = len(rows)
        while own and type(rows[own - 1]) is dict:
            own -= 1
        if own:
            found.append((shared, rows[:own]))
        if own < len(rows):
            found += _leaves(rows[own:], shared)
    return found


def _by_name(rows: dict[str, _Row]) -> dict[str, _Row]:
    return {name: rows[name] for name in in_order(rows)}


def _fields_from(row_type: type[NamedTuple], first: int) -> Callable[[_Group], tuple[Any, ...]]:
    names = row_type._fields[first:]
    return itemgetter(*names) if len(names) > 1 else lambda shared: tuple([shared[name] for name in names])


def outside(fields: Iterable[Field], size: int) -> int:
    """The bits of a word of `size` bytes that no field has."""
    return (1 << 8 * size) - 1 - sum([(1 << field.width) - 1 << field.offset for field in fields])


def encodings_in(*layouts: _Group) -> tuple[dict[str, Encoding], tuple[Encoding, ...]]:
    """The default encodings and the others, from rows of a name and a value."""
    default: dict[str, Encoding] = {}
    others: dict[str, list[Encoding]] = {}
    leaves: list[tuple[_Group, Sequence[Any]]] = []
    for layout in layouts:
        mask = outside(layout["fields"], layout.get("size", 0)) & ~layout.get("ignored", 0)
        leaves += _leaves([layout], {**Encoding._field_defaults, "mask": mask})
    rest_of = _fields_from(Encoding, 3)
    for shared, rows in sorted(leaves, key=lambda leaf: leaf[0]["decode_only"]):
        size, rest = shared["size"], rest_of(shared)
        if shared["decode_only"] or shared["mode"] not in (None, "DefaultMode"):
            for name, value in rows:
                others.setdefault(name, []).append(_new(Encoding, (name, size, value) + rest))
        else:
            for name, value in rows:
                default[name] = _new(Encoding, (name, size, value) + rest)
    return _by_name(default), tuple([row for name in in_order(others) for row in others[name]])


class _Operands(dict[tuple[str, str | Operand], Operand]):
    """Makes each row once, from a name and either a type or the row itself."""

    def __init__(self, *, is_def: bool) -> None:
        self._is_def = is_def

    def __missing__(self, key: tuple[str, str | Operand]) -> Operand:
        name, kind = key
        return self.setdefault(key, Operand(name, kind, self._is_def) if isinstance(kind, str) else kind)


def instructions_in(*texts: _Group) -> dict[str, Instruction]:
    """From rows of a name and a mnemonic, which takes the place of `...` in `asm`."""
    own: list[tuple[str, str]] = []
    common: list[tuple[tuple[Operand, ...], str, str, tuple[Any, ...]]] = []
    output, input = _Operands(is_def=True).__getitem__, _Operands(is_def=False).__getitem__
    rest_of = _fields_from(Instruction, 3)
    for text in texts:
        asm = text["asm"]
        before, after = "".join(asm[: asm.index(...)]), "".join(asm[asm.index(...) + 1 :])
        for each in text["rows"]:
            operands = (*map(output, each.get("outs", {}).items()), *map(input, each.get("ins", {}).items()))
            for shared, rows in _leaves([each], Instruction._field_defaults):
                own += rows
                common += [(operands, before, after, rest_of(shared))] * len(rows)
    found: dict[str, Instruction] = {}
    for place in places_in_order([name for name, _ in own]):
        name, word = own[place]
        operands, before, after, rest = common[place]
        found[name] = _new(Instruction, (name, operands, f"{before}{word}{after}") + rest)
    return found


def registers_in(*items: Register | _Group) -> dict[str, Register]:
    """A group has tuples that are named after their parts, as rows of a name, an assembly name and an encoding."""
    found = {item.name: item for item in items if isinstance(item, Register)}
    for shared, rows in _leaves([item for item in items if isinstance(item, dict)], Register._field_defaults):
        indices, alt_names, rest = shared["indices"], shared["alt_names"], _fields_from(Register, 5)(shared)
        for name, asm_name, number in rows:
            parts = tuple(zip(indices, name.split("_"), strict=False))
            found[name] = _new(Register, (name, asm_name, number, alt_names, parts) + rest)
    return _by_name(found)


def rows_in(row_type: type[_Row], *groups: _Group) -> tuple[_Row, ...]:
    """In the order given, from rows of the type's first fields, which may end in a dict of further ones."""
    found: list[_Row] = []
    rests: dict[int, Callable[[_Group], tuple[Any, ...]]] = {}
    for shared, rows in _leaves(groups, row_type._field_defaults):
        for row in rows:
            own, fields = (row[:-1], shared | row[-1]) if type(row[-1]) is dict else (row, shared)
            rest_of = rests.get(len(own)) or rests.setdefault(len(own), _fields_from(row_type, len(own)))
            found.append(_new(row_type, own + rest_of(fields)))
    return tuple(found)
