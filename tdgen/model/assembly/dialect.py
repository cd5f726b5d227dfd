"""What holds for all of a target's assembly."""

from __future__ import annotations

from collections.abc import Iterable

from tdgen.model.assembly.rows import Merged, checked_where, rows_of
from tdgen.model.reading import refuse
from tdgen.model.target import Target
from tdgen.records import Record
from tdgen.runtime.rows.assembly import Dialect

_MOST_VARIANTS = 64


def read_dialect(target: Target) -> Dialect:
    rows, default = Merged(rows_of(target.records, "AsmDialect")), Dialect()

    def require(field: str, holds: bool, rule: str) -> None:
        if not holds and (row := rows.owner(field)):
            refuse(row, f"{field} must be {rule}", field=field)

    def pairs(field: str, mark: str) -> tuple[tuple[str, str], ...]:
        return tuple([(a.strip(), b.strip()) for a, _, b in (each.partition(mark) for each in rows.listed(field, str))])

    lengths = [
        (row.get_int("Mask"), row.get_int("Value"), row.get_int("Size")) for row in rows.listed("Lengths", Record)
    ]
    processor = rows.get("Processor", str)
    dialect = Dialect(
        comments=rows.listed("Comments", str, default.comments),
        separator=rows.get("Separator", str, ""),
        byte_order=rows.get("ByteOrder", str, default.byte_order),
        unit=rows.get("Unit", int, 0),
        lengths=tuple(lengths),
        namespaces=pairs("Namespaces", " if "),
        variants=_variants(target),
        variant=rows.get("Variant", int, 0),
        reads_all_variants=rows.get("ReadsAllVariants", bool, False),
        prints_aliases=rows.get("PrintsAliases", bool, True),
        number_prefix=rows.get("NumberPrefix", str, ""),
        spellings=rows.listed("Spellings", str, default.spellings),
        alt_name=rows.get("AltName", str),
        reads_alt_names=rows.get("ReadsAltNames", bool, True),
        register_names=pairs("RegisterNames", "="),
        functions=pairs("Functions", "="),
        nop=rows.get("Nop", str, ""),
        word_size=rows.get("WordSize", int, default.word_size),
        aligns_in_bytes=rows.get("AlignsInBytes", bool, False),
        ignored=rows.listed("Ignored", str),
        processor=processor if processor in target.processors else None,
        needs_processor=rows.get("NeedsProcessor", bool, False),
        every_feature=rows.get("EveryFeature", str),
    )
    require("ByteOrder", dialect.byte_order in ("little", "big"), '"little" or "big"')
    require("Comments", all(mark.strip() for mark in dialect.comments), "marks that are not blank")
    require("Separator", dialect.separator not in dialect.comments, "different from each of Comments")
    require("WordSize", 1 <= dialect.word_size <= 8, "from 1 to 8")
    require("Unit", dialect.unit >= 0, "at least 0")
    require("Variant", dialect.variant >= 0, "at least 0")
    require("Lengths", all(size >= 0 for _, _, size in lengths), "sizes of at least 0")
    require("Spellings", bool(dialect.spellings), "at least one")
    marked = all(text.count("$x") == 1 and text != "$x" and meaning for text, meaning in dialect.functions)
    require("Functions", marked, 'like "%lo($x) = $x & 0xff"')
    for field, entries, known in (("Functions", dialect.functions, ["x"]), ("Namespaces", dialect.namespaces, [])):
        if row := rows.owner(field):
            for _, expression in entries:
                checked_where(target, row, field, f"({expression})" if expression else "", known)
    return dialect


def _variants(target: Target) -> tuple[str, ...]:
    """The name of each syntax variant, by its number."""
    rows = [row for row in rows_of(target.records, "AsmParserVariant") if row.get("Name")]
    names = {row["Variant"]: str(row["Name"]) for row in rows if row["Variant"] in range(_MOST_VARIANTS)}
    count = max((number + 1 for number in names if isinstance(number, int)), default=0)
    return tuple([names.get(number, "") for number in range(count)])


def read_register_names(target: Target, indices: Iterable[str | None]) -> dict[str, dict[str, str]]:
    """For each `RegAltNameIndex` that is printed, the registers that have such a name."""
    names: dict[str, dict[str, str]] = {index: {} for index in sorted(filter(None, indices))}
    for register in target.registers.values() if names else ():
        for index, name in zip(
            target.names.listed_if(register.record, "RegAltNameIndices", "RegAltNameIndex"),
            register.alt_names,
            strict=False,
        ):
            if index in names and name:
                names[index][register.name] = name
    return names
