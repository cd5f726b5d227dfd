"""The closures that join strings, and that replace their parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tdgen.evaluate.conversions import to_string
from tdgen.evaluate.expressions import Closure, Expr, Frame, as_value
from tdgen.evaluate.operators.folding import MEANINGS
from tdgen.evaluate.run import Run

_SHORT = 64
"""Strings below this size are not worth counting against the limits."""


def concatenated(run: Run, prefix: str, parts: Sequence[tuple[Closure, str]], pos: int) -> Closure:
    """Each part is an operand with the constant after it."""
    if 1 <= len(parts) <= 3 and {type(prefix), *[type(suffix) for _, suffix in parts]} == {str}:
        return _of_few_parts(run, prefix, parts, pos)
    longest = run.limits.string_size
    short = min(_SHORT, longest)

    def concatenate(frame: Frame) -> str:
        text = prefix
        for operand, suffix in parts:
            part = operand(frame)
            text = text + (part if type(part) is str else to_string(part)) + suffix
            if len(text) > longest:
                break
        if len(text) > short:
            run.allow_string(len(text), pos)
        return text

    return concatenate


def _of_few_parts(run: Run, prefix: str, parts: Sequence[tuple[Closure, str]], pos: int) -> Closure:
    """One f-string is much quicker than a loop, but would make a plain string of code or of a numbered name."""
    short = min(_SHORT, run.limits.string_size)
    (first, after_a), (second, after_b), (third, after_c) = [*parts, *parts, *parts][:3]

    def carefully(*values: Any) -> str:
        text = prefix
        for value, (_, suffix) in zip(values, parts, strict=True):
            text = text + to_string(value) + suffix
        run.allow_string(len(text), pos)
        return text

    def one(frame: Frame) -> str:
        a = first(frame)
        return text if type(a) is str and len(text := f"{prefix}{a}{after_a}") <= short else carefully(a)

    def two(frame: Frame) -> str:
        a, b = first(frame), second(frame)
        if type(a) is str is type(b) and len(text := f"{prefix}{a}{after_a}{b}{after_b}") <= short:
            return text
        return carefully(a, b)

    def three(frame: Frame) -> str:
        a, b, c = first(frame), second(frame), third(frame)
        is_plain = type(a) is str is type(b) is type(c)
        if is_plain and len(text := f"{prefix}{a}{after_a}{b}{after_b}{c}{after_c}") <= short:
            return text
        return carefully(a, b, c)

    return (one, two, three)[len(parts) - 1]


def shortens(expr: Expr) -> bool:
    """Whether it is a `!subst` of one constant string by another that is no longer."""
    if expr.op != "subst":
        return False
    old, new = as_value(expr.args[0]), as_value(expr.args[1])
    return type(old) is str is type(new) and len(new) <= len(old) > 0


def substituted(run: Run, steps: Sequence[Expr], text_of: Closure) -> Closure:
    """Each step `shortens`, and works on what the one before gives."""
    general, pairs = MEANINGS["subst"], [(as_value(step.args[0]), as_value(step.args[1])) for step in steps]

    def substitute(frame: Frame) -> Any:
        text = text_of(frame)
        if type(text) is str and len(text) < _SHORT:
            for old, new in pairs:
                if old in text:
                    text = text.replace(old, new)
        else:
            for step, (old, new) in zip(steps, pairs, strict=True):
                text = general(run, step, old, new, text)
        return text

    return substitute
