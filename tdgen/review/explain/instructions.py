"""What the model knows of an instruction: its operands, effects and encodings, and the patterns that select it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tdgen.base.diagnostics import TdgenError
from tdgen.base.wording import counted
from tdgen.model.encodings import read_encodings
from tdgen.model.instructions import Instruction, is_instruction
from tdgen.model.model import Model
from tdgen.model.patterns import Rule
from tdgen.records import UNSET, Record
from tdgen.review.explain.diagram import bit_diagram
from tdgen.review.explain.layout import columns
from tdgen.review.winners import conditions_of, readable
from tdgen.review.wording import operand_texts, place

_MOST_PATTERNS = 10
_EFFECTS = ("mayLoad", "mayStore", "hasSideEffects")

_Blocks = Iterator[list[str]]


class InstructionFacts:
    """Gives blocks of lines, and none for a record that is no instruction. It reads no instruction that it need not."""

    def __init__(self, model: Model, *, everything: bool) -> None:
        self._model = model
        self._most_patterns = None if everything else _MOST_PATTERNS

    def of_record(self, record: Record) -> _Blocks:
        return self._tried(record, instruction=_summary, encodings=self._encodings, patterns=self._from_patterns)

    def of_field(self, record: Record, field: str) -> _Blocks:
        """What the tables make of a field, where that is more than its value."""
        if field == "Inst":
            return self._tried(record, encodings=self._encodings)
        if field in _EFFECTS and record[field] is UNSET:
            return self._tried(record, patterns=lambda instruction: self._inferred(instruction, (field,)))
        return self._tried(record, instruction=lambda instruction: _implied(instruction, field))

    def _tried(self, record: Record, **parts: Callable[[Instruction], _Blocks]) -> _Blocks:
        """A part that cannot be read says why, and leaves the others."""
        causes = set()
        for part, answer in parts.items() if is_instruction(record) else ():
            try:
                yield from answer(self._model.target.instruction(record))
            except TdgenError as failure:
                if (first := failure.diagnostics[0]) not in causes:
                    causes.add(first)
                    where = f"  ({place(first.span)})" if first.span else ""
                    yield [f"the {part} cannot be read: {first.message}{where}"]

    def _encodings(self, instruction: Instruction) -> _Blocks:
        """Modes that have the same word share a diagram."""
        modes: dict[tuple[str, ...], list[str]] = {}
        for encoding in read_encodings(self._model.target, [instruction]):
            if encoding.size:
                drawing = (counted(encoding.size, "byte"), *bit_diagram(encoding))
                modes.setdefault(drawing, []).append("decoding only" if encoding.decode_only else encoding.mode or "")
        for (size, *diagram), names in modes.items():
            where = f" in {', '.join(filter(None, names))}" if any(names) else ""
            yield [f"encoding{where}, {size}", *(f"  {line}" for line in diagram)]

    def _from_patterns(self, instruction: Instruction) -> _Blocks:
        yield self._patterns(instruction)
        yield from self._inferred(instruction, tuple([e for e in _EFFECTS if instruction.record.get(e) is UNSET]))

    def _inferred(self, instruction: Instruction, unset: tuple[str, ...]) -> _Blocks:
        if not unset:
            return
        patterns = self._model.patterns
        effects = dict(zip(_EFFECTS, patterns.effects(instruction.record), strict=True))
        values = ", ".join(f"{field} = {effects[field]:d}" for field in unset)
        if rule := patterns.deciding_rule(instruction.record):
            cause = "inferred from the first pattern that selects it alone"
            yield [f"{values}: unset, so {cause}", f"  {rule.written}  ({place(rule.record.span)})"]
        else:
            yield [f"{values}: unset, and no pattern selects it alone, so the default"]

    def _patterns(self, instruction: Instruction) -> list[str]:
        """The first row of each pattern, by priority. Those that have it at the root of their result come first."""
        patterns = self._model.patterns
        firsts: dict[Record, Rule] = {}
        for rule in patterns.rules(patterns.emitting(instruction.record)):
            if any(emitted.instruction is instruction for emitted in rule.instructions):
                firsts.setdefault(rule.record, rule)
        rules = sorted(firsts.values(), key=lambda rule: rule.emits != instruction.record.name)
        lines = [f"selected by {counted(len(rules), 'pattern')}" if rules else "no pattern selects it"]
        shown = rules[: self._most_patterns]
        for rule in shown:
            conditions = [readable(each, rule) for each in conditions_of(rule.row)]
            remarks = [f"if {', '.join(conditions)}"] * bool(conditions) + [f"complexity {rule.row.complexity}"]
            lines += [f"  {rule.written}", f"    -> {readable(rule.row.result, rule)}"]
            lines.append(f"    {'; '.join(remarks)}  ({place(rule.record.span)})")
        return lines + [f"  ... and {len(rules) - len(shown):,} more; --all shows them"] * (len(rules) > len(shown))


def _summary(instruction: Instruction) -> _Blocks:
    rows = [
        ("assembly", " ".join(instruction.asm.split())),
        ("operands", ", ".join(operand_texts(instruction.operand_list))),
        ("needs", ", ".join(predicate.record.label for predicate in instruction.predicates)),
    ]
    yield ["instruction", *columns(row for row in rows if row[1])]


def _implied(instruction: Instruction, field: str) -> _Blocks:
    written = instruction.record[field]
    if field == "Size" and instruction.size and written != instruction.size:
        yield [f"Size = {instruction.size}: unset, so the length of Inst"]
    elif field == "isPredicable" and field in instruction.flags and written != 1:
        yield ["isPredicable = 1: inferred, as it has a predicate operand"]
    elif field == "isPredicable" and field not in instruction.flags and written == 1:
        yield ["isPredicable = 0: isUnpredicable overrides it"]
