"""Converting values from one type to another."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import is_a
from tdgen.records import BIT, DAG, INT, STRING, UNSET, Bits, BitsType, Dag, ListType, Record, Type, Unresolved
from tdgen.records.text import short_text

INT_MIN, INT_MAX = -(2**63), 2**63 - 1


def wrap(number: int) -> int:
    """Integers are 64 bits wide, in two's complement."""
    return number if INT_MIN <= number <= INT_MAX else (number - INT_MIN) % 2**64 + INT_MIN


def to_int(value: Any) -> int:
    if type(value) is int:
        return value
    if type(value) is Bits and not value.holes:
        return wrap(value.value)
    raise Stuck


def to_string(value: Any) -> str:
    if isinstance(value, str):
        return value
    raise Stuck


def to_list(value: Any) -> tuple[Any, ...]:
    if type(value) is tuple:
        return value
    raise Stuck


def brief(value: Any) -> str:
    """A value's text, short enough for a message."""
    if isinstance(value, str) and len(value) > 60:
        return f'"{value[:57]}..."'
    return short_text(value, 70)


def convert(run: Run, value: Any, to: Type) -> Any:
    """A value as one of another type, where it fits."""
    kind = type(value)
    if value is UNSET:
        return value
    if kind is int:
        if to is INT or (to is BIT and 0 <= value <= 1):
            return value
        if type(to) is BitsType:
            return run.known_bits(to.width)[value]
        raise Stuck(f"{value} does not fit in {'a bit' if to is BIT else to}")
    if kind is Bits:
        return _convert_bits(value, to)
    if kind is tuple and type(to) is ListType:
        return tuple([convert(run, item, to.element) for item in value])
    if isinstance(value, Unresolved):
        if is_a(value.type, to):  # type: ignore[attr-defined]
            return value
        raise Stuck
    if is_a(type_of(value), to):
        return value
    raise Stuck(f"{brief(value)} is not of type {to}")


def type_of(value: Record | Dag | str | tuple[Any, ...]) -> Type | None:
    """A list does not know its own."""
    if isinstance(value, Record):
        return value._layout.type
    return DAG if isinstance(value, Dag) else STRING if isinstance(value, str) else None


def _convert_bits(bits: Bits, to: Type) -> Any:
    if type(to) is BitsType and to.width == bits.width:
        return bits
    if to is INT or (to is BIT and bits.width == 1):
        if not bits.holes:
            return wrap(bits.value)
        if to is BIT and bits.holes[0].source is None:
            return UNSET
        raise Stuck(f"{brief(bits)} has unknown bits, so it is not a number")
    raise Stuck(f"{brief(bits)} is not of type {to}")


def is_concrete(value: Any) -> bool:
    """Whether no part of a value is unresolved or refers to a field. `?` is concrete."""
    kind = type(value)
    if kind is tuple:
        return all([is_concrete(item) for item in value])  # noqa: C419  # a generator would recurse on the C stack
    if kind is Dag:
        return is_concrete(value.operator) and is_concrete(value.args)
    if kind is Bits:
        return all(hole.source is None for hole in value.holes)
    return not isinstance(value, Unresolved)
