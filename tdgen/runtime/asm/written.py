"""Operands that have several forms, or fields or parts inside them: `e32, m1, ta, ma` and `8(%r1,%r2)`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..rows.assembly import Written
from .equations import Equations, Scope, Values, variables
from .expressions import AsmError
from .kinds import Kind
from .line import Line, Parsed
from .templates import Piece, Slot, printer, readers, split

WHOLE = "value"


class Member(NamedTuple):
    """A part or a field of an operand. `mask` has a field's bits, counted from `offset`."""

    name: str
    kind: Kind
    offset: int = 0
    mask: int = 0


class Context(NamedTuple):
    """`typed` gives the kind of a variable that is written `${name:type}`, or with None of one that has no type."""

    scope: Scope
    prefix: str
    typed: Callable[[str | None], Kind]


class _Form:
    """It speaks either of the whole value or of the members. A member that it leaves out has the bits 0."""

    def __init__(self, row: Written, kinds: Mapping[str, Kind], context: Context) -> None:
        kinds = dict(kinds)
        members = [name for name in kinds if name != WHOLE]
        pieces: list[Piece] = []
        for piece in split(row.text, 0):
            if not isinstance(piece, str) and piece[0] not in kinds:
                kinds[piece[0]] = context.typed(piece[1])
            pieces.append(piece if isinstance(piece, str) else Slot(piece[0], kinds[piece[0]]))
        self.slots = [piece for piece in pieces if isinstance(piece, Slot)]
        written = [slot.name for slot in self.slots]
        equations = Equations(context.scope, kinds, row.where)
        named = {*written, *(each for name, tree in equations.equations for each in (name, *variables(tree)))}
        self.is_whole = WHOLE in named or not members
        targets = [WHOLE] if self.is_whole else members
        self.defaults = {name: kinds[name].decode(0) for name in targets if name not in named}
        self.read = equations.solver([*written, *self.defaults], targets)
        self.write = equations.solver(targets, written)
        self.print = printer("", pieces)
        self.readers = list(readers(pieces, context.prefix))

    def parse(self, line: Line, position: int) -> tuple[Values, int] | None:
        values = dict(self.defaults)
        for reader in self.readers:
            if isinstance(reader, str):
                token, end = line.token(position)
                if token != reader:
                    return line.miss(position, f"'{reader}'")
                position = end
            elif found := reader.kind.parse(line, position):
                reader.put(values, found[0])
                position = found[1]
            else:
                return None
        return values, position


class Composite(Kind):
    """Its value is that of `whole`, or if there is none a tuple of the members' values.

    It prints in the first form that fits, and reads the one that takes most of the text.
    """

    def __init__(
        self, whole: Kind | None, members: Sequence[Member], rows: Sequence[Written], context: Context
    ) -> None:
        self._whole = whole
        self.members = members
        self._rows = rows or [Written(", ".join(f"${{{member.name}}}" for member in members))]
        self._context = context
        self._kinds = {member.name: member.kind for member in members} | ({WHOLE: whole} if whole else {})
        self._texts: dict[Any, str | None] = {}
        self.missing = tuple(hook for kind in self._kinds.values() for hook in kind.missing)
        if whole:
            self.registers, self.relative, self.is_one_to_one = whole.registers, whole.relative, whole.is_one_to_one

    @cached_property
    def _forms(self) -> list[_Form]:
        return [_Form(row, self._kinds, self._context) for row in self._rows]

    def parse(self, line: Line, position: int) -> Parsed:
        best = None
        for form in self._forms:
            found = form.read and form.parse(line, position)
            if not found or not form.read or (best and best[1] >= found[1]):
                continue
            try:
                if (values := form.read(found[0])) is None:
                    raise AsmError("the operand cannot have this value")
                best = self._joined(form, values), found[1]
            except AsmError as failure:
                line.refuse(position, found[1], str(failure))
        return best

    def text(self, value: Any) -> str | None:
        if value not in self._texts:
            self._texts[value] = next(
                (text for form in self._forms if (text := self._text(form, value)) is not None), None
            )
        return self._texts[value]

    def encode(self, value: Any) -> int:
        return self._whole.encode(value) if self._whole else self._packed(value)

    def decode(self, bits: int) -> Any:
        return self._whole.decode(bits) if self._whole else self._unpacked(bits)

    def from_number(self, number: int) -> Any:
        return self._whole.from_number(number) if self._whole else None

    def target(self, value: Any, address: int) -> int:
        return self._whole.target(value, address) if self._whole else address

    def _text(self, form: _Form, value: Any) -> str | None:
        given: Values | None
        if form.is_whole:
            given = {WHOLE: value} if self._whole and self._fits(self._whole, value) else None
        else:
            parts = self._unpacked(value) if self._whole else value
            given = dict(zip([member.name for member in self.members], parts, strict=True)) if parts else None
        if not given or not form.write or any(given[name] != default for name, default in form.defaults.items()):
            return None
        values = form.write(given)
        return None if values is None else form.print(values, None)

    def _joined(self, form: _Form, values: Values) -> Any:
        if form.is_whole:
            value = values[WHOLE]
        else:
            parts = tuple([values[member.name] for member in self.members])
            bits = self._packed(parts)
            value = bits if self._whole else parts
        if self._whole:
            self._whole.encode(value)
        return value

    def _packed(self, parts: Sequence[Any]) -> int:
        return sum(
            [member.kind.encode(part) << member.offset for member, part in zip(self.members, parts, strict=True)]
        )

    def _unpacked(self, bits: int) -> tuple[Any, ...] | None:
        parts = tuple([member.kind.decode(bits >> member.offset & member.mask) for member in self.members])
        spare = bits & ~sum(member.mask << member.offset for member in self.members)
        return None if spare or None in parts else parts

    @staticmethod
    def _fits(kind: Kind, value: Any) -> bool:
        try:
            kind.encode(value)
        except AsmError:
            return False
        return True
