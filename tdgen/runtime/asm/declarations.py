"""Making the kind of each operand type from its declaration, and from any hooks that were given."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from ..codec.codec import Codec
from ..codec.operand_coding import Hook, Site, find_hook, operand_hook
from ..rows.assembly import Dialect, Syntax
from ..rows.encodings import CodecError, Field, MissingHookError
from ..rows.instructions import Operand
from ..rows.registers import Register as RegisterRow
from .equations import NO_REGISTER, Equations, Scope
from .expressions import AsmError
from .kinds import Kind, Named, Number, Register, Undeclared
from .line import Line, Parsed
from .notations import NOTATIONS, READ_THEIR_NAMES
from .written import WHOLE, Composite, Context, Member

_PLACEHOLDER = re.compile(r"\$(?:(name|number)(\d?)|\{(name|number)(\d?)\})")
_OPERAND = re.compile(r"(?:[^,()\[\]{}]|[(\[{][^)\]}]*+[)\]}])++")


class Declarations:
    """The operand types of a package, under the features of a codec."""

    def __init__(self, package: ModuleType, codec: Codec, dialect: Dialect, hooks: Mapping[str, Hook]) -> None:
        self.package = package
        self.codec = codec
        self.dialect = dialect
        self.hooks = hooks
        self.rows: Any = assembly_of(package)
        self.scope = Scope(
            self.number_of, package.features.FEATURES if dialect.every_feature in codec.features else codec.features
        )
        self._context = Context(self.scope, dialect.number_prefix, self.variable)
        self._kinds: dict[object, Kind] = {}

    def number_of(self, register: str) -> int | None:
        """No register is -1."""
        row = self.package.registers.REGISTERS.get(register)
        return row.encoding if row else -1 if register in ("", NO_REGISTER) else None

    def syntax(self, type_name: str, parts: Sequence[Operand] = ()) -> Syntax:
        """A type with no row of its own is what the other modules say of it."""
        if self.rows and type_name in self.rows.OPERANDS:
            return self.rows.OPERANDS[type_name]  # type: ignore[no-any-return]
        row = self.package.instructions.OPERAND_TYPES.get(type_name)
        if row is None:
            return Syntax(register_class=type_name)
        hooks = tuple(filter(None, (row.printer, row.parser, row.encoder, row.decoder)))
        if len(parts) == 1 and not hooks:
            return self.syntax(parts[0].type)
        labelled = tuple((str(place), part.type) for place, part in enumerate(parts) if len(parts) > 1)
        return Syntax(row.register_class, labelled, hooks, signed=row.signed)

    def variable(self, type_name: str | None) -> Kind:
        """The kind of something that has no field."""
        return self.kind(self.syntax(type_name) if type_name else Syntax(), type_name or "", None)

    def kind(self, syntax: Syntax, title: str, mask: int | None, part_masks: tuple[int, ...] = ()) -> Kind:
        key = (title, mask, part_masks)
        if key not in self._kinds:
            lacking = [hook for hook in syntax.missing if not self.has_hook(hook)]
            if lacking:
                self._kinds[key] = Undeclared(f"the operand type '{title}' names {lacking[0]}, and has no declaration")
            else:
                self._kinds[key] = self._build(syntax, title, mask, part_masks)
        return self._kinds[key]

    def for_codec(self, site: Site, hook: str | None) -> Kind | None:
        """What `OperandCoding.declared` gives."""
        syntax = self.rows.OPERANDS.get(site.type.name)
        if syntax is None or syntax.missing or (hook and self.has_hook(hook)):
            return None
        if site.operand.parts and not (syntax.forms or syntax.fields):
            return None
        kind = self.kind(syntax, site.type.name, site.mask or None)
        return None if kind.missing else kind

    def has_hook(self, name: str) -> bool:
        return name in self.hooks or name.partition("<")[0].strip() in self.hooks

    def with_hooks(self, kind: Kind, site: Site, field: Field | None) -> Kind:
        """The kind, with each hook that was given in place of that side of it."""
        own = (field.encoder, field.decoder) if field else (None, None)
        if lacking := [hook for hook in own if hook and not self.has_hook(hook)]:
            return Undeclared(f"the field of '{site.operand.name}' names the hook {lacking[0]}")
        if not self.hooks:
            return kind
        names = (site.type.parser, site.type.printer, own[0] or site.type.encoder, own[1] or site.type.decoder)
        given = [name if name and self.has_hook(name) else None for name in names]
        return Hooked(kind, self, site, *given) if any(given) and not kind.missing else kind

    def lacking_features(self, features: Sequence[str]) -> str:
        table = self.package.features.FEATURES
        return " and ".join(table[name].flag or name for name in features if name not in self.scope.features)

    def lacking(self, predicates: Sequence[str]) -> str:
        """In words, those of some predicates that do not hold."""
        failing = self.codec._failing
        return " and ".join([failing[name].description or name for name in predicates if name in failing])

    def _build(self, syntax: Syntax, title: str, mask: int | None, part_masks: tuple[int, ...]) -> Kind:
        members = []
        for name, offset, width, inner in syntax.fields:
            room = (1 << width) - 1
            members.append(Member(name, self.kind(inner, f"{title}.{name}", room), offset, room))
        if not syntax.parts:
            whole = self._simple(syntax, title, mask)
            return Composite(whole, members, syntax.forms, self._context) if syntax.forms or members else whole
        if not members and mask and not self.hooks:
            return Undeclared(f"the parts of '{title}' share one field, and its declaration has no Fields")
        for place, (label, part) in enumerate(() if members else syntax.parts):
            room_of_part = part_masks[place] if part_masks and not mask else None
            members.append(Member(label, self.kind(self.syntax(part), part, room_of_part)))
        return Composite(None, members, syntax.forms, self._context)

    def _simple(self, syntax: Syntax, title: str, mask: int | None) -> Kind:
        if syntax.members:
            listed = enumerate(syntax.members)
            members = [RegisterRow("" if name == NO_REGISTER else name, encoding=bits) for bits, name in listed if name]
        elif syntax.register_class:
            rows = self.package.registers.REGISTERS
            members = [rows[name] for name in self.codec._coding.members(syntax.register_class)]
            if syntax.none:
                members = [RegisterRow(""), *(row for row in members if row.encoding)]
        else:
            solve = syntax.where and Equations(self.scope, {}, syntax.where).solver([WHOLE], [])
            holds = (lambda value: solve({WHOLE: value}) is not None) if solve else None
            number = NOTATIONS[syntax.notation](syntax, mask, self.dialect.number_prefix, holds)
            named = syntax.names and syntax.notation not in READ_THEIR_NAMES
            return Named(number, self.lacking_features) if named else number
        spell = partial(self._spellings, syntax, {row.name: row.encoding for row in members})
        return Register(syntax.register_class or title, syntax, mask, members, spell)

    def _spellings(self, syntax: Syntax, numbers: Mapping[str, int], register: str) -> list[str]:
        if not register:
            return list(syntax.none)
        row = self.package.registers.REGISTERS.get(register)
        if row is None:
            return []
        parts = [part for _, part in row.sub_registers] or [register]

        def fill(name: str, found: re.Match[str]) -> str:
            what, place = found[1] or found[3], found[2] or found[4]
            if not place:
                return name if what == "name" else str(numbers[register])
            part = parts[min(int(place), len(parts) - 1)]
            return self._names(part, syntax)[0] if what == "name" else str(self.number_of(part))

        names = self._names(register, syntax)
        spellings = syntax.spellings or self.dialect.spellings
        return [_PLACEHOLDER.sub(partial(fill, name), spelling) for spelling in spellings for name in names]

    def _names(self, register: str, syntax: Syntax) -> list[str]:
        """The printed one first."""
        row = self.package.registers.REGISTERS[register]
        index = self.dialect.alt_name if syntax.alt_name is None else syntax.alt_name
        printed = index and self.rows.REGISTER_NAMES[index].get(register)
        alternatives = row.alt_names if self.dialect.reads_alt_names else ()
        names = (printed, row.asm_name or row.name, *alternatives, *self._more_names.get(register, ()))
        return list(dict.fromkeys(filter(None, names)))

    @cached_property
    def _more_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, register in self.dialect.register_names:
            names.setdefault(register, []).append(name)
        return names

    @cached_property
    def register_words(self) -> frozenset[str]:
        """Every name of a register, in lower case and with no prefix."""
        rows = self.package.registers.REGISTERS.values()
        return frozenset(name.lower() for row in rows for name in (row.asm_name, *row.alt_names))


def assembly_of(package: ModuleType) -> ModuleType | None:
    """A package of format 1 has no `assembly`. One that was generated without it raises an `ImportError`."""
    module = getattr(package, "assembly", None)
    return module if hasattr(module, "DIALECT") else None  # It may come from a user's own template of that name.


class Hooked(Kind):
    """A parser hook gets the operand's text and the site. The others are called as the codec calls them."""

    def __init__(self, kind: Kind, declarations: Declarations, site: Site, *names: str | None) -> None:
        parser, printer, encoder, decoder = names
        coding = declarations.codec._coding
        self.relative, self.registers = kind.relative, kind.registers
        self._kind = kind
        self._name = site.operand.name
        self._parser = operand_hook(declarations.hooks, parser, site) if parser else None
        self._printer = operand_hook(declarations.hooks, printer, site._replace(mask=0)) if printer else None
        self._encode: Callable[[Any], int] = coding.encoder(site, encoder) if encoder else kind.encode
        self._decode: Callable[[int], Any] = coding.decoder(site, decoder) if decoder else kind.decode
        if encoder and isinstance(kind, Number):  # Only the hook knows the range.
            self._kind = NOTATIONS[kind.syntax.notation](kind.syntax, None, declarations.dialect.number_prefix, None)

    def parse(self, line: Line, position: int) -> Parsed:
        if not self._parser:
            return self._kind.parse(line, position)
        if not (found := _OPERAND.match(line.text, position)):
            return line.miss(position, "an operand")
        try:
            value = self._parser[0](found[0].strip(), self._parser[1])
        except ValueError as failure:
            return line.refuse(position, found.end(), str(failure))
        return line.miss(position, "another operand") if value is None else (value, found.end())

    def text(self, value: Any, values: Mapping[str, Any] | None = None) -> str | None:
        if not self._printer:
            return self._kind.text(value)
        return str(self._printer[0](value, self._printer[1], values or {self._name: value}))

    def encode(self, value: Any) -> int:
        try:
            return self._encode(value)
        except MissingHookError:
            raise
        except CodecError as failure:
            raise AsmError(str(failure)) from None

    def decode(self, bits: int) -> Any:
        return self._decode(bits)

    def from_number(self, number: int) -> Any:
        return self._kind.from_number(number)

    def target(self, value: Any, address: int) -> int:
        return self._kind.target(value, address)


def instruction_hook(declarations: Declarations, name: str | None, user: str) -> Hook | None:
    return find_hook(declarations.hooks, name, user)[0] if name and declarations.has_hook(name) else None
