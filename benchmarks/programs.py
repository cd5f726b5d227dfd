"""Times the assembler on programs of two sizes, to show that ten times the program costs about ten times as much.

    python -m benchmarks.programs [LINES]

The machine is that of the assembler's tests, which has a short branch and a long one.
"""

from __future__ import annotations

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tdgen
from tdgen.cli.gpu_options import load_package
from tdgen.runtime import Machine


def _ordinary(count: int) -> str:
    draw = random.Random(0)
    lines = ["set r1, {} & 0x7fff", "addi r2, {} & 63", "load r3, 4(r2)", "b.ne l{}", ".4byte l{}"]
    near = [min(max(n + draw.randrange(-200, 200), 0), count - 1) for n in range(count)]
    return "".join(f"l{n}: {draw.choice(lines).format(near[n])}\n" for n in range(count))


def _chain(count: int) -> str:
    """Each branch only just reaches over the next, and the last does not reach."""
    links = [f"b.eq l{n}\n{f'l{n - 1}:' * bool(n)} .zero 252\n" for n in range(count // 2)]
    return "".join(links) + f".zero 6\nl{len(links) - 1}:"


_PROGRAMS: dict[str, Callable[[int], str]] = {
    "labels and branches": _ordinary,
    "a chain of growing branches": _chain,
    "labels on one line": lambda count: "".join(f"l{n}: " for n in range(count * 10)),
    "data on one line": lambda count: ".byte " + "1 + 1, " * count + "0",
    "numeric labels": lambda count: "1: b.eq 1b\n" * count,
}


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tdgen.generate(Path(__file__).parents[1] / "tests/runtime/asm/machine.td", folder)
        machine = Machine(load_package(Path(folder), "machine"))
        for name, program in _PROGRAMS.items():
            seconds = []
            for text in (program(count), program(10 * count)):
                start = time.process_time()
                machine.assemble(text)
                seconds.append(time.process_time() - start)
            print(f"{name:<30}{seconds[0]:6.2f} s {seconds[1]:6.2f} s {seconds[1] / seconds[0]:5.1f} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
