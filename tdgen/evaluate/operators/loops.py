"""The operators that bind a variable: `!foreach`, `!filter`, `!sort` and `!foldl`. `compile/` runs their bodies."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any

from tdgen.evaluate.conversions import to_int
from tdgen.evaluate.expressions import Expr, Operation, Variable
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.operators.call import A_LIST, ANYTHING, ORDERED, TYPED, Call, Operand, type_rule
from tdgen.records import DAG, Dag, ListType, Type

_LIST_OR_DAG = Operand("a list or a dag", lambda t: t is DAG or type(t) is ListType)


@type_rule("foreach", "filter", "sort")
def _each_type(call: Call) -> Expr:
    call.count(3, 3)
    is_map = call.name == "foreach"
    items = call.operand(1, _LIST_OR_DAG if is_map else A_LIST)
    if not isinstance(items.type, ListType):
        variables, body = _body(call, {0: DAG}, ANYTHING, None)
        return Operation(call.name, call.gives(DAG), (items, body), call.pos, variables)
    if call.expected and not isinstance(call.expected, ListType):
        raise Failure(f"expected {call.expected}, but !{call.name} gives a list", call.pos)
    wanted = call.expected.element if is_map and isinstance(call.expected, ListType) else None
    kind = TYPED if is_map else ORDERED if call.name == "sort" else ANYTHING
    variables, body = _body(call, {0: items.type.element}, kind, wanted)
    result = call.run.list_of(body.type, body.pos) if is_map and body.type else items.type
    return Operation(call.name, result, (items, body), call.pos, variables)


def _sorted(items: tuple[Any, ...], keys: list[Any]) -> tuple[Any, ...]:
    keys = [key if isinstance(key, str) else to_int(key) for key in keys]
    if len({isinstance(key, str) for key in keys}) > 1:
        raise Stuck("its keys are both strings and numbers")
    return tuple([items[index] for index in sorted(range(len(items)), key=keys.__getitem__)])


RESULTS: dict[str, Callable[[tuple[Any, ...], list[Any]], tuple[Any, ...]]] = {
    "foreach": lambda items, results: tuple(results),
    "filter": lambda items, verdicts: tuple(compress(items, map(to_int, verdicts))),
    "sort": _sorted,
}
"""What each makes of a list, and of its body's value for each element."""


def map_leaves(dag: Dag, function: Callable[[Any], Any]) -> Dag:
    """`!foreach` over a dag, which visits each operator and each argument that is not a dag."""
    operator = function(dag.operator)
    args = [map_leaves(arg, function) if type(arg) is Dag else function(arg) for arg in dag.args]
    return Dag(operator, tuple(args), dag.names, dag.name)


@type_rule("foldl")
def _foldl_type(call: Call) -> Expr:
    call.count(5, 5)
    start, items = call.operand(0, TYPED), call.operand(1, A_LIST)
    assert start.type and isinstance(items.type, ListType)
    same = Operand(f"{start.type}, the type of its start value,", lambda t: t is start.type)
    variables, body = _body(call, {2: start.type, 3: items.type.element}, same, None)
    return Operation("foldl", start.type, (start, items, body), call.pos, variables)


def _body(
    call: Call, types: dict[int, Type], kind: Operand, expected: Type | None
) -> tuple[tuple[Variable, ...], Expr]:
    """The last operand, in which the names at the given places are variables."""
    with call.analysis.binding(call.name, [(call.args[index], each) for index, each in types.items()]) as variables:
        return variables, call.operand(len(call.args) - 1, kind, expected)
