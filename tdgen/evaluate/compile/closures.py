"""Compiles expressions to closures over a frame of plain values. Nearly all evaluation runs through these.

A closure raises `Stuck` wherever the result would not be a plain value. Most operators just call their meaning. The
common ones have a closure of their own for the usual operands, and leave the rest to the meaning.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import repeat
from operator import itemgetter
from typing import Any

from tdgen.evaluate.casts import cast, constant
from tdgen.evaluate.compile.bits import assembled, referring_to, without_unset_bits
from tdgen.evaluate.compile.memos import MEMO_SIZE, ResultsByItem, memoised
from tdgen.evaluate.compile.strings import concatenated, shortens, substituted
from tdgen.evaluate.compile.substitution import replaced
from tdgen.evaluate.conversions import INT_MAX, INT_MIN, convert, is_concrete, to_int, to_list, wrap
from tdgen.evaluate.expressions import Closure, Const, Expr, Frame, Operation, Variable, as_value
from tdgen.evaluate.failures import Stuck
from tdgen.evaluate.operators.choices import no_true_case
from tdgen.evaluate.operators.folding import MEANINGS
from tdgen.evaluate.operators.integers import ARITHMETIC, COMPARISONS
from tdgen.evaluate.operators.loops import RESULTS, map_leaves
from tdgen.evaluate.run import Run
from tdgen.evaluate.value_sizes import can_grow, size_checked
from tdgen.records import BIT, INT, STRING, UNSET, Bits, BitsType, Dag, Record, RecordType, Type

_OFTEN = 50
"""A `!foldl` over a short constant list is unrolled once it has run this many times."""


def compiled(run: Run, expr: Expr) -> Closure:
    """The closure of a whole field value or argument."""
    return _operand(run, expr, None)


def _operand(run: Run, expr: Expr, parent: Expr | None) -> Closure:
    if expr.closure is not None:
        return expr.closure
    if type(expr) is Const:
        value = expr.value
        return lambda frame: value
    if type(expr) is Variable:
        expr.closure = _field_variable(expr.name) if expr.late else itemgetter(expr.name)
        return expr.closure
    assert type(expr) is Operation
    closure = _COMPILERS.get(expr.op, _generic)(run, expr)
    if can_grow(expr):
        closure = _size_checking(run, closure, expr)
    if expr.size >= MEMO_SIZE and (parent is None or expr.free != parent.free):
        closure = memoised(run, closure, expr)
    expr.closure = closure
    return closure


def _operands(run: Run, expr: Expr) -> list[Closure]:
    return [_operand(run, arg, expr) for arg in expr.args]


def _checked_operand(run: Run, expr: Expr, parent: Expr) -> Closure:
    """For an operator that refuses `?` anyway, so that reading a field need not."""
    return itemgetter(expr.name) if type(expr) is Variable else _operand(run, expr, parent)


def _field_variable(name: str) -> Closure:
    def read(frame: Frame) -> Any:
        value = frame[name]
        if value is UNSET:
            raise Stuck
        return value

    return read


def _size_checking(run: Run, closure: Closure, expr: Expr) -> Closure:
    return lambda frame: size_checked(run, closure(frame), expr)


def _generic(run: Run, expr: Expr) -> Closure:
    apply, operands = MEANINGS[expr.op], [_content(run, arg, expr) for arg in expr.args]
    if len(operands) == 1:
        (only,) = operands
        return lambda frame: apply(run, expr, only(frame))
    if len(operands) == 2:
        left, right = operands
        if type(second := expr.args[1]) is Const:
            value = second.value
            return lambda frame: apply(run, expr, left(frame), value)
        return lambda frame: apply(run, expr, left(frame), right(frame))
    if len(operands) == 3:
        left, middle, right = operands
        return lambda frame: apply(run, expr, left(frame), middle(frame), right(frame))
    return lambda frame: apply(run, expr, *[operand(frame) for operand in operands])


def _chain(expr: Expr) -> list[Expr]:
    """The operands of `!op(a, !op(b, c))`."""
    operands: list[Expr] = []
    op = expr.op
    while expr.op == op and (not operands or expr.closure is None):
        operands.append(expr.args[0])
        expr = expr.args[1]
    return [*operands, expr]


# Conditions and integers


def _if(run: Run, expr: Expr, branch: Callable[[Expr], Closure] | None = None) -> Closure:
    condition = _checked_operand(run, expr.args[0], expr)
    then, otherwise = [branch(arg) if branch else _operand(run, arg, expr) for arg in expr.args[1:]]

    def choose(frame: Frame) -> Any:
        holds = condition(frame)
        if type(holds) is not int:
            holds = to_int(holds)
        return then(frame) if holds else otherwise(frame)

    return choose


def _cond(run: Run, expr: Expr, branch: Callable[[Expr], Closure] | None = None) -> Closure:
    cases = [
        (_checked_operand(run, case, expr), branch(result) if branch else _operand(run, result, expr))
        for case, result in zip(expr.args[::2], expr.args[1::2], strict=True)
    ]

    def choose(frame: Frame) -> Any:
        for case, result in cases:
            holds = case(frame)
            if holds if type(holds) is int else to_int(holds):
                return result(frame)
        raise no_true_case(expr)

    return choose


def _not(run: Run, expr: Expr) -> Closure:
    operand = _checked_operand(run, expr.args[0], expr)

    def negate(frame: Frame) -> int:
        value = operand(frame)
        return 0 if (value if type(value) is int else to_int(value)) else 1

    return negate


def _arithmetic(run: Run, expr: Expr) -> Closure:
    combine = ARITHMETIC[expr.op]
    left, right = [_checked_operand(run, arg, expr) for arg in expr.args]
    decisive = {"and": 0, "or": -1}.get(expr.op)  # LLVM does not look at the right operand then

    def calculate(frame: Frame) -> int:
        first = left(frame)
        if type(first) is not int:
            first = to_int(first)
        if first == decisive:
            return first
        second = right(frame)
        result = combine(first, second if type(second) is int else to_int(second))
        return result if INT_MIN <= result <= INT_MAX else wrap(result)

    return calculate


def _comparison(run: Run, expr: Expr) -> Closure:
    compare, general = COMPARISONS[expr.op], MEANINGS[expr.op]
    left, right = [_checked_operand(run, arg, expr) for arg in expr.args]
    usual = str if expr.args[0].type is STRING else Record if type(expr.args[0].type) is RecordType else int
    if type(known := expr.args[1]) is Const and type(other := known.value) is usual:

        def with_constant(frame: Frame) -> Any:
            value = left(frame)
            if type(value) is usual:
                return 1 if compare(value, other) else 0
            return general(run, expr, value, other)

        return with_constant

    def with_operand(frame: Frame) -> Any:
        first, second = left(frame), right(frame)
        if type(first) is usual is type(second):
            return 1 if compare(first, second) else 0
        return general(run, expr, first, second)

    return with_operand


def _cast(run: Run, expr: Expr) -> Closure:
    general, to, (arg,) = MEANINGS[expr.op], expr.type, expr.args
    operand = _operand(run, arg, expr)
    if type(to) is BitsType and expr.op == "cast":
        known = run.known_bits(to.width)
        return lambda frame: known[v] if type(v := operand(frame)) is int else general(run, expr, v)
    if to is BIT:
        return lambda frame: v if type(v := operand(frame)) is int and 0 <= v <= 1 else general(run, expr, v)
    if to is INT:
        return lambda frame: v if type(v := operand(frame)) is int else convert(run, v, INT)
    if to is STRING and expr.op == "cast" and type(arg.type) is RecordType:
        return lambda frame: (
            v.name if type(v := operand(frame)) is Record and v._source is None else general(run, expr, v)
        )
    if to is STRING and expr.op == "cast":
        return lambda frame: str(v) if type(v := operand(frame)) is int else general(run, expr, v)
    if type(to) is RecordType and len(to.classes) == 1 and expr.op == "cast" and arg.type is STRING:
        wanted = to.classes[0]

        def look_up(frame: Frame) -> Any:
            record = run.defs.get(name := operand(frame))
            return record if record and wanted in record._layout.type.ancestors else general(run, expr, name)

        return look_up
    return lambda frame: general(run, expr, operand(frame))


# Strings, lists, dags and records


def _strconcat(run: Run, expr: Expr) -> Closure:
    prefix: Any = ""
    parts: list[tuple[Closure, Any]] = []  # each unknown part, with the constant after it
    for arg in _chain(expr):
        if type(arg) is not Const or not isinstance(arg.value, str):
            parts.append((_checked_operand(run, arg, expr), ""))
        elif parts:
            parts[-1] = parts[-1][0], parts[-1][1] + arg.value
        else:
            prefix += arg.value
    return concatenated(run, prefix, parts, expr.pos)


def _subst(run: Run, expr: Expr) -> Closure:
    if shortens(expr):
        return substituted(run, [expr], _operand(run, expr.args[2], expr))
    general, (target_of, replacement_of, value_of) = MEANINGS["subst"], _operands(run, expr)
    return lambda frame: general(run, expr, target_of(frame), replacement_of(frame), value_of(frame))


def _size(run: Run, expr: Expr) -> Closure:
    general, operand = MEANINGS["size"], _operand(run, expr.args[0], expr)
    return lambda frame: len(v) if type(v := operand(frame)) is tuple else general(run, expr, v)


def _element(run: Run, expr: Expr) -> Closure:
    general, (items_of, index_of) = MEANINGS["element"], [_checked_operand(run, arg, expr) for arg in expr.args]
    if type(index := expr.args[1]) is Const and type(at := index.value) is int and at >= 0:
        return lambda frame: v[at] if type(v := items_of(frame)) is tuple and at < len(v) else general(run, expr, v, at)

    def pick(frame: Frame) -> Any:
        items, index = items_of(frame), index_of(frame)
        if type(items) is tuple and type(index) is int and 0 <= index < len(items):
            return items[index]
        return general(run, expr, items, index)

    return pick


def _content(run: Run, expr: Expr, parent: Expr) -> Closure:
    """An operand that ends up inside a value, where a reference to another field's bits counts as unresolved."""
    operand = _operand(run, expr, parent)
    return _concrete(operand) if expr.late and type(expr.type) is BitsType else operand


