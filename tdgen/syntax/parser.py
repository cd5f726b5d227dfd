"""Runs PLY over a file's tokens, and carries on after a syntax error at the next statement or body item."""

from __future__ import annotations

import copy
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from operator import length_hint
from typing import Any, NoReturn, cast

from ply import yacc

from tdgen.base.diagnostics import Diagnostic, Note, error
from tdgen.base.wording import suggest
from tdgen.syntax import grammar
from tdgen.syntax.lexer import Tokens
from tdgen.syntax.phrases import Opener
from tdgen.syntax.places import Places
from tdgen.syntax.preprocessor import included_name
from tdgen.syntax.tokens import KEYWORDS, AnyToken, Token
from tdgen.syntax.tree import Boolean, ListLiteral, Literal, Name, Paste, Phrase, Statement, Value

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
_RESUMES = _STATEMENT_STARTS | {"INCLUDE"}
_SEAMS = frozenset({("END", "IN"), ("END", "THEN"), ("END", "ELSE"), ("ELSE", "BEGIN"), ("ELSE", "INCLUDE")})
"""Pairs of a token and the one before it that are wrong in one file, and right with the next."""
_LATER_KEYWORDS = frozenset({"ASSERT", "DEFTYPE", "DEFVAR", "DUMP", "IF", "THEN", "ELSE"})
_AFTER_A_NAME = frozenset(":;,=<>)]{}.#")
_STRAY_PASTE = "this '#' pastes nothing, and LLVM 11 and later refuse it", "remove it"
_FINISHERS = ")", "]", ">", ";", "}", "IN", "THEN", "DEF", "LITERAL", "=", ":", "ID", "VARIABLE", ",", "(", "{", "<"
"""Of the tokens that could come next, the first in this order leads to the end of the statement."""
_MOST_CLOSERS = 200
MOST_ERRORS = 100


@cache
def _tables() -> Any:
    return yacc.yacc(module=grammar, write_tables=False, debug=False, errorlog=yacc.NullLogger())


@dataclass(slots=True)
class Parsed:
    statements: list[Statement] = field(default_factory=list)
    errors: list[Diagnostic] = field(default_factory=list)
    """Each has left a `Broken` node, or cut the statements short."""
    old_syntax: list[tuple[int, str, str]] = field(default_factory=list)
    ends_early: bool = False
    is_part: bool = False
    """An error may mean only that a statement goes on in another file."""


def parse(tokens: Tokens, places: Places, end: int, *, closes: bool = False) -> Parsed:
    """Uses the tokens up. `end` comes after the last. With `closes`, a statement that is cut off there is finished."""
    return _Parse(tokens, places, end, closes).run()


def parse_with_phrases(tokens: Tokens, places: Places) -> Parsed | None:
    """None if anything is amiss, as messages and recovery need the plain tokens."""
    with suppress(_NeedsPlainTokens):
        return _ParseWithPhrases(tokens, places, 0, False).run()
    return None


class _NeedsPlainTokens(Exception):
    pass


class _GiveUp(Exception):
    """The text ends inside a statement, or has too many errors to go on."""


