"""Times tdgen beside llvm-tblgen on any .td file.

    python -m benchmarks.versus_tblgen [--job records|json|tables] [--runs N] [--tblgen PATH] FILE.td [-I DIR]...

The two run in turn, each in a fresh process. It prints the medians of processor time and peak memory, and their ratios.
For `tables`, llvm-tblgen runs once for each table: its times are added, and its highest peak is taken.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import tempfile

from benchmarks.processes import TDGEN, measure

_MODES = {"records": "--null-backend", "json": "--dump-json"}
_BACK_ENDS = "instr-info", "register-info", "searchable-tables", "dag-isel", "emitter"


def both(job: str, tblgen: str, shared: list[str]) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        ours = measure([*TDGEN, *shared, *(["-o", scratch] if job == "tables" else [_MODES[job]])])
    actions = [f"-gen-{name}" for name in _BACK_ENDS] if job == "tables" else [_MODES[job]]
    seconds, megabytes = zip(*[measure([tblgen, *shared, action]) for action in actions], strict=True)
    return {"tdgen": ours, "llvm-tblgen": (sum(seconds), max(megabytes))}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--job", choices=[*_MODES, "tables"], default="records")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--tblgen", default=shutil.which("llvm-tblgen-22") or shutil.which("llvm-tblgen"))
    options, shared = parser.parse_known_args()
    if not options.tblgen or not shared:
        parser.error("name a .td file, and llvm-tblgen with --tblgen if it is not on PATH")
    shared.append("--no-warn-on-unused-template-args")
    runs = [both(options.job, options.tblgen, shared) for _ in range(max(1, options.runs))]
    medians = {name: [statistics.median(run[name][part] for run in runs) for part in (0, 1)] for name in runs[0]}
    for name, (seconds, megabytes) in medians.items():
        print(f"{name:<12}{seconds:8.2f} s{megabytes:8.0f} MB")
    time, memory = (ours / theirs for ours, theirs in zip(*medians.values(), strict=True))
    ratios = [run["tdgen"][0] / run["llvm-tblgen"][0] for run in runs]
    print(f"{'ratio':<12}{time:8.2f}  {memory:8.2f}   (time from {min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
