"""Keeps lists and dags small enough to walk. Sharing lets one double at no cost, until it is compared or printed."""

from __future__ import annotations

from typing import Any

from tdgen.evaluate.expressions import Expr
from tdgen.evaluate.run import Run
from tdgen.records import BIT, DAG, INT, Bits, Dag, ListType, RecordType

_CHARACTERS_PER_ELEMENT = 16
FEW_PARTS = 16
_SHALLOW = 50
_NESTING = frozenset({"list", "listsplat", "foreach", "dag_literal", "dag", "setdagarg"})
_JOINING = frozenset({"listconcat", "slice", "append", "prepend", "con", "cast", "fit", "adapt"})


def can_grow(expr: Expr) -> bool:
    """Whether its value needs measuring. A literal of a few parts need not, if it cannot take in its own result."""
    if expr.op not in _NESTING and expr.op not in _JOINING:
        return False
    is_short = len(expr.args) <= FEW_PARTS
    if expr.op == "dag_literal" and is_short:
        settled = ("dag_literal", "const") if expr.free else ("dag_literal",)
        for arg in expr.args:  # noqa: SIM110  # this runs for every dag in the source
            if (arg.type is DAG or type(arg.type) is ListType) and arg.op not in settled:
                return True
        return False
    if type(expr.type) is not ListType:
        return expr.type is DAG
    element = expr.type.element
    if expr.op == "list" and is_short:
        return type(element) is ListType
    return element is not INT and element is not BIT and type(element) is not RecordType


def size_checked(run: Run, value: Any, expr: Expr) -> Any:
    """Refuses the value of an expression if it is too large or too deep as a tree."""
    parts = value.args if type(value) is Dag else value
    if type(parts) is tuple and (len(parts) > FEW_PARTS or expr.op in _NESTING):
        _measure(run, value, expr.pos)
    return value


def _measure(run: Run, value: Dag | tuple[Any, ...], pos: int) -> tuple[int, int]:
    """Its size and its depth, or an error if either is past its limit."""
    if isinstance(value, Dag) and value._size:
        return value._size
    parts = (value.operator, *value.args) if isinstance(value, Dag) else value
    size, depth, most = len(parts), 0, run.limits.list_size
    run.spend(size, pos)
    for part in parts:
        if type(part) is Dag or type(part) is tuple:
            part_size, part_depth = _measure(run, part, pos)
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
        value._size = size, depth + 1
        if depth > _SHALLOW:
            hash(value)  # which it keeps, so that hashing the dags around it does not recurse this far
    return size, depth + 1
