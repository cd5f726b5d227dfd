"""The model of one root. Each part is built on first use, and fails alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.model.collisions import Collision, find_collisions
from tdgen.model.encodings import Encoding, read_encodings
from tdgen.model.mappings import InstrMapping, read_mappings
from tdgen.model.patterns import Selection, build_selection
from tdgen.model.tables import Enum, Table, read_enums, read_tables
from tdgen.model.target import Target, read_target
from tdgen.records import RecordSet

_T = TypeVar("_T")


def _part(build: Callable[[Model], _T]) -> cached_property[_T]:
    """A failure is kept too, so that a broken part is built once however often it is asked for."""

    @wraps(build)
    def build_once(model: Model) -> _T:
        if build.__name__ in model.failures:
            raise TdgenError(model.failures[build.__name__])
        try:
            return build(model)
        except TdgenError as failure:
            model.failures[build.__name__] = failure.diagnostics
            raise

    return cached_property(build_once)


class Model:
    """Asking for a part that cannot be built raises `TdgenError`, as does asking for one that needs it."""

    def __init__(self, records: RecordSet) -> None:
        self.records = records
        self.failures: dict[str, tuple[Diagnostic, ...]] = {}
        """Why each part that has failed so far did."""

    @_part
    def target(self) -> Target:
        return read_target(self.records)

    @_part
    def enums(self) -> Mapping[str, Enum]:
        return read_enums(self.records, self.target.names)

    @_part
    def tables(self) -> Mapping[str, Table]:
        return read_tables(self.records, self.target.names, self.enums)

    @_part
    def mappings(self) -> Mapping[str, InstrMapping]:
        return read_mappings(self.records, self.target.names)

    @_part
    def encodings(self) -> tuple[Encoding, ...]:
        return read_encodings(self.target)

    @_part
    def collisions(self) -> tuple[Collision, ...]:
        return find_collisions(self.target, self.encodings)

    @_part
    def selection(self) -> Selection:
        return build_selection(self.target)

    @property
    def is_empty(self) -> bool:
        """Whether the records use none of the generic classes."""
        target = self.target
        return not (target.instructions or target.registers or target.features or self.enums or self.tables)