def _concrete(operand: Closure) -> Closure:
    def check(frame: Frame) -> Any:
        if is_concrete(value := operand(frame)):
            return value
        raise Stuck

    return check


def _tuple_of(run: Run, expr: Expr, first: int = 0) -> Closure:
    args = expr.args[first:]
    names = [arg.name for arg in args if type(arg) is Variable and not arg.late]
    if len(names) == len(args) > 1:
        return itemgetter(*names)
    if len(args) == 1:
        only = _content(run, args[0], expr)
        return lambda frame: (only(frame),)
    if len(args) == 2:
        left, right = _content(run, args[0], expr), _content(run, args[1], expr)
        return lambda frame: (left(frame), right(frame))
    known = [arg.value if type(arg) is Const else None for arg in args]
    unknown = [(index, _content(run, arg, expr)) for index, arg in enumerate(args) if type(arg) is not Const]

    def fill(frame: Frame) -> tuple[Any, ...]:
        items = known.copy()
        for index, operand in unknown:
            items[index] = operand(frame)
        return tuple(items)

    return fill


def _dag(run: Run, expr: Expr) -> Closure:
    head, (names, name) = expr.args[0], expr.data
    if type(head) is Const:
        operator, args_of = head.value, _tuple_of(run, expr, 1)
        return lambda frame: Dag(operator, args_of(frame), names, name)
    operator_of = _operand(run, head, expr)
    if all(type(arg) is Const for arg in expr.args[1:]):  # as in `(type GPR:$x)`
        args = tuple(map(as_value, expr.args[1:]))
        return lambda frame: Dag(operator_of(frame), args, names, name)
    if len(names) == 1:
        only = _content(run, expr.args[1], expr)
        return lambda frame: Dag(operator_of(frame), (only(frame),), names, name)
    args_of = _tuple_of(run, expr, 1)
    return lambda frame: Dag(operator_of(frame), args_of(frame), names, name)


