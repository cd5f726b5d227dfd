"""A tree for each file, and the statements of a root with those of its includes in their places."""

from __future__ import annotations

import dataclasses
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.syntax import tree
from tdgen.syntax.lexer import Lexer, Tokens
from tdgen.syntax.parser import MOST_ERRORS, Parsed, parse, parse_with_phrases
from tdgen.syntax.places import BASE_STEP, Places
from tdgen.syntax.preprocessor import Inclusion


@dataclass(frozen=True, slots=True)
class _Known:
    base: int
    parsed: Parsed
    token_count: int


@dataclass(frozen=True, slots=True, eq=False)
class FileTree:
    """A file's own statements, `Include` nodes among them. `base` is the position of its first character."""

    inclusion: Inclusion
    base: int
    statements: list[tree.Statement]


@dataclass(slots=True)
class Program:
    """All that a root says. The list is the caller's to use up; what is in it is shared, and must stay as it is."""

    statements: list[tree.Statement] = field(default_factory=list)
    places: Places = field(default_factory=Places)
    files: list[FileTree] = field(default_factory=list)
    """Each reading of a file, the root first. There are none if a statement crosses from one file to another."""
    errors: list[Diagnostic] = field(default_factory=list)
    is_whole: bool = True
    """False if statements were lost, as when a file ends inside one."""
    old_syntax: list[tuple[int, str, str]] = field(default_factory=list)
    """The position of each form that only an older LLVM takes, a message and a hint."""

    def tree_of(self, file: SourceFile) -> FileTree | None:
        """Of a guarded file that is included again, it is the reading in which it was live."""
        readings = [each for each in self.files if each.inclusion.file is file]
        return max(readings, key=lambda each: len(each.statements), default=None)


class Trees:
    """The tree of each text that has been parsed without an error. It depends on nothing but that live text."""

    def __init__(self) -> None:
        self._by_text: dict[str, _Known] = {}
        self._used: set[str] = set()
        self._bases = count(BASE_STEP, BASE_STEP)

    def new_base(self) -> int:
        return next(self._bases)

    def sweep(self) -> None:
        """Frees the trees that nothing has asked for since the last sweep."""
        self._by_text = {text: each for text, each in self._by_text.items() if text in self._used}
        self._used = set()

    def program(self, root: Inclusion, limits: Limits, progress: Callable[[str], None] | None = None) -> Program:
        """Raises `TdgenError` past a limit."""
        reading = _Reading(self, limits, progress)
        try:
            program = reading.file_by_file(root)
            if reading.may_cross_files:
                whole = _Reading(self, limits, progress).as_one_text(root)
                program = whole if len(whole.errors) < len(program.errors) else program
        except RecursionError:
            raise TdgenError([error(limits.message("nesting"), None)]) from None
        return program


