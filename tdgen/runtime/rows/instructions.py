"""The rows of a generated `instructions` module."""

from __future__ import annotations

from typing import NamedTuple


class OperandType(NamedTuple):
    """`kind` is the definition's `OperandType` label. `printer`, `parser`, `encoder` and `decoder` name hooks.

    `defaults` has a number or a register's name for each part, or None where the default is neither.
    A `pointer` is a register of a class that the definitions do not name, as `ptr_rc` is.
    """

    name: str
    register_class: str | None = None
    value_type: str | None = None
    kind: str | None = None
    signed: bool = False
    optional: bool = False
    defaults: tuple[int | str | None, ...] = ()
    printer: str | None = None
    parser: str | None = None
    encoder: str | None = None
    decoder: str | None = None
    pointer: bool = False


class Operand(NamedTuple):
    """`type` is a key of `OPERAND_TYPES`. `tied_to` is set on an input, and names the output in its register."""

    name: str
    type: str
    is_def: bool = False
    parts: tuple[Operand, ...] = ()
    tied_to: str | None = None
    early_clobber: bool = False


class Instruction(NamedTuple):
    """`operands` are the outputs and then the inputs. `flags` names the generic bits that are set.

    An effect is None only in a package without selection, where the definition leaves it to the patterns.
    """

    name: str
    operands: tuple[Operand, ...]
    asm: str = ""
    size: int = 0
    may_load: bool | None = False
    may_store: bool | None = False
    has_side_effects: bool | None = False
    flags: tuple[str, ...] = ()
    ts_flags: int = 0
    uses: tuple[str, ...] = ()
    defs: tuple[str, ...] = ()
    predicates: tuple[str, ...] = ()

    @property
    def outs(self) -> tuple[Operand, ...]:
        return tuple([operand for operand in self.operands if operand.is_def])

    @property
    def ins(self) -> tuple[Operand, ...]:
        return tuple([operand for operand in self.operands if not operand.is_def])

    @property
    def flat_operands(self) -> tuple[Operand, ...]:
        """The operands, with its parts in place of each that has some."""
        return tuple([part for operand in self.operands for part in operand.parts or (operand,)])

    @property
    def num_operands(self) -> int:
        return len(self.flat_operands)

    @property
    def num_defs(self) -> int:
        return sum(operand.is_def for operand in self.flat_operands)

    def operand(self, name: str) -> Operand | None:
        """The operand or part of that name, if there is one."""
        for operand in self.operands:
            for candidate in (operand, *operand.parts):
                if candidate.name == name:
                    return candidate
        return None
