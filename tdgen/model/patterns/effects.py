"""Whether each instruction loads, stores or has other effects, inferred from its patterns where it does not say."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError
from tdgen.model.instructions import Instruction
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.operators import property_names
from tdgen.model.patterns.rules import Rule
from tdgen.model.patterns.trees import Kind, defined_here
from tdgen.model.reading import read_each

_PROPERTIES = ("SDNPMayLoad", "SDNPMayStore", "SDNPSideEffect")


class Effects(NamedTuple):
    may_load: bool
    may_store: bool
    has_side_effects: bool


def infer_effects(rules: Iterable[Rule], context: Context) -> dict[str, Effects]:
    """The first rule whose result is one instruction alone decides for it. Raises if any rule would lose an effect."""
    sources = {rule: _effects_of(rule, context) for rule in rules if rule.instructions and not rule.priority.is_variant}
    inferred: dict[str, Effects] = {}
    for rule, source in sources.items():
        if len(rule.instructions) == 1:
            inferred.setdefault(rule.instructions[0].instruction.name, source)
    effects = {
        name: _completed(instruction, inferred.get(name)) for name, instruction in context.target.instructions.items()
    }
    read_each(sources.items(), lambda item: _verify(*item, effects))
    return effects


def _effects_of(rule: Rule, context: Context) -> Effects:
    properties: set[str] = set()
    for term in rule.source.walk():
        if term.head and term.kind is Kind.NODE:
            properties |= context.operators[term.head].properties
        elif term.head and term.kind is Kind.COMPLEX:
            properties |= property_names(term.head)
    return Effects(*[name in properties for name in _PROPERTIES])


def _completed(instruction: Instruction, inferred: Effects | None) -> Effects:
    # With no pattern to go by, the safe guess is that an instruction has effects that nothing models.
    guess = inferred or Effects(may_load=False, may_store=False, has_side_effects=True)
    declared = instruction.may_load, instruction.may_store, instruction.has_side_effects
    return Effects(*[guessed if stated is None else stated for stated, guessed in zip(declared, guess, strict=True)])


def _verify(rule: Rule, source: Effects, effects: Mapping[str, Effects]) -> None:
    """As in LLVM, only the strongest effect is asked for: one that stores need not also say that it loads."""
    if source.has_side_effects:
        field, index, does = "hasSideEffects", 2, "has side effects"
    elif source.may_store:
        field, index, does = "mayStore", 1, "may store"
    elif source.may_load:
        field, index, does = "mayLoad", 0, "may load"
    else:
        return
    emitted = [signature.instruction for signature in rule.instructions]
    if not any(effects[instruction.name][index] for instruction in emitted):
        notes = [defined_here(instruction.record) for instruction in emitted if instruction.record is not rule.record]
        message = f"the pattern {does}, but no instruction in its result has {field} set"
        raise TdgenError([rule.record.error(message, *notes)])
