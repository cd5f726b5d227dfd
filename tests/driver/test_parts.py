"""Choosing the modules of a package: in the settings, on the command line and in the API."""

from pathlib import Path

import pytest

import tdgen
from tdgen.cli.main import main

CPU = """include "tdgen/target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"T", [i32], 32, (add R0)>;
def NEG : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a); }
def : Pat<(ctpop i32:$a), (NEG $a, $a)>;
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write({"cpu.td": CPU})


def written():
    return {
        part for part in ("registers", "instructions") if "ImportError" not in Path(f"out/cpu/{part}.py").read_text()
    }


@pytest.mark.slow
def test_the_api():
    with pytest.raises(tdgen.TdgenError, match="--skip selection"):
        tdgen.generate("cpu.td", "out")
    tdgen.generate("cpu.td", "out", skip="selection")
    assert written() == {"registers", "instructions"}
    tdgen.generate("cpu.td", "out", only=["registers", "instructions"], skip=["registers"])
    assert written() == {"instructions"}


@pytest.mark.slow
def test_either_flag_replaces_both_keys(write):
    write({"pyproject.toml": '[tool.tdgen]\nsources = "cpu.td"\noutput = "out"\nskip = ["selection", "registers"]'})
    assert main([]) == 0
    assert written() == {"instructions"}
    assert main(["--only", "registers,features"]) == 0
    assert written() == {"registers"}


def test_a_name_that_is_no_part(write, capsys):
    write({"pyproject.toml": '[tool.tdgen]\nonly = "register"'})
    assert main(["cpu.td", "-o", "out"]) == 1
    said = capsys.readouterr().err
    assert "pyproject.toml:2:1: error: there is no part 'register'" in said
    assert "did you mean 'registers'?" in said


def test_templates_do_not_build_a_skipped_selection(write):
    write({"t/flags.jinja": "{{ model.instructions.NEG.may_load }}", "t/selection.py.jinja": "{{ model.rules }}"})
    tdgen.generate("cpu.td", "out", templates="t", skip="selection")
    assert Path("out/cpu/flags").read_text() == "None"
