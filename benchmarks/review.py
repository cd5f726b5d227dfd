"""Times `tdgen diff` and `tdgen explain` against plain evaluation of the same files.

    python -m benchmarks.review OLD NEW RECORD [OPTION...]

NEW is an edited copy of OLD, RECORD is best an instruction, and the options are tdgen's. Each figure is the processor
time of one fresh process.
"""

from __future__ import annotations

import sys

from benchmarks.processes import TDGEN, measure


def main(old: str, new: str, record: str, *options: str) -> None:
    commands = {"--null-backend": [new], "diff": [old, new], "explain": [new, record]}
    figures = {name: measure([*TDGEN, name, *arguments, *options]) for name, arguments in commands.items()}
    for name, (seconds, megabytes) in figures.items():
        ratio = seconds / figures["--null-backend"][0]
        print(f"tdgen {name:<15}{seconds:6.1f} s {megabytes:6.0f} MB {ratio:5.2f} times evaluating")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
