"""Copies each operand that an instruction cannot read as it is into a register that it can.

Leaves every operand legal, but for the descriptors that differ by lane.
"""

from __future__ import annotations

from tdgen.backend.machine import (
    COPY,
    RETURN,
    Bank,
    Dword,
    Dwords,
    Instruction,
    MachineFunction,
    Part,
    Register,
    Slot,
    Unit,
    build,
    constant_bits,
    copy,
    is_vector,
    whole_register,
)
from tdgen.backend.target import Target
from tdgen.base.source import Span


def legalize_operands(function: MachineFunction, target: Target) -> None:
    legalizer = _Legalizer(target)
    for instruction in function.instructions:
        if instruction.form is RETURN:
            legalizer.results(instruction)
        elif instruction.form is COPY:
            legalizer.copy(instruction)
        else:
            legalizer.operands(instruction)
        legalizer.emitted.append(instruction)
    function.instructions = legalizer.emitted


def _differs_by_lane(dword: Dword) -> bool:
    return isinstance(dword, Part) and dword.register.bank is Bank.VECTOR and not dword.register.uniform


class _Legalizer:
    def __init__(self, target: Target) -> None:
        self.emitted: list[Instruction] = []
        self._target = target
        self._shared: set[Dwords] = set()
        """An ALU has few paths for a literal, which in the vector ALU also carry the scalar registers."""
        self._paths = 1

    def copy(self, instruction: Instruction) -> None:
        """A scalar phi may be given a uniform value that the vector unit has computed."""
        pairs = zip(instruction.result, instruction.dwords("from"), strict=True)
        sources = [
            source if is_vector(to) else self._first_lanes((source,), instruction.span)[0] for to, source in pairs
        ]
        instruction.inputs["from"] = tuple(sources)

    def results(self, instruction: Instruction) -> None:
        span, vectors = instruction.span, instruction.dwords("vector")
        if self._target.trait("ReturnsAnywhere"):
            placed = (self._copy(Register(Bank.VECTOR, 1), (d,), span)[0] if not is_vector(d) else d for d in vectors)
            instruction.inputs["vector"] = tuple(placed)
            return
        # The copy into the vector registers comes after all other reads of them, as it may overwrite any.
        scalars = self._first_lanes(instruction.dwords("scalar"), span)
        for bank, dwords in ((Bank.VECTOR, vectors), (Bank.SCALAR, scalars)):
            if dwords:
                instruction.inputs[bank.name.lower()] = self._copy(Register(bank, len(dwords), first=0), dwords, span)

    def _copy(self, register: Register, dwords: Dwords, span: Span) -> Dwords:
        self.emitted.append(copy(register, dwords, span))
        return register.parts

    def operands(self, instruction: Instruction) -> None:
        form, ties = instruction.form, instruction.ties
        if "isCommutable" in form.flags and form.unit is Unit.VALU:
            _commute(instruction)
        self._shared, self._paths = set(), self._target.scalar_inputs(form)
        operands = dict(instruction.register_inputs())
        slots = {name: form.slots[ties.get(name, name)] for name in operands}
        # An operand that can only be scalar has first claim to the shared path. A tied one is placed last.
        for name in sorted(operands, key=lambda name: (Bank.VECTOR in slots[name].banks, name in ties)):
            dwords = operands[name]
            # Copies let the allocator put a tied register and its instruction's other inputs where it likes.
            if (ties and Bank.VECTOR in slots[name].banks) or not self._claim(dwords, slots[name], form.unit):
                instruction.inputs[name] = self._gather(dwords, slots[name], instruction)

    def _claim(self, dwords: Dwords, slot: Slot, unit: Unit) -> bool:
        """Whether an operand can stay as it is."""
        first = dwords[0]
        if isinstance(first, Part):
            if first.register.bank not in slot.banks or not (len(dwords) == 1 or whole_register(dwords)):
                return False
            return is_vector(first) or unit is not Unit.VALU or self._share(dwords)
        if (bits := constant_bits(dwords)) is None:
            return False
        if slot.inline_constants and self._target.is_inline_constant(bits, len(dwords)):
            return True
        other_literals = any(isinstance(other[0], int) for other in self._shared - {dwords})
        return slot.literals and not other_literals and self._share(dwords)

    def _share(self, dwords: Dwords) -> bool:
        if len(self._shared) < self._paths:
            self._shared.add(dwords)
        return dwords in self._shared

    def _gather(self, dwords: Dwords, slot: Slot, user: Instruction) -> Dwords:
        bank = Bank.VECTOR if Bank.VECTOR in slot.banks else Bank.SCALAR
        if bank is Bank.SCALAR:
            if user.form.unit in Unit.VMEM and any(map(_differs_by_lane, dwords)):
                return dwords  # it needs a loop, which a later pass builds
            dwords = self._first_lanes(dwords, user.span)
        gathered = self._copy(Register(bank, len(dwords)), dwords, user.span)
        if bank is Bank.SCALAR and user.form.unit is Unit.VALU:
            self._share(gathered)
        return gathered

    def _first_lanes(self, dwords: Dwords, span: Span) -> Dwords:
        scalars = {dword: Register(Bank.SCALAR, 1).parts for dword in dwords if is_vector(dword)}
        for dword, scalar in scalars.items():
            self.emitted.append(build(self._target.role("read_first_lane"), span, scalar, (dword,)))
        return tuple([scalars[dword][0] if dword in scalars else dword for dword in dwords])


def _commute(instruction: Instruction) -> None:
    """Only the first source of the short encodings can be a scalar or a constant."""
    (first, left), (second, right), *_ = instruction.register_inputs()
    if is_vector(left[0]) and not is_vector(right[0]):
        instruction.inputs[first], instruction.inputs[second] = right, left
