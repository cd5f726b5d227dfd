"""What holds for some instructions besides their own text and encoding."""

from __future__ import annotations

from collections.abc import Iterable

from tdgen.model.assembly.rows import Keys, checked_where, rows_of
from tdgen.model.assembly.syntaxes import SyntaxReader
from tdgen.model.encodings import Encoding
from tdgen.model.reading import hook_name, read_each
from tdgen.model.target import Target
from tdgen.records import UNSET, Record, Value, value_text
from tdgen.runtime.rows.assembly import Adjustment, Dialect


def read_adjustments(
    target: Target, encodings: Iterable[Encoding], syntaxes: SyntaxReader, dialect: Dialect
) -> dict[str, list[Adjustment]]:
    """By instruction, in source order."""
    records = rows_of(target.records, "AsmInstructions")
    keys = Keys(records)
    rows = dict(zip(records, read_each(records, lambda row: _read(target, syntaxes, row)), strict=True))
    found: dict[str, list[Adjustment]] = {}
    for encoding in encodings:
        record, operands = encoding.instruction.record, encoding.instruction.operand_list.names
        hooks = filter(None, (encoding.decoder, encoding.post_encoder, hook_name(record, "AsmMatchConverter")))
        by_hook = {hook: keys.matching(hook) for hook in hooks}
        if not (rows or by_hook or dialect.variants):
            continue
        by_name = keys.matching(record.name) if rows else []
        matching = {
            *by_name,
            *keys.exactly(record.classes if rows else ()),
            *(row for each in by_hook.values() for row in each),
        }
        matching.update(row for field in keys.fields for row in keys.matching(f"{field}={_text(record.get(field))}"))
        own = [rows[row][0] for row in sorted(matching, key=lambda row: row.order) if rows[row][1] <= operands]
        own += [Adjustment(missing=hook) for hook, covering in by_hook.items() if not covering and not by_name]
        if dialect.variants and (variant := record.get_str("AsmVariantName", "")):
            own.append(Adjustment(variants=tuple([n for n, name in enumerate(dialect.variants) if name == variant])))
        if own := [row for row in own if row != Adjustment()]:
            found[encoding.name] = own
    return found


def _text(value: Value) -> str:
    return value if isinstance(value, str) else value.name if isinstance(value, Record) else value_text(value)


def _read(target: Target, syntaxes: SyntaxReader, row: Record) -> tuple[Adjustment, set[str]]:
    """The row, and the operands that an instruction must have for it to apply."""
    where, types = row.get_str("Where"), row.get_list("Types", str)
    operands = checked_where(target, row, "Where", where, None)
    for operand, _, type in (each.partition(":") for each in types):
        operands.add(operand)
        syntaxes.named(type, row, "Types")
    adjustment = Adjustment(
        where,
        row.get_str("Message"),
        bool(row.get_int("Decodes")),
        row.get_int("Ones") % (1 << 64),
        None if row["Text"] is UNSET else row.get_str("Text"),
        types,
        hidden=bool(row.get_int("Hidden")),
    )
    return adjustment, operands
