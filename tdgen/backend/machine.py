"""The machine IR: a list of instructions whose register operands are tuples of dwords.

An operand may name any dwords, from any registers, so taking a value apart or putting one together needs no
instruction. A later pass copies those operands that the hardware could not read as they are.

Labels and branches divide the list into blocks. A phi is a register that each predecessor copies into before it leaves.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import NamedTuple, TypeAlias

from tdgen.backend.interface import Interface
from tdgen.base.source import Span


class Bank(StrEnum):
    SCALAR = "s"
    VECTOR = "v"


@dataclass(eq=False, slots=True)
class Register:
    """A run of dwords. Each is written in one place, but for a phi's and the masks of waiting lanes."""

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


@dataclass(eq=False, slots=True)
class Label:
    name: str = "label"
    """It is numbered once it is known to be needed."""

    def __str__(self) -> str:
        return self.name


Place: TypeAlias = tuple[Bank, int]
Dword: TypeAlias = Part | int | None
"""Part of a register, a constant, or None for a value that does not matter."""
Dwords: TypeAlias = tuple[Dword, ...]
Operand: TypeAlias = Dwords | int | str | Label
"""Dwords, a modifier or another field, the name of a special register, or a label."""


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
    EXPORT = auto()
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
    uses: tuple[str, ...] = ()
    """The special registers that it reads without naming them."""
    defs: tuple[str, ...] = ()


COPY = Form("COPY", outputs=("to",), inputs=("from",))
"""Moves any dwords, all at once. The allocator adds an output, `spare`, to exchange them through."""
PHI = Form("PHI", outputs=("value",))
"""Marks where the registers that a block's predecessors have copied into begin to be read."""
FENCE = Form("FENCE", has_side_effects=True)
"""No memory access may be under way here."""
LIVE_PIXELS = Form("LIVE_PIXELS", outputs=("mask",))
"""The lanes that are pixels of the primitive, and not only there for their neighbours' derivatives."""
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
    anywhere: bool = False
    """Its address may lie in local memory as well as in global."""
    whole_quads: bool = False
    """The shader wants its result in the helper pixels too."""
    steers: bool = False
    """It is a label or a branch, or keeps track of which lanes go where."""

    @property
    def label(self) -> Label:
        """That of a `LABEL` or a branch."""
        return next(operand for operand in self.inputs.values() if isinstance(operand, Label))

    @property
    def destination(self) -> Label | None:
        """Where a branch goes."""
        return self.label if "isBranch" in self.form.flags else None

    @property
    def ends_path(self) -> bool:
        """Whether the next instruction is never reached from this one."""
        return "isBarrier" in self.form.flags

    @property
    def special_writes(self) -> list[str]:
        return [*self.form.defs, *(operand for operand in self.outputs.values() if isinstance(operand, str))]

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

    def rename(self, replacements: Mapping[Part, Dword], *, outputs_too: bool = False) -> None:
        for operands in (self.inputs, self.outputs)[: 1 + outputs_too]:
            for name, dwords in operands.items():
                if isinstance(dwords, tuple):
                    operands[name] = tuple([replacements.get(d, d) if isinstance(d, Part) else d for d in dwords])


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
    interface: Interface
    reserved: list[Register] = field(default_factory=list)
    """Hardware registers that the allocator leaves alone."""
    promises: Promise = Promise.NONE


def _parts(operands: Mapping[str, Operand]) -> list[Part]:
    return [d for operand in operands.values() if isinstance(operand, tuple) for d in operand if isinstance(d, Part)]


def whole_register(dwords: Dwords) -> Register | None:
    """The register of which these are all the dwords, in order."""
    first = dwords[0] if dwords else None
    return first.register if isinstance(first, Part) and first.register.parts == dwords else None


def is_vector(dword: Dword) -> bool:
    return isinstance(dword, Part) and dword.register.bank is Bank.VECTOR


def constant_bits(dwords: Dwords) -> int | None:
    """The number that these dwords spell, if all are constants."""
    numbers = [dword << 32 * index for index, dword in enumerate(dwords) if isinstance(dword, int)]
    return sum(numbers) if len(numbers) == len(dwords) else None


def copy(register: Register, dwords: Dwords, span: Span) -> Instruction:
    return Instruction(COPY, {"to": register.parts}, {"from": dwords}, span)


def build(form: Form, span: Span, *operands: Operand) -> Instruction:
    """An instruction from its outputs and then its inputs. Modifiers may be left out at the end."""
    count = len(form.outputs)
    inputs = dict(zip(form.inputs, operands[count:], strict=False))
    inputs.update((name, form.defaults[name]) for name in form.inputs[len(inputs) :])
    return Instruction(form, dict(zip(form.outputs, operands, strict=False)), inputs, span)
