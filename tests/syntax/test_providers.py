"""Source providers: a git revision, and buffers over the disk."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.base.providers import Buffers
from tdgen.base.revisions import Revision
from tdgen.evaluate import ReadOptions, read_file, read_roots


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def commit(tmp_path, monkeypatch):
    """`commit()` commits everything, and gives the provider of that revision."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    git("init", "-q")

    def commit_all():
        git("add", "-A")
        git("commit", "-q", "-m", "step")
        return Revision(tmp_path.resolve(), "HEAD")

    return commit_all


def test_a_revision_follows_its_own_links(commit, write):
    write({"defs/a.td": 'include "c.td"', "v1/c.td": "def One;", "v2/c.td": "def Two;"})
    Path("current").symlink_to("v1")
    old = commit()
    Path("current").unlink()
    Path("current").symlink_to("v2")
    shutil.rmtree("defs")
    (records,) = read_roots(Path("defs"), ReadOptions(include_dirs=(Path("current"),), provider=old))
    assert (list(records), [file.name for file in records.files]) == (["One"], ["defs/a.td", "current/c.td"])


def test_a_revision_has_ignored_files_but_no_untracked_ones(commit, write):
    write({".gitignore": "build\n", "a.td": 'include "build/x.td"', "b.td": 'include "late.td"'})
    options = ReadOptions(provider=commit())
    write({"build/x.td": "def Made;", "late.td": ""})
    assert list(read_file(Path("a.td"), options)) == ["Made"]
    with pytest.raises(TdgenError, match=r"cannot find the included file 'late\.td'"):
        read_file(Path("b.td"), options)


def test_a_loop_of_links_in_a_revision_is_an_error(commit):
    Path("a.td").symlink_to("b.td")
    Path("b.td").symlink_to("a.td")
    with pytest.raises(TdgenError, match=r"cannot read 'a\.td'"):
        read_file(Path("a.td"), ReadOptions(provider=commit()))


def test_buffers_stand_for_files_whether_or_not_they_were_ever_saved(tmp_path, write):
    write({tmp_path / "a.td": "def Saved;"})
    texts = {tmp_path.resolve() / "a.td": 'include "new.td"', tmp_path.resolve() / "new.td": "def Typed;"}
    assert list(read_file(tmp_path / "a.td", ReadOptions(provider=Buffers(texts)))) == ["Typed"]


def test_bytes_that_are_not_utf_8_are_harmless_only_in_comments(tmp_path):
    path = tmp_path / "a.td"
    path.write_bytes(b'// it\x92s\ndef A { /* \xa9 */ string s = "//\xc3\xa9"; }')
    assert read_file(path, ReadOptions())["A"]["s"] == "//\xe9"
    for value in (b'"// \x92"', b"[{ // \x92\n }]"):
        path.write_bytes(b"def A { string s = " + value + b"; }")
        with pytest.raises(TdgenError, match="not UTF-8: byte 0x92"):
            read_file(path, ReadOptions())
