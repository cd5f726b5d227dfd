"""Whatever the input, the readers answer with a listing or a located error."""

import os
import random

import pytest
from gcn_samples import GPUS, samples

from tdgen.backend import assemble, disassemble, disassemble_text
from tdgen.base.diagnostics import TdgenError, render
from tdgen.runtime.asm.program import MAX_ERRORS

# For a longer run: TDGEN_FUZZ_ROUNDS=500 pytest tests/backend/assembler/test_hostile_input.py
SEEDS = range(int(os.environ.get("TDGEN_FUZZ_ROUNDS", "1")))
SCRAPS = [
    *'[](),:;"-+*/~.\t\0\u00e9\u0663\u00a0\x1c',
    *("<<99", "1e999", "0x", "09", "9" * 20, "v[", "s[0:3]", "[v1]", "[vcc]", "off", "vcc", "null", "exec", "dim:"),
    *("swizzle(", "format:[", "dfmt:1", "nfmt:2", "vmcnt(", "a:", "/*", "*/", "offen", "d16", "tfe"),
    *("|", "neg(", "sext(", "op_sel:[", "hwreg(", "sendmsg(", "attr0.", "row_shl:", "mul:", "quad_perm:[1,"),
]


def mutated(line, draw):
    for _ in range(draw.randint(1, 3)):
        start = draw.randint(0, len(line))
        line = line[:start] + draw.choice([*SCRAPS, *line.split(), "", " "]) + line[start + draw.choice([0, 0, 1, 4]) :]
    return line


def varied_samples(gpu, draw, count):
    """As many of each family as of the images, which far outnumber them."""
    families = {}
    for line in samples(gpu).values():
        families.setdefault(line[:6], []).append(line)
    return [draw.choice(draw.choice(list(families.values()))) for _ in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("gpu", GPUS)
def test_mutated_assembly(gpu, seed):
    draw = random.Random(f"{gpu} {seed}")
    lines = [mutated(line, draw).replace("/*", "/**/") for line in varied_samples(gpu, draw, 1000)]
    listing = assemble("\n".join(lines), gpu, keep_going=True)
    assert listing.instructions
    assert all(render(each).startswith("<string>:") for each in listing.diagnostics)
    # What was accepted prints as text that means the same, but for labels and for swizzles that lose bits.
    printed = [each.text for each in listing.instructions if "branch" not in each.text and "BITMASK" not in each.text]
    assert [each.text for each in assemble("\n".join(printed), gpu).instructions] == printed


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("gpu", GPUS)
def test_mutated_bytes(gpu, seed):
    draw = random.Random(f"{gpu} {seed}")
    data = bytearray(assemble("\n".join(varied_samples(gpu, draw, 500)), gpu).data + draw.randbytes(1001))
    for _ in range(800):
        data[draw.randrange(len(data))] ^= 1 << draw.randrange(8)
    listing = disassemble(data, gpu, keep_going=True)
    assert listing.instructions and listing.diagnostics
    assert all(data[each.offset :].startswith(each.data) for each in listing.instructions)

    lines = [mutated(" ".join(map(hex, data[start : start + 8])), draw) for start in range(0, 2000, 8)]
    listing = disassemble_text("\n".join(lines), gpu, keep_going=True)
    assert all(render(each).startswith("<string>:") for each in listing.diagnostics)


@pytest.mark.slow
@pytest.mark.parametrize("scrap", ["(", "[", "-", "9", "a:", "( ", "1+", "v0,", "vmcnt(", "/*", '\\"'])
@pytest.mark.parametrize("count", [150, 100_000])
def test_one_thing_many_times(scrap, count):
    for mnemonic in ("s_waitcnt", "v_mov_b32 v0,"):
        assert assemble(f"{mnemonic} {scrap * count}", "gfx900", keep_going=True).diagnostics
    assert not disassemble_text(scrap * count, "gfx900", keep_going=True).instructions


def test_oversized_input_is_refused():
    for read, given in [(assemble, "s_nop 0"), (disassemble, bytes(7)), (disassemble_text, "0 0 0 0")]:
        with pytest.raises(TdgenError, match="larger than the limit of 6 bytes"):
            read(given, "gfx900", max_size=6)


@pytest.mark.slow
def test_endless_errors_stop_the_run():
    for read, given in [(assemble, "x\n"), (disassemble, b"\xff" * 4), (disassemble_text, "x\n")]:
        diagnostics = read(given * (MAX_ERRORS + 5), "gfx900", keep_going=True).diagnostics
        assert len(diagnostics) == MAX_ERRORS + 1
        assert diagnostics[-1].message == f"stopping after {MAX_ERRORS} errors"
