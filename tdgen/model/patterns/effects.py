"""Whether each instruction loads, stores or has other effects, inferred from its patterns where it does not say."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError
from tdgen.model.instructions import Instruction
from tdgen.model.patterns.rules import Rule
from tdgen.model.patterns.trees import defined_here


class Effects(NamedTuple):
    may_load: bool
    may_store: bool
    has_side_effects: bool


_EFFECTS: Mapping[tuple[bool, ...], Effects] = {each: Effects(*each) for each in product((False, True), repeat=3)}


def deciding_rules(rules: Iterable[Rule]) -> dict[str, Rule]:
    """The first rule whose result is one instruction alone decides for it."""
    deciding: dict[str, Rule] = {}
    for rule in rules:
        if len(rule.instructions) == 1:
            deciding.setdefault(rule.instructions[0].instruction.name, rule)
    return deciding


def effects_of(instruction: Instruction, deciding: Rule | None) -> Effects:
    # With no pattern to go by, the safe guess is that an instruction has effects that nothing models.
    properties = deciding.template.properties if deciding else ("SDNPSideEffect",)
    return _EFFECTS[
        "SDNPMayLoad" in properties if instruction.may_load is None else instruction.may_load,
        "SDNPMayStore" in properties if instruction.may_store is None else instruction.may_store,
        "SDNPSideEffect" in properties if instruction.has_side_effects is None else instruction.has_side_effects,
    ]


def verify_effects(rule: Rule, effects: Callable[[Instruction], Effects]) -> None:
    """As in LLVM, only the strongest effect is asked for: one that stores need not also say that it loads."""
    properties = rule.template.properties
    if "SDNPSideEffect" in properties:
        field, index, does = "hasSideEffects", 2, "has side effects"
    elif "SDNPMayStore" in properties:
        field, index, does = "mayStore", 1, "may store"
    elif "SDNPMayLoad" in properties:
        field, index, does = "mayLoad", 0, "may load"
    else:
        return
    emitted = [signature.instruction for signature in rule.instructions]
    if emitted and not any(effects(instruction)[index] for instruction in emitted):
        notes = [defined_here(instruction.record) for instruction in emitted if instruction.record is not rule.record]
        message = f"the pattern {does}, but no instruction in its result has {field} set"
        raise TdgenError([rule.record.error(message, *notes)])
