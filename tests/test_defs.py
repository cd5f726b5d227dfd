"""defs/ is TableGen that LLVM's own tool takes too."""

import subprocess
from pathlib import Path

import pytest

import tdgen

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
@pytest.mark.parametrize("root", ["gcn.td", "r600.td"])
def test_llvm_tblgen_takes_it_without_a_warning(root, oracle):
    folders = ["-I", ROOT / "defs", "-I", Path(tdgen.__file__).parent / "include"]
    command = [oracle("llvm-tblgen"), *folders, "--null-backend", ROOT / "defs" / root]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
