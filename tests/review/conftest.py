"""Fixtures for the review commands. What each test expects follows from the few lines of source that it gives."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tdgen.cli.main import main

CPU = """include "tdgen/target.td"
foreach i = 0...3 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 3)>;
def Imm : Operand<i32>;
class Op<bits<4> opcode, string text, dag source> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = !con((ins GPR:$a), source);
  let AsmString = text # " $d, $a, $b";
  let Size = 2;
  let hasSideEffects = 0;
  bits<2> d;
  bits<2> a;
  bits<8> b;
  bits<16> Inst;
  let Inst{15...12} = opcode;
  let Inst{11...10} = d;
  let Inst{9...8} = a;
  let Inst{7...0} = b;
}
multiclass Alu<int opcode, string text, SDNode node> {
  def _r : Op<opcode, text, (ins GPR:$b)>;
  def _i : Op<!add(opcode, 1), text # "i", (ins Imm:$b)>;
  def : Pat<(node i32:$x, i32:$y), (!cast<Instruction>(NAME # "_r") $x, $y)>;
  def : Pat<(node i32:$x, imm:$y), (!cast<Instruction>(NAME # "_i") $x, $y)>;
}
defm ADD : Alu<0, "add", add>;
defm SUB : Alu<2, "sub", sub>;
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cpu():
    return CPU


@pytest.fixture
def write():
    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline="")
        return name

    return write_file


@pytest.fixture
def tdgen(capsys):
    """`tdgen("lint", ...)` runs a command, and gives its `status`, `out` and `err`."""

    def run(*arguments):
        try:
            status = main(list(arguments))
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return run


@pytest.fixture
def diff(tdgen, write):
    """`diff(old, new, *options)` compares two texts."""
    return lambda old, new, *options: tdgen("diff", write("old/t.td", old), write("new/t.td", new), *options)


@pytest.fixture
def git(in_empty_folder, monkeypatch):
    """`git(...)` runs a command in a new repository, and gives what it prints."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)

    def run(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout

    run("init", "-q", "-b", "main")
    return run


@pytest.fixture
def commit(git):
    def commit_all(*where):
        git(*where, "add", "-A")
        git(*where, "commit", "-q", "--allow-empty", "-m", "step")

    return commit_all
