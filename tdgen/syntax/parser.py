"""Runs PLY over a lexer's tokens, and carries on after a syntax error at the next statement or body item."""

from __future__ import annotations

import copy
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from operator import length_hint
from typing import Any

from ply import yacc

from tdgen.base.diagnostics import Diagnostic, Note, error
from tdgen.base.wording import suggest
from tdgen.syntax import grammar
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.tokens import KEYWORDS, Token
from tdgen.syntax.tree import Name, Paste, Statement

_DEFINERS = frozenset({"CLASS", "DEF", "DEFM", "MULTICLASS", "DEFSET", "DEFTYPE", "DEFVAR"})
_STATEMENT_STARTS = _DEFINERS | {"FOREACH", "IF", "LET", "ASSERT", "DUMP"}
_ITEM_STARTS = frozenset({"ID", "TYPE", "BITS", "LIST", "FIELD", "LET", "DEFVAR", "ASSERT", "DUMP"})
_RESTARTS = frozenset({"statements", "items", "IN", "THEN", "ELSE", "BEGIN"})
_GROUPS = {
    "a statement": _STATEMENT_STARTS,
    "a field, 'let', 'defvar', 'assert', 'dump'": _ITEM_STARTS,
    "a value": {"ID", "LITERAL", "NEGATIVE", "BANG", "COND", "SWITCH", "(", "[", "{"},
    "a name": {"ID", "LITERAL", "NEGATIVE", "BANG", "COND", "SWITCH", "["},
    "a type": {"ID", "TYPE", "BITS", "LIST"},
}
_SUFFIXES = frozenset({"#", ".", "[", "<", "NEGATIVE", "-", "ELLIPSIS"})
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DESCRIPTIONS = {"ID": "a name", "LITERAL": "a number", "VARIABLE": "a $name", "END": "the end of the file"}
_MOST_ERRORS = 100


@cache
def _tables() -> Any:
    return yacc.yacc(module=grammar, write_tables=False, debug=False, errorlog=yacc.NullLogger())


def parse(lexer: Lexer) -> list[Statement]:
    """The statements of a root file. Syntax errors go to the lexer's diagnostics, and leave `Broken` nodes."""
    return _Parse(lexer).run()


class _GiveUp(Exception):
    """The text ends inside a statement, or has too many errors to go on."""


