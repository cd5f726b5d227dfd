"""Prints the listing that `tdgen disasm` does, with Capstone's quickest interface. benchmarks/libc.py times it."""

from __future__ import annotations

import sys
from bisect import bisect_right
from importlib import import_module
from typing import Any

# The mnemonics, by how they begin, whose last operand is where they lead.
_BRANCHES = {
    "riscv64": ("beq", "bne", "blt", "bge", "bgt", "ble", "j", "c.j", "c.beqz", "c.bnez"),
    "aarch64": ("b", "cbz", "cbnz", "tbz", "tbnz", "adr"),
}
_NOT_BRANCHES = ("jr", "jalr", "c.jr", "c.jalr", "br", "blr", "bf", "bi", "bs", "bt")
_EXECUTABLE = 4


def main(triple: str, path: str) -> None:
    capstone: Any = import_module("capstone")
    elffile: Any = import_module("elftools.elf.elffile")
    is_riscv = triple == "riscv64"
    riscv = capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV64 | capstone.CS_MODE_RISCVC
    engine = capstone.Cs(*(riscv if is_riscv else (capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)))
    engine.skipdata = True
    with open(path, "rb") as stream:
        file = elffile.ELFFile(stream)
        table = file.get_section_by_name(".dynsym").iter_symbols()
        symbols = {each["st_value"]: each.name for each in table if isinstance(each["st_shndx"], int)}
        code = [
            (each.name, each["sh_addr"], each.data()) for each in file.iter_sections() if each["sh_flags"] & _EXECUTABLE
        ]
    symbols = {address: name for name, address, _ in code} | symbols
    starts, branches = sorted(symbols), _BRANCHES[triple]
    for name, origin, data in code:
        lines = [f"Disassembly of section {name}:\n"]
        for address, size, mnemonic, operands in engine.disasm_lite(data, origin):
            if address in symbols:
                lines.append(f"\n{address:016x} <{symbols[address]}>:\n")
            if mnemonic.startswith(branches) and not mnemonic.startswith(_NOT_BRANCHES):
                before, _, last = operands.rpartition(" ")
                target = int(last.lstrip("#"), 0) + address * is_riscv
                start = starts[bisect_right(starts, target) - 1]
                operands = f"{before} {target:#x} <{symbols[start]}+{target - start:#x}>"
            shown = data[address - origin : address - origin + size].hex(" ")
            lines.append(f"{address:8x}: {shown:<12}\t{mnemonic}\t{operands}\n")
        sys.stdout.write("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
