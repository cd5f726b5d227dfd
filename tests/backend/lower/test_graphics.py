"""Interpolation, exports, kill, whole quads, ballots and buffer loads with TFE."""

import pytest
from shader_testing.emulator import Wave
from shader_testing.snippets import RESOURCE, compiled, function, mnemonics, only, refusal
from shader_testing.world import World

from tdgen.backend import compile_ir

EXPORT = "call void @llvm.amdgcn.exp.f32(i32 0, i32 {}, float %v, float 1.0, float %v, float poison, i1 1, i1 1)"


def interpolate(name, attribute, index="%m"):
    return [
        f"%{name}.1 = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 {attribute}, i32 {index})",
        f"%{name} = call float @llvm.amdgcn.interp.p2(float %{name}.1, float %j, i32 1, i32 {attribute}, i32 {index})",
    ]


def test_interpolation_sets_m0_once_and_again_after_local_memory():
    body = [*interpolate("a", 0), *interpolate("b", 3), "store float %b, ptr addrspace(3) null", *interpolate("c", 4)]
    lines = compiled("tonga", "i32 inreg %m, float %i, float %j", *body, "%v = fadd float %a, %c", "ret float %v")
    assert [line for line in lines if "m0" in line] == ["s_mov_b32 m0, s0", "s_mov_b32 m0, -1", "s_mov_b32 m0, s0"]
    assert lines[1] == "s_nop 0" and lines[2].endswith("v0, attr0.y")


def test_an_export_is_waited_for_before_its_source_changes():
    lines = compiled("gfx900", "float %v", EXPORT.format(5), "ret float 2.0")
    assert lines[-3:] == ["exp mrt0 v0, off, v0, off done vm", "s_waitcnt expcnt(0)", "v_mov_b32_e32 v0, 2.0"]


@pytest.mark.parametrize(("values", "exports"), [([1, 0, 3, 0], [("mrt0", [0, 2])]), ([0] * 4, [("null", [])])])
def test_killed_pixels_export_nothing(values, exports):
    body = ["%c = icmp ne i32 %x, 0", "call void @llvm.amdgcn.kill(i1 %c)", "%v = uitofp i32 %x to float"]
    text = compile_ir(function("i32 %x", *body, EXPORT.format(7)), "gfx900").text
    wave = Wave("gfx900", World(), [], [values], 0b1111).run(text)
    assert [(target, list(lanes)) for target, lanes in wave.exports] == exports


@pytest.mark.parametrize("gpu", ["gfx900", "gfx1030"])
@pytest.mark.parametrize(
    ("lines", "mask"),
    [
        (["%c = icmp ugt i32 %x, 1"], 0b1000),
        (["%d = icmp ugt i32 %x, 1", "%c = xor i1 %d, true"], 0b0011),
        (["%d = icmp ugt i32 %x, 1", "%c = call i1 @llvm.amdgcn.wqm.vote(i1 %d)"], 0b1011),
        (["%c = call i1 @llvm.amdgcn.ps.live()"], 0b1011),
    ],
)
def test_a_ballot_has_only_the_active_lanes(gpu, lines, mask):
    text = function("i32 %x", *lines, "%r = call i32 @llvm.amdgcn.ballot.i32(i1 %c)", "ret i32 %r")
    assert Wave(gpu, World(), [], [[0, 1, 2, 3]], 0b1011).run(compile_ir(text, gpu).text).read("s0") == mask


def test_wqm_has_the_helper_pixels_compute_its_operand():
    body = ["%y = fadd float %x, 1.0", "%v = call float @llvm.amdgcn.wqm.f32(float %y)", EXPORT.format(1)]
    names = mnemonics(compiled("gfx900", "float %x", *body))
    assert names.index("s_wqm_b64") < names.index("v_add_f32_e32") < names.index("s_and_b64") < names.index("exp")


def test_demoting_is_refused_where_it_would_differ_from_killing():
    demote = "call void @llvm.amdgcn.wqm.demote(i1 %c)"
    sample = (
        "%v = call float @llvm.amdgcn.image.sample.1d(i32 1, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)"
    )
    assert only(compiled("gfx900", "i1 %c", demote), "exp null")
    assert "wqm.demote" in refusal("gfx900", f"{RESOURCE}, i1 %c, float %x", demote, sample, "ret float %v").message


@pytest.mark.parametrize(("features", "zeros"), [([], 3), (["-enable-prt-strict-null"], 1)])
def test_a_buffer_load_with_tfe_has_one_more_dword_which_is_zeroed(features, zeros):
    type = "{<2 x float>, i32}"
    load = f"%v = call {type} @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %r, i32 %i, i32 0, i32 0, i32 0)"
    lines = compiled("gfx1030", "<4 x i32> inreg %r, i32 %i", load, f"ret {type} %v", features=features)
    assert only(lines, "buffer_load_format_xy v[0:2],").endswith("idxen tfe")
    assert sum(line.startswith("v_mov") and line.endswith(", 0") for line in lines) == zeros


def test_the_pixel_inputs_are_reported():
    text = compile_ir(function("<2 x float> %a, <2 x float> %b, <2 x float> %c", "ret <2 x float> %c"), "gfx900").text
    assert text.endswith("; vector registers: 2, scalar registers: 0, local memory: 0, pixel inputs: 0x4 of 0x4\n")
