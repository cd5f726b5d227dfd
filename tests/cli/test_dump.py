"""tdgen in the place of llvm-tblgen."""

import json
import os
import pty
import subprocess
import sys

import pytest

from tdgen.cli import report


@pytest.fixture
def tdgen(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc/base.td").write_text("class Base<int n> { bits<4> N = n; let N{3} = 1; }")
    (tmp_path / "top.td").write_text('include "base.td"\n#ifdef ON\ndef X : Base<2>;\n#endif\n')

    def run(*args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([sys.executable, "-m", "tdgen", *args], cwd=tmp_path, text=True, check=False, **options)

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [["--dump-json", "-I", "inc", "-D", "ON"], ["-dump-json", "-Iinc", "-DON"], ["-I=inc", "-D=ON", "-dump-json"]],
)
def test_flags_have_llvms_spellings(tdgen, flags):
    record = json.loads(tdgen("top.td", *flags).stdout)["X"]
    assert (record["N"], record["!locs"]) == ([0, 1, 0, 1], ["top.td:3"])


def test_classes_print_as_in_llvm(tdgen):
    text = tdgen("top.td", "-Iinc", "-print-records").stdout
    assert "class Base<int Base:n = ?> {\n  bits<4> N = { 1, !cast<bits<4>>(Base:n){2}, " in text  # from llvm-tblgen


def test_standard_input_is_read_and_includes_start_from_the_working_directory(tdgen):
    result = tdgen("--null-backend", input='include "inc/base.td"\ndef X : Base<"a">;')
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("<stdin>:2:14: error: ")


@pytest.mark.slow
def test_a_depfile_names_the_includes(tdgen, tmp_path):
    assert tdgen("top.td", "-Iinc", "--dump-json", "-o", "out.json", "-d", "out.d").returncode == 0
    assert (tmp_path / "out.d").read_text() == "out.json: inc/base.td\n"
    assert tdgen("top.td", "-Iinc", "--dump-json", "-d", "out.d").returncode == 2


def test_a_depfile_names_the_settings_that_were_read(tdgen, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.tdgen]\ndefines = ["ON"]\n')
    tdgen("top.td", "-Iinc", "--dump-json", "-o", "out.json", "-d", "out.d")
    assert (tmp_path / "out.d").read_text() == "out.json: inc/base.td pyproject.toml\n"


@pytest.mark.slow
def test_write_if_changed_leaves_an_equal_output_alone(tdgen, tmp_path):
    command, output = ("top.td", "-Iinc", "--dump-json", "-o", "out.json", "--write-if-changed"), tmp_path / "out.json"
    tdgen(*command)
    os.utime(output, (1, 1))
    tdgen(*command)
    assert output.stat().st_mtime == 1
    tdgen(*command, "-DON")
    assert "X" in json.loads(output.read_text())


@pytest.mark.slow
def test_an_error_or_a_slip_leaves_the_output_as_it_was(tdgen, tmp_path):
    before = (tmp_path / "top.td").read_text()
    (tmp_path / "out.json").write_text("old")
    assert tdgen("top.td", "--dump-json", "-o", "out.json").returncode == 1
    assert "is one of the input files" in tdgen("top.td", "-Iinc", "--dump-json", "-o", "top.td").stderr
    assert ((tmp_path / "out.json").read_text(), (tmp_path / "top.td").read_text()) == ("old", before)


def test_a_gen_flag_says_what_tdgen_offers(tdgen):
    result = tdgen("top.td", "-gen-dag-isel")
    assert result.returncode == 2
    assert "tdgen patterns" in result.stderr


@pytest.mark.slow
def test_diagnostics_as_json(tdgen):
    result = tdgen("--null-backend", "--diagnostics", "json", input="class Foo;\ndef X : Fooo;")
    (message,) = map(json.loads, result.stderr.splitlines())
    assert [message[key] for key in ("severity", "line", "column", "end_column")] == ["error", 2, 9, 13]
    assert message["help"] == "did you mean 'Foo'?"


@pytest.mark.slow
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(tdgen, no_color, coloured):
    reader, terminal = pty.openpty()
    tdgen(
        "--null-backend", input="def X : Y;", stderr=terminal, env={**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    )
    said = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"error" in said
    assert (b"\x1b[" in said) == coloured


def test_progress_shows_on_a_terminal_after_a_second(monkeypatch, capsys):
    clock = iter([0.0, 0.5, 1.5])
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(report.time, "monotonic", lambda: next(clock, 2.0))
    reporter = report.Reporter("text")
    reporter.progress("early")
    reporter.progress("late")
    reporter.report([])
    assert capsys.readouterr().err == "\r\x1b[Ktdgen: late (2 s)\r\x1b[K"


@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly(tdgen):
    reader, writer = os.pipe()
    os.close(reader)
    result = tdgen("top.td", "-Iinc", "--dump-json", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")
