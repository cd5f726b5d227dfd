"""The whole model of one root."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tdgen.model.collisions import Collision, find_collisions
from tdgen.model.encodings import Encoding, read_encodings
from tdgen.model.mappings import InstrMapping, read_mappings
from tdgen.model.patterns import Selection, build_selection
from tdgen.model.tables import Enum, Table, read_enums, read_tables
from tdgen.model.target import Target, read_target
from tdgen.records import RecordSet


@dataclass(frozen=True, eq=False)
class Model:
    target: Target
    enums: Mapping[str, Enum]
    tables: Mapping[str, Table]
    mappings: Mapping[str, InstrMapping]
    encodings: tuple[Encoding, ...]
    selection: Selection

    @property
    def is_empty(self) -> bool:
        """Whether the records use none of the generic classes."""
        target = self.target
        return not (target.instructions or target.registers or target.features or self.enums or self.tables)

    @cached_property
    def collisions(self) -> tuple[Collision, ...]:
        return find_collisions(self.target, self.encodings)


def build_model(records: RecordSet) -> Model:
    target = read_target(records)
    enums = read_enums(records, target.names)
    return Model(
        target,
        enums,
        read_tables(records, target.names, enums),
        read_mappings(records, target.names),
        read_encodings(target),
        build_selection(target),
    )
