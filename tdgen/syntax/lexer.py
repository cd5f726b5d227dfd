"""From text to one list of tokens, with directives obeyed and includes spliced in."""

from __future__ import annotations

import os
import re
import sys
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.providers import Provider
from tdgen.base.source import SourceFile, Span
from tdgen.syntax.includes import find_include
from tdgen.syntax.places import Places
from tdgen.syntax.preprocessor import DIRECTIVE, Preprocessor, skip_comment
from tdgen.syntax.tokens import KEYWORDS, TOKEN, AnyToken, Token
from tdgen.syntax.tree import BinaryLiteral, Boolean, CodeLiteral, Literal, Name, Negative, TrailingPaste

_RESERVED = frozenset({*KEYWORDS, "true", "false", "include"})
_VALUE_ENDS = frozenset({"ID", "LITERAL", "NEGATIVE", ")", "]", "}", ">"})
_BANG_KINDS = {"!cond": "COND", "!switch": "SWITCH"}
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}
_STRAY_MESSAGES = {
    '"': "this string is not closed on its line",
    "[": "this code block is never closed; note that '}}]' does not close one, while '} }]' does",
    "$": "expected a name after '$'",
    "!": "expected an operator's name after '!'",
}
_MOST_STRAYS = 100
# Two tokens in five are punctuation right after another token. Each rides along with the next match.
_SCAN = re.compile(r"([,;<>:)\]}])?" + TOKEN.pattern, TOKEN.flags)
_LEADING, _PUNCTUATION, _WORD, _OPENING, _STRING, _NUMBER, _VARIABLE = range(1, 8)


@dataclass(frozen=True, slots=True)
class _OpenFile:
    path: Path
    macro_count: int
    included_at: Span | None


