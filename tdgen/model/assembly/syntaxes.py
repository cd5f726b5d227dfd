"""How each type of operand is written and stored, from its own fields and from the rows that match it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tdgen.base.wording import one_of, suggest
from tdgen.model.assembly.rows import TYPED_VARIABLE, Keys, Merged, checked_where, is_row, rows_of
from tdgen.model.operands import OperandReader, OperandType
from tdgen.model.reading import optional_record, refuse
from tdgen.model.target import Target
from tdgen.records import Record
from tdgen.records.record import natural_order
from tdgen.runtime.asm.notations import NOTATIONS
from tdgen.runtime.asm.templates import split
from tdgen.runtime.rows.assembly import SubField, Syntax, ValueName, Written

_NUMBERED = re.compile(r"(.*)=(-?(?:0x[0-9a-fA-F]{1,16}|[1-9][0-9]{0,19}|0))", re.DOTALL)
_WIDEST = 4096
_DEEPEST = 20


class SyntaxReader:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._keys = Keys(rows_of(target.records, "AsmOperands"))
        self._types = OperandReader(target.names)
        self._syntaxes: dict[Record, Syntax] = {}
        self._with_rows: set[Record] = set()
        self._open: list[Record] = []
        self.any_declared = False

    def of(self, record: Record) -> Syntax:
        if record not in self._syntaxes:
            if record in self._open or len(self._open) > _DEEPEST:
                refuse(record, f"the syntax of '{record.label}' is made of itself, or nested more than {_DEEPEST} deep")
            self._open.append(record)
            try:
                self._syntaxes[record] = self._read(record)
            finally:
                self._open.pop()
        return self._syntaxes[record]

    def named(self, name: str, user: Record, field: str) -> Record:
        """The type that a row calls by its name."""
        record = self._target.records.get(name)
        if record is None or not is_type(record):
            types = (each.name for each in self._target.records.values() if is_type(each))
            message = f"'{name}' in the {field} of '{user.label}' is no operand, register class or AsmType"
            refuse(user, message, field=field, help=suggest(name, types))
        self.of(record)
        return record

    def lacking(self, record: Record) -> Iterator[Record]:
        """It and its parts, where they name a hook that no declaration stands for."""
        syntax = self.of(record)
        if syntax.missing:
            yield record
        elif syntax.parts and not syntax.fields:
            yield from (part.record for _, part in self._types._type(record).parts if self.of(part.record).missing)

    def rows(self) -> dict[str, Syntax]:
        named = {self._target.names.of(record): self._syntaxes[record] for record in self._with_rows}
        return {name: named[name] for name in sorted(named, key=natural_order)}

    def _read(self, record: Record) -> Syntax:
        type = self._types._type(record)
        rows, missing = self._rows(type)
        parts = [(label or str(place), part) for place, (label, part) in enumerate(type.parts)]
        rows = [record, *rows] if is_row(record, "AsmSyntax") else rows
        fields, plain = Merged(rows), Syntax(type.register_class, signed=type.signed)
        self.any_declared |= bool(rows)
        syntax = (self._declared(fields, type) if rows else plain)._replace(missing=missing)
        if len(parts) == 1 and syntax == Syntax() and parts[0][1].record is not record:
            syntax = self.of(parts[0][1].record)
        elif len(parts) > 1 and not fields.get("FirstPartOnly", bool):
            syntax = syntax._replace(parts=tuple([(label, part.name) for label, part in parts]))
            for _, part in () if syntax.fields else parts:
                if part.record is not record:
                    self.of(part.record)
            if syntax.fields and len(syntax.fields) != len(parts):
                refuse(fields.owner("Fields") or record, f"'{record.label}' needs one of Fields for each of its parts")
        self._check_forms(fields, syntax)
        known = type.name in self._target.operand_types or type.name in self._target.register_classes
        if not known or syntax != plain._replace(missing=tuple(_hooks(type))):
            self._with_rows.add(record)
        return syntax

    def _rows(self, type: OperandType) -> tuple[list[Record], tuple[str, ...]]:
        """The rows that match, and the hooks that none of them stands for."""
        record, keys = type.record, self._keys
        # In LLVM an operand's class names code too: that which checks and converts its value.
        matcher = optional_record(record, "ParserMatchClass")
        class_name = matcher.get_str("Name", "") if matcher and "PredicateMethod" in matcher else ""
        whole = [
            *keys.matching(record.name),
            *keys.exactly(record.classes),
            *(keys.matching(class_name) if class_name else ()),
        ]
        by_hook = {hook: keys.matching(hook) for hook in _hooks(type)}
        rows = sorted({*whole, *(row for found in by_hook.values() for row in found)}, key=lambda row: row.order)
        if whole or is_row(record, "AsmSyntax"):
            return rows, ()
        if not by_hook and class_name not in ("", "Imm"):
            return rows, (class_name,)
        return rows, tuple([hook for hook, found in by_hook.items() if not found])

    def _declared(self, fields: Merged, type: OperandType) -> Syntax:
        def require(field: str, holds: bool, rule: str) -> None:
            if not holds and (row := fields.owner(field)):
                refuse(row, f"the {field} of '{row.label}' must be {rule}", field=field)

        for field in ("Shift", "Width", "Wrap"):
            require(field, 0 <= fields.get(field, int, 0) <= _WIDEST, f"from 0 to {_WIDEST}")
        require("Scale", fields.get("Scale", int) != 0, "other than 0")
        require("Page", fields.get("Page", int, 1) > 0, "at least 1")
        require("Notation", fields.get("Notation", str, "") in NOTATIONS, one_of(f'"{name}"' for name in NOTATIONS))
        is_mask = fields.get("Notation", str) == "bit mask"
        require("Wrap", not is_mask or fields.get("Wrap", int) in (2, 4, 8, 16, 32, 64), "a power of 2, up to 64")
        if row := fields.owner("Where"):
            checked_where(self._target, row, "Where", row.get_str("Where"), ["value"])
        names = [*_listed_names(fields.listed("Names", str)), *self._table_names(fields)]
        return Syntax(
            register_class=fields.get("Registers", str, type.register_class) or None,
            width=fields.get("Width", int),
            signed=fields.get("isSigned", bool, type.signed),
            scale=fields.get("Scale", int, 1) << fields.get("Shift", int, 0),
            add=fields.get("Add", int, 0),
            wrap=fields.get("Wrap", int, 0),
            nonzero=fields.get("isNonZero", bool, False),
            least=fields.get("Min", int),
            most=fields.get("Max", int),
            values=fields.listed("Values", int),
            where=fields.get("Where", str, ""),
            relative=fields.get("isRelative", bool, False),
            base=fields.get("Base", int, 0),
            page=fields.get("Page", int, 1),
            notation=fields.get("Notation", str, ""),
            prefix=fields.get("Prefix", str),
            names=tuple(names),
            numbers=fields.get("AllowsNumbers", bool, False),
            members=fields.listed("Members", str),
            spellings=fields.listed("Spellings", str),
            alt_name=fields.get("AltName", str),
            none=fields.listed("NoRegister", str),
            fields=tuple(map(self._field, fields.listed("Fields", Record))),
            forms=tuple([Written(row.get_str("Text"), row.get_str("Where")) for row in fields.listed("Forms", Record)]),
        )

    def _field(self, row: Record) -> SubField:
        name, offset, width = row.get_str("Name"), row.get_int("Offset"), row.get_int("Width")
        if not (0 <= offset <= _WIDEST and 0 <= width <= _WIDEST):
            refuse(row, f"the offset and the width of the field '{name}' must be from 0 to {_WIDEST}")
        inner = self.of(self.named(row.get_str("Type"), row, "Type")) if row.get_str("Type") else Syntax()
        names = tuple(_listed_names(row.get_list("Names", str)))
        return SubField(name, offset, width, inner._replace(names=names) if names else inner)

    def _check_forms(self, fields: Merged, syntax: Syntax) -> None:
        members = [field.name for field in syntax.fields] or [label for label, _ in syntax.parts]
        members += ["value"] * (not syntax.parts)
        for row in fields.listed("Forms", Record):
            text = row.get_str("Text")
            for _, type in TYPED_VARIABLE.findall(text):
                self.named(type, row, "Text")
            written = [piece[0] for piece in split(text, 0) if not isinstance(piece, str)]
            tied = checked_where(self._target, row, "Where", row.get_str("Where"), [*members, *written])
            for name in sorted({*written} - {*members} - tied):
                message = f"'${name}' is not a field or a part of this operand, and no equation ties it to one"
                refuse(row, message, help=suggest(name, members))

    def _table_names(self, fields: Merged) -> Iterator[ValueName]:
        records, features = self._target.records, self._target.features
        for table in fields.listed("NameTables", Record):
            source = table.get_str("Source")
            class_name = records[source].get_str("FilterClass", source) if source in records else source
            owner = fields.owner("NameTables")
            if class_name not in records.class_names and owner and "Keys" not in owner:
                refuse(
                    table,
                    f"'{source}' is neither a class nor a GenericTable",
                    help=suggest(source, records.class_names),
                )
            for record in sorted(records.of_class(class_name), key=lambda record: record.order):
                test, name = table.get_str("If"), record.get_str(table.get_str("NameField"))
                if test and bool(record.get_int(test.removeprefix("!"), 0)) == test.startswith("!"):
                    continue
                yield ValueName(
                    name.lower() if table.get_int("InLowerCase") else name,
                    record.get_int(table.get_str("ValueField")),
                    tuple(
                        [
                            name
                            for need in table.get_list("Needs", str)
                            for name in _needs(record, need)
                            if name in features
                        ]
                    ),
                    not any(record.get_int(field, 0) for field in table.get_list("Unprinted", str)),
                )


def is_type(record: Record) -> bool:
    return record.is_a("DAGOperand") or record.is_a("PointerLikeRegClass") or is_row(record, "AsmSyntax")


def _hooks(type: OperandType) -> list[str]:
    return list(filter(None, (type.printer, type.parser, type.encoder, type.decoder)))


def _needs(record: Record, need: str) -> list[str]:
    field, _, feature = need.partition("=")
    value = record.get(field)
    if feature:
        return [feature] * bool(record.get_int(field, 0))
    if isinstance(value, tuple):
        return [each.name for each in value if isinstance(each, Record)]
    return re.findall(r"\w+", value) if isinstance(value, str) else []


def _listed_names(entries: tuple[str, ...]) -> Iterator[ValueName]:
    value = 0
    for entry in entries:
        if numbered := _NUMBERED.fullmatch(entry):
            entry, value = numbered[1], int(numbered[2], 0)
        yield from (ValueName(text, value) for text in entry.split("|") if text)
        value += 1
