"""The kinds of operand that hold a GPU's statement together: optional commas, and modifiers in any order."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tdgen.backend.assembler.form import EARLY, Values
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import KEYWORD, WORD
from tdgen.runtime.asm.expressions import AsmError
from tdgen.runtime.asm.kinds import Kind
from tdgen.runtime.asm.line import Line, Parsed
from tdgen.runtime.wording import hint

_REGISTER = re.compile(r"[a-z][0-9]+")


class Comma(Kind):
    def parse(self, line: Line, position: int) -> Parsed:
        return {}, _after_comma(line, position)


class EarlyModifier(Kind):
    """One that an older syntax has before the last operand, as in `dfmt:4, nfmt:7, s0`."""

    def __init__(self, name: str, notation: Notation) -> None:
        self._name, self._notation = EARLY + name, notation

    def parse(self, line: Line, position: int) -> Parsed:
        given = _Given(line)
        while (keyword := _keyword(line, position)) in self._notation.leading_keywords:
            if (end := given.read(self._name, self._notation, keyword, position)) is None:
                return None
            position = _after_comma(line, end)
        return given.values, position


class Modifiers(Kind):
    """All that follows the operands. The `fixed` keywords must be there, and those that are `absent` cannot."""

    def __init__(
        self,
        mnemonic: str,
        gpu: str,
        modifiers: Sequence[tuple[str, Notation]],
        fixed: Sequence[str],
        absent: Sequence[str],
    ) -> None:
        self._mnemonic, self._gpu, self._fixed, self._absent = mnemonic, gpu, fixed, absent
        self._by_keyword = {keyword: (name, notation) for name, notation in modifiers for keyword in notation.keywords}
        self._required = {name: notation.syntax.Keyword for name, notation in modifiers if notation.syntax.Required}

    def parse(self, line: Line, position: int) -> Parsed:
        given, missing = _Given(line), list(self._fixed)
        while (position := _after_comma(line, position)) < len(line.text):
            keyword = _keyword(line, position)
            if keyword in self._by_keyword:
                end = given.read(*self._by_keyword[keyword], keyword, position)
            else:
                end = self._read_fixed(line, position, missing)
            if end is None:
                return None
            position = end
        if missing := missing + [keyword for name, keyword in self._required.items() if name not in given.values]:
            line.refuse(position, position, f"{self._mnemonic} needs {' and '.join(missing)} with these operands")
            return None
        return given.values, position

    def _read_fixed(self, line: Line, position: int, missing: list[str]) -> int | None:
        word, end = _word(line, position)
        if word in missing:
            missing.remove(word)
            return end
        line.refuse(position, end, self._problem(word, _keyword(line, position)))
        return None

    def _problem(self, word: str, keyword: str) -> str:
        if word in self._fixed:
            return f"{word} is given twice"
        if keyword in self._absent:
            return f"{self._mnemonic} has no {keyword} on {self._gpu}"
        if not keyword or _REGISTER.fullmatch(word):
            return "too many operands"
        # A bare word gets no hint, as `offen` with the wrong operands is no slip for `offset`.
        nearest = hint(keyword, self._by_keyword) if word != keyword or word.isupper() else ""
        return f"'{keyword}' is not a modifier of {self._mnemonic} with these operands{nearest}"


class _Given:
    """The modifiers that have been read from a line."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._keywords: dict[str, list[str]] = {}
        self.values: Values = {}

    def read(self, name: str, notation: Notation, keyword: str, position: int) -> int | None:
        """Where the word ends, or None after telling the line what is wrong."""
        line, (word, end) = self._line, _word(self._line, position)
        earlier = self._keywords.setdefault(name, [])
        try:
            if earlier and (keyword in earlier or not {keyword, *earlier} <= {*notation.part_keywords}):
                raise AsmError(f"{notation.syntax.Keyword} is given twice")
            value = notation.with_symbols(notation.bits, word, line, position, end)
        except AsmError as failure:
            if line.refusal and line.refusal.end == end:  # That is from a form that does not know the keyword.
                line.refusal = None
            line.refuse(position, end, str(failure))
            return None
        # Words that give parts of one modifier each change their own bits of its default.
        self.values[name] = self.values[name] ^ value ^ notation.syntax.Default if earlier else value
        earlier.append(keyword)
        line.places[name] = line.skip(position), end
        return end


def _after_comma(line: Line, position: int) -> int:
    token, end = line.token(position)
    return end if token == "," else position


def _word(line: Line, position: int) -> tuple[str, int]:
    found = WORD.match(line.text, position)
    return (found[1], found.end()) if found else ("", position)


def _keyword(line: Line, position: int) -> str:
    found = KEYWORD.match(_word(line, position)[0])
    return found[1] if found else ""
