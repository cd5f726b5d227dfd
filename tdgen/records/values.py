"""The values that a field can hold, and their text in the language's own notation.

`bit` and `int` are ints, `string` is str, `list` is a tuple, and a reference to a def is the `Record` itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

from tdgen.base.wording import one_line
from tdgen.records.strings import Code, without_serials

if TYPE_CHECKING:
    from tdgen.records.record import Record

SERIAL = re.compile(r"anonymous_[0-9]+")


class Unset(Enum):
    """The type of `UNSET`, the value `?`."""

    UNSET = "?"
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET


class Named:
    """The base of `Record`: what the values that hold one need to know of it."""

    __slots__ = ("name",)
    name: str

    def _text_start(self, room: int) -> str:
        raise NotImplementedError


class Unresolved:
    """An expression that could not be evaluated, which a `field` declaration may keep. `str()` gives its text."""

    __slots__ = ()

    @property
    def field(self) -> str | None:
        """The field that it names, if it is no more than that."""
        return None

    @property
    def field_bit(self) -> tuple[str, int] | None:
        """The field and the index, if it is no more than one bit of a field."""
        return None

    @property
    def variables(self) -> frozenset[str]:
        """What it reads: a `field`, a `Class:argument`, a `Multiclass::argument`, or a loop's `variable@position`."""
        return frozenset()


class Hole(NamedTuple):
    """A run of unknown bits: `width` of them, from bit `offset` upward.

    They are `?` if `source` is None. Otherwise they are the bits from `start` upward of the record's unset
    field of that name (an operand), or of an unresolved expression. `start` is None where the source is one `bit`.
    """

    offset: int
    width: int
    source: str | Unresolved | None
    start: int | None


class Bits:
    """A `bits<width>` value. `value` has the bits known to be 1, and `holes` the unknown ones, lowest first."""

    __slots__ = ("_hash", "holes", "value", "width")

    def __init__(self, width: int, value: int, holes: tuple[Hole, ...] = ()) -> None:
        self.width: Final = width
        self.value: Final = value
        self.holes: Final = holes
        self._hash = hash((width, value, holes))

    @property
    def known_mask(self) -> int:
        """A 1 for each bit that is known."""
        return (1 << self.width) - 1 - sum(((1 << hole.width) - 1) << hole.offset for hole in self.holes)

    def __iter__(self) -> Iterator[int | Hole]:
        """Each bit from bit 0 upward: 0, 1, or a hole one bit wide."""
        bits: list[int | Hole] = [self.value >> i & 1 for i in range(self.width)]
        for offset, width, source, start in self.holes:
            for i in range(width):
                bits[offset + i] = Hole(offset + i, 1, source, None if start is None else start + i)
        return iter(bits)

    def __int__(self) -> int:
        if self.holes:
            raise ValueError("some of the bits are unknown")
        return self.value

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Bits and (self.width, self.value, self.holes) == (other.width, other.value, other.holes)

    def __repr__(self) -> str:
        return f"Bits({self.width}, {self.value:#b}" + (f", {self.holes})" if self.holes else ")")


class Dag:
    """`(operator:$name args[0]:$names[0], ...)`. Names come without their `$`, and are None where absent."""

    __slots__ = ("_hash", "_size", "args", "name", "names", "operator")

    def __init__(
        self, operator: Value, args: tuple[Value, ...], names: tuple[str | None, ...], name: str | None = None
    ) -> None:
        self.operator: Final = operator
        self.args: Final = args
        self.names: Final = names
        self.name: Final = name
        self._hash: int | None = None
        self._size: tuple[int, int] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.operator, self.args, self.names))
        return self._hash

    def __eq__(self, other: object) -> bool:
        pairs: list[tuple[object, object]] = [(self, other)]  # its own stack, as a dag may be deeper than Python's
        while pairs:
            first, second = pairs.pop()
            if first is second:
                continue
            if type(first) is not Dag:
                if first != second:
                    return False
            elif type(second) is Dag and first.names == second.names and first.name == second.name:
                pairs += zip((first.operator, *first.args), (second.operator, *second.args), strict=True)
            else:
                return False
        return True

    def __repr__(self) -> str:
        return f"<dag {value_text(self, _label)}>"


