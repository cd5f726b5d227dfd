"""The other shapes of a source that commutative and associative operators allow."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations, product
from math import prod

from tdgen.model.patterns.context import Context
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind, TooLargeError


class Variants:
    def __init__(self, context: Context) -> None:
        self._operators, self._limits = context.operators, context.limits

    def of(self, source: Term) -> list[Term]:
        """Those that differ from the source, and from each other, in more than names."""
        if not any(self._has(term, "SDNPCommutative") or self._has(term, "SDNPAssociative") for term in source.walk()):
            return []
        repeated = source.repeated_names()
        variants = self._variants(source, repeated)
        if len(variants) == 1:
            return []
        shape = source.shape(repeated)
        return [variant for variant in variants if variant.shape(repeated) != shape]

    def misplaced_constant(self, term: Term) -> bool:
        """A DAG has a commutative node's constant on the right, so a pattern with it on the left never matches."""
        operands = term.operands
        if len(operands) < 2 or not self._has(term, "SDNPCommutative") or _is_constant(operands[-1]):
            return False
        return any(map(_is_constant, operands[:-1]))

    def _has(self, term: Term, property: str) -> bool:
        return term.kind is Kind.NODE and term.head is not None and property in self._operators[term.head].properties

    def _variants(self, term: Term, repeated: frozenset[str]) -> list[Term]:
        if term.kind is not Kind.NODE or not term.operands:
            return [term]
        if self._has(term, "SDNPAssociative") and len(run := _run_of(term)) == 3:
            return self._bracketings(term, [self._variants(member, repeated) for member in run], repeated)
        choices = [self._variants(operand, repeated) for operand in term.operands]
        orders = [choices]
        can_swap = len(choices) > 1 and self._has(term, "SDNPCommutative")
        if can_swap and not (term.operands[0].is_register or term.operands[1].is_register):
            orders.append([choices[1], choices[0], *choices[2:]])
        return self._combine(term, orders, repeated)

    def _bracketings(self, term: Term, members: list[list[Term]], repeated: frozenset[str]) -> list[Term]:
        """As in LLVM, only a run of exactly three is rearranged."""
        bare = term._replace(passed_to=())
        splits = [
            (self._combine(bare, [[members[first], members[second]]], repeated), members[third])
            for first, second, third in sorted(permutations(range(3)), key=lambda order: -order[2])
        ]
        return self._combine(term, splits + [(single, pair) for pair, single in splits], repeated)

    def _combine(self, term: Term, orders: Iterable[Sequence[list[Term]]], repeated: frozenset[str]) -> list[Term]:
        """The term over each choice of operands, for each of several orders of them."""
        variants: list[Term] = []
        for choices in orders:
            if len(variants) + prod(map(len, choices)) > self._limits.pattern_variants:
                raise TooLargeError(self._limits.message("pattern_variants"))
            variants += [Term(term.kind, term.head, term.types, operands, *term[4:]) for operands in product(*choices)]
        if len(variants) == 1:
            return [] if self.misplaced_constant(variants[0]) else variants
        distinct: dict[Hashable, Term] = {}
        for variant in variants:
            if not self.misplaced_constant(variant):
                distinct.setdefault(variant.shape(repeated), variant)
        return list(distinct.values())


def _is_constant(term: Term) -> bool:
    is_imm = term.kind is Kind.NODE and term.head is not None and term.head.name == "imm"
    return is_imm or term.kind is Kind.NUMBER or term.is_splat


def _run_of(term: Term, is_top: bool = True) -> list[Term]:
    """The operands of a run of one associative operator. A node that something refers to must stay whole."""
    if term.name or term.checks or (term.passed_to and not is_top) or len(term.operands) != 2:
        return [term]
    runs = [_run_of(operand, False) if operand.head is term.head else [operand] for operand in term.operands]
    return runs[0] + runs[1]