class Lexer:
    """Fills `tokens`, and `positions` beside it. A token of type BAD stands for a fault already in `diagnostics`."""

    def __init__(
        self,
        provider: Provider,
        folders: Sequence[Path],
        macros: Sequence[str],
        limits: Limits,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self.places = Places()
        self.diagnostics: list[Diagnostic] = []
        self.tokens: list[AnyToken] = [Token("BEGIN", "")]
        self.positions = array("q", [0])
        self.stray_pastes: list[int] = []
        self.folders = folders
        self._provider = provider
        self._macros = set(macros)
        self._limits = limits
        self.progress = progress
        self._open: list[_OpenFile] = []
        self._files: dict[Path, tuple[SourceFile, int]] = {}
        self._size = 0
        self._adjacent: dict[int, list[str]] = {}
        """The parts of each string token that was written as several."""
        self._punctuation = {text: Token(text, text) for text in ",;<>=:)]}"}

    def read_root(self, file: SourceFile) -> None:
        path, base = Path(file.name), self.places.add(file)
        self._files[path] = file, base
        self._read(file, base, _OpenFile(path, len(self._macros), None))
        for index, parts in self._adjacent.items():
            self.tokens[index] = Literal("".join(parts), self.positions[index])
        self.tokens.append(Token("END", ""))
        self.positions.append(base + len(file.text.rstrip()))

    def _read(self, file: SourceFile, base: int, entry: _OpenFile) -> None:
        self._open.append(entry)
        if self.progress:
            self.progress(f"reading {entry.path.name}")
        preprocessor = Preprocessor(file, self._macros, self.diagnostics)
        offset: int | None = 0
        while offset is not None:
            offset = self._scan(file, base, offset, preprocessor)
        preprocessor.finish()
        self._open.pop()

    def _scan(self, file: SourceFile, base: int, offset: int, preprocessor: Preprocessor) -> int | None:
        """Adds tokens up to the end of the file, or until the scan must start again at the offset returned."""
        add, add_position = self.tokens.append, self.positions.append
        punctuation, intern = self._punctuation, sys.intern
        token: AnyToken | None
        for match in islice(_SCAN.finditer(file.text, offset), max(0, self._limits.tokens - len(self.tokens))):
            if text := match[_LEADING]:
                add(punctuation[text])
                add_position(base + match.start())
            kind = match.lastindex or 0
            text = match[kind]
            pos = base + match.start(kind)
            if kind == _WORD:
                if text not in _RESERVED:
                    token = Name(intern(text), pos)
                elif text in KEYWORDS:
                    token = Token(KEYWORDS[text], text, pos)
                elif text == "include":
                    return self._include(file, match)
                else:
                    token = Boolean(int(text == "true"), pos)
            elif kind == _PUNCTUATION:
                token = punctuation[text]
            elif kind == _OPENING:
                token = Token("ELLIPSIS" if text == "..." else text, text, pos)
            elif kind == _STRING:
                token = self._string(text, pos)
            elif kind == _NUMBER:
                token = Literal(int(text), pos) if len(text) < 19 and text.isdigit() else self._number(text, pos)
            elif kind == _VARIABLE:
                token = Token("VARIABLE", intern(text[1:]), pos)
            elif match.lastgroup == "comment":
                return skip_comment(file, pos - base)
            elif match.lastgroup == "end":
                if len(self.tokens) > self._limits.tokens:
                    break
                return None
            elif text == "#" and (directive := self._directive(file, base, pos - base)):
                return preprocessor.follow(directive)
            else:
                token = self._rare(match, pos)
                if text in ('"', "[") and token:  # never closed, so what follows is not worth reading as tokens
                    add(token)
                    add_position(pos)
                    return file.text.find("\n", match.end()) % (len(file.text) + 1) if text == '"' else None
            if token:
                add(token)
                add_position(pos)
        raise TdgenError([error(self._limits.message("tokens"), self.places.token(self.positions[-1] or base))])

    def _rare(self, match: re.Match[str], pos: int) -> AnyToken | None:
        text = match[match.lastindex or 0]
        match match.lastgroup:
            case "bang":
                return Token(_BANG_KINDS.get(text, "BANG"), sys.intern(text[1:]), pos)
            case "hash":
                return self._paste(match, pos)
            case "unset":
                return Literal(None, pos)
            case "code":
                return CodeLiteral(text[2:-2], pos)
        described = f"'{text}'" if text.isascii() and text.isprintable() else f"U+{ord(text):04X}"
        return self._bad(_STRAY_MESSAGES.get(text, f"unexpected character {described}"), pos, 1)

    def _paste(self, match: re.Match[str], pos: int) -> AnyToken | None:
        if self.tokens[-1].type not in _VALUE_ENDS:  # LLVM 10 and older skipped a '#' where a value starts
            self.stray_pastes.append(pos)
            return None
        paste = Token("#", "#", pos)
        following = TOKEN.match(match.string, match.end())
        if following is None or following[following.lastindex or 0] not in (":", ";", "{"):
            return paste
        self.tokens.append(paste)
        self.positions.append(pos)
        return TrailingPaste("", pos)

    def _directive(self, file: SourceFile, base: int, offset: int) -> re.Match[str] | None:
        """The directive at a `#`, if it is one and no token stands before it on its line."""
        directive = DIRECTIVE.match(file.text, offset)
        if directive and base + file.text.rfind("\n", 0, offset) < self.positions[-1] < base + offset:
            return None
        return directive

    def _string(self, text: str, pos: int) -> AnyToken | None:
        value = text[1:-1]
        if "\\" in value:
            for escape in _ESCAPE.finditer(value):
                if escape[1] not in _ESCAPES:
                    message = f"unknown escape '{escape[0]}'; the escapes are \\\\, \\', \\\", \\t and \\n"
                    return self._bad(message, pos + 1 + escape.start(), 2)
            value = _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], value)
        previous = self.tokens[-1]
        if type(previous) is Literal and type(previous.constant) is str:  # adjacent strings are one
            self._adjacent.setdefault(len(self.tokens) - 1, [previous.constant]).append(value)
            return None
        return Literal(value, pos)

    def _number(self, text: str, pos: int) -> AnyToken:
        prefix = text[:2]
        if prefix == "0b":
            if len(text) - 2 > self._limits.bits_width:
                return self._bad(self._limits.message("bits_width"), pos, len(text))
            value = int(text, 2)
        elif prefix == "0x":
            value = int(text, 16)
        else:  # 21 digits are enough to be out of range, and Python refuses to convert thousands
            value = int(text if len(text) < 21 else text[0].strip("0123456789") + "0" + text.lstrip("+-0")[:21])
        if not -(2**63) <= value < 2**64:
            return self._bad("this number does not fit in 64 bits", pos, len(text))
        if prefix == "0b":
            return BinaryLiteral(value, len(text) - 2, pos)
        return Negative(value, pos) if text[0] == "-" else Literal(value if value < 2**63 else value - 2**64, pos)

    def _bad(self, message: str, pos: int, length: int) -> Token:
        if self.tokens[-1].type != "BAD":
            self.diagnostics.append(error(message, self.places.span(pos, length)))
        if len(self.diagnostics) > _MOST_STRAYS:
            raise TdgenError([])
        return Token("BAD", "", pos)

    def _include(self, file: SourceFile, keyword: re.Match[str]) -> int:
        """Splices in an included file, and returns the offset after its name."""
        match = TOKEN.match(file.text, keyword.end())
        while match and match.lastgroup == "comment":
            match = TOKEN.match(file.text, skip_comment(file, match.start("comment")))
        if match is None or match.lastgroup != "string":
            raise TdgenError(
                [error("expected a file name in quotes after 'include'", Span(file, *keyword.span("word")))]
            )
        span = Span(file, *match.span("string"))
        name = _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[0]), span.text[1:-1])
        path = find_include(os.fsdecode(name.encode()), self.folders, span, self._provider)
        entry = _OpenFile(path, len(self._macros), span)
        self._refuse_cycle(entry)
        if path not in self._files:
            included = self._provider.read(path, self._limits, span)
            self._files[path] = included, self.places.add(included)
        included, base = self._files[path]
        self._size += len(included.text) + 1000  # opening a file costs about as much as reading that many characters
        if self._size > self._limits.source_size:
            raise TdgenError([error(self._limits.message("source_size"), span)])
        self._read(included, base, entry)
        return match.end()

    def _refuse_cycle(self, entry: _OpenFile) -> None:
        """A file may include itself behind a guard, so it is a cycle only if no macro was defined since."""
        for depth, outer in enumerate(self._open):
            if outer.path == entry.path and outer.macro_count == entry.macro_count:
                cycle = [*self._open[depth:], entry]
                names = " -> ".join(step.path.name for step in cycle)
                notes = [Note(f"'{step.path.name}' is included here", step.included_at) for step in cycle[1:-1]]
                help = "guard the file with #ifndef, #define and #endif"
                raise TdgenError([error(f"include cycle: {names}", entry.included_at, *notes, help=help)])
        if len(self._open) > self._limits.nesting:
            raise TdgenError([error(self._limits.message("nesting"), entry.included_at)])
