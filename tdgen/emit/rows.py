"""The model as the runtime's rows."""

from __future__ import annotations

from functools import cache
from typing import Any

from tdgen import runtime
from tdgen.emit.literals import Hex
from tdgen.model.encodings import Encoding
from tdgen.model.features import DEFAULT_MODE, by_mode
from tdgen.model.model import Model
from tdgen.model.names import Names
from tdgen.model.operands import Operand, OperandType
from tdgen.model.registers import Register, RegisterClass
from tdgen.model.target import Target


def feature_rows(target: Target) -> dict[str, list[Any]]:
    return {
        "features": [runtime.Feature(f.name, f.flag, f.implies, f.description) for f in target.features.values()],
        "processors": [runtime.Processor(p.name, p.features, p.tune_features) for p in target.processors.values()],
        "predicates": [
            runtime.Predicate(p.name, p.condition, p.code, p.description) for p in target.predicates.values()
        ],
        "modes": [
            runtime.HwMode(mode.name, mode.condition, tuple(predicate.name for predicate in mode.predicates))
            for mode in target.modes.values()
        ],
    }


def index_rows(target: Target) -> list[runtime.SubRegIndex]:
    indices = target.subreg_indices.values()
    return [runtime.SubRegIndex(i.name, i.size, i.offset, i.composed_of, i.covered_by) for i in indices]


def register_rows(target: Target) -> list[runtime.Register]:
    return list(map(register_row, target.registers.values()))


def register_row(r: Register) -> runtime.Register:
    return runtime.Register(
        r.name,
        r.asm_name,
        r.encoding,
        r.alt_names,
        r.sub_registers,
        r.aliases,
        r.dwarf_numbers,
        r.constant,
        r.has_encoding,
    )


def class_rows(target: Target) -> list[runtime.RegisterClass]:
    return [_class_row(each, target.names) for each in target.register_classes.values()]


def _class_row(registers: RegisterClass, names: Names) -> runtime.RegisterClass:
    types = [by_mode(value_type) for value_type in registers.types]

    def in_mode(mode: str) -> tuple[tuple[str, ...], int]:
        chosen = (choices.get(mode) or choices.get(DEFAULT_MODE) for choices in types)
        size = registers.sizes.get(mode, registers.sizes.get(DEFAULT_MODE, 0))
        return tuple(names.of(value_type) for value_type in chosen if value_type), size

    usual = in_mode(DEFAULT_MODE)
    modes = sorted({*registers.sizes, *(mode for choices in types for mode in choices)})
    return runtime.RegisterClass(
        registers.name,
        *usual,
        alignment=registers.alignment,
        allocatable=registers.allocatable,
        copy_cost=registers.copy_cost,
        ts_flags=Hex(registers.ts_flags),
        by_mode=tuple((mode, *in_mode(mode)) for mode in modes if in_mode(mode) != usual),
        members=registers.members,
    )


def type_rows(target: Target) -> list[runtime.OperandType]:
    return [_type_row(each, target.names) for each in target.operand_types.values()]


def _type_row(operand_type: OperandType, names: Names) -> runtime.OperandType:
    row = {field: getattr(operand_type, field) for field in runtime.OperandType._fields}
    row["value_type"] = operand_type.value_type and names.of(operand_type.value_type)
    return runtime.OperandType(**row)


def instruction_rows(model: Model, *, infer: bool = True) -> list[runtime.Instruction]:
    """Unless effects are to be inferred from the patterns, one that an instruction does not state is None."""
    instructions = model.target.instructions.values()
    inferred = model.selection.effects if infer else {}
    operand_row, flags = cache(_operand_row), cache(Hex)
    operands = cache(lambda listed: tuple(map(operand_row, listed.operands)))
    predicates: dict[int, tuple[str, ...]] = {}  # Instructions share their tuples, which are slow to hash.
    rows = []
    for each in instructions:
        effects = inferred.get(each.name, each)
        if id(each.predicates) not in predicates:
            predicates[id(each.predicates)] = tuple([predicate.name for predicate in each.predicates])
        rows.append(
            runtime.Instruction(
                each.name,
                operands(each.operand_list),
                each.asm,
                each.size,
                effects.may_load,
                effects.may_store,
                effects.has_side_effects,
                each.flags,
                flags(each.ts_flags),
                each.uses,
                each.defs,
                predicates[id(each.predicates)],
            )
        )
    return rows


def _operand_row(operand: Operand) -> runtime.Operand:
    parts = tuple(map(_operand_row, operand.parts))
    return runtime.Operand(
        operand.name, operand.type.name, operand.is_def, parts, operand.tied_to, operand.early_clobber
    )


def encoding_row(encoding: Encoding) -> runtime.Encoding:
    fixed = encoding.fixed_operands
    return runtime.Encoding(
        encoding.name,
        encoding.size,
        Hex(encoding.value),
        Hex(encoding.mask),
        encoding.fields,
        encoding.decodable,
        encoding.namespace,
        encoding.mode,
        encoding.decode_only,
        tuple([predicate.name for predicate in encoding.predicates]) if encoding.predicates else (),
        encoding.decoder,
        encoding.post_encoder,
        tuple([(name, Hex(mask), Hex(value)) for name, mask, value in fixed]) if fixed else (),
        bool(encoding.past_size),
        encoding.stray,
    )
