"""The operators on records and types: casts, searches, fields and `Class<...>`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from tdgen.evaluate.casts import cast
from tdgen.evaluate.conversions import brief, convert, is_concrete, to_int, to_string
from tdgen.evaluate.expressions import Const, Expr
from tdgen.evaluate.failures import Failure, Stuck, defined_here
from tdgen.evaluate.operators.call import A_STRING, ANYTHING, Call, operator, type_rule
from tdgen.evaluate.operators.folding import meaning
from tdgen.evaluate.operators.strings import matching
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import converts, is_a
from tdgen.records import INT, STRING, UNSET, Bits, Record, RecordType, Unresolved, numbered_name
from tdgen.records.record import natural_order

_SORTING_COST = 20


@type_rule("cast")
def _cast_type(call: Call) -> Expr:
    to, (value,) = call.type_argument(), call.operands(ANYTHING)
    if type(value) is not Const and (converted := cast(call.run, value, to)):
        return converted
    return call.fold(to, (value,))


@meaning("cast")
def _cast(run: Run, expr: Expr, value: Any) -> Any:
    assert expr.type
    if expr.type is STRING and value is not UNSET:
        if type(value) is Record:
            return numbered_name(value)
        return value if isinstance(value, str) else str(to_int(value))
    if type(expr.type) is not RecordType or not isinstance(value, str):
        return convert(run, value, expr.type)
    record = run.defs.get(value)
    if record is None:
        raise Stuck(f"there is no record named '{value}'")
    if not is_a(record._layout.type, expr.type):
        message = f"record '{value}' is not of type {expr.type}"
        if expr.data != "operator":  # a dag takes any record, and LLVM 6 cast a PatFrag to SDNode there
            raise Failure(message, expr.pos, defined_here(record))
        if run.options.lint:
            run.warn(message, expr.pos, "old-syntax", defined_here(record))
    return record


@meaning("fit")
def _fit(run: Run, expr: Expr, value: Any) -> Any:
    """A conversion that the source does not spell out, and that does not show in an unresolved expression."""
    assert expr.type
    return convert(run, value, expr.type)


@meaning("adapt")
def _adapt(run: Run, expr: Expr, value: Any) -> Any:
    """As `fit`, but a value that does not fit is passed on as it is."""
    try:
        return _fit(run, expr, value)
    except Stuck:
        if not is_concrete(value):
            raise
        return value


@type_rule("isa")
def _isa_type(call: Call) -> Expr:
    wanted, (value,) = call.type_argument(), call.operands(ANYTHING)
    if value.type is not None and (converts(value.type, wanted) or type(wanted) is not RecordType):
        return Const(int(converts(value.type, wanted)), INT, call.pos)
    return call.fold(INT, (value,), wanted)


@meaning("isa")
def _isa(run: Run, expr: Expr, value: Any) -> int:
    if type(value) is Record:
        return 1 if is_a(value._layout.type, expr.data) else 0
    if value is UNSET or isinstance(value, Unresolved):
        raise Stuck
    return 0


@operator("initialized", takes=(ANYTHING,), gives=INT)
def _initialized(run: Run, expr: Expr, value: Any) -> int:
    if not is_concrete(value):
        raise Stuck
    return int(value is not UNSET)


@type_rule("exists")
def _exists_type(call: Call) -> Expr:
    """A record that is missing may exist by the time that the answer is needed."""
    wanted, (name,) = call.type_argument(), call.operands(A_STRING)
    expr = call.fold(INT, (name,), wanted)
    if type(name) is Const and name.value in call.run.defs:
        return Const(_exists(call.run, expr, name.value), INT, expr.pos)
    return expr


@meaning("exists")
def _exists(run: Run, expr: Expr, name: Any) -> int:
    record = run.defs.get(name if type(name) is str else to_string(name))
    if record is None or (run.horizon is not None and record.order >= run.horizon):
        return 0
    return 1 if is_a(record._layout.type, expr.data) else 0


@type_rule("instances")
def _instances_type(call: Call) -> Expr:
    """Inside a record it waits until that is finished, as more may exist by then."""
    wanted, (pattern,) = call.type_argument(), call.operands(replace(A_STRING, default=".*"))
    expr = call.fold(call.run.types.list_of(wanted), (pattern,), wanted)
    if type(pattern) is Const and not call.analysis.in_record:
        return Const(_instances(call.run, expr, pattern.value), expr.type, expr.pos)
    return expr


@meaning("instances")
def _instances(run: Run, expr: Expr, pattern: Any) -> Any:
    wanted, defs = str(expr.data), run.defs
    names = [record.name for of, group in run.defs_by_type.items() if wanted in of.ancestors for record in group]
    # A run that was wound back has other records there too.
    found = {name for name in matching(run, expr, names, pattern) if name in defs and defs[name].is_a(wanted)}
    run.spend(len(run.defs_by_type) + len(found) * _SORTING_COST, expr.pos)
    return tuple([defs[name] for name in sorted(found, key=lambda name: (natural_order(name), defs[name].order))])


@meaning("field")
def _field(run: Run, expr: Expr, record: Any) -> Any:
    """`record.field`"""
    if type(record) is not Record:
        raise Stuck
    if record._values == ():  # a record can be named, but not read, while its own fields are evaluated
        raise Failure(f"'{record.label}' cannot read its own field '{expr.data}' through its name", expr.pos)
    if expr.data not in record:
        raise Failure(f"'{record.label}' has no field '{expr.data}'", expr.pos, defined_here(record))
    value = record[expr.data]
    if expr.data not in record._layout.resolved_slots or (type(value) is Bits and not is_concrete(value)):
        raise Stuck(f"field '{expr.data}' of '{record.label}' is not resolved: it is {brief(value)}")
    return value


@meaning("instance")
def _instance(run: Run, expr: Expr, *values: Any) -> Any:
    """`Class<values>`"""
    return expr.data.instantiate(values, expr.pos, all(type(arg) is Const for arg in expr.args))
