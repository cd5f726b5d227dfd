"""The language, on the programs in programs/. Their `//= Record.field value` marks are llvm-tblgen's values."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tdgen.emit.json_dump import dump_json
from tdgen.emit.record_dump import print_records
from tdgen.evaluate import PRELUDE_DIR, ReadOptions, read_file
from tdgen.records import value_text

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.td"))
DEFS = sorted(Path(__file__).parents[2].glob("defs/*.td"))
INSTALLED = [
    "/usr/include/llvm-22/llvm/Target/Target.td",
    "/usr/include/llvm-22/llvm/Frontend/OpenMP/OMP.td",
    "/usr/lib/llvm-22/include/mlir/Dialect/Arith/IR/ArithOps.td",
    "/usr/lib/llvm-22/include/mlir/Dialect/Linalg/IR/LinalgOps.td",
]
INCLUDES = (Path("/usr/include/llvm-22"), Path("/usr/lib/llvm-22/include"), PRELUDE_DIR)
ANONYMOUS = re.compile(r"anonymous_\d+")


def marks(path):
    return re.findall(r"//= (\w+)\.(\w+) (.*)", path.read_text(encoding="utf-8"))


def tblgen(oracle, path, mode):
    folders = [f"-I{folder}" for folder in (path.parent, *INCLUDES)]
    command = [oracle("llvm-tblgen"), path, mode, *folders]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def defs_in(text):
    """The text of each def, by name. Anonymous names are unspecified, so their numbers are dropped."""
    section = text.partition("------------- Defs -----------------\n")[2]
    return [(block.split()[0], ANONYMOUS.sub("anonymous", block)) for block in ("\n" + section).split("\ndef ")[1:]]


def assert_same_records(ours, theirs):
    """Named records are equal. LLVM also makes helper records that nothing uses, so ours are a subset of its."""
    named = [{name: text.rstrip() for name, text in side if not ANONYMOUS.search(name)} for side in (ours, theirs)]
    assert named[0] == named[1]
    assert {text.rstrip() for _, text in ours} <= {text.rstrip() for _, text in theirs}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_marked_values(path):
    records = read_file(path, ReadOptions())
    assert marks(path)
    assert [(name, field, value_text(records[name][field])) for name, field, _ in marks(path)] == marks(path)


@pytest.mark.slow
@pytest.mark.parametrize("path", PROGRAMS + DEFS, ids=lambda path: path.stem)
def test_printed_records_equal_llvm_tblgens(oracle, path):
    theirs = defs_in(tblgen(oracle, path, "--print-records"))
    assert_same_records(defs_in("".join(print_records(read_file(path, ReadOptions())))), theirs)


@pytest.mark.slow
@pytest.mark.parametrize("path", PROGRAMS + [Path(name) for name in INSTALLED], ids=lambda path: path.stem)
def test_json_equals_llvm_tblgens(oracle, path):
    def records_in(text):
        dump = json.loads(text)
        dump["!instanceof"] = {
            c: [n for n in names if not ANONYMOUS.search(n)] for c, names in dump["!instanceof"].items()
        }
        for record in dump.values():
            if isinstance(record, dict) and "!fields" in record:
                record["!fields"].sort()
                del record["!locs"]
        return [(name, ANONYMOUS.sub("anonymous", json.dumps(record))) for name, record in dump.items()]

    theirs = records_in(tblgen(oracle, path, "--dump-json"))
    assert_same_records(records_in("".join(dump_json(read_file(path, ReadOptions(INCLUDES))))), theirs)


def test_a_class_prints_as_llvm_tblgen_prints_it(oracle, tmp_path):
    path = tmp_path / "classes.td"
    path.write_text("""
        class A<bits<4> x, int n = 2, string s = "a"> {
          bits<2> low = x {1...0} /* low, half */;
          int twice = !mul(n, 2);
          string name = NAME # s;
          field bits<2> Inst;
          code body = [{ return; }];
        }
        class B<int m> : A<5, !add(m, 1)> { list<int> l = [m, twice]; let Inst{0} = 1; }
    """)
    theirs = tblgen(oracle, path, "--print-records")
    assert "".join(print_records(read_file(path, ReadOptions()))) == theirs


def test_locations_equal_llvm_tblgens_inside_loops_and_conditions(oracle, tmp_path):
    path = tmp_path / "places.td"
    path.write_text("""
        multiclass Inner<list<int> l, int n, bit b = !eq(n, 1)> {
          def _plain;
          foreach i = [n, 9] in def _literal # i;
          foreach i = [n] in if i then def _traced;
          foreach i = l in def _loop # i;
          if b then def _if;
          if 1 then def _always;
        }
        multiclass Outer<list<int> l, int n> {
          defm _known : Inner<[1], 1>;
          defm _list : Inner<[n], 1>;
          defm _passed : Inner<l, n>;
          if n then defm _guarded : Inner<[1], 1>;
        }
        multiclass Child : Outer<[2], 1>;
        defm X : Outer<[3], 1>;
        foreach n = [1] in defm Y : Child;
    """)
    sides = tblgen(oracle, path, "--dump-json"), "".join(dump_json(read_file(path, ReadOptions())))
    theirs, ours = ({n: each["!locs"] for n, each in json.loads(side).items() if n[0] != "!"} for side in sides)
    assert ours == theirs


def test_locations_are_the_def_and_each_defm_but_no_parent_multiclass(load):
    records = load("multiclass A { def _a; }\nmulticlass B : A;\nmulticlass C {\ndefm _b : B; }\ndefm X : C;")
    assert json.loads("".join(dump_json(records)))["X_b_a"]["!locs"] == ["test.td:1", "test.td:4", "test.td:5"]
