"""LLVM's measures of a rule, which decide the order in which rules are tried."""

from __future__ import annotations

from typing import NamedTuple

from tdgen.model.patterns.context import Context
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind
from tdgen.model.patterns.types.sets import OTHER

_NODE = 3
_CONSTANT = 5
_CHECKED = 1


class Priority(NamedTuple):
    """Smaller goes first. Rules that differ in the first two fields never match the same node."""

    is_vector: bool
    is_float: bool
    negated_complexity: int
    cost: int
    code_size: int
    depends_on_mode: bool
    is_variant: bool
    is_derived_from_pat: bool
    """Among variants and rules for one mode, those of an instruction's own pattern come first."""
    order: int


def source_complexity(term: Term, context: Context) -> int:
    """Roughly, three for each node that a source covers."""
    if term.head and term.kind is Kind.COMPLEX:
        stated = term.head.get_int("Complexity", -1)
        return _NODE + (_NODE * term.head.get_int("NumOperands") if stated == -1 else stated)
    total = (_CONSTANT if term.kind is Kind.NUMBER else _NODE) + (_CHECKED if term.checks else 0)
    if term.head and term.kind is Kind.NODE and context.operators[term.head].is_intrinsic:
        total += _CONSTANT  # LLVM matches an intrinsic's number as one more operand.
    for operand in term.operands:
        if operand.kind is Kind.NODE:
            total += 0 if operand.types[0] == OTHER else source_complexity(operand, context)
        elif operand.kind is Kind.COMPLEX:
            total += source_complexity(operand, context)
        elif operand.kind is Kind.NUMBER:
            total += _CONSTANT
        elif operand.is_splat:
            total += _NODE + _CHECKED
        elif operand.checks:
            total += _CHECKED
    return total
