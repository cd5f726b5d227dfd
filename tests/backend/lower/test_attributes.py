"""What changes a function's meaning is honoured or refused."""

import pytest

from tdgen.backend import compile_ir
from tdgen.base.diagnostics import TdgenError

SUM = "%v = fadd float %x, 1.0\nret float %v"
SECOND_MEMBER = (
    "%p = getelementptr {{i8, {}}}, ptr addrspace(3) null, i32 0, i32 1\n%i = ptrtoint ptr addrspace(3) %p to i32"
)


def shader(before="", attributes="", body=SUM, gpu="gfx1030", result="float"):
    return compile_ir(
        f"{before}\ndefine amdgpu_ps {result} @f(i32 inreg %s, float %x) {attributes} {{\n{body}\n}}", gpu
    ).text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "attributes", "message"),
    [
        ('target triple = "x86_64-linux-gnu"', "", "is not for an AMD GPU"),
        ('target triple = "amdgcn-amd-amdhsa"', "", "under amdhsa, a graphics shader"),
        ('target datalayout = "E"', "", "big-endian"),
        ('module asm "s_nop 0"', "", "inline assembly"),
        ("", '"target-cpu"="gfx900"', "for 'gfx900', not gfx1030"),
        ("", '"target-features"="+gfx11-insts"', "the feature '\\+gfx11-insts'"),
        ("", '"target-features"="+wavefrontsize32,+wavefrontsize64"', "a wave of 32 lanes"),
        ("", '"amdgpu-gds-size"="4"', "amdgpu-gds-size"),
        ("", '"denormal-fp-math"="positive-zero"', "denormal mode 'positive-zero'"),
        ("", '"amdgpu-num-vgpr"="x"', "must be a number"),
        ("", "prologue i32 0", "'prologue'"),
    ],
)
def test_refusals(before, attributes, message):
    with pytest.raises(TdgenError, match=message):
        shader(before, attributes)


def test_features_hold_for_their_function_alone():
    wanted = '"amdgpu-ps-wqm-outputs" "target-features"="+16-bit-insts,+s-memrealtime,+wavefrontsize64"'
    text = shader(f"define amdgpu_ps float @g(float %x) {wanted} {{\n{SUM}\n}}", '"amdgpu-ps-wqm-outputs"')
    assert text.index("s_wqm_b64") < text.index("f:") < text.index("s_wqm_b32") < text.rindex("v_add_f32")


def test_float_modes_are_passed_on():
    attributes = '"denormal-fp-math-f32"="preserve-sign,ieee" "amdgpu-ieee"="false"'
    text = compile_ir(
        f'target triple = "amdgcn--amdhsa"\ndefine amdgpu_kernel void @k() {attributes} {{ ret void }}', "tonga"
    ).text
    assert all(line in text for line in ("denorm_mode_32 1\n", "denorm_mode_16_64 3\n", "ieee_mode 0\n"))
    assert "denormal modes: 0 and 0" in shader(attributes='"denormal-fp-math"="preserve-sign"')


def test_mesa_takes_the_first_two_scalar_registers():
    assert "s_mov_b32 s0, s2" in shader('target triple = "amdgcn-mesa-mesa3d"', body="ret i32 %s", result="i32")


@pytest.mark.parametrize(("type", "offset"), [("i128", 8), ("i48", 8), ("<3 x i32>", 16), ("%later", 2)])
def test_alignments(type, offset):
    body = SECOND_MEMBER.format(type) + "\nret i32 %i"
    assert f"s0, {offset}\n" in shader("%later = type {%last}\n%last = type {i16}", body=body, result="i32")


@pytest.mark.parametrize("layout", ["e-i64:32", "e-p3:64:64"])
def test_another_layout_is_refused_only_where_it_matters(layout):
    before = f'target datalayout = "{layout}"'
    assert "v_add_f32" in shader(before)
    with pytest.raises(TdgenError, match="a data layout that gives"):
        shader(before, body=SECOND_MEMBER.format("i64") + "\nret i32 %i", result="i32")


def test_a_type_that_holds_itself_is_refused():
    with pytest.raises(TdgenError, match="levels of nesting"):
        shader("%a = type {%b}\n%b = type {%a}", body="%v = freeze %a poison\nret float %x")
