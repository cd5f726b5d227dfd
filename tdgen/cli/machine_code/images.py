"""Code with its addresses and symbols, from an ELF file, Intel HEX or plain hex digits."""

from __future__ import annotations

import io
import re
import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.source import SourceFile, Span

ELF_MAGIC = b"\x7fELF"
_EXECUTABLE = 4
_NO_PLACES = (3, 4, 6)  # the types of symbol for a section, a file and thread-local data
_SPECIAL_SECTIONS = 0xFF00
_LONGEST_NAME = 4096
_RECORD = re.compile(r":((?:[0-9a-fA-F]{2}){5,})")
_DIGITS = re.compile(r"(?:0[xX])?((?:[0-9a-fA-F]{2})+)")
_WORD = re.compile(r"[#;].*+|[^\s,#;]++")


class Section(NamedTuple):
    """`symbols` has the name to show for each address. `marks` say where data begins, and where code does again."""

    name: str
    address: int
    data: bytes
    symbols: dict[int, str]
    marks: Sequence[tuple[int, bool]] = ()


def read_elf(name: str, data: bytes) -> tuple[list[Section], str]:
    """The sections that hold code, and the file's byte order."""
    from elftools.common.exceptions import ELFError
    from elftools.construct import ConstructError
    from elftools.elf.elffile import ELFFile

    try:
        file = ELFFile(io.BytesIO(data))
        return list(_code_sections(file, data)), "little" if file.little_endian else "big"
    # A damaged file reaches the library's own arithmetic and assertions.
    except (
        ELFError,
        ConstructError,
        struct.error,
        ValueError,
        OverflowError,
        AssertionError,
        AttributeError,
        TypeError,
    ) as failure:
        raise TdgenError([error(f"{name} is not a valid ELF file: {failure}", None)]) from None


def _code_sections(file: Any, data: bytes) -> Iterator[Section]:
    sections = list(file.iter_sections())
    tables = {each["sh_type"]: each for each in sections if each["sh_type"] in ("SHT_SYMTAB", "SHT_DYNSYM")}
    table = tables.get("SHT_SYMTAB") or tables.get("SHT_DYNSYM")
    # In an object file each section counts its addresses from 0, and so has symbols of its own.
    is_object = file["e_type"] == "ET_REL"
    symbols: dict[int | None, dict[int, str]] = {}
    marks: dict[int, list[tuple[int, bool]]] = {}
    for _, label, place, address in sorted(_symbols(file, table, data)) if table else ():
        if label.startswith(("$d", "$x")):
            marks.setdefault(place, []).append((address, label[1] == "d"))
        elif not label.startswith(("$", ".L")):
            symbols.setdefault(place if is_object else None, {})[address] = label
    for place, section in enumerate(sections):
        if section["sh_flags"] & _EXECUTABLE and section["sh_type"] == "SHT_PROGBITS" and section["sh_size"]:
            start, size, address = section["sh_offset"], section["sh_size"], section["sh_addr"]
            if start + size > len(data):
                raise ValueError(f"the section {_printable(section.name)} reaches past the end")
            own = symbols.setdefault(place if is_object else None, {})
            own.setdefault(address, _printable(section.name))
            yield Section(_printable(section.name), address, data[start : start + size], own, marks.get(place, ()))


def _symbols(file: Any, table: Any, data: bytes) -> Iterator[tuple[bool, str, int, int]]:
    """Sorted, the one to show for an address comes last. The library is too slow for thousands."""
    is_wide = file.elfclass == 64
    layout = struct.Struct(("<" if file.little_endian else ">") + ("IBxHQ8x" if is_wide else "II4xBxH"))
    rows, names = (data[each["sh_offset"] :][: each["sh_size"]] for each in (table, table.stringtable))
    for row in layout.iter_unpack(rows):
        start, info, place, address = row if is_wide else (row[0], row[2], row[3], row[1])
        name = names[start : start + _LONGEST_NAME].partition(b"\0")[0]
        if name and info & 15 not in _NO_PLACES and 0 < place < _SPECIAL_SECTIONS:
            yield bool(info & 15), _printable(name.decode(errors="replace")), place, address


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)


def read_hex(file: SourceFile, origin: int) -> list[Section]:
    """Intel HEX if it begins with a colon, and otherwise pairs of digits, in the order of the bytes."""
    if file.text.lstrip().startswith(":"):
        return _intel_hex(file)
    data = bytearray()
    for word in _WORD.finditer(file.text):
        if word[0][0] not in "#;":
            if not (digits := _DIGITS.fullmatch(word[0])):
                raise TdgenError([error("expected pairs of hex digits", Span(file, *word.span()))])
            data += bytes.fromhex(digits[1])
    return [Section("", origin, bytes(data), {})]


def _intel_hex(file: SourceFile) -> list[Section]:
    runs: list[tuple[int, bytearray]] = []
    base = 0
    for word in re.finditer(r"\S+", file.text):
        found = _RECORD.fullmatch(word[0])
        record = bytes.fromhex(found[1]) if found else b""
        if not record or len(record) != record[0] + 5 or sum(record) % 256:
            problem = "has a wrong length or checksum" if record else "is no record of Intel HEX"
            raise TdgenError([error(f"this {problem}", Span(file, *word.span()))])
        address, kind, body = base + int.from_bytes(record[1:3], "big"), record[3], record[4:-1]
        if kind == 1:
            break
        if kind in (2, 4):
            base = int.from_bytes(body[:2], "big") << (4 if kind == 2 else 16)
        elif kind == 0 and runs and runs[-1][0] + len(runs[-1][1]) == address:
            runs[-1][1].extend(body)
        elif kind == 0:
            runs.append((address, bytearray(body)))
    else:
        raise TdgenError([error(f"{file.name} is cut short: it has no end record", None)])
    return [Section("", address, bytes(data), {}) for address, data in runs]
