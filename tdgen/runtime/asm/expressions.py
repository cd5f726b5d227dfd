"""Integer expressions, as programs and declarations write them."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from ..rows.encodings import CodecError

MAX_TERMS = 200
"""In one expression. It also bounds the recursion here."""

NAME = r"[A-Za-z_.$][\w.$]*+"
QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
_TERM = re.compile(
    rf"""\s*+(?:(?P<name>{NAME}|{QUOTED}|[0-9]++[bf](?!\w))|(?P<number>[0-9]\w*+)
    |'(?P<character>[^\\]|\\(?:x[0-9a-fA-F]{{1,2}}|[0-7]{{1,3}}|.))'|(?P<mark>[-+~!(]))""",
    re.ASCII | re.VERBOSE,
)
_OPERATOR = re.compile(r"(\s*+)(<<|>>|<=|>=|==|!=|<>|&&|\|\||[-+*/%&|^<>])")
_CLOSE = re.compile(r"\s*+\)")
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,99}|0[bB][01]{1,99}|(0[0-7]{0,99})|[1-9][0-9]{0,99}")
_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|(.))", re.DOTALL)
_ESCAPES = dict(zip(b"abfnrtv\\'\"", b"\a\b\f\n\r\t\v\\'\"", strict=True))
_WRAP = 1 << 64


class AsmError(CodecError):
    """What is at fault is the text from `start` to `end`, or else `operand`, or with neither the whole statement."""

    def __init__(
        self,
        message: str,
        operand: str | None = None,
        start: int | None = None,
        end: int | None = None,
        help: str | None = None,
    ) -> None:
        super().__init__(message)
        self.operand, self.start, self.end, self.help = operand, start, end, help


class Address(int):
    """The value of a label. It stays one when a number is added, and the difference of two is a plain number."""

    __slots__ = ()


class Name(NamedTuple):
    text: str
    start: int = 0
    end: int = 0


Tree: TypeAlias = "int | Name | tuple[Any, ...]"
"""A tuple is a binary operator and two trees, or the tree of a function of `$x` and its argument."""


def _levels(*levels: str) -> dict[str, int]:
    return {mark: level for level, marks in enumerate(levels, 1) for mark in marks.split()}


GNU_PRECEDENCE = _levels("||", "&&", "== != <> < <= > >=", "+ -", "| ^ &", "* / % << >>")
PYTHON_PRECEDENCE = _levels("||", "&&", "== != < <= > >=", "|", "^", "&", "<< >>", "+ -", "* / %")


def _divide(left: int, right: int) -> int:
    if not right:
        raise AsmError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _distance(bits: int) -> int:
    if not 0 <= bits < 64:
        raise AsmError(f"cannot shift by {bits}")
    return bits


# As in the GNU assembler, a comparison that holds is -1.
OPERATORS: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "<<": lambda left, right: left << _distance(right),
    ">>": lambda left, right: left % _WRAP >> _distance(right),
    "==": lambda left, right: -(left == right),
    "!=": lambda left, right: -(left != right),
    "<>": lambda left, right: -(left != right),
    "<": lambda left, right: -(left < right),
    "<=": lambda left, right: -(left <= right),
    ">": lambda left, right: -(left > right),
    ">=": lambda left, right: -(left >= right),
    "ctz": lambda left, _: ((left | _WRAP) & -(left | _WRAP)).bit_length() - 1,
    "clz": lambda left, _: 64 - (left % _WRAP).bit_length(),
    "&&": lambda left, right: int(bool(left and right)),
    "||": lambda left, right: int(bool(left or right)),
}


def signed(value: int, width: int = 64) -> int:
    half = 1 << width - 1
    return (value + half) % (2 * half) - half


def evaluate(tree: Tree, lookup: Callable[[Name], int]) -> int:
    """The value, as a signed number of 64 bits."""
    if isinstance(tree, int):
        return tree
    if isinstance(tree, Name):
        return lookup(tree)
    if len(tree) == 2:
        argument = evaluate(tree[1], lookup)
        return int(evaluate(tree[0], lambda name: argument if name.text == "$x" else lookup(name)))
    mark, left, right = tree[0], evaluate(tree[1], lookup), evaluate(tree[2], lookup)
    value = signed(OPERATORS[mark](left, right))
    if type(left) is not type(right) and (mark == "+" or (mark == "-" and type(left) is Address)):
        return Address(value)
    return value


def names_in(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Name):
        yield tree.text
    elif not isinstance(tree, int):
        for branch in tree[1:]:
            yield from names_in(branch)


def unescaped(text: str) -> bytes:
    """The bytes of a string or a character, given without its quotes."""

    def byte(escape: re.Match[bytes]) -> bytes:
        value = _ESCAPES.get(escape[3][0], 256) if escape[3] else int(escape[1] or escape[2], 16 if escape[1] else 8)
        if value > 255:
            raise AsmError(f"unknown escape '{escape[0].decode(errors='replace')}'")
        return bytes([value])

    return _ESCAPE.sub(byte, text.encode(errors="replace"))


class Grammar(NamedTuple):
    """`prefixes` and `suffixes` have the tree of each function, by what is written before or after its argument."""

    precedence: Mapping[str, int] = GNU_PRECEDENCE
    blank_ends: bool = False
    prefixes: tuple[tuple[str, Tree], ...] = ()
    suffixes: tuple[tuple[str, Tree], ...] = ()
    counts: tuple[str, ...] = ()


class Reader:
    """Reads the longest expression at a place in a text. None of the operators in `stop` counts outside brackets."""

    def __init__(self, text: str, grammar: Grammar, stop: str = "") -> None:
        self._text = text
        self._grammar = grammar
        self._stop = stop
        self._terms = self._depth = 0

    def read(self, position: int) -> tuple[Tree, int] | None:
        found = self._binary(position, 1)
        for suffix, function in self._grammar.suffixes if found else ():
            if found and self._text[found[1] : found[1] + len(suffix)].lower() == suffix:
                return (function, found[0]), found[1] + len(suffix)
        return found

    def _binary(self, position: int, least: int) -> tuple[Tree, int] | None:
        found = self._term(position)
        while found and (mark := _OPERATOR.match(self._text, found[1])):
            level = self._grammar.precedence.get(mark[2], 0)
            if level < least or (not self._depth and self._ends_at(mark)):
                break
            # What follows may be no term, as in `4 + %g1`. Then the operator is the instruction's own text.
            if (right := self._binary(mark.end(), level + 1)) is None:
                break
            found = (mark[2], found[0], right[0]), right[1]
        return found

    def _ends_at(self, mark: re.Match[str]) -> bool:
        begins_operand = mark[1] and mark[2] == "-" and not self._text[mark.end() : mark.end() + 1].isspace()
        return mark[2][0] in self._stop or bool(self._grammar.blank_ends and begins_operand)

    def _term(self, position: int) -> tuple[Tree, int] | None:
        self._terms += 1
        if self._terms > MAX_TERMS:
            raise AsmError(f"an expression can have at most {MAX_TERMS} terms", None, position, position + 1)
        term = _TERM.match(self._text, position)
        if term is None:
            return self._function(position)
        kind, end = term.lastgroup or "", term.end()
        if kind == "name" and term[kind] in self._grammar.counts and self._text.startswith("(", end):
            argument = self._term(end)
            return argument and ((term[kind], argument[0], 0), argument[1])
        if kind == "name":
            return Name(term[kind], term.start(kind), end), end
        if kind == "number":
            return _number(term[kind], term.start(kind), end), end
        if kind == "character":
            data = unescaped(term[kind])
            return (data[0], end) if len(data) == 1 else None
        if term[kind] == "(":
            self._depth += 1
            inner = self.read(end)
            self._depth -= 1
            close = inner and _CLOSE.match(self._text, inner[1])
            return (inner[0], close.end()) if inner and close else None
        inner = self._term(end)
        return inner and (_unary(term[kind], inner[0]), inner[1])

    def _function(self, position: int) -> tuple[Tree, int] | None:
        for prefix, function in self._grammar.prefixes:
            start = self._text.find(prefix[0], position)
            if (
                start >= 0
                and not self._text[position:start].strip()
                and self._text[start : start + len(prefix)].lower() == prefix
            ):
                end = start + len(prefix)
                inner = self._term(end - 1) if prefix.endswith("(") else self._binary(end, 1)
                return inner and ((function, inner[0]), inner[1])
        return None


def _unary(mark: str, tree: Tree) -> Tree:
    if mark == "-":
        return signed(-tree) if isinstance(tree, int) else ("-", 0, tree)
    return ("^", tree, -1) if mark == "~" else ("&&", ("==", tree, 0), 1) if mark == "!" else tree


def _number(text: str, start: int, end: int) -> int:
    match = _NUMBER.fullmatch(text)
    if not match:
        raise AsmError(f"'{text}' is not a number", None, start, end)
    value = int(text, 8 if match[1] else 0)
    if value >= _WRAP:
        raise AsmError(f"{text} does not fit in 64 bits", None, start, end)
    return signed(value)


def declared(text: str) -> Tree:
    """An expression of a declaration. Its operators bind as Python's do."""
    found = Reader(text, Grammar(PYTHON_PRECEDENCE, counts=("ctz", "clz"))).read(0)
    if found is None or text[found[1] :].strip():
        raise AsmError(f"cannot read the expression '{text.strip()}'")
    return found[0]
