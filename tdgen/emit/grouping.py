"""Rows in groups, so that what they share is written once, above them and with no name.

A row's groups depend on that row alone, so that a new row changes no other line. Groups are ordered by what neither
a new member nor moving a field or an operand changes, above all the sorted names of their operands.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from tdgen import runtime
from tdgen.emit.literals import Hex, Name, literal
from tdgen.records.record import natural_order
from tdgen.runtime.rows.format2 import outside

_T = TypeVar("_T")
_Key = TypeVar("_Key", bound=Hashable)

# The first word, or where the text starts with an operand, as in "$d = add($a, $b)", the first that is none.
_MNEMONIC = re.compile(r"(?!\$)()(\S*)|((?:\$\{[^}]*\}|\$\w*|[^A-Za-z$])*+)([\w.]*)")
_ASM_OPERAND = re.compile(r"\$\{?(\w+)")


class Keywords(list[tuple[str, object]]):
    """What the rows of a group share. Thousands of groups may have the very same."""

    @cached_property
    def text(self) -> Name:
        """As arguments that others will follow."""
        return Name("".join([f"{name}={literal(value)}, " for name, value in self]))

    @cached_property
    def order(self) -> str:
        return literal(self)


class Group(NamedTuple):
    """Each of `rows` is a tuple of what is its own. Those that share more stand in `groups`."""

    shared: Keywords
    rows: Sequence[object] = ()
    groups: Sequence[Group] = ()
    fields: Sequence[runtime.Field] = ()
    """Those of a layout, which get a line each."""


def _gathered(items: Iterable[_T], key: Callable[[_T], _Key]) -> dict[_Key, list[_T]]:
    groups: dict[_Key, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _keywords(row: Any, names: Iterable[str]) -> Keywords:
    return Keywords([(name, value) for name in names if (value := getattr(row, name)) != row._field_defaults[name]])


class _Nester:
    """Makes a group of the members with none of the `further` fields set, and in it one for each other choice."""

    def __init__(self, further: Sequence[str], own: Callable[[Any], object]) -> None:
        self._further, self._choice_of, self._own = further, attrgetter(*further), own
        self._choices: dict[object, Keywords] = {}

    def group(self, shared: Keywords, members: Iterable[Any], fields: Sequence[runtime.Field] = ()) -> Group:
        rows, inner = [], []
        for choice, alike in _gathered(members, self._choice_of).items():
            keywords = self._choices.get(choice)
            if keywords is None:
                keywords = self._choices[choice] = _keywords(alike[0], self._further)
            if keywords:
                inner.append(Group(keywords, list(map(self._own, alike))))
            else:
                rows = list(map(self._own, alike))
        if len(inner) > 1:
            inner.sort(key=attrgetter("shared.order"))
        return Group(shared, rows, inner, fields)


def encoding_groups(rows: Iterable[tuple[runtime.Encoding, tuple[int, ...]]]) -> list[Group]:
    """By hardware mode, layout and the format that comes with each row.

    Two modes or formats never share a group, as a change to one would then move its rows out.
    """
    layout = ("mode", "size", "mask", "fields")
    further = [name for name in runtime.Encoding._fields if name not in ("name", "value", *layout)]
    layout_of, nester = attrgetter(*layout), _Nester(further, attrgetter("name", "value"))
    layouts = _gathered(rows, lambda pair: (layout_of(pair[0]), pair[1])).values()
    ordered = ([row for row, _ in pairs] for pairs in sorted(layouts, key=lambda pairs: _layout_order(*pairs[0])))
    return [nester.group(_layout(alike[0]), alike, alike[0].fields) for alike in ordered]


def _layout(row: runtime.Encoding) -> Keywords:
    """The mask follows from the fields, so that moving one changes its own line alone."""
    ignored = outside(row.fields, row.size) & ~row.mask
    return Keywords(_keywords(row, ("mode", "size")) + ([("ignored", Hex(ignored))] if ignored else []))


def _layout_order(row: runtime.Encoding, format: tuple[int, ...]) -> tuple[object, ...]:
    widths = sorted((name, mask.bit_count()) for name, mask in row.operand_masks().items())
    places = sorted((each.operand, each.start, each.offset, each.width) for each in row.fields)
    mode, names = (natural_order(row.mode or ""), row.mode or ""), [name for name, _ in widths]
    return mode, names, row.size, widths, format, row.mask.bit_count(), places, row.mask, repr(row.fields)


def instruction_groups(rows: Iterable[runtime.Instruction]) -> list[Group]:
    """By the text around the mnemonic, then by operands, then by all else."""
    split, keywords = cache(_around_mnemonic), cache(_operands)
    order = cache(partial(_operands_order, cache(natural_order)))
    nester = _Nester(runtime.Instruction._fields[3:], lambda row: (row.name, split(row.asm)[1]))
    groups = []
    texts = _gathered(rows, lambda row: split(row.asm)[::2])
    for before, after in sorted(texts, key=_text_order):
        lists = _gathered(texts[before, after], attrgetter("operands"))
        inner = [nester.group(keywords(each), lists[each]) for each in sorted(lists, key=order)]
        asm = tuple(filter(None, (before, Name("..."), after)))
        groups.append(Group(Keywords([("asm", asm)]), groups=inner))
    return groups


def _around_mnemonic(asm: str) -> tuple[str, str, str]:
    match = _MNEMONIC.match(asm)
    start, end = match.span(match.lastindex or 0) if match else (0, 0)
    return asm[:start], asm[start:end], asm[end:]


def _text_order(around: tuple[str, ...]) -> tuple[object, ...]:
    text = "".join(around)
    return sorted(_ASM_OPERAND.findall(text)), sorted(text), around


def _operands_order(type_order: Callable[[str], Any], operands: tuple[runtime.Operand, ...]) -> tuple[object, ...]:
    by_name = sorted([(operand.name, type_order(operand.type)) for operand in operands])
    return [name for name, _ in by_name], by_name, repr(operands)


def _operands(operands: tuple[runtime.Operand, ...]) -> Keywords:
    """Each by its name: its type, or its whole row if there is more to say."""
    sides: dict[str, dict[str, object]] = {"outs": {}, "ins": {}}
    for operand in operands:
        plain = not any(operand[3:])
        sides["outs" if operand.is_def else "ins"][operand.name] = operand.type if plain else operand
    return Keywords([(side, own) for side, own in sides.items() if own])


def register_groups(rows: Iterable[runtime.Register]) -> tuple[list[runtime.Register], list[Group]]:
    """The registers that stand alone, and by their indices those whose names spell out their parts."""
    own = ("name", "asm_name", "encoding")
    further = [name for name in runtime.Register._fields if name not in (*own, "sub_registers")]
    by_indices = _gathered(rows, _spelt_indices)
    alone = by_indices.pop((), [])
    order = sorted(by_indices, key=lambda indices: (len(indices), indices))
    nester = _Nester(further, attrgetter(*own))
    return alone, [nester.group(Keywords([("indices", each)]), by_indices[each]) for each in order]


def _spelt_indices(row: runtime.Register) -> tuple[str, ...]:
    spelt = [part for _, part in row.sub_registers] == row.name.split("_")
    return tuple([index for index, _ in row.sub_registers]) if spelt else ()


def rule_groups(rules: Iterable[tuple[str, runtime.Rule]]) -> list[Group]:
    """Their order is their priority, so only neighbours share.

    A row is the pattern as written unless the row above has the same, a source, a result, and its other fields if any.
    """
    shared = ("complexity", "predicates")
    further = [name for name in runtime.Rule._fields[2:] if name not in shared]
    key_of, further_of = attrgetter(*shared), attrgetter(*further)
    others: dict[object, Name | None] = {}  # Thousands of rules are for the same modes.
    groups = []
    for _, run in groupby(rules, key=lambda rule: key_of(rule[1])):
        rows: list[object] = []
        above = None
        for written, row in run:
            if (own := further_of(row)) not in others:
                keywords = dict(_keywords(row, further))
                others[own] = Name(literal(keywords)) if keywords else None
            rows.append((None if written == above else written, row.source, row.result, others[own]))
            above = written
        groups.append(Group(_keywords(row, shared), rows))
    return groups
