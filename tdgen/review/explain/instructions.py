"""What the model knows of an instruction: its operands, its encodings, and the patterns that select it."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.base.wording import counted
from tdgen.model.instructions import Instruction
from tdgen.model.patterns import Rule
from tdgen.records import Record, RecordSet
from tdgen.review.explain.diagram import bit_diagram
from tdgen.review.explain.layout import columns
from tdgen.review.models import PartialModel
from tdgen.review.winners import conditions_of
from tdgen.review.wording import operand_texts, place

_MOST_PATTERNS = 10


class InstructionFacts:
    """Each method gives blocks of lines, and none for a record that is no instruction."""

    def __init__(self, records: RecordSet, *, everything: bool) -> None:
        self._model = PartialModel(records)
        self._most_patterns = None if everything else _MOST_PATTERNS

    def blocks(self, record: Record) -> Iterator[list[str]]:
        if instruction := self._instruction(record):
            rows = [
                ("assembly", " ".join(instruction.asm.split())),
                ("operands", ", ".join(operand_texts(instruction.operand_list))),
                ("needs", ", ".join(predicate.name for predicate in instruction.predicates)),
            ]
            yield ["instruction", *columns(row for row in rows if row[1])]
            yield from self.encodings(record)
            yield self._patterns(instruction)
        if record.is_a("Instruction"):
            yield [warning.message for warning in self._model.warnings("shown")]

    def encodings(self, record: Record) -> Iterator[list[str]]:
        """Modes that have the same word share a diagram."""
        instruction = self._instruction(record)
        modes: dict[tuple[str, ...], list[str]] = {}
        for encoding in (self._model.encodings or ()) if instruction else ():
            if encoding.instruction is instruction and encoding.size:
                drawing = (counted(encoding.size, "byte"), *bit_diagram(encoding))
                modes.setdefault(drawing, []).append("decoding only" if encoding.decode_only else encoding.mode or "")
        for (size, *diagram), names in modes.items():
            where = f" in {', '.join(filter(None, names))}" if any(names) else ""
            yield [f"encoding{where}, {size}", *(f"  {line}" for line in diagram)]

    def _instruction(self, record: Record) -> Instruction | None:
        target = self._model.target if record.is_a("Instruction") else None
        return target.instructions.get(target.names.of(record)) if target else None

    def _patterns(self, instruction: Instruction) -> list[str]:
        """The first row of each pattern, by priority. Those that have it at the root of their result come first."""
        if self._model.selection is None:
            return []
        firsts: dict[Record, Rule] = {}
        for rule in self._model.selection.rules:
            if any(emitted.instruction is instruction for emitted in rule.instructions):
                firsts.setdefault(rule.record, rule)
        rules = sorted(firsts.values(), key=lambda rule: rule.emits != instruction.record.name)
        lines = [f"selected by {counted(len(rules), 'pattern')}" if rules else "no pattern selects it"]
        shown = rules[: self._most_patterns]
        for rule in shown:
            conditions = conditions_of(rule.row)
            remarks = [f"if {', '.join(conditions)}"] * bool(conditions) + [f"complexity {rule.row.complexity}"]
            lines += [f"  {rule.written}", f"    -> {rule.row.result}"]
            lines.append(f"    {'; '.join(remarks)}  ({place(rule.record.span)})")
        return lines + [f"  ... and {len(rules) - len(shown):,} more; --all shows them"] * (len(rules) > len(shown))
