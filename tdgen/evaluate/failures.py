"""The ways in which evaluation stops."""

from __future__ import annotations

from tdgen.base.diagnostics import Note
from tdgen.records import Field, Record


class Failure(Exception):
    """An error in the input, at a position. Callers add notes as it passes, and a statement reports it."""

    def __init__(self, message: str, pos: int, *notes: Note, help: str | None = None, token_only: bool = False) -> None:
        self.message = message
        self.pos = pos
        self.notes = list(notes)
        self.help = help
        self.token_only = token_only
        """Whether to mark one token, in place of the whole value that starts at `pos`."""
        self.others: list[Failure] = []
        """Independent errors in the same record, which are reported after it with fewer notes."""


class Silenced(Failure):
    """A consequence of an error that has been reported already."""

    def __init__(self) -> None:
        super().__init__("", 0)


class LimitPassed(Failure):
    """An error after which the run does not go on."""


class Stuck(Exception):
    """An operation cannot finish on these operands. That is an error only if a field needs the result.

    Its argument, if any, says why.
    """


def defined_here(record: Record) -> Note:
    return Note(f"'{record.label}' is defined here", record.span)


def declared_here(field: Field) -> Note:
    return Note(f"'{field.name}' is declared here", field.span)
