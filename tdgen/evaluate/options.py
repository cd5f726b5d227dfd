"""What a caller can choose about reading `.td` files."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tdgen.base.limits import Limits
from tdgen.base.providers import DISK, Provider
from tdgen.syntax.program import Trees

PRELUDE_DIR = Path(__file__).parent.parent / "include"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    include_dirs: tuple[Path, ...] = ()
    defines: tuple[str, ...] = ()
    warn_unused_arguments: bool = True
    lint: bool = False
    """Also warn of the mistakes that can be seen only while names are resolved."""
    search_working_dir: bool = False
    """Look for includes in the working directory first, as `llvm-tblgen` does, and in the root's folder last."""
    provider: Provider = DISK
    """Where the text of each file comes from."""
    trees: Trees | None = None
    """Those of earlier runs, to which this one adds. Without it, a run frees its trees as it goes."""
    limits: Limits = field(default_factory=Limits)
    progress: Callable[[str], None] | None = None
    """Called often with a few words on how far the run has got."""

    def folders(self, root: Path) -> tuple[Path, ...]:
        """Where the includes of a root are looked for, in order."""
        own = (
            [Path(), *self.include_dirs, root.parent] if self.search_working_dir else [root.parent, *self.include_dirs]
        )
        return tuple(dict.fromkeys([*own, PRELUDE_DIR]))
