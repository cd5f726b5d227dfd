"""The operators on strings. Sizes and offsets count the bytes of UTF-8, as in LLVM."""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from tdgen.evaluate.conversions import INT_MAX, brief, is_concrete, to_int, to_list, to_string
from tdgen.evaluate.expressions import Expr, Variable
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.operators.call import (
    A_STRING,
    A_STRING_OR_UNSET,
    ANYTHING,
    ORDERED,
    TYPED,
    Call,
    Operand,
    associative,
    operator,
    type_rule,
)
from tdgen.evaluate.operators.folding import meaning
from tdgen.evaluate.operators.posix_regex import compile_posix
from tdgen.evaluate.run import Run
from tdgen.records import BIT, INT, STRING, Code, ListType, Record, value_text
from tdgen.records.strings import Numbered, joined, marked, serials_of, sliced
from tdgen.records.text import record_text, with_serials

_REGEX_CHARACTER_COST = 50
_CASES = {
    "tolower": str.maketrans(ascii_uppercase, ascii_lowercase),
    "toupper": str.maketrans(ascii_lowercase, ascii_uppercase),
}
_OFFSET = Operand("int", lambda t: t is INT or t is None)
_TEXTS = Operand("a list of strings or numbers", lambda t: type(t) is ListType and ORDERED.allows(t.element))


def to_bytes(value: Any) -> str | bytes:
    """Something to index by bytes: the string itself where that is the same."""
    text = to_string(value)
    return text if text.isascii() else text.encode()


@associative("strconcat", takes=A_STRING, gives=STRING)
def _concatenate(run: Run, expr: Expr, left: Any, right: Any) -> str:
    first, second = to_string(left), to_string(right)
    run.allow_string(len(first) + len(second), expr.pos)
    return first + second


@operator("interleave", takes=(_TEXTS, A_STRING), gives=STRING)
def _interleave(run: Run, expr: Expr, items: Any, between: Any) -> str:
    texts = [item if isinstance(item, str) else str(to_int(item)) for item in to_list(items)]
    delimiter = to_string(between)
    run.allow_string(sum(map(len, texts)) + len(texts) * len(delimiter), expr.pos)
    if {type(delimiter), *map(type, texts)} == {str}:
        return delimiter.join(texts)
    is_code = any(isinstance(text, Code) for text in texts[1:])
    return joined([part for text in texts for part in (delimiter, text)][1:], is_code)


@operator("substr", takes=(A_STRING_OR_UNSET, _OFFSET, replace(_OFFSET, default=INT_MAX)), gives=STRING)
def _substr(run: Run, expr: Expr, text: Any, start: Any, length: Any) -> str:
    data, start, length = to_bytes(text), to_int(start), to_int(length)
    if not 0 <= start <= len(data):
        raise Failure(f"!substr starts at {start}, outside {brief(text)}, whose size is {len(data)}", expr.pos)
    if length < 0:
        raise Failure(f"!substr cannot take a negative length, {length}", expr.pos)
    run.allow_string(min(length, len(data) - start), expr.pos)
    if isinstance(data, str):
        return sliced(text, start, start + length)
    part, skipped = data[start : start + length].decode(errors="replace"), len(data[:start].decode(errors="ignore"))
    return marked(part, serials_of(sliced(text, skipped, skipped + len(part))), isinstance(text, Code))


@operator("find", takes=(A_STRING_OR_UNSET, A_STRING_OR_UNSET, replace(_OFFSET, default=0)), gives=INT)
def _find(run: Run, expr: Expr, text: Any, target: Any, start: Any) -> int:
    data, wanted, start = to_string(text).encode(), to_string(target).encode(), to_int(start)
    if not 0 <= start <= len(data):
        raise Failure(f"!find starts at {start}, outside {brief(text)}, whose size is {len(data)}", expr.pos)
    run.allow_string(len(text), expr.pos)
    return data.find(wanted, start)


@operator(*_CASES, takes=(ANYTHING,), gives=STRING)
def _change_case(run: Run, expr: Expr, text: Any) -> str:
    run.allow_string(len(to_string(text)), expr.pos)
    return marked(text.translate(_CASES[expr.op]), serials_of(text))


@type_rule("subst")
def _subst_type(call: Call) -> Expr:
    call.count(3, 3)
    args = call.operand(0, ANYTHING), call.operand(1, ANYTHING, call.expected), call.operand(2, TYPED, call.expected)
    target, replacement, value = args
    if type(target) is type(replacement) is type(value) is Variable:  # LLVM compares the names, not the values
        return replacement if str(target) == str(value) else value
    return call.fold(value.type, args)


@meaning("subst")
def _subst(run: Run, expr: Expr, target: Any, replacement: Any, value: Any) -> Any:
    if type(target) is type(replacement) is type(value) is Record:
        return replacement if value is target else value
    old, new = to_string(target), to_string(replacement)
    if not old:
        raise Failure("!subst cannot replace the empty string", expr.pos)
    text = to_string(value)
    run.allow_string(len(text) + text.count(old) * (len(new) - len(old)), expr.pos)
    if not isinstance(text, Numbered) and not isinstance(new, Numbered):
        return str(text.replace(old, new))
    parts, start = [], 0
    for kept in text.split(old):
        parts += [new, sliced(text, start, start + len(kept))]
        start += len(kept) + len(old)
    return joined(parts[1:])


def matching(run: Run, expr: Expr, texts: list[str], pattern: Any) -> list[str]:
    run.spend(len(to_string(pattern)) * _REGEX_CHARACTER_COST, expr.pos)
    try:
        regex = compile_posix(pattern)
    except re.error as failure:
        raise Failure(f"invalid regular expression {brief(pattern)}: {failure.msg}", expr.args[-1].pos) from None
    return regex.matching(texts, lambda amount: run.spend(amount, expr.pos))


@operator("match", takes=(A_STRING, A_STRING), gives=BIT)
def _match(run: Run, expr: Expr, text: Any, pattern: Any) -> int:
    return len(matching(run, expr, [to_string(text)], pattern))


@operator("repr", takes=(ANYTHING,), gives=STRING)
def _repr(run: Run, expr: Expr, value: Any) -> str:
    if not is_concrete(value):
        raise Stuck
    text = record_text(value) if type(value) is Record else value_text(value)
    run.allow_string(len(text), expr.pos)
    run.spend(len(text), expr.pos)
    return with_serials(text, value)
