"""Every command can start from a file that a root includes."""

from pathlib import Path

import pytest

from tdgen.cli.main import main

FILES = {
    "defs/cpu.td": 'include "parts/formats.td"\ninclude "parts/registers.td"\ninclude "parts/ops.td"',
    "defs/parts/formats.td": 'include "tdgen/target.td"\nclass Op : Instruction { let AsmString = "op"; }',
    "defs/parts/registers.td": 'include "tdgen/target.td"\ndef R0 : Register<"r0">;',
    "defs/parts/ops.td": "def NOP : Op { let OutOperandList = (outs); let InOperandList = (ins); }",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write(FILES)


@pytest.mark.slow
@pytest.mark.parametrize("file", ["defs/parts/ops.td", "defs/parts/formats.td"])
@pytest.mark.parametrize("words", ["explain @ NOP", "graph @ NOP", "lint @", "patterns @", "diff @ @"])
def test_the_root_is_found(words, file, capfd):
    assert main(words.replace("@", file).split()) == 0
    assert f"reading 'defs/cpu.td', which includes '{file}'" in capfd.readouterr().err


def test_the_main_job_finds_the_root():
    assert main(["defs/parts/ops.td", "-o", "out"]) == 0
    assert '"NOP"' in Path("out/cpu/instructions.py").read_text()


def test_a_file_that_stands_alone_is_its_own_root(capfd):
    assert main(["defs/parts/registers.td", "-o", "out"]) == 0
    assert [path.name for path in Path("out").iterdir()] == ["registers"]
    assert main(["explain", "defs/parts/registers.td", "NOP"]) == 1
    assert "'defs/cpu.td' includes it" in capfd.readouterr().err


@pytest.mark.parametrize("words", ["explain defs/parts/ops.td NOP", "defs/parts/ops.td -o out"])
def test_several_roots_are_listed(words, write, capfd):
    write({"defs/dsp.td": FILES["defs/cpu.td"]})
    assert main(words.split()) == 1
    assert "name 'defs/cpu.td' or 'defs/dsp.td'" in capfd.readouterr().err