def _field(run: Run, expr: Expr) -> Closure:
    name, (base,) = expr.data, expr.args
    key, record_of = base.name if type(base) is Variable else None, _checked_operand(run, base, expr)

    def read(frame: Frame) -> Any:
        record = frame[key] if key else record_of(frame)
        if type(record) is not Record:
            raise Stuck
        try:
            return record._values[record._layout.resolved_slots[name]]
        except LookupError:  # the field is unresolved or absent, or the record is not finished
            raise Stuck from None

    def read_bits(frame: Frame) -> Any:
        value = read(frame)
        if type(value) is Bits and value.holes and not is_concrete(value):
            raise Stuck
        return value

    return read_bits if type(expr.type) is BitsType else read


def _isa(run: Run, expr: Expr) -> Closure:
    if type(expr.data) is not RecordType or len(expr.data.classes) != 1:
        return _generic(run, expr)
    general, operand, (wanted,) = MEANINGS["isa"], _checked_operand(run, expr.args[0], expr), expr.data.classes

    def test(frame: Frame) -> Any:
        value = operand(frame)
        if type(value) is Record:
            return 1 if wanted in value._layout.type.ancestors else 0
        return general(run, expr, value)

    return test


def _exists(run: Run, expr: Expr) -> Closure:
    if type(expr.data) is not RecordType or len(expr.data.classes) != 1:
        return _generic(run, expr)
    general, name_of, (wanted,) = MEANINGS["exists"], _operand(run, expr.args[0], expr), expr.data.classes

    def test(frame: Frame) -> Any:
        if type(name := name_of(frame)) is not str:
            return general(run, expr, name)
        if (record := run.defs.get(name)) is None or wanted not in record._layout.type.ancestors:
            return 0
        return 1 if run.horizon is None or record.order < run.horizon else 0

    return test


def _instance(run: Run, expr: Expr) -> Closure:
    arguments, call, made = _tuple_of(run, expr), expr.data, expr.data.records
    if call.texts:
        return lambda frame: call.instantiate(arguments(frame), expr.pos)
    return lambda frame: made.get(values := arguments(frame)) or call.instantiate(values, expr.pos)


