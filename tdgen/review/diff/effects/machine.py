"""The effects of a change on registers and their classes, and on features, processors and predicates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter

from tdgen.emit.rows import register_row
from tdgen.model.registers import Register, RegisterClass
from tdgen.model.target import Target
from tdgen.review.diff.effects.effect import Attribute, Effect, attribute_changes, compare_named
from tdgen.review.diff.effects.models import Models
from tdgen.runtime.codec.register_fields import RegisterField

_IDENTITY = attrgetter("encoding", "has_encoding", "asm_name", "alt_names", "aliases")

_Subjects = Mapping[str, tuple[Callable[[Target], Mapping[str, object]], tuple[Attribute, ...]]]

_REGISTERS: _Subjects = {
    "register": (
        lambda target: target.registers,
        (
            Attribute("asm_name", "registers"),
            Attribute("encoding", "registers"),
            Attribute("dwarf_numbers", "registers"),
            Attribute("alt_names", "registers", may_grow=True),
            Attribute("sub_registers", "registers", may_grow=True),
            Attribute("aliases", may_grow=True),
            Attribute("constant"),
            Attribute("has_encoding"),
        ),
    ),
    "register class": (
        lambda target: target.register_classes,
        (
            Attribute("members", "registers", may_grow=True),
            Attribute("types", "registers", may_grow=True),
            Attribute("sizes", "registers"),
            *map(Attribute, ("alignment", "allocatable", "copy_cost")),
        ),
    ),
    "sub-register": (
        lambda target: target.subreg_indices,
        (Attribute("size", "registers"), Attribute("offset", "registers")),
    ),
}
_FEATURES: _Subjects = {
    "feature": (
        lambda target: target.features,
        (Attribute("flag", "features"), Attribute("implies", "features", may_grow=True)),
    ),
    "processor": (
        lambda target: target.processors,
        (Attribute("features", "features", may_grow=True), Attribute("tune_features", "features", may_grow=True)),
    ),
    # An anonymous one that changes is another predicate, which shows in the instructions that have it.
    "predicate": (
        lambda target: {name: each for name, each in target.predicates.items() if not each.record.anonymous},
        (Attribute("condition", "features"),),
    ),
    "hardware mode": (lambda target: target.modes, (Attribute("condition", "features"),)),
}


def register_effects(models: Models) -> Iterator[Effect]:
    if models.matching.concerns("Register", "RegisterClass", "RegisterTuples", "SubRegIndex"):
        yield from _effects(models, "registers", _REGISTERS)
        if versions := models.read("registers", lambda side: _with_classes(side.model.target)):
            yield from _crowded_out(*versions)


def _with_classes(target: Target) -> tuple[Mapping[str, Register], Mapping[str, RegisterClass]]:
    return target.registers, target.register_classes


def _crowded_out(*versions: tuple[Mapping[str, Register], Mapping[str, RegisterClass]]) -> Iterator[Effect]:
    """The members of a class that keep their number, but that the codec now takes for another's."""
    (old, old_classes), (new, new_classes) = versions
    changed = {name for name, each in new.items() if name not in old or _IDENTITY(old[name]) != _IDENTITY(each)}
    for name, after in new_classes.items():
        before = old_classes.get(name)
        if before and (before.members != after.members or not changed.isdisjoint(after.members)):
            refused = _field(new, after).problems
            for member in _field(old, before).bits if refused else ():
                if member in refused and old[member].has_encoding and old[member].encoding == new[member].encoding:
                    detail = f"no longer encoded in {after.record.label}"
                    yield Effect("register", "changed", member, detail, category="registers")


def _field(registers: Mapping[str, Register], register_class: RegisterClass) -> RegisterField:
    return RegisterField([register_row(registers[name]) for name in register_class.members], -1)


def feature_effects(models: Models) -> Iterator[Effect]:
    if models.matching.concerns("SubtargetFeature", "Processor", "Predicate", "HwMode"):
        yield from _effects(models, "features", _FEATURES)


def _effects(models: Models, part: str, subjects: _Subjects) -> Iterator[Effect]:
    for subject in subjects:
        yield from _of_subject(models, part, subject, *subjects[subject])


def _of_subject(
    models: Models,
    part: str,
    subject: str,
    read: Callable[[Target], Mapping[str, object]],
    attributes: tuple[Attribute, ...],
) -> Iterator[Effect]:
    def compare(name: str, old: object, new: object) -> Iterator[Effect]:
        for change, category in attribute_changes(old, new, attributes, models.renames):
            attribute, _, detail = change.partition(": ")
            yield Effect(subject, "changed", name, attribute, detail, category)

    if versions := models.read(part, lambda side: read(side.model.target)):
        yield from compare_named(subject, part, versions, models.renames, compare)
