"""How a pass refuses a function."""

from __future__ import annotations

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import Span


def invalid(message: str, span: Span | None, help: str | None = None) -> TdgenError:
    return TdgenError([error(message, span, help=help)])


def unsupported(construct: str, span: Span | None, help: str | None = None) -> TdgenError:
    return invalid(f"{construct} is not supported", span, help)


def check_limit(limits: Limits, name: str, count: int, span: Span) -> None:
    if count > getattr(limits, name):
        raise invalid(limits.message(name), span)
