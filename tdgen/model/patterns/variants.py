"""The other shapes of a source that commutative and associative operators allow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import permutations, product
from math import prod

from tdgen.model.patterns.context import Context
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind, TooLargeError

_MOVING = frozenset(["SDNPCommutative", "SDNPAssociative"])
_Outlined = tuple[Term, str]


class Variants:
    def __init__(self, context: Context) -> None:
        self._operators, self._limits, self._outline = context.operators, context.limits, context.writer.outline

    def of(self, source: Term) -> list[_Outlined] | None:
        """The source and then those that differ from it, and from each other, in more than names.

        Each comes with its outline. None if the source can never match.
        """
        movable = [term for term in source.walk() if term.operands and self._properties(term) & _MOVING]
        if not movable:
            return [(source, "")]
        if any(map(self._has_misplaced_constant, movable)):
            return None
        repeated = source.repeated_names()
        own = self._outline(source, repeated)
        return [(source, own), *[variant for variant in self._variants(source, repeated) if variant[1] != own]]

    def _has_misplaced_constant(self, term: Term) -> bool:
        """A DAG has a commutative node's constant on the right, so a pattern with it on the left never matches."""
        operands = term.operands
        if len(operands) < 2 or "SDNPCommutative" not in self._properties(term) or _is_constant(operands[-1]):
            return False
        return any(map(_is_constant, operands[:-1]))

    def _properties(self, term: Term) -> frozenset[str]:
        return self._operators[term.head].properties if term.head and term.kind is Kind.NODE else frozenset()

    def _variants(self, term: Term, repeated: frozenset[str]) -> list[_Outlined]:
        if not term.operands or term.kind is not Kind.NODE:
            return [(term, self._outline(term, repeated))]
        properties = self._properties(term)
        if "SDNPAssociative" in properties and len(run := _run_of(term)) == 3:
            return self._bracketings(term, [self._variants(member, repeated) for member in run], repeated)
        choices = [self._variants(operand, repeated) for operand in term.operands]
        orders = [choices]
        can_swap = len(choices) > 1 and "SDNPCommutative" in properties
        if can_swap and not (term.operands[0].is_register or term.operands[1].is_register):
            orders.append([choices[1], choices[0], *choices[2:]])
        return self._combine(term, orders, repeated)

    def _bracketings(self, term: Term, members: list[list[_Outlined]], repeated: frozenset[str]) -> list[_Outlined]:
        """As in LLVM, only a run of exactly three is rearranged."""
        bare = term._replace(passed_to=())
        splits = [
            (self._combine(bare, [[members[first], members[second]]], repeated), members[third])
            for first, second, third in sorted(permutations(range(3)), key=lambda order: -order[2])
        ]
        return self._combine(term, splits + [(single, pair) for pair, single in splits], repeated)

    def _combine(
        self, term: Term, orders: Iterable[Sequence[list[_Outlined]]], repeated: frozenset[str]
    ) -> list[_Outlined]:
        """The term over each choice of operands, for each of several orders of them."""
        distinct: dict[str, _Outlined] = {}
        count, before, after = 0, term[:3], term[4:]
        for choices in orders:
            count += prod(map(len, choices))
            if count > self._limits.pattern_variants:
                raise TooLargeError(self._limits.message("pattern_variants"))
            for chosen in product(*choices):
                operands, outlines = zip(*chosen, strict=False)
                variant = tuple.__new__(Term, (*before, operands, *after))
                if not self._has_misplaced_constant(variant):
                    outline = self._outline(variant, repeated, outlines)
                    distinct.setdefault(outline, (variant, outline))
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
