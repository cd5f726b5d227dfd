"""Times `tdgen disasm` and `asm` on a whole C library, beside llvm-objdump, Capstone and llvm-mc.

    python -m benchmarks.libc riscv64|aarch64 PACKAGE [LLVM_BIN]

PACKAGE is generated from LLVM's back end and tdgen's overlay. The library is Debian's, from libc6-riscv64-cross or
libc6-arm64-cross. Each figure is the least of several runs of a whole process, so start-up counts.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import TDGEN, measure

_RUNS = 3
_MACHINES = {
    "riscv64": ("generic-rv64", "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zicsr,+zifencei"),
    "aarch64": ("generic", "+all"),
}


def compare(triple: str, package: str, tools: Path) -> None:
    library, (cpu, features) = f"/usr/{triple}-linux-gnu/lib/libc.so.6", _MACHINES[triple]
    machine = [f"--mcpu={cpu}", f"--mattr={features}"]
    disasm = [*TDGEN, "disasm", "--tables", package, *machine, library]
    with tempfile.TemporaryDirectory() as folder:
        # As after an installation, each module is compiled once. The first run below does that.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        listing = subprocess.run([*disasm, "--no-addresses"], capture_output=True, text=True, check=False).stdout
        lines = [line.split(" encoding:")[0].rstrip("#/ ") for line in listing.splitlines()]
        source = Path(folder, "libc.s")
        source.write_text("\n".join(lines) + "\n")
        print(f"{library}: {len(lines):,} instructions, {len(set(lines)):,} of them distinct")
        output = ["-o", str(Path(folder, "libc.o")), str(source)]
        commands = {
            "llvm-objdump": [str(tools / "llvm-objdump"), "-d", *machine, library],
            "Capstone": [sys.executable, "-m", "benchmarks.libc_capstone", triple, library],
            "tdgen disasm": disasm,
            "llvm-mc": [str(tools / "llvm-mc"), f"--triple={triple}", *machine, "--filetype=obj", *output],
            "tdgen asm": [*TDGEN, "asm", "--tables", package, *machine, "--binary", *output],
        }
        runs = [{name: measure(command) for name, command in commands.items()} for _ in range(_RUNS)]
    best = {name: min(run[name] for run in runs) for name in commands}
    for name, (seconds, megabytes) in best.items():
        rival = {"tdgen disasm": "Capstone", "tdgen asm": "llvm-mc"}.get(name)
        ratio = f"  {seconds / best[rival][0]:.2f} times {rival}" if rival else ""
        print(f"{name:<14}{seconds:6.2f} s {megabytes:5.0f} MB{ratio}")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in _MACHINES:
        sys.exit(__doc__)
    compare(sys.argv[1], sys.argv[2], Path(sys.argv[3] if len(sys.argv) > 3 else "/usr/bin"))
