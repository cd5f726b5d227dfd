"""Types, values and records: what evaluating a `.td` file gives."""

from tdgen.records.history import Assignment, Field, Inheritance, Origin, Parameter, Template
from tdgen.records.record import Record, is_numbered, numbered_name
from tdgen.records.record_set import RecordSet
from tdgen.records.strings import Code, without_serials
from tdgen.records.text import record_label
from tdgen.records.types import BIT, DAG, INT, STRING, BitsType, ListType, RecordType, Type
from tdgen.records.values import UNSET, Bits, Dag, Hole, Unresolved, Unset, Value, value_text

__all__ = [
    "BIT",
    "DAG",
    "INT",
    "STRING",
    "UNSET",
    "Assignment",
    "Bits",
    "BitsType",
    "Code",
    "Dag",
    "Field",
    "Hole",
    "Inheritance",
    "ListType",
    "Origin",
    "Parameter",
    "Record",
    "RecordSet",
    "RecordType",
    "Template",
    "Type",
    "Unresolved",
    "Unset",
    "Value",
    "is_numbered",
    "numbered_name",
    "record_label",
    "value_text",
    "without_serials",
]
