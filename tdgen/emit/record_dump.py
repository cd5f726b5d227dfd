"""The text of `--print-records`: classes and defs as `llvm-tblgen` prints them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from tdgen.emit.dump_size import DumpSize
from tdgen.records import UNSET, Bits, BitsType, Code, Parameter, Record, RecordSet, Template, Value, value_text
from tdgen.records.text import body_text, record_text


def print_records(records: RecordSet) -> Iterator[str]:
    size, bits_text = DumpSize(records.limits), lru_cache(maxsize=50_000)(value_text)

    def text_of(value: Value) -> str:
        if type(value) is int:
            return str(value)
        return value.name if type(value) is Record else bits_text(value) if type(value) is Bits else value_text(value)

    yield "------------- Classes -----------------\n"
    for _, template in sorted(records.classes.items()):
        assert template.body
        head = f"class {template.name}{_parameters_text(template)} "
        yield size.counted(head + body_text(*template.body.flattened(), text_of), template.span)
    yield "------------- Defs -----------------\n"
    for name in sorted(records):
        yield size.counted("def " + record_text(records[name], text_of), records[name].span)


def _parameters_text(template: Template) -> str:
    texts = [
        f"{'code' if isinstance(each.default, Code) else each.type} {template.name}:{each.name} = {_default_text(each)}"
        for each in template.parameters
    ]
    return f"<{', '.join(texts)}>" if texts else ""


def _default_text(parameter: Parameter) -> str:
    if parameter.default is None and isinstance(parameter.type, BitsType):
        return "{ " + ", ".join("?" * parameter.type.width) + " }"
    return value_text(UNSET if parameter.default is None else parameter.default)
