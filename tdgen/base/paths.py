"""Paths as users give them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises a RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


def folders_below(tops: Iterable[Path]) -> list[Path]:
    """Each folder and those inside it, without hidden ones and Python's caches."""
    found = []
    for top in tops:
        for folder, inner, _ in os.walk(top):
            inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "__pycache__")
            found.append(Path(folder))
    return found