class _Reading:
    def __init__(self, trees: Trees, limits: Limits, progress: Callable[[str], None] | None) -> None:
        self._trees = trees
        self._limits = limits
        self._progress = progress
        self._lexer = Lexer(limits)
        self._program = Program()
        self._tokens_left = limits.tokens
        self._faulty: list[Parsed] = []

    @property
    def may_cross_files(self) -> bool:
        """Whether the errors may come of a statement that starts in one file and goes on in another."""
        is_split = len(self._faulty) > 1 and any(parsed.ends_early for parsed in self._faulty)
        return len(self._program.places.by_base) > 1 and (is_split or any(each.is_part for each in self._faulty))

    def file_by_file(self, root: Inclusion) -> Program:
        self._program.statements = self._statements(root)
        self._lexer.clear()  # the collector may be off, and some of its recipes hold it
        return self._program

    def _statements(self, inclusion: Inclusion) -> list[tree.Statement]:
        found = self._tree(inclusion)
        self._take(found.parsed)
        self._program.files.append(FileTree(inclusion, found.base, found.parsed.statements))
        included = {found.base + offset: self._statements(each) for offset, each in inclusion.includes.items()}
        return list(_linked(found.parsed.statements, included, list(included)) if included else found.parsed.statements)

    def _take(self, parsed: Parsed) -> None:
        self._program.errors += parsed.errors
        self._program.is_whole &= not parsed.ends_early
        self._program.old_syntax += parsed.old_syntax
        if len(self._program.errors) > MOST_ERRORS:
            raise TdgenError(self._program.errors[: MOST_ERRORS + 1])

    def _tree(self, inclusion: Inclusion) -> _Known:
        trees, files, text = self._trees, self._program.places.by_base, inclusion.text
        trees._used.add(text)
        known = trees._by_text.get(text)
        fits = known and known.token_count <= self._tokens_left
        if known and fits and files.setdefault(known.base, inclusion.file) is inclusion.file:
            self._tokens_left -= known.token_count
            return known
        base, tokens = self._tokens(inclusion, with_phrases=True)
        parsed = parse_with_phrases(tokens, self._program.places)
        if parsed is None:
            tokens = self._lexer.tokens(text, base, self._limits.tokens)
            parsed = parse(tokens, self._program.places, base + len(text.rstrip()))
        made = _Known(base, parsed, tokens.count)
        if made.parsed.errors:
            self._faulty.append(made.parsed)
        else:
            trees._by_text.setdefault(text, made)
        return made

    def _tokens(self, inclusion: Inclusion, with_phrases: bool = False) -> tuple[int, Tokens]:
        if self._progress:
            self._progress(f"reading {Path(inclusion.file.name).name}")
        base, places = self._trees.new_base(), self._program.places
        places.by_base[base] = inclusion.file
        tokens = self._lexer.tokens(inclusion.text, base, self._tokens_left + 1, with_phrases=with_phrases)
        self._tokens_left -= tokens.count
        if self._tokens_left < 0:
            raise TdgenError([error(self._limits.message("tokens"), places.token(tokens.positions[-1]))])
        return base, tokens

    def as_one_text(self, root: Inclusion) -> Program:
        """`include` may stand between any two tokens. Few files use that, so no tree is kept of those that do."""
        whole = Tokens()
        base = self._splice(root, whole)
        parsed = parse(whole, self._program.places, base + len(root.text.rstrip()))
        self._take(parsed)
        self._program.statements = parsed.statements
        return self._program

    def _splice(self, inclusion: Inclusion, whole: Tokens) -> int:
        base, tokens = self._tokens(inclusion)
        whole.faults += tokens.faults
        for token, pos in zip(tokens.items, tokens.positions, strict=True):
            if token.type == "INCLUDE":
                self._splice(inclusion.includes.get(pos - base) or Inclusion(inclusion.file), whole)
            elif (
                whole.items and (more := _string(token)) is not None and (start := _string(whole.items[-1])) is not None
            ):
                whole.items[-1] = tree.Literal(start + more, whole.positions[-1])
            else:
                whole.pastes += [len(whole.items)] * (token.type == "#")
                whole.items.append(token)
                whole.positions.append(pos)
        return base


def _string(token: object) -> str | None:
    return token.constant if type(token) is tree.Literal and isinstance(token.constant, str) else None


def _linked(
    statements: list[tree.Statement], included: dict[int, list[tree.Statement]], positions: list[int]
) -> Iterator[tree.Statement]:
    """A block with an include in it is copied, so that the file's own tree stays as it is."""
    for node in statements:
        if type(node) is tree.Include:
            yield from included.get(node.pos, ())
        elif isinstance(node, tree.Block) and bisect_left(positions, node.pos) < bisect_left(positions, node.end):
            parts = ("then", "otherwise") if type(node) is tree.If else ("body",)
            linked: dict[str, Any] = {part: list(_linked(getattr(node, part), included, positions)) for part in parts}
            yield dataclasses.replace(node, **linked)
        else:
            yield node
