"""Reading the trees in a rule, which are text so that a row is short to review and quick to import.

    (add:i32 $a:i32, (imm:i32[simm12]):$b)      an operator, its result types, its checks, its operands, its name
    $a:i32    ?:i32    =CL:i8                   any value: named, unnamed, or to be copied to a register
    5:i32    SETLT                              that constant; a leaf that carries that name
    (@Address:i32 $base, $offset)               a complex pattern, and names for the operands that it gives
    (ADDI:i32 $a, #b, (@negate $c), 0, R0)      a result: a value, a constant's number, a transform, literals

A check such as `fits/0/1.0` also passes its hook the operands at those paths. Unusual characters in a name are
percent-encoded.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

_TOKEN = re.compile(r"[()]|[^\s(),\[]+(?:\[[^\]]*\])?")
_ROOT = re.compile(r"\(([^\s():\[@]+)")
_HOOK = re.compile(r"@([^\s():\[]+)")
_CHECKS = re.compile(r"\[([^\]]*)\]")


class Form(Enum):
    OPERATOR = "("
    HOOK = "@"
    VALUE = "$"
    UNNAMED = "?"
    REGISTER = "="
    IMMEDIATE = "#"
    NUMBER = "0"
    WORD = "a"


class CheckCall(NamedTuple):
    name: str
    paths: tuple[str, ...]


class Term(NamedTuple):
    form: Form
    head: str
    types: tuple[str, ...]
    checks: tuple[CheckCall, ...]
    operands: tuple[Term, ...]
    name: str | None

    def walk(self) -> Iterator[Term]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


def parse(text: str, atoms: dict[str, Term] | None = None) -> Term:
    """`atoms` keeps the leaves and heads that have been read, for a caller that has many trees to read."""
    atoms = {} if atoms is None else atoms
    open_lists: list[list[Term]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            open_lists.append([])
        elif token == ")":
            head, *operands = open_lists.pop()
            form = Form.HOOK if head.form is Form.HOOK else Form.OPERATOR
            open_lists[-1].append(Term(form, head.head, head.types, head.checks, tuple(operands), None))
        elif token.startswith(":$"):
            open_lists[-1][-1] = Term(*open_lists[-1][-1][:-1], _name(token[2:]))
        else:
            open_lists[-1].append(atoms.get(token) or atoms.setdefault(token, _atom(token)))
    return open_lists[0][0]


def root_operator(text: str) -> str | None:
    """The operator at the root of a tree, if it has one, without the cost of parsing."""
    found = _ROOT.match(text)
    return _name(found[1]) if found else None


def hooks_in(trees: Iterable[str]) -> set[str]:
    """The complex patterns and transforms that some trees call."""
    return {_name(word) for word in set(_HOOK.findall(" ".join(trees)))}


def checks_in(trees: Iterable[str]) -> set[str]:
    return {call.name for listed in set(_CHECKS.findall(" ".join(trees))) for call in _calls(listed)}


def _atom(token: str) -> Term:
    body, _, listed = token.removesuffix("]").partition("[")
    head, *types = body.split(":")
    if head[0] in "@$?=#":
        form, head = Form(head[0]), head[1:]
    else:
        form = Form.NUMBER if head.removeprefix("-").isdigit() else Form.WORD
    head = _name(head)
    name = head if form in (Form.VALUE, Form.IMMEDIATE) else None
    return Term(form, head, tuple(map(_name, types)), _calls(listed) if listed else (), (), name)


def _calls(listed: str) -> tuple[CheckCall, ...]:
    calls = [call.split("/") for call in listed.split(",")]
    return tuple(CheckCall(_name(name), tuple(paths)) for name, *paths in calls)


def _name(word: str) -> str:
    if "%" not in word:
        return sys.intern(word)  # The index then compares names by address.
    from urllib.parse import unquote  # Slow to import, and seldom needed.

    return unquote(word)
