"""Assembling and disassembling for a GPU by its name, with results and errors in the back end's own terms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

from tdgen.backend.assembler.machine import machine_for
from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span
from tdgen.runtime.asm.program import Problem, Program, Statement

MAX_INPUT_SIZE = Limits().input_size


class ListedInstruction(NamedTuple):
    """`name` is its def's, or empty for data. `text` is as llvm-mc prints it, and `offset` counts bytes."""

    name: str
    text: str
    data: bytes
    offset: int


@dataclass(frozen=True, slots=True)
class Listing:
    """The good instructions, an error for each bad one, and the offset of each label."""

    instructions: tuple[ListedInstruction, ...]
    diagnostics: tuple[Diagnostic, ...] = ()
    labels: Mapping[str, int] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return b"".join([instruction.data for instruction in self.instructions])

    @property
    def text(self) -> str:
        """A line for each label, and for each instruction with its bytes, as `llvm-mc -show-encoding` prints."""
        statements = [Statement(name or None, text, data, offset) for name, text, data, offset in self.instructions]
        return Program(lambda: statements, self.data, (), labels=self.labels).text


def assemble(
    text: str,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<string>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Assembles text for a GPU such as "gfx900". `package` is a generated one, by default tdgen's own.

    Raises a `TdgenError` with every bad line, unless `keep_going`: then they are the listing's `diagnostics`.
    """
    program = machine_for(package, gpu, features).assemble(text, keep_going=True, max_size=max_size)
    return _listing(program, name, keep_going)


def disassemble(
    data: bytes | bytearray | memoryview,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<bytes>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Disassembles raw bytes. The other arguments and the errors are those of `assemble`."""
    program = machine_for(package, gpu, features).disassemble(data, keep_going=True, max_size=max_size)
    return _listing(program, name, keep_going)


def disassemble_text(
    text: str,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<string>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Disassembles bytes written as numbers, such as `0x00,0x00,0x81,0xbf`. No instruction crosses a bracket."""
    program = machine_for(package, gpu, features).disassemble_text(text, keep_going=True, max_size=max_size)
    return _listing(program, name, keep_going)


def _listing(program: Program, name: str, keep_going: bool) -> Listing:
    source = SourceFile(name, program.source)

    def diagnostic(problem: Problem) -> Diagnostic:
        if problem.start is None:
            return error(problem.message if problem.limit else f"{name}: {problem.message}", None)
        return error(problem.message, Span(source, problem.start, problem.end or problem.start), help=problem.help)

    diagnostics = tuple(map(diagnostic, program.problems))
    is_too_large = any(problem.limit == "program_size" for problem in program.problems)
    if is_too_large or (diagnostics and not keep_going):
        raise TdgenError(diagnostics)
    listed = [ListedInstruction(each.name or "", each.text, each.data, each.address) for each in program.statements]
    return Listing(tuple(listed), diagnostics, program.labels)
