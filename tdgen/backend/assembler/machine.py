"""The general assembler and disassembler, with a GPU's forms."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from types import ModuleType

from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.gpu import Gpu, Row, package_of
from tdgen.backend.assembler.notations.swizzles import ExactSwizzle
from tdgen.backend.assembler.words import WORD
from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.wording import one_of
from tdgen.runtime.asm.expressions import AsmError
from tdgen.runtime.asm.forms import Encoded, Form
from tdgen.runtime.asm.line import Line
from tdgen.runtime.asm.machine import Machine
from tdgen.runtime.asm.matching import Match
from tdgen.runtime.rows.assembly import Dialect

# What a kernel says to its loader adds no bytes to its code.
_DIALECT = Dialect(
    nop="s_nop 0",
    ignored=(".amdgcn_target", ".amdhsa_code_object_version"),
    ignored_blocks=((".amdhsa_kernel", ".end_amdhsa_kernel"), (".amdgpu_metadata", ".end_amdgpu_metadata")),
    blank_ends_operand=True,
)
_COUNT = re.compile(r"\d+(?= )")


class GpuMachine(Machine):
    """For a GPU such as "gfx900". The operands of `decode` are the bits of each word of the text."""

    def __init__(self, package: ModuleType | None, gpu: str, features: Iterable[str] = ()) -> None:
        features = tuple(features)
        self.gpu = Gpu(package, gpu, features)
        super().__init__(self.gpu.package, features, processor=gpu, dialect=_DIALECT)
        self.gpu.codec = self.codec
        self._forms = Forms(self.gpu)

    @cached_property
    def mnemonics(self) -> Collection[str]:
        return self._forms.mnemonics

    def spelt(self, mnemonic: str) -> Sequence[Form]:
        return self._forms.spelt(mnemonic)

    def form(self, name: str) -> Form:
        return self._decoded_forms.named(name)

    def unknown(self, mnemonic: str) -> str:
        if mnemonic in self._forms.mnemonics_of_any_gpu:
            return f"{self.gpu.name} has no instruction {mnemonic}"
        return super().unknown(mnemonic)

    def suggestion(self, mnemonic: str) -> str | None:
        return None if mnemonic in self._forms.mnemonics_of_any_gpu else super().suggestion(mnemonic)

    def summary(self, expected: list[str]) -> str:
        """Merges "1 vector register" and "2 vector registers" into "1 or 2 vector registers"."""
        groups: dict[str, list[str]] = {}
        for text in sorted(expected, key=lambda text: (len(text), text)):
            groups.setdefault(_COUNT.sub("", text).replace("registers", "register"), []).append(text)
        return ", or ".join(
            _COUNT.sub(one_of(_COUNT.findall(" ".join(group)) or [""]), group[-1]) for group in groups.values()
        )

    def read(self, line: Line, least: int = 0) -> tuple[list[Encoded], Match]:
        """An error marks the whole word, such as `v[4:7]`, and not only its first token."""
        try:
            return super().read(line, least)
        except AsmError as failure:
            quoted = f", not '{line.text[failure.start : failure.end]}'"
            word = WORD.match(line.text, failure.start or 0)
            if failure is line.refusal or not word or not str(failure).endswith(quoted):
                raise
            raise AsmError(str(failure).removesuffix(quoted), None, *word.span(1)) from None

    def skip(self, data: bytes, offset: int) -> int:
        """Every family says its length in its first bits, so what is left of an unknown instruction is passed over."""
        start = int.from_bytes(data[offset : offset + 2 * self.gpu.word_size], "little")
        sizes = [row.Size for row in self._lengths if start & row.Mask == row.Value]
        return int(max([self.gpu.word_size, *sizes, *(each.size for each in self.codec.candidates(data, offset))]))

    def may_continue(self, form: Form) -> bool:
        return False

    @cached_property
    def _lengths(self) -> list[Row]:
        return self.gpu.rows("Lengths")

    @cached_property
    def _decoded_forms(self) -> Forms:
        return Forms(self.gpu, {"swizzle": ExactSwizzle}) if self.gpu.generation.ExactDisassembly else self._forms


def machine_for(package: ModuleType | None, gpu: str, features: Iterable[str] = ()) -> Machine:
    """By default from tdgen's own tables. Evergreen's operands are all declared, so it needs no machine of its own."""
    package = package or package_of(gpu)
    if gpu in package.features.PROCESSORS and "InterpolationSteps" in package.tables.TABLES:
        try:
            return Machine(package, features, processor=gpu)
        except ValueError as failure:
            raise TdgenError([error(str(failure), None)]) from None
    return GpuMachine(package, gpu, features)
