"""`[tool.tdgen]`, and how flags combine with it."""

import json
import os
from pathlib import Path

import pytest

from tdgen.cli.main import main

CPU = 'include "tdgen/target.td"\ninclude "name.td"\n#ifdef WIDE\ndef R1 : Register<"r1">;\n#endif\n'
SETTINGS = '[tool.tdgen]\nsources = "defs"\noutput = "out"\ninclude-dirs = ["lib"]\n'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write({"pyproject.toml": SETTINGS, "defs/cpu.td": CPU, "lib/name.td": 'def R0 : Register<"configured">;'})


def registers(folder="out"):
    return Path(folder, "cpu/registers.py").read_text()


def test_a_bare_command_does_the_job_from_any_folder_of_the_project(write, tmp_path):
    write({"pyproject.toml": SETTINGS + 'defines = ["WIDE"]\ntemplates = "t"\nstandalone = true', "t/a.j2": "text"})
    os.chdir("lib")
    assert main([]) == main(["--check"]) == 0
    os.chdir(tmp_path)
    assert '"r1"' in registers()
    assert Path("out/cpu/a").read_text() == "text"
    assert Path("out/cpu/runtime").is_dir()


def test_flags_win(write):
    settings = SETTINGS + 'templates = "absent"\nstandalone = true\nlimits.records = 1'
    write({"pyproject.toml": settings, "mine/name.td": 'def R0 : Register<"flagged">;', "t/a.jinja": "text"})
    flags = "-o other -I mine -D WIDE --templates t --no-standalone --limit records=9999"
    assert main(flags.split()) == 0
    assert '"flagged"' in registers("other")
    assert '"r1"' in registers("other")
    assert not Path("out").exists()
    assert not Path("other/cpu/runtime").exists()


@pytest.mark.slow
def test_several_sources_share_the_output(write):
    write({"pyproject.toml": SETTINGS.replace('"defs"', '["defs", "more"]'), "more/dsp.td": CPU})
    assert main([]) == main(["defs"]) == 0
    assert sorted(os.listdir("out")) == ["cpu", "dsp"]
    write({"pyproject.toml": SETTINGS})
    assert main([]) == 0
    assert os.listdir("out") == ["cpu"]


def test_other_commands_use_it(capfd):
    assert main(["defs/cpu.td", "--dump-json"]) == 0
    assert json.loads(capfd.readouterr().out)["R0"]["AsmName"] == "configured"
    assert main(["patterns"]) == 0
    assert "0 rows" in capfd.readouterr().out


def test_choosing_the_file(write, capsys):
    assert main(["defs", "-o", "out", "--no-config"]) == 1
    write(
        {"ci/settings.toml": '[tool.tdgen]\nsources = "../defs"\noutput = "out"\ninclude-dirs = "..\\\\lib"', "a": ""}
    )
    assert main(["--config", "ci/settings.toml"]) == 0
    assert '"configured"' in registers("ci/out")
    assert main(["--config", "a"]) == 1
    assert "'a' has no [tool.tdgen]" in capsys.readouterr().err


@pytest.mark.parametrize("inner", ["[project]", "not even [ toml"])
def test_a_project_inside_another_has_its_own_settings(inner, write, capsys):
    write({"inner/pyproject.toml": inner})
    os.chdir("inner")
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "give a PATH" in capsys.readouterr().err


def test_as_windows_saves_it():
    Path("pyproject.toml").write_bytes(b"\xef\xbb\xbf" + SETTINGS.replace("\n", "\r\n").encode())
    assert main([]) == 0
    assert '"configured"' in registers()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('template = "t"', "5:1: error: [tool.tdgen] has no key 'template'*did you mean 'templates'?"),
        ("include_dirs = []", "5:1: *did you mean 'include-dirs'?"),
        ("macros = []", "5:1: *did you mean 'defines'?"),
        ("zzz = 1", "5:1: *the keys are sources, output"),
        ("[tool.tdgen.lint]\nstrickt = true", "6:1: *did you mean 'lint.strict'?"),
        ("[tool.tdgen.limit]\nrecords = 5", "5:13: *did you mean 'limits'?"),
        ('standalone = "yes"', "5:1: error: 'standalone' must be true or false"),
        ("defines = [1]", "5:1: error: 'defines' must be a name or a list"),
        ("limits = 5", "5:1: error: 'limits' must be a table"),
        ("limits.records = true", "5:8: error: 'limits.records' must be a positive whole number"),
        ("standalone = True", "5:14: error: this is not valid TOML"),
        ("defines = [", "5:1: error: this is not valid TOML"),
    ],
)
def test_mistakes(line, message, write, capsys):
    write({"pyproject.toml": SETTINGS + line})
    assert main([]) == 1
    printed = capsys.readouterr().err
    assert all(part in printed for part in f"pyproject.toml:{message}".split("*")), printed
    assert not Path("out").exists()
