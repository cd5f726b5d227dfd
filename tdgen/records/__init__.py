"""Types, values and records: what evaluating a `.td` file gives."""

from tdgen.records.record import Field, Origin, Record, RecordSet
from tdgen.records.text import value_text
from tdgen.records.types import BIT, DAG, INT, STRING, BitsType, ListType, RecordType, Type
from tdgen.records.values import UNSET, Bits, Code, Dag, Hole, Unresolved, Unset, Value

__all__ = [
    "BIT",
    "DAG",
    "INT",
    "STRING",
    "UNSET",
    "Bits",
    "BitsType",
    "Code",
    "Dag",
    "Field",
    "Hole",
    "ListType",
    "Origin",
    "Record",
    "RecordSet",
    "RecordType",
    "Type",
    "Unresolved",
    "Unset",
    "Value",
    "value_text",
]