def _iteration_cost(binder: Expr) -> int:
    body = binder.args[-1]
    counts_itself = body.size >= MEMO_SIZE and body.free != binder.free
    return 2 + (MEMO_SIZE if counts_itself else body.size)


def _loop(run: Run, expr: Expr) -> Closure:
    items_of, body = _operands(run, expr)
    name, result_of = expr.data[0].name, RESULTS[expr.op]
    cost = _iteration_cost(expr)
    reads_only_a_record = type(expr.data[0].type) is RecordType and expr.args[-1].free == {name}
    known = ResultsByItem(name, body).__getitem__ if reads_only_a_record else None

    def visit(frame: Frame, leaf: Any) -> Any:
        run.spend(cost, expr.pos)
        frame[name] = leaf
        return body(frame)

    def visit_leaves(frame: Frame, dag: Any) -> Dag:
        if type(dag) is not Dag or expr.op != "foreach":
            raise Stuck
        return map_leaves(dag, lambda leaf: visit(frame, leaf))

    def loop(frame: Frame) -> Any:
        items = items_of(frame)
        if type(items) is not tuple:
            return visit_leaves(frame, items)
        run.work -= len(items) * cost
        if run.work < 0:
            run.allow_work(expr.pos)
        if known:
            return result_of(items, list(map(known, items)))
        results = []
        for frame[name] in items:
            results.append(body(frame))  # a comprehension costs a call, and most lists are short
        return result_of(items, results)

    return loop


def _foldl(run: Run, expr: Expr) -> Closure:
    start, items_of, body = _operands(run, expr)
    total_name, item_name = [variable.name for variable in expr.data]
    cost, runs = _iteration_cost(expr), 0
    bodies: Iterable[Closure] = repeat(body)

    def accumulate(frame: Frame) -> Any:
        nonlocal runs, bodies
        total, items = start(frame), to_list(items_of(frame))
        run.spend(len(items) * cost, expr.pos)
        if (runs := runs + 1) == _OFTEN and type(expr.args[1]) is Const and len(items) * cost < _OFTEN * _OFTEN:
            bodies = _unrolled(run, expr, items)
        for frame[item_name], step in zip(items, bodies, strict=False):
            frame[total_name] = total
            total = step(frame)
        return total

    return accumulate


def _unrolled(run: Run, expr: Expr, items: tuple[Any, ...]) -> list[Closure]:
    """A loop's body for each element of a constant list, with all that depends on the element alone folded.

    A list of `!subst`s becomes one step.
    """
    total, variable = expr.data
    known = [{variable.name: constant(run, item, variable.type, variable.pos)} for item in items]
    steps = [replaced(run, expr.args[-1], each, undecided=True) for each in known]
    if steps and all(
        shortens(step) and type(text := step.args[2]) is Variable and text.name == total.name for step in steps
    ):
        return [substituted(run, steps, itemgetter(total.name))]
    return [compiled(run, step) for step in steps]


# Bits


def _bits(run: Run, expr: Expr) -> Closure:
    return assembled(expr.data, [_bits_source(run, source, expr) for source in expr.args])


def _bits_source(run: Run, expr: Expr, parent: Expr, to: Type | None = None) -> Closure:
    """An expression whose bits go into a `bits` value, after conversion to `to` if that is given.

    There an unset bit of a field stays a reference to it, as long as template arguments alone chose that field.
    """
    if expr.late and expr.op in ("cast", "adapt") and (to is None or expr.op == "adapt"):
        return _bits_source(run, expr.args[0], parent, to or expr.type)
    if expr.late and expr.op in ("if", "cond") and not any(case.late for case in expr.args[:-1:2]):
        compiler = _if if expr.op == "if" else _cond
        return compiler(run, expr, lambda branch: _bits_source(run, branch, parent, to))
    if to is not None:
        expr = cast(run, expr, to) or Operation("cast", to, (expr,), expr.pos)
    if not expr.late or expr.op == "bits":
        return _operand(run, expr, parent)
    if type(expr) is Variable:
        return referring_to(expr.name)
    return without_unset_bits(_operand(run, expr, parent))


_COMPILERS: dict[str, Callable[[Run, Expr], Closure]] = {
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    **dict.fromkeys(COMPARISONS, _comparison),
    **dict.fromkeys(("cast", "fit", "adapt"), _cast),
    **dict.fromkeys(RESULTS, _loop),
    "foldl": _foldl,
    "if": _if,
    "cond": _cond,
    "not": _not,
    "strconcat": _strconcat,
    "subst": _subst,
    "size": _size,
    "element": _element,
    "list": _tuple_of,
    "dag_literal": _dag,
    "field": _field,
    "isa": _isa,
    "exists": _exists,
    "instance": _instance,
    "bits": _bits,
}
