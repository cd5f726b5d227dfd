"""The committed tables are what defs/ gives, and their diffs stay small."""

import difflib
import shutil
from pathlib import Path

import pytest

from tdgen.driver.job import render
from tdgen.driver.settings import Config
from tdgen.emit.writer import check_output

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def output():
    return render(Config(sources=(REPOSITORY / "defs",))).output


def problems(output, folder):
    """Beside what `--check` finds, this counts files that tdgen did not write: generated/ should have none."""
    found = {change.path.relative_to(folder).as_posix(): change.kind for change in check_output(output, folder)}
    expected = {"__init__.py", *(f"{name}/{path}" for name, files in output.packages.items() for path in files)}
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts)
    return found | dict.fromkeys({path.relative_to(folder).as_posix() for path in files} - expected, "orphaned")


@pytest.mark.slow
def test_generated_is_fresh(output):
    assert problems(output, REPOSITORY / "generated") == {}, "run `make tables`"


@pytest.mark.slow
def test_stale_missing_and_orphaned_files_are_noticed(output, tmp_path):
    copy = shutil.copytree(REPOSITORY / "generated", tmp_path / "generated")
    with (copy / "gcn/features.py").open("a") as file:
        file.write("# an edit\n")
    (copy / "gcn/tables.py").rename(copy / "gcn/old.py")
    (copy / "gcn/stray.txt").touch()
    assert problems(output, copy) == {
        "gcn/features.py": "stale",
        "gcn/tables.py": "missing",
        "gcn/old.py": "orphaned",
        "gcn/stray.txt": "orphaned",
    }


@pytest.mark.slow
def test_a_new_ds_instruction_adds_its_rows_and_changes_no_other_line(output, tmp_path):
    defs = shutil.copytree(REPOSITORY / "defs", tmp_path / "defs")
    path, neighbour = defs / "gcn/ds.td", "def DS_READ_I8 "
    # It comes before all that share its operands, by name and in the source, so none can be named after a first user.
    path.write_text(path.read_text().replace(neighbour, f"def DS_A_NEW_READ : DSRead<Op<0xf0>>;\n{neighbour}", 1))
    before, after = output.packages["gcn"], render(Config(sources=(defs / "gcn.td",))).output.packages["gcn"]
    assert before.keys() == after.keys()
    changed = set()
    for name in before:
        for line in list(difflib.unified_diff(before[name].splitlines(), after[name].splitlines(), n=0))[2:]:
            assert line.startswith("@@") or (line.startswith("+") and '"DS_A_NEW_READ"' in line)
            changed.add(name)
    assert changed == {"encodings.py", "instructions.py"}
