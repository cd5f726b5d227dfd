"""Attributes that are built on first use, and fail alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Protocol, TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN


class _HasParts(Protocol):
    failures: dict[str, tuple[Diagnostic, ...]]


_Owner = TypeVar("_Owner", bound=_HasParts)
_T = TypeVar("_T")


def part(build: Callable[[_Owner], _T]) -> cached_property[_T]:
    """A failure is kept too, in the owner's `failures`, so that a broken part is built once however often asked for."""
    name = build.__name__.lstrip("_")

    @wraps(build)
    def build_once(owner: _Owner) -> _T:
        if name not in owner.failures:
            try:
                return build(owner)
            except TdgenError as failure:
                owner.failures[name] = failure.diagnostics
            except RecursionError:
                owner.failures[name] = (error(TOO_LONG_A_CHAIN, None),)
        raise TdgenError(owner.failures[name])

    return cached_property(build_once)
