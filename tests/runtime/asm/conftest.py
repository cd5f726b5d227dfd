import importlib.util
import sys
from pathlib import Path

import pytest

import tdgen
from tdgen.runtime import Machine


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The tables of machine.td. The bytes that tests expect are worked out by hand from that file."""
    folder = tmp_path_factory.mktemp("tables")
    tdgen.generate(Path(__file__).with_name("machine.td"), folder)
    spec = importlib.util.spec_from_file_location("sample_machine", folder / "machine/__init__.py")
    tables = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(tables)
    return tables


@pytest.fixture(scope="session")
def machine(package):
    return Machine(package)
