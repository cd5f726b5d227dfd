"""`--watch`, as a process that a user edits files under."""

import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

SETTINGS = '[tool.tdgen]\nsources = "defs"\noutput = "out"\ntemplates = "t"\ninclude-dirs = "lib"\n'
PATIENCE = 60


@pytest.fixture
def watcher(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write({"pyproject.toml": SETTINGS, "t/n.txt.jinja": "{{ records.x.N }}", "lib/deep/n.td": "def x { int N = 1; }"})
    write({"defs/a.td": 'include "deep/n.td"'})
    # Under nohup or in a background job SIGINT is ignored, and a child would inherit that. It inherits no handler.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([sys.executable, "-m", "tdgen", "--watch"], stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, handler)
    with process:
        process.lines = queue.Queue()
        threading.Thread(target=lambda: [process.lines.put(line) for line in process.stderr], daemon=True).start()
        yield process
        process.kill()


def wait_for(process, condition):
    """Until a run has ended and the condition holds of what has been printed."""
    printed = ""
    while not ("watching" in printed and condition(printed)):
        printed += process.lines.get(timeout=PATIENCE)
    return printed


def holds(path, text):
    return lambda printed: Path(path).exists() and Path(path).read_text() == text


@pytest.mark.slow
def test_each_kind_of_edit_is_seen(watcher, write):
    wait_for(watcher, holds("out/a/n.txt", "1"))

    write({"lib/deep/saving": "def x { int N = 2; }"})
    Path("lib/deep/saving").replace("lib/deep/n.td")
    wait_for(watcher, holds("out/a/n.txt", "2"))

    write({"lib/deep/n.td": "def x { int N = ; }"})
    wait_for(watcher, lambda printed: "n.td:1:" in printed)
    assert Path("out/a/n.txt").read_text() == "2"

    write({"lib/deep/n.td": "def x { int N = 3; }", "t/new/m.txt.jinja": "{{ records.x.N + 1 }}"})
    wait_for(watcher, holds("out/a/new/m.txt", "4"))

    write({"defs/b.td": "def x { int N = 5; }"})
    wait_for(watcher, holds("out/b/n.txt", "5"))

    shutil.rmtree("lib/deep")
    for number in "67":
        write({"lib/deep/n.td": f"def x {{ int N = {number}; }}"})
        wait_for(watcher, holds("out/a/n.txt", number))

    write({"pyproject.toml": SETTINGS.replace('"out"', '"moved"')})
    wait_for(watcher, holds("moved/b/n.txt", "5"))

    watcher.send_signal(signal.SIGINT)
    assert watcher.wait(PATIENCE) == 130


@pytest.mark.slow
@pytest.mark.parametrize(("name", "path"), [("x.inc", "defs/x.inc"), ("sub/far/x.td", "lib/sub/far/x.td")])
def test_an_include_that_is_created_later_is_seen(watcher, write, name, path):
    wait_for(watcher, holds("out/a/n.txt", "1"))
    write({"defs/a.td": f'include "{name}"'})
    wait_for(watcher, lambda printed: f"cannot find the included file '{name}'" in printed)
    time.sleep(0.5)  # so that no run that the edit set off is still to come
    write({path: "def x { int N = 2; }"})
    wait_for(watcher, holds("out/a/n.txt", "2"))


@pytest.mark.slow
def test_an_error_is_reported_before_the_run_gets_to_it(watcher, write):
    write({"defs/a.td": 'dump "whole run"; include "deep/n.td"'})
    wait_for(watcher, lambda printed: "whole run" in printed)
    time.sleep(1)  # so that no run is under way
    write({"lib/deep/n.td": "def x : Nope;"})
    printed = ""
    while not ("Nope" in printed and "as it was" in printed):
        printed += watcher.lines.get(timeout=PATIENCE)
    last_run = printed.rpartition("changed; watching")[2]
    assert last_run.index("no class named 'Nope'") < last_run.index("whole run")
    assert last_run.count("no class named 'Nope'") == 1


@pytest.mark.slow
def test_the_first_run_is_not_repeated_and_an_error_that_two_roots_share_is_shown_once(watcher, write):
    wait_for(watcher, holds("out/a/n.txt", "1"))
    time.sleep(1)  # so that a second run would have ended
    assert watcher.lines.empty()
    write({"defs/b.td": 'include "deep/n.td"'})
    wait_for(watcher, holds("out/b/n.txt", "1"))
    write({"lib/deep/n.td": "def x : Nope;"})
    assert wait_for(watcher, lambda printed: "Nope" in printed).count("no class named 'Nope'") == 1
