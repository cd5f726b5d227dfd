"""`tdgen asm` and `tdgen disasm` for a target that is no GPU. The bytes follow from the starter's formats."""

import io
import json
import struct
from pathlib import Path

import pytest

from tdgen.cli.main import main

CODE = bytes.fromhex("4012 3fc2")  # again: mov r1, r1; bne r1, r0, again


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects") / "mycpu"
    assert main(["init", str(folder)]) == 0
    assert main(["--config", str(folder / "pyproject.toml")]) == 0
    return folder


@pytest.fixture
def tdgen(project, monkeypatch, capsysbinary):
    """`tdgen(command line, standard input)` gives the status, the lines of standard output, and standard error."""
    monkeypatch.chdir(project)

    def run(command, given=b""):
        capsysbinary.readouterr()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given)))
        status = main(command.split())
        output, messages = capsysbinary.readouterr()
        return status, [" ".join(line.split()) for line in output.decode().splitlines() if line], messages.decode()

    return run


def elf(code, address, symbol=b"again"):
    """A 32-bit little-endian executable, as the ELF specification lays it out, with one symbol at its start."""
    names = b"\0.text\0.symtab\0.strtab\0" + symbol + b"\0"
    symbols = bytes(16) + struct.pack("<IIIBBH", names.index(symbol), address, 0, 0x12, 0, 1)
    starts = [52, 52 + len(code), 52 + len(code) + len(symbols)]
    sections = [
        (0,) * 10,
        (1, 1, 6, address, starts[0], len(code), 0, 0, 2, 0),
        (7, 2, 0, 0, starts[1], len(symbols), 3, 1, 4, 16),
        (15, 3, 0, 0, starts[2], len(names), 0, 0, 1, 0),
    ]
    header = struct.pack(
        "<7s9xHHIIIIIHHHHHH", b"\x7fELF\1\1\1", 2, 0, 1, 0, 0, starts[2] + len(names), 0, 52, 0, 0, 40, 4, 3
    )
    return header + code + symbols + names + b"".join(struct.pack("<10I", *each) for each in sections)


def test_json_has_each_good_line(tdgen):
    status, lines, messages = tdgen("asm --json", b"bad\nmov r1, r1")
    assert (status, messages.splitlines()[0]) == (1, "<stdin>:1:1: error: unknown instruction 'bad'")
    assert json.loads(*lines) == {"line": 2, "text": "mov r1, r1", "bytes": "4012", "address": 0, "name": "ADDI"}


def test_a_listing_on_standard_output(tdgen):
    assert tdgen("asm --listing -", b"mov r1, r1")[:2] == (0, ["1 00000000 40 12 mov r1, r1"])


def test_an_elf_file_is_printed_with_its_symbols(tdgen):
    assert tdgen("disasm", elf(CODE + b"\xff\x9f", 0x400))[:2] == (
        0,
        [
            "Disassembly of section .text:",
            "0000000000000400 <again>:",
            "400: 40 12 mov r1, r1",
            "402: 3f c2 bne r1, r0, 0x400 <again>",
            "404: ff 9f <unknown>",
        ],
    )


def test_what_is_marked_as_data_is_not_decoded(tdgen):
    assert tdgen("disasm", elf(CODE, 0, b"$d"))[1][-1] == "0: 40 12 3f c2 .byte 0x40, 0x12, 0x3f, 0xc2"


@pytest.mark.slow
def test_a_damaged_elf_file_gives_no_traceback(tdgen):
    whole = elf(CODE, 0)
    damaged = [whole[:size] for size in range(4, len(whole), 23)]
    damaged += [whole[:at] + b"\xff" + whole[at + 1 :] for at in range(4, len(whole), 3)]
    assert {tdgen("disasm", data)[0] for data in damaged} == {0, 1}


def test_intel_hex_both_ways(tdgen):
    records = tdgen("asm --hex --origin 0x10000", b"again: mov r1, r1\nbne r1, r0, again")[1]
    expected = ["10000: 40 12 addi r1, r1, 0", "10002: 3f c2 bne r1, r0, 0x10000"]
    assert tdgen("disasm --no-aliases", "\r\n".join(records).encode())[1] == expected


@pytest.mark.parametrize(
    ("command", "given", "message"),
    [
        ("disasm", b":0100000003FD", "wrong length or checksum"),
        ("disasm", b":0100000003FC", "no end record"),
        ("disasm --hex", b"401", "pairs of hex digits"),
        ("disasm", b"\xff\xfe", "add --binary"),
        ("disasm --section .txt", elf(CODE, 0), "did you mean '.text'"),
        ("disasm --binary --no-addresses", b"\x40", "cut short"),
        ("asm --mattr=+fast", b"", "unknown feature 'fast'"),
        ("asm --limit program-size=50", b".zero 51", "--limit program-size=N"),
        ("asm programs/sum.s -o programs/sum.s", b"", "sum.s"),
        ("asm programs/sum.s --listing programs/sum.s", b"", "sum.s"),
    ],
)
def test_bad_use(tdgen, command, given, message):
    before = Path("programs/sum.s").read_text()
    status, _, messages = tdgen(command, given)
    assert (status, message in messages, Path("programs/sum.s").read_text()) == (1, True, before)


def test_a_gpu_is_still_tdgens_own_inside_a_project(tdgen):
    assert tdgen("asm --mcpu gfx900", b"s_endpgm")[1] == ["s_endpgm ; encoding: [0x00,0x00,0x81,0xbf]"]
