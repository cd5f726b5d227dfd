"""Reads the examples of README.md and docs/, and runs them.

A page is one script, run from top to bottom in an empty folder. A comment on the line above a fenced block marks it:

    <!-- file: PATH -->      write the block to a file; `append: PATH` adds to it
    <!-- run -->             sh: must exit with 0
                             python: must not raise; a page's blocks go on from one another
                             pycon: a doctest, in the same namespace
                             console: each `$ command` must print what follows it; `...` matches anything
    <!-- run: exit N -->     the same, where the last command must exit with N
    <!-- run: needs TOOL --> the same, but passed over where that program is missing, except in CI

Two comments stand alone:

    <!-- setup: COMMAND -->     a shell command that readers do not see; $REPO is the checkout
    <!-- files from: PAGE -->   write the files of another page

The working directory carries over from one block to the next.
"""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

REPO = Path(__file__).parents[1]
PAGES = [REPO / "README.md", REPO / "CONTRIBUTING.md", *sorted((REPO / "docs").glob("*.md"))]

_MARK = r"<!-- (?P<action>file|append|run|setup|files from)(?:: (?P<argument>[^\n]*?))? -->"
_BLOCK = r"(?P<fence>`{3,})(?P<language>[\w+-]*)\n(?P<text>.*?)^ *(?P=fence)$"
_STEP = re.compile(rf"^ *(?:{_MARK}\s*?^ *)?(?:{_BLOCK})?", re.DOTALL | re.MULTILINE)
_MATCHING = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class Step(NamedTuple):
    line: int
    action: str | None
    argument: str | None
    language: str | None
    text: str


def steps(page):
    source = page.read_text(encoding="utf-8") + "\n"
    for match in _STEP.finditer(source):
        line = source.count("\n", 0, match.start()) + 1
        action, text = match["action"], textwrap.dedent(match["text"] or "")
        if action in ("setup", "files from"):
            yield Step(line, action, match["argument"], None, "")
            action = None
        if action or match["fence"]:
            assert match["fence"], f"{page.name}:{line}: no block follows this mark"
            yield Step(line, action, match["argument"], match["language"], text)


def commands(step):
    """Each command of a console block, with what it prints."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", step.text, re.MULTILINE)


def _matches(expected, printed):
    # A line of `...` may also stand for no line at all.
    pattern = re.sub(r"\s*^ *\.\.\.$\s*", "...", expected, flags=re.MULTILINE)
    return doctest.OutputChecker().check_output(pattern, printed, _MATCHING)


class Reader:
    """Does what a page says, in this process and its working directory."""

    def __init__(self):
        self._namespace = {"__name__": "__main__"}
        self._last_folder = Path.cwd().parent / "last-folder"

    def follow(self, page, actions=("file", "append", "run", "setup", "files from")):
        for step in steps(page):
            if step.action in actions:
                try:
                    self._take(step)
                except Exception as failure:
                    failure.add_note(f"in the example at {page.name}:{step.line}")
                    raise

    def _take(self, step):
        if step.action == "files from":
            self.follow(REPO / "docs" / step.argument, ("file", "append", "files from"))
        elif step.action == "setup":
            self._shell(step.argument)
        elif step.action == "run":
            word, _, value = (step.argument or "exit 0").partition(" ")
            if word == "exit":
                self._run(step, int(value))
            elif shutil.which(value) or os.environ.get("TDGEN_REQUIRE_ORACLES"):
                self._run(step, 0)
        else:
            Path(step.argument).parent.mkdir(parents=True, exist_ok=True)
            with open(step.argument, "a" if step.action == "append" else "w", encoding="utf-8") as file:
                file.write(step.text)

    def _run(self, step, status):
        importlib.invalidate_caches()
        if step.language == "python":
            exec(step.text, self._namespace)
        elif step.language == "pycon":
            test = doctest.DocTestParser().get_doctest(step.text, {}, "example", None, step.line)
            test.globs = self._namespace
            assert not doctest.DocTestRunner(optionflags=_MATCHING).run(test, clear_globs=False).failed
        elif step.language == "console":
            *first, last = commands(step)
            for (command, expected), wanted in [*((each, 0) for each in first), (last, status)]:
                printed = self._shell(command, wanted)
                assert _matches(expected, printed), f"$ {command}\n{printed}"
        else:
            assert step.language == "sh", f"a {step.language} block cannot be run"
            self._shell(step.text, status)

    def _shell(self, script, status=0):
        done = subprocess.run(
            ["bash", "-ec", f"{script}\npwd > '{self._last_folder}'"],
            env={**os.environ, "REPO": str(REPO), "MAKEFLAGS": ""},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, f"exit {done.returncode} from:\n{script}\n{done.stdout}"
        if done.returncode == 0:
            os.chdir(self._last_folder.read_text().rstrip("\n"))
        return done.stdout


if __name__ == "__main__":
    sys.path[0] = ""
    sys.dont_write_bytecode = True
    Reader().follow(Path(sys.argv[1]))
