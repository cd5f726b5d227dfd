"""The manual's examples run, its commands and flags exist, and its links lead somewhere. See tests/manual.py."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import manual
import pytest

from tdgen.cli.main import parse

each_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)


def follow(page, tmp_path):
    (tmp_path / "work").mkdir()
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, manual.__file__, page]
    return subprocess.run(command, cwd=tmp_path / "work", env=environment, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in manual.PAGES if any(step.action == "run" for step in manual.steps(page))],
    ids=lambda page: page.name,
)
def test_marked_examples_run(page, tmp_path):
    done = follow(page, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "block", ["sh\nfalse\ntrue", "python\nassert 1 == 2", "pycon\n>>> 1\n2", "console\n$ echo one\ntwo"]
)
def test_a_wrong_example_fails(block, tmp_path):
    (tmp_path / "page.md").write_text(f"# Title\n\n<!-- run -->\n```{block}\n```")
    assert "in the example at page.md:3" in follow(tmp_path / "page.md", tmp_path).stderr


@each_page
def test_python_blocks_compile(page):
    for step in manual.steps(page):
        if step.language == "python":
            compile("\n" * step.line + step.text, page, "exec")


@pytest.mark.slow
@each_page
def test_commands_and_flags_exist(page):
    for step in manual.steps(page):
        if step.language in ("sh", "console") and step.action != "run":
            start = r"^\$ " if step.language == "console" else "^"
            for line in re.findall(
                start + r"tdgen( [^|<>&;$\[\n]*)(?![^\n]*[$\[])", step.text.replace("\\\n", ""), re.M
            ):
                try:
                    parse(shlex.split(line, comments=True))
                except SystemExit as exit:
                    assert exit.code == 0, f"{page.name}:{step.line}: tdgen{line}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
