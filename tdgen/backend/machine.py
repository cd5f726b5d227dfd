"""The machine IR: a list of instructions whose register operands are tuples of dwords.

An operand may name any dwords, from any registers, so taking a value apart or putting one together needs no
instruction. A later pass copies those operands that the hardware could not read as they are.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import NamedTuple, TypeAlias

from tdgen.base.source import Span


class Bank(StrEnum):
    SCALAR = "s"
    VECTOR = "v"


@dataclass(eq=False, slots=True)
class Register:
    """A run of dwords that is written once."""

    bank: Bank
    width: int
    uniform: bool = False
    """All lanes of the wave hold the same value."""
    first: int | None = None
    """Its first hardware register, once the allocator or the calling convention has chosen it."""
    _parts: tuple[Part, ...] = field(default=(), init=False, repr=False)

    @property
    def parts(self) -> tuple[Part, ...]:
        if len(self._parts) != self.width:
            self._parts = tuple([Part(self, index) for index in range(self.width)])
        return self._parts


class Part(NamedTuple):
    """One dword of a register."""

    register: Register
    offset: int

    @property
    def place(self) -> Place:
        if self.register.first is None:
            raise ValueError("the register is not allocated yet")
        return self.register.bank, self.register.first + self.offset


Place: TypeAlias = tuple[Bank, int]
Dword: TypeAlias = Part | int | None
"""Part of a register, a constant, or None for a value that does not matter."""
Dwords: TypeAlias = tuple[Dword, ...]
Operand: TypeAlias = Dwords | int | str
"""Dwords, a modifier or another field, or the name of a special register or a label."""


class Slot(NamedTuple):
    """What a register operand takes."""

    banks: tuple[Bank, ...]
    width: int
    inline_constants: bool = False
    literals: bool = False


class Unit(Flag):
    """The part of the hardware that runs an instruction."""

    NONE = 0
    SALU = auto()
    VALU = auto()
    SMEM = auto()
    DS = auto()
    BUFFER = auto()
    IMAGE = auto()
    FLAT = auto()
    VMEM = BUFFER | IMAGE | FLAT


@dataclass(frozen=True, slots=True)
class Form:
    """What the passes ask of an instruction's row in the tables."""

    name: str
    unit: Unit = Unit.NONE
    outputs: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    slots: Mapping[str, Slot] = field(default_factory=dict)
    ties: Mapping[str, str] = field(default_factory=dict)
    """For an input that is overwritten, the output that lands in its register."""
    defaults: Mapping[str, int] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    may_load: bool = False
    may_store: bool = False
    has_side_effects: bool = False


COPY = Form("COPY", outputs=("to",), inputs=("from",))
"""Gathers any dwords into a register, all at once. The allocator adds an output, `spare`, to exchange them through."""
LABEL = Form("LABEL", inputs=("name",), has_side_effects=True)
RETURN = Form("RETURN", inputs=tuple(bank.name.lower() for bank in (Bank.VECTOR, Bank.SCALAR)), has_side_effects=True)
"""The last instruction. It keeps the function's results alive."""
PRESET = "preset"
"""An extra input, tied to the first output: what that holds wherever the instruction does not write it."""


@dataclass(eq=False, slots=True)
class Instruction:
    form: Form
    outputs: dict[str, Operand]
    inputs: dict[str, Operand]
    span: Span
    ordered: bool = False
    """No other memory access may be under way while this one is."""

    @property
    def ties(self) -> Mapping[str, str]:
        return {PRESET: self.form.outputs[0]} if PRESET in self.inputs else self.form.ties

    @property
    def result(self) -> Dwords:
        return self.dwords(self.form.outputs[0])

    def dwords(self, name: str) -> Dwords:
        """A register operand. One that the instruction lacks is empty."""
        operand = self.inputs.get(name) or self.outputs.get(name)
        return operand if isinstance(operand, tuple) else ()

    def number(self, name: str) -> int:
        """The value of a modifier or another field. One that the instruction lacks is 0."""
        value = self.inputs.get(name)
        return value if isinstance(value, int) else 0

    def reads(self) -> list[Part]:
        return _parts(self.inputs)

    def writes(self) -> list[Part]:
        return _parts(self.outputs)

    def register_inputs(self) -> Iterator[tuple[str, Dwords]]:
        return ((name, operand) for name, operand in self.inputs.items() if isinstance(operand, tuple))

    def rename(self, replacements: Mapping[Part, Dword]) -> None:
        for name, dwords in self.register_inputs():
            self.inputs[name] = tuple([replacements.get(d, d) if isinstance(d, Part) else d for d in dwords])


class Promise(Flag):
    """What the passes so far have established, and the verifier holds them to."""

    NONE = 0
    FLAGS_ZEROED = auto()
    OPERANDS_LEGAL = auto()
    ALLOCATED = auto()


@dataclass(eq=False, slots=True)
class MachineFunction:
    name: str
    number: int
    """Its place in the file, which keeps its labels apart from those of other functions."""
    convention: str
    live_in: list[Register]
    instructions: list[Instruction]
    reserved: list[Register] = field(default_factory=list)
    """Hardware registers that the allocator leaves alone."""
    promises: Promise = Promise.NONE


def _parts(operands: Mapping[str, Operand]) -> list[Part]:
    return [d for operand in operands.values() if isinstance(operand, tuple) for d in operand if isinstance(d, Part)]


def whole_register(dwords: Dwords) -> Register | None:
    """The register of which these are all the dwords, in order."""
    first = dwords[0] if dwords else None
    return first.register if isinstance(first, Part) and first.register.parts == dwords else None


def copy(register: Register, dwords: Dwords, span: Span) -> Instruction:
    return Instruction(COPY, {"to": register.parts}, {"from": dwords}, span)


def build(form: Form, span: Span, *operands: Operand) -> Instruction:
    """An instruction from its outputs and then its inputs. Modifiers may be left out at the end."""
    count = len(form.outputs)
    inputs = dict(zip(form.inputs, operands[count:], strict=False))
    inputs.update((name, form.defaults[name]) for name in form.inputs[len(inputs) :])
    return Instruction(form, dict(zip(form.outputs, operands, strict=False)), inputs, span)
