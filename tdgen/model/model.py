"""The model of one root. Each part is built on first use, and fails alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

from tdgen.base.diagnostics import Diagnostic, warning
from tdgen.model.assembly import Assembly, read_assembly
from tdgen.model.collisions import Collision, find_collisions
from tdgen.model.encodings import Encoding, read_encodings, size_warnings, stray_warnings
from tdgen.model.instructions import flag_warnings
from tdgen.model.mappings import InstrMapping, read_mappings
from tdgen.model.parts import part
from tdgen.model.patterns import Patterns, Selection
from tdgen.model.reading import is_generic
from tdgen.model.tables import Enum, Table, read_enums, read_tables
from tdgen.model.target import Target
from tdgen.records import RecordSet

_MAKE_ROWS = ("SubtargetFeature", "GenericTable", "GenericEnum", "SearchableTable", "Register", "Instruction")


class Model:
    """Asking for a part that cannot be built raises `TdgenError`, as does asking for one that needs it."""

    def __init__(self, records: RecordSet) -> None:
        self.records = records
        self.target = Target(records)
        self.failures = self.target.failures
        """Why each part that has failed so far did, those of `target` too."""

    @part
    def enums(self) -> Mapping[str, Enum]:
        return read_enums(self.records, self.target.names)

    @part
    def tables(self) -> Mapping[str, Table]:
        return read_tables(self.records, self.target.names, self.enums)

    @part
    def mappings(self) -> Mapping[str, InstrMapping]:
        return read_mappings(self.records, self.target.names)

    @part
    def encodings(self) -> tuple[Encoding, ...]:
        return read_encodings(self.target)

    @part
    def collisions(self) -> tuple[Collision, ...]:
        return find_collisions(self.target, self.encodings)

    @part
    def patterns(self) -> Patterns:
        """For the rules of some patterns, without the cost of the others."""
        return Patterns(self.target)

    @part
    def assembly(self) -> Assembly:
        return read_assembly(self.target, self.encodings)

    @part
    def selection(self) -> Selection:
        return self.patterns.selection()

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """Those of the parts that have been built."""
        of_flags = flag_warnings(self.target.instructions.values()) if "instructions" in vars(self.target) else ()
        encodings = self.encodings if "encodings" in vars(self) else ()
        return (
            *self._first(of_flags),
            *self._first(size_warnings(encodings)),
            *self._first(stray_warnings(encodings)),
            *(self.selection.warnings if "selection" in vars(self) else ()),
        )

    def _first(self, warnings: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
        """One mistake in a class is one in each of its instructions."""
        limits = self.records.limits
        for place, each in enumerate(islice(warnings, limits.errors + 1)):
            yield each if place < limits.errors else warning("more like these are left out; see --limit errors", None)

    @cached_property
    def is_empty(self) -> bool:
        """Whether the records use none of the generic classes. No part is built to tell."""
        return not any(is_generic(record, name) for name in _MAKE_ROWS for record in self.records.of_class(name))
