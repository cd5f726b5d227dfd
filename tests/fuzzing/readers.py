"""Each reader as a function of bytes, and the inputs to start from. Any exception that escapes one is a fault."""

import ast
import random
import re
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from gcn_samples import GPUS, samples
from shader_testing.random_shaders import RandomShader

from tdgen import generate
from tdgen.backend import assemble, compile_ir, disassemble, disassemble_text
from tdgen.backend.assembler.machine import machine_for
from tdgen.base.diagnostics import TdgenError, error, render
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.cli.gpu_options import load_package
from tdgen.emit.json_dump import dump_json
from tdgen.emit.record_dump import print_records
from tdgen.emit.render import Renderer
from tdgen.evaluate import PRELUDE_DIR, ReadOptions, read_text
from tdgen.evaluate.reading import evaluation_settings
from tdgen.model.model import Model
from tdgen.runtime import AssemblyError, Machine

from .programs import program

_ROOT = Path(__file__).parents[2]
_SAMPLED_GPUS = ("tonga", "gfx1030")
# Low limits, so that a mutation that asks for a lot is refused at once.
_OPTIONS = ReadOptions(lint=True, limits=Limits(recursion=200, iterations=20_000, work=2_000_000, dump_size=5_000_000))
_PRELUDE = 'include "tdgen/target.td"\n'


class Reader(NamedTuple):
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]
    is_text: bool = True


def feed(reader, data):
    """Whether the reader accepts the input. If it does not, its errors must print."""
    try:
        reader.read(data)
    except TdgenError as failure:
        assert "error: " in str(failure)
        return False
    return True


def _text(data):
    return data.decode(errors="replace")


def _records(text):
    records = read_text(SourceFile(str(PRELUDE_DIR / "fuzzed.td"), text), _OPTIONS)
    "".join(map(render, records.diagnostics))
    return records


def _read_records(data):
    records = _records(_text(data))
    with evaluation_settings(records.limits):
        "".join([*dump_json(records), *print_records(records)]).encode()
    for record in records.values():
        for field in record.fields:
            record.history(field)


@cache
def _renderer():
    return Renderer()


def _read_tables(data):
    for name, text in _renderer().package(Model(_records(_PRELUDE + _text(data)))).items():
        ast.parse(text, name)


def _gpu(data, gpus=GPUS):
    return gpus[zlib.crc32(data) % len(gpus)]


def _read_ir(data):
    compile_ir(_text(data), _gpu(data, [*GPUS, "redwood"]))


# Each call sets one up afresh, which costs more than a hundred short inputs.
_SET_UP_ONCE = {"machine_for": cache(machine_for)}


@patch.multiple("tdgen.backend.assembler.listing", **_SET_UP_ONCE)
def _read_assembly(data):
    assemble(_text(data), _gpu(data))


@patch.multiple("tdgen.backend.assembler.listing", **_SET_UP_ONCE)
def _read_bytes(data):
    with suppress(TdgenError):
        disassemble_text(_text(data), _gpu(data))
    disassemble(data, _gpu(data))


def _quoted(pattern):
    """The strings in our tests, and the blocks in our docs, that match a pattern."""
    texts = []
    for path in sorted(_ROOT.glob("tests/**/test_*.py")):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        texts += [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    for path in sorted(_ROOT.glob("docs/*.md")):
        texts += re.findall(r"^```\w*\n(.*?)^```", path.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [text.encode() for text in texts if re.search(pattern, text)]


def _record_seeds():
    files = [*PRELUDE_DIR.rglob("*.td"), *_ROOT.glob("tests/**/*.td")]
    programs = [program(seed).encode() for seed in range(40)]
    return [*programs, *_quoted(r"\b(def|class) .*[;}]"), *(path.read_bytes() for path in sorted(files))]


def _table_seeds():
    return [(Path(__file__).parent / "small_target.td").read_bytes().replace(_PRELUDE.encode(), b"")]


def _ir_seeds():
    shaders = [RandomShader(seed, "gfx900", 3).finish(2)[0].encode() for seed in range(40)]
    return [*shaders, *_quoted(r"define .*@"), *(path.read_bytes() for path in sorted(_ROOT.glob("*/**/*.ll")))]


def _sample_lines(gpu):
    """A few lines of each family of instructions."""
    draw, families = random.Random(0), {}
    for line in samples(gpu).values():
        families.setdefault(line[:8], []).append(line)
    return [draw.choice(lines) for lines in families.values() for _ in range(2)]


def _assembly_seeds():
    lines = [line.encode() for gpu in _SAMPLED_GPUS for line in _sample_lines(gpu)]
    return lines + _quoted(r"^\s*(s|v|ds|t?buffer|image)_\w+ ")


def _byte_seeds():
    listings = [assemble("\n".join(_sample_lines(gpu)), gpu) for gpu in _SAMPLED_GPUS]
    words = [instruction.data for listing in listings for instruction in listing.instructions]
    return [*words, *(",".join(map(hex, word)).encode() for word in words[::20])]


@cache
def _machine():
    """That of the assembler's own tests, which has one of each kind of declaration."""
    with tempfile.TemporaryDirectory() as folder:
        generate(_ROOT / "tests/runtime/asm/machine.td", folder)
        package = load_package(Path(folder), "machine")
        assert all(getattr(package, module) for module in package.__all__)
    return Machine(package, "+short")


def _read_program(data):
    program = _machine().assemble(_text(data), keep_going=True, max_size=100_000)
    assert isinstance(program.text + program.listing + _machine().dump(program.data), str)
    if program.problems:
        raise TdgenError([error(str(AssemblyError(program.problems, program.source)), None)])


def _program_seeds():
    return _quoted(r"(?m)^(\w+: )?(\.[a-z0-9]+ |(addi|b\.\w+|step|load|set|in|both) )")


READERS = {
    "program": Reader(_read_program, _program_seeds),
    "records": Reader(_read_records, _record_seeds),
    "tables": Reader(_read_tables, _table_seeds),
    "ir": Reader(_read_ir, _ir_seeds),
    "assembly": Reader(_read_assembly, _assembly_seeds),
    "bytes": Reader(_read_bytes, _byte_seeds, is_text=False),
}
