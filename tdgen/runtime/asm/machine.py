"""The assembler and the disassembler as a program uses them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..codec.codec import Decoded
from ..rows.encodings import DecodeError, EncodeError
from ..wording import hint
from .assembling import Assembler
from .disassembling import Disassembler, Dumper
from .expressions import AsmError
from .forms import Encoded
from .instruction_set import InstructionSet
from .program import MAX_ERRORS, MAX_SIZE, AssemblyError, Program

_MORE = 16  # A form may read bytes after its encoding, such as a literal.


class Machine(InstructionSet):
    """The assembler and disassembler of a generated package.

    `features` and `processor` are a `Codec`'s. `variant` is the name or number of a syntax variant. Without `aliases`,
    each instruction is printed in its own form. `hooks` take the place of declarations.
    """

    def assemble(
        self,
        text: str,
        *,
        origin: int = 0,
        keep_going: bool = False,
        max_size: int = MAX_SIZE,
        max_errors: int = MAX_ERRORS,
    ) -> Program:
        """Raises an `AssemblyError` with every bad line, unless `keep_going`: then they are the `problems`."""
        return _checked(Assembler(self, text, origin, max_size, max_errors).run(), keep_going)

    def disassemble(
        self,
        data: bytes | bytearray | memoryview,
        *,
        origin: int = 0,
        keep_going: bool = False,
        max_size: int = MAX_SIZE,
        max_errors: int = MAX_ERRORS,
    ) -> Program:
        """Its statements can be assembled again. Errors are as in `assemble`."""
        return _checked(Disassembler(self, origin, max_size, max_errors).of_bytes(bytes(data)), keep_going)

    def disassemble_text(
        self,
        text: str,
        *,
        origin: int = 0,
        keep_going: bool = False,
        max_size: int = MAX_SIZE,
        max_errors: int = MAX_ERRORS,
    ) -> Program:
        """Of bytes written as numbers, such as `0x13,0x05,0x00,0x00`. No instruction crosses a bracket."""
        return _checked(Disassembler(self, origin, max_size, max_errors).of_text(text), keep_going)

    def dump(
        self, data: bytes | bytearray | memoryview, *, origin: int = 0, symbols: Mapping[str, int] | None = None
    ) -> str:
        """A listing like objdump's, with addresses, symbols and the targets of branches."""
        dumper = Dumper(self)
        dumper.name_addresses({address: name for name, address in reversed(list((symbols or {}).items()))})
        return "".join(dumper.dump(bytes(data), origin)).removeprefix("\n")

    def decode(self, data: bytes | bytearray | memoryview, offset: int = 0) -> Decoded:
        """The instruction at `offset`. Its operands are as declared: a branch's is its distance in bytes."""
        if offset < 0:
            raise DecodeError(f"the offset {offset} is negative", offset)
        window = bytes(data[offset : offset + self.longest + _MORE])
        try:
            form, values, printed = self.find(window, 0)
        except DecodeError as failure:
            message = f"the bytes at offset {offset} ({window[:8].hex(' ')}) {failure}"
            raise DecodeError(message, offset, failure.truncated) from None
        return Decoded(form.name, values, len(printed.data))

    def encode(self, name: str, operands: Mapping[str, Any] | None = None) -> bytes:
        """The bytes that `decode` would give these for. Raises an `EncodeError`."""
        return self.stored(self._encoded(name, operands or {}))

    def format(self, name: str, operands: Mapping[str, Any] | None = None) -> str:
        """The text of an instruction, from what `decode` gives. Raises an `EncodeError`."""
        printed = self.printed(*self._encoded(name, operands or {}))
        if printed is None:
            raise EncodeError(f"{name} cannot be written with these operands")
        return printed.text

    def _encoded(self, name: str, operands: Mapping[str, Any]) -> Encoded:
        instructions = self.package.instructions.INSTRUCTIONS
        if name not in instructions:
            raise EncodeError(f"there is no instruction '{name}'{hint(name, instructions)}")
        form = self._encodable(name)
        if form is None or form.problem:
            raise EncodeError(f"{name} {form.problem if form else 'has no encoding'}")
        for operand in operands.keys() - form.kinds.keys():
            raise EncodeError(f"{name} has no operand '{operand}'{hint(operand, form.kinds)}", operand)
        for operand in form.needed(operands):
            raise EncodeError(f"{name} needs the operand '{operand}'", operand)
        try:
            return form.assemble(dict(operands))[0]
        except AsmError as failure:
            place = f"'{failure.operand}' of {name}" if failure.operand else name
            raise EncodeError(f"in {place}: {failure}", failure.operand) from None


def _checked(program: Program, keep_going: bool) -> Program:
    if program.problems and not keep_going:
        raise AssemblyError(program.problems, program.source)
    return program
