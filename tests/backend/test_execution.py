"""Compiled code, run by an emulator, gives the values that the IR defines."""

import re

import pytest
from shader_testing.emulator import Wave
from shader_testing.random_shaders import RandomShader
from shader_testing.snippets import GPUS, function, refusal
from shader_testing.world import LANES, World

from tdgen.backend import compile_ir


def check(shader, results, features=()):
    """Runs a shader, compares its results and its stores, and returns its assembly."""
    text, expected = shader.finish(results)
    assembly = compile_ir(text, shader.gpu, features=features).text
    wave = Wave(shader.gpu, World(), shader.scalars, shader.vectors, shader.live).run(assembly)
    lanes = [lane for lane in range(LANES) if shader.live >> lane & 1]
    assert wave.active == lanes
    for number, wanted in enumerate(expected):
        assert [wave.dwords(f"v{number}", lane) for lane in lanes] == [wanted[lane] for lane in lanes], f"v{number}"
    assert wave.world.written == shader.world.written
    return assembly


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(36))
def test_random_shaders(seed):
    check(RandomShader(seed, GPUS[seed % len(GPUS)], length=12), results=40)


def test_a_wave_of_64_on_gfx10():
    assert "s_wqm_b64" in check(RandomShader(0, "gfx1030", 0).with_steps(image=12), 20, ["+wavefrontsize64"])


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["tonga", "gfx810", "gfx900", "gfx1010"])
def test_16_bit_packing(gpu):
    assembly = check(RandomShader(1, gpu, 0).with_steps(image=16, rearrangement=2), results=60)
    assert "d16" in assembly
    assert ("a16" in assembly, "_g16" in assembly) == (gpu in ("gfx900", "gfx1010"), gpu == "gfx1010")


@pytest.mark.slow
@pytest.mark.parametrize("gpu", ["tahiti", "gfx1030"])
def test_register_allocation_under_pressure(gpu):
    """All the values stay alive to the end, where they must be put in another order."""
    assembly = check(RandomShader(2, gpu, 0).with_steps(image=30, integer=60, buffer_load=30), results=200)
    assert max(map(int, re.findall(r"\bv(\d+)", assembly))) > 190


@pytest.mark.parametrize("gpu", GPUS)
def test_a_tfe_load_that_succeeds_and_one_that_fails(gpu):
    present, missing = (next(x for x in range(99) if World.is_resident([x]) == wanted) for wanted in (True, False))
    type, resource = "{<2 x float>, i32}", [1, 0, 0, 0, 0, 0, 0, 0]
    text = function(
        "<8 x i32> inreg %r, i32 %x",
        f"%pair = call {type} @llvm.amdgcn.image.load.1d(i32 6, i32 %x, <8 x i32> %r, i32 1, i32 0)",
        f"%data = extractvalue {type} %pair, 0",
        f"%flag = extractvalue {type} %pair, 1",
        "%bits = bitcast i32 %flag to float",
        "%wide = shufflevector <2 x float> %data, <2 x float> poison, <3 x i32> <i32 0, i32 1, i32 poison>",
        "%all = insertelement <3 x float> %wide, float %bits, i32 2",
        "ret <3 x float> %all",
    )
    wave = Wave(gpu, World(), resource, [[present, missing, 0, 0]], live=0b11).run(compile_ir(text, gpu).text)
    texels = [World.texel("load", resource, [present], [], channel, 32) for channel in (1, 2)]
    assert wave.dwords("v[0:2]", lane=0) == [*texels, 0]
    assert wave.dwords("v[0:2]", lane=1) == [0, 0, 1]


def test_more_live_values_than_registers_is_an_error():
    body = [f"%v{n} = load volatile <64 x float>, ptr addrspace(3) %p" for n in range(5)]
    body += [f"store <64 x float> %v{n}, ptr addrspace(3) %p" for n in range(5)]
    assert "256 vector registers of gfx900" in refusal("gfx900", "ptr addrspace(3) %p", *body).message
