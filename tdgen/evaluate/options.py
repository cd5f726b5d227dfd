"""What a caller can choose about reading `.td` files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class ReadOptions:
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    warn_unused_arguments: bool = True
