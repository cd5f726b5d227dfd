"""Which register of a class each value of a field stands for."""

from __future__ import annotations

from collections.abc import Sequence

from ..rows.encodings import DecodeError
from ..rows.registers import Register


class RegisterField:
    """`bits` has the members that the field can hold, and `problems` says of each other one why it cannot.

    A field may be narrower than the registers' numbers, as when three bits choose among r8 to r15. Where that makes
    two numbers alike, the one that fits whole has the field's value, or else the first. Of two with one number, the
    second must be another name for the first. A number that was never set counts only if no other member has it,
    and neither does that of a placeholder.
    """

    def __init__(self, members: Sequence[Register], mask: int, fixed_mask: int = 0, fixed: int = 0) -> None:
        self.bits: dict[str, int] = {}
        self.problems: dict[str, str] = {}
        self._names: dict[int, str] = {}
        self._unclear: dict[int, str] = {}
        rivals: dict[int, list[Register]] = {}
        for register in members:
            if register.encoding & fixed_mask == fixed:
                rivals.setdefault(register.encoding & mask, []).append(register)
            else:
                self.problems[register.name] = f"has no room for the number of {register.name}"
        for bits, alike in rivals.items():
            self._settle(
                bits, sorted(alike, key=lambda row: (not row.has_encoding, row.encoding != bits, _is_placeholder(row)))
            )

    def _settle(self, bits: int, alike: list[Register]) -> None:
        first = alike[0]
        if first.has_encoding or all(_same(first, other) for other in alike):
            self._names[bits] = first.name
        else:
            self._unclear[bits] = f"neither {first.name} nor {alike[-1].name} has a HWEncoding to tell them apart"
        for register in alike:
            if bits in self._names and register.encoding == first.encoding and _same(first, register):
                self.bits[register.name] = bits
            elif not register.has_encoding:
                self.problems[register.name] = f"cannot be {register.name}, whose HWEncoding is not set"
            elif register.encoding == first.encoding:
                self.problems[register.name] = (
                    f"cannot be {register.name}, which has the HWEncoding of {first.name} and is not among its Aliases"
                )
            else:
                self.problems[register.name] = f"has no room for the number of {register.name}"

    def register(self, bits: int) -> str | None:
        if self._unclear and bits in self._unclear:
            raise DecodeError(self._unclear[bits])
        return self._names.get(bits)


def _is_placeholder(register: Register) -> bool:
    """Whether its name is a description that no assembler could read, such as "frame pointer"."""
    return " " in register.asm_name.strip()


def _same(first: Register, second: Register) -> bool:
    """Whether the definitions say that the two are one register."""
    spellings = {first.asm_name, *first.alt_names} & {second.asm_name, *second.alt_names}
    return first is second or first.name in second.aliases or second.name in first.aliases or any(spellings)
