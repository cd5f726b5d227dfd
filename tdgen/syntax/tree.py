"""A file's tree. A node's `pos` is where it starts, as an int that `Places` turns into a span.

A statement's `end` is the position after its last character.

Nodes are never changed, but are not frozen: freezing triples the cost of making one, and large targets have a million.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, TypeAlias


class Lexeme:
    """What PLY asks of a token. Names and literals are their own tokens."""

    __slots__ = ()
    lexer: ClassVar[None] = None

    @property
    def value(self) -> Lexeme:
        """As for a nonterminal, its node."""
        return self


@dataclass(slots=True, eq=False, repr=False)
class Name(Lexeme):
    type: ClassVar[str] = "ID"
    text: str
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Literal(Lexeme):
    """An integer, a string, or `?` as None."""

    type: ClassVar[str] = "LITERAL"
    constant: int | str | None
    pos: int


class Negative(Literal):
    """An integer with a minus sign, which may also be the second half of a range such as `7-0`."""

    __slots__ = ()
    type = "NEGATIVE"


class Boolean(Literal):
    """`true` or `false`, which up to LLVM 11 were names like any other."""

    __slots__ = ()

    @property
    def text(self) -> str:
        return "true" if self.constant else "false"


class CodeLiteral(Literal):
    __slots__ = ()


class TrailingPaste(Literal):
    """The empty string that stands right of a `#` with nothing after it."""

    __slots__ = ()


@dataclass(slots=True, eq=False, repr=False)
class BinaryLiteral(Lexeme):
    type: ClassVar[str] = "LITERAL"
    constant: int
    width: int
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Wording:
    """What phrases that read the same have in common. `names` are those of values, not of classes."""

    text: str
    names: tuple[str, ...]
    token_count: int


@dataclass(slots=True, eq=False, repr=False)
class Phrase(Lexeme):
    """A value that is still text. `phrases.py` has the reasons, and makes its node."""

    type: ClassVar[str]
    wording: Wording
    pos: int


class ListPhrase(Phrase):
    __slots__ = ()
    type = "LIST_PHRASE"


class ReferencePhrase(Phrase):
    """It is never a token, only a part of another phrase."""

    __slots__ = ()


class DagPhrase(Phrase):
    __slots__ = ()
    type = "DAG_PHRASE"


@dataclass(slots=True, eq=False, repr=False)
class TypeName:
    """A type: `argument` is the width of `bits` or the element type of `list`."""

    name: str
    argument: Value | TypeName | None
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Range:
    first: Value
    last: Value
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class BitsLiteral:
    """`{a, b}`, which after `foreach x =` is a list of ranges instead."""

    pieces: list[Piece]
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class ListLiteral:
    items: list[Value]
    element_type: TypeName | None
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class DagLiteral:
    operator: Value
    name: str | None
    args: list[tuple[Value, str | None]]
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class NamedArgument:
    name: Value
    value: Value
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Reference:
    """A class or multiclass with its arguments, as a parent or as a value."""

    name: str
    args: list[Value | NamedArgument]
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Bang:
    """A bang operator. The cases of `!cond` and `!switch` lie flat in `args`."""

    name: str
    type_argument: TypeName | None
    args: list[Value]
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class FieldAccess:
    base: Value
    field: Name
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class BitSlice:
    base: Value
    pieces: list[Piece]
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class ListSlice:
    base: Value
    pieces: list[Piece]
    trailing_comma: bool
    pos: int


@dataclass(slots=True, eq=False, repr=False)
class Paste:
    left: Value
    right: Value
    pos: int


Value: TypeAlias = (
    Name
    | Literal
    | BinaryLiteral
    | Phrase
    | BitsLiteral
    | ListLiteral
    | DagLiteral
    | Reference
    | Bang
    | FieldAccess
    | BitSlice
    | ListSlice
    | Paste
)
Piece: TypeAlias = Value | Range


@dataclass(slots=True, eq=False, repr=False)
class Declaration:
    """A field or a template argument."""

    has_field_keyword: bool
    type: TypeName
    name: Name
    value: Value | None


@dataclass(slots=True, eq=False, repr=False)
class Binding:
    """`name{pieces} = value` in a `let`. `mode` is the word before the name, as in `let append`."""

    mode: Name | None
    name: Name
    pieces: list[Piece] | None
    value: Value
    in_angle_brackets: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Defvar:
    name: Name
    value: Value
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Assert:
    condition: Value
    message: Value
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Dump:
    message: Value
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Broken:
    """Text skipped after a syntax error. `names` are those that it seemed to define; a prefix ends in `*`."""

    names: tuple[str, ...]
    pos: int
    end: int


Item: TypeAlias = Declaration | Binding | Defvar | Assert | Dump | Broken


@dataclass(slots=True, eq=False, repr=False)
class Class:
    name: Name
    parameters: list[Declaration]
    parents: list[Reference]
    body: list[Item]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Def:
    name: Value | None
    parents: list[Reference]
    body: list[Item]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Multiclass:
    name: Name
    parameters: list[Declaration]
    parents: list[Reference]
    body: list[Statement] | None
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Defm:
    name: Value | None
    parents: list[Reference]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Let:
    bindings: list[Binding]
    body: list[Statement]
    has_braces: bool
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Foreach:
    variable: Name
    values: Piece
    body: list[Statement]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class If:
    condition: Value
    then: list[Statement]
    otherwise: list[Statement]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Defset:
    type: TypeName
    name: Name
    body: list[Statement]
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Deftype:
    name: Name
    type: TypeName
    pos: int
    end: int


@dataclass(slots=True, eq=False, repr=False)
class Include:
    """A `Program` has the statements of the file in its place."""

    name: str
    pos: int
    end: int


Block: TypeAlias = Multiclass | Let | Foreach | If | Defset
Statement: TypeAlias = Block | Class | Def | Defm | Deftype | Defvar | Assert | Dump | Include | Broken


def inside(node: Statement) -> list[Statement]:
    """The statements directly in a block."""
    if isinstance(node, If):
        return node.then + node.otherwise
    return node.body or [] if isinstance(node, Block) else []


def walk(statements: list[Statement]) -> Iterator[Statement]:
    """Each statement and all those inside it, in source order."""
    pending = statements[::-1]
    while pending:
        yield (node := pending.pop())
        pending += reversed(inside(node))
