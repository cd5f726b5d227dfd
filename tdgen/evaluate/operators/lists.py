"""The operators on lists, short of those in `loops`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

from tdgen.evaluate.casts import lift
from tdgen.evaluate.conversions import brief, to_int, to_list, wrap
from tdgen.evaluate.expressions import Const, Expr, Operation, as_value
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.operators.call import A_LIST, AN_INT, TYPED, Call, Operand, operator, type_rule
from tdgen.evaluate.operators.folding import MEANINGS, fold, fold_chain, meaning
from tdgen.evaluate.operators.strings import to_bytes
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import ANY_RECORD, converts
from tdgen.evaluate.value_sizes import size_checked
from tdgen.records import DAG, INT, STRING, UNSET, Bits, Dag, ListType, Record, RecordType
from tdgen.syntax import tree

_NEW_NUMBER_COST = 8
_SIZED = Operand("a string, list or dag", lambda t: t is STRING or t is DAG or type(t) is ListType)
_COUNT = Operand("int or a list", lambda t: t is INT or type(t) is ListType)


@meaning("list")
def _literal(run: Run, expr: Expr, *items: Any) -> Any:
    return items


@meaning("element")
def _element(run: Run, expr: Expr, items: Any, index: Any) -> Any:
    """`items[index]`"""
    if not 0 <= (index := to_int(index)) < len(to_list(items)):
        raise Stuck(f"index {index} is outside {brief(to_list(items))}, whose size is {len(items)}")
    return items[index]


@meaning("slice")
def _slice(run: Run, expr: Expr, items: Any, indices: Any) -> Any:
    """`items[indices]`"""
    run.spend(len(to_list(indices)), expr.pos)
    return tuple([_element(run, expr, items, index) for index in indices]) if indices else to_list(items)[:0]


@operator("size", "empty", takes=(_SIZED,), gives=INT)
def _size(run: Run, expr: Expr, value: Any) -> int:
    size = len(value if type(value) is tuple else value.args if type(value) is Dag else to_bytes(value))
    return size if expr.op == "size" else int(size == 0)


@type_rule("head", "tail", "listflatten")
def _part_type(call: Call) -> Expr:
    (items,) = call.operands(A_LIST)
    assert isinstance(items.type, ListType)
    element = items.type.element
    if items.op in ("const", "list"):
        if not as_value(items):
            raise Failure(f"!{call.name} of an empty list", items.pos)
        element = lift(call.run, as_value(items)[0], element, items.pos).type or element
    if call.name == "listflatten":
        is_nested = type(items.type.element) is ListType
        return call.fold(items.type.element if is_nested else items.type, (items,), is_nested)
    return call.fold(element if call.name == "head" else items.type, (items,))


@meaning("head", "tail")
def _head_or_tail(run: Run, expr: Expr, items: Any) -> Any:
    if not to_list(items):
        raise Failure(f"!{expr.op} of an empty list", expr.pos)
    if expr.op == "head":
        return items[0]
    run.spend(len(items), expr.pos)
    return items[1:]


@meaning("listflatten")
def _flatten(run: Run, expr: Expr, lists: Any) -> Any:
    is_nested = expr.data
    return _joined(run, to_list(lists), expr.pos) if is_nested else to_list(lists)


def _joined(run: Run, lists: Sequence[Any], pos: int) -> tuple[Any, ...]:
    run.allow_list(sum([len(to_list(items)) for items in lists]), pos)
    return tuple(chain.from_iterable(lists))


@type_rule("listconcat", "listremove")
def _two_lists_type(call: Call) -> Expr:
    call.count(2, None if call.name == "listconcat" else 2)
    run, common, args = call.run, call.expected, []
    for index, node in enumerate(call.args):
        holds_records = type(common) is ListType and type(common.element) is RecordType
        may_widen = holds_records and _is_filled_list(node) and not call.expected
        args.append(call.operand(index, A_LIST, None if may_widen else common))
        common = call.common_type(args[-1:], common)
    if not all(arg.op in ("const", "list") for arg in args):  # LLVM folds those, whatever their elements are
        return fold_chain(run, call.name, common, args, call.pos)
    lists, expr = [as_value(arg) for arg in args], Operation(call.name, common, tuple(args), call.pos)
    total = _remove(run, expr, *lists) if call.name == "listremove" else _joined(run, lists, call.pos)
    is_exact = all(converts(arg.type, args[0].type or ANY_RECORD) for arg in args) or not call.expected
    return lift(run, size_checked(run, total, expr), args[0].type if is_exact else common, call.pos)


def _is_filled_list(node: tree.Value) -> bool:
    if type(node) is tree.ListPhrase:
        return node.wording.token_count > len("[]")
    return type(node) is tree.ListLiteral and bool(node.items)


@meaning("listconcat")
def _concatenate(run: Run, expr: Expr, left: Any, right: Any) -> Any:
    run.allow_list(len(to_list(left)) + len(to_list(right)), expr.pos)
    return left + right


@meaning("listremove")
def _remove(run: Run, expr: Expr, items: Any, unwanted: Any) -> Any:
    keys = set(map(_comparison_key, to_list(unwanted))) - {None}
    run.spend(len(to_list(items)) + len(unwanted), expr.pos)
    return tuple([item for item in items if _comparison_key(item) not in keys])


def _comparison_key(value: Any) -> Any:
    """Equal for values that `!eq` finds equal; None for those that it cannot compare."""
    if type(value) is Bits:
        return None if value.holes else wrap(value.value)
    return value if isinstance(value, (int, str, Record)) else None


@meaning("append", "prepend")
def _extend(run: Run, expr: Expr, current: Any, addition: Any) -> Any:
    """`let append` and `let prepend`, on strings and dags too."""
    if current is UNSET or addition is UNSET:
        return addition if current is UNSET else current
    concatenate = MEANINGS["strconcat" if expr.type is STRING else "con" if expr.type is DAG else "listconcat"]
    return concatenate(run, expr, *((current, addition) if expr.op == "append" else (addition, current)))


@type_rule("listsplat")
def _splat_type(call: Call) -> Expr:
    value, count = call.operands(TYPED, AN_INT)
    return call.fold(call.gives(call.run.list_of(value.type or ANY_RECORD, value.pos)), (value, count))


@meaning("listsplat")
def _splat(run: Run, expr: Expr, value: Any, count: Any) -> Any:
    if (count := to_int(count)) < 0:
        raise Failure(f"!listsplat cannot repeat a value {count} times", expr.args[1].pos)
    run.allow_list(count, expr.pos)
    return (value,) * count


@type_rule("range")
def _range_type(call: Call) -> Expr:
    call.count(1, 3)
    count, pos = len(call.args), call.pos
    first = call.operand(0, AN_INT if count > 1 else _COUNT)
    args = [first if first.type is INT else fold(call.run, "size", INT, (first,), pos)]
    args += [call.operand(index, AN_INT) for index in range(1, count)]
    bounds = [Const(0, INT, pos), *args] if count == 1 else args
    return call.fold(call.run.types.list_of(INT), (*bounds, Const(1, INT, pos))[:3])


@meaning("range")
def _range(run: Run, expr: Expr, start: Any, stop: Any, step: Any) -> Any:
    if to_int(step) == 0:
        raise Failure("the step of !range cannot be 0", expr.args[2].pos)
    return _numbers(run, expr.pos, to_int(start), to_int(stop), to_int(step))


@meaning("through")
def _through(run: Run, expr: Expr, first: Any, last: Any) -> Any:
    """`first...last`"""
    return numbers_through(run, expr.pos, to_int(first), to_int(last))


def numbers_through(run: Run, pos: int, first: int, last: int) -> tuple[int, ...]:
    step = 1 if first <= last else -1
    return _numbers(run, pos, first, last + step, step)


def _numbers(run: Run, pos: int, start: int, stop: int, step: int) -> tuple[int, ...]:
    count = max(0, -((start - stop) // step))
    run.allow_list(count, pos)
    run.spend(count * _NEW_NUMBER_COST, pos)
    return tuple(range(start, stop, step))
