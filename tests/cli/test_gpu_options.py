"""The output file of asm, disasm and compile."""

import pytest

from tdgen.cli.main import main

INPUTS = {
    "asm": "s_endpgm\n",
    "disasm": "0x00,0x00,0x81,0xbf\n",
    "compile": "define amdgpu_ps void @f() { ret void }\n",
}


@pytest.mark.parametrize("command", INPUTS)
def test_the_output_never_replaces_the_input(command, tmp_path, capsys):
    source, link = tmp_path / "input", tmp_path / "link"
    source.write_text(INPUTS[command])
    link.symlink_to(source)
    assert main([command, "--mcpu", "gfx900", str(source), "-o", str(link)]) == 1
    assert "is one of the input files" in capsys.readouterr().err
    assert source.read_text() == INPUTS[command]


def test_raw_bytes_reach_the_file_unchanged(tmp_path):
    (tmp_path / "a.s").write_text("s_mov_b32 s0, 0xff0a0dc3")
    assert main(["asm", "--mcpu", "gfx900", "--binary", str(tmp_path / "a.s"), "-o", str(tmp_path / "a")]) == 0
    assert (tmp_path / "a").read_bytes() == bytes.fromhex("ff0080be c30d0aff")  # As llvm-mc has it.
