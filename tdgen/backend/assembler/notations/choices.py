"""The notations of values that have names, or that are written as a list of small numbers."""

from __future__ import annotations

from functools import cached_property

from tdgen.backend.assembler.gpu import Row
from tdgen.backend.assembler.notations.notation import Notation
from tdgen.backend.assembler.registers import Shape
from tdgen.backend.assembler.words import evaluate, evaluate_within, listed
from tdgen.base.wording import one_of
from tdgen.runtime.asm.expressions import AsmError


class Choice(Notation):
    """`mrt0`, or as a modifier `dst_sel:WORD_1`, `mul:2` or `row_mirror`."""

    @property
    def keywords(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.syntax.Keyword, *(keyword for keyword, _ in self._values)]))

    @property
    def expectation(self) -> str:
        return _choices([text for _, text in self._values])

    def _shape(self, word: str) -> Shape:
        """`null` can be a choice as well as a register."""
        return Shape(is_value=True) if ("", word) in self._values else super()._shape(word)

    @cached_property
    def _values(self) -> dict[tuple[str, str], int]:
        rows: list[Row] = self.gpu.choices(self.syntax.Group)
        return {(row.Keyword or self.syntax.Keyword, row.Text): row.Value for row in rows}

    @cached_property
    def _words(self) -> dict[int, str]:
        return {value: ":".join(filter(None, parts)) for parts, value in self._values.items()}

    def _bits(self, word: str) -> int:
        keyword, text = "", word
        if self.syntax.Keyword:
            keyword, _, text = (part.strip() for part in word.partition(":"))
        texts = [each for known, each in self._values if known == keyword]
        if text and all(each.isdigit() for each in texts):
            text = str(evaluate(text))
        if text not in texts:
            wanted = f"{keyword} must be {_choices(texts)}" if keyword else f"expected {_choices(texts)}"
            raise AsmError(f"{wanted}, not '{text}'" if any(texts) else f"{keyword} takes no value")
        return self._values[keyword, text]

    def _text(self, value: int) -> str:
        if self.is_implied(value):
            return ""
        if value not in self._words:
            raise AsmError(f"{value} is no {self.syntax.Keyword or self.syntax.Group} of {self.gpu.name}")
        return f" {self._words[value]}" if self.syntax.Keyword else self._words[value]


class Lanes(Choice):
    """`quad_perm:[3,2,1,0]`, a lane for each of a group; or else a choice, such as `row_shr:1`."""

    def _bits(self, word: str) -> int:
        keyword, width = self.syntax.Keyword, self.syntax.ConstantBits
        if word.partition(":")[0].strip() != keyword:
            return super()._bits(word)
        items = listed(self.argument(word))
        if len(items) != self.syntax.Dwords:
            raise AsmError(f"{keyword} takes {self.syntax.Dwords} lanes, not {len(items)}")
        return sum(evaluate_within(item, 0, 2**width - 1, "a lane") << at * width for at, item in enumerate(items))

    def _text(self, value: int) -> str:
        count, width = self.syntax.Dwords, self.syntax.ConstantBits
        if value >> count * width:
            return super()._text(value)
        return f" {self.syntax.Keyword}:[{','.join(str((value >> at * width) % 2**width) for at in range(count))}]"


class Dim(Notation):
    """`dim:SQ_RSRC_IMG_2D`, or `dim:2D`."""

    def _bits(self, word: str) -> int:
        text, rows = self.argument(word), self.gpu.rows("ImageDimensions")
        for row in rows:
            if text in (row.Text, row.ShortText):
                return int(row.Encoding)
        raise AsmError(f"dim must be {one_of(row.ShortText for row in rows)}, not '{text}'")

    def _text(self, value: int) -> str:
        return f" {self.syntax.Keyword}:{self.gpu.tables.image_dim(value).Text}"


class BitList(Notation):
    """`op_sel:[0,1,0]`, with an item for each bit that the field has. Items that are left out are 0."""

    @cached_property
    def _places(self) -> list[int]:
        return [place for place in range(self.mask.bit_length()) if self.mask >> place & 1]

    def _bits(self, word: str) -> int:
        bits = [evaluate_within(item, 0, 1, "an item") for item in listed(self.argument(word))]
        if any(bits[len(self._places) :]):
            raise AsmError(f"{self.syntax.Keyword} has {len(self._places)} items here, not {len(bits)}")
        return sum(bit << place for bit, place in zip(bits, self._places, strict=False))

    def _text(self, value: int) -> str:
        if self.is_implied(value):
            return ""
        return f" {self.syntax.Keyword}:[{','.join(str(value >> place & 1) for place in self._places)}]"


def _choices(texts: list[str]) -> str:
    """Shortens a run such as "pos0", "pos1", "pos2" to "pos0 to pos2"."""
    runs: dict[str, list[str]] = {}
    for text in texts:
        runs.setdefault(text.rstrip("0123456789"), []).append(text)
    return one_of([each for run in runs.values() for each in ([f"{run[0]} to {run[-1]}"] if len(run) > 3 else run)])
