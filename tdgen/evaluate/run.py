"""The state of one run: what has been defined so far, what has been reported, and what is left of each limit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError, error
from tdgen.base.wording import counted, suggest
from tdgen.evaluate.expressions import Expr
from tdgen.evaluate.failures import Failure, LimitPassed, Silenced, Stuck
from tdgen.evaluate.options import ReadOptions
from tdgen.evaluate.shadowing import Shadowing
from tdgen.evaluate.type_rules import Types
from tdgen.records import Bits, ListType, Record, RecordType, Type
from tdgen.syntax.places import Places

_MOST_REPEATS = 10_000
_MOST_NOTES = 24
_MOST_NAMES_COMPARED = 300_000
_LONGEST_PREFIX = 200
_WORK_BETWEEN_REPORTS = 200_000


class _KnownBits(dict[int, Bits]):
    """The values of one width, each made once. An integer that does not fit is stuck."""

    def __init__(self, width: int) -> None:
        self.width = width

    def __missing__(self, number: int) -> Bits:
        width = self.width
        if width < 64 and number >> width != 0 and (width == 0 or number >> width - 1 != -1):
            raise Stuck(f"{number} does not fit in bits<{width}>")
        bits = self[number] = Bits(width, number & (1 << min(width, 64)) - 1)
        return bits


class Run:
    def __init__(
        self, options: ReadOptions, places: Places, diagnostics: list[Diagnostic], folders: Sequence[Path]
    ) -> None:
        self.options = options
        self.limits = options.limits
        self.places = places
        self.diagnostics = diagnostics
        self.folders = folders
        self.unread_files: dict[str, str] | None = None
        self.types = Types()
        self.defs: dict[str, Record] = {}
        self.defs_by_type: dict[RecordType, list[Record]] = {}
        """The records that are finished."""
        self.globals: dict[str, Expr] = {}
        self.global_places: dict[str, int] = {}
        self.order = 0
        """How many records have been begun."""
        self.ambiguous: set[str] = {"NAME"}
        """The names that have meant something local, or that the prelude has too. Any other can only be global."""
        self.shadowing = Shadowing(places)
        self.literal_booleans: set[str] = set()
        """Which of `true` and `false` have been used as numbers. Until then a file may define them, as for LLVM 11."""
        self.failed_names: set[str] = set()
        """What an error kept from being defined, whole or as a prefix. To miss one of these is no new error."""
        self.failed_prefixes: set[str] = set()
        self.horizon: int | None = None
        """While set, `!exists` does not see the records from this one onward."""
        self.in_untaken_arm = False
        """While an arm of `!cond` that cannot be chosen is analysed, a constant that fails to fold is no error."""
        self.work = 0
        """What may be spent before `allow_work` is due."""
        self._work_left = self.limits.work
        self.anonymous_names = map("anonymous_%d".__mod__, count())
        self._known_bits: dict[int, _KnownBits] = {}
        self._reported: set[tuple[int, str]] = set()
        self._repeats = 0
        self._names_compared = 0

    def restart(self, options: ReadOptions, places: Places) -> None:
        """Forgets the messages and the work so far. What it changes it replaces, so that a copy keeps the old."""
        self.options, self.places, self.diagnostics = options, places, []
        self.shadowing = Shadowing(places, self.shadowing.names)
        self.failed_names, self.failed_prefixes = self.failed_names.copy(), self.failed_prefixes.copy()
        self.literal_booleans, self.global_places = self.literal_booleans.copy(), self.global_places.copy()
        self.work, self._work_left = 0, self.limits.work
        self._reported, self._repeats, self._names_compared = set(), 0, 0

    def known_bits(self, width: int) -> dict[int, Bits]:
        if width not in self._known_bits:
            self._known_bits[width] = _KnownBits(width)
        return self._known_bits[width]

    def anonymous_name(self) -> str:
        return next(name for name in self.anonymous_names if name not in self.defs)

    def claim(self, name: str, is_prelude: bool) -> str | None:
        """The name for a new record or variable whose own is taken, if just one of the two is the prelude's."""
        record, value = self.defs.get(name), self.globals.get(name)
        if record:
            first = record.origins[-1].span if record.origins else record.span
        else:
            first = self.places.span(self.global_places[name], 0)
        if self.shadowing.is_prelude(first.file) == is_prelude:
            return None
        renamed = self.shadowing.add("value", name)
        self.ambiguous.add(name)
        if renamed in self.defs or renamed in self.globals:
            return None
        if is_prelude:
            return renamed
        if record:
            record.name, self.defs[renamed] = renamed, self.defs.pop(name)
        elif value:
            self.globals[renamed] = self.globals.pop(name)
        return name

    def has_failed(self, name: str) -> bool:
        prefixes = (name[:length] for length in range(min(len(name), _LONGEST_PREFIX) + 1))
        return name in self.failed_names or not self.failed_prefixes.isdisjoint(prefixes)

    def missing_record(self, name: str, pos: int) -> Failure:
        if self.has_failed(name):
            return Silenced()
        return Failure(f"there is no record named '{name}'", pos, help=self.suggest(name, self.defs))

    def suggest(self, name: str, candidates: Iterable[str]) -> str | None:
        """Comparing names is slow, so among very many only the first errors get a suggestion."""
        if self._names_compared > _MOST_NAMES_COMPARED:
            return None
        names = list(candidates)
        self._names_compared += len(names)
        return suggest(name, names)

    def past_limit(self, limit: str, pos: int) -> LimitPassed:
        return LimitPassed(self.limits.message(limit), pos)

    def spend(self, amount: int, pos: int) -> None:
        self.work -= amount
        if self.work < 0:
            self.allow_work(pos)

    def allow_work(self, pos: int) -> None:
        """Hands out work a little at a time, so that a caller hears of progress and can cancel."""
        self._work_left += self.work
        if self._work_left < 0:
            raise self.past_limit("work", pos)
        self.work = min(self._work_left, _WORK_BETWEEN_REPORTS)
        self._work_left -= self.work
        if self.options.progress:
            self.options.progress(f"{self.order:,} records")

    def allow_list(self, size: int, pos: int) -> None:
        if size > self.limits.list_size:
            raise self.past_limit("list_size", pos)
        self.work -= size * 2
        if self.work < 0:
            self.allow_work(pos)

    def allow_string(self, size: int, pos: int) -> None:
        if size > self.limits.string_size:
            raise self.past_limit("string_size", pos)
        self.work -= size // 4
        if self.work < 0:
            self.allow_work(pos)

    def allow_expression(self, expr: Expr) -> Expr:
        if expr.size > self.limits.expression_size:
            raise self.past_limit("expression_size", expr.pos)
        return expr

    def list_of(self, element: Type, pos: int) -> ListType:
        """A list type that the source asks for. Through names, one can be deeper than any that is written out."""
        innermost, depth = element, 1
        while type(innermost) is ListType:
            innermost, depth = innermost.element, depth + 1
        if depth > self.limits.nesting:
            raise self.past_limit("nesting", pos)
        return self.types.list_of(element)

    def note(self, message: str, pos: int) -> Note:
        return Note(message, self.places.token(pos))

    def report(self, failure: Failure) -> None:
        """Records an error, once however many records meet it, and ends the run if it should not go on."""
        key = failure.pos, failure.message
        if key in self._reported:
            self._repeats += 1
        elif not isinstance(failure, Silenced):
            self._reported.add(key)
            span = (self.places.token if failure.token_only else self.places.value)(failure.pos)
            notes = list(dict.fromkeys(failure.notes))
            if len(notes) > _MOST_NOTES:
                keep = _MOST_NOTES // 2
                notes[keep:-keep] = [Note(f"... and {len(notes) - _MOST_NOTES} more steps ...")]
            self.diagnostics.append(error(failure.message, span, *notes, help=failure.help))
        for other in failure.others:
            self.report(other)
        if len(self._reported) >= self.limits.errors or self._repeats >= _MOST_REPEATS:
            message = f"stopping after {counted(len(self._reported), 'error')}; see more with --limit errors=N"
            if self._repeats >= _MOST_REPEATS:
                message = f"stopping after {_MOST_REPEATS:,} errors"
            self.diagnostics.append(Diagnostic(Severity.NOTE, message, None))
            raise TdgenError([])
        if isinstance(failure, LimitPassed):
            raise TdgenError([])

    def warn(self, message: str, pos: int, rule: str, *notes: Note, help: str | None = None) -> None:
        self.diagnostics.append(Diagnostic(Severity.WARNING, message, self.places.token(pos), notes, help, rule))
