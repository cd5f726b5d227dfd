"""What each operator does to values. The lazy ones (`!if`, `!cond` and the binders) are in `closures` and `folding`.

Each function takes the run, the expression and the operands' values. It raises `Stuck` where LLVM would leave the
expression unresolved, and `Failure` where LLVM reports an error. Lists and dags may hold unresolved parts.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeAlias

from tdgen.base.diagnostics import Note
from tdgen.evaluate import dag_operators
from tdgen.evaluate.conversions import INT_MIN, brief, convert, is_concrete, to_int, wrap
from tdgen.evaluate.expressions import Const, Expr
from tdgen.evaluate.failures import Failure, Silenced, Stuck
from tdgen.evaluate.posix_regex import compile_posix
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import is_a
from tdgen.records import DAG, STRING, UNSET, Bits, Code, Dag, Record, RecordType, Unresolved, serials, value_text
from tdgen.records.record import natural_order, numbered_name
from tdgen.records.serials import Numbered
from tdgen.records.text import record_text, with_serials

Apply: TypeAlias = Callable[..., Any]

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
_REGEX_CHARACTER_COST = 50
_SORTING_COST = 20
_NEW_NUMBER_COST = 8
_UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_CASE_TABLES = {"tolower": str.maketrans(_UPPER, _UPPER.lower()), "toupper": str.maketrans(_UPPER.lower(), _UPPER)}


def _string(value: Any) -> str:
    if isinstance(value, str):
        return value
    raise Stuck


def _list(value: Any) -> tuple[Any, ...]:
    if type(value) is tuple:
        return value
    raise Stuck


# Integers


def _arithmetic(run: Run, expr: Expr, left: Any, right: Any) -> int:
    return wrap(ARITHMETIC[expr.op](to_int(left), to_int(right)))


def _divide(run: Run, expr: Expr, left: Any, right: Any) -> int:
    dividend, divisor = to_int(left), to_int(right)
    if divisor == 0:
        raise Failure(f"division by zero in !div({dividend}, 0)", expr.pos)
    if dividend == INT_MIN and divisor == -1:
        raise Failure(f"!div({dividend}, -1) does not fit in 64 bits", expr.pos)
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _shift(run: Run, expr: Expr, left: Any, right: Any) -> int:
    number, count = to_int(left), to_int(right)
    if not 0 <= count < 64:
        raise Failure(f"!{expr.op} cannot shift by {count}: the count must be from 0 to 63", expr.pos)
    return wrap(number << count if expr.op == "shl" else (number if expr.op == "sra" else number % 2**64) >> count)


def _logtwo(run: Run, expr: Expr, value: Any) -> int:
    number = to_int(value)
    if number <= 0:
        raise Failure(f"!logtwo needs a positive number, not {number}", expr.pos)
    return number.bit_length() - 1


def _compare(run: Run, expr: Expr, left: Any, right: Any) -> int:
    both_records = type(left) is Record and type(right) is Record and expr.op in ("eq", "ne")
    if not both_records and not (isinstance(left, str) and isinstance(right, str)):
        left, right = to_int(left), to_int(right)
    return 1 if COMPARISONS[expr.op](left, right) else 0


def _bit(run: Run, expr: Expr, value: Any) -> Any:
    if type(value) is int:
        return value >> expr.data & 1
    if value is UNSET:
        return value
    if type(value) is not Bits:
        raise Stuck
    for offset, width, source, _ in value.holes:
        if offset <= expr.data < offset + width:
            if source is None:
                return UNSET
            raise Stuck
    return value.value >> expr.data & 1


# Strings. Sizes and offsets count the bytes of UTF-8, as in LLVM.


def _bytes(text: Any) -> Any:
    """Something to index by bytes: the string itself where that is the same."""
    return text if _string(text).isascii() else text.encode()


def _concatenate_strings(run: Run, expr: Expr, left: Any, right: Any) -> str:
    run.allow_string(len(_string(left)) + len(_string(right)), expr.pos)
    joined: str = left + right
    return joined


def _interleave(run: Run, expr: Expr, items: Any, delimiter: Any) -> str:
    texts = [item if isinstance(item, str) else str(to_int(item)) for item in _list(items)]
    run.allow_string(sum(map(len, texts)) + len(texts) * len(_string(delimiter)), expr.pos)
    if type(delimiter) is str and all([type(text) is str for text in texts]):  # noqa: C419
        return delimiter.join(texts)
    is_code = any(isinstance(text, Code) for text in texts[1:])
    return serials.joined([part for text in texts for part in (delimiter, text)][1:], is_code)


def _substr(run: Run, expr: Expr, text: Any, start: Any, length: Any) -> str:
    data, start, length = _bytes(text), to_int(start), to_int(length)
    if not 0 <= start <= len(data):
        raise Failure(f"!substr starts at {start}, outside {brief(text)}, whose size is {len(data)}", expr.pos)
    if length < 0:
        raise Failure(f"!substr cannot take a negative length, {length}", expr.pos)
    part = data[start : start + length]
    run.allow_string(len(part), expr.pos)
    if not isinstance(part, str):
        part, start = part.decode(errors="replace"), len(data[:start].decode(errors="ignore"))
    if type(text) is str:
        return part  # type: ignore[no-any-return]
    return serials.marked(
        part, serials.serials_of(serials.sliced(text, start, start + len(part))), isinstance(text, Code)
    )


def _find(run: Run, expr: Expr, text: Any, target: Any, start: Any) -> int:
    data, wanted, start = _string(text).encode(), _string(target).encode(), to_int(start)
    if not 0 <= start <= len(data):
        raise Failure(f"!find starts at {start}, outside {brief(text)}, whose size is {len(data)}", expr.pos)
    run.allow_string(len(text), expr.pos)
    return data.find(wanted, start)


def _change_case(run: Run, expr: Expr, text: Any) -> str:
    run.allow_string(len(_string(text)), expr.pos)
    return serials.marked(text.translate(_CASE_TABLES[expr.op]), serials.serials_of(text))


def _subst(run: Run, expr: Expr, target: Any, replacement: Any, value: Any) -> Any:
    if type(target) is type(replacement) is type(value) is Record:
        return replacement if value is target else value
    if not _string(target) and _string(replacement) is not None:
        raise Failure("!subst cannot replace the empty string", expr.pos)
    run.allow_string(len(_string(value)) + value.count(target) * (len(_string(replacement)) - len(target)), expr.pos)
    if not isinstance(value, Numbered) and not isinstance(replacement, Numbered):
        return str(value.replace(target, replacement))
    parts, start = [], 0
    for kept in value.split(target):
        parts += [replacement, serials.sliced(value, start, start + len(kept))]
        start += len(kept) + len(target)
    return serials.joined(parts[1:])


def _matching(run: Run, expr: Expr, texts: list[str], pattern: Any) -> list[str]:
    run.spend(len(_string(pattern)) * _REGEX_CHARACTER_COST, expr.pos)
    try:
        regex = compile_posix(pattern)
    except re.error as failure:
        raise Failure(f"invalid regular expression {brief(pattern)}: {failure.msg}", expr.args[-1].pos) from None
    return regex.matching(texts, lambda amount: run.spend(amount, expr.pos))


def _match(run: Run, expr: Expr, text: Any, pattern: Any) -> int:
    return len(_matching(run, expr, [_string(text)], pattern))


def _repr(run: Run, expr: Expr, value: Any) -> str:
    if not is_concrete(value):
        raise Stuck
    text = record_text(value) if type(value) is Record else value_text(value)
    run.allow_string(len(text), expr.pos)
    run.spend(len(text), expr.pos)
    return with_serials(text, value) if "anonymous_" in text else text


# Lists


def _size(run: Run, expr: Expr, value: Any) -> int:
    size = len(value if type(value) is tuple else value.args if type(value) is Dag else _bytes(value))
    return size if expr.op == "size" else int(size == 0)


def _head_or_tail(run: Run, expr: Expr, items: Any) -> Any:
    if not _list(items):
        raise Failure(f"!{expr.op} of an empty list", expr.pos)
    if expr.op == "head":
        return items[0]
    run.spend(len(items), expr.pos)
    return items[1:]


def _concatenate_lists(run: Run, expr: Expr, left: Any, right: Any) -> Any:
    run.allow_list(len(_list(left)) + len(_list(right)), expr.pos)
    return left + right


def _splat(run: Run, expr: Expr, value: Any, count: Any) -> Any:
    if (count := to_int(count)) < 0:
        raise Failure(f"!listsplat cannot repeat a value {count} times", expr.args[1].pos)
    run.allow_list(count, expr.pos)
    return (value,) * count


def _comparison_key(value: Any) -> Any:
    """Equal for values that `!eq` finds equal; None for those that it cannot compare."""
    if type(value) is Bits:
        return None if value.holes else wrap(value.value)
    return value if isinstance(value, (int, str, Record)) else None


def _remove(run: Run, expr: Expr, items: Any, unwanted: Any) -> Any:
    keys = set(map(_comparison_key, _list(unwanted))) - {None}
    run.spend(len(_list(items)) + len(unwanted), expr.pos)
    return tuple([item for item in items if _comparison_key(item) not in keys])


def joined_lists(run: Run, lists: tuple[Any, ...], pos: int) -> tuple[Any, ...]:
    run.allow_list(sum([len(_list(items)) for items in lists]), pos)
    return tuple(chain.from_iterable(lists))


def _flatten(run: Run, expr: Expr, lists: Any) -> Any:
    are_lists = expr.data
    return joined_lists(run, _list(lists), expr.pos) if are_lists else _list(lists)


def numbers(run: Run, pos: int, start: int, stop: int, step: int) -> tuple[int, ...]:
    count = max(0, -((start - stop) // step))
    run.allow_list(count, pos)
    run.spend(count * _NEW_NUMBER_COST, pos)
    return tuple(range(start, stop, step))


def _range(run: Run, expr: Expr, start: Any, stop: Any, step: Any) -> Any:
    if to_int(step) == 0:
        raise Failure("the step of !range cannot be 0", expr.args[2].pos)
    return numbers(run, expr.pos, to_int(start), to_int(stop), to_int(step))


def _through(run: Run, expr: Expr, first: Any, last: Any) -> Any:
    step = 1 if to_int(first) <= to_int(last) else -1
    return numbers(run, expr.pos, to_int(first), to_int(last) + step, step)


def _element(run: Run, expr: Expr, items: Any, index: Any) -> Any:
    if not 0 <= (index := to_int(index)) < len(_list(items)):
        raise Stuck(f"index {index} is outside {brief(items)}, whose size is {len(items)}")
    return items[index]


def _slice(run: Run, expr: Expr, items: Any, indices: Any) -> Any:
    run.spend(len(_list(indices)), expr.pos)
    return tuple([_element(run, expr, items, index) for index in indices]) if indices else _list(items)[:0]


def sorted_by_keys(items: tuple[Any, ...], keys: list[Any]) -> tuple[Any, ...]:
    keys = [key if isinstance(key, str) else to_int(key) for key in keys]
    return tuple([items[index] for index in sorted(range(len(items)), key=keys.__getitem__)])


def _extend(run: Run, expr: Expr, current: Any, addition: Any) -> Any:
    """`let append` and `let prepend`."""
    if current is UNSET or addition is UNSET:
        return addition if current is UNSET else current
    concatenate = OPERATORS["strconcat" if expr.type is STRING else "con" if expr.type is DAG else "listconcat"]
    return concatenate(run, expr, *((current, addition) if expr.op == "append" else (addition, current)))


# Types and records


def _cast(run: Run, expr: Expr, value: Any) -> Any:
    assert expr.type
    if expr.type is STRING and value is not UNSET:
        return (
            numbered_name(value) if type(value) is Record else value if isinstance(value, str) else str(to_int(value))
        )
    if type(expr.type) is not RecordType or not isinstance(value, str):
        return convert(run, value, expr.type)
    record = run.defs.get(value)
    if record is None:
        raise Stuck(f"there is no record named '{value}'")
    if not is_a(record._layout.type, expr.type):
        raise Failure(f"record '{value}' is not of type {expr.type}", expr.pos, defined_here(record))
    return record


def defined_here(record: Record) -> Note:
    return Note(f"'{record.label}' is defined here", record.span)


def missing_record(run: Run, name: str, pos: int) -> Failure:
    if run.has_failed(name):
        return Silenced()
    return Failure(f"there is no record named '{name}'", pos, help=run.suggest(name, run.defs))


def _fit(run: Run, expr: Expr, value: Any) -> Any:
    """A conversion that the source does not spell out, and that does not show in an unresolved expression."""
    assert expr.type
    return convert(run, value, expr.type)


def _adapt(run: Run, expr: Expr, value: Any) -> Any:
    """As `fit`, but a value that does not fit is passed on as it is."""
    try:
        return _fit(run, expr, value)
    except Stuck:
        if not is_concrete(value):
            raise
        return value


def _refused(run: Run, expr: Expr) -> Any:
    """An argument of the wrong type, which is an error only where it is used."""
    raise Stuck


def _isa(run: Run, expr: Expr, value: Any) -> int:
    if value is UNSET or isinstance(value, Unresolved):
        raise Stuck
    return int(type(value) is Record and is_a(value._layout.type, expr.data))


def _exists(run: Run, expr: Expr, name: Any) -> int:
    record = run.defs.get(_string(name))
    if record is None or (run.horizon is not None and record.order >= run.horizon):
        return 0
    return int(is_a(record._layout.type, expr.data))


def _instances(run: Run, expr: Expr, pattern: Any) -> Any:
    wanted = str(expr.data)
    names = [record.name for of, group in run.defs_by_type.items() if wanted in of.ancestors for record in group]
    found = _matching(run, expr, names, pattern)
    run.spend(len(run.defs_by_type) + len(found) * _SORTING_COST, expr.pos)
    return tuple([run.defs[name] for name in sorted(found, key=natural_order)])


def _field(run: Run, expr: Expr, record: Any) -> Any:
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


def _initialized(run: Run, expr: Expr, value: Any) -> int:
    if not is_concrete(value):
        raise Stuck
    return int(value is not UNSET)


def _instance(run: Run, expr: Expr, *values: Any) -> Any:
    return expr.data.instantiate(values, expr.pos, all(type(arg) is Const for arg in expr.args))


OPERATORS: dict[str, Apply] = {
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    **dict.fromkeys(COMPARISONS, _compare),
    **dict.fromkeys(("shl", "sra", "srl"), _shift),
    **dict.fromkeys(("tolower", "toupper"), _change_case),
    **dict.fromkeys(("size", "empty"), _size),
    **dict.fromkeys(("head", "tail"), _head_or_tail),
    **dict.fromkeys(("append", "prepend"), _extend),
    **dag_operators.OPERATORS,
    "div": _divide,
    "not": lambda run, expr, value: 0 if to_int(value) else 1,
    "logtwo": _logtwo,
    "bit": _bit,
    "strconcat": _concatenate_strings,
    "interleave": _interleave,
    "substr": _substr,
    "find": _find,
    "subst": _subst,
    "match": _match,
    "repr": _repr,
    "list": lambda run, expr, *items: items,
    "listconcat": _concatenate_lists,
    "listsplat": _splat,
    "listremove": _remove,
    "listflatten": _flatten,
    "range": _range,
    "through": _through,
    "element": _element,
    "slice": _slice,
    "cast": _cast,
    "fit": _fit,
    "adapt": _adapt,
    "refused": _refused,
    "isa": _isa,
    "exists": _exists,
    "instances": _instances,
    "field": _field,
    "initialized": _initialized,
    "instance": _instance,
}


def no_true_case(expr: Expr) -> Failure:
    return Failure(
        "no condition of this !cond is true", expr.pos, help="end it with a case for `true`", token_only=True
    )
