"""Depfiles, judged by the real Make and Ninja."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.cli.main import main
from tdgen.emit.depfile import depfile_text, empty_rules

TDGEN = f"{sys.executable} -m tdgen -d out.d --stamp out.stamp"
AWKWARD = [
    r"a b",
    r"a  b",
    r"a#b",
    r"a$b",
    r"$(shell touch ran)x",
    r"a:b",
    r"a:/b",
    r"a%b",
    r"é",
    r"a\b",
    r"a\ b",
    r"a[1]",
    r"a,b+c@{d}~",
    r".IGNORE",
    r"define",
]


class Build:
    """One rule that makes out.stamp with a command, which writes out.d."""

    def __init__(self, tool, command):
        self.program = shutil.which(tool, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        if not self.program:
            pytest.skip(f"{tool} is not installed")
        command = f"echo >> runs && {command}"
        Path("Makefile").write_text(f"out.stamp:\n\t{command}\n-include out.d\n")
        Path("build.ninja").write_text(f"rule r\n  command = {command}\n  depfile = out.d\nbuild out.stamp: r\n")

    def runs(self):
        """Builds, and says whether the command ran."""
        Path("runs").unlink(missing_ok=True)
        subprocess.run([self.program], check=True, env={**os.environ, "MAKEFLAGS": ""})
        time.sleep(0.02)  # Past the tick of the file system's clock, so that the next edit is newer.
        return Path("runs").exists()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(write):
    write({"pyproject.toml": '[tool.tdgen]\nsources = "defs"\noutput = "out"\ntemplates = "t"'})
    write({"defs/a.td": 'include "in side/n.td"', "defs/in side/n.td": "def x { int N = 1; }"})
    write({"t/n.txt.jinja": '{{ records.x.N }}{% include "part" %}', "t/part": ""})


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_a_build_runs_exactly_when_an_input_changed(tool, project, write):
    build = Build(tool, TDGEN)
    assert build.runs()
    assert not build.runs()
    written = Path("out/a/n.txt").stat().st_mtime_ns
    for name in ("defs/in side/n.td", "t/part", "pyproject.toml"):
        Path(name).touch()
        assert build.runs(), name
        assert not build.runs(), name
    assert Path("out/a/n.txt").stat().st_mtime_ns == written

    write({"defs/new.td": "def x { int N = 2; }"})
    assert build.runs()
    assert Path("out/new/n.txt").read_text() == "2"

    Path("defs/in side/n.td").replace("defs/a.td")
    assert build.runs()
    assert not build.runs()


def test_without_a_stamp_the_outputs_are_the_targets(project):
    assert main(["-d", "build/out.d"]) == 0
    rule = Path("build/out.d").read_text().splitlines()[0]
    assert rule == r"out/a/n.txt: defs/a.td defs/in\ side/n.td t/n.txt.jinja t/part pyproject.toml defs t"


def test_a_failed_run_leaves_no_stamp(project, write):
    write({"t/part": "{{ absent }}"})
    assert main(["-d", "out.d", "--stamp", "out.stamp"]) == 1
    assert not Path("out.stamp").exists()


def test_an_input_is_not_overwritten(project):
    assert main(["-d", "defs/a.td"]) == 1
    assert Path("defs/a.td").read_text().startswith("include")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_awkward_names_stay_names(tool, write):
    write(dict.fromkeys(AWKWARD, ""))
    write({"ready.d": depfile_text(["out.stamp"], AWKWARD) + empty_rules(AWKWARD)})
    build = Build(tool, "cp ready.d out.d && touch out.stamp")
    assert build.runs()
    assert not build.runs()
    for name in AWKWARD:
        Path(name).touch()
        assert build.runs(), name
    assert not build.runs()
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "name", ["a\nb: c", "a\tb", "a;touch ran", "a=b", "a|b", "a\\", "a(b)", "a:", "a ", "~/a", "a[1]"]
)
def test_a_name_that_make_cannot_read_is_refused(name):
    Path("a1").touch()
    with pytest.raises(TdgenError, match="cannot be written in a depfile"):
        depfile_text(["out"], [name])
