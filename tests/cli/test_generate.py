"""`tdgen PATH -o DIR`, as a build runs it."""

import os
import subprocess
import sys

import pytest

from tdgen.cli.main import main
from tdgen.runtime import FORMAT

TDGEN = [sys.executable, "-c", "from tdgen.cli.main import run; run()"]
CPU = """include "tdgen/target.td"
foreach i = 0...3 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 3)>;
def NEG : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins);
  let AsmString = "neg $d";
  bits<2> d;
  bits<8> Inst = 0x40;
  let Inst{1...0} = d;
}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "defs").mkdir()
    (tmp_path / "defs/Cpu.td").write_text(CPU)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def python(script, *flags):
    return subprocess.run([sys.executable, *flags, "-c", script], capture_output=True, text=True)


@pytest.mark.slow
def test_check(project, capfd):
    assert main(["defs", "-o", "out", "--check"]) == 1
    assert not (project / "out").exists()
    assert main(["defs", "-o", "out"]) == main(["defs", "-o", "out", "--check"]) == 0
    capfd.readouterr()
    (project / "defs/Cpu.td").write_text(CPU.replace("0x40", "0x44"))
    assert main(["defs", "-o", "out", "--check"]) == 1
    printed = capfd.readouterr()
    assert '+    ("NEG", 0x44' in printed.out
    assert "encodings.py' is stale" in printed.err


@pytest.mark.slow
def test_a_closed_pipe_ends_the_run_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*TDGEN, "defs", "-o", "out", "--check"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.slow
def test_an_error_in_any_root_leaves_the_output_alone(project, capsys):
    main(["defs", "-o", "out"])
    before = files(project / "out")
    (project / "defs/Cpu.td").write_text(CPU.replace("0x40", "0x44"))
    (project / "defs/dsp.td").write_text(CPU.replace("GPR:$d", "GPR"))
    (project / "defs/gpu.td").write_text(CPU.replace("0, 3", "0, 4"))
    assert main(["defs", "-o", "out"]) == 1
    errors = capsys.readouterr().err
    assert "dsp.td:4:" in errors
    assert "gpu.td:3:" in errors
    assert files(project / "out") == before


def test_an_error_in_a_file_that_two_roots_share_is_printed_once(project, capsys):
    (project / "defs/shared.td").write_text("def x : Nope;")
    for name in "ab":
        (project / f"defs/{name}.td").write_text('include "shared.td"')
    assert main(["defs", "-o", "out"]) == 1
    assert capsys.readouterr().err.count("no class named 'Nope'") == 1


def test_records_without_the_generic_classes_get_a_message(project, capsys):
    (project / "plain.td").write_text("class Instruction { int Opcode = 1; } def ADD : Instruction;")
    assert main(["plain.td", "-o", "out"]) == 1
    assert "defines no instruction, register or table" in capsys.readouterr().err
    assert not (project / "out").exists()


@pytest.mark.slow
def test_package_names(project, capsys):
    for name in ("my-cpu.td", "6502.td", "class.td"):
        (project / "defs" / name).write_text(CPU)
    assert main(["defs", "-o", "out"]) == 0
    assert sorted(os.listdir("out")) == ["class_", "cpu", "my_cpu", "n6502"]
    (project / "defs/my cpu.td").write_text(CPU)
    assert main(["defs", "-o", "out"]) == 1
    assert "would both become the package 'my_cpu'" in capsys.readouterr().err


def test_modules_load_on_use_and_the_format_is_checked(project):
    main(["defs", "-o", "out"])
    script = "import sys; from out import cpu; cpu.registers; print(*[m for m in sys.modules if '.cpu.' in m])"
    assert python(script, "-B").stdout.split() == ["out.cpu.registers"]
    init = project / "out/cpu/__init__.py"
    init.write_text(init.read_text().replace(f"FORMAT = {FORMAT}", "FORMAT = 99"))
    assert "have format 99" in python(script, "-B").stderr


@pytest.mark.slow
def test_a_standalone_package_runs_without_tdgen(project):
    assert main(["defs", "-o", "out", "--standalone"]) == 0
    script = """
import importlib.util
from out import cpu
from out.cpu.runtime import Codec
assert importlib.util.find_spec("tdgen") is None
modules = [getattr(cpu, name) for name in cpu.__all__]
print(Codec(cpu).format(*Codec(cpu).decode(b"\\x42")[:2]))
"""
    assert python(script, "-S", "-E").stdout == "neg r2\n"
    assert main(["defs", "-o", "out"]) == 0
    assert not (project / "out/cpu/runtime").exists()


@pytest.mark.slow
def test_the_bytes_depend_on_neither_hash_seed_nor_folder_nor_line_ends(project):
    (project / "é x").mkdir()
    (project / "é x/cpu.td").write_bytes(b"\xef\xbb\xbf" + CPU.replace("\n", "\r\n").encode())
    for seed, source in (("1", "defs"), ("2", project / "é x")):
        subprocess.run([*TDGEN, source, "-o", seed], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
    assert files(project / "1") == files(project / "2")
