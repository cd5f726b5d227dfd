"""The limit on a dump. Records share their values, so a small input can ask for more text than a disk holds."""

from __future__ import annotations

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import Span


class DumpSize:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._room = limits.dump_size

    def counted(self, text: str, span: Span) -> str:
        self._room -= len(text)
        if self._room < 0:
            raise TdgenError([error(self._limits.message("dump_size"), span)])
        return text
