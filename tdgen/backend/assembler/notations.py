"""The notations, by the names that operand types give in defs/."""

from __future__ import annotations

from collections.abc import Mapping

from tdgen.backend.assembler.counters import Counters
from tdgen.backend.assembler.formats import Format
from tdgen.backend.assembler.images import Dim
from tdgen.backend.assembler.notation import Notation
from tdgen.backend.assembler.numbers import Branch, Count, Decimal, Flag, Hex
from tdgen.backend.assembler.sources import Register
from tdgen.backend.assembler.swizzles import Swizzle

NOTATIONS: Mapping[str, type[Notation]] = {
    "branch": Branch,
    "count": Count,
    "counters": Counters,
    "decimal": Decimal,
    "dim": Dim,
    "flag": Flag,
    "format": Format,
    "hex": Hex,
    "register": Register,
    "swizzle": Swizzle,
}
