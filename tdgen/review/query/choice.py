"""Which records a query is about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError, error
from tdgen.base.wording import counted
from tdgen.model.instructions import is_instruction
from tdgen.model.model import Model
from tdgen.records import UNSET, Bits, Record, RecordSet, Unresolved, Value
from tdgen.records.graph import references
from tdgen.records.record import natural_order
from tdgen.records.text import short_text
from tdgen.review.lookup import named_records, near_names
from tdgen.review.query.expressions import Asker, Found
from tdgen.review.wording import some_of


@dataclass(frozen=True, slots=True)
class Choice:
    """A record must have one of the `names`, if any are given, and pass all the rest."""

    names: Sequence[str] = ()
    classes: Sequence[str] = ()
    conditions: Sequence[str] = ()
    used_by: Sequence[str] = ()
    unused_by: Sequence[str] = ()
    without_pattern: bool = False


def chosen(asker: Asker, choice: Choice) -> list[Found]:
    """The records of each root in order of name."""
    _check_known(asker.roots, choice)
    found = [(records, record) for records in asker.roots for record in _of_root(records, choice)]
    undecided: list[str] = []
    for text in choice.conditions:
        verdicts = list(zip(found, asker.values(text, "--where", found, _verdict), strict=True))
        undecided += [record.label for (_, record), verdict in verdicts if verdict is UNSET]
        found = [each for each, verdict in verdicts if verdict == 1]
    if undecided:
        message = f"left out {counted(len(undecided), 'record')} where --where depends on a value that is unset"
        help = "!initialized(FIELD) tells whether a field is set"
        asker.notes.append(Diagnostic(Severity.NOTE, f"{message}: {some_of(undecided)}", None, help=help))
    return found


def _check_known(roots: Sequence[RecordSet], choice: Choice) -> None:
    classes = {name for records in roots for name in records.classes}
    for name in (*choice.classes, *choice.used_by, *choice.unused_by):
        if name not in classes:
            raise TdgenError([error(f"there is no class '{name}'", None, help=near_names(name, classes))])
    for name in choice.names:
        if not set(name) & set("*?[") and not any(named_records(records, name) for records in roots):
            hint = near_names(name, [each for records in roots for each in records])
            help = f"write --class {name}" if name in classes else hint
            raise TdgenError([error(f"no record is called '{name}'", None, help=help)])


def _of_root(records: RecordSet, choice: Choice) -> list[Record]:
    named = {record for name in choice.names for record in named_records(records, name)}
    found = [each for each in records.values() if each in named] if choice.names else list(records.values())
    for name in choice.classes:
        found = [record for record in found if record.is_a(name)]
    for names, wanted in (choice.used_by, True), (choice.unused_by, False):
        for name in names:
            used = _used_by(records.of_class(name))
            found = [record for record in found if (record in used) == wanted]
    if choice.without_pattern:
        patterns = Model(records).patterns
        found = list(filter(is_instruction, found))
        # Naming it is not enough: a pattern with `null_frag` gives no rule.
        rules = patterns.rules({pattern for record in found for pattern in patterns.emitting(record)})
        selected = {each.instruction.record for rule in rules for each in rule.instructions}
        found = [record for record in found if record not in selected]
    return sorted(found, key=lambda record: natural_order(record.name))


def _used_by(users: list[Record]) -> set[Record]:
    """The records in their fields. An anonymous one counts as a part of the field that holds it."""
    used: set[Record] = set()
    while users:
        new = [record for record in references(value for user in users for value in user.values) if record not in used]
        used.update(new)
        users = [record for record in new if record.anonymous]
    return used


def _verdict(value: Value) -> Value:
    """1, 0, or `UNSET` where it depends on `?`."""
    if isinstance(value, Bits):
        return 1 if value.value else UNSET if value.holes else 0
    if isinstance(value, int):
        return int(value != 0)
    if value is UNSET or isinstance(value, Unresolved):
        return UNSET
    message = f"a condition must give a bit or a number, not {short_text(value, 60)}"
    raise TdgenError([error(message, None, help="compare it with !eq(...), or test it with !not(!empty(...))")])