Value: TypeAlias = "int | str | Unset | Bits | Dag | Record | Unresolved | tuple[Value, ...]"


def value_text(value: Value, name_of: Callable[[Record], str] | None = None) -> str:
    """The text of a value. With `name_of` to choose how a record is called, it holds no serial number."""
    if isinstance(value, Named):
        return name_of(value) if name_of else value.name
    if isinstance(value, str):
        text = without_serials(value) if name_of else value
        return f"[{{{text}}}]" if isinstance(value, Code) else f'"{text}"'
    if isinstance(value, (tuple, Dag)):
        return _tree_text(value, name_of)
    if isinstance(value, Bits):
        text = "{ " + ", ".join(reversed([bit_text(bit) for bit in value])) + " }"
    else:
        text = "?" if value is UNSET else str(value)
    return SERIAL.sub("anonymous", text) if name_of and "anonymous_" in text else text  # in an unresolved expression


def _tree_text(tree: tuple[Value, ...] | Dag, name_of: Callable[[Record], str] | None) -> str:
    """Keeps its own stack, as a dag may be deeper than Python's."""
    outer: list[tuple[tuple[Value, ...] | Dag, Iterator[Value], list[str]]] = []
    parts = parts_of(tree)
    texts: list[str] = []
    while True:
        for part in parts:
            if isinstance(part, (tuple, Dag)):
                outer.append((tree, parts, texts))
                tree, parts, texts = part, parts_of(part), []
                break
            texts.append(value_text(part, name_of))
        else:
            text = joined_text(tree, texts)
            if not outer:
                return text
            tree, parts, texts = outer.pop()
            texts.append(text)


def parts_of(tree: tuple[Value, ...] | Dag) -> Iterator[Value]:
    return iter(tree if isinstance(tree, tuple) else (tree.operator, *tree.args))


def joined_text(tree: tuple[Value, ...] | Dag, texts: Sequence[str]) -> str:
    """The text of a list from those of its elements, or of a dag from those of its operator and arguments."""
    if isinstance(tree, tuple):
        return f"[{', '.join(texts)}]"
    head, *args = [
        text if name is None else f"{text}:${name}" for text, name in zip(texts, (tree.name, *tree.names), strict=False)
    ]
    return f"({head} {', '.join(args)})" if args else f"({head})"


def short_text(value: Value, width: int) -> str:
    """A value for a person to read: one line, cut to `width`, with each anonymous record shown as what it is."""
    text = text_start(value, width + 1)
    return text if len(text) <= width else text[: max(0, width - 4)].rstrip() + " ..."


def text_start(value: Value, room: int) -> str:
    """The start of a value's text, without the cost of the rest."""
    if room <= 0:
        return ""
    if isinstance(value, Named):
        return value._text_start(room)[:room]
    if isinstance(value, Bits) and value.width and not value.holes:
        return f"0b{value.value:0{value.width}b}"[:room]
    if not isinstance(value, (tuple, Dag)):
        return one_line(value_text(value, _label)[:room])
    texts = text_starts(parts_of(value), room - 1)
    if isinstance(value, tuple):
        return joined_text(value, texts)[:room]
    head, *args = [
        text if name is None else f"${name}" if text == "?" else f"{text}:${name}"
        for text, name in zip(texts, (value.name, *value.names), strict=False)
    ]
    return (f"({head} {', '.join(args)})" if args else f"({head})")[:room]


def text_starts(values: Iterable[Value], room: int) -> list[str]:
    texts = []
    for value in values:
        texts.append(text_start(value, room))
        room -= len(texts[-1]) + 1
        if room < 0:
            break
    return texts


def bit_text(bit: int | Hole) -> str:
    if not isinstance(bit, Hole):
        return str(bit)
    if bit.source is None:
        return "?"
    return str(bit.source) if bit.start is None else f"{bit.source}{{{bit.start}}}"


def _label(record: Record) -> str:
    return record.label
