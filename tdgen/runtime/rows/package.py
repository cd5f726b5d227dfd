"""What every generated package needs: the check of its format, and its rows by name."""

from __future__ import annotations

from typing import Protocol, TypeVar

FORMAT = 2
"""The newest format of generated packages. This runtime also reads every older one."""


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Row = TypeVar("_Row", bound=_Named)


class FormatError(ImportError):
    """A generated package has a format that this runtime cannot read."""


def check_format(package: str, number: int) -> None:
    if not 1 <= number <= FORMAT:
        raise FormatError(
            f"the tables in '{package}' have format {number}, but this tdgen reads formats up to {FORMAT}: "
            "upgrade tdgen, or generate the tables again",
            name=package,
        )


def by_name(*rows: _Row) -> dict[str, _Row]:
    return {row.name: row for row in rows}
