"""What the definitions say of assembly text: the dialect, how operands are written, and aliases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tdgen.model.assembly.adjustments import read_adjustments
from tdgen.model.assembly.aliases import AliasReader
from tdgen.model.assembly.dialect import read_dialect, read_register_names
from tdgen.model.assembly.syntaxes import SyntaxReader
from tdgen.model.encodings import Encoding
from tdgen.model.operands import OperandList
from tdgen.model.target import Target
from tdgen.records import Record
from tdgen.runtime.rows.assembly import Adjustment, Alias, Compression, Dialect, MnemonicAlias, Syntax

_Cause = tuple[Record | None, tuple[str, ...]]
"""An operand type, or None for the instruction itself, and its hooks that nothing declares."""


class Undeclared(NamedTuple):
    """`record` is an operand type, or the first instruction with such hooks. `instructions` are held back by it."""

    record: Record
    hooks: tuple[str, ...]
    instructions: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Assembly:
    """`operands` has the types of which the instructions module does not say all. Aliases are in source order."""

    dialect: Dialect
    operands: Mapping[str, Syntax]
    register_names: Mapping[str, Mapping[str, str]]
    adjustments: Mapping[str, Sequence[Adjustment]]
    aliases: Sequence[Alias]
    mnemonic_aliases: Sequence[MnemonicAlias]
    compressions: Sequence[Compression]
    undeclared: Sequence[Undeclared]
    """Those that hold back most come first."""
    is_declared: bool
    """Whether the definitions declare anything for an assembler: a dialect, or how an operand is written."""


def read_assembly(target: Target, encodings: Sequence[Encoding]) -> Assembly:
    dialect = read_dialect(target)
    syntaxes = SyntaxReader(target)
    real = {each.name: each for each in encodings if not each.decode_only}
    adjustments = read_adjustments(target, real.values(), syntaxes, dialect)
    held: dict[_Cause, list[str]] = {}

    @cache
    def lacking(type: Record) -> list[_Cause]:
        return [(each, syntaxes.of(each).missing) for each in syntaxes.lacking(type)]

    @cache
    def holding_back(listed: OperandList, rows: tuple[Adjustment, ...]) -> list[_Cause]:
        retyped = {each.partition(":")[0] for row in rows for each in row.types}
        types = [operand.type.record for operand in listed.operands if operand.name not in retyped]
        causes = dict.fromkeys([cause for type in types for cause in lacking(type)])
        hooks = tuple([row.missing for row in rows if row.missing])
        return [*causes, (None, hooks)] if hooks else [*causes]

    for name, encoding in real.items():
        causes = holding_back(encoding.instruction.operand_list, adjustments.get(name, ()))
        for cause in () if "isCodeGenOnly" in encoding.instruction.flags else causes:
            held.setdefault(cause, []).append(name)
    reader = AliasReader(target, syntaxes, dialect)
    aliases, compressions = reader.aliases(), reader.compressions()
    operands_with_rows = syntaxes.rows()
    undeclared = [
        Undeclared(record or target.instructions[names[0]].record, hooks, tuple(names))
        for (record, hooks), names in held.items()
    ]
    return Assembly(
        dialect,
        operands_with_rows,
        read_register_names(target, [dialect.alt_name, *(row.alt_name for row in operands_with_rows.values())]),
        adjustments,
        aliases,
        reader.mnemonic_aliases(),
        compressions,
        sorted(undeclared, key=lambda each: -len(each.instructions)),
        is_declared=dialect._replace(variants=()) != Dialect() or syntaxes.any_declared,
    )
