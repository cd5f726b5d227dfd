"""The assembler and disassembler for GCN and RDNA, driven by a generated package.

    text ─ words ─▶ matching ─▶ a form and its values ─▶ checks ─▶ bytes
                                       │  ▲
                            text ◀─────┘  └───── decoding ◀─ bytes

A *form* is one instruction on one GPU. A *notation* parses and prints one kind of operand.
"""

from tdgen.backend.assembler.assembling import assemble
from tdgen.backend.assembler.codec import GpuCodec
from tdgen.backend.assembler.disassembling import disassemble, disassemble_text
from tdgen.backend.assembler.instruction_set import InstructionSet
from tdgen.backend.assembler.listing import MAX_INPUT_SIZE, ListedInstruction, Listing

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
