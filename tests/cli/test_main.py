"""The top of the command line."""

import subprocess
import sys
from pathlib import Path

import pytest

import tdgen
from tdgen.cli.main import COMMANDS, main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exits(arguments):
    with pytest.raises(SystemExit) as caught:
        main(arguments.split())
    return caught.value.code


def test_python_m():
    done = subprocess.run([sys.executable, "-m", "tdgen", "--version"], capture_output=True, text=True, check=True)
    assert done.stdout == f"tdgen {tdgen.__version__}\n"


def test_help_leads_with_examples(capsys):
    assert exits("--help") == 0
    text = capsys.readouterr().out
    assert text.index("tdgen defs/ -o generated/") < text.index("commands") < text.index("options:")
    assert all(f"\n  {command} " in text for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_and_is_in_the_manual(command, capsys):
    assert exits(f"{command} --help") == 0
    assert f"usage: tdgen {command}" in capsys.readouterr().out
    assert f"`tdgen {command}" in (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")


def test_print_include_dir(capfd):
    assert exits("--print-include-dir") == 0
    assert Path(capfd.readouterr().out.strip(), "tdgen/target.td").is_file()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "`tdgen init` starts a project"),
        ("generate a.td", "give -o DIR"),
        (".", "give -o DIR"),
        ("a.td --check", "give -o DIR"),
        ("a.td -o out --x\x1b[2J", "--x\\x1b[2J"),
        ("paterns defs", "did you mean 'patterns'?"),
        ("help", "did you mean '--help'?"),
        ("a.td -o out --template t", "did you mean '--templates'?"),
        ("a.td -o out --check -d out.d", "--check writes nothing"),
        ("a.td -o out --check --watch", "not allowed with"),
        ("a.td -gen-instr-info", "writes the instructions module"),
    ],
)
def test_bad_usage(arguments, message, capsys):
    assert exits(arguments) == 2
    assert message in capsys.readouterr().err


def test_a_folder_may_be_named_almost_as_a_command(write):
    write({"pattern/cpu.td": 'include "tdgen/target.td"\ndef R0 : Register<"r0">;'})
    assert main(["pattern", "-o", "out"]) == 0
    assert Path("out/cpu/registers.py").is_file()
