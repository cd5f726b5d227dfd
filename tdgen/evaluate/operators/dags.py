"""The operators on dags."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from tdgen.evaluate.casts import lift
from tdgen.evaluate.conversions import brief, to_int
from tdgen.evaluate.expressions import Const, Expr
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.operators.call import (
    A_DAG,
    A_NUMBER,
    A_STRING,
    A_STRING_OR_UNSET,
    ANYTHING,
    ORDERED,
    Call,
    Operand,
    associative,
    operator,
    type_rule,
)
from tdgen.evaluate.operators.folding import applied, meaning
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import ANY_RECORD, converts, is_a
from tdgen.records import DAG, INT, STRING, UNSET, Bits, Dag, ListType, Record, RecordType, Type, Unresolved

_A_RECORD = Operand("a record", lambda t: type(t) is RecordType)
_KEY = Operand("an index or a name", lambda t: t is INT or t is STRING)
_ARGUMENTS = Operand("a list or '?'", lambda t: t is None or type(t) is ListType)
_NAMES = Operand("list<string> or '?'", lambda t: t is None or (type(t) is ListType and t.element is STRING))


def _dag(value: Any) -> Dag:
    if type(value) is Dag:
        return value
    raise Stuck


def _optional_name(value: Any) -> str | None:
    if isinstance(value, Unresolved):
        raise Stuck
    return value if isinstance(value, str) else None


@meaning("dag_literal")
def _literal(run: Run, expr: Expr, head: Any, *args: Any) -> Dag:
    return Dag(head, args, *expr.data)


@associative("con", takes=A_DAG, gives=DAG)
def _concatenate(run: Run, expr: Expr, left: Any, right: Any) -> Dag:
    head, other = _dag(left).operator, _dag(right).operator
    if (type(head) is not Record and head is not UNSET) or (type(other) is not Record and other is not UNSET):
        raise Stuck
    if head is not other and head is not UNSET and other is not UNSET:
        raise Failure(f"cannot join dags with different operators: {brief(left)} and {brief(right)}", expr.pos)
    run.allow_list(len(left.args) + len(right.args), expr.pos)
    name = right.name if left.name is None else left.name
    return Dag(other if head is UNSET else head, left.args + right.args, left.names + right.names, name)


@type_rule("dag")
def _build_type(call: Call) -> Expr:
    args = call.operands(ANYTHING, _ARGUMENTS, _NAMES)
    if args[1].type is args[2].type is None:
        raise Failure("!dag needs its arguments or its names; both are '?'", args[1].pos)
    return call.fold(call.gives(DAG), args)


@meaning("dag")
def _build(run: Run, expr: Expr, head: Any, args: Any, names: Any) -> Dag:
    if type(args) is tuple and names is UNSET:
        names = (UNSET,) * len(args)
    elif args is UNSET and type(names) is tuple:
        args = (UNSET,) * len(names)
    if type(args) is not tuple or type(names) is not tuple:
        raise Stuck
    if len(args) != len(names):
        raise Stuck(f"!dag has {len(args)} arguments but {len(names)} names")
    return Dag(head, args, tuple([_optional_name(name) for name in names]))


@type_rule("getdagop")
def _get_operator_type(call: Call) -> Expr:
    wanted = call.type_argument(default=ANY_RECORD)
    if type(wanted) is not RecordType:
        raise Failure(f"a dag's operator is a record, so it cannot be {wanted}", call.pos)
    return call.fold(wanted, call.operands(ANYTHING))


@meaning("getdagop")
def _get_operator(run: Run, expr: Expr, dag: Any) -> Any:
    head = _dag(dag).operator
    if isinstance(head, Unresolved):
        raise Stuck
    if type(head) is not Record or not (expr.type and is_a(head._layout.type, expr.type)):
        raise Failure(f"the operator of {brief(dag)} is not a record of type {expr.type}", expr.pos)
    return head


@operator("setdagop", takes=(A_DAG, _A_RECORD), gives=DAG)
def _set_operator(run: Run, expr: Expr, dag: Any, head: Any) -> Dag:
    if type(head) is not Record:
        raise Stuck
    return Dag(head, _dag(dag).args, dag.names)


@operator("getdagopname", takes=(A_DAG,), gives=STRING)
def _get_operator_name(run: Run, expr: Expr, dag: Any) -> Any:
    return UNSET if _dag(dag).name is None else dag.name


@operator("setdagopname", takes=(A_DAG, A_STRING), gives=DAG)
def _set_operator_name(run: Run, expr: Expr, dag: Any, name: Any) -> Dag:
    return Dag(_dag(dag).operator, dag.args, dag.names, _optional_name(name))


def _index(expr: Expr, dag: Any, key: Any) -> int:
    names = _dag(dag).names
    if isinstance(key, str):
        if key not in names:
            raise Failure(f"{brief(dag)} has no argument named '{key}'", expr.args[1].pos)
        return names.index(key)
    if not 0 <= (index := to_int(key)) < len(names):
        raise Failure(f"index {index} is outside {brief(dag)}, which has {len(names)} arguments", expr.args[1].pos)
    return index


@type_rule("getdagarg")
def _get_argument_type(call: Call) -> Expr:
    wanted, (dag, key) = call.gives(call.type_argument()), call.operands(A_DAG, ORDERED)
    expr = call.fold(wanted, (dag, key))
    if dag.op == "dag_literal" and type(key) is Const and type(wanted) is RecordType:
        with suppress(Stuck, Failure):  # LLVM takes the argument at once, and so knows its own classes
            return lift(call.run, applied(call.run, expr), wanted, call.pos)
    return expr


@meaning("getdagarg")
def _get_argument(run: Run, expr: Expr, dag: Any, key: Any) -> Any:
    value = _dag(dag).args[_index(expr, dag, key)]
    return value if expr.type and _could_be(run, value, expr.type) else UNSET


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


@operator("getdagname", takes=(A_DAG, A_NUMBER), gives=STRING)
def _get_name(run: Run, expr: Expr, dag: Any, key: Any) -> Any:
    name = _dag(dag).names[_index(expr, dag, key)]
    return UNSET if name is None else name


@operator("setdagarg", takes=(ANYTHING, _KEY, ANYTHING), gives=DAG)
def _set_argument(run: Run, expr: Expr, dag: Any, key: Any, value: Any) -> Dag:
    index = _index(expr, dag, key)
    return Dag(dag.operator, (*dag.args[:index], value, *dag.args[index + 1 :]), dag.names, dag.name)


@operator("setdagname", takes=(ANYTHING, _KEY, A_STRING_OR_UNSET), gives=DAG)
def _set_name(run: Run, expr: Expr, dag: Any, key: Any, name: Any) -> Dag:
    index = _index(expr, dag, key)
    return Dag(dag.operator, dag.args, (*dag.names[:index], _optional_name(name), *dag.names[index + 1 :]), dag.name)
