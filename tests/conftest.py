"""Fixtures that all tests share."""

import importlib.util
import os
import shutil
import sys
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


@pytest.fixture
def package_of(tmp_path):
    """`package_of(text)` generates tables from the prelude and `text`, and imports their package.

    Other keywords are fields of `Config`.
    """
    from tdgen.driver.job import render
    from tdgen.driver.settings import Config
    from tdgen.emit.writer import write_output

    names = []

    def generate_and_import(text, include="tdgen/target.td", **options):
        name = f"tables_under_test_{len(names)}"
        names.append(name)
        path = tmp_path / f"{name}.td"
        path.write_text(f'include "{include}"\n{text}', encoding="utf-8")
        write_output(render(Config(sources=(path,), **options)).output, tmp_path / "out")
        spec = importlib.util.spec_from_file_location(name, tmp_path / "out" / name / "__init__.py")
        package = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(package)
        return package

    yield generate_and_import
    for module in [module for module in sys.modules if module.split(".")[0] in names]:
        del sys.modules[module]


@pytest.fixture
def write():
    """`write({path: text})` writes files, and makes their folders."""

    def write_files(files):
        for path, text in files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(text.encode())

    return write_files
