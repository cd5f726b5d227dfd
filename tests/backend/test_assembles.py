"""Our assembler takes all that the compiler prints, and gives llvm-mc's bytes for it."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from shader_testing.random_shaders import RandomShader
from shader_testing.snippets import GPUS

from tdgen.backend import assemble, compile_ir

UNUSUAL = Path(__file__).with_name("unusual.ll").read_text(encoding="utf-8")


@cache
def programs(gpu):
    """The random shaders have the usual instructions, and unusual.ll the rest, where this GPU has them."""
    random = [compile_ir(RandomShader(seed, gpu, 25).finish(30)[0], gpu).text for seed in range(2)]
    unusual = compile_ir(UNUSUAL, gpu, keep_going=True)
    assert len(unusual.diagnostics) <= (gpu == "tahiti") + (gpu in GPUS[:4])
    return [*random, unusual.text]


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_the_assembler_accepts_it(gpu):
    for text in programs(gpu):
        assert len(assemble(text, gpu).data) >= 4 * len(re.findall(r"^\t\w", text, re.M))


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_the_bytes_are_those_of_llvm_mc(oracle, gpu):
    lines = sorted(
        {line for text in programs(gpu) for line in re.findall(r"^\t(\w.*)", text, re.M) if ".L" not in line}
    )
    command = [oracle("llvm-mc"), "-triple=amdgcn", f"-mcpu={gpu}", "-show-encoding"]
    answer = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    refused = {int(number) for number in re.findall(r"^<stdin>:(\d+):\d+: error", answer.stderr, re.M)}
    taken = [line for number, line in enumerate(lines, 1) if number not in refused]
    # It refuses widths that llc itself prints, and the addresses of the older intrinsics.
    assert all(lines[number - 1].startswith("image_") or "tfe" in lines[number - 1] for number in refused)
    expected = re.findall(r"encoding: \[(.*)\]", answer.stdout)
    ours = re.findall(r"encoding: \[(.*)\]", assemble("\n".join(taken), gpu).text)
    assert dict(zip(taken, ours, strict=True)) == dict(zip(taken, expected, strict=True))
