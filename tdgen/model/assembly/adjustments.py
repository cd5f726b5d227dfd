"""What holds for some instructions besides their own text and encoding."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain

from tdgen.model.assembly.rows import Keys, checked_where, rows_of
from tdgen.model.assembly.syntaxes import SyntaxReader
from tdgen.model.encodings import Encoding
from tdgen.model.reading import hook_name, read_each
from tdgen.model.target import Target
from tdgen.records import UNSET, Record, Value, value_text
from tdgen.runtime.rows.assembly import Adjustment, Dialect

_NO_ROWS = frozenset[Record]()


def read_adjustments(
    target: Target, encodings: Iterable[Encoding], syntaxes: SyntaxReader, dialect: Dialect
) -> dict[str, tuple[Adjustment, ...]]:
    """By instruction, in source order."""
    records = rows_of(target.records, "AsmInstructions")
    keys = Keys(records)
    rows = dict(zip(records, read_each(records, lambda row: _read(target, syntaxes, row)), strict=True))

    @cache
    def adjustments(matched: frozenset[Record], missing: tuple[str, ...], variant: str) -> tuple[Adjustment, ...]:
        own = [rows[row][0] for row in sorted(matched, key=lambda row: row.order)]
        own += [Adjustment(missing=hook) for hook in dict.fromkeys(missing)]
        if variant:
            own.append(Adjustment(variants=tuple([n for n, name in enumerate(dialect.variants) if name == variant])))
        return tuple([row for row in own if row != Adjustment()])

    found: dict[str, tuple[Adjustment, ...]] = {}
    for encoding in encodings:
        record, operands = encoding.instruction.record, encoding.instruction.operand_list.names
        hooks = tuple(filter(None, (encoding.decoder, encoding.post_encoder, hook_name(record, "AsmMatchConverter"))))
        matched, missing = _NO_ROWS, hooks
        if rows:
            by_name = keys.matching(record.name)
            others = [*hooks, *[f"{field}={_text(record.get(field))}" for field in keys.fields]]
            matching = chain(by_name, keys.exactly(record.classes), *map(keys.matching, others))
            matched = frozenset([row for row in matching if rows[row][1] <= operands])
            missing = () if by_name else tuple([hook for hook in hooks if not keys.matching(hook)])
        if own := adjustments(matched, missing, record.get_str("AsmVariantName", "") if dialect.variants else ""):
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
