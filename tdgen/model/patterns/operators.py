"""SDNodes and intrinsics: their properties, and what their profiles say about types."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from tdgen.model.patterns.types.facts import Fact, Facts
from tdgen.model.patterns.types.relations import RELATIONS, Relation
from tdgen.model.patterns.types.sets import TypeSets
from tdgen.model.reading import refuse
from tdgen.records import Record, RecordSet

_LIMITED_MEMORY = {
    "IntrArgMemOnly",
    "IntrInaccessibleMemOnly",
    "IntrInaccessibleMemOrArgMemOnly",
    "IntrRead",
    "IntrWrite",
}


class Link(NamedTuple):
    """A relation between two positions. If `names_type`, the first is a type's name and stands for that type."""

    relation: Relation
    first: int
    second: int
    names_type: bool


@dataclass(frozen=True, slots=True, eq=False)
class Operator:
    """Positions count the results, then the operands. `operands` is None where there can be any number."""

    record: Record
    opcode: str
    results: int
    operands: int | None
    properties: frozenset[str]
    """Names of `SDNodeProperty` defs. An intrinsic's attributes are put in these terms too."""
    facts: tuple[tuple[int, Fact], ...]
    same: tuple[tuple[int, int], ...] = ()
    links: tuple[Link, ...] = ()
    positions: int = 0
    """How many positions the constraints need."""
    is_intrinsic: bool = False
    immediates: tuple[int, ...] = ()


class Operators(dict[Record, Operator]):
    """Reads an operator when it is first looked up: a target uses few of LLVM's thousands of intrinsics."""

    def __init__(self, facts: Facts, sets: TypeSets, records: RecordSet) -> None:
        self._facts, self._sets = facts, sets
        # Up to LLVM 10 an attribute counts the arguments from 0. Then came `ArgIndex`, where 0 is the result.
        self._first_argument = int("ArgIndex" in records.classes)

    def __missing__(self, record: Record) -> Operator:
        operator = self[record] = self._read_intrinsic(record) if record.is_a("Intrinsic") else self._read_node(record)
        return operator

    def _read_node(self, node: Record) -> Operator:
        profile = node.get_record("TypeProfile")
        results, operands = profile.get_int("NumResults"), profile.get_int("NumOperands")
        facts, same, links, positions = [], [], [], [results - 1]
        for constraint in profile.get_list("Constraints", Record):
            position = constraint.get_int("OperandNum")
            positions.append(position)
            related = next(filter(constraint.is_a, RELATIONS), None)
            if related:
                positions.append(constraint.get_int(RELATIONS[related].other_field))
                links.append(Link(RELATIONS[related], position, positions[-1], related == "SDTCisVTSmallerThanOp"))
            elif constraint.is_a("SDTCisSameAs"):
                positions.append(constraint.get_int("OtherOperandNum"))
                same.append((position, positions[-1]))
            else:
                why = f"'{node.label}' asks that of {position_text(position, results)}"
                facts.append((position, self._fact(constraint).because(why, node)))
        if results < 0 or min(positions[1:], default=0) < 0:
            refuse(profile, f"the profile of '{node.label}' has a negative position or number of results")
        return Operator(
            node,
            node.get_str("Opcode"),
            results,
            operands if operands >= 0 else None,
            frozenset(property_names(node)),
            tuple(facts),
            tuple(same),
            tuple(links),
            positions=max(positions) + 1,
        )

    def _fact(self, constraint: Record) -> Fact:
        facts = self._facts
        if constraint.is_a("SDTCisVT"):
            return facts.of_type(constraint.get_record("VT"))
        if constraint.is_a("SDTCVecEltisVT"):
            return Fact(self._sets.vectors_of(constraint.get_record("VT")), False)
        simple = {"SDTCisInt": facts.integer, "SDTCisFP": facts.float, "SDTCisVec": facts.vector}
        for class_name, fact in (simple | {"SDTCisPtrTy": facts.pointer}).items():
            if constraint.is_a(class_name):
                return fact
        refuse(constraint, f"'{constraint.classes[-1]}' is not a type constraint that tdgen knows")

    def _read_intrinsic(self, intrinsic: Record) -> Operator:
        results, arguments = intrinsic.get_list("RetTypes", Record), intrinsic.get_list("ParamTypes", Record)
        attributes = intrinsic.get_list("IntrProperties", Record, ())
        facts = []
        label = intrinsic.label
        for position, type in enumerate(_resolved(intrinsic, results + arguments)):
            why = f"'{label}' asks that of {position_text(position, len(results))}"
            facts.append((position, self._facts.of_type(type.get_record("VT")).because(why, intrinsic)))
        said = {name for item in attributes for name in (item.name, *item.parents)}
        properties = property_names(intrinsic) | _implied_properties(said, bool(results))
        immediates = [item.get_int("ArgNo") for item in attributes if item.is_a("ImmArg")]
        return Operator(
            intrinsic,
            intrinsic.get_str("LLVMName", "") or "llvm." + intrinsic.name.removeprefix("int_").replace("_", "."),
            len(results),
            len(arguments),
            frozenset(properties),
            tuple(facts),
            is_intrinsic=True,
            immediates=tuple(sorted(number - self._first_argument for number in immediates)),
        )


def property_names(record: Record) -> set[str]:
    return {item.name for item in record.get_list("Properties", Record, ())}


def position_text(position: int, results: int) -> str:
    if position >= results:
        return f"operand {position - results}"
    return "its result" if results == 1 else f"result {position}"


def _resolved(intrinsic: Record, signature: tuple[Record, ...]) -> list[Record]:
    """Each `LLVMMatchType` replaced by the overloaded type that it refers to, whose constraint it shares."""
    overloaded = [type for type in signature if type.get_int("isAny", 0)]
    numbers = [type.get_int("Number") if type.is_a("LLVMMatchType") else None for type in signature]
    for number in numbers:
        if number is not None and not 0 <= number < len(overloaded):
            refuse(intrinsic, f"'{intrinsic.label}' has no overloaded type number {number} to match")
    return [type if number is None else overloaded[number] for type, number in zip(signature, numbers, strict=True)]


def _implied_properties(attributes: set[str], has_results: bool) -> set[str]:
    reads = not attributes & {"IntrNoMem", "IntrWriteMem"}
    writes = not attributes & {"IntrNoMem", "IntrReadMem"}
    effects = "IntrHasSideEffects" in attributes or (reads and writes and not attributes & _LIMITED_MEMORY)
    implied = {
        "SDNPMayLoad": reads,
        "SDNPMayStore": writes,
        "SDNPSideEffect": effects,
        "SDNPHasChain": reads or writes or effects or not has_results,
        "SDNPCommutative": "Commutative" in attributes,
    }
    return {name for name, holds in implied.items() if holds}
