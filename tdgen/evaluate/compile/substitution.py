"""Partial evaluation: replaces variables, and folds what can then be folded.

This is the slow way, which LLVM takes for everything. We take it where a record cannot be finished on concrete
values, and to put the rare argument that reads a field into the class that receives it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from tdgen.evaluate import bit_runs
from tdgen.evaluate.casts import cast, from_bits, lift, truth
from tdgen.evaluate.expressions import BINDERS, VOLATILE, Const, Expr, Operation, Variable, as_bits, as_value
from tdgen.evaluate.failures import Failure, LimitPassed, Stuck
from tdgen.evaluate.operators.choices import no_true_case
from tdgen.evaluate.operators.folding import applied
from tdgen.evaluate.operators.loops import RESULTS, map_leaves
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import converts
from tdgen.evaluate.value_sizes import size_checked
from tdgen.records import BIT, UNSET, Bits, Dag, Hole, RecordType

Lookup: TypeAlias = Callable[[Variable], Expr | None]

_OPERATION_COST = 50


class Substitution:
    """`final` is a record's last pass, in which fields are replaced and a missing record is an error."""

    def __init__(self, run: Run, lookup: Lookup, final: bool = False, undecided: bool = False) -> None:
        self._run = run
        self._lookup = lookup
        self._final = final
        self._undecided = undecided
        """Inside a branch that may never be taken, where an error or an endless recursion must not count."""
        self._done: dict[Expr, Expr] = {}

    def apply(self, expr: Expr) -> Expr:
        if type(expr) is Variable:
            return self._lookup(expr) or expr
        if type(expr) is not Operation:
            return expr
        if expr not in self._done:
            self._run.spend(_OPERATION_COST + len(expr.args), expr.pos)
            self._done[expr] = self._run.allow_expression(self._operation(expr))
        return self._done[expr]

    def _operation(self, expr: Operation) -> Expr:
        op = expr.op
        if op == "if" or op == "cond":
            return self._choose(expr)
        if op == "bits":
            return self._bits(expr)
        if op in BINDERS:
            return self._bind(expr)
        first = self.apply(expr.args[0]) if expr.args else None
        if type(first) is Const and op in ("and", "or") and truth(first) is not None:
            number = int(first.value)
            if number == (0 if op == "and" else -1):
                return Const(number, expr.type, expr.pos)
        return self._fold(_with_args(expr, [self.apply(arg) for arg in expr.args]))

    def _fold(self, expr: Operation) -> Expr:
        run, op = self._run, expr.op
        is_open = any(type(arg) is not Const for arg in expr.args)
        if op == "instance" and (expr.free or (not self._final and (is_open or self._undecided))):
            return expr
        if VOLATILE in expr.free and op in ("exists", "instances") and not self._final:
            return expr
        if is_open and (simpler := self._simplify(expr)):
            return simpler
        try:
            return lift(run, applied(run, expr), expr.type, expr.pos)
        except Stuck:
            name = as_value(expr.args[0])
            if self._final and op == "cast" and type(expr.type) is RecordType and isinstance(name, str):
                raise run.missing_record(name, expr.pos) from None
            return Operation("cast", expr.type, expr.args, expr.pos) if op == "fit" and not is_open else expr
        except Failure as failure:
            if self._undecided and not isinstance(failure, LimitPassed):
                return expr
            raise

    def _simplify(self, expr: Operation) -> Expr | None:
        """What follows from an operand's type or form alone."""
        operand = expr.args[0]
        if expr.op in ("cast", "fit", "adapt") and expr.type:
            converted = cast(self._run, operand, expr.type)
            if converted and converted.op != "cast" and (expr.op == "cast" or operand.op in ("variable", "bits")):
                return converted
        if expr.op == "bit":
            bits = from_bits(self._run, bit_runs.select(as_bits(operand), ((expr.data, 1),)), expr.pos)
            return cast(self._run, bits, BIT)
        if expr.op == "isa" and converts(operand.type, expr.data):
            return Const(1, expr.type, expr.pos)
        return None

    def _choose(self, expr: Operation) -> Expr:
        args = expr.args
        for index in range(0, len(args) - 1, 2):
            holds = truth(self.apply(args[index]))
            if holds is None:
                maybe = Substitution(self._run, self._lookup, self._final, undecided=True)
                decided = [self.apply(arg) if at == index else maybe.apply(arg) for at, arg in enumerate(args)]
                return _with_args(expr, decided)
            if holds:
                return self.apply(args[index + 1])
        if expr.op == "if":
            return self.apply(args[2])
        if self._undecided:
            return _with_args(expr, [self.apply(arg) for arg in args])
        raise no_true_case(expr)

    def _bits(self, expr: Operation) -> Expr:
        bits: Bits = expr.data
        value, holes = bits.value, []
        for hole in bits.holes:
            if not isinstance(hole.source, Expr):
                holes.append(hole)
                continue
            offset, width, source, start = hole
            part = bit_runs.select(_widened(self.apply(hole.source), (start or 0) + width), ((start or 0, width),))
            value |= part.value << offset
            for inner in bit_runs.holes_within(part.holes, 0, width, offset):
                if inner.source is None and self._final:  # a bit that turns out unset keeps referring to its source
                    inner = inner._replace(
                        source=source, start=None if start is None else start + inner.offset - offset
                    )
                holes.append(inner)
        return from_bits(self._run, Bits(bits.width, value, bit_runs.merged(holes)), expr.pos)

    def _bind(self, expr: Operation) -> Expr:
        operands = [self.apply(arg) for arg in expr.args[:-1]]
        try:
            return lift(self._run, size_checked(self._run, self._loop(expr, operands), expr), expr.type, expr.pos)
        except Stuck:
            bound = {variable.name for variable in expr.data}
            body = Substitution(self._run, lambda v: None if v.name in bound else self._lookup(v), self._final, True)
            return _with_args(expr, [*operands, body.apply(expr.args[-1])])

    def _loop(self, expr: Operation, operands: list[Expr]) -> Any:
        def body(*values: Any) -> Expr:
            self._run.spend(_OPERATION_COST, expr.pos)
            bound = {v.name: lift(self._run, value, v.type, v.pos) for v, value in zip(expr.data, values, strict=True)}
            inner = Substitution(
                self._run, lambda v: bound.get(v.name) or self._lookup(v), self._final, self._undecided
            )
            return inner.apply(expr.args[-1])

        items = as_value(operands[-1])
        if type(items) is Dag and expr.op == "foreach":
            return map_leaves(items, lambda leaf: as_value(body(leaf)))
        if type(items) is not tuple:
            raise Stuck
        if expr.op == "foldl":
            total = operands[0]
            for item in items:
                total = body(total, item)
            return total
        return RESULTS[expr.op](items, [as_value(body(item)) for item in items])


def replaced(run: Run, expr: Expr, replacements: Mapping[str, Expr], undecided: bool = False) -> Expr:
    if expr.free.isdisjoint(replacements):
        return expr
    return Substitution(run, lambda variable: replacements.get(variable.name), undecided=undecided).apply(expr)


def _with_args(expr: Operation, args: list[Expr]) -> Operation:
    if all(new is old for new, old in zip(args, expr.args, strict=True)):
        return expr
    return Operation(expr.op, expr.type, tuple(args), expr.pos, expr.data)


def _widened(expr: Expr, width: int) -> Bits:
    """The bits of whatever stands where `width` bits are read. An `!if` of mixed types may put an integer there."""
    if type(expr) is Const and type(expr.value) is int:
        return Bits(width, expr.value & (1 << width) - 1)
    if type(expr) is Const and expr.value is UNSET:
        return bit_runs.unset_bits(width)
    bits = as_bits(expr)
    return bits if bits.width >= width else Bits(width, 0, (Hole(0, width, expr, 0),))
