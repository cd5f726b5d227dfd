"""`tdgen asm` and `tdgen disasm`. The bytes are llvm-mc 22's."""

import io
import shutil
from pathlib import Path

import pytest
from tdgen.generated import gcn

from tdgen.cli.main import main

END = bytes.fromhex("000081bf")
LISTED = f"\t{'s_endpgm':39} ; encoding: [0x00,0x00,0x81,0xbf]\n".encode()


@pytest.fixture
def tdgen(monkeypatch, capsysbinary, tmp_path):
    """`tdgen(command line, standard input)` gives the status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(command, given=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given)))
        status = main([*command.split(), "--mcpu", "gfx900"])
        output, messages = capsysbinary.readouterr()
        return status, output, messages.decode()

    return run


def test_text_both_ways(tdgen):
    assert tdgen("asm", b"s_endpgm") == (0, LISTED, "")
    assert tdgen("disasm", b"0x00,0x00,0x81,0xbf") == (0, LISTED, "")


def test_raw_bytes_both_ways_through_a_file(tdgen):
    assert tdgen("asm --binary -o a.bin", b"s_endpgm") == (0, b"", "")
    assert Path("a.bin").read_bytes() == END
    assert tdgen("disasm --binary a.bin") == (0, LISTED, "")


def test_the_run_goes_on_after_a_bad_line(tdgen):
    status, output, messages = tdgen("asm", b"s_nop v0\ns_endpgm")
    assert (status, output) == (1, LISTED)
    assert messages.startswith("<stdin>:1:7: error: expected a number")


@pytest.mark.parametrize("options", ["--binary", "--binary -o old", "-o old"])
def test_a_bad_line_gives_no_raw_bytes_and_spares_the_output_file(tdgen, options):
    Path("old").write_bytes(b"old")
    assert tdgen(f"asm {options}", b"s_endpgm\nbogus")[:2] == (1, b"")
    assert Path("old").read_bytes() == b"old"


@pytest.mark.slow
def test_other_tables(tdgen):
    shutil.copytree(Path(gcn.__file__).parent, "tables/gcn", ignore=shutil.ignore_patterns("instructions.*.pyc"))
    rows = Path("tables/gcn/instructions.py")
    rows.write_text(rows.read_text().replace('"s_endpgm"', '"s_farewell"'))
    assert tdgen("asm --tables tables --binary", b"s_farewell") == (0, END, "")


@pytest.mark.parametrize(
    ("command", "given", "message"),
    [
        ("asm missing.s", b"", "cannot read 'missing.s'"),
        ("asm -o no/folder", b"", "cannot write 'no/folder'"),
        ("asm --tables .", b"", "'.' has no generated package"),
        ("asm --mattr=+nothing", b"", "unknown feature 'nothing'"),
        ("asm --max-input-size 3", b"s_endpgm", "<stdin>: more than 3 bytes read"),
        ("disasm", END, "for raw bytes, add --binary"),
    ],
)
def test_bad_use(tdgen, command, given, message):
    status, output, messages = tdgen(command, given)
    assert (status, output) == (1, b"")
    assert message in messages
