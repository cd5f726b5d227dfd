"""The records that one root file defines."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.records.history import Template
from tdgen.records.record import Record, natural_order
from tdgen.records.types import RecordType


@dataclass(frozen=True, eq=False)
class RecordSet(Mapping[str, Record]):
    """The defs of one root file, by name, in source order."""

    path: Path
    defs: Mapping[str, Record]
    classes: Mapping[str, Template]
    files: tuple[SourceFile, ...]
    """The root and every file that it includes."""
    diagnostics: tuple[Diagnostic, ...]
    """The warnings and `dump` notes of the run."""
    multiclasses: Mapping[str, Template] = dataclasses.field(default_factory=dict)
    limits: Limits = dataclasses.field(default_factory=Limits)
    _evaluator: object = None
    """What made them, for a query to go on from."""

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(self.classes)

    def __repr__(self) -> str:
        return f"<{len(self)} records of {self.path}>"

    def __getitem__(self, name: str) -> Record:
        return self.defs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.defs)

    def __len__(self) -> int:
        return len(self.defs)

    @cached_property
    def _by_type(self) -> dict[RecordType, list[Record]]:
        groups: dict[RecordType, list[Record]] = {}
        for record in self.defs.values():
            groups.setdefault(record._layout.type, []).append(record)
        return groups

    def of_class(self, class_name: str) -> list[Record]:
        """The defs that derive from a class, in LLVM's order: by name, with numbers by value."""
        found = [record for type, group in self._by_type.items() if class_name in type.ancestors for record in group]
        return sorted(found, key=lambda record: natural_order(record.name))
