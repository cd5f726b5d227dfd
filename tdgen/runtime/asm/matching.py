"""Finding the forms that a statement fits, and saying what is wrong if it fits none."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..wording import one_of
from .equations import Values
from .expressions import AsmError
from .forms import Form
from .kinds import Kind
from .line import Line
from .templates import Piece, Slot, readers

_MOST_EXPECTED = 5
_Read = tuple[tuple[Any, int, int], ...]


class Match(NamedTuple):
    """`read` has the value, the start and the end of each of `slots`."""

    rank: int
    form: Form
    slots: Sequence[Slot]
    read: _Read

    def values(self) -> Values:
        values: Values = {}
        for slot, (value, _, _) in zip(self.slots, self.read, strict=True):
            if slot.name and not slot.parts:
                if values.setdefault(slot.name, value) != value:
                    raise AsmError("this must be the same as where the operand was first written", slot.name)
            else:
                slot.put(values, value)
        return values

    def readings(self, line: Line) -> tuple[int, int]:
        """How many of its numbers begin with a bracket, and with a symbol. Another form may have those as its own text.

        That form is then the one meant: `ld a, (5)` loads from memory, and `ld a, b` from a register.
        """
        starts = [line.skip(start) for value, start, end in self.read if isinstance(value, int) and start < end]
        return sum(line.text.startswith("(", start) for start in starts), sum(
            start in line.symbols_at for start in starts
        )

    def place(self, line: Line, operand: str | None) -> tuple[int, int] | None:
        for slot, (_, start, end) in reversed(list(zip(self.slots, self.read, strict=True))):
            if operand and operand in (slot.name, *slot.parts) and start < end:
                return line.skip(start), end
        return line.places.get(operand or "")


class _Node:
    """The forms that begin alike. `ending` has those that have nothing more."""

    __slots__ = ("ending", "kinds", "tokens")

    def __init__(self) -> None:
        self.tokens: dict[str, _Node] = {}
        self.kinds: dict[Kind, _Node] = {}
        self.ending: list[tuple[int, Form, list[Slot]]] = []

    def expectations(self) -> Iterator[str]:
        yield from (f"'{token}'" for token in self.tokens)
        if self.ending:
            yield _END


_END = "nothing more"


class Matcher:
    """The forms of one mnemonic, merged so that an operand is read once for all that have it."""

    def __init__(self, forms: Sequence[Form], prefix: str) -> None:
        self._roots: dict[int | None, _Node] = {}
        for rank, form in enumerate(forms):
            node = self._roots.setdefault(len(form.mnemonic) if form.is_glued else None, _Node())
            slots: list[Slot] = []
            steps = list(readers(form.pieces, prefix))
            for place, reader in enumerate(steps):
                if form.optional and steps[place - 1 : place] != [","] and _can_be_left_out(steps[place:], form):
                    node.ending.append((rank, form, slots[:]))
                if isinstance(reader, str):
                    node = node.tokens.get(reader) or node.tokens.setdefault(reader, _Node())
                else:
                    node = node.kinds.get(reader.kind) or node.kinds.setdefault(reader.kind, _Node())
                    slots.append(reader)
            node.ending.append((rank, form, slots))

    def matches(self, line: Line, start: int, end: int) -> list[Match]:
        """In the order of the forms. The mnemonic is from `start` to `end`."""
        found = []
        pending: list[tuple[_Node, int, _Read]] = [
            (root, end if length is None else start + length, ()) for length, root in self._roots.items()
        ]
        for node, position, read in pending:
            if node.tokens or node.ending:
                token, after = line.token(position)
                if token in node.tokens:
                    pending.append((node.tokens[token], after, read))
                elif not token and node.ending:
                    found += [Match(*ending, read) for ending in node.ending]
                else:
                    line.miss(position, node)
            for kind, following in node.kinds.items():
                if parsed := kind.parse(line, position):
                    pending.append((following, parsed[1], (*read, (parsed[0], position, parsed[1]))))
        if len(found) > 1 and (line.symbols_at or "(" in line.text):
            fewest = min(match.readings(line) for match in found)
            found = [match for match in found if match.readings(line) == fewest]
        return sorted(found, key=lambda match: match.rank) if len(found) > 1 else found


def _can_be_left_out(rest: Sequence[Piece], form: Form) -> bool:
    return rest[-1] != "," and all(
        each == "," if isinstance(each, str) else each.name in form.optional for each in rest
    )


def complaint(line: Line, register_words: Collection[str], summarise: Callable[[list[str]], str]) -> AsmError:
    """About a statement that fits no form: what the forms that got furthest say."""
    start = line.skip(line.furthest)
    if line.refusal and (line.refusal.end or 0) >= line.furthest:
        return line.refusal
    token, end = line.token(start)
    if token in ("%", "$", "#"):
        end = line.token(end)[1] if line.text[end : end + 1].isalnum() else end
    expected = [
        text for each in line.expected for text in (each.expectations() if isinstance(each, _Node) else [str(each)])
    ]
    name = line.undefined
    takes_registers = any(isinstance(each, Kind) and each.registers for each in line.expected)
    if name and name.start >= start and name.text.lower().lstrip("$") not in register_words:
        if not takes_registers or name.start > start:
            return AsmError(f"the symbol '{name.text}' is not defined", None, name.start, name.end)
        expected.append("a symbol that is defined")
    expected = [text for text in dict.fromkeys(expected) if text]
    if expected == [_END]:
        message = "too many operands" if token == "," else f"unexpected '{line.text[start:end]}'"
        return AsmError(message, None, start, len(line.text))
    wanted = summarise([text for text in expected if text != _END])
    if not token:
        return AsmError(f"too few operands: expected {wanted}", None, start, start)
    return AsmError(f"expected {wanted}, not '{line.text[start:end]}'", None, start, end)


def summary(expected: list[str]) -> str:
    return one_of(expected[:_MOST_EXPECTED] + ["something else"] * (len(expected) > _MOST_EXPECTED or not expected))
