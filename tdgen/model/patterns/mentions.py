"""What a pattern is about, told from its dags alone: the operators at its root and the instructions in its result."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.base.diagnostics import TdgenError
from tdgen.model.patterns.fragments import Expander
from tdgen.model.patterns.trees import Kind, PatternError, Tree, is_fragment, number_in
from tdgen.records import Dag, Record, Value


class Mentions:
    """A fault in a pattern is for inference to report, so here it only makes the answer shorter."""

    def __init__(self, expander: Expander) -> None:
        self._expander = expander

    def roots(self, record: Record) -> frozenset[str]:
        """A cast to the same type drops out of a rule, so what is under a `bitconvert` counts too."""
        source = record.get("Pattern") if record.is_a("Instruction") else (record.get("PatternToMatch"),)
        pending: list[Value] = list(source[:1]) if isinstance(source, tuple) else []
        roots = set()
        while pending:
            value = pending.pop()
            head, operands = (value.operator, value.args) if isinstance(value, Dag) else (value, ())
            if not isinstance(head, Record):
                pending += operands
                if not operands:
                    roots.add("?" if (number := number_in(head)) is None else str(number))
            elif is_fragment(head):
                for body in self._bodies(head):
                    while body.label == "bitconvert" and body.operands:
                        roots.add(body.label)
                        body = body.operands[0]
                    roots.add(body.label)
                    pending += operands if body.kind is Kind.LEAF else ()
            elif operands and (head.name == "set" or head.is_a("ValueType")):
                pending.append(operands[-1])
            else:
                roots.add(head.name)
                pending += operands if head.name == "bitconvert" else ()
        return frozenset(roots)

    def instructions(self, record: Record) -> Iterator[Record]:
        """Each as often as the result has it, unless a fragment repeats an operand."""
        if record.is_a("Instruction"):
            yield record
            return
        results = record.get("ResultInstrs")
        pending = list(results) if isinstance(results, tuple) else []
        while pending:
            value = pending.pop()
            if type(value) is Dag:
                pending += (value.operator, *value.args)
            elif type(value) is Record and value.is_a("Instruction"):
                yield value
            elif type(value) is Record and is_fragment(value):
                trees = [tree for body in self._bodies(value) for tree in body.walk()]
                yield from (tree.head for tree in trees if tree.head and tree.kind is Kind.INSTRUCTION)

    def _bodies(self, fragment: Record) -> tuple[Tree, ...]:
        try:
            return self._expander.fragment(fragment).bodies
        except (TdgenError, PatternError, RecursionError):
            return ()
