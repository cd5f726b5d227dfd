"""Integer expressions, such as `4 * 16 + 0x8`. They have 64 bits and the GNU assembler's precedence."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

from tdgen.backend.assembler.errors import InvalidError

_MAX_LENGTH = 200  # Also bounds the recursion below.
_TOKEN = re.compile(r"\w+|<<|>>|\S")
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]+|0[bB][01]+|(0[0-7]*)|[1-9][0-9]*")
_WRAP = 1 << 64


def _divide(left: int, right: int) -> int:
    if not right:
        raise InvalidError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _distance(bits: int) -> int:
    if not 0 <= bits < 64:
        raise InvalidError(f"cannot shift by {bits}")
    return bits


_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}
_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "|": (2, operator.or_),
    "^": (2, operator.xor),
    "&": (2, operator.and_),
    "*": (3, operator.mul),
    "/": (3, _divide),
    "%": (3, lambda left, right: left - _divide(left, right) * right),
    "<<": (3, lambda left, right: left << _distance(right)),
    ">>": (3, lambda left, right: left % _WRAP >> _distance(right)),
}


def evaluate(text: str) -> int:
    """The value, as a signed number."""
    if len(text) > _MAX_LENGTH:
        raise InvalidError(f"an expression can have at most {_MAX_LENGTH} characters")
    if _NUMBER.fullmatch(text):
        return _number(text)
    pending = _TOKEN.findall(text)[::-1]
    value = _binary(pending, 1)
    if pending:
        raise InvalidError(f"unexpected '{pending[-1]}' after a number")
    return value


def evaluate_within(text: str, least: int, most: int, what: str) -> int:
    value = evaluate(text)
    if not least <= value <= most:
        raise InvalidError(f"{what} must be from {least} to {most}, not {value}")
    return value


def _binary(pending: list[str], least_precedence: int) -> int:
    value = _term(pending)
    while pending and pending[-1] in _BINARY and _BINARY[pending[-1]][0] >= least_precedence:
        precedence, apply = _BINARY[pending.pop()]
        value = _signed(apply(value, _binary(pending, precedence + 1)))
    return value


def _term(pending: list[str]) -> int:
    if not pending:
        raise InvalidError("expected a number")
    token = pending.pop()
    if token in _UNARY:
        return _signed(_UNARY[token](_term(pending)))
    if token != "(":
        return _number(token)
    value = _binary(pending, 1)
    if not pending or pending.pop() != ")":
        raise InvalidError("expected ')'")
    return value


def _number(token: str) -> int:
    match = _NUMBER.fullmatch(token)
    if not match:
        raise InvalidError(f"expected a number, not '{token}'")
    value = int(token, 8 if match[1] else 0)
    if value >= _WRAP:
        raise InvalidError(f"{token} does not fit in 64 bits")
    return _signed(value)


def _signed(value: int) -> int:
    return (value + _WRAP // 2) % _WRAP - _WRAP // 2
