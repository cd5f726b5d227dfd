"""A generated package, as one GPU sees it."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import ModuleType, SimpleNamespace
from typing import Any

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.wording import one_of
from tdgen.runtime import Codec, Encoding, Instruction, enabled_features

Row = Any
"""A row of a searchable table. Its type is generated along with the table."""

# What older tables mean, which lack these columns and tables. Any other table that they lack has no rows.
_LATER_TABLES = {"FreeReads": [SimpleNamespace(Register="EXEC", OnlyImplied=True)]}
_LATER_COLUMNS = {"Shown": False, "SignBit": 0, "Most": 0, "Group": "", "FloatBits": 0}


def own_package() -> ModuleType:
    return importlib.import_module("tdgen.generated.gcn")


def package_of(gpu: str) -> ModuleType:
    """Of tdgen's own packages, the one that describes a GPU, or else GCN's."""
    evergreen = importlib.import_module("tdgen.generated.r600")
    return evergreen if gpu in evergreen.features.PROCESSORS else own_package()


class Gpu:
    def __init__(self, package: ModuleType | None, name: str, changes: Iterable[str] = ()) -> None:
        self.package = package or own_package()
        self.name = name
        processors = self.package.features.PROCESSORS
        if name not in processors:
            raise TdgenError([error(f"unknown GPU '{name}'", None, help=f"choose {one_of(processors or ['none'])}")])
        try:
            self.features = enabled_features(self.package, name, changes)
        except ValueError as failure:
            raise TdgenError([error(str(failure), None)]) from None
        predicates = self.package.features.PREDICATES.values()
        self._failing = {predicate.name for predicate in predicates if predicate.holds(self.features) is False}
        self.tables = self.package.tables
        self.instructions: Mapping[str, Instruction] = self.package.instructions.INSTRUCTIONS
        self.generation = self._only_row("Generations", "generation")
        self.wave = self._only_row("WaveSizes", "wave size")

    def rows(self, table: str) -> list[Row]:
        """The rows of a table that count on this GPU."""
        rows = self.tables.TABLES.get(table, _LATER_TABLES.get(table, ()))
        return [row for row in rows if getattr(row, "Requires", None) not in self._failing]

    def choices(self, group: str) -> list[Row]:
        """The named values of a group, by value. Of those for one value, the one that prints is last."""
        return self._choices.get(group, [])

    def syntax(self, operand_type: str) -> Row:
        """How an operand type is written, or None if the tables do not say."""
        row = self.tables.operand_syntax(operand_type)
        return row and SimpleNamespace(**_LATER_COLUMNS | row._asdict())

    @staticmethod
    def amended(syntax: Row, **changes: object) -> Row:
        return SimpleNamespace(**vars(syntax) | changes)

    @cached_property
    def _choices(self) -> dict[str, list[Row]]:
        groups: dict[str, list[Row]] = {}
        for row in sorted(self.rows("Choices"), key=lambda row: (row.Value, row.Keyword, row.Text)):
            groups.setdefault(row.Group, []).append(row)
        return groups

    def bus_limit(self, name: str) -> int:
        return int(self.bus_rules[name].Limit if name in self.bus_rules else 0) or int(self.generation.ConstantBusLimit)

    @cached_property
    def bus_rules(self) -> dict[str, Row]:
        return {row.Instruction: row for row in self.rows("BusRules")}

    def has(self, name: str) -> bool:
        return name in self.encodings and self._failing.isdisjoint(self.instructions[name].predicates)

    @cached_property
    def encodings(self) -> Mapping[str, Encoding]:
        return {name: encoding for name in self.instructions if (encoding := self.codec.encoding(name))}

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.package, self.features)

    @cached_property
    def word_size(self) -> int:
        """The size of the shortest instructions, of which all sizes are multiples."""
        return min(encoding.size for encoding in self.encodings.values())

    def _only_row(self, table: str, what: str) -> Row:
        if table not in self.tables.TABLES:
            raise TdgenError([error(f"the tables do not describe a GCN or RDNA GPU: they have no '{table}'", None)])
        rows = self.rows(table)
        if len(rows) != 1:
            raise TdgenError([error(f"with these features, {self.name} has {len(rows)} {what}s and not one", None)])
        return rows[0]
