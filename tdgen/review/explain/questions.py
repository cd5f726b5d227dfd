"""Reads `RECORD[.FIELD]`, and puts the answers together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.wording import counted, one_line
from tdgen.model.model import Model
from tdgen.records import Record, RecordSet
from tdgen.review.explain.history import field_history, origin_chain, set_fields
from tdgen.review.explain.instructions import InstructionFacts
from tdgen.review.lookup import matching, named_records, near_names
from tdgen.review.tracing import Tracer
from tdgen.review.wording import some_of

_MOST_ANSWERS = 10


class _Question(NamedTuple):
    records: RecordSet
    record: Record
    field: str | None


def explain(roots: Sequence[RecordSet], names: Sequence[str], *, everything: bool = False) -> str:
    """Raises `TdgenError` for a name that matches nothing. Without `everything`, long lists are cut short."""
    questions = [question for name in names for question in _questions(roots, name)]
    shown = questions if everything else questions[:_MOST_ANSWERS]
    tracer = Tracer()
    facts = {id(records): InstructionFacts(Model(records), everything=everything) for records in roots}
    blocks = []
    for record, asked in groupby(shown, key=lambda question: question.record):
        blocks.append(origin_chain(record))
        blocks += [block for each in asked for block in _answer(each, facts[id(each.records)], tracer)]
    if rest := [each.record.label + (f".{each.field}" if each.field else "") for each in questions[len(shown) :]]:
        blocks.append([f"{counted(len(rest), 'more name')} matched, which --all explains too: {some_of(rest, 10)}"])
    return "\n\n".join("\n".join(map(one_line, block)) for block in blocks if block)


def _answer(question: _Question, facts: InstructionFacts, tracer: Tracer) -> Iterator[list[str]]:
    _, record, field = question
    if field is None:
        yield from facts.of_record(record)
        yield set_fields(record, tracer)
    else:
        yield field_history(record, field, tracer)
        yield from facts.of_field(record, field)


def _questions(roots: Sequence[RecordSet], name: str) -> list[_Question]:
    """A record's own name may have a dot in it, so the whole is tried first."""
    found = [_Question(records, record, None) for records in roots for record in named_records(records, name)]
    if found:
        return found
    record_name, _, field = name.rpartition(".") if "." in name else (name, "", "")
    owners = [(records, record) for records in roots for record in named_records(records, record_name)]
    if not owners:
        raise TdgenError([error(f"no record is called '{record_name}'", None, help=_hint(roots, record_name))])
    found = [_Question(*owner, each) for owner in owners for each in matching(field, owner[1].fields)]
    if not found:
        fields = {each for _, record in owners for each in record.fields}
        raise TdgenError([error(f"'{record_name}' has no field '{field}'", None, help=near_names(field, fields))])
    return found


def _hint(roots: Sequence[RecordSet], name: str) -> str | None:
    if any(name in records.classes or name in records.multiclasses for records in roots):
        return f"'{name}' is a class or a multiclass: `tdgen graph` shows the records that come from it"
    return near_names(name, [each for records in roots for each in records])
