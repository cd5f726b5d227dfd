"""The runtime's codec for one GPU, with the assembler's printer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

from tdgen.backend.assembler.gpu import own_package
from tdgen.backend.assembler.instruction_set import InstructionSet
from tdgen.runtime import Codec, EncodeError


class GpuCodec(Codec):
    """A `Codec` for a GPU such as "gfx900" that needs no hooks, and whose `format` prints as `tdgen asm` does.

    Print hooks alone could not do that: mnemonics, and which modifiers exist, vary with the GPU.
    """

    def __init__(self, gpu: str, *, features: Iterable[str] = (), package: ModuleType | None = None) -> None:
        package = package or own_package()
        self._instruction_set = InstructionSet(package, gpu, features)
        super().__init__(package, self._instruction_set.features)

    def format(self, name: str, operands: Mapping[str, Any] | None = None) -> str:
        instruction = self._instruction(name)
        for operand in operands or {}:
            if instruction.operand(operand) is None:
                raise EncodeError(f"{name} has no operand '{operand}'", operand)
        return self._instruction_set.format(name, operands or {})
