"""The AMD GPU back end: what the generated tables are for."""

from tdgen.backend.assembler import GpuCodec, ListedInstruction, Listing, assemble, disassemble, disassemble_text
from tdgen.backend.compiler import Compilation, compile_ir

__all__ = [
    "Compilation",
    "GpuCodec",
    "ListedInstruction",
    "Listing",
    "assemble",
    "compile_ir",
    "disassemble",
    "disassemble_text",
]
