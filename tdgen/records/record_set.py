"""The records that one root file defines."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.records.history import Template
from tdgen.records.record import Layout, Record, natural_order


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
    def _by_layout(self) -> dict[Layout, list[Record]]:
        groups: defaultdict[Layout, list[Record]] = defaultdict(list)
        for record in self.defs.values():
            groups[record._layout].append(record)
        return groups

    @cached_property
    def _by_class(self) -> dict[str, list[Record]]:
        return {}

    def of_class(self, class_name: str) -> list[Record]:
        """The defs that derive from a class, in LLVM's order: by name, with numbers by value."""
        if class_name not in self._by_class:
            groups = [group for layout, group in self._by_layout.items() if class_name in layout.type.ancestors]
            self._by_class[class_name] = sorted(chain(*groups), key=lambda record: natural_order(record.name))
        return self._by_class[class_name].copy()
