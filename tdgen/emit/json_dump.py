"""Records as the JSON of `llvm-tblgen --dump-json`, one record at a time."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import Any

from tdgen.base.source import Span
from tdgen.emit.dump_size import DumpSize
from tdgen.evaluate.locations import locations
from tdgen.records import UNSET, Bits, Dag, Hole, Record, RecordSet, Value, value_text
from tdgen.records.record import Layout
from tdgen.records.values import bit_text, joined_text

_CACHE_SIZE = 20_000_000
_quote = json.JSONEncoder(ensure_ascii=False).encode


def dump_json(records: RecordSet) -> Iterator[str]:
    names = sorted(records)
    members: dict[str, list[str]] = {name: [] for name in sorted(records.classes)}
    for name in names:
        for parent in records[name].classes:
            members[parent].append(name)
    instances = json.dumps(members, ensure_ascii=False, separators=(",", ":"))
    yield f'{{"!instanceof":{instances},"!tablegen_json_version":1'
    size, writer = DumpSize(records.limits), _RecordWriter()
    for name in names:
        yield size.counted(writer.text(records[name]), records[name].span)
    yield "}\n"


class ValueTexts(dict[Value, str]):
    """The JSON of each value. Most values recur, so it is kept, up to a total size."""

    size = 0

    def __missing__(self, value: Value) -> str:
        text = self._text(value)
        self.size += len(text) + 100
        if self.size > _CACHE_SIZE:
            self.clear()
            self.size = 0
        self[value] = text
        return text

    def _text(self, value: Value) -> str:
        if value is UNSET:
            return "null"
        if isinstance(value, (int, str)):
            return _quote(value)
        if isinstance(value, tuple):
            return "[" + ",".join([self._text(item) if type(item) is Dag else self[item] for item in value]) + "]"
        if isinstance(value, Bits):
            return "[" + ",".join([_bit(bit) for bit in value]) + "]"
        if isinstance(value, Record):
            return f'{{"def":{_quote(value.name)},"kind":"def","printable":{_quote(value.name)}}}'
        if isinstance(value, Dag):
            return self._dag(value)[0]
        return _unresolved(str(value), *(value.field_bit or (value.field, None)))

    def _dag(self, dag: Dag) -> tuple[str, str]:
        """Its JSON, and its text, which the JSON of each dag around it repeats."""
        parts = (dag.operator, *dag.args)
        both = [self._dag(part) if type(part) is Dag else (self[part], value_text(part)) for part in parts]
        (operator, *args), texts = zip(*both, strict=True)
        text = joined_text(dag, texts)
        pairs = ",".join([f"[{arg},{_quote(name)}]" for arg, name in zip(args, dag.names, strict=True)])
        name = "" if dag.name is None else f'"name":{_quote(dag.name)},'
        return f'{{"args":[{pairs}],"kind":"dag",{name}"operator":{operator},"printable":{_quote(text)}}}', text


def _bit(bit: int | Hole) -> str:
    if not isinstance(bit, Hole):
        return "1" if bit else "0"
    if bit.source is None:
        return "null"
    return _unresolved(bit_text(bit), bit.source if isinstance(bit.source, str) else bit.source.field, bit.start)


def _unresolved(text: str, field: str | None, index: int | None) -> str:
    if field is None:
        return f'{{"kind":"complex","printable":{_quote(text)}}}'
    kind = '"kind":"var"' if index is None else f'"index":{index},"kind":"varbit"'
    return f'{{{kind},"printable":{_quote(text)},"var":{_quote(field)}}}'


class _RecordWriter:
    def __init__(self) -> None:
        self._texts = ValueTexts()
        self._formats: dict[Layout, tuple[str, str, list[int]]] = {}
        self._places: dict[Span, str] = {}

    def text(self, record: Record) -> str:
        layout = record._layout
        if layout not in self._formats:
            self._formats[layout] = _format(layout)
        marked, body, slots = self._formats[layout]
        texts: Any = map(self._texts.__getitem__, map(record._values.__getitem__, slots))
        name, places = _quote(record.name), ",".join(map(self._place, locations(record)))
        head = f'"!anonymous":{_quote(record.anonymous)},"!fields":{marked},"!locs":[{places}],"!name":{name}'
        return f",{name}:{{{head},{body % tuple(texts)}}}"

    def _place(self, span: Span) -> str:
        if span not in self._places:
            self._places[span] = _quote(f"{os.path.basename(span.file.name)}:{span.line}")
        return self._places[span]


def _format(layout: Layout) -> tuple[str, str, list[int]]:
    """The names of the `field` fields; a format for the classes and values; and the values' slots, sorted by name."""
    marked = ",".join(f'"{field.name}"' for field in layout.fields.values() if field.may_stay_unresolved)
    names = sorted(layout.fields)
    classes = ",".join(f'"{name}"' for name in layout.classes)
    body = f'"!superclasses":[{classes}]' + "".join([f',"{name}":%s' for name in names])
    return f"[{marked}]", body, [layout.slots[name] for name in names]
