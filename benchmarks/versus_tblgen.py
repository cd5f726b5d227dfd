"""Times tdgen beside llvm-tblgen on any .td file.

    python -m benchmarks.versus_tblgen [--job records|json] [--runs N] [--tblgen PATH] FILE.td [-I DIR] [-D MACRO]

The two run in turn, each in a fresh process. It prints the medians of processor time and peak memory, and their ratios.
"""

from __future__ import annotations

import argparse
import shutil
import statistics

from benchmarks.processes import TDGEN, measure

_MODES = {"records": "--null-backend", "json": "--dump-json"}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--job", choices=_MODES, default="records")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--tblgen", default=shutil.which("llvm-tblgen-22") or shutil.which("llvm-tblgen"))
    options, shared = parser.parse_known_args()
    if not options.tblgen or not shared:
        parser.error("name a .td file, and llvm-tblgen with --tblgen if it is not on PATH")
    shared += [_MODES[options.job], "--no-warn-on-unused-template-args"]
    commands = {"tdgen": [*TDGEN, *shared], "llvm-tblgen": [options.tblgen, *shared]}
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(max(1, options.runs))]
    medians = {name: [statistics.median(run[name][part] for run in runs) for part in (0, 1)] for name in commands}
    for name, (seconds, megabytes) in medians.items():
        print(f"{name:<12}{seconds:8.2f} s{megabytes:8.0f} MB")
    time, memory = (ours / theirs for ours, theirs in zip(*medians.values(), strict=True))
    print(f"{'ratio':<12}{time:8.2f}  {memory:8.2f}")


if __name__ == "__main__":
    main()
