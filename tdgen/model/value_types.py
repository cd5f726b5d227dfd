"""What a `ValueType` def is: its size, its lanes, and whether it is an integer or floating point.

Up to LLVM 16 a def has only a size and a number, and `llvm-tblgen` knows the rest by heart. There the name says it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from tdgen.model.reading import optional_record
from tdgen.records import Record

_TELLING_NAME = re.compile(r"(?:(?P<scalable>nx)?v(?P<lanes>[0-9]{1,9}))?(?P<element>(?P<kind>i|f|bf|ppcf)[0-9]+)")
_UNSPOKEN_NAMES = {"OtherVT": "Other", "FlagVT": "Glue", "MetadataVT": "Metadata", "untyped": "Untyped"}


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


def read_value_type(record: Record) -> ValueType:
    if "isInteger" not in record:
        return _from_name(record.name, record.get_int("Size", 0))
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


def _from_name(name: str, size: int) -> ValueType:
    parts = _TELLING_NAME.fullmatch(name)
    if parts is None:
        return ValueType(name, size, None, name)
    lanes, is_integer = int(parts["lanes"]) if parts["lanes"] else None, parts["kind"] == "i"
    return ValueType(name, size, lanes, parts["element"], is_integer, not is_integer, bool(parts["scalable"]))


def identity(type: Record) -> int | str:
    """Equal for two names of one type, such as i64 and `PtrValueType<i64, 1>`. Since LLVM 22 a type has no number."""
    return type.get_int("Value") if "Value" in type else llvm_name(type)


def llvm_name(type: Record) -> str:
    """What LLVM calls a type, such as "Other" for OtherVT. An anonymous one leaves the field unresolved."""
    name = type.get("LLVMName")
    return name if isinstance(name, str) else _UNSPOKEN_NAMES.get(type.name, type.name)
