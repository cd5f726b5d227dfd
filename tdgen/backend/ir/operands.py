"""Reads types and operands."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tdgen.backend.errors import check_limit, invalid, unsupported
from tdgen.backend.ir import types
from tdgen.backend.ir.module import Aggregate, Constant, Local, Operand, Undefined, Variable
from tdgen.backend.ir.tokens import Tokens
from tdgen.backend.ir.types import Array, Float, Integer, Pointer, Scalar, Struct, Type, Vector
from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import Span

_T = TypeVar("_T")
_MAX_NESTING = 32  # Keeps every walk over a type or a constant well within Python's stack.
_PLAIN_TYPES: dict[str, Type] = {
    str(type): type for type in (types.VOID, types.HALF, types.FLOAT, types.DOUBLE, types.I1, types.I32)
}
_OTHER_TYPES = frozenset({"bfloat", "fp128", "x86_fp80", "ppc_fp128", "metadata", "token", "label", "target"})
_INTEGER_TYPE = re.compile(r"i[1-9][0-9]*")
_WIDEST_INTEGER = 128
_INTEGER = re.compile(r"-?[0-9]{1,40}")
_HEX_INTEGER = re.compile(r"u0x[0-9A-Fa-f]{1,32}")
_DECIMAL = re.compile(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")
_HEX_FLOAT = re.compile(r"0x([0-9A-Fa-f]{1,16})|0xH([0-9A-Fa-f]{1,4})")
_STRUCT_CODES = {16: "<e", 32: "<f", 64: "<d"}
_BRACKETS = {Vector: "<>", Array: "[]", Struct: "{}"}


def starts_type(text: str) -> bool:
    return (
        text in _PLAIN_TYPES
        or text in ("<", "[", "{", "ptr")
        or text in _OTHER_TYPES
        or text.startswith("%")
        or _INTEGER_TYPE.fullmatch(text) is not None
    )


def name_of(token: str) -> str:
    """`%x` and `%"x"` are one name."""
    return token[1:].strip('"')


class OperandReader:
    """Knows the names defined so far, so that every operand it returns has the type that the text claims."""

    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        self.tokens = tokens
        self.variables: dict[str, Variable] = {}
        self.locals: dict[str, Type] = {}
        self.awaited: dict[str, list[tuple[Type, Span]]] = {}
        """The uses of each local that is not defined above them."""
        self.used_variables: dict[str, Variable] = {}
        self.type_positions: dict[str, int] = {}
        """Where each named type is defined, since it may be used above that."""
        self.unusable: dict[str, tuple[Diagnostic, ...]] = {}
        """Types, variables and attributes that could not be read. That is an error only in a function that uses one."""
        self._limits = limits
        self._depth = 0
        self._named_types: dict[str, tuple[Type, int]] = {}
        self._members_named = 0

    def listed(self, read: Callable[[], _T], closer: str) -> tuple[_T, ...]:
        """Items between commas, up to and including a closing bracket."""
        items: list[_T] = []
        while not self.tokens.accept(closer):
            if items and not self.tokens.accept(","):
                raise self.tokens.expected(f"',' or '{closer}'")
            items.append(read())
        return tuple(items)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._check_nesting(self._depth + 1)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _check_nesting(self, depth: int) -> None:
        if depth > _MAX_NESTING:
            message = f"more than {_MAX_NESTING} levels of nesting, which is the limit for types and constants"
            raise invalid(message, self.tokens.span())

    def type(self, *, in_memory: bool = False) -> Type:
        """A type. An array that only lies in memory may be of any length."""
        first = self.tokens.position
        type = self._type()
        if isinstance(type, Vector | Array | Struct):
            check_limit(self._limits, "type_size", self._size(type, in_memory, 1), self.tokens.span(first))
        return type

    def _size(self, type: Type, in_memory: bool, depth: int) -> int:
        """Counts members, but stops early past the limit: named types can double at each step."""
        if not isinstance(type, Vector | Array | Struct):
            return 1
        self._check_nesting(depth)
        if not isinstance(type, Struct):
            count = 1 if in_memory and isinstance(type, Array) else max(type.count, 1)
            return count * self._size(type.element, in_memory, depth + 1)
        total = 0
        for member in type.members:
            total += self._size(member, in_memory, depth + 1)
            if total > self._limits.type_size:
                break
        return max(total, 1)

    def _type(self) -> Type:
        type = self._bare_type()
        while self.tokens.next == "*" or self.tokens.next == "addrspace":  # a typed pointer of older IR
            type = Pointer(self.address_space())
            self.tokens.expect("*")
        return type

    def _bare_type(self) -> Type:
        tokens = self.tokens
        first = tokens.position
        if not starts_type(tokens.next):
            raise tokens.expected("a type")
        text = tokens.take()
        if text in _PLAIN_TYPES:
            return _PLAIN_TYPES[text]
        if text == "ptr":
            return Pointer(self.address_space())
        if text in ("<", "[", "{"):
            with self.nested():
                return self._compound_type(text)
        if text.startswith("%"):
            return self._named_type(text, tokens.span(first))
        if text in _OTHER_TYPES or len(text) > 4 or int(text[1:]) > _WIDEST_INTEGER:
            raise unsupported(f"the type '{text[:40]}'", tokens.span(first))
        return Integer(int(text[1:]))

    def define_type(self, name: str) -> None:
        type = self.type(in_memory=True)
        self._named_types[name] = type, self._size(type, True, 1)

    def _named_type(self, text: str, span: Span) -> Type:
        tokens = self.tokens
        if name_of(text) not in self._named_types:
            if name_of(text) in self.type_positions and tokens.next in ("*", "addrspace"):
                return types.VOID  # It is only pointed to, perhaps from within itself.
            if name_of(text) not in self.type_positions or f"%{name_of(text)}" in self.unusable:
                raise self._unknown(text, span)
            here, tokens.position = tokens.position, self.type_positions[name_of(text)]
            try:
                with self.nested():
                    self.define_type(name_of(text))
            finally:
                tokens.position = here
        type, size = self._named_types[name_of(text)]
        # A short name can stand for a type that takes long to walk, so that work must keep in step with the text.
        self._members_named += size
        check_limit(self._limits, "operations", self._members_named - 10 * self.tokens.position, span)
        return type

    def _compound_type(self, opener: str) -> Type:
        tokens = self.tokens
        first = tokens.position - 1
        if opener == "{" or (opener == "<" and tokens.accept("{")):
            members = self.listed(self._member_type, "}")
            if opener == "<":
                tokens.expect(">")
            return Struct(members, packed=opener == "<")
        count = tokens.take_count()
        tokens.expect("x")
        element = self._member_type()
        tokens.expect("]" if opener == "[" else ">")
        if opener == "[":
            return Array(count, element)
        if not count or not isinstance(element, Scalar):
            raise invalid("a vector holds one or more integers, floats or pointers", tokens.span(first))
        return Vector(count, element)

    def _member_type(self) -> Type:
        if self.tokens.next == "void":
            raise self.tokens.expected("a type other than void")
        return self._type()

    def address_space(self) -> int:
        if not self.tokens.accept("addrspace"):
            return 0
        self.tokens.expect("(")
        number = self.tokens.take_count()
        self.tokens.expect(")")
        return number

    def operand(self) -> Operand:
        """A type and a value."""
        return self.value(self.type())

    def value(self, type: Type) -> Operand:
        tokens = self.tokens
        first, text = tokens.position, tokens.next
        value: Operand
        if text.startswith(("%", "@")):
            value = self._named(text, type)
        elif text in ("undef", "poison"):
            value = Undefined(type)
        elif text == "zeroinitializer" or (text == "null" and isinstance(type, Pointer)):
            value = Constant(type, 0)
        elif isinstance(type, Vector | Array | Struct):
            with self.nested():
                return self._aggregate(type)
        elif tokens.after_next in ("(", "inbounds", "nuw", "nusw"):
            with self.nested():
                return self._checked(self.expression(), type, first)
        else:
            value = Constant(type, self._literal(type))
        tokens.take()
        return self._checked(value, type, first)

    def expression(self) -> Operand:
        """A constant expression; only the reader of statements knows any."""
        raise unsupported(f"the constant expression '{self.tokens.next}'", self.tokens.span())

    def _checked(self, value: Operand, type: Type, first: int) -> Operand:
        if value.type != type:
            raise invalid(f"this is of type {value.type}, not {type}", self.tokens.span(first))
        return value

    def _named(self, text: str, type: Type) -> Operand:
        name = name_of(text)
        if text.startswith("@"):
            if name not in self.variables:
                raise self._unknown(text, self.tokens.span())
            return self.used_variables.setdefault(name, self.variables[name])
        if name not in self.locals:
            self.awaited.setdefault(name, []).append((type, self.tokens.span()))
        return Local(self.locals.get(name, type), name)

    def _unknown(self, text: str, span: Span) -> TdgenError:
        cause = self.unusable.get(text[0] + name_of(text))
        return TdgenError(cause) if cause else invalid(f"'{text[:40]}' is not defined", span)

    def _aggregate(self, type: Vector | Array | Struct) -> Operand:
        tokens = self.tokens
        first = tokens.position
        if isinstance(type, Vector) and tokens.accept("splat"):
            tokens.expect("(")
            members = self.listed(self.operand, ")") * type.count
        else:
            packed = isinstance(type, Struct) and type.packed and tokens.accept("<")
            opener, closer = tuple(_BRACKETS[type.__class__])
            if not tokens.accept(opener):
                raise tokens.expected(f"a value of type {type}")
            members = self.listed(self.operand, closer)
            if packed:
                tokens.expect(">")
        if tuple(member.type for member in members) != types.parts_of(type):
            raise invalid(f"these are not the members of a {type}", tokens.span(first))
        return Aggregate(type, members)

    def _literal(self, type: Type) -> int:
        """The bits of the number that comes next."""
        text = self.tokens.next
        if type == types.I1 and text in ("true", "false"):
            return int(text == "true")
        if isinstance(type, Integer) and _HEX_INTEGER.fullmatch(text) and int(text[1:], 16) < 1 << type.bits:
            return int(text[1:], 16)
        if isinstance(type, Integer) and _INTEGER.fullmatch(text):
            if not -(1 << type.bits - 1) <= int(text) < 1 << type.bits:
                raise invalid(f"{text} does not fit in {type}", self.tokens.span())
            return int(text) % (1 << type.bits)
        if isinstance(type, Float) and (_DECIMAL.fullmatch(text) or _HEX_FLOAT.fullmatch(text)):
            bits = _float_bits(text, type)
            if bits is None:
                raise invalid(f"a {type} cannot hold {text[:40]} exactly", self.tokens.span())
            return bits
        raise self.tokens.expected(f"a value of type {type}")


def _float_bits(text: str, type: Float) -> int | None:
    """The IR writes a float of any width as the double that equals it."""
    if text.startswith("0xH"):
        return int(text[3:], 16) if type == types.HALF else None
    number: float = struct.unpack(">d", int(text, 16).to_bytes(8))[0] if text.startswith("0x") else float(text)
    if math.isnan(number):
        return _narrow_nan(int(text, 16), type)
    try:
        packed = struct.pack(_STRUCT_CODES[type.bits], number)
    except OverflowError:
        return None
    exact = struct.unpack(_STRUCT_CODES[type.bits], packed)[0] == number
    return int.from_bytes(packed, "little") if exact else None


def _narrow_nan(double: int, type: Float) -> int | None:
    """By hand, since a conversion would make a signalling NaN quiet, and may drop its payload."""
    kept = types.FRACTION_BITS[type.bits]
    fraction, lost = divmod(double % (1 << 52), 1 << 52 - kept)
    exponent = (1 << type.bits - 1) - (1 << kept)
    return None if lost else double >> 63 << type.bits - 1 | exponent | fraction
