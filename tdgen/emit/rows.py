"""The model as the runtime's rows: what the templates of features, registers, instructions and encodings lay out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tdgen import runtime
from tdgen.emit.literals import Hex, Name, Namespace, literal
from tdgen.model.build import Model
from tdgen.model.encodings import Encoding
from tdgen.model.features import DEFAULT_MODE, by_mode
from tdgen.model.instructions import Instruction
from tdgen.model.names import Names, digest
from tdgen.model.operands import Operand, OperandType
from tdgen.model.registers import RegisterClass
from tdgen.model.target import Target

Variables = dict[str, object]


class _SharedParts:
    """Values that rows refer to by name.

    A name comes from the value alone, never from a row that uses it, so that a new row renames nothing.
    """

    def __init__(self) -> None:
        self._namespace = Namespace()
        self._names: dict[object, Name] = {}

    def name(self, value: object, words: Iterable[str]) -> Any:
        """The result stands in a row in place of `value`."""
        if not value:
            return value
        if value not in self._names:
            self._names[value] = self._namespace.claim("_".join([*words, digest(literal(value))[:6]]))
        return self._names[value]

    def definitions(self) -> list[tuple[Name, object]]:
        return sorted(((name, value) for value, name in self._names.items()), key=lambda item: item[0].text)


def feature_rows(target: Target) -> Variables:
    return {
        "features": [runtime.Feature(f.name, f.flag, f.implies, f.description) for f in target.features.values()],
        "processors": [runtime.Processor(p.name, p.features) for p in target.processors.values()],
        "predicates": [
            runtime.Predicate(p.name, p.condition, p.code, p.description) for p in target.predicates.values()
        ],
        "modes": [
            runtime.HwMode(mode.name, mode.condition, tuple(predicate.name for predicate in mode.predicates))
            for mode in target.modes.values()
        ],
    }


def register_rows(target: Target) -> Variables:
    return {
        "indices": [runtime.SubRegIndex(i.name, i.size, i.offset) for i in target.subreg_indices.values()],
        "registers": [
            runtime.Register(
                r.name, r.asm_name, r.encoding, r.alt_names, r.sub_registers, r.aliases, r.dwarf_numbers, r.constant
            )
            for r in target.registers.values()
        ],
        "classes": [(_class_row(each, target.names), each.members) for each in target.register_classes.values()],
        "mode_classes": target.mode_classes,
    }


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
    )


def instruction_rows(model: Model) -> Variables:
    target = model.target
    operands, lists = _SharedParts(), _SharedParts()
    list_names = {}
    for operand_list in dict.fromkeys(instruction.operand_list for instruction in target.instructions.values()):
        own = operand_list.operands
        named = tuple(operands.name(_operand_row(each), (each.name, each.type.name)) for each in own)
        list_names[operand_list] = lists.name(named, [operand.type.name for operand in own[:3]])
    return {
        "operand_types": [_type_row(each, target.names) for each in target.operand_types.values()],
        "operands": operands.definitions(),
        "operand_lists": lists.definitions(),
        "instructions": [_instruction_row(i, list_names[i.operand_list], model) for i in target.instructions.values()],
    }


def _operand_row(operand: Operand) -> runtime.Operand:
    parts = tuple(map(_operand_row, operand.parts))
    return runtime.Operand(
        operand.name, operand.type.name, operand.is_def, parts, operand.tied_to, operand.early_clobber
    )


def _type_row(operand_type: OperandType, names: Names) -> runtime.OperandType:
    row = {field: getattr(operand_type, field) for field in runtime.OperandType._fields}
    row["value_type"] = operand_type.value_type and names.of(operand_type.value_type)
    return runtime.OperandType(**row)


def _instruction_row(instruction: Instruction, operands: Any, model: Model) -> runtime.Instruction:
    effects = model.selection.effects[instruction.name]
    return runtime.Instruction(
        instruction.name,
        operands,
        instruction.asm,
        instruction.size,
        effects.may_load,
        effects.may_store,
        effects.has_side_effects,
        instruction.flags,
        Hex(instruction.ts_flags),
        instruction.uses,
        instruction.defs,
        tuple([predicate.name for predicate in instruction.predicates]),
    )


def encoding_rows(model: Model) -> Variables:
    layouts = _SharedParts()
    return {
        "encodings": [_encoding_row(encoding, layouts) for encoding in model.encodings if encoding.is_default],
        "alternatives": [_encoding_row(encoding, layouts) for encoding in model.encodings if not encoding.is_default],
        "layouts": layouts.definitions(),
    }


def _encoding_row(encoding: Encoding, layouts: _SharedParts) -> runtime.Encoding:
    operands = list(dict.fromkeys([field.operand for field in encoding.fields]))
    return runtime.Encoding(
        encoding.name,
        encoding.size,
        Hex(encoding.value),
        Hex(encoding.mask),
        layouts.name(encoding.fields, operands[:3]),
        encoding.decodable,
        encoding.namespace,
        encoding.mode,
        encoding.decode_only,
        tuple([predicate.name for predicate in encoding.predicates]),
        encoding.decoder,
        encoding.post_encoder,
    )
