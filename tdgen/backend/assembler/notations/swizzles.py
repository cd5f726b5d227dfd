"""The notation of ds_swizzle_b32's offset: a number, or a macro such as `offset:swizzle(SWAP,16)`."""

from __future__ import annotations

import re
from functools import cached_property

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import evaluate, evaluate_within
from tdgen.base.wording import counted, one_of
from tdgen.runtime.asm.expressions import AsmError

_MACRO = re.compile(r"swizzle\((.*)\)")


class Swizzle(Notation):
    @cached_property
    def _modes(self) -> dict[str, Row]:
        return {row.Name: row for row in self.gpu.rows("SwizzleModes")}

    @cached_property
    def _shorthands(self) -> list[Row]:
        return self.gpu.rows("SwizzleShorthands")

    @cached_property
    def _letters(self) -> list[Row]:
        return self.gpu.rows("SwizzleLetters")

    def _bits(self, word: str) -> int:
        text = self.argument(word)
        macro = _MACRO.fullmatch(text)
        if not macro:
            return self.convert(evaluate(text))
        name, *arguments = (part.strip() for part in macro[1].split(","))
        if name not in self._modes:
            return self._parse_shorthand(name, arguments)
        mode = self._modes[name]
        wanted = 1 if mode.Letters else len(mode.Shifts)
        if len(arguments) != wanted:
            raise AsmError(f"{name} takes {counted(wanted, 'argument')}, not {len(arguments)}")
        if mode.Letters:
            return int(mode.Base | self._parse_letters(arguments[0], mode.Letters))
        fields = zip(arguments, mode.Shifts, mode.Widths, strict=True)
        what = f"this argument of {name}"
        return int(mode.Base | sum(evaluate_within(text, 0, 2**width - 1, what) << at for text, at, width in fields))

    def _parse_shorthand(self, name: str, arguments: list[str]) -> int:
        values: dict[tuple[int, ...], int] = {row.Arguments: row.Value for row in self._shorthands if row.Name == name}
        if not values:
            known = sorted({*self._modes, *(row.Name for row in self._shorthands)})
            raise AsmError(f"the swizzles of {self.gpu.name} are {one_of(known)}, not '{name}'")
        given, wanted = tuple(map(evaluate, arguments)), len(next(iter(values)))
        if len(given) != wanted:
            raise AsmError(f"{name} takes {counted(wanted, 'argument')}, not {len(given)}")
        for place, argument in enumerate(given):
            choices = sorted({known[place] for known in values if known[:place] == given[:place]})
            if argument not in choices:
                raise AsmError(f"argument {place + 1} of {name} must be {one_of(choices)}, not {argument}")
        return values[given]

    def _parse_letters(self, text: str, count: int) -> int:
        values: dict[str, int] = {row.Letter: row.Value for row in self._letters if row.Plainest}
        letters = text[1:-1]
        if text != f'"{letters}"' or len(letters) != count or not set(letters) <= values.keys():
            raise AsmError(f"expected {count} characters in quotes, each of them {one_of(sorted(values))}")
        return sum(values[letter] << place for place, letter in enumerate(reversed(letters)))

    def _text(self, value: int) -> str:
        if value == self.syntax.Default:
            return ""
        macro = self._macro(value)
        text = f"swizzle({','.join(map(str, macro))})" if macro else value
        return f" {self.syntax.Keyword}:{text}"

    def _macro(self, value: int) -> list[object]:
        for row in reversed(self._shorthands):
            if row.Value == value:
                return [row.Name, *row.Arguments]
        for mode in self._modes.values():
            if value & mode.Mask != mode.Base:
                continue
            if mode.Letters:
                return [mode.Name, f'"{self._print_letters(value, mode.Letters)}"']
            return [mode.Name, *((value >> at) % 2**width for at, width in zip(mode.Shifts, mode.Widths, strict=True))]
        return []

    def _print_letters(self, value: int, count: int) -> str:
        letters = {row.Value: row.Letter for row in self._letters}
        all_settings = max(letters)
        return "".join(letters[value >> place & all_settings] for place in reversed(range(count)))


class ExactSwizzle(Swizzle):
    """Prints a number where the macro would stand for other bits with the same effect."""

    def _text(self, value: int) -> str:
        text = super()._text(value)
        return text if not text or self.bits(text.strip()) == value else f" {self.syntax.Keyword}:{value}"
