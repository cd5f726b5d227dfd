"""Times the main job, and a warm import of each module that it writes.

    python -m benchmarks.generate [PATH [OPTION...]]

PATH is `defs/` unless given, and the options are tdgen's. Each figure is the least processor time of several fresh
processes. An import's time includes that of `tdgen.runtime`.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import TDGEN, measure

_RUNS = 3
_IMPORT = "import time; start = time.process_time(); import {}; print(time.process_time() - start)"


def time_import(folder: Path, module: str) -> float:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return float(subprocess.check_output([sys.executable, "-c", _IMPORT.format(module)], cwd=folder, env=environment))


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(run)) for run in range(_RUNS)]
        seconds, megabytes = min(measure([*TDGEN, *arguments, "-o", str(folder)]) for folder in folders)
        print(f"tdgen {arguments[0]}: {seconds:.2f} s, {megabytes:.0f} MB")
        for path in sorted(folders[0].glob("*/[!_]*.py")):
            module = f"{path.parent.name}.{path.stem}"
            _cold, *warm = (time_import(folders[0], module) for _ in range(1 + _RUNS))
            print(f"import {module:<24} {min(warm):.3f} s  {path.stat().st_size / 1000:8.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:] or ["defs/"])
