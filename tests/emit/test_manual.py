"""The example that docs/prelude.md starts and docs/generated.md goes on with."""

import re
import subprocess
import sys
from pathlib import Path

from tdgen.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


def first_block(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_example_runs(tmp_path):
    (tmp_path / "Toy.td").write_text(first_block("prelude.md", "tablegen"))
    assert main([str(tmp_path), "-o", str(tmp_path / "generated")]) == 0
    run = subprocess.run([sys.executable, "-c", first_block("generated.md", "python")], cwd=tmp_path)
    assert run.returncode == 0
