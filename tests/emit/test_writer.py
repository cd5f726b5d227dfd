"""The output folder stays whole, whatever goes wrong."""

import errno
import itertools
import os
import pickle
import pkgutil
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.emit.output import HEADER, Output
from tdgen.emit.writer import check_output, write_output

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, locks and symbolic links")


def output(complete=True, **packages):
    return Output(packages, complete)


def module(text):
    return f"{HEADER}{text}\n"


OLD = output(cpu={"a.py": module("A = 1"), "b.py": module("B = 1"), "old.h": "1"}, dsp={"a.py": module("")})
NEW = output(cpu={"a.py": module("A = 2"), "b.py": module("B = 2"), "doc/new.h": "2"}, gpu={"a.py": module("")})


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def kinds(wanted, folder):
    return {change.path.relative_to(folder).as_posix(): change.kind for change in check_output(wanted, folder)}


@pytest.fixture
def folder(tmp_path):
    write_output(OLD, tmp_path / "out")
    return tmp_path / "out"


def test_an_update_gives_what_a_first_run_does(folder, tmp_path):
    (folder / "dsp/__pycache__").mkdir()
    (folder / "dsp/__pycache__/a.cpython-311.pyc").touch()
    write_output(NEW, folder)
    write_output(NEW, tmp_path / "fresh")
    assert snapshot(folder) == snapshot(tmp_path / "fresh")
    assert kinds(NEW, folder) == {}


def test_check_sees_stale_missing_and_orphaned_files_and_writes_nothing(folder):
    (folder / "cpu/a.py").write_text(module("A = 0"))
    (folder / "cpu/b.py").rename(folder / "cpu/c.py")
    before = snapshot(folder)
    assert kinds(OLD, folder) == {"cpu/a.py": "stale", "cpu/b.py": "missing", "cpu/c.py": "orphaned"}
    assert "-A = 0\n+A = 1\n" in check_output(OLD, folder)[0].diff()
    assert snapshot(folder) == before


def test_a_long_diff_shows_its_start(tmp_path):
    def rows(value):
        return output(cpu={"a.py": module("".join(f"row({i}, {i % 2 and value})\n" for i in range(20_000)))})

    write_output(rows(1), tmp_path)
    lines = check_output(rows(2), tmp_path)[0].diff().splitlines()
    assert lines[4:6] == ["-row(1, 1)", "+row(1, 2)"]
    assert lines[200:] == ["... and more: 20000 lines differ in all"]


def test_unchanged_files_are_not_touched_even_with_crlf(folder):
    for path in folder.glob("*/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(path, (1, 1))
    assert check_output(OLD, folder) == write_output(OLD, folder) == []
    assert {path.stat().st_mtime for path in folder.glob("*/*")} == {1}


def test_other_files_are_kept(folder):
    mine = [folder / "__init__.py", folder / "dsp/hooks.py", folder / "cpu/notes.txt"]
    for path in mine:
        path.write_text("mine")
    write_output(NEW, folder)
    assert [path.read_text() for path in mine] == ["mine"] * 3


def test_one_root_leaves_the_packages_of_others(folder):
    write_output(output(complete=False, gpu={"a.py": module("")}), folder)
    assert kinds(OLD, folder) == {"gpu/a.py": "orphaned"}


@pytest.mark.parametrize("path", ["cpu/b.py", "cpu/doc/new.h", "cpu/doc", "gpu", "gpu/a.py/inner"])
def test_a_file_that_tdgen_did_not_write_is_never_replaced(folder, path):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text("mine")
    before = snapshot(folder)
    with pytest.raises(TdgenError, match=r"did not write|needs a folder"):
        write_output(NEW, folder)
    assert snapshot(folder) == before


@pytest.mark.parametrize("path", ["../x.py", "/x.py", "a/../../x.py", "..\\x.py", "C:x.py", "", "a\nb", "A.py"])
def test_names_that_leave_the_package_or_clash_are_refused(tmp_path, path):
    with pytest.raises(TdgenError, match=r"cannot be the name|ignores case"):
        write_output(output(cpu={"a.py": "", path: ""}), tmp_path / "deep/out")
    assert snapshot(tmp_path) == {}


@posix_only
def test_links_and_listings_do_not_lead_outside(folder, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.py").write_text(module("kept"))
    (folder / "gpu").symlink_to(outside)
    (folder / "cpu/link").symlink_to(outside)
    with (folder / "cpu/.tdgen-files").open("a") as listing:
        listing.write("../../outside/a.py\nlink/a.py\n")
    with pytest.raises(TdgenError, match="symbolic link"):
        write_output(NEW, folder)
    write_output(OLD, folder)
    assert snapshot(outside) == {"a.py": module("kept").encode()}


@pytest.mark.slow
@pytest.mark.parametrize("function", ["os.fsync", "shutil.copy2", "pathlib.Path.replace", "pathlib.Path.mkdir"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "cannot write .*: No space left"),
        (OSError(errno.EROFS, "Read-only file system"), "cannot write .*: Read-only"),
        (KeyboardInterrupt("stop"), "stop"),
    ],
)
def test_a_fault_at_any_step_leaves_the_old_files(folder, monkeypatch, function, fault, seen):
    before = snapshot(folder)
    real = pkgutil.resolve_name(function)
    for failing_call in itertools.count():
        calls = itertools.count()

        def faulty(*args, calls=calls, failing_call=failing_call, **keywords):
            if next(calls) == failing_call:
                raise fault
            return real(*args, **keywords)

        monkeypatch.setattr(function, faulty)
        try:
            write_output(NEW, folder)
            break
        except (TdgenError, KeyboardInterrupt) as failure:
            assert re.search(seen, str(failure))
            assert snapshot(folder) == before
    assert failing_call > 2


KILLED_RUN = """
import itertools, os, pickle, signal, sys
from tdgen.emit.writer import write_output
wanted, folder, moment = pickle.load(sys.stdin.buffer)
steps = itertools.count()
def kill_at_moment(event, _):
    if event in ("os.rename", "os.remove") and next(steps) == moment:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_at_moment)
write_output(wanted, folder)
"""


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("moment", range(7))
def test_a_kill_leaves_whole_files_that_the_next_run_mends(folder, tmp_path, moment):
    old = snapshot(folder)
    write_output(NEW, tmp_path / "fresh")
    new = snapshot(tmp_path / "fresh")
    run = subprocess.run([sys.executable, "-c", KILLED_RUN], input=pickle.dumps((NEW, folder, moment)))
    assert run.returncode == -signal.SIGKILL
    left = {path: data for path, data in snapshot(folder).items() if not path.startswith(".")}
    assert all(data in (old.get(path), new.get(path)) for path, data in left.items())
    assert kinds(NEW, folder)
    write_output(NEW, folder)
    assert {"dsp": False} | snapshot(folder) == {"dsp": False} | new  # An orphan's empty folder may stay.


@posix_only
def test_runs_at_once_take_turns(folder):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda wanted: write_output(wanted, folder), [NEW, OLD] * 10))
    assert not kinds(OLD, folder) or not kinds(NEW, folder)


def test_a_replaced_module_is_not_imported_from_its_cache(folder):
    def imported():
        script = "import sys; sys.dont_write_bytecode = False; import cpu.a; print(cpu.a.A)"
        os.utime(folder / "cpu/a.py", (1, 1))
        return subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).strip()

    assert imported() == "1"
    write_output(NEW, folder)
    assert imported() == "2"


def test_the_output_folder_is_a_file(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(TdgenError, match="it is not a folder"):
        write_output(NEW, tmp_path / "out")
