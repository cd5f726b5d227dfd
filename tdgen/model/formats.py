"""The format of an encoding: the classes that say where its operands go."""

from __future__ import annotations

from functools import cache

from tdgen.model.inst_field import variable_of
from tdgen.records import Bits, Record, RecordSet


class Formats:
    """An edit to a format moves the fields of all that have it, and of no others that happen to look the same."""

    def __init__(self, records: RecordSet) -> None:
        self._classes = records.classes
        self._places = {name: place for place, name in enumerate(records.classes)}
        self._placed_by = cache(self._fields_in_inst)
        self._known: dict[object, tuple[int, ...]] = {}

    def of(self, record: Record) -> tuple[int, ...]:
        """Each class as its place in the source, the last first, which renaming it does not change."""
        inst = record["Inst"]
        holes = inst.holes if isinstance(inst, Bits) else ()
        key = (record.parents, holes)
        found = self._known.get(key)
        if found is None:
            operands = set(map(variable_of, holes))
            placing = (name for name in record.classes if operands and not operands.isdisjoint(self._placed_by(name)))
            found = self._known[key] = tuple(sorted(map(self._places.__getitem__, placing), reverse=True))
        return found

    def _fields_in_inst(self, class_name: str) -> frozenset[str]:
        body = self._classes[class_name].body
        return body.variables_in("Inst") if body else frozenset()
