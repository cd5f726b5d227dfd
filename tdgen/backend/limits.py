"""How much the compiler takes before it refuses."""

from __future__ import annotations

from dataclasses import dataclass

from tdgen.backend.errors import invalid
from tdgen.base.source import Span


@dataclass(frozen=True, slots=True)
class Limits:
    type_size: int = 1024
    operations: int = 200_000
    """In one function, once its vectors are taken apart."""

    def check_type_size(self, members: int, span: Span) -> None:
        if members > self.type_size:
            message = f"more than {self.type_size:,} members in one type or argument list"
            raise invalid(f"{message}; raise the limit with --max-type-size", span)

    def check_operations(self, count: int, span: Span) -> None:
        if count > self.operations:
            message = f"more than {self.operations:,} operations in one function"
            raise invalid(f"{message}; raise the limit with --max-operations", span)
