"""Where arguments arrive and results leave, as llc 21 has it."""

import pytest
from shader_testing.snippets import compiled

from tdgen.backend import compile_ir


@pytest.mark.parametrize("convention", ["amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs"])
def test_arguments_arrive_in_order_in_their_banks(convention):
    body = ["%x = fsub float %c, %b", "%y = fsub float %a, %d", "%v = fmul float %x, %y", "ret float %v"]
    lines = compiled("gfx900", "float inreg %a, float %b, float inreg %c, float %d", *body, convention=convention)
    assert lines == ["v_sub_f32_e32 v0, s1, v0", "v_sub_f32_e32 v1, s0, v1", "v_mul_f32_e32 v0, v0, v1"]


def test_floats_leave_in_vector_registers_and_integers_in_scalar_ones():
    text = "define amdgpu_ps {float, i32, float} @f() { ret {float, i32, float} {float 1.0, i32 7, float 2.0} }"
    assert compile_ir(text, "gfx900").text.split("\n\t")[1:4] == [
        "v_mov_b32_e32 v0, 1.0",
        "v_mov_b32_e32 v1, 2.0",
        "s_mov_b32 s0, 7",
    ]


def test_only_a_pixel_shader_drops_an_unused_argument():
    assert compiled("gfx900", "float %unused, float %x", "ret float %x") == []
    assert compiled("gfx900", "float %unused, float %x", "ret float %x", convention="amdgpu_vs") == [
        "v_mov_b32_e32 v0, v1"
    ]


def test_an_attribute_keeps_an_unused_argument():
    text = "define amdgpu_ps float @f(float %a, float %x) #0 { ret float %x }\n"
    text += 'attributes #0 = { "InitialPSInputAddr"="1" }'
    assert "v_mov_b32_e32 v0, v1" in compile_ir(text, "gfx900").text


def test_a_pixel_shader_always_gets_some_interpolation_weights():
    unused = ", ".join(f"float %u{n}" for n in range(7))
    assert compiled("gfx900", f"{unused}, float %x", "ret float %x") == ["v_mov_b32_e32 v0, v2"]


@pytest.mark.parametrize(
    ("gpu", "expected"),
    [("tonga", ["v_lshrrev_b32_e32 v0, 16, v0"]), ("tahiti", ["v_cvt_f16_f32_e32 v0, v1", "v_cvt_f32_f16_e32 v0, v0"])],
)
def test_halves_are_packed_except_on_gfx6(gpu, expected):
    assert compiled(gpu, "<2 x half> %p", "%v = extractelement <2 x half> %p, i32 1", "ret half %v") == expected
