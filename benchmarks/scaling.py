"""Shows how time and memory grow when one dimension of the input is made ten times larger.

    python -m benchmarks.scaling [DIMENSION...]

Each figure is the least of several fresh runs of `tdgen FILE -o DIR`. The net growth leaves out what a run costs on
an input of size 1.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.processes import TDGEN, measure

_RUNS = 3
_TARGET = """\
include "tdgen/target.td"
foreach n = 0...7 in def R#n : Register<"r"#n> { let HWEncoding = n; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 7)>;
class Op<int opcode> : Instruction {
  bits<3> d;
  bits<3> a;
  bits<32> Inst = {0b00, !cast<bits<24>>(opcode){23...0}, d, a};
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a);
  let AsmString = "op" # opcode # " $d, $a";
  let Size = 4;
}
def OP : Op<0>;
"""


def _records(count: int, folder: Path) -> str:
    return "".join(f"def OP{n} : Op<{n + 1}>;\n" for n in range(count))


def _fields(count: int, folder: Path) -> str:
    fields = "".join(f"  int f{n + 1} = !add(f{n}, seed);\n" for n in range(count))
    return f"class Wide<int seed> {{\n  int f0 = seed;\n{fields}}}\nforeach n = 0...9 in def W#n : Wide<n>;\n"


def _patterns(count: int, folder: Path) -> str:
    return "".join(f"def : Pat<(add i32:$a, {n}), (OP $a)>;\n" for n in range(count))


def _includes(count: int, folder: Path) -> str:
    for n in range(count):
        (folder / f"part{n}.td").write_text(f"#ifndef PART{n}\n#define PART{n}\ndef P{n} {{ int n = {n}; }}\n#endif\n")
    return "".join(f'include "part{n}.td"\n' for n in range(count))


def _list(count: int, folder: Path) -> str:
    return f"""
        class Row<list<int> items> {{
          list<int> Odd = !filter(item, items, !and(item, 1));
          list<string> Texts = !foreach(item, items, "n" # item);
          int Sum = !foldl(0, items, sum, item, !add(sum, item));
        }}
        def Long : Row<[{", ".join(map(str, range(count)))}]>;
        def Rows : GenericTable {{ let FilterClass = "Row"; let Fields = ["Odd", "Texts", "Sum"]; }}
    """


_DIMENSIONS: dict[str, tuple[Callable[[int, Path], str], int]] = {
    "records": (_records, 4_000),
    "fields": (_fields, 5_000),
    "patterns": (_patterns, 1_000),
    "includes": (_includes, 2_000),
    "list": (_list, 40_000),
}


def _cost(make: Callable[[int, Path], str], count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "scaled.td")
        root.write_text(_TARGET + make(count, root.parent))
        runs = [measure([*TDGEN, str(root), "-o", str(root.with_name(str(run)))]) for run in range(_RUNS)]
    return min(seconds for seconds, _ in runs), min(megabytes for _, megabytes in runs)


def _growth(base: float, usual: float, larger: float, unit: str) -> str:
    net = (larger - base) / (usual - base)
    return f"{usual:7.2f} -> {larger:7.2f} {unit:2} (x{larger / usual:.1f}, net x{net:.1f})"


def main(names: list[str]) -> None:
    base = _cost(_records, 1)
    print(f"size 1: {base[0]:.2f} s, {base[1]:.0f} MB")
    for name in names:
        make, count = _DIMENSIONS[name]
        usual, larger = _cost(make, count), _cost(make, 10 * count)
        cells = map(_growth, base, usual, larger, ("s", "MB"))
        print(f"{name:9}{count:7,} -> {10 * count:7,}", *cells, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(_DIMENSIONS))
