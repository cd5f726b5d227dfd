"""The command line among links, closed streams, response files, git and Windows."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tdgen.cli.main import main

REGISTER = 'include "tdgen/target.td"\ndef R0 : Register<"r0">;\n'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write({"cpu.td": REGISTER})


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--stamp", "-d"])
@pytest.mark.parametrize("path", ["cpu.td/x", "loop", "x" * 300, "out/cpu/registers.py"])
def test_a_bad_stamp_or_depfile_fails_before_the_tables(flag, path, capsys):
    Path("loop").symlink_to("loop")
    assert main(["cpu.td", "-o", "out", flag, path]) == 1
    assert path in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "words", ["loop -o out", "cpu.td -o loop", "cpu.td -o loop/x", "cpu.td --dump-json -o loop", "cpu.td --config loop"]
)
def test_a_loop_of_links(words, capsys):
    Path("loop").symlink_to("loop")
    assert main(words.split()) == 1
    assert "loop" in capsys.readouterr().err


def test_a_replaced_file_keeps_its_mode_and_a_second_name_of_the_input_is_refused(capsys):
    Path("records").touch(0o600)
    assert main(["cpu.td", "--dump-json", "-o", "records"]) == 0
    assert Path("records").stat().st_mode & 0o777 == 0o600
    os.link("cpu.td", "twin")
    assert main(["cpu.td", "--dump-json", "-o", "twin"]) == 1
    assert "one of the input files" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("cpu.td -o out >&- <&-", 0, ""),
        ("absent.td -o out 2>&-", 1, ""),
        ("cpu.td --print-records >&-", 1, "Bad file descriptor"),
        ("--print-records <&-", 1, "Bad file descriptor"),
    ],
)
def test_closed_streams(words, status, said):
    done = subprocess.run(f'"{sys.executable}" -m tdgen {words}', shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_the_log_behind_standard_output_is_not_replaced():
    Path("log").write_text("before\n")
    subprocess.run(f'"{sys.executable}" -m tdgen cpu.td --dump-json -o /dev/stdout >> log', shell=True, check=True)
    assert Path("log").read_text().startswith("before\n{")


def test_a_file_with_no_action_prints_its_records(write, capfd):
    assert main(["cpu.td"]) == 0
    assert "def R0 {" in capfd.readouterr().out
    write({"pyproject.toml": '[tool.tdgen]\noutput = "out"'})
    assert main(["cpu.td"]) == 0
    assert capfd.readouterr().out == ""
    assert Path("out/cpu/registers.py").exists()


def test_response_files(write, capsys):
    write({"outer": "\ufeffcpu.td\r\n@inner\r\n", "inner": '-o "two words"', "self": "@self", "open": '"a'})
    assert main(["@outer"]) == 0
    assert Path("two words/cpu").is_dir()
    for word, message in {"@self": "twice", "@open": "no closing quotation", "@absent": "read '@absent'"}.items():
        assert main([word]) == 1
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("statement", ["assert 0, TEXT;", "dump TEXT;"])
def test_a_line_break_forges_no_message(statement, write, capsys):
    write({"a.td": statement.replace("TEXT", r'"one\nb.td:1:1: error: forged"')})
    main(["a.td", "--null-backend"])
    lines = capsys.readouterr().err.splitlines()
    assert "one" in lines[0]
    assert not any(line.lstrip().startswith("b.td") for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize(("root", "package"), [("AUX", "aux_"), ("com1", "com1_"), ("console", "console")])
def test_a_package_is_a_folder_that_windows_can_hold(root, package, write):
    write({f"{root}.td": REGISTER})
    assert main([f"{root}.td", "-o", "out"]) == 0
    assert os.listdir("out") == [package]


@pytest.mark.slow
@pytest.mark.parametrize("mode", [[], ["--check"]])
def test_tracked(mode, capsys):
    assert main(["cpu.td", "-o", "out"]) == 0
    subprocess.run(["git", "init", "-q"], check=True)
    assert main(["cpu.td", "-o", "out", "--tracked", *mode]) == 1
    assert "git add out" in capsys.readouterr().err
    subprocess.run(["git", "add", "out"], check=True)
    assert main(["cpu.td", "-o", "out", "--tracked", *mode]) == 0
