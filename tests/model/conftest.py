"""Fixtures for the model's tests."""

import subprocess

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.model.model import Model


@pytest.fixture
def model_of(load):
    """`model_of(text)` is the model of the prelude and `text`."""
    return lambda text: Model(load(f'include "tdgen/target.td"\n{text}'))


@pytest.fixture
def errors_of(model_of):
    """`errors_of(text)` is the text of the errors that modelling gives."""

    def errors(text):
        with pytest.raises(TdgenError) as failure:
            model = model_of(text)
            _ = model.target.processors, model.target.modes, model.target.registers
            _ = model.tables, model.mappings, model.encodings, model.selection
        return str(failure.value)

    return errors


@pytest.fixture
def with_llvm(oracle, package_of, tmp_path):
    """`with_llvm(text, backend)` is our package from `text`, and llvm-tblgen's C++ from it on LLVM's own classes."""

    def run(text, backend):
        tool = oracle("llvm-tblgen")
        headers = tool.resolve().parent.parent / "include"
        if not (headers / "llvm/Target/Target.td").exists():
            pytest.skip("LLVM's headers are not installed")
        path = tmp_path / "oracle.td"
        path.write_text(f'include "llvm/Target/Target.td"\ninclude "llvm/TableGen/SearchableTable.td"\n{text}')
        result = subprocess.run([tool, path, f"-I{headers}", f"-gen-{backend}"], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return package_of(text), result.stdout

    return run
