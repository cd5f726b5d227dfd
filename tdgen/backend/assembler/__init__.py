"""The assembler and disassembler for GPUs: the general ones of the runtime, with kinds of operand of their own.

A *notation* is such a kind: it reads and prints one word. A *form* is one instruction on one GPU.
"""

from tdgen.backend.assembler.codec import GpuCodec
from tdgen.backend.assembler.instruction_set import InstructionSet
from tdgen.backend.assembler.listing import (
    MAX_INPUT_SIZE,
    ListedInstruction,
    Listing,
    assemble,
    disassemble,
    disassemble_text,
)

__all__ = [
    "MAX_INPUT_SIZE",
    "GpuCodec",
    "InstructionSet",
    "ListedInstruction",
    "Listing",
    "assemble",
    "disassemble",
    "disassemble_text",
]
