"""The AMD GPU back end: what the generated tables are for."""

from tdgen.backend.assembler import ListedInstruction, Listing, assemble, disassemble, disassemble_text

__all__ = ["ListedInstruction", "Listing", "assemble", "disassemble", "disassemble_text"]
