"""Shrinking dmask, zeroing, descriptor loops and whole quad mode. llc 21 does the same with these functions."""

import re

import pytest
from shader_testing.emulator import WORD, registers
from shader_testing.snippets import RESOURCE, compiled, mnemonics, only

LOAD = "@llvm.amdgcn.image.load.1d(i32 {dmask}, i32 %i, <8 x i32> %r, i32 {failures}, i32 0)"
SAMPLER = "<8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0"


def use_lanes(dmask, lanes, failures=0, element="float", **options):
    """Returns some lanes of a load, and then its flag if it has one."""
    data = f"<4 x {element}>"
    type = f"{{{data}, i32}}" if failures else data
    body = [f"%{'pair' if failures else 'data'} = call {type} {LOAD.format(dmask=dmask, failures=failures)}"]
    if failures:
        body += [f"%data = extractvalue {type} %pair, 0", f"%flag = extractvalue {type} %pair, 1"]
    body += [f"%lane{lane} = extractelement {data} %data, i32 {lane}" for lane in lanes]
    values = [f"{element} %lane{lane}" for lane in lanes] + ["i32 %flag"] * bool(failures)
    body += [f"store volatile {value}, ptr addrspace(3) null" for value in values]
    return compiled("gfx900", f"{RESOURCE}, i32 %i", *body, **options)


def data_registers(lines):
    return registers(WORD.findall(only(lines, "image_"))[1])


@pytest.mark.parametrize(
    ("dmask", "lanes", "failures", "shrunk"),
    [
        (0xF, [0], 0, 0x1),
        (0xF, [1, 3], 0, 0xA),
        (0xE, [0, 2], 0, 0xA),
        (0xF, [0, 1, 2, 3], 0, 0xF),
        (0xF, [2], 1, 0x4),
        (0xF, [1, 2], 2, 0x6),
    ],
)
def test_dmask_shrinks_and_users_are_renumbered(dmask, lanes, failures, shrunk):
    lines = use_lanes(dmask, lanes, failures)
    assert f"dmask:{shrunk:#x} " in only(lines, "image_")
    assert [line.split()[-1] for line in lines if line.startswith("ds_write")] == data_registers(lines)


def test_dmask_is_1_if_only_the_flag_is_used():
    lines = use_lanes(0xC, [], failures=1)
    assert "dmask:0x1 " in only(lines, "image_")
    assert data_registers(lines)[1:] == [only(lines, "ds_write").split()[-1]]


def test_d16_and_gather4_do_not_shrink():
    assert "dmask:0xf " in only(use_lanes(0xF, [1], element="half"), "image_")
    gather = f"%v = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d(i32 8, float %x, float %x, {SAMPLER})"
    lines = compiled(
        "gfx900", f"{RESOURCE}, float %x", gather, "%e = extractelement <4 x float> %v, i32 0", "ret float %e"
    )
    assert len(data_registers(lines)) == 4 and only(lines, "image_").endswith("dmask:0x8")


@pytest.mark.parametrize("failures", [1, 2])
@pytest.mark.parametrize(("features", "zeroed"), [("", slice(None)), ("-enable-prt-strict-null", slice(-1, None))])
def test_zeroing(failures, features, zeroed):
    lines = use_lanes(0x7, [0, 1, 2], failures, features=features)
    before = lines[: lines.index(only(lines, "image_"))]
    assert re.findall(r"v_mov_b32_e32 (v\d+), 0$", "\n".join(before), re.M) == data_registers(lines)[zeroed]


@pytest.mark.parametrize(("gpu", "bits"), [("tahiti", 64), ("gfx1030", 32)])
@pytest.mark.parametrize(
    ("parameters", "dwords"), [("<8 x i32> %r, <4 x i32> inreg %s", 8), ("<8 x i32> inreg %r, <4 x i32> %s", 4)]
)
def test_a_descriptor_in_vector_registers_gets_a_loop(gpu, bits, parameters, dwords):
    sample = f"%v = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %x, {SAMPLER})"
    lines = compiled(gpu, f"{parameters}, float %x", sample, "ret float %v")
    branch = only(lines, "s_cbranch_execnz")
    loop = mnemonics(lines[lines.index(f"{branch.split()[1]}:") : lines.index(branch)])
    assert loop.count("v_readfirstlane_b32") == dwords
    assert loop.index(f"s_and_saveexec_b{bits}") < loop.index("image_sample_lz") < loop.index(f"s_xor_b{bits}")
    assert lines[lines.index(branch) + 1].startswith(f"s_mov_b{bits} exec")


def test_a_uniform_descriptor_in_vector_registers_needs_no_loop():
    body = ["%r = load <8 x i32>, ptr addrspace(3) %p", f"%v = call float {LOAD.format(dmask=1, failures=0)}"]
    names = mnemonics(compiled("gfx900", "ptr addrspace(3) inreg %p, i32 %i", *body, "ret float %v"))
    assert names.count("v_readfirstlane_b32") == 8 and "s_cbranch_execnz" not in names


def sampling(name="sample", convention="amdgpu_ps", between=()):
    sample = f"%v = call float @llvm.amdgcn.image.{name}.1d(i32 1, float %z, {SAMPLER})"
    body = ["%y = fadd float %x, 1.0", *between, "%z = fmul float %y, %y", sample, "ret float %v"]
    return mnemonics(compiled("gfx900", f"{RESOURCE}, float %x, ptr addrspace(3) %p", *body, convention=convention))


def test_addresses_are_computed_in_whole_quad_mode():
    assert sampling()[:6] == ["s_mov_b64", "s_wqm_b64", "v_add_f32_e32", "v_mul_f32_e32", "s_and_b64", "image_sample"]


def test_helper_pixels_do_not_store():
    names = sampling(between=["store float %y, ptr addrspace(3) %p"])
    assert names[2:7] == ["v_add_f32_e32", "s_and_b64", "ds_write_b32", "s_wqm_b64", "v_mul_f32_e32"]


def test_no_whole_quad_mode_without_derivatives_or_outside_a_pixel_shader():
    assert "s_wqm_b64" not in sampling("sample.lz") + sampling(convention="amdgpu_vs")


@pytest.mark.parametrize(
    ("use", "mnemonic"),
    [
        ("%u = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %exact)", "v_readfirstlane_b32"),
        ("%u = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %s, i32 %exact, i32 0, i32 0)", "buffer_load_dword"),
    ],
)
def test_helper_pixels_do_not_use_what_was_computed_without_them(use, mnemonic):
    body = ["store i32 %i, ptr addrspace(3) null", "%exact = xor i32 %i, 5", "%y = fadd float %x, 1.0", use]
    body += ["%z = fmul float %y, %y", f"%v = call float @llvm.amdgcn.image.sample.1d(i32 1, float %z, {SAMPLER})"]
    body += ["store i32 %u, ptr addrspace(3) null", "ret float %v"]
    names = mnemonics(compiled("gfx900", f"{RESOURCE}, float %x, i32 %i", *body))
    switches = [name for name in names[: names.index(mnemonic)] if name in ("s_wqm_b64", "s_and_b64")]
    assert switches[-2:] == ["s_wqm_b64", "s_and_b64"] and names.index("v_add_f32_e32") < names.index(mnemonic)
