"""An instruction as text, from its assembly string."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import ModuleType
from typing import Any

from ..rows.encodings import CodecError
from ..rows.instructions import Instruction
from .operand_coding import Hook, OperandCoding, Site, operand_hook
from .operand_values import OperandValues

_Piece = Callable[[Mapping[str, Any]], str]

_TOKEN = re.compile(
    r"""\\(?P<escaped>[$\\{|}tn]) | \$(?P<dollar>\$) | \$(?P<name>\w+)
    | \$\{(?P<braced>\w*)(?::(?P<modifier>\w*))?\} | (?P<other>[^\\${|}]+|.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPES = {"t": "\t", "n": "\n"}


def variant_tokens(asm: str, variant: int) -> Iterator[re.Match[str]]:
    """The tokens of one variant: of `{a|b}`, variant 0 has `a` and variant 1 has `b`."""
    depth = choice = 0
    for token in _TOKEN.finditer(asm):
        mark = token["other"]
        depth += mark == "{"
        if depth == 1 and mark in ("{", "|", "}"):
            choice = choice + 1 if mark == "|" else 0
        elif depth == 0 or choice == variant:
            yield token
        depth -= mark == "}" and depth > 0


def fixed_text(token: re.Match[str]) -> str:
    return _ESCAPES.get(token["escaped"], token["escaped"]) or token["dollar"] or token["other"] or ""


def _as_declared(kind: Any, value: Any, site: Site, _: object) -> str:
    text: str | None = kind.text(value) if isinstance(value, str) == bool(kind.registers) else None
    if text is None:
        raise CodecError(f"'{site.operand.name}' of {site.instruction.name} cannot be written as {value!r}")
    return text


class Printer:
    def __init__(
        self,
        package: ModuleType,
        instruction: Instruction,
        coding: OperandCoding,
        hooks: Mapping[str, Hook],
        variant: int,
    ) -> None:
        self._package = package
        self._instruction = instruction
        self._coding = coding
        self._hooks = hooks
        self._values = OperandValues(instruction, coding)
        self._pieces = [self._piece(token) for token in variant_tokens(instruction.asm, variant)]

    def format(self, operands: Mapping[str, Any]) -> str:
        values = self._values.from_caller(operands)
        return "".join([piece if isinstance(piece, str) else piece(values) for piece in self._pieces])

    def _piece(self, token: re.Match[str]) -> str | _Piece:
        name = token["name"] or token["braced"]
        if not name:  # Plain text, or a request such as `${:comment}` that only LLVM's own printer can answer.
            return fixed_text(token)
        instruction = self._instruction
        operand = instruction.operand(name)
        if operand is None:
            raise CodecError(f"the assembly string of {instruction.name} has '${name}', which is not an operand")
        site = self._coding.site(instruction, operand)._replace(modifier=token["modifier"])
        hook: Hook | None = None
        if kind := self._coding.declared(site, site.type.printer):
            hook = partial(_as_declared, kind)
        elif site.type.printer:
            hook, site = operand_hook(self._hooks, site.type.printer, site)

        def text(values: Mapping[str, Any]) -> str:
            if name not in values:
                raise CodecError(f"{instruction.name} needs the operand '{name}'")
            return self._plain(values[name]) if hook is None else str(hook(values[name], site, values))

        return text

    def _plain(self, value: object) -> str:
        if isinstance(value, tuple | list):
            return ", ".join(map(self._plain, value))
        register = self._package.registers.REGISTERS.get(value) if isinstance(value, str) else None
        return (
            str(register.asm_name or register.name) if register else str(int(value) if type(value) is bool else value)
        )
