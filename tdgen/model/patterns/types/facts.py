"""What single records say about the type of a value, each with its reason."""

from __future__ import annotations

from typing import NamedTuple

from tdgen.model.patterns.trees import PatternError, defined_here
from tdgen.model.patterns.types.sets import OTHER, POINTER, TypeSets
from tdgen.model.reading import optional_record
from tdgen.model.target import Target
from tdgen.records import Record

# Leaves that say nothing of their type.
_UNTYPED_LEAVES = ("node", "srcvalue", "zero_reg", "undef_tied_input", "immAllOnesV", "immAllZerosV")


class Fact(NamedTuple):
    """A value has one of `types`, which `what` may put in words. `why` is a clause about `record`."""

    types: int
    stated: bool
    """Whether the types were spelt out. A value with only facts such as "an integer" must have a legal type."""
    pointer: bool = False
    what: str | None = None
    why: str = ""
    record: Record | None = None

    def because(self, why: str, record: Record | None) -> Fact:
        return tuple.__new__(Fact, (*self[:4], why, record))


class Facts:
    def __init__(self, target: Target, sets: TypeSets) -> None:
        self._target, self._sets = target, sets
        self.integer = Fact(sets.where(lambda type: type.is_integer), False, what="an integer")
        self.float = Fact(sets.where(lambda type: type.is_float), False, what="floating point")
        self.vector = Fact(sets.where(lambda type: type.lanes is not None), False, what="a vector")
        self.pointer = Fact(sets.addresses, False, pointer=True, what="an address")
        self.number = self.integer.because("it is a whole number", None)
        self.not_data = Fact(sets.where(lambda type: type.name == OTHER), True)
        self._wildcards = {
            POINTER: self.pointer,
            "pAny": self.pointer,
            "iPTRAny": self.pointer,
            "cPTR": self.pointer,
            "iAny": self.integer,
            "fAny": self.float,
            "vAny": self.vector,
            "Any": Fact(sets.anything, False, what="of any type"),
        }
        self._types: dict[Record, Fact] = {}
        self._casts: dict[Record, Fact] = {}
        self._leaves: dict[tuple[Record, bool], Fact | None] = {}

    def may_be_address(self, fact: Fact | None) -> bool:
        return bool(fact and fact.types & self.pointer.types)

    def of_type(self, type: Record) -> Fact:
        found = self._types.get(type)
        if found is None:
            found = self._types[type] = self._wildcards.get(type.name) or Fact(self._sets.of(type), True)
        return found

    def of_cast(self, type: Record) -> Fact:
        if type not in self._casts:
            self._casts[type] = self.of_type(type).because(f"it is written as {type.label}", None)
        return self._casts[type]

    def of_operand(self, operand: Record) -> Fact | None:
        """For the type of an instruction's operand."""
        if operand.is_a("Operand"):
            return self.of_type(operand.get_record("Type"))
        if operand.is_a("RegisterClass") or operand.is_a("RegClassByHwMode"):
            return Fact(self._sets.of(operand), True)
        if operand.is_a("PointerLikeRegClass"):
            return self.pointer
        inner = optional_record(operand, "RegClass")
        return self.of_operand(inner) if inner else None

    def of_register(self, name: str) -> Fact | None:
        types = 0
        for register_class in self._target.register_classes.values():
            if name in register_class.members:
                types |= self._sets.of(register_class.record)
        return Fact(types, True) if types else None

    def of_leaf(self, leaf: Record, named: bool) -> Fact | None:
        key = leaf, named
        if key not in self._leaves:
            self._leaves[key] = self._read_leaf(leaf, named)
        return self._leaves[key]

    def _read_leaf(self, leaf: Record, named: bool) -> Fact | None:
        if leaf.is_a("ValueType") and named:
            return self.of_cast(leaf)
        if leaf.is_a("ValueType") or leaf.is_a("CondCode"):
            return self.not_data.because(f"{leaf.name} without a $name is not a value", None)
        if leaf.name in _UNTYPED_LEAVES or leaf.is_a("SubRegIndex") or (is_register_class(leaf) and not named):
            return None
        if leaf.is_a("ComplexPattern"):
            fact: Fact | None = self.of_type(leaf.get_record("Ty"))
        elif leaf.is_a("Register"):
            fact = self.of_register(self._target.names.of(leaf))
        elif is_register_class(leaf) or leaf.is_a("Operand"):
            fact = self.of_operand(leaf)
        else:
            raise PatternError(f"'{leaf.label}' cannot be a leaf of a pattern", defined_here(leaf))
        return fact and fact.because(f"that is the type of '{leaf.label}'", leaf)


def is_register_class(record: Record) -> bool:
    """Whether it stands for any register of a class."""
    return any(map(record.is_a, ("RegisterClass", "RegisterOperand", "RegClassByHwMode", "PointerLikeRegClass")))
