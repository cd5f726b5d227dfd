"""The values that a field can hold.

`bit` and `int` are ints, `string` is str, `list` is a tuple, and a reference to a def is the `Record` itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from tdgen.records.record import Record


class Unset(Enum):
    """The type of `UNSET`, the value `?`."""

    UNSET = "?"
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET


class Code(str):
    """A string that was written as `[{ ... }]`, or joined to one that was."""

    __slots__ = ()

    def __add__(self, other: str) -> Code:
        return Code(str.__add__(self, other)) if type(other) in (str, Code) else NotImplemented

    def __radd__(self, other: str) -> Code:
        return Code(str.__add__(other, self))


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

    __slots__ = ("_hash", "_weight", "args", "name", "names", "operator")

    def __init__(
        self, operator: Value, args: tuple[Value, ...], names: tuple[str | None, ...], name: str | None = None
    ) -> None:
        self.operator: Final = operator
        self.args: Final = args
        self.names: Final = names
        self.name: Final = name
        self._hash: int | None = None
        self._weight: tuple[int, int] | None = None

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
        from tdgen.records.text import record_label, value_text

        return f"<dag {value_text(self, record_label)}>"


Value: TypeAlias = "int | str | Unset | Bits | Dag | Record | Unresolved | tuple[Value, ...]"
