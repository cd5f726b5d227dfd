"""What a `ValueType` def is: its size, its lanes, and whether it is an integer or floating point.

Up to LLVM 16 a def has only a size and a number, and `llvm-tblgen` knows the rest by heart. There the name says it,
or failing that the number.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Flag, auto
from itertools import accumulate

from tdgen.model.reading import optional_record
from tdgen.records import Record, RecordSet

_VECTOR_NAME = re.compile(r"(nx)?v([0-9]{1,9})([A-Za-z]\w*)")
_SCALAR_NAME = re.compile(r"(i|f|fp|bf|ppcf)([0-9]{1,9})(_\w+)?")
_UNSPOKEN_NAMES = {"OtherVT": "Other", "FlagVT": "Glue", "MetadataVT": "Metadata", "untyped": "Untyped"}


class _Kind(Flag):
    INTEGER = auto()
    FLOAT = auto()


@dataclass(frozen=True, slots=True)
class ValueType:
    """`lanes` is None for a scalar, whose `element` is its own name."""

    name: str
    size: int
    lanes: int | None
    element: str
    is_integer: bool = False
    is_float: bool = False
    is_scalable: bool = False
    is_capability: bool = False

    @property
    def element_size(self) -> int:
        return self.size // (self.lanes or 1)

    @property
    def is_address(self) -> bool:
        return (self.is_integer and self.lanes is None) or self.is_capability


def read_value_types(records: RecordSet) -> dict[int | str, ValueType]:
    """By `identity`, in the order of their definitions. One that varies by hardware mode is not among them."""
    defs: dict[int | str, Record] = {}
    for record in sorted(records.of_class("ValueType"), key=lambda record: record.order):
        if not record.is_a("HwModeSelect"):
            defs.setdefault(identity(record), record)
    kinds = _scalar_kinds([record for record in defs.values() if "isInteger" not in record])
    return {key: _from_fields(one) if "isInteger" in one else _from_name(one, kinds) for key, one in defs.items()}


def _from_fields(record: Record) -> ValueType:
    is_vector = record.get_int("isVector", 0)
    element = optional_record(record, "ElementType") if is_vector else None
    return ValueType(
        record.name,
        record.get_int("Size", 0),
        record.get_int("nElem", 1) if is_vector else None,
        (element or record).name,
        is_integer=bool(record.get_int("isInteger", 0)),
        is_float=bool(record.get_int("isFP", 0)),
        is_scalable=bool(record.get_int("isScalable", 0)),
        is_capability=bool(record.get_int("isCheriCapability", 0)),
    )


def _from_name(record: Record, kinds: Mapping[str, _Kind]) -> ValueType:
    """`llvm-tblgen` never read `Size` then, so it can be wrong."""
    vector = _VECTOR_NAME.fullmatch(record.name)
    lanes, element = (int(vector[2]), vector[3]) if vector else (None, record.name)
    scalar = _SCALAR_NAME.fullmatch(element)
    size = int(scalar[2]) * (lanes or 1) if scalar else record.get_int("Size", 0)
    kind = _kind_in_name(element) or kinds.get(element, _Kind(0))
    is_scalable = bool(vector and vector[1])
    return ValueType(record.name, size, lanes, element, _Kind.INTEGER in kind, _Kind.FLOAT in kind, is_scalable)


def _scalar_kinds(defs: list[Record]) -> dict[str, _Kind]:
    """LLVM numbers the integers, then the floats, then the vectors, and a port puts its own types among their kind.

    One between the last integer and the first float may be either, so it passes for both.
    """
    names = [record.name for record in sorted(defs, key=lambda record: record.get_int("Value", 0))]
    names = names[: next((place for place, name in enumerate(names) if _VECTOR_NAME.fullmatch(name)), 0)]
    told = [_kind_in_name(name) for name in names]
    before, after = accumulate(told, _latest), reversed(list(accumulate(reversed(told), _latest)))
    return {name: one and one | other for name, one, other in zip(names, before, after, strict=True)}


def _latest(earlier: _Kind, later: _Kind) -> _Kind:
    return later or earlier


def _kind_in_name(name: str) -> _Kind:
    parts = _SCALAR_NAME.fullmatch(name)
    return _Kind(0) if parts is None else _Kind.INTEGER if parts[1] == "i" else _Kind.FLOAT


def identity(type: Record) -> int | str:
    """Equal for two names of one type, such as i64 and `PtrValueType<i64, 1>`. Since LLVM 22 a type has no number."""
    return type.get_int("Value") if "Value" in type else llvm_name(type)


def llvm_name(type: Record) -> str:
    """What LLVM calls a type, such as "Other" for OtherVT. An anonymous one leaves the field unresolved."""
    name = type.get("LLVMName")
    return name if isinstance(name, str) else _UNSPOKEN_NAMES.get(type.name, type.name)
