"""Leaving parts out of a package, and what a broken part does to the others."""

import importlib
import subprocess
import sys

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.emit.render import PARTS, Renderer
from tdgen.model.model import Model

CPU = """include "tdgen/target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Cpu", [i32], 32, (add R0)>;
def ADD : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a, GPR:$b);
  let mayStore = 0;
}
"""
BROKEN_PATTERN = "def : Pat<(add i32:$x, i32:$y), (ADD $x)>;\n"
BROKEN_TABLE = 'def T : GenericTable { let FilterClass = "Missing"; let Fields = ["x"]; }\n'


@pytest.fixture
def imported(tmp_path, monkeypatch, write):
    def write_and_import(files):
        write({tmp_path / "out/parts_cpu" / name: text for name, text in files.items()})
        monkeypatch.syspath_prepend(tmp_path / "out")
        return importlib.import_module("parts_cpu")

    yield write_and_import
    for name in [name for name in sys.modules if name.startswith("parts_cpu")]:
        del sys.modules[name]


def test_every_broken_part_is_reported_with_how_to_skip_it(load):
    with pytest.raises(TdgenError) as failure:
        Renderer().package(Model(load(CPU + BROKEN_PATTERN + BROKEN_TABLE)))
    skips = [[part for part in PARTS if f"--skip {part}" in each.help] for each in failure.value.diagnostics]
    assert skips == [["selection"], ["tables"]]


def test_a_skipped_part_is_not_computed_and_says_why_it_is_missing(load, imported):
    model = Model(load(CPU + BROKEN_PATTERN))
    cpu = imported(Renderer().package(model, frozenset({"selection"})))
    assert not model.failures
    assert "selection" not in cpu.__all__
    with pytest.raises(ImportError, match="without --skip selection"):
        _ = cpu.selection
    with pytest.raises(ImportError, match="without --skip selection"):
        importlib.import_module("parts_cpu.selection")
    add = cpu.instructions.INSTRUCTIONS["ADD"]
    assert (add.may_load, add.may_store, add.has_side_effects) == (None, False, None)


@pytest.mark.slow
def test_mypy_knows_which_modules_a_package_has(load, imported, tmp_path):
    imported(Renderer(standalone=True).package(Model(load(CPU))))
    (tmp_path / "out/use.py").write_text("import parts_cpu\nparts_cpu.registers.REGISTERS\nparts_cpu.typo\n")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "use.py"]
    report = subprocess.run(command, cwd=tmp_path / "out", capture_output=True, text=True).stdout
    assert [line.split(": error")[0] for line in report.splitlines() if ": error" in line] == ["use.py:3"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        ('def Bad : RegisterClass<"Cpu", [i32], 32, (add ADD)>;', ["registers"]),
        ('def : Processor<"a", NoItineraries, []>; def : Processor<"a", NoItineraries, []>;', ["features"]),
        ("def Bad : Instruction { let OutOperandList = (ins); }", ["encodings", "instructions", "selection"]),
    ],
)
def test_skipping_what_the_help_names_is_enough(load, fault, broken):
    records = load(CPU + fault)
    with pytest.raises(TdgenError) as failure:
        Renderer().package(Model(records))
    named = {part for part in PARTS if f"--skip {part}" in str(failure.value)}
    assert set(broken) <= named <= {*broken, "selection", "assembly"}
    assert Renderer().package(Model(records), frozenset(named))
