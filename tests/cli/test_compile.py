"""`tdgen compile`."""

import shutil
from pathlib import Path

import pytest

from tdgen.cli.main import main

GOOD = "define amdgpu_ps float @{name}(float %x) {{\n  %v = fmul float %x, 2.0\n  ret float %v\n}}\n"
BAD = "define amdgpu_ps void @bad() {\n  alloca i32\n  ret void\n}\n"
COMPILED = "{name}:\n\tv_mul_f32_e32 v0, 2.0, v0\n\t; return\n\t; "
COMPILED += "vector registers: 1, scalar registers: 0, local memory: 0, pixel inputs: 0x1 of 0x1\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    def compile_text(text, *options, gpu="gfx900"):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "in.ll").write_bytes(text.encode() if isinstance(text, str) else text)
        return main(["compile", "in.ll", "--mcpu", gpu, *options]), *capsys.readouterr()

    return compile_text


def test_it_prints_each_function_under_its_label(run):
    assert run(GOOD.format(name="a") + GOOD.format(name="b")) == (0, "".join(COMPILED.format(name=n) for n in "ab"), "")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_as_an_editor_saves_it(run, line_end):
    text = "\ufeff" + GOOD.format(name="a").replace("\n", f" ; remark{line_end}").replace("  ", "\t").rstrip()
    assert run(text) == (0, COMPILED.format(name="a"), "")


def test_it_stops_at_an_error_unless_told_to_keep_going(run):
    text = BAD + GOOD.format(name="a")
    status, output, errors = run(text)
    assert (status, output) == (1, "")
    assert errors.startswith("in.ll:2:3: error: scratch memory ('alloca') is not supported\n")
    assert run(text, "--keep-going") == (1, COMPILED.format(name="a"), errors)


def test_print_after_all_shows_each_stage(run):
    status, output, errors = run(GOOD.format(name="a"), "--print-after-all")
    stages = [line.split()[4] for line in errors.splitlines() if line.startswith("; ***")]
    assert (status, output) == (0, COMPILED.format(name="a"))
    assert stages[:3] == ["read", "lower", "select"] and stages[-1] == "separate_hazards"
    assert "%v0 = V_MUL_F32_e32 src0=v0, src1=0x40000000" in errors


@pytest.mark.parametrize(
    ("gpu", "options", "message"),
    [
        ("gfx90", [], "did you mean 'gfx900'?"),
        ("gfx900", ["--mattr=+enable-prt-strict-nul"], "did you mean 'enable-prt-strict-null'?"),
        ("gfx900", ["--tables", "."], "has no generated package"),
        ("gfx900", ["--max-input-size", "10"], "--limit input-size=N"),
        ("gfx900", ["--max-operations", "1"], "raise the limit with --limit operations=N"),
        ("gfx900", ["--limit", "operations=1"], "more than 1 operations"),
    ],
)
def test_bad_options(run, gpu, options, message):
    status, output, errors = run(GOOD.format(name="a"), *options, gpu=gpu)
    assert (status, output) == (1, "") and message in errors


def test_bitcode_is_refused_with_advice(run):
    assert "llvm-dis" in run(b"BC\xc0\xde\x35\x14")[2]


def test_tables_are_chosen_by_the_gpu(run):
    text = "define amdgpu_ps float @f() { ret float 1.0 }"
    tables = str(Path(__file__).parents[2] / "generated")
    assert run(text, "--tables", tables, gpu="redwood") == (0, "f:\n\tMOV * T0.X, 0x3f800000\n\t; return T0.X\n", "")


@pytest.mark.parametrize("text", ["", "; a remark\ndeclare float @llvm.floor.f32(float)\n"])
def test_an_input_without_a_function_says_so(run, text):
    assert run(text) == (0, "", "tdgen: warning: the input defines no function, so there is nothing to compile\n")


def test_mattr_reaches_the_passes(run):
    load = "call {float, i32} @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 1, i32 0)"
    text = f"define amdgpu_ps {{float, i32}} @f(<8 x i32> inreg %r, i32 %i) {{ %v = {load}\nret {{float, i32}} %v }}"
    zeroed = [run(text, *options)[1].count(", 0\n") for options in ([], ["--mattr=-enable-prt-strict-null"])]
    assert zeroed == [2, 1]


def test_a_second_run_in_one_process_reads_its_own_tables(run, tmp_path):
    ours = Path(__file__).parents[2] / "generated/r600"
    instructions = shutil.copytree(ours, tmp_path / "changed") / "instructions.py"
    instructions.write_text(instructions.read_text(encoding="utf-8").replace('"MOV$', '"MOVE$'), encoding="utf-8")
    text = "define amdgpu_ps float @f() { ret float 1.0 }"
    outputs = [run(text, "--tables", str(tables), gpu="redwood")[1] for tables in (ours, instructions.parent)]
    assert [output.split()[1] for output in outputs] == ["MOV", "MOVE"]
