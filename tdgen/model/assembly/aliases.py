"""Aliases, macros and compression patterns, with an argument worked out for each operand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import filterfalse
from typing import Any, NamedTuple, TypeVar

from tdgen.base.diagnostics import TdgenError
from tdgen.base.wording import counted, suggest
from tdgen.evaluate import PRELUDE_DIR
from tdgen.model.assembly.rows import TYPED_VARIABLE, checked_where, rows_of
from tdgen.model.assembly.syntaxes import SyntaxReader, is_type
from tdgen.model.instructions import Instruction
from tdgen.model.operands import Operand, OperandList
from tdgen.model.reading import by_fields, read_each, refuse
from tdgen.model.target import Target
from tdgen.records import UNSET, Bits, Dag, Record, Value
from tdgen.records.text import short_text
from tdgen.runtime.asm.templates import split
from tdgen.runtime.rows.assembly import Alias, Compression, Dialect, MnemonicAlias, Step

_T = TypeVar("_T")
_Types = dict[str, Record | None]


class _Argument(NamedTuple):
    """A number, a register or an expression. `variable` is set if it is just that, and `type` if it was given one."""

    value: int | str
    variable: str | None = None
    type: Record | None = None


class _Outline(NamedTuple):
    """Of one variant of an assembly string."""

    variables: list[str]
    blanks: int


class AliasReader:
    def __init__(self, target: Target, syntaxes: SyntaxReader, dialect: Dialect) -> None:
        self._target = target
        self._syntaxes = syntaxes
        self._dialect = dialect
        self._by_test: dict[object, list[Alias]] = {}
        self._outline, self._ties = cache(_outline), cache(_ties)
        self._predicates = by_fields(partial(_predicates, target), "Predicates")

    def aliases(self) -> list[Alias]:
        rows = [*rows_of(self._target.records, "InstAlias"), *rows_of(self._target.records, "AsmMacro")]
        aliases = self._each(sorted(rows, key=lambda row: row.order), self._alias_or_macro)
        # Of several aliases that fit just the same instructions, LLVM prints none.
        rivalled = {alias for rivals in self._by_test.values() if len(rivals) > 1 for alias in rivals}
        return [alias._replace(priority=0) if alias in rivalled else alias for alias in aliases]

    def compressions(self) -> list[Compression]:
        return self._each(rows_of(self._target.records, "CompressPat"), self._compression)

    def mnemonic_aliases(self) -> list[MnemonicAlias]:
        def read(row: Record) -> MnemonicAlias | None:
            texts = row.get_str("FromMnemonic"), row.get_str("ToMnemonic")
            variant, known = self._variant(row)
            return MnemonicAlias(*texts, self._predicates(row), variant) if known else None

        return sorted(self._each(rows_of(self._target.records, "MnemonicAlias"), read), key=lambda row: row[:3])

    def _each(self, rows: Sequence[Record], read: Callable[[Record], _T | None]) -> list[_T]:
        """Only the prelude's classes are held to its rules. Another's alias that cannot be read says so when used."""

        def attempt(row: Record) -> _T | Alias | None:
            try:
                return read(row)
            except TdgenError as failure:
                if _is_prelude(row) and not row.get_int("IfDefined", 0):
                    raise
                text = row.get("AsmString")
                return Alias(text, (), problem=failure.diagnostics[0].message) if isinstance(text, str) else None

        return list(dict.fromkeys(filter(None, read_each(rows, attempt, self._target.records.limits))))  # type: ignore[arg-type]

    def _alias_or_macro(self, row: Record) -> Alias | None:
        return self._macro(row) if "IfDefined" in row else self._alias(row)

    def _alias(self, row: Record) -> Alias | None:
        text, types = row.get_str("AsmString"), _Types()
        variant, known = self._variant(row)
        if not known:
            return None
        step = self._dag_step(row, "ResultInst", types)
        self._check_variables(row, "AsmString", text, types, variant or 0)
        priority = row.get_int("EmitPriority", 1)
        # LLVM prints no alias that has more operands than its instruction, and counts them by their blanks.
        own = self._target.instructions[str(step[0])].asm
        is_llvms = "UseInstAsmMatchConverter" in row and priority > 0
        if is_llvms and self._blanks(text) > self._blanks(own):
            priority = 0
        alias = Alias(text, (step,), self._types(types), priority, "", self._predicates(row), variant)
        if is_llvms and priority:
            tests = tuple([self._test(each, step, types) for each in step])
            self._by_test.setdefault((tests, alias.predicates, variant), []).append(alias)
        return alias

    def _test(self, argument: int | str, step: Step, types: _Types) -> object:
        """What LLVM's printer asks of an operand."""
        type = types.get(argument[1:].partition(".")[0]) if isinstance(argument, str) and argument[:1] == "$" else None
        if type is None:
            return argument
        registers = type if type.is_a("RegisterClass") else type.get("RegClass")
        return (registers, step.index(argument)) if isinstance(registers, Record) else type.get("MCOperandPredicate")

    def _macro(self, row: Record) -> Alias:
        text, where = row.get_str("Text"), row.get_str("Where")
        types: _Types = {name: self._syntaxes.named(type, row, "Text") for name, type in TYPED_VARIABLE.findall(text)}
        text = TYPED_VARIABLE.sub(r"${\1}", text)
        written = self._outline(text, self._dialect.variant).variables
        steps, used = [], set()
        for line in row.get_list("Instructions", str):
            name, _, rest = line.strip().partition(" ")
            arguments = [self._written_argument(each.strip(), types) for each in rest.split(",") if rest.strip()]
            for argument in arguments:
                if isinstance(argument.value, str) and argument.value not in self._target.registers:
                    used |= checked_where(self._target, row, "Instructions", f"({argument.value})", None)
            steps.append(
                self._step(row, "Instructions", self._instruction(row, "Instructions", name), arguments, types)
            )
        if not steps:
            refuse(row, f"'{text}' needs at least one instruction", field="Instructions")
        tied = checked_where(self._target, row, "Where", where, [*written, *used])
        for name in sorted({name.partition(".")[0] for name in used} - {*written} - tied):
            refuse(row, f"'{text}' has no variable '${name}'", field="Instructions", help=suggest(name, written))
        needs = row.get_list("Needs", str)
        for name in (name for name in needs if name not in self._target.predicates):
            refuse(row, f"there is no predicate '{name}'", field="Needs", help=suggest(name, self._target.predicates))
        types = {**dict.fromkeys(written), **types}
        priority, printed_only = row.get_int("Priority"), row.get_int("PrintedOnly")
        return Alias(
            text,
            tuple(steps),
            self._types(types),
            priority,
            where,
            needs,
            read=not printed_only,
            preferred=bool(row.get_int("Preferred")),
            message=row.get_str("Message"),
        )

    def _compression(self, row: Record) -> Compression:
        types = _Types()
        long = self._dag_step(row, "Input", types)
        known = set(types)
        short = self._dag_step(row, "Output", types)
        for name in sorted(types.keys() - known):
            refuse(row, f"the long instruction has no variable '${name}'", field="Output", help=suggest(name, known))
        one_way = bool(row.get_int("isCompressOnly", 0))
        return Compression(long, short, self._types(types), self._predicates(row), one_way)

    def _dag_step(self, row: Record, field: str, types: _Types) -> Step:
        dag = row.get_dag(field)
        name = self._target.names.of(dag.operator) if isinstance(dag.operator, Record) else short_text(dag.operator, 80)
        return self._step(
            row, field, self._instruction(row, field, name), list(self._arguments(row, field, dag)), types
        )

    def _instruction(self, row: Record, field: str, name: str) -> Instruction:
        if name not in self._target.instructions:
            help = suggest(name, self._target.instructions) if _is_prelude(row) and row.get("IfDefined") != 1 else None
            refuse(row, f"'{name}' is not an instruction", field=field, help=help)
        return self._target.instructions[name]

    def _arguments(self, row: Record, field: str, dag: Dag) -> Iterator[_Argument]:
        for value, name in zip(dag.args, dag.names, strict=True):
            head: Value = value.operator if isinstance(value, Dag) and name else value
            if isinstance(head, Dag):
                yield from self._arguments(row, field, head)
            elif isinstance(head, int) or (isinstance(head, Bits) and not head.holes):
                yield _Argument(int(head))
            elif isinstance(head, Record) and (head.is_a("Register") or head.name == "zero_reg"):
                yield _Argument(self._target.names.of(head))
            elif name and (head is UNSET or (isinstance(head, Record) and is_type(head))):
                yield _Argument(f"${name}", name, head if isinstance(head, Record) else None)
            else:
                message = (
                    f"'{short_text(value, 80)}' must be a number, a register, or a type with a name such as GPR:$a"
                )
                refuse(row, message, field=field)

    def _written_argument(self, text: str, types: _Types) -> _Argument:
        if text[:1] == "$" and text[1:].isidentifier():
            return _Argument(text, text[1:], types.get(text[1:]))
        return _Argument(
            int(text) if text.removeprefix("-").isdecimal() and len(text) < 19 and text.isascii() else text
        )

    def _step(self, row: Record, field: str, instruction: Instruction, given: list[_Argument], types: _Types) -> Step:
        """LLVM leaves out a tied operand only if it has its partner's type and is no part of another."""
        flat, tied, alike = self._ties(instruction.operand_list)
        for left_out in (tied, alike, set()):
            found = dict(types)
            arguments = self._spread(instruction.operands, given, left_out, found)
            if arguments is not None:
                types |= found
                return instruction.name, *[arguments.get(o.name, "") for o in flat if left_out != tied or not o.tied_to]
        names = ", ".join(f"${operand.name}" for operand in flat if not operand.tied_to)
        message = f"'{instruction.name}' takes {counted(len(flat) - len(tied), 'operand')} ({names}), not {len(given)}"
        refuse(row, message, field=field)

    def _spread(
        self, operands: Sequence[Operand], given: list[_Argument], left_out: set[str], types: _Types
    ) -> dict[str, int | str] | None:
        """The argument for each flat operand, or None if there are too many or too few."""
        pending, arguments = given[::-1], dict[str, int | str]()
        for operand in operands:
            if pending and operand.parts and self._is_whole(pending[-1], operand):
                whole = pending.pop()
                type = types.setdefault(whole.variable or "", whole.type or operand.type.record) or operand.type.record
                values: list[int | str] = [
                    f"{whole.value}.{place}" for place in range(len(self._syntaxes.of(type).parts))
                ]
                arguments.update(zip((part.name for part in operand.parts), values or [whole.value], strict=False))
                continue
            for part in operand.parts or (operand,):
                if part.name in left_out:
                    continue
                if not pending:
                    return None
                arguments[part.name], variable, own_type = pending.pop()
                if variable:
                    types.setdefault(variable, own_type or part.type.record)
        return None if pending else arguments

    def _is_whole(self, argument: _Argument, operand: Operand) -> bool:
        if not argument.variable or argument.type in (None, operand.type.record):
            return bool(argument.variable)
        return len(self._syntaxes.of(argument.type or operand.type.record).parts) == len(operand.parts)

    def _check_variables(self, row: Record, field: str, text: str, types: _Types, variant: int) -> None:
        written = self._outline(text, variant).variables
        for name in filterfalse(types.__contains__, written):
            refuse(
                row, f"'${name}' is not an operand of the alias's instruction", field=field, help=suggest(name, types)
            )
        for name in types:
            if name not in written and _is_prelude(row):
                refuse(row, f"'{text}' does not say what '${name}' is", field=field)

    def _types(self, types: _Types) -> tuple[str, ...]:
        for type in filter(None, types.values()):
            self._syntaxes.of(type)
        return tuple([f"{name}:{self._target.names.of(type)}" if type else name for name, type in types.items()])

    def _variant(self, row: Record) -> tuple[int | None, bool]:
        """The one variant that a row belongs to, if it names one; and whether it belongs to any."""
        name, variants = row.get_str("AsmVariantName", ""), self._dialect.variants
        if name and name not in variants and _is_prelude(row):
            refuse(row, f"there is no AsmParserVariant with the Name '{name}'", help=suggest(name, variants))
        return (variants.index(name) if name and name in variants else None), not name or name in variants

    def _blanks(self, text: str) -> int:
        return self._outline(text, self._dialect.variant).blanks


def _predicates(target: Target, row: Record) -> tuple[str, ...]:
    """Those that the assembler can judge."""
    known, names = target.predicates, target.names.listed(row, "Predicates")
    return tuple([name for name in names if name in known and known[name].condition is not None])


def _outline(text: str, variant: int) -> _Outline:
    pieces: list[Any] = split(text, variant)
    fixed = "".join(pieces[::2])
    return _Outline([name for name, _ in pieces[1::2]], fixed.count(" ") + fixed.count("\t"))


def _ties(listed: OperandList) -> tuple[list[Operand], set[str], set[str]]:
    """The flat operands, the names of the tied ones, and of those the whole operands that have their partner's type."""
    flat = [part for operand in listed.operands for part in operand.parts or (operand,)]
    alike = {o.name for o in listed.operands if o.tied_to and o.type.record is listed.by_name[o.tied_to].type.record}
    return flat, {operand.name for operand in flat if operand.tied_to}, alike


def _is_prelude(row: Record) -> bool:
    field = row.fields.get(next(name for name in ("ResultInst", "Input", "FromMnemonic", "IfDefined") if name in row))
    return field is not None and field.span.file.name.startswith(str(PRELUDE_DIR))
