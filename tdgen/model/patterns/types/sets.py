"""Sets of value types, for all hardware modes at once.

A set is an int with one *lane* of bits for each mode, and in each lane one bit for each type, in the order of their
definitions. So most of inference is `&`, however many modes the target has.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from tdgen.model.features import DEFAULT_MODE, by_mode
from tdgen.model.target import Target
from tdgen.model.value_types import ValueType, identity, read_value_types
from tdgen.records import Record

POINTER = "iPTR"
OTHER = "OtherVT"
_LISTED = 8


class TypeSets:
    def __init__(self, target: Target) -> None:
        records = target.records
        # A def such as `PtrValueType<i64, 1>` is another name for the first type with its identity.
        types = read_value_types(records)
        self._indexes = {key: index for index, key in enumerate(types)}
        self.types = list(types.values())
        self.by_name = {type.name: type for type in self.types}

        varying = records.of_class("ValueTypeByHwMode") + records.of_class("RegClassByHwMode")
        mentioned = {mode for record in varying for mode in by_mode(record)}
        self.modes = (DEFAULT_MODE, *(mode for mode in target.modes if mode in mentioned))
        self._width = len(self.types)
        self._lane = (1 << self._width) - 1
        self._every_lane = sum(1 << self._width * lane for lane in range(len(self.modes)))

        self.anything = self._lane * self._every_lane
        self.addresses = self.where(lambda type: type.is_address)
        self._sets: dict[Record, int] = {}
        self._vectors: dict[Record, int] = {}
        self._has_choice: dict[int, bool] = {}
        self.legal = 0
        """The types that some register class holds, in any mode. An operand of no stated type is one of them."""
        for register_class in target.register_classes.values():
            for lane in self.split(self.of(register_class.record)):
                self.legal |= lane * self._every_lane

    def where(self, test: Callable[[ValueType], bool]) -> int:
        return sum([1 << index for index, type in enumerate(self.types) if test(type)]) * self._every_lane

    def lane_where(self, lane: int, test: Callable[[ValueType], bool]) -> int:
        return sum([1 << index for index in _bits(lane) if test(self.types[index])])

    def of(self, record: Record) -> int:
        """The set for a type or a register class, either of which may depend on the mode."""
        found = self._sets.get(record)
        if found is None:
            found = self._sets[record] = self._read_set(record)
        return found

    def _read_set(self, record: Record) -> int:
        if record.is_a("HwModeSelect"):
            choices = by_mode(record)
            chosen = [choices.get(mode, choices.get(DEFAULT_MODE)) for mode in self.modes]
            return self.join(self.split(self.of(choice))[lane] if choice else 0 for lane, choice in enumerate(chosen))
        if record.is_a("ValueType"):
            index = self._indexes[identity(record)]
            return self.addresses if self.types[index].name == POINTER else self._every_lane << index
        union = 0
        for type in record.get_list("RegTypes", Record):
            union |= self.of(type)
        return union

    def vectors_of(self, element: Record) -> int:
        def vectors(lane: int) -> int:
            names = {type.name for type in self.members(lane)}
            return self.lane_where(self._lane, lambda type: type.lanes is not None and type.element in names)

        if element not in self._vectors:
            self._vectors[element] = self.join(map(vectors, self.split(self.of(element))))
        return self._vectors[element]

    def split(self, types: int) -> list[int]:
        return [types >> self._width * lane & self._lane for lane in range(len(self.modes))]

    def join(self, lanes: Iterable[int]) -> int:
        return sum(lane << self._width * index for index, lane in enumerate(lanes))

    def only_in(self, mode: int) -> int:
        """Every type in one mode, and none in the others."""
        return self._lane << self._width * mode

    def everywhere(self, types: int, within: int) -> int:
        """If `within` is one mode's lane, the set that has in every mode what `types` has in that one."""
        return types if within == self.anything else max(self.split(types & within)) * self._every_lane

    def has_choice(self, types: int) -> bool:
        """Whether some mode has more than one type."""
        found = self._has_choice.get(types)
        if found is None:
            found = self._has_choice[types] = any(lane & lane - 1 for lane in self.split(types))
        return found

    def members(self, lane: int) -> Iterator[ValueType]:
        return map(self.types.__getitem__, _bits(lane))

    def text(self, types: int) -> str:
        """For messages, such as "i32 or f32" or "i32 (i64 in RV64)"."""
        texts = dict(zip(self.modes, map(self._lane_text, self.split(types)), strict=True))
        exceptions = [f"{text} in {mode}" for mode, text in texts.items() if text != texts[DEFAULT_MODE]]
        return texts[DEFAULT_MODE] + (f" ({'; '.join(exceptions)})" if exceptions else "")

    def _lane_text(self, lane: int) -> str:
        names = [type.name for type in self.members(lane)] or ["nothing"]
        if len(names) > _LISTED:
            names[_LISTED - 1 :] = [f"{len(names) - _LISTED + 1} more"]
        return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def _bits(lane: int) -> Iterator[int]:
    while lane:
        lowest = lane & -lane
        yield lowest.bit_length() - 1
        lane ^= lowest
