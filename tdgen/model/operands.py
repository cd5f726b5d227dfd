"""Operand types, and the operand lists of instructions with their parts and constraints."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from tdgen.base.wording import suggest
from tdgen.model.names import Names
from tdgen.model.reading import hook_name, optional_record, refuse
from tdgen.records import Bits, Dag, Record, Value, value_text
from tdgen.records.text import short_text

_OPERAND_CLASSES = (
    "Operand",
    "RegisterClass",
    "RegisterOperand",
    "RegisterClassLike",
    "PointerLikeRegClass",
    "unknown_class",
)
_TIE = re.compile(r"\$(\S+)\s*=\s*\$(\S+)")
_EARLY_CLOBBER = re.compile(r"@earlyclobber\s+\$(\S+)")


@dataclass(frozen=True, slots=True, eq=False)
class OperandType:
    """`parts` are those of `MIOperandInfo`, with their names. `printer` to `decoder` name hooks.

    `defaults` has a number or a register's name for each of `DefaultOps`, or None for anything else.
    """

    name: str
    record: Record
    register_class: str | None
    value_type: Record | None
    kind: str | None
    parts: tuple[tuple[str | None, OperandType], ...]
    signed: bool
    optional: bool
    defaults: tuple[int | str | None, ...]
    printer: str | None
    parser: str | None
    encoder: str | None
    decoder: str | None
    pointer: bool


class Operand(NamedTuple):
    """A part is called what the operand list calls it, or else `operand.part`.

    `tied_to` is set on an input, and names the output that shares its register.
    """

    name: str
    type: OperandType
    is_def: bool
    parts: tuple[Operand, ...] = ()
    tied_to: str | None = None
    early_clobber: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class OperandList:
    """Instructions that declare the same operands share one.

    `by_name` has each operand and part under every name that the definition can call it by,
    and `names` has those names.
    """

    operands: tuple[Operand, ...]
    variadic: bool
    predicable: bool
    by_name: dict[str, Operand]
    names: frozenset[str]


class OperandReader:
    """Reads operand lists, and gathers the types that they use in `types`."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._lists: dict[Hashable, OperandList] = {}
        self._operands: dict[tuple[Value, str | None, bool], Operand] = {}
        self.types: dict[str, OperandType] = {}

    def operand_list(self, instruction: Record) -> OperandList:
        outs, ins = instruction.get_dag("OutOperandList"), instruction.get_dag("InOperandList")
        constraints = instruction.get_str("Constraints", "")
        # Tuples are compared much faster than dags.
        key = outs.operator, outs.args, outs.names, ins.operator, ins.args, ins.names, constraints
        found = self._lists.get(key)
        if found is None:
            found = self._lists[key] = self._read_list(instruction, outs, ins, constraints)
        return found

    def _read_list(self, instruction: Record, outs: Dag, ins: Dag, constraints: str) -> OperandList:
        operands, variadic, known = [], False, self._operands
        for dag, head, field in ((outs, "outs", "OutOperandList"), (ins, "ins", "InOperandList")):
            if value_text(dag.operator) != head:
                message = (
                    f"the {field} of '{instruction.label}' starts with '{short_text(dag.operator, 100)}', not '{head}'"
                )
                refuse(instruction, message, field=field)
            for arg, name in zip(dag.args, dag.names, strict=True):
                if isinstance(arg, Record) and arg.name == "variable_ops":
                    variadic = True
                else:
                    key = arg, name, head == "outs"
                    operands.append(known.get(key) or known.setdefault(key, self._operand(instruction, *key)))
        _check_names(instruction, operands)
        if constraints:
            operands = _constrained(instruction, operands, constraints)
        by_name = dict(_spellings(operands))
        predicable = any(operand.type.record.is_a("PredicateOp") for operand in operands)
        return OperandList(tuple(operands), variadic, predicable, by_name, frozenset(by_name))

    def _operand(self, instruction: Record, arg: Value, name: str | None, is_def: bool) -> Operand:
        head = arg.operator if isinstance(arg, Dag) else arg
        if not isinstance(head, Record) or not any(map(head.is_a, _OPERAND_CLASSES)):
            message = f"'{short_text(head, 100)}' cannot be the type of an operand of '{instruction.label}'"
            refuse(instruction, message, help="use a RegisterClass, a RegisterOperand, or an Operand such as i32imm")
        if not name:
            message = f"the operand '{head.label}' of '{instruction.label}' has no name"
            refuse(instruction, message, help=f"write {head.name}:$name")
        whole = self._type(head)
        part_names = [f"{name}.{label or place}" for place, (label, _) in enumerate(whole.parts)]
        if isinstance(arg, Dag):
            part_names = [label for label in arg.names if label]
            if not len(part_names) == len(arg.args) == len(whole.parts):
                message = f"'${name}' of '{instruction.label}' has {len(whole.parts)} parts, and needs a name for each"
                refuse(instruction, message)
        parts = (Operand(label, part, is_def) for label, (_, part) in zip(part_names, whole.parts, strict=True))
        return Operand(name, whole, is_def, tuple(parts))

    def _type(self, record: Record) -> OperandType:
        name = self._names.of(record)
        if name not in self.types:
            # It is known before its parts are, since an operand may name itself as one.
            whole = self.types[name] = self._read_type(name, record)
            self.types[name] = replace(whole, parts=tuple((label, self._type(part)) for label, part in _parts(record)))
        return self.types[name]

    def _read_type(self, name: str, record: Record) -> OperandType:
        is_class = record.is_a("RegisterClass") or record.is_a("RegisterClassLike")
        registers = record if is_class else optional_record(record, "RegClass")
        syntax = optional_record(record, "ParserMatchClass")
        printer, kind = hook_name(record, "PrintMethod"), record.get_str("OperandType", "OPERAND_UNKNOWN")
        defaults = record.get("DefaultOps")
        return OperandType(
            name,
            record,
            register_class=self._names.of(registers) if registers else None,
            value_type=optional_record(record, "Type"),
            kind=None if kind in ("OPERAND_UNKNOWN", "OPERAND_REGISTER") else kind,
            parts=(),
            signed=bool(record.get_int("isSigned", 0)),
            optional=bool(syntax and syntax.get_int("IsOptional", 0)),
            defaults=tuple(map(self._default, defaults.args)) if isinstance(defaults, Dag) else (),
            printer=None if printer == "printOperand" else printer,
            parser=hook_name(syntax, "ParserMethod") if syntax else None,
            encoder=hook_name(record, "EncoderMethod"),
            decoder=_decoder(record) or (_decoder(registers) if registers else None),
            pointer=(registers or record).is_a("PointerLikeRegClass"),
        )

    def _default(self, value: Value) -> int | str | None:
        if isinstance(value, Dag) and isinstance(value.operator, Record) and value.operator.is_a("ValueType"):
            return self._default(value.args[0]) if value.args else None
        if isinstance(value, Record) and value.is_a("Register"):
            return self._names.of(value)
        if isinstance(value, Bits):
            return value.value
        return value if isinstance(value, int) else None


