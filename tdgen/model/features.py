"""Features, processors, predicates and hardware modes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tdgen.base.diagnostics import Note, TdgenError
from tdgen.model.names import Names
from tdgen.model.reading import Allowance, by_name, check_depth, generic_defs, read_each, refuse
from tdgen.records import Dag, Record, RecordSet, Value
from tdgen.records.text import short_text
from tdgen.runtime.rows.features import Condition

__all__ = ["DEFAULT_MODE", "Condition", "Feature", "HwMode", "Predicate", "Processor", "by_mode"]

DEFAULT_MODE = "DefaultMode"


class Feature(NamedTuple):
    """`flag` is what users call it, as in `+mul`."""

    name: str
    record: Record
    flag: str
    implies: tuple[str, ...]
    description: str


class Processor(NamedTuple):
    name: str
    record: Record
    features: tuple[str, ...]
    tune_features: tuple[str, ...]


class Predicate(NamedTuple):
    """`condition` is None where only `code` says when it holds, so that a hook must."""

    name: str
    record: Record
    code: str
    condition: Condition | None
    description: str


class HwMode(NamedTuple):
    """`condition` is None where one of its predicates needs a hook, or it names a feature that nothing defines."""

    name: str
    record: Record
    condition: Condition | None
    predicates: tuple[Predicate, ...]


def by_mode(record: Record) -> dict[str, Record]:
    """What a record such as a `ValueTypeByHwMode` stands for in each mode. Any other stands for itself."""
    if not record.is_a("HwModeSelect"):
        return {DEFAULT_MODE: record}
    modes, objects = record.get_list("Modes", Record), record.get_list("Objects", Record)
    if len(modes) != len(objects):
        refuse(record, f"'{record.label}' has {len(modes)} modes but {len(objects)} objects", field="Objects")
    return {Names().of(mode): item for mode, item in zip(modes, objects, strict=True)}


def read_features(records: RecordSet, names: Names) -> dict[str, Feature]:
    size = Allowance(records.limits, "output_size")

    def read(record: Record) -> Feature:
        implies = size.spend_on(names.listed(record, "Implies"), record)
        return Feature(names.of(record), record, record.get_str("Name", ""), implies, record.get_str("Desc", ""))

    return by_name(read_each(generic_defs(records, "SubtargetFeature"), read, records.limits))


def read_processors(records: RecordSet, names: Names) -> dict[str, Processor]:
    seen: dict[str, Record] = {}
    size = Allowance(records.limits, "output_size")

    def read(record: Record) -> Processor:
        name = record.get_str("Name")
        first = seen.setdefault(name, record)
        if first is not record:
            raise TdgenError([record.error(f"processor '{name}' is defined twice", Note("also here", first.span))])
        own, tuning = names.listed(record, "Features"), names.listed_if(record, "TuneFeatures", "SubtargetFeature")
        return Processor(name, record, size.spend_on(own, record), size.spend_on(tuning, record))

    return by_name(read_each(generic_defs(records, "Processor"), read, records.limits))


def read_predicates(records: RecordSet, names: Names) -> dict[str, Predicate]:
    conditions = _Conditions(names, Allowance(records.limits, "output_size"))

    def read(record: Record) -> Predicate:
        code, description = record.get_str("CondString", ""), record.get_str("PredicateName", "")
        return Predicate(names.of(record), record, code, conditions.declared(record), description)

    return by_name(read_each(generic_defs(records, "Predicate"), read, records.limits))


def predicates_of(record: Record, predicates: Mapping[str, Predicate], names: Names) -> tuple[Predicate, ...]:
    """The record's `Predicates`, each once."""
    wanted = dict.fromkeys(names.listed(record, "Predicates"))
    for name in wanted:
        if name not in predicates:
            refuse(record, f"'{name}' in the predicates of '{record.label}' is not a Predicate", field="Predicates")
    return tuple([predicates[name] for name in wanted])


def read_modes(
    records: RecordSet, names: Names, features: Mapping[str, Feature], predicates: Mapping[str, Predicate]
) -> dict[str, HwMode]:
    flags = {feature.flag: feature.name for feature in features.values()}

    def read(record: Record) -> HwMode:
        own = predicates_of(record, predicates, names)
        # Up to LLVM 21 a mode also lists its features, as "+a,-b".
        changes = [change.strip() for change in record.get_str("Features", "").split(",") if change.strip()]
        terms: list[Condition | None] = [predicate.condition for predicate in own]
        if changes and all(change[1:] in flags for change in changes):
            terms = [("not", flags[change[1:]]) if change[0] == "-" else flags[change[1:]] for change in changes]
        elif changes and not own:
            terms = [None]
        declared = [term for term in terms if term is not None]
        return HwMode(names.of(record), record, _combine("all_of", declared) if declared == terms else None, own)

    modes = [mode for mode in generic_defs(records, "HwMode") if mode.name != DEFAULT_MODE]
    return by_name(read_each(modes, read, records.limits))


class _Conditions:
    """Through a defvar one dag can stand in a great many places, so each is read once for each depth."""

    def __init__(self, names: Names, size: Allowance) -> None:
        self._names = names
        self._size = size
        self._known: dict[tuple[int, int], tuple[Condition, int]] = {}

    def declared(self, record: Record) -> Condition | None:
        if not record.get_int("AssemblerMatcherPredicate", 0):
            return None
        if "AssemblerCondString" in record:  # Up to LLVM 10: "FeatureA,!FeatureB".
            terms = [term.strip() for term in record.get_str("AssemblerCondString").split(",") if term.strip()]
            return _combine("all_of", [("not", term[1:]) if term[0] == "!" else term for term in terms])
        condition, length = self._term(record.get_dag("AssemblerCondDag"), record, 0)
        self._size.spend(length, record)
        return condition

    def _term(self, value: Value, predicate: Record, depth: int) -> tuple[Condition, int]:
        """A condition, and about how many characters it takes."""
        if (id(value), depth) not in self._known:
            self._known[id(value), depth] = self._read(value, predicate, depth)
        return self._known[id(value), depth]

    def _read(self, value: Value, predicate: Record, depth: int) -> tuple[Condition, int]:
        check_depth(depth, predicate, "AssemblerCondDag")
        if isinstance(value, Record) and value.is_a("SubtargetFeature"):
            return (name := self._names.of(value)), len(f'"{name}", ')
        if isinstance(value, Dag) and isinstance(value.operator, Record):
            operator, read = value.operator.name, [self._term(arg, predicate, depth + 1) for arg in value.args]
            terms, length = [term for term, _ in read], len(f'("{operator}"), ') + sum(size for _, size in read)
            if operator in ("all_of", "any_of"):
                return _combine(operator, terms), length
            if operator == "not" and len(terms) == 1:
                return ("not", terms[0]), length
        refuse(
            predicate,
            f"'{short_text(value, 100)}' cannot be part of the condition of '{predicate.label}'",
            help="write a SubtargetFeature, (all_of ...), (any_of ...) or (not X)",
        )


def _combine(operator: str, terms: list[Condition]) -> Condition:
    return terms[0] if len(terms) == 1 else (operator, *terms)
