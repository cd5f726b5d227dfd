"""The text of `--print-records`: defs as `llvm-tblgen` prints them, and classes as they were written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from tdgen.emit.dump_size import texts_by_name
from tdgen.records import UNSET, Assignment, Bits, Inheritance, Record, RecordSet, Template, Value, value_text
from tdgen.records.text import record_text


def print_records(records: RecordSet) -> Iterator[str]:
    yield "------------- Classes -----------------\n"
    for name in sorted(records.classes):
        yield _class_text(records.classes[name])
    yield "------------- Defs -----------------\n"
    bits_text = lru_cache(maxsize=50_000)(value_text)

    def text_of(value: Value) -> str:
        if type(value) is int:
            return str(value)
        return value.name if type(value) is Record else bits_text(value) if type(value) is Bits else value_text(value)

    yield from texts_by_name(records, lambda record: "def " + record_text(record, text_of))


def _class_text(template: Template) -> str:
    parameters = [
        f"{parameter.type} {parameter.name}"
        + ("" if parameter.default is None else f" = {value_text(parameter.default)}")
        for parameter in template.parameters
    ]
    parents = [
        edit.parent.name + _in_brackets([f"{name}={value_text(value)}" for name, value in edit.arguments])
        for edit in template.edits
        if isinstance(edit, Inheritance)
    ]
    head = f"class {template.name}{_in_brackets(parameters)}" + (" : " + ", ".join(parents) if parents else "")
    lines = [f"  {_assignment_text(edit)};\n" for edit in template.edits if isinstance(edit, Assignment)]
    return f"{head} {{\n{''.join(lines)}}}\n"


def _in_brackets(items: list[str]) -> str:
    return f"<{', '.join(items)}>" if items else ""


def _assignment_text(edit: Assignment) -> str:
    written = edit.value_span.text if edit.value_span else ""
    is_bits = isinstance(edit.value, Bits) and written and "\n" not in written  # which would print bit by bit
    value = written if is_bits else value_text(edit.value)
    if edit.kind == "declaration":
        return f"{edit.declared_type} {edit.field}" + ("" if edit.value is UNSET else f" = {value}")
    mode = f"{edit.mode} " if edit.mode else ""
    return f"let {mode}{edit.field}{range_text(edit.bits) if edit.bits else ''} = {value}"


def range_text(bits: tuple[int, ...]) -> str:
    """`{7...4, 0}` for the bits of an assignment."""
    runs = [[bit for _, bit in run] for _, run in groupby(enumerate(bits), key=lambda pair: pair[1] - pair[0])]
    return "{" + ", ".join(f"{run[-1]}...{run[0]}" if len(run) > 1 else str(run[0]) for run in reversed(runs)) + "}"
