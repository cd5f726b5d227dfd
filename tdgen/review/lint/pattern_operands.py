"""Rules about single operands of patterns: one that matches too much or nothing, and a part that no register has."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from tdgen.base.diagnostics import Note
from tdgen.model.features import by_mode
from tdgen.model.patterns import Kind, Rule, Selection, Term
from tdgen.model.target import Target
from tdgen.review.lint.registers import parts_of
from tdgen.review.lint.rules import Finding, warn_of

RULES = frozenset({"immarg-mismatch", "plain-operand", "missing-sub-register"})
_PART_OPERATIONS = ("EXTRACT_SUBREG", "INSERT_SUBREG", "SUBREG_TO_REG")
_TO_TARGET = {"imm": "timm", "fpimm": "tfpimm"}
_FROM_TARGET = {"timm": "imm", "tfpimm": "fpimm"}


def check(target: Target, selection: Selection) -> Iterator[Finding]:
    sub_registers = _SubRegisters(target)
    for rule in selection.rules:
        if rule.priority.is_variant:
            continue
        for term in rule.source.walk():
            if term.kind is Kind.NODE and term.head and term.operands:
                operator = selection.operators[target.names.of(term.head)]
                yield from _mismatched_immediates(rule, term, operator.immediates)
                if operator.opcode.startswith("ISD::") or term.head.is_a("Intrinsic"):
                    yield from _plain_operands(rule, term, operator.immediates)
        yield from sub_registers.check(rule)


def _mismatched_immediates(rule: Rule, call: Term, immediates: tuple[int, ...]) -> Iterator[Finding]:
    if not call.head or not call.head.is_a("Intrinsic"):
        return
    for place, operand in enumerate(call.operands):
        written = operand.head.name if operand.head else ""
        if wanted := (_TO_TARGET if place in immediates else _FROM_TARGET).get(written):
            kind = "an ImmArg" if place in immediates else "no ImmArg"
            message = f"argument {place} of '{call.head.name}' is {kind}, so it arrives as {wanted} and not {written}"
            help = f"write {wanted}; an ImmLeaf matches imm, and a TImmLeaf timm"
            note = Note("declared here", call.head.span)
            yield Finding(
                warn_of(rule.record, "immarg-mismatch", message, note, help=help), rule.record.span, rule.emits
            )


def _plain_operands(rule: Rule, node: Term, immediates: tuple[int, ...]) -> Iterator[Finding]:
    """A target's own node may well promise a constant, so only generic ones and intrinsics are asked."""
    for place, leaf in enumerate(node.operands):
        if leaf.kind is Kind.LEAF and leaf.head and leaf.name and _is_immediate(leaf) and place not in immediates:
            name = leaf.head.name
            message = f"{name}:${leaf.name} matches any value, so {rule.emits} may get a register for an immediate"
            note = Note(f"'{name}' is an Operand, and no ImmLeaf", leaf.head.span)
            help = f"write imm:${leaf.name}, or derive '{name}' from ImmLeaf too"
            diagnostic = warn_of(rule.record, "plain-operand", message, note, help=help)
            yield Finding(diagnostic, (rule.record.span, leaf.head), rule.emits)


def _is_immediate(leaf: Term) -> bool:
    return leaf.head is not None and leaf.head.is_a("Operand") and leaf.types != ("OtherVT",)


class _SubRegisters:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._indices = cache(self._indices_of)
        self._classes_of_type: dict[str, list[str]] = {}
        for register_class in target.register_classes.values():
            for type in register_class.types:
                for each in by_mode(type).values():
                    self._classes_of_type.setdefault(each.name, []).append(register_class.name)

    def check(self, rule: Rule) -> Iterator[Finding]:
        for term in rule.result.walk():
            name = term.head.name if term.head else ""
            if name == "REG_SEQUENCE" and (whole := term.operands[0].head):
                yield from self._missing(rule, f"'{whole.name}'", [whole.name], term.operands[2::2])
            elif name in _PART_OPERATIONS and term.operands:
                holder = term
                if name == "EXTRACT_SUBREG":
                    # The class of an inner instruction's result counts for more than its type, so that is passed over.
                    bound = (each for each in rule.source.walk() if each.name and each.name == term.operands[0].name)
                    holder = next(bound, Term(Kind.LEAF, None))
                if holder.types and (classes := self._classes_of_type.get(holder.types[0])):
                    yield from self._missing(rule, f"the type {holder.types[0]}", classes, term.operands[-1:])

    def _missing(self, rule: Rule, owner: str, classes: list[str], operands: Iterable[Term]) -> Iterator[Finding]:
        for index in (operand.head for operand in operands if operand.head and operand.head.is_a("SubRegIndex")):
            if not any(self._has(name, self._target.names.of(index)) for name in classes):
                message = f"no register of {owner} has the part '{index.name}'"
                note = Note(f"'{index.name}' is defined here", index.span)
                diagnostic = warn_of(rule.record, "missing-sub-register", message, note)
                yield Finding(diagnostic, (rule.record.span, index.span), rule.emits)

    def _has(self, class_name: str, index_name: str) -> bool:
        """LLVM infers an index that is composed of others, or that joins them, wherever those are."""
        if class_name not in self._target.register_classes or index_name in self._indices(class_name):
            return True
        index = self._target.subreg_indices[index_name]
        ways = filter(None, [index.composed_of, index.covered_by])
        return any(all(self._has(class_name, other) for other in way) for way in ways)

    def _indices_of(self, class_name: str) -> set[str]:
        target = self._target
        members = target.register_classes[class_name].members
        return {index for name in members for index in parts_of(target, target.registers[name]).values()}
