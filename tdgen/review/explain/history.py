"""The statements that made a record, and those that gave a field its value."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.base.source import Span
from tdgen.base.wording import one_line
from tdgen.records import UNSET, Assignment, Inheritance, Origin, Record, Value, without_serials
from tdgen.review.explain.layout import columns
from tdgen.review.tracing import EVERY_BIT, Source, Tracer, surviving, variables, written_bits
from tdgen.review.wording import bit_ranges, bits_named, is_instance, place, shortened, value_label

_VALUE_WIDTH = 60
_ARGUMENT_WIDTH = 40
_MOST_SOURCES = 16
_FEW_FIELDS = 16


def origin_chain(record: Record) -> list[str]:
    """From the outermost statement in to the `def`."""
    steps = [(_origin_text(origin), origin.span) for origin in reversed(record.origins)]
    steps.append((_def_text(record), record.span))
    lines = [record.label]
    for depth, (text, span) in enumerate(steps):
        lines.append(f"  {'  ' * depth}{text}  ({place(span)})")
    return lines


def _def_text(record: Record) -> str:
    if is_instance(record):
        return f"{record.parents[0]}<...> in a value"
    parents = [_as_written(edit.span) for edit in record.bodies[0].history() if isinstance(edit, Inheritance)]
    return ("def" if record.anonymous else f"def {record.label}") + (f" : {', '.join(parents)}" if parents else "")


def _as_written(span: Span) -> str:
    return shortened(" ".join(span.text.split()), _VALUE_WIDTH)


def _origin_text(origin: Origin) -> str:
    (name, value), *arguments = origin.arguments
    if origin.kind == "foreach":
        return f"foreach {name} = {_brief(value, _ARGUMENT_WIDTH)}"
    listed = ", ".join(f"{name} = {_brief(value, _ARGUMENT_WIDTH)}" for name, value in arguments)
    named = "" if isinstance(value, str) and without_serials(value, "") == "" else f" {value}"
    return f"defm{named} : {origin.name}" + (f"<{listed}>" if listed else "")


def _brief(value: Value, width: int) -> str:
    text = value_label(value)
    for variable in sorted(variables(value), key=len, reverse=True):
        text = text.replace(variable, variable.rpartition(":")[2])
    return shortened(one_line(text), width)


def set_fields(record: Record, tracer: Tracer) -> list[str]:
    """The fields, each with the place that last set it. Of many, those at a class's constant default are left out."""
    rows = []
    for field, value in record.items():
        *earlier, last = tracer.history(record, field)
        if len(record.fields) <= _FEW_FIELDS or earlier or last.owner is None or variables(last.value):
            rows.append((field, f"= {_brief(value, _VALUE_WIDTH)}", place(last.span)))
    defaults = len(record.fields) - len(rows)
    heading = "fields" + (f" (and {defaults:,} left at their defaults)" if defaults else "")
    return [heading, *columns(rows)] if record.fields else []


def field_history(record: Record, field: str, tracer: Tracer) -> list[str]:
    history = list(surviving(tracer.history(record, field)))
    width = getattr(record.fields[field].type, "width", None)
    every = EVERY_BIT if width is None else (1 << width) - 1
    rows = [
        (_verdict(each, kept & every, every), _text(each), _owner(each), place(each.span)) for each, kept in history
    ]
    lines = [f"{record.label}.{field} = {value_label(record[field])}", *columns(rows)]
    winners = {(each.span.file, each.span.start) for each, _ in history}
    sources = [each for each in tracer.sources(record, field) if (each.span.file, each.span.start) not in winners]
    if sources:
        lines += ["where", *columns(_source_rows(record, sources[:_MOST_SOURCES]))]
        lines += [f"  ... and {len(sources) - _MOST_SOURCES:,} more"] * (len(sources) > _MOST_SOURCES)
    return lines


def _verdict(assignment: Assignment, kept: int, every: int) -> str:
    if not kept:
        return "declared" if assignment.kind == "declaration" and assignment.value is UNSET else "overridden"
    if assignment.mode:
        return assignment.mode + "ed"
    return "wins" if kept == written_bits(assignment) & every else f"wins {bits_named(kept)}"


def _text(assignment: Assignment) -> str:
    if assignment.kind == "declaration":
        head = f"{assignment.declared_type} {assignment.field}"
    else:
        bits = "" if assignment.bits is None else f"{{{bit_ranges(written_bits(assignment))}}}"
        head = " ".join(filter(None, ["let", assignment.mode, assignment.field + bits]))
    if assignment.value_span is None:
        return head
    return f"{head} = {_as_written(assignment.value_span)}"


def _owner(assignment: Assignment) -> str:
    if assignment.kind == "outer let":
        return f"around class {assignment.owner}" if assignment.owner else "let ... in"
    return f"class {assignment.owner}" if assignment.owner else "the def"


def _source_rows(record: Record, sources: list[Source]) -> Iterator[tuple[str, str, str]]:
    for kind, name, owner, value, span in sources:
        shown = record[name] if kind == "field" else value
        roles = {
            "field": "field",
            "argument": f"passed to {owner}",
            "default": f"default of {owner}",
            "loop": "foreach",
        }
        yield f"{name} = {_brief(shown, _VALUE_WIDTH)}", roles[kind], place(span)
