"""The variables of the registers, instructions and encodings templates: rows, with what many repeat under a name.

How a row is written depends on that row alone, so that a new row changes no other line.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from tdgen import runtime
from tdgen.emit import rows
from tdgen.emit.literals import Name, Namespace, arguments, literal
from tdgen.model.model import Model
from tdgen.model.names import digest

_Value = TypeVar("_Value", bound=Hashable)

# Shorter text after a mnemonic is easier to read in its row than to look up.
_LONGEST_INLINE_ASM = 64
_MNEMONIC = re.compile(r"\S*\s?")
_ASM_OPERAND = re.compile(r"\$\{?(\w+)")


class _SharedParts(Generic[_Value]):
    """Values that rows refer to by a name, made of the `words` of the value and its digest."""

    def __init__(self, words: Callable[[_Value], Iterable[str]]) -> None:
        self._words = words
        self._namespace = Namespace()
        self._names: dict[_Value, Name] = {}

    def name(self, value: _Value) -> Any:
        """The result stands in a row in place of `value`."""
        if not value:
            return value
        name = self._names.get(value)
        if name is None:
            text = "_".join([*self._words(value), digest(literal(value))[:6]])
            name = self._names[value] = self._namespace.claim(text)
        return name

    def definitions(self) -> list[tuple[Name, _Value]]:
        return sorted(((name, value) for value, name in self._names.items()), key=lambda item: item[0].text)


def register_variables(model: Model) -> dict[str, object]:
    target = model.target
    indices = _SharedParts[tuple[str, ...]](lambda names: (names[0], "to", names[-1]))
    registers = [_register(row, indices) for row in rows.register_rows(target)]
    return {
        "indices": rows.index_rows(target),
        "index_lists": indices.definitions(),
        "registers": registers,
        "classes": [(row._replace(members=()), row.members) for row in rows.class_rows(target)],
        "mode_classes": target.mode_classes,
    }


def _register(row: runtime.Register, indices: _SharedParts[tuple[str, ...]]) -> object:
    """A register whose name spells out its parts need not list them again."""
    if [part for _, part in row.sub_registers] != row.name.split("_"):
        return row
    name, *others = arguments(row._replace(sub_registers=()))
    shared = indices.name(tuple([index for index, _ in row.sub_registers]))
    return _call("register_tuple", [name, literal(shared), *others])


def instruction_variables(model: Model, *, infer: bool) -> dict[str, object]:
    operands = _SharedParts[runtime.Operand](lambda operand: (operand.name, operand.type))
    lists = _SharedParts[tuple[runtime.Operand, ...]](lambda own: [operand.type for operand in own[:3]])
    texts = _SharedParts[str](lambda text: _ASM_OPERAND.findall(text)[:2])
    instructions = [
        row._replace(operands=lists.name(row.operands), asm=_asm(row.asm, texts))
        for row in rows.instruction_rows(model, infer=infer)
    ]
    operand_lists = [(name, tuple(map(operands.name, own))) for name, own in lists.definitions()]
    return {
        "operand_types": rows.type_rows(model.target),
        "operands": operands.definitions(),
        "operand_lists": operand_lists,
        "texts": texts.definitions(),
        "instructions": instructions,
    }


def _asm(asm: str, texts: _SharedParts[str]) -> Any:
    rest = _MNEMONIC.sub("", asm, count=1)
    if len(rest) <= _LONGEST_INLINE_ASM:
        return asm
    return Name(f"{literal(asm.removesuffix(rest))} + {literal(texts.name(rest))}")


def encoding_variables(model: Model) -> dict[str, object]:
    fields = _SharedParts[tuple[runtime.Field, ...]](lambda own: _operands_in(own)[:3])
    layouts = _SharedParts[runtime.Layout](lambda layout: _operands_in(layout.fields)[:2])
    encodings: list[runtime.Encoding] = []
    # The rows that differ only in their mode and their bits, by what they have in common.
    alternatives: dict[runtime.Encoding, list[tuple[str | None, int, Name]]] = {}
    for encoding in model.encodings:
        row = rows.encoding_row(encoding)
        if encoding.is_default:
            encodings.append(row._replace(fields=fields.name(row.fields)))
        else:
            layout = layouts.name(runtime.Layout(row.size, row.mask, row.fields))
            common = row._replace(size=0, value=0, mask=0, fields=(), mode=None)
            alternatives.setdefault(common, []).append((row.mode, row.value, layout))
    layout_rows = [(name, each._replace(fields=fields.name(each.fields))) for name, each in layouts.definitions()]
    return {
        "field_lists": fields.definitions(),
        "layouts": layout_rows,
        "encodings": encodings,
        "alternatives": [_in_modes(common, modes) for common, modes in alternatives.items()],
    }


def _operands_in(fields: tuple[runtime.Field, ...]) -> list[str]:
    return list(dict.fromkeys([field.operand for field in fields]))


def _in_modes(common: runtime.Encoding, modes: Iterable[object]) -> Name:
    name, *others = arguments(common)
    return _call("in_modes", [name, *map(literal, modes), *others])


def _call(function: str, texts: Iterable[str]) -> Name:
    return Name(f"{function}({', '.join(texts)})")
