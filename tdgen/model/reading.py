"""Finding the defs of LLVM's generic classes, and reading many with all their errors reported."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import NoReturn, Protocol, TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN, Limits
from tdgen.base.wording import suggest
from tdgen.records import Record, RecordSet, Value
from tdgen.records.record import Layout, natural_order

# Other projects have an `Instruction` or a `Predicate` too. A class is LLVM's if it has this field.
_TELLING_FIELD = {
    "AdditionalEncoding": "AliasOf",
    "GenericEnum": "FilterClass",
    "GenericTable": "FilterClass",
    "HwMode": "Predicates",  # or, up to LLVM 16, only "Features"
    "InstrMapping": "FilterClass",
    "Instruction": "OutOperandList",
    "Predicate": "CondString",
    "Processor": "Features",
    "Register": "AsmName",
    "RegisterClass": "MemberList",
    "RegisterTuples": "SubRegs",
    "SearchableTable": "SearchableFields",
    "SearchIndex": "Table",
    "SubRegIndex": "Size",
    "SubtargetFeature": "Implies",
    "Target": "InstructionSet",
}
_DEEPEST_LITERAL = 100  # Python reads at most 200 open parentheses, and fewer when its stack runs out.


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_T = TypeVar("_T")
_R = TypeVar("_R")
_N = TypeVar("_N", bound=_Named)


class LimitError(TdgenError):
    """A limit was passed, so that it is no use to go on."""


class Allowance:
    """What one part has used of a limit."""

    def __init__(self, limits: Limits, name: str) -> None:
        self._limits, self._name = limits, name
        self._left: int = getattr(limits, name)

    def spend(self, count: int, record: Record) -> None:
        self._left -= count
        if self._left < 0:
            raise LimitError([record.error(f"with '{record.label}' there are {self._limits.message(self._name)}")])

    def spend_on(self, names: tuple[str, ...], record: Record) -> tuple[str, ...]:
        """The characters of a list, which any number of records may share."""
        if names:
            self.spend(sum(map(len, names)) + len('"", ') * len(names), record)
        return names


def is_generic(record: Record, class_name: str) -> bool:
    """Whether it is a def of one of LLVM's classes."""
    telling = _TELLING_FIELD[class_name] in record or (class_name == "HwMode" and "Features" in record)
    return telling and record.is_a(class_name)


def generic_defs(records: RecordSet, class_name: str) -> list[Record]:
    """The defs of one of LLVM's classes, in order of name. Each is a row, so their number is limited."""
    defs = [record for record in records.of_class(class_name) if is_generic(record, class_name)]
    if defs:
        Allowance(records.limits, "rows").spend(len(defs), defs[-1])
    return defs


class FilterClasses:
    """The defs of the classes that some tables, enums or mappings name. Many name the same."""

    def __init__(self, records: RecordSet, owners: Iterable[Record]) -> None:
        """Refuses owners that have too many defs to go through between them, before any is read."""
        self._records, self._of_class = records, cache(records.of_class)
        rows = Allowance(records.limits, "rows")
        for owner in owners:
            if isinstance(name := owner.get("FilterClass"), str):
                rows.spend(len(self._of_class(name)), owner)

    def defs(self, owner: Record) -> Sequence[Record]:
        name = owner.get_str("FilterClass")
        if name not in self._records.classes:
            message = f"the FilterClass of '{owner.label}' is '{name}', but there is no such class"
            refuse(owner, message, help=suggest(name, self._records.class_names))
        return self._of_class(name)


def read_each(items: Iterable[_T], read: Callable[[_T], _R], limits: Limits = Limits()) -> list[_R]:  # noqa: B008
    """Reads every item, even after one fails, so that one run reports all that are wrong, up to the limit."""
    results = []
    errors: dict[Diagnostic, None] = {}  # A shared record's error would come again with each of its users.
    for item in items:
        try:
            results.append(read(item))
        except TdgenError as failure:
            errors.update(dict.fromkeys(failure.diagnostics))
            if isinstance(failure, LimitError) or len(errors) > limits.errors:
                raise LimitError(first_errors(errors, limits)) from None
        except RecursionError:
            if not isinstance(item, Record):
                raise
            refuse(item, TOO_LONG_A_CHAIN)
    if errors:
        raise TdgenError(errors)
    return results


def by_fields(read: Callable[[Record], _R], *fields: str) -> Callable[[Record], _R]:
    """`read`, done once for all the records that agree on `fields`. Only its errors may depend on anything else."""
    layouts: dict[Layout, tuple[Callable[[Sequence[Value]], object], dict[object, _R]]] = {}
    results: dict[tuple[str, ...], dict[object, _R]] = {}

    def read_once(record: Record) -> _R:
        layout = record._layout
        if layout not in layouts:
            present = tuple(filter(layout.slots.__contains__, fields))
            slots = [layout.slots[field] for field in present]
            layouts[layout] = itemgetter(*slots) if slots else lambda _: (), results.setdefault(present, {})
        getter, known = layouts[layout]
        try:
            return known[key := getter(record._values)]
        except KeyError:
            pass
        return known.setdefault(key, read(record))

    return read_once


def first_errors(errors: Iterable[Diagnostic], limits: Limits) -> list[Diagnostic]:
    """As many as the limit allows, and then one that says so."""
    too_many = error(limits.message("errors"), None)
    distinct = dict.fromkeys(errors)
    kept = [each for each in distinct if each != too_many]
    return [*kept[: limits.errors], too_many] if too_many in distinct or len(kept) > limits.errors else kept


def by_name(items: Iterable[_N]) -> dict[str, _N]:
    return {item.name: item for item in sorted(items, key=lambda item: natural_order(item.name))}


def refuse(record: Record, message: str, *, field: str | None = None, help: str | None = None) -> NoReturn:
    raise TdgenError([record.error(message, field=field, help=help)])


def check_depth(depth: int, record: Record, field: str) -> None:
    """For a value that becomes nested tuples."""
    if depth > _DEEPEST_LITERAL:
        message = f"'{field}' of '{record.label}' is nested more than {_DEEPEST_LITERAL} deep"
        refuse(record, f"{message}, and Python could not import it", field=field)


def optional_record(record: Record, field: str) -> Record | None:
    value = record.get(field)
    return value if isinstance(value, Record) else None


def hook_name(record: Record, field: str) -> str | None:
    """The hook that a field such as `EncoderMethod` names, if it names one."""
    return record.get_str(field, "").strip() or None
