"""`tdgen init`. The tutorial's examples run the starter's own tests, and test_wheels.py builds it."""

import json
import os
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import tdgen
from tdgen.cli.main import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "package"),
    [("My CPU.v2", "my_cpu_v2"), ("6502", "n6502"), ("café", "cafe"), ("class", "class_isa"), ("code", "code_isa")],
)
def test_the_package_is_named_after_the_folder(folder, package, capfd):
    assert main(["init", folder]) == 0
    os.chdir(folder)
    assert main([]) == 0
    assert Path("src", package, "generated/cpu/selection.py").is_file()
    assert capfd.readouterr().err == ""


def test_nothing_is_overwritten(write, capsys):
    write({"pyproject.toml": "mine"})
    assert main(["init"]) == 1
    assert "'pyproject.toml' exists" in capsys.readouterr().err
    assert os.listdir() == ["pyproject.toml"]
    assert Path("pyproject.toml").read_text() == "mine"


def test_odd_folders_give_no_traceback_and_no_escape(capfd):
    Path("loop").symlink_to("loop")
    assert (main(["init", "loop"]), main(["init", "\x1b[31m"])) == (1, 0)
    assert "\x1b" not in capfd.readouterr().out


def test_an_ignore_list_is_added_to(write):
    write({".gitignore": "*.log"})
    assert main(["init"]) == 0
    assert {"*.log", "/dist/"} < set(Path(".gitignore").read_text().splitlines())


# The records are as the specification of direct_url.json gives them.
@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (None, f"tdgen>={tdgen.__version__}"),
        ({"url": "file:///a%20b/tdgen.whl", "archive_info": {}}, "tdgen @ file:///a%20b/tdgen.whl"),
        (
            {"url": "file:///repo", "vcs_info": {"vcs": "git", "commit_id": "abc"}, "subdirectory": "tools"},
            "tdgen @ git+file://localhost/repo@abc#subdirectory=tools",
        ),
    ],
)
def test_builds_get_tdgen_from_where_this_one_came(origin, requirement, write, monkeypatch):
    write({"installed/direct_url.json": json.dumps(origin)} if origin else {})
    monkeypatch.setattr(metadata, "distributions", lambda name: [metadata.PathDistribution(Path("installed"))])
    assert main(["init"]) == 0
    assert requirement in tomllib.loads(Path("pyproject.toml").read_text())["build-system"]["requires"]
