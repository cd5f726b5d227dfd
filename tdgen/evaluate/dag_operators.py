"""The operators on dags, in the form that `operators` describes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tdgen.evaluate.conversions import brief, to_int
from tdgen.evaluate.expressions import Expr
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import converts, is_a
from tdgen.records import DAG, INT, STRING, UNSET, Bits, Dag, ListType, Record, Type, Unresolved


def _dag(value: Any) -> Dag:
    if type(value) is Dag:
        return value
    raise Stuck


def _optional_name(value: Any) -> str | None:
    if isinstance(value, Unresolved):
        raise Stuck
    return value if isinstance(value, str) else None


def _concatenate(run: Run, expr: Expr, left: Any, right: Any) -> Dag:
    operator, other = _dag(left).operator, _dag(right).operator
    if (type(operator) is not Record and operator is not UNSET) or (type(other) is not Record and other is not UNSET):
        raise Stuck
    if operator is not other and operator is not UNSET and other is not UNSET:
        raise Failure(f"cannot join dags with different operators: {brief(left)} and {brief(right)}", expr.pos)
    run.allow_list(len(left.args) + len(right.args), expr.pos)
    return Dag(
        other if operator is UNSET else operator,
        left.args + right.args,
        left.names + right.names,
        right.name if left.name is None else left.name,
    )


def _build(run: Run, expr: Expr, operator: Any, args: Any, names: Any) -> Dag:
    if type(args) is tuple and names is UNSET:
        names = (UNSET,) * len(args)
    elif args is UNSET and type(names) is tuple:
        args = (UNSET,) * len(names)
    if type(args) is not tuple or type(names) is not tuple:
        raise Stuck
    if len(args) != len(names):
        raise Stuck(f"!dag has {len(args)} arguments but {len(names)} names")
    return Dag(operator, args, tuple([_optional_name(name) for name in names]))


def _index(expr: Expr, dag: Any, key: Any) -> int:
    names = _dag(dag).names
    if isinstance(key, str):
        if key not in names:
            raise Failure(f"{brief(dag)} has no argument named '{key}'", expr.args[1].pos)
        return names.index(key)
    if not 0 <= (index := to_int(key)) < len(names):
        raise Failure(f"index {index} is outside {brief(dag)}, which has {len(names)} arguments", expr.args[1].pos)
    return index


def _get_operator(run: Run, expr: Expr, dag: Any) -> Any:
    operator = _dag(dag).operator
    if isinstance(operator, Unresolved):
        raise Stuck
    if type(operator) is not Record or not (expr.type and is_a(operator._layout.type, expr.type)):
        raise Failure(f"the operator of {brief(dag)} is not a record of type {expr.type}", expr.pos)
    return operator


def _set_operator(run: Run, expr: Expr, dag: Any, operator: Any) -> Dag:
    if type(operator) is not Record:
        raise Stuck
    return Dag(operator, _dag(dag).args, dag.names)


def _get_operator_name(run: Run, expr: Expr, dag: Any) -> Any:
    return UNSET if _dag(dag).name is None else dag.name


def _set_operator_name(run: Run, expr: Expr, dag: Any, name: Any) -> Dag:
    return Dag(_dag(dag).operator, dag.args, dag.names, _optional_name(name))


def _could_be(run: Run, value: Any, wanted: Type) -> bool:
    if isinstance(value, Expr):
        return converts(value.type, wanted)
    if type(value) is tuple:
        return type(wanted) is ListType and all(_could_be(run, item, wanted.element) for item in value)
    if type(value) is Record:
        return converts(value._layout.type, wanted)
    if type(value) is Bits:
        return converts(run.types.bits(value.width), wanted)
    return value is UNSET or converts(INT if type(value) is int else DAG if type(value) is Dag else STRING, wanted)


def _get_argument(run: Run, expr: Expr, dag: Any, key: Any) -> Any:
    value = _dag(dag).args[_index(expr, dag, key)]
    return value if expr.type and _could_be(run, value, expr.type) else UNSET


def _get_name(run: Run, expr: Expr, dag: Any, key: Any) -> Any:
    name = _dag(dag).names[_index(expr, dag, key)]
    return UNSET if name is None else name


def _set_argument(run: Run, expr: Expr, dag: Any, key: Any, value: Any) -> Dag:
    index = _index(expr, dag, key)
    return Dag(dag.operator, (*dag.args[:index], value, *dag.args[index + 1 :]), dag.names, dag.name)


def _set_name(run: Run, expr: Expr, dag: Any, key: Any, name: Any) -> Dag:
    index = _index(expr, dag, key)
    return Dag(dag.operator, dag.args, (*dag.names[:index], _optional_name(name), *dag.names[index + 1 :]), dag.name)


def map_leaves(dag: Dag, function: Callable[[Any], Any]) -> Dag:
    """`!foreach` over a dag, which visits each operator and each argument that is not a dag."""
    operator = function(dag.operator)
    args = [map_leaves(arg, function) if type(arg) is Dag else function(arg) for arg in dag.args]
    return Dag(operator, tuple(args), dag.names, dag.name)


OPERATORS: dict[str, Callable[..., Any]] = {
    "dag_literal": lambda run, expr, operator, *args: Dag(operator, args, *expr.data),
    "con": _concatenate,
    "dag": _build,
    "getdagop": _get_operator,
    "setdagop": _set_operator,
    "getdagopname": _get_operator_name,
    "setdagopname": _set_operator_name,
    "getdagarg": _get_argument,
    "getdagname": _get_name,
    "setdagarg": _set_argument,
    "setdagname": _set_name,
}