def _decoder(record: Record) -> str | None:
    """Only code knows the class of a `ptr_rc`, and LLVM's decoders ask a hook of this name."""
    pointer = record.is_a("PointerLikeRegClass") and f"DecodePointerLikeRegClass{record.get_int('RegClassKind', 0)}"
    return hook_name(record, "DecoderMethod") or pointer or None


def _parts(record: Record) -> Iterator[tuple[str | None, Record]]:
    info = record.get("MIOperandInfo")
    if isinstance(info, Dag):
        for label, part in zip(info.names, info.args, strict=True):
            if not isinstance(part, Record):
                refuse(record, f"'{short_text(part, 100)}' cannot be a part of '{record.label}'", field="MIOperandInfo")
            yield label, part


def _check_names(instruction: Record, operands: list[Operand]) -> None:
    names = [each.name for whole in operands for each in (whole, *whole.parts) if each is whole or "." not in each.name]
    seen = set()
    for name in names:
        if name in seen:
            refuse(instruction, f"'{instruction.label}' has two operands named '${name}'")
        seen.add(name)


def _spellings(operands: list[Operand]) -> Iterator[tuple[str, Operand]]:
    for operand in operands:
        yield operand.name, operand
        for part, (label, _) in zip(operand.parts, operand.type.parts, strict=True) if operand.parts else ():
            yield part.name, part
            if label:
                yield f"{operand.name}.{label}", part


def _constrained(instruction: Record, operands: list[Operand], constraints: str) -> list[Operand]:
    """The operands after the instruction's `Constraints`."""
    known = dict(_spellings(operands))
    clobbered: set[str] = set()
    ties: dict[str, str] = {}
    tied: set[str] = set()
    for constraint in filter(None, map(str.strip, constraints.split(","))):
        place = f"the constraint '{constraint}' of '{instruction.label}'"
        if clobber := _EARLY_CLOBBER.fullmatch(constraint):
            clobbered.add(_named(clobber[1], known, instruction, place).name)
            continue
        tie = _TIE.fullmatch(constraint)
        if tie is None:
            refuse(instruction, f"cannot read {place}", help="write '$input = $output' or '@earlyclobber $output'")
        both = [_named(name, known, instruction, place) for name in tie.groups()]
        old, output = sorted(both, key=lambda operand: operand.is_def)
        if old.is_def == output.is_def:
            refuse(instruction, f"{place} ties two {'outputs' if old.is_def else 'inputs'}, not an input to an output")
        if old.name in tied or output.name in tied:
            refuse(instruction, f"{place} ties an operand that is tied already")
        ties[old.name] = output.name
        tied |= {old.name, output.name}

    def changed(operand: Operand) -> Operand:
        if not (operand.parts or operand.name in ties or operand.name in clobbered):
            return operand
        parts, name = tuple(map(changed, operand.parts)), operand.name
        return operand._replace(parts=parts, tied_to=ties.get(name), early_clobber=name in clobbered)

    return list(map(changed, operands))


def _named(name: str, known: dict[str, Operand], instruction: Record, place: str) -> Operand:
    if name not in known:
        refuse(instruction, f"{place} names '${name}', which is not an operand", help=suggest(name, known))
    operand = known[name]
    if len(operand.parts) > 1:
        refuse(instruction, f"{place} must name one part of '${name}', such as '${operand.parts[0].name}'")
    return operand.parts[0] if operand.parts else operand