class _Parse:
    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._tokens: list[Any] = lexer.tokens
        self._parser = copy.copy(_tables())
        self._parser.errorfunc = self._recover
        self._stream = iter(self._tokens)
        self._resumed_at = 0

    def run(self) -> list[Statement]:
        self._tokens.append(None)
        try:
            statements: list[Statement] = self._parser.parse(lexer=self._lexer, tokenfunc=self._stream.__next__) or []
        except _GiveUp:  # the statements before the fault are still worth checking
            statements = next((symbol.value for symbol in self._parser.symstack if symbol.type == "statements"), [])
        self._tokens.clear()
        return statements

    def _recover(self, _: object) -> None:
        """Reports an error, and arranges for PLY to read `error RESYNC RESYNC` in place of the text at fault."""
        index = len(self._tokens) - length_hint(self._stream) - 1
        kind = self._tokens[index].type
        if kind != "BAD" and (index != self._resumed_at or kind == "ID"):
            self._lexer.diagnostics.append(self._describe(index))
        abandoned = list(takewhile(lambda symbol: symbol.type not in _RESTARTS, reversed(self._parser.symstack)))[::-1]
        if kind == "END" or len(self._lexer.diagnostics) > _MOST_ERRORS:
            raise _GiveUp
        in_body = self._parser.symstack[-len(abandoned) - 1].type == "items"
        never_closed = in_body and kind in _STATEMENT_STARTS - _ITEM_STARTS
        end = index if never_closed else self._resume_index(index, [symbol.type for symbol in abandoned])
        names = " ".join(_defined_names([*abandoned, *self._tokens[index:end]]))
        resync = Token("RESYNC", names, self._lexer.positions[index])
        inserted = [resync, resync, Token("}", "}")] if never_closed else [resync, resync]
        self._tokens[end - len(inserted) : end] = inserted
        self._stream.__setstate__(end - len(inserted))  # type: ignore[attr-defined]
        self._resumed_at = end

    def _resume_index(self, index: int, abandoned: list[str]) -> int:
        """The first token after the statement or body item that holds the error."""
        open_in_value, depth = abandoned.count("{") - abandoned.count("}"), 0
        for at in range(index, len(self._tokens)):
            kind, has_moved = self._tokens[at].type, at > index
            starts_statement = kind in _STATEMENT_STARTS and self._tokens[at - 1].type not in _RESTARTS
            if kind == "END" or (depth == 0 and starts_statement and (has_moved or abandoned)):
                return at
            if kind == "{":
                depth += 1
            elif kind == "}" and depth:
                depth -= 1
            elif kind == "}" and open_in_value > 0:
                open_in_value -= 1
            elif kind == "}" and self._is_inside_braces():
                return at if has_moved or abandoned else at + 1
            elif kind in (";", "}") and depth == 0:
                return at + 1
        raise AssertionError("the last token is END")

    def _is_inside_braces(self) -> bool:
        kinds = [symbol.type for symbol in self._parser.symstack]
        return kinds.count("{") > kinds.count("}")

    def _describe(self, index: int) -> Diagnostic:
        places, positions = self._lexer.places, self._lexer.positions
        token, previous = self._tokens[index], self._tokens[index - 1]
        span = places.token(positions[index]) if token.type != "END" else places.span(positions[index], 0)
        expected = {kind for kind in self._parser.action[self._parser.state] if self._would_take(kind)}
        found = _DESCRIPTIONS["END"] if token.type == "END" else f"'{textwrap.shorten(span.text, 40)}'"
        notes, help = [], None
        opener = self._unclosed_bracket()
        if opener and _CLOSERS[opener.type] in expected and (token.type in {"END", ";"} | _DEFINERS):
            notes.append(Note(f"this '{opener.type}' is not closed", places.token(opener.pos)))
        elif ";" in expected and index > 1 and (last := places.token(positions[index - 1])).line != span.line:
            notes.append(Note("a ';' may be missing after this", last))
        if token.type == ";" and previous.type == "}" and "DEF" in expected:
            help = "remove it: a body in braces does not end with ';'"
        elif token.type in KEYWORDS.values() and "ID" in expected and token.type not in _STATEMENT_STARTS:
            help = f"{found} is a keyword, and cannot be a name"
        elif expected == {"VARIABLE"} and token.type == "ID":
            help = f"write ${token.text} to give it a name"
            if self._parser.symstack[-3].type == "(":
                operator = places.span(positions[index - 2], positions[index - 1] - positions[index - 2]).text.strip()
                help = f"to give an operator's result a type, put the type around it: ({operator} ({token.text} ...))"
        elif token.type == "ID":
            help = suggest(
                token.text, [word for word in [*KEYWORDS, "include"] if KEYWORDS.get(word, "DEF") in expected]
            )
        return error(f"expected {_summarise(expected)}, found {found}", span, *notes, help=help)

    def _would_take(self, kind: str) -> bool:
        """LALR states share their lookaheads, so only following the reductions tells whether a token could come."""
        parser, states = self._parser, list(self._parser.statestack)
        while (action := parser.action[states[-1]].get(kind)) is not None and action < 0:
            rule = parser.productions[-action]
            del states[len(states) - rule.len :]
            states.append(parser.goto[states[-1]][rule.name])
        return action is not None and kind != "error"

    def _unclosed_bracket(self) -> Token | None:
        brackets = []
        for symbol in self._parser.symstack:
            if symbol.type in _CLOSERS:
                brackets.append(symbol)
            elif symbol.type in ("dag_head", "dag_args", "dag_rest"):
                brackets.append(Token("(", "(", symbol.value.pos))
            elif symbol.type in _CLOSERS.values() and brackets:
                brackets.pop()
        return brackets[-1] if brackets else None


def _summarise(expected: set[str]) -> str:
    """What could come next, without the suffixes that could extend a value that is already complete."""
    follows_value = "#" in expected
    parts = []
    for description, kinds in _GROUPS.items():
        if kinds <= expected:
            parts.append(description)
            expected = expected - kinds - {"END"}
    if follows_value:
        opens_body = {":", ";"} <= expected
        expected = expected - _SUFFIXES - (set() if opens_body else {"{"})
    parts += sorted(_DESCRIPTIONS.get(kind, f"'{kind.lower()}'") for kind in expected)
    return " or ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _defined_names(symbols: list[Any]) -> Iterator[str]:
    """The name after each keyword that defines one, or after what may be one misspelt. A prefix ends in `*`."""
    for keyword, following, after in zip(symbols, symbols[1:], [*symbols[2:], None], strict=False):
        name = node = getattr(following, "value", following)
        while isinstance(node, Paste):
            node = node.left
        if keyword.type in _DEFINERS | {"type", "ID"} and isinstance(node, Name):
            is_prefix = keyword.type == "DEFM" or node is not name or (after is not None and after.type == "#")
            yield node.text + "*" * is_prefix
