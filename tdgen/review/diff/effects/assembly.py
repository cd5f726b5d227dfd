"""The effects of a change on what is declared for the assembler: how operands are written, and the dialect."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.records import Record
from tdgen.review.diff.effects.effect import Attribute, Effect, attribute_changes
from tdgen.review.diff.effects.models import Models
from tdgen.runtime.rows.assembly import Adjustment, Dialect, Syntax

_STORED = {"width", "scale", "add", "values", "relative", "base", "page", "members", "fields"}
_STORED |= {"byte_order", "unit", "lengths", "namespaces"}
_CHOICES = {"names", "spellings", "none", "forms", "comments", "register_names", "functions", "ignored"}
_CHOICES |= {"ignored_blocks", "lengths", "namespaces", "variants"}
# Whatever a row has counts, apart from what the comparison of instructions has covered.
_OF_SYNTAX, _OF_DIALECT = (
    [Attribute(name, "encodings" if name in _STORED else "syntax", name in _CHOICES) for name in names]
    for names in (sorted(set(Syntax._fields) - {"register_class", "parts", "signed", "missing"}), Dialect._fields)
)


def assembly_effects(models: Models) -> Iterator[Effect]:
    if not _may_differ(models) or not (versions := models.read("assembly", lambda side: side.model.assembly)):
        return
    old, new = versions
    for change, category in attribute_changes(old.dialect, new.dialect, _OF_DIALECT, models.renames):
        yield Effect("dialect setting", "changed", change, category=category)
    old_types = {models.renames.name(name): name for name in (*models.old.model.target.operand_types, *old.operands)}
    new_types = models.new.model.target.operand_types
    for name in filter(old_types.__contains__, dict.fromkeys((*new_types, *new.operands))):
        before, after = old.operands.get(old_types[name], Syntax()), new.operands.get(name, Syntax())
        label = new_types[name].record.label if name in new_types else name
        for change, category in attribute_changes(before, after, _OF_SYNTAX, models.renames):
            # What lacked a declaration could not be assembled at all.
            yield Effect("operand type", "changed", label, change, category=None if before.missing else category)
    for old_name in models.old.model.target.instructions:
        name = models.renames.name(old_name)
        was, now = old.adjustments.get(old_name, ()), new.adjustments.get(name, ())
        come, gone = ([row for row in ours if row not in theirs] for ours, theirs in ((now, was), (was, now)))
        if (come or gone) and name in models.new.model.target.instructions:
            is_free = any(row.missing for row in was) or (not come and all(map(_only_refuses, gone)))
            detail = "; ".join([*(f"added {_text(row)}" for row in come), *(f"removed {_text(row)}" for row in gone)])
            yield Effect("instruction", "with changed assembly rules", name, detail, "", None if is_free else "syntax")


def _may_differ(models: Models) -> bool:
    records = models.new.model.records
    # A table of names gives a class, or a GenericTable, in a string.
    sources = [str(table.get("Source")) for table in records.of_class("AsmNameTable")]
    sources += [str(table.get("FilterClass")) for table in map(records.get, sources) if isinstance(table, Record)]
    return models.matching.concerns("AsmSyntax", "AsmInstructions", "AsmDialect", *sources)


def _only_refuses(row: Adjustment) -> bool:
    return row._replace(where="", message="", decodes=False, hidden=False) == Adjustment()


def _text(row: Adjustment) -> str:
    return ", ".join(f"{name} {value}" for name, value in row._asdict().items() if value != row._field_defaults[name])
