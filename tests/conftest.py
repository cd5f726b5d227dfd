"""Fixtures that all tests share."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def oracle():
    """`oracle("llvm-mc")` is the path of that LLVM 22 tool. Without it the test skips, or fails in CI."""

    def find(tool):
        path = shutil.which(f"{tool}-22") or shutil.which(tool, path="/usr/lib/llvm-22/bin")
        if path is None:
            give_up = pytest.fail if os.environ.get("TDGEN_REQUIRE_ORACLES") else pytest.skip
            give_up(f"{tool} 22 is not installed")
        return Path(path)

    return find


@pytest.fixture
def load(tmp_path):
    """`load(text)` evaluates the text of a .td file and returns its records."""
    from tdgen.evaluate import ReadOptions, read_file

    def load_text(text, name="test.td", **options):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return read_file(path, ReadOptions(**options))

    return load_text
