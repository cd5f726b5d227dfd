"""The notations, by the names that operand types give in defs/."""

from __future__ import annotations

from collections.abc import Mapping

from tdgen.backend.assembler.notations.calls import Message, Set, StateField
from tdgen.backend.assembler.notations.choices import BitList, Choice, Dim, Lanes
from tdgen.backend.assembler.notations.counters import Counters
from tdgen.backend.assembler.notations.formats import Format
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.notations.numbers import Bits, Branch, Count, Decimal, Flag, Hex
from tdgen.backend.assembler.notations.qualifiers import Channel, Elsewhere, Enabled, Qualified, SourceModifiers
from tdgen.backend.assembler.notations.sources import Literal, Register
from tdgen.backend.assembler.notations.swizzles import Swizzle

NOTATIONS: Mapping[str, type[Notation]] = {
    "attribute": Decimal,
    "bit_list": BitList,
    "bits": Bits,
    "branch": Branch,
    "choice": Choice,
    "count": Count,
    "counters": Counters,
    "decimal": Decimal,
    "dim": Dim,
    "flag": Flag,
    "format": Format,
    "hex": Hex,
    "hwreg": StateField,
    "lanes": Lanes,
    "literal": Literal,
    "register": Register,
    "sendmsg": Message,
    "set": Set,
    "swizzle": Swizzle,
}

QUALIFIERS: Mapping[str, type[Qualified]] = {
    "channel": Channel,
    "elsewhere": Elsewhere,
    "enabled": Enabled,
    "source_modifiers": SourceModifiers,
}
