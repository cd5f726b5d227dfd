"""Registers as text, and as the numbers that source operands hold."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.backend.assembler.words import evaluate
from tdgen.base.wording import one_of
from tdgen.runtime.asm.expressions import AsmError

_NUMBERED = re.compile(r"([a-z]+)(?:([0-9]{1,9})|\[([^:\]]*)(?::([^\]]*))?\])")
# A modifier, or a source with modifiers.
_NO_VALUE = re.compile(r"[A-Za-z_]\w*+\s*+:|\||(?:abs|neg|sext)\s*+\(|-\s*+(?:[|[]|[a-z]+[0-9[]|(?:abs|neg)\()")


class Run(NamedTuple):
    """Consecutive registers. `widths` is how many: a named register such as `null` can stand for one or two."""

    encoding: int
    widths: tuple[int, ...]
    vector: bool


class Shape(NamedTuple):
    """As much of a word as choosing among operands needs.

    `widths` is empty unless the word is a run of registers, and `listed` counts the registers in a `[list]`.
    `is_value` says that it could be a number or a name, and so is no register and no modifier.
    """

    widths: tuple[int, ...] = ()
    vector: bool = False
    listed: int = 0
    is_value: bool = False


class RegisterNames:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.files: dict[str, Row] = {row.Prefix: row for row in gpu.rows("RegisterFiles")}
        self.vector_base: int = next(file.Base for file in self.files.values() if file.Vector)
        named = gpu.rows("NamedRegisters")
        self._runs = {name: Run(row.Encoding, row.Widths, False) for row in named for name in _names(row)}
        self._texts = {(row.Encoding, width): row.AsmName for row in named for width in row.Widths}
        self._on_any_gpu = {name for row in gpu.tables.TABLES["NamedRegisters"] for name in _names(row)}
        self.parse = lru_cache(maxsize=8192)(self._parse)
        self.shape = lru_cache(maxsize=8192)(self._shape)

    def text(self, encoding: int, width: int) -> str | None:
        """None if this GPU has no such registers."""
        for file in self.files.values():
            first = encoding - file.Base
            if 0 <= first <= file.Count - width and first % _alignment(file, width) == 0:
                return f"{file.Prefix}{first}" if width == 1 else f"{file.Prefix}[{first}:{first + width - 1}]"
        return self._texts.get((encoding, width))

    def asm_name(self, name: str) -> str:
        """The text of a register that is given by its def's name, or by its text."""
        register = self._gpu.package.registers.REGISTERS.get(name)
        return str(register.asm_name) if register else name

    def parse_list(self, word: str) -> list[Run]:
        """The single registers in `[v4, v9, v2]`."""
        items = [item.strip() for item in word[1:-1].split(",")]
        runs = [run for item in items if not item.startswith("[") and (run := self.parse(item)) and 1 in run.widths]
        if len(runs) != len(items) or not word.endswith("]"):
            raise AsmError("expected single registers between the brackets, with commas between them")
        return runs

    def joined(self, runs: list[Run]) -> Run | None:
        """The run that single registers make up, if they make one."""
        first = runs[0]
        consecutive = all(run.encoding == first.encoding + place for place, run in enumerate(runs))
        if not consecutive or self.text(first.encoding, len(runs)) is None:
            return None
        return Run(first.encoding, (len(runs),), first.vector)

    def _shape(self, word: str) -> Shape:
        if word in ",[]()":
            raise AsmError(f"this '{word}' is never closed" if word in "[(" else f"unexpected '{word}'")
        if word.startswith("["):
            runs = self.parse_list(word)
            joined = self.joined(runs)
            return Shape(joined.widths if joined else (), all(run.vector for run in runs), len(runs))
        if run := self.parse(word):
            return Shape(run.widths, run.vector)
        return Shape(is_value=not _NO_VALUE.match(word))

    def _parse(self, word: str) -> Run | None:
        """None if the word does not look like a register."""
        if word in self._runs:
            return self._runs[word]
        if word in self._on_any_gpu:
            raise AsmError(f"{self._gpu.name} has no register {word}")
        if word.startswith("["):
            return self.joined(self.parse_list(word))
        match = _NUMBERED.fullmatch(word)
        if not match or match[1] not in self.files:
            return None
        first = int(match[2]) if match[2] else evaluate(match[3])
        return self._run(self.files[match[1]], first, first if match[4] is None else evaluate(match[4]))

    def _run(self, file: Row, first: int, last: int) -> Run:
        prefix, width = file.Prefix, last - first + 1
        if width < 1:
            raise AsmError(f"the range runs backwards, from {prefix}{first} to {prefix}{last}")
        if first < 0 or last >= file.Count:
            outside = first if first < 0 else last
            raise AsmError(f"{self._gpu.name} has {prefix}0 to {prefix}{file.Count - 1}, and no {prefix}{outside}")
        if width not in file.Widths:
            raise AsmError(f"a range of {prefix} registers holds {one_of(file.Widths)} of them, not {width}")
        if first % (alignment := _alignment(file, width)):
            raise AsmError(f"a range of {width} {prefix} registers must start at a multiple of {alignment}")
        return Run(file.Base + first, (width,), file.Vector)


def _names(row: Row) -> tuple[str, ...]:
    return (row.AsmName, *row.AltNames)


def _alignment(file: Row, width: int) -> int:
    return int(min(width, file.Alignment))
