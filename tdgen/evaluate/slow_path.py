"""Finishes the fields that could not be evaluated on concrete values, keeping what stays unresolved.

It takes LLVM's two passes: template arguments and loop variables first, then fields. The order shows, because a bit
that turns out unset in the second pass keeps the expression that the first one left.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from typing import Any

from tdgen.evaluate.conversions import brief, is_concrete
from tdgen.evaluate.drafts import Draft, declared
from tdgen.evaluate.environments import Deferred
from tdgen.evaluate.expressions import BINDERS, RECORD_NAME, Const, Expr, Frame, Variable, as_value
from tdgen.evaluate.failures import Failure, Stuck
from tdgen.evaluate.folding import constant, for_field, lift
from tdgen.evaluate.operators import OPERATORS
from tdgen.evaluate.run import Run
from tdgen.evaluate.substitution import Substitution
from tdgen.records import UNSET, Bits

_SEARCH_COST = 20


class SlowPath:
    def __init__(self, draft: Draft, frame: Frame, deferred: Mapping[str, Deferred], values: dict[str, Any]) -> None:
        """`values` has the fields that are done."""
        self._draft = draft
        self._run = draft.run
        self._frame = frame
        self._deferred = deferred
        self._values = values
        self._early = Substitution(self._run, self._early_variable)
        self._resolved: dict[str, Expr | None] = {}
        self._resolving: set[str] = set()

    def field(self, name: str) -> Expr:
        """A field's final expression."""
        field = self._draft.fields[name]
        expr = self.resolve(self._draft.formulas[name])
        converted = for_field(self._run, expr, field.type)
        if converted is None:
            raise Failure(
                f"field '{name}' is {field.type}, but gets {brief(as_value(expr))}", expr.pos, declared(field)
            )
        return converted

    def resolve(self, expr: Expr) -> Expr:
        return Substitution(self._run, self._field_variable, final=True).apply(self._early.apply(expr))

    def _early_variable(self, variable: Variable) -> Expr | None:
        name = variable.name
        if variable.late:
            return None
        if name in self._deferred:
            expr, environment = self._deferred[name]
            return environment.substituted(expr)
        if name in self._draft.hidden:
            return self._early.apply(self._draft.hidden[name])
        if name == RECORD_NAME and name not in self._frame:  # LLVM gives `Class<args>` records no NAME
            return Variable(self._draft.parents[0] + name, variable.type, variable.pos)
        return constant(self._run, self._frame[name], variable.type, variable.pos) if name in self._frame else None

    def _field_variable(self, variable: Variable) -> Expr | None:
        name = variable.name
        if not variable.late or name not in self._draft.fields or name in self._resolving:
            return None
        formula = self._draft.formulas.get(name)
        if name in self._values and (self._values[name] is not UNSET or formula is None or not formula.late):
            value = self._values[name]
            return None if value is UNSET else lift(self._run, value, self._draft.fields[name].type, variable.pos)
        if name not in self._resolved:
            early = self._early.apply(self._draft.formulas[name])
            self._resolving.add(name)
            try:
                self._resolved[name] = None if type(early) is Const and early.value is UNSET else self.resolve(early)
            finally:
                self._resolving.remove(name)
        return self._resolved[name]


def stored_value(expr: Expr) -> Any:
    """The value that a record holds for a final expression, where bits refer to a field by its name."""
    value = as_value(expr)
    if expr.op != "bits":
        return value
    holes = [h._replace(source=h.source.field) if type(h.source) is Variable else h for h in value.holes]
    return Bits(value.width, value.value, tuple(holes))


def is_resolved(value: Any) -> bool:
    """Whether a field that lacks the `field` keyword may hold a value."""
    if type(value) is Bits:
        return not any(isinstance(hole.source, Expr) for hole in value.holes)
    return is_concrete(value)


def explain(run: Run, expr: Expr, subject: str, draft: Draft | None = None) -> Failure:
    """The error for an expression that stayed unresolved, at the innermost part that could not finish."""
    run.spend(_SEARCH_COST * (expr.size + (len(draft.formulas) if draft else 0)), expr.pos)
    culprit = expr
    while inner := next(_unfinished_parts(culprit), None):
        culprit = inner
    if culprit.op == "refused":
        return Failure(culprit.data[0], culprit.pos, culprit.data[1])
    message = f"{subject} cannot be resolved: "
    if type(culprit) is Variable:
        field = draft and draft.fields.get(culprit.name)
        if not draft or not field:
            return Failure(f"{message}'{culprit}' has no value here", culprit.pos)
        if cycle := _cycle(draft, field.name):
            names = ", ".join(f"'{name}'" for name in cycle)
            problem = f"fields {names} depend on each other" if len(cycle) > 1 else f"field {names} depends on itself"
            return Failure(problem, max(draft.formulas[name].pos for name in cycle))
        return Failure(f"{message}field '{field.name}' is not set", culprit.pos, declared(field))
    return Failure(message + _reason(run, culprit), culprit.pos)


def _unfinished_parts(expr: Expr) -> Iterator[Expr]:
    parts = expr.args[:1] if expr.op == "if" else expr.args[::2] if expr.op == "cond" else expr.args
    if expr.op in BINDERS:
        parts = parts[:-1]
    if expr.op == "bits":  # a plain reference to a field's bits is allowed, so blame it last
        parts = tuple(sorted(parts, key=lambda part: type(part) is Variable))
    if expr.op in ("if", "cond") and parts and type(parts[0]) is Const and parts[0].value is UNSET:
        parts = ()
    return (part for part in parts if type(part) is not Const)


def _cycle(draft: Draft, name: str) -> list[str]:
    """The fields that a field reads and that read it, directly or not."""
    readers: dict[str, set[str]] = {}
    for reader, formula in draft.formulas.items():
        for read in formula.free:
            readers.setdefault(read, set()).add(reader)
    reads = {reader: formula.free for reader, formula in draft.formulas.items()}
    return sorted(_reached(reads, name) & _reached(readers, name))


def _reached(edges: Mapping[str, Set[str]], start: str) -> set[str]:
    seen: set[str] = set()
    stack = [start]
    while stack:
        fresh = edges.get(stack.pop(), set()) - seen
        seen |= fresh
        stack += fresh
    return seen


def _reason(run: Run, expr: Expr) -> str:
    operands = [as_value(arg) for arg in expr.args]
    try:
        if expr.op in OPERATORS:
            OPERATORS[expr.op](run, expr, *operands)
    except Stuck as stuck:
        if stuck.args:
            return str(stuck.args[0])
    return f"{brief(expr)} " + ("has an operand that is not set" if UNSET in operands else "has no value")
