"""The notation of a typed buffer's format: `format:[BUF_FMT_32_FLOAT]`, `format:22` or `dfmt:4, nfmt:7`."""

from __future__ import annotations

from functools import cached_property

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.words import evaluate, evaluate_within
from tdgen.runtime.asm.expressions import AsmError


class Format(Notation):
    """A GPU holds either the parts of a format side by side, or one number for the pair. Both take parts by name."""

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.syntax.Keyword, *self.part_keywords)

    @property
    def part_keywords(self) -> tuple[str, ...]:
        return () if self._unified else tuple(self._masks)

    @property
    def leading_keywords(self) -> tuple[str, ...]:
        return self.part_keywords or self.keywords

    @cached_property
    def _parts(self) -> dict[str, Row]:
        return {row.Name: row for row in self.gpu.rows("FormatParts")}

    @cached_property
    def _masks(self) -> dict[str, int]:
        """The bits of each part, lowest first."""
        return {row.Keyword: row.Mask for row in sorted(self._parts.values(), key=lambda row: row.Mask)}

    @cached_property
    def _unified(self) -> dict[str, Row]:
        return {row.Name: row for row in self.gpu.rows("UnifiedFormats")}

    def _bits(self, word: str) -> int:
        keyword, text = word.partition(":")[0].strip(), self.argument(word)
        if keyword in self._masks:
            mask = self._masks[keyword]
            step = mask & -mask
            return int(self.syntax.Default & ~mask | evaluate_within(text, 0, mask // step, keyword) * step)
        if text.startswith("[") and text.endswith("]"):
            return self._parse_names([name.strip() for name in text[1:-1].split(",")])
        return self.convert(evaluate(text))

    def _parse_names(self, names: list[str]) -> int:
        if len(names) == 1 and names[0] in self._unified:
            return int(self._unified[names[0]].Value)
        value: int = self.syntax.Default
        given = 0
        for name in names:
            if name not in self._parts:
                raise AsmError(f"'{name}' is not a data format or a number format of {self.gpu.name}")
            part = self._parts[name]
            if given & part.Mask:
                raise AsmError(f"{name} is the second format of its kind")
            value, given = value & ~part.Mask | part.Value, given | part.Mask
        if not self._unified:
            return value
        for row in self._unified.values():
            if row.Split == value:
                return int(row.Value)
        raise AsmError(f"{self.gpu.name} has no format for {' with '.join(names)}")

    def _text(self, value: int) -> str:
        if value == self.syntax.Default:
            return ""
        if self._unified:
            names = [row.Name for row in self._unified.values() if row.Value == value]
        else:
            parts = sorted(self._parts.values(), key=lambda row: row.Mask)
            names = [row.Name for row in parts if value & row.Mask == row.Value != self.syntax.Default & row.Mask]
        return f" {self.syntax.Keyword}:[{','.join(names)}]" if names else f" {self.syntax.Keyword}:{value}"
