"""Rules about declarations and lets that undo one another, and numbers that do not fit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from tdgen.base.diagnostics import Diagnostic, Note
from tdgen.records import Assignment, Bits, Record, RecordSet, Unresolved, value_text
from tdgen.records.history import Body, Edit
from tdgen.records.record import Layout
from tdgen.review.grouping import grouped
from tdgen.review.lint.rules import Finding, warn
from tdgen.review.tracing import Tracer, surviving, variables, written_bits
from tdgen.review.wording import bits_named, shortened, value_label

RULES = frozenset(
    {"duplicate-field", "duplicate-let", "overlapping-bits", "overridden-let", "redundant-let", "value-too-wide"}
)
# How a conversion that failed is left in a `field`.
_FAILED_CAST = re.compile(r"!cast<(?:bit|bits<([0-9]+)>)>\((-?[0-9]+)\)")
_VALUE_WIDTH = 60
_WORD_BITS = 32
_CONVENTION = 3
"""So many lets that replace one value show that this is how the multiclass is used."""


def check(records: RecordSet, tracer: Tracer) -> Iterator[Finding]:
    bodies: dict[Body | None, None] = dict.fromkeys(template.body for template in records.classes.values())
    bodies.update(dict.fromkeys(record.bodies[0] for record in records.values()))
    for body in filter(None, bodies):
        yield from map(Finding, _conflicts(tracer.edits(body)))
    yield from _overridden_lets(records.values(), tracer)
    yield from _too_wide(records.values(), tracer)


def _conflicts(edits: Iterable[Edit]) -> Iterator[Diagnostic]:
    earlier: dict[tuple[str, str], list[Assignment]] = {}
    for edit in edits:
        if isinstance(edit, Assignment) and edit.kind != "outer let" and not edit.mode:
            others = earlier.setdefault((edit.kind, edit.field), [])
            if conflict := next(filter(None, (_conflict(other, edit) for other in reversed(others))), None):
                yield conflict
            others.append(edit)


def _conflict(first: Assignment, second: Assignment) -> Diagnostic | None:
    name = second.field
    if second.kind == "declaration":
        note, help = Note("it is first declared here", first.span), "remove one, or change the value with let"
        return warn("duplicate-field", f"'{name}' is declared twice in one body", second.span, note, help=help)
    if second.bits is None:
        rule = "redundant-let" if _are_equal(first, second) else "duplicate-let"
        note = Note("so this has no effect", first.span)
        return warn(rule, f"'{name}' is set again in the same body", second.span, note)
    shared = written_bits(first) & written_bits(second)
    if not shared or _is_background(first, second):
        return None
    # A slip in a bound overlaps at an end of a range, and never in the middle.
    ours, theirs = sorted(second.bits), sorted(first.bits or ())
    is_meant = _are_equal(first, second) or (theirs[0] < ours[0] and ours[-1] < theirs[-1] and variables(first.value))
    message = f"this sets {bits_named(shared)} of '{name}' a second time"
    note = Note("first set here", first.span)
    return warn("redundant-let" if is_meant else "overlapping-bits", message, second.span, note)


def _are_equal(first: Assignment, second: Assignment) -> bool:
    return first.bits == second.bits and value_text(first.value) == value_text(second.value)


def _is_background(first: Assignment, second: Assignment) -> bool:
    """To set a whole field, clear a range or copy a word, and then to fill in a part of that, is common and meant."""
    if first.bits is None:
        return True
    is_clear = isinstance(first.value, Bits) and not first.value.value and not variables(first.value)
    return (is_clear or len(first.bits) >= _WORD_BITS) and set(second.bits or ()) < set(first.bits)


class _Override(NamedTuple):
    """`outer` is a let around the `defm` whose body is `defm`."""

    inner: Assignment
    outer: Assignment
    defm: Body


def _overridden_lets(records: Collection[Record], tracer: Tracer) -> Iterator[Finding]:
    overrides: dict[tuple[Body, ...], list[_Override]] = {}
    losses: list[tuple[Record, _Override]] = []
    for record in records:
        bodies = record.bodies
        if len(bodies) > 1 and bodies not in overrides:
            overrides[bodies] = list(_overrides(bodies, tracer))
        losses += [(record, each) for each in overrides.get(bodies, ()) if each.inner.value != record[each.inner.field]]
    made = Counter(body for record in records for body in record.bodies) if losses else {}
    lost = Counter((each.defm, each.inner.field) for _, each in losses)
    for group in grouped(losses, lambda loss: loss[1].inner.span).values():
        is_convention = len({each.outer.span for _, each in group}) >= _CONVENTION
        for record, (inner, outer, defm) in group:
            # What every def sets, and other defms keep, is a default that has no other way to be changed.
            is_default = lost[defm, inner.field] >= made[defm] and made[record.bodies[0]] > len(group)
            rule = "redundant-let" if is_convention or is_default else "overridden-let"
            yield Finding(_overridden(rule, record, inner, outer), outer.span, record.label)


def _overrides(bodies: tuple[Body, ...], tracer: Tracer) -> Iterator[_Override]:
    own = [edit for edit in tracer.edits(bodies[0]) if isinstance(edit, Assignment) and edit.kind == "let"]
    for defm in bodies[1:] if own else ():
        for outer, inner in product((edit for edit in tracer.edits(defm) if isinstance(edit, Assignment)), own):
            collides = inner.field == outer.field and not outer.mode and written_bits(inner) & written_bits(outer)
            # Of a value that depends on arguments it is not known here whether it differs.
            if collides and inner.value != outer.value and not variables(inner.value):
                yield _Override(inner, outer, defm)


def _overridden(rule: str, record: Record, inner: Assignment, outer: Assignment) -> Diagnostic:
    lost = shortened(value_label(inner.value), _VALUE_WIDTH)
    return warn(
        rule,
        f"this let replaces the '{inner.field}' that the body of {record.label} sets",
        outer.span,
        Note(f"so the value {lost} is lost", inner.span),
        help="a let around a defm wins over the bodies of its defs, unlike a let around a def",
    )


def _too_wide(records: Iterable[Record], tracer: Tracer) -> Iterator[Finding]:
    lenient: dict[Layout, list[str]] = {}
    for record in records:
        if (layout := record._layout) not in lenient:
            lenient[layout] = [name for name, field in layout.fields.items() if field.may_stay_unresolved]
        for name in lenient[layout]:
            for bits, width, number in _failed_casts(record[name]):
                span = next(each.span for each, kept in surviving(tracer.history(record, name)) if kept & bits)
                message = f"{number} does not fit in bits<{width}>, so '{name}' of {record.label} has no value"
                notes = [Note("in this record", record.span), *record.error(message).notes]
                yield Finding(warn("value-too-wide", message, span, *notes), (span, number), record.label)


def _failed_casts(value: object) -> Iterator[tuple[int, str, str]]:
    """The bits of the value that each fills, the width that it was to have, and the number."""
    parts = [(1 << hole.offset, hole.source) for hole in value.holes] if isinstance(value, Bits) else [(1, value)]
    for bits, source in parts:
        if isinstance(source, Unresolved) and (cast := _FAILED_CAST.match(str(source))):
            yield bits, cast[1] or "1", cast[2]
