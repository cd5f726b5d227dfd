"""Finding the defs of LLVM's generic classes, and reading many with all their errors reported."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NoReturn, Protocol, TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.base.wording import suggest
from tdgen.records import Record, RecordSet
from tdgen.records.record import natural_order

# Other projects have an `Instruction` or a `Predicate` too. A class is LLVM's if it has this field.
_TELLING_FIELD = {
    "AdditionalEncoding": "AliasOf",
    "GenericEnum": "FilterClass",
    "GenericTable": "FilterClass",
    "HwMode": "Predicates",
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


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_T = TypeVar("_T")
_R = TypeVar("_R")
_N = TypeVar("_N", bound=_Named)


def generic_defs(records: RecordSet, class_name: str) -> list[Record]:
    """The defs of one of LLVM's classes, in order of name."""
    return [record for record in records.of_class(class_name) if _TELLING_FIELD[class_name] in record]


def defs_of_filter_class(records: RecordSet, owner: Record) -> list[Record]:
    """The defs of the class that a table, an enum or a mapping names."""
    name = owner.get_str("FilterClass")
    if name not in records.class_names:
        message = f"the FilterClass of '{owner.name}' is '{name}', but there is no such class"
        refuse(owner, message, help=suggest(name, records.class_names))
    return records.of_class(name)


def read_each(items: Iterable[_T], read: Callable[[_T], _R]) -> list[_R]:
    """Reads every item, even after one fails, so that one run reports all that are wrong."""
    results = []
    errors: dict[Diagnostic, None] = {}  # A shared record's error would come again with each of its users.
    for item in items:
        try:
            results.append(read(item))
        except TdgenError as failure:
            errors.update(dict.fromkeys(failure.diagnostics))
        except RecursionError:
            if not isinstance(item, Record):
                raise
            refuse(item, TOO_LONG_A_CHAIN)
    if errors:
        raise TdgenError(errors)
    return results


def by_name(items: Iterable[_N]) -> dict[str, _N]:
    return {item.name: item for item in sorted(items, key=lambda item: natural_order(item.name))}


def refuse(record: Record, message: str, *, field: str | None = None, help: str | None = None) -> NoReturn:
    raise TdgenError([record.error(message, field=field, help=help)])


def optional_record(record: Record, field: str) -> Record | None:
    value = record.get(field)
    return value if isinstance(value, Record) else None


def hook_name(record: Record, field: str) -> str | None:
    """The hook that a field such as `EncoderMethod` names, if it names one."""
    return record.get_str(field, "").strip() or None
