"""Typed expressions: what analysis makes of a value that is not yet known, once for each place in the source.

A variable is *early* if it is known before a record's fields are: a template argument or a loop variable.
A field is *late*, and so is an expression that reads one.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.type_rules import holds_numbers
from tdgen.records import BIT, Bits, BitsType, Dag, Hole, Type, Unresolved, Value, value_text

Frame: TypeAlias = dict[str, Any]
Closure: TypeAlias = Callable[[Frame], Any]

RECORD_NAME = ":NAME"
"""The variable behind `NAME` in every class."""
VOLATILE = "!"
"""Counts as a free variable of whatever depends on which records exist so far. No frame holds it."""

BINDERS = frozenset({"foreach", "filter", "foldl", "sort"})
_NOTHING: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def _only(name: str) -> frozenset[str]:
    """A set takes more memory than the variable that holds it, so uses of one name share theirs."""
    return frozenset((name,))


class PartialFrame(dict[str, Any]):
    """A frame that may lack a variable which a closure reads. A plain one, which is quicker to read, never does."""

    __slots__ = ()

    def __missing__(self, name: str) -> Any:
        raise Stuck


class Expr(Unresolved):
    """`type` is None only for `?`. `size` counts nodes, and `closure` is set on first use."""

    __slots__ = ()
    op: str
    type: Type | None
    pos: int
    args: tuple[Expr, ...]
    data: Any
    free: frozenset[str]
    late: bool
    size: int
    closure: Closure | None

    @property
    def variables(self) -> frozenset[str]:
        return self.free - {RECORD_NAME, VOLATILE}


class Const(Expr):
    __slots__ = ("pos", "type", "value")
    op, args, data, free, late, size, closure = "const", (), None, _NOTHING, False, 1, None

    def __init__(self, value: Value, type: Type | None, pos: int) -> None:
        self.value: Any = value
        self.type = type
        self.pos = pos

    def __str__(self) -> str:
        return value_text(self.value)


class Variable(Expr):
    """`name` is its key in a frame: a field's name, `Class:argument`, or `variable@position` for a loop's."""

    __slots__ = ("closure", "free", "late", "name", "pos", "type")
    op, args, data, size = "variable", (), None, 1

    def __init__(self, name: str, type: Type | None, pos: int, late: bool = False) -> None:
        self.name = name
        self.type = type
        self.pos = pos
        self.late = late
        self.free = _only(name)
        self.closure = None

    @property
    def field(self) -> str:
        return self.name.partition("@")[0]

    def __str__(self) -> str:
        return self.field


class Operation(Expr):
    """A bang operator or another construct, named by `op`. `data` is whatever it takes that is not a value.

    A binder's `data` holds its variables, and its last argument is the body that sees them.
    """

    __slots__ = ("args", "closure", "data", "free", "late", "op", "pos", "size", "type")

    def __init__(self, op: str, type: Type | None, args: tuple[Expr, ...], pos: int, data: Any = None) -> None:
        free, late, size = _NOTHING, False, 1
        for arg in args:
            size += arg.size
            if more := arg.free:
                free = more if not free or more >= free else free if free >= more else free | more
                late = late or arg.late
        if op in BINDERS:
            free = free.difference([variable.name for variable in data]).union(*[arg.free for arg in args[:-1]])
        elif op == "exists" or op == "instances":
            free |= {VOLATILE}
        self.op = op
        self.type = type
        self.args = args
        self.pos = pos
        self.data = data
        self.free = free
        self.late = late
        self.size = size
        self.closure = None

    @property
    def field_bit(self) -> tuple[str, int] | None:
        return (str(self.args[0]), self.data) if self.op == "bit" and type(self.args[0]) is Variable else None

    def __str__(self) -> str:
        return _text(self)


def _text(expr: Operation) -> str:
    """An unresolved expression, spelt as `llvm-tblgen` spells it in its dumps."""
    if expr.op in ("list", "dag_literal", "bits"):
        return value_text(as_value(expr))
    args = [str(arg) for arg in expr.args]
    match expr.op:
        case "fit" | "adapt":
            return args[0]
        case "bit":
            return f"{args[0]}{{{expr.data}}}"
        case "field":
            return f"{args[0]}.{expr.data}"
        case "element" | "slice":
            return f"{args[0]}[{args[1]}]"
        case "through":
            return f"{args[0]}...{args[1]}"
        case "instance":
            return f"{expr.data.name}<{', '.join(map('{}: {}'.format, expr.data.labels, args))}>"
        case "cond":
            args = [f"{case}: {result}" for case, result in zip(args[::2], args[1::2], strict=True)]
        case "foldl":
            args[2:2] = map(str, expr.data)
        case "foreach" | "filter" | "sort":
            args.insert(0, str(expr.data[0]))
        case "cast" | "getdagarg":
            return f"!{expr.op}<{expr.type}>({', '.join(args)})"
        case "isa" | "exists" | "instances":
            return f"!{expr.op}<{expr.data}>({args[0]})"
    return f"!{expr.op}({', '.join(args)})"


def as_value(expr: Expr) -> Any:
    """An expression as a value. A list, dag or bits is one even where its parts are still expressions."""
    if type(expr) is Const:
        return expr.value
    if expr.op == "list":
        return tuple([as_value(item) for item in expr.args])
    if expr.op == "dag_literal":
        operator, *args = [as_value(part) for part in expr.args]
        return Dag(operator, tuple(args), *expr.data)
    return expr.data if expr.op == "bits" else expr


def as_bits(expr: Expr) -> Bits:
    """The bits of an expression of type `bit` or `bits`, with a hole for each part that is not known."""
    if expr.op == "bits":
        bits: Bits = expr.data
        return bits
    if type(expr) is Const:
        value = expr.value
        if type(value) is Bits:
            return value
        return Bits(1, value) if type(value) is int else Bits(1, 0, (Hole(0, 1, None, None),))
    if expr.op == "bit":
        return Bits(1, 0, (Hole(0, 1, expr.args[0], expr.data),))
    if isinstance(expr.type, BitsType):
        return Bits(expr.type.width, 0, (Hole(0, expr.type.width, expr, 0),) if expr.type.width else ())
    return Bits(1, 0, (Hole(0, 1, expr, None),))


def is_loose(expr: Expr) -> bool:
    """Whether its value may need converting even to its own type.

    `!if(c, 5, 0b01)` has type `bits<2>`, and yet may be the integer 5; so may an element of `[5, 0b01]`.
    """
    op = expr.op
    if op == "subst":
        return expr.type is not expr.args[1].type or expr.args[2].op == "variable"
    if not holds_numbers(expr.type):
        return False
    if op == "if" or op == "listconcat":
        parts = expr.args[-2:]
        return any(part.type is not None and (part.type is not expr.type or is_loose(part)) for part in parts)
    if type(expr) is Variable:
        return "@" in expr.name
    if type(expr) is Const:
        return expr.type is BIT and expr.value not in (0, 1)
    return op in ("element", "head", "getdagarg", "foldl")
