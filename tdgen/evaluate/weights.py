"""Keeps lists and dags small enough to walk. Sharing lets one double at no cost, until it is compared or printed."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate.expressions import Expr
from tdgen.evaluate.run import Run
from tdgen.records import BIT, DAG, INT, STRING, Bits, Dag, ListType, RecordType, Type

_CHARACTERS_PER_ELEMENT = 16
_SHORT_LITERAL = 8
_SHALLOW = 50
_GROWING = frozenset(
    {"list", "listconcat", "listsplat", "slice", "foreach", "append", "prepend", "cast", "fit", "adapt"}
    | {"dag_literal", "con", "dag", "setdagarg"}
)


def can_grow(expr: Expr) -> bool:
    """Whether its value can outweigh its operands by more than a count of its own elements shows."""
    if expr.op not in _GROWING:
        return False
    if expr.op == "dag_literal":
        return any(arg.op != "dag_literal" and _can_be_heavy(arg.type) for arg in expr.args)
    if type(expr.type) is not ListType:
        return expr.type is DAG
    element = expr.type.element
    if expr.op == "list" and len(expr.args) <= _SHORT_LITERAL:  # to grow further, it must pass another operator
        return type(element) is ListType
    return element is not INT and element is not BIT and type(element) is not RecordType


def _can_be_heavy(of: Type | None) -> bool:
    return of is DAG or of is STRING or type(of) is ListType


def weighed(run: Run, value: Any, pos: int) -> Any:
    """Refuses a value that is too large or too deep as a tree."""
    if type(value) is Dag or type(value) is tuple:
        _weight(run, value, pos)
    return value


def _weight(run: Run, value: Dag | tuple[Any, ...], pos: int) -> tuple[int, int]:
    """Its size and its depth."""
    if isinstance(value, Dag) and value._weight:
        return value._weight
    parts = (value.operator, *value.args) if isinstance(value, Dag) else value
    size, depth, most = len(parts), 0, run.limits.list_size
    run.spend(size, pos)
    for part in parts:
        if type(part) is Dag or type(part) is tuple:
            part_size, part_depth = _weight(run, part, pos)
            size, depth = size + part_size, max(depth, part_depth)
        elif isinstance(part, str):
            size += len(part) // _CHARACTERS_PER_ELEMENT
        elif type(part) is Bits:
            size += part.width // _CHARACTERS_PER_ELEMENT
        if size > most:
            raise run.past_limit("list_size", pos)
    if depth >= run.limits.recursion:
        raise run.past_limit("recursion", pos)
    if isinstance(value, Dag):
        value._weight = size, depth + 1
        if depth > _SHALLOW:
            hash(value)  # which it keeps, so that hashing the dags around it does not recurse this far
    return size, depth + 1