class _Parse:
    def __init__(self, tokens: Tokens, places: Places, end: int, closes: bool) -> None:
        self._closers_left = _MOST_CLOSERS * closes
        self._result = Parsed(
            errors=[error(message, places.span(pos, size)) for message, pos, size in tokens.faults[: MOST_ERRORS + 1]],
            old_syntax=[(pos, *_STRAY_PASTE) for pos in tokens.settle_pastes()],
        )
        self._places = places
        self._tokens = cast(list[Any], tokens.items)
        self._tokens.insert(0, Token("BEGIN", ""))
        self._tokens += Token("END", ""), None
        self._positions = tokens.positions
        self._positions.insert(0, 0)
        self._positions.append(end)
        self._parser = copy.copy(_tables())
        self._parser.errorfunc = self._recover
        self._stream = iter(self._tokens)
        self._resumed_at = 0

    def run(self) -> Parsed:
        result, parser = self._result, self._parser
        try:
            result.statements = parser.parse(lexer=self, tokenfunc=self._stream.__next__) or []
        except _GiveUp:  # the statements before the fault are still worth checking
            result.statements = next((symbol.value for symbol in parser.symstack if symbol.type == "statements"), [])
        finally:
            vars(parser).clear()  # the collector may be off, and these two hold each other
            vars(self).clear()
        return result

    def include_end(self, pos: int) -> int:
        keyword = self._places.span(pos, 0)
        name = included_name(keyword.file, keyword.start) or keyword
        return pos + name.end - keyword.start

    def _recover(self, _: object) -> AnyToken | None:
        """Reports an error, and arranges for PLY to read `error RESYNC RESYNC` in place of the text at fault."""
        index = len(self._tokens) - length_hint(self._stream) - 1
        result, token, previous = self._result, self._tokens[index], self._tokens[index - 1].type
        kind = token.type
        was_a_name = kind in _LATER_KEYWORDS or type(token) is Boolean
        if was_a_name and self._tokens[index + 1].type in _AFTER_A_NAME and self._would_take("ID"):
            message = f"'{token.text}' is a keyword in later LLVMs, which refuse it as a name"
            result.old_syntax.append((token.pos, message, "rename it"))
            self._parser.errok()
            return Name(token.text, token.pos)
        if kind == "END" and self._closers_left and (closer := next(filter(self._would_take, _FINISHERS), None)):
            self._closers_left -= 1
            self._stream.__setstate__(index)  # type: ignore[attr-defined]
            self._parser.errok()
            pos = self._positions[index]
            return (
                Literal(None, pos)
                if closer == "LITERAL"
                else Name("_", pos)
                if closer == "ID"
                else Token(closer, "_", pos)
            )
        if kind != "BAD" and (index != self._resumed_at or kind == "ID"):
            result.errors.append(self._describe(index))
        result.ends_early |= kind == "END"
        result.is_part |= kind == "INCLUDE" or (kind, previous) in _SEAMS
        abandoned = list(takewhile(lambda symbol: symbol.type not in _RESTARTS, reversed(self._parser.symstack)))[::-1]
        if kind == "END" or len(result.errors) > MOST_ERRORS:
            raise _GiveUp
        in_body = self._parser.symstack[-len(abandoned) - 1].type == "items"
        never_closed = in_body and kind in _STATEMENT_STARTS - _ITEM_STARTS
        end = index if never_closed else self._resume_index(index, [symbol.type for symbol in abandoned])
        names = " ".join(_defined_names([*abandoned, *self._tokens[index:end]]))
        start = getattr(abandoned[0], "pos", 0) if abandoned else 0
        last = self._places.token(self._positions[end - 1])
        stop = self._positions[end - 1] + last.end - last.start
        inserted = [Token("RESYNC", names, start or min(self._positions[index], stop)), Token("RESYNC", names, stop)]
        inserted += [Token("}", "}", stop - 1)] * never_closed
        self._tokens[end - len(inserted) : end] = inserted
        self._stream.__setstate__(end - len(inserted))  # type: ignore[attr-defined]
        self._resumed_at = end
        return None

    def _resume_index(self, index: int, abandoned: list[str]) -> int:
        """The first token after the statement or body item that holds the error."""
        open_in_value, depth = abandoned.count("{") - abandoned.count("}"), 0
        at_margin = 0  # if a brace is never closed, the first statement that is not indented is likely outside it
        for at in range(index, len(self._tokens)):
            kind, is_progress = self._tokens[at].type, at > index or (bool(abandoned) and index != self._resumed_at)
            if kind == "END":
                return at_margin or at
            if kind in _RESUMES and self._tokens[at - 1].type not in _RESTARTS and is_progress:
                if depth == 0:
                    return at
                if not at_margin and self._places.span(self._positions[at], 0).column == 1:
                    at_margin = at
            if kind == "{":
                depth += 1
            elif kind == "}" and depth:
                depth -= 1
            elif kind == "}" and open_in_value > 0:
                open_in_value -= 1
            elif kind == "}" and self._is_inside_braces():
                return at if is_progress else at + 1
            elif kind in (";", "}") and depth == 0:
                return at + 1
        raise AssertionError("the last token is END")

    def _is_inside_braces(self) -> bool:
        kinds = [symbol.type for symbol in self._parser.symstack]
        return kinds.count("{") > kinds.count("}")

    def _describe(self, index: int) -> Diagnostic:
        places, positions = self._places, self._positions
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
        return action is not None and kind not in ("error", "INCLUDE", "LIST_PHRASE", "DAG_PHRASE")

    def _unclosed_bracket(self) -> Token | None:
        brackets = []
        for symbol in self._parser.symstack:
            if symbol.type in _CLOSERS:
                brackets.append(symbol)
            elif symbol.type in ("dag_head", "dag_args"):
                brackets.append(Token("(", "(", symbol.value.pos))
            elif symbol.type in _CLOSERS.values() and brackets:
                brackets.pop()
        return brackets[-1] if brackets else None


class _ParseWithPhrases(_Parse):
    def subscripts(self, phrase: Phrase) -> list[Value]:
        """What looked like a list follows a value, and so is a slice of it."""
        node = Opener().opened(phrase)
        if type(node) is not ListLiteral or not node.items:
            raise _NeedsPlainTokens
        return node.items

    def _recover(self, _: object) -> NoReturn:
        raise _NeedsPlainTokens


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
