"""An expression that a user asks of many records, of which only some have the fields that it reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError, error
from tdgen.base.source import Span
from tdgen.base.wording import counted
from tdgen.evaluate.queries import NoSuchField, Query
from tdgen.records import Record, RecordSet, Value
from tdgen.review.lookup import near_names

Found = tuple[RecordSet, Record]


class Asker:
    """`notes` gathers what the user should hear of records that gave no answer."""

    def __init__(self, roots: Sequence[RecordSet]) -> None:
        self.roots = roots
        self.notes: list[Diagnostic] = []

    def values(
        self, text: str, option: str, found: Sequence[Found], read: Callable[[Value], Value] = lambda value: value
    ) -> list[Value | None]:
        """None for a record that lacks a field, or where it fails, as when a field of that name has another type.

        If that is so for all, the expression is at fault. `read` may refuse a value too.
        """
        queries = {id(records): _query(records, text, option) for records in self.roots}
        values: list[Value | None] = []
        lacking: list[Span] = []
        failed: list[tuple[Record, Diagnostic]] = []
        for records, record in found:
            values.append(None)
            try:
                values[-1] = read(queries[id(records)](record))
            except NoSuchField as missing:
                lacking.append(missing.span)
            except TdgenError as failure:
                failed.append((record, failure.diagnostics[0]))
        if found and len(lacking) == len(found):
            span = max(lacking, key=lambda span: span.start)  # Those that got furthest have the fields before it.
            raise no_such_field(span.text, found, span)
        if failed:
            record, first = failed[0]
            first = replace(first, notes=(*first.notes, Note(f"for '{record.label}'", record.span)))
            if len(failed) + len(lacking) == len(found):
                raise TdgenError([first])
            message = f"{option} has no answer for {counted(len(failed), 'record')}: {first.message}"
            self.notes.append(replace(first, severity=Severity.WARNING, message=message))
        return values


def _query(records: RecordSet, text: str, option: str) -> Query:
    try:
        return Query(records, text, option)
    except TdgenError as failure:
        help = "TableGen's operators come first, as in !and(!eq(Size, 4), !not(isPseudo))"
        raise TdgenError([replace(each, help=each.help or help) for each in failure.diagnostics]) from None


def field_names(found: Sequence[Found]) -> list[str]:
    """In order of declaration."""
    layouts = dict.fromkeys(tuple(record.fields) for _, record in found)
    return list(dict.fromkeys([name for fields in layouts for name in fields]))


def no_such_field(name: str, found: Sequence[Found], span: Span | None) -> TdgenError:
    help = near_names(name, field_names(found))
    return TdgenError([error(f"none of the chosen records has a field '{name}'", span, help=help)])
