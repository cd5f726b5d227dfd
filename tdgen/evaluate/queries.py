"""An expression over the fields of any record of a finished run, as `tdgen query --where` takes it."""

from __future__ import annotations

from typing import Any

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.source import SourceFile, Span
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.analyse.scopes import Scope
from tdgen.evaluate.analyse.values import Analyser
from tdgen.evaluate.casts import lift
from tdgen.evaluate.compile.closures import compiled
from tdgen.evaluate.compile.substitution import Substitution
from tdgen.evaluate.conversions import is_concrete
from tdgen.evaluate.evaluator import Evaluator
from tdgen.evaluate.expand.builder import Builder
from tdgen.evaluate.expressions import Const, Expr, PartialFrame, Variable, as_value
from tdgen.evaluate.failures import Failure, Silenced, Stuck
from tdgen.records import STRING, Record, RecordSet, Value, numbered_name
from tdgen.records.record import Layout
from tdgen.syntax import tree
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import parse
from tdgen.syntax.places import BASE_STEP, Places


class NoSuchField(Exception):
    """A name in the expression is neither a field of this record nor a global."""

    def __init__(self, span: Span) -> None:
        self.span = span


class Query:
    """Raises `TdgenError` for an error in the text, at once or when a record meets it.

    `NAME` is the record's name and `SELF` the record. Any record that `Class<...>` makes stays out of the set.
    """

    def __init__(self, records: RecordSet, text: str, origin: str) -> None:
        evaluator = records._evaluator
        assert isinstance(evaluator, Evaluator)
        run, file = evaluator.run, SourceFile(origin, text)
        base = max(run.places.by_base) + BASE_STEP
        places = Places({**run.places.by_base, base: file})
        self._node = _parse_value(file, base, places, records)
        run.restart(run.options, places)
        run.defs = run.defs.copy()
        run.ambiguous.add("SELF")
        self._run, self._pos = run, base
        self._analyser = Analyser(Builder(run), evaluator.definitions, Index())
        self._by_layout: dict[Layout, Expr | Span] = {}

    def __call__(self, record: Record) -> Value:
        """The value for a record: `UNSET` or an `Unresolved` if it depends on `?`. Raises `NoSuchField`."""
        try:
            expr = self._by_layout.get(record._layout) or self._analyse(record._layout)
            if isinstance(expr, Span):
                raise NoSuchField(expr)
            value: Value = self._evaluate(expr, record)
            return value
        except Failure as failure:
            if not isinstance(failure, Silenced):
                span = (self._run.places.token if failure.token_only else self._run.places.value)(failure.pos)
                self._run.diagnostics.append(error(failure.message, span, *failure.notes, help=failure.help))
            raise TdgenError(self._run.diagnostics[-1:]) from None

    def _analyse(self, layout: Layout) -> Expr | Span:
        analyser = self._analyser
        analyser.scope = Scope(None)
        analyser.define(tree.Name("NAME", self._pos), Variable("NAME", STRING, self._pos))
        analyser.define(tree.Name("SELF", self._pos), Variable(":SELF", layout.type, self._pos))
        analyser.scope = Scope(analyser.scope, is_record=True)
        analyser.scope.field_maps.append(layout.fields)
        analyser.scope.is_broken = True  # so that no hint is looked for
        assert analyser.index
        analyser.index.misses.clear()
        try:
            self._by_layout[layout] = analyser.value(self._node)
        except Failure:
            missed = [pos for pos, miss in analyser.index.misses.items() if miss.kind in ("value", "field")]
            if not missed:
                raise
            self._by_layout[layout] = self._run.places.token(missed[0])
        return self._by_layout[layout]

    def _evaluate(self, expr: Expr, record: Record) -> Any:
        own: dict[str, Value] = {"NAME": numbered_name(record), ":SELF": record}
        known = {
            name: own[name] if name in own else record[name] for name in expr.free if name in own or name in record
        }
        if type(expr) is Const or type(expr) is Variable:
            return known[expr.name] if type(expr) is Variable else as_value(expr)
        try:
            frame = PartialFrame({name: value for name, value in known.items() if _is_plain(record, name)})
            return compiled(self._run, expr)(frame)
        except Stuck:

            def lookup(variable: Variable) -> Expr | None:
                value = known.get(variable.name)
                if value is None or not is_concrete(value):
                    return None
                return lift(self._run, value, variable.type, variable.pos)

            return as_value(Substitution(self._run, lookup, undecided=True).apply(expr))


def _is_plain(record: Record, name: str) -> bool:
    return name not in record or name in record._layout.resolved_slots


def _parse_value(file: SourceFile, base: int, places: Places, records: RecordSet) -> tree.Value:
    """The grammar has only statements, so it reads the text as the value of a `defvar`."""
    lexer, most, end = Lexer(records.limits), records.limits.tokens, base + len(file.text)
    before, tokens = lexer.tokens("defvar x =", base, 3).items, lexer.tokens(file.text, base, most)
    tokens.items = [*before, *tokens.items, *lexer.tokens(";", end, 1).items]
    tokens.positions = [*[base] * len(before), *tokens.positions, end]
    tokens.pastes = [index + len(before) for index in tokens.pastes]
    parsed = parse(tokens, places, end)
    if parsed.errors or len(parsed.statements) != 1 or type(statement := parsed.statements[0]) is not tree.Defvar:
        raise TdgenError(parsed.errors[:1] or [error("expected one value", Span(file, 0, len(file.text)))])
    return statement.value
