"""Measures a command in a process of its own."""

from __future__ import annotations

import os
import subprocess
import sys

TDGEN = [sys.executable, "-m", "tdgen"]


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds of processor time, and peak megabytes."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
