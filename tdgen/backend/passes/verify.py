"""Checks a function after each pass, so that a fault in a pass or in the tables is caught where it is made."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.errors import invalid
from tdgen.backend.gcn.images import has_flag
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import (
    Dwords,
    Instruction,
    MachineFunction,
    Part,
    Promise,
    Slot,
    Unit,
    constant_bits,
    whole_register,
)
from tdgen.backend.target import Target


def verify(function: MachineFunction, target: Target, after: str) -> None:
    legal, allocated = Promise.OPERANDS_LEGAL in function.promises, Promise.ALLOCATED in function.promises
    written = set(function.live_in)
    for instruction in function.instructions:
        faults = list(_operand_faults(instruction, target, legal=legal, allocated=allocated))
        if not allocated:
            if not written.issuperset([part.register for part in instruction.reads()]):
                faults.append("it reads a register that nothing has written")
            written.update([part.register for part in instruction.writes()])
        if instruction.form.unit is Unit.IMAGE and isinstance(target, Gcn):
            faults += _image_faults(instruction, target, zeroed=Promise.FLAGS_ZEROED in function.promises)
        if instruction.ties:
            faults += _tie_faults(instruction, allocated=allocated)
        if faults:
            raise invalid(f"bad machine code after {after}: {instruction.form.name}: {faults[0]}", instruction.span)


def _operand_faults(instruction: Instruction, target: Target, *, legal: bool, allocated: bool) -> Iterator[str]:
    for name, slot in instruction.form.slots.items():
        operand = instruction.inputs.get(name) or instruction.outputs.get(name)
        if isinstance(operand, str):
            continue
        if not isinstance(operand, tuple):
            yield f"'{name}' is not set"
        elif len(operand) != slot.width:
            yield f"'{name}' has {len(operand)} dwords, not {slot.width}"
        elif legal and not _is_legal(operand, slot, target, allocated=allocated):
            yield f"'{name}' is not a register or a constant that it can take"


def _is_legal(dwords: Dwords, slot: Slot, target: Target, *, allocated: bool) -> bool:
    first = dwords[0]
    if not isinstance(first, Part):
        bits = constant_bits(dwords)
        return bits is not None and (
            slot.literals or (slot.inline_constants and target.is_inline_constant(bits, slot.width))
        )
    register = first.register
    if register.bank not in slot.banks or not (slot.width == 1 or whole_register(dwords)):
        return False
    return not allocated or first.place[1] in target.starts(register.bank, slot.width)


def _image_faults(instruction: Instruction, target: Gcn, *, zeroed: bool) -> Iterator[str]:
    data = instruction.dwords("vdata")
    needed = target.images.data_dwords_of(instruction) + has_flag(instruction)
    if data and len(data) < needed:
        modifiers = "".join(f" with {name}" for name in ("d16", "tfe", "lwe") if instruction.inputs.get(name))
        yield f"dmask {instruction.number('dmask'):#x}{modifiers} needs {needed} data registers, not {len(data)}"
    if has_flag(instruction) and zeroed and not instruction.ties:
        yield "its error flag is not zeroed: it has no tied register"


def _tie_faults(instruction: Instruction, *, allocated: bool) -> Iterator[str]:
    for source, result in instruction.ties.items():
        before, after = instruction.dwords(source), instruction.dwords(result)
        if len(before) != len(after):
            yield f"the register tied to '{result}' is not set"
        elif allocated and isinstance(before[0], Part) and before[0].place != instruction.writes()[0].place:
            yield f"'{result}' is not in the register that is tied to it"
