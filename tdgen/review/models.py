"""The model of a root, part by part: a review goes on with the parts that can be built."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.model.encodings import Encoding, read_encodings
from tdgen.model.mappings import InstrMapping, read_mappings
from tdgen.model.patterns import Selection, build_selection
from tdgen.model.tables import Enum, Table, read_enums, read_tables
from tdgen.model.target import Target, read_target
from tdgen.records import RecordSet

_T = TypeVar("_T")


class PartialModel:
    """Each part is built on first use. One that cannot be is None, and `failures` says why."""

    def __init__(self, records: RecordSet) -> None:
        self.records = records
        self.failures: dict[str, tuple[Diagnostic, ...]] = {}

    @cached_property
    def target(self) -> Target | None:
        return self._attempt("instructions", lambda: read_target(self.records))

    @cached_property
    def encodings(self) -> tuple[Encoding, ...] | None:
        return self._from_target("encodings", read_encodings)

    @cached_property
    def selection(self) -> Selection | None:
        return self._from_target("patterns", build_selection)

    @cached_property
    def enums(self) -> Mapping[str, Enum] | None:
        return self._from_target("enums", lambda target: read_enums(self.records, target.names))

    @cached_property
    def tables(self) -> Mapping[str, Table] | None:
        if (enums := self.enums) is None:
            return None
        return self._from_target("tables", lambda target: read_tables(self.records, target.names, enums))

    @cached_property
    def mappings(self) -> Mapping[str, InstrMapping] | None:
        return self._from_target("mappings", lambda target: read_mappings(self.records, target.names))

    def warnings(self, consequence: str) -> list[Diagnostic]:
        """One for each part that failed, from the first of its errors."""
        warnings = []
        for part, (first, *_) in self.failures.items():
            message = f"the {part} cannot be read, so they are not {consequence}: {first.message}"
            warnings.append(Diagnostic(Severity.WARNING, message, first.span, first.notes, first.help))
        return warnings

    def _from_target(self, part: str, read: Callable[[Target], _T]) -> _T | None:
        target = self.target
        return None if target is None else self._attempt(part, lambda: read(target))

    def _attempt(self, part: str, read: Callable[[], _T]) -> _T | None:
        try:
            return read()
        except TdgenError as failure:
            self.failures[part] = failure.diagnostics
            return None
