"""The IR reader's refusals and limits. `^` marks where each error must point."""

import pytest

from tdgen.backend import compile_ir
from tdgen.base.diagnostics import TdgenError, render


def first_error(text, **options):
    with pytest.raises(TdgenError) as failure:
        compile_ir(text, "gfx900", **options)
    return failure.value.diagnostics[0]


def in_shader(line):
    parameters = "i32 %i, float %x, ptr addrspace(5) %private, ptr addrspace(1) %g"
    return f"define amdgpu_ps void @f({parameters}) {{\n{line}\nret void\n}}"


EITHER = "%c = icmp eq i32 %i, 0\nbr i1 %c, label %a, label %b\n"


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("define amdgpu_kernel i32 ^@k() { ret i32 0 }", "a kernel must return void"),
        (in_shader("^call void @llvm.trap()"), "no trap handler"),
        ("define void ^@k() { ret void }", "a function that is no shader"),
        ("define amdgpu_ps float @f() { ^ret i32 0 }", "returns float, not i32"),
        ("define amdgpu_ps void @f() { a:\nret void\n^a:\nret void }", "'%a' is defined twice"),
        ("define amdgpu_ps void @f() { ret void } define amdgpu_ps void ^@f() { ret void }", "defined twice"),
        ("define amdgpu_ps void @f(i32 %a) {^", "found the end of the file"),
        ("^int main() {}", "expected 'define'"),
        (in_shader("^br label %next"), "there is no block '%next'"),
        (in_shader("%v = add i32 %i, 1\n%w = ^phi i32 [0, %0]"), "a phi must stand at the start"),
        (in_shader("br label %a\na:\n%w = ^phi i32 [0, %a]"), "no value for the block '%0'"),
        (in_shader("^br label %0" + "\nrest:"), "a function's first block"),
        (in_shader("%v = ^add i32 %w, 1\n%w = add i32 %v, 1\nstore i32 %w, ptr null"), "'%w' is not defined above"),
        (in_shader(f"{EITHER}a:\n%v = add i32 %i, 1\nbr label %b\nb:\n^store i32 %v, ptr null"), "on every path"),
        (in_shader(f"{EITHER}a:\n^br label %b\nb:\nbr i1 %c, label %a, label %end\nend:"), "irreducible control flow"),
        (in_shader('call void ^asm "s_nop 0", ""()'), "inline assembly"),
        (in_shader("%p = ^alloca i32"), "scratch memory ('alloca')"),
        (in_shader("call void ^@helper()"), "a call of '@helper'"),
        (in_shader("^call void @llvm.amdgcn.s.dream(i32 1)"), "the intrinsic 'llvm.amdgcn.s.dream'"),
        (in_shader("%v = ^call float @llvm.amdgcn.rcp.legacy(float %x)"), "the intrinsic 'llvm.amdgcn.rcp.legacy'"),
        (in_shader("%v = ^frem float %x, %x"), "'frem' of 32-bit floats"),
        (in_shader("%v = ^load i32, ptr addrspace(5) %private"), "a load through a ptr addrspace(5)"),
        (in_shader("%v = ^load atomic i32, ptr addrspace(1) %g acquire, align 2"), "i32 at alignment 2"),
        (in_shader('^fence syncscope("galaxy") release'), "the scope 'galaxy'"),
        (in_shader("%v = ^atomicrmw usub_sat ptr addrspace(1) %g, i32 1 monotonic"), "atomic_load_usub_sat(i64, i32)"),
        (in_shader("^call <600 x i32> @llvm.amdgcn.s.buffer.load(<4 x i32> undef, i32 0, i32 0)"), "<600 x i32>"),
        (in_shader("%v = fadd ^bfloat 0xR0000, 0xR0000"), "the type 'bfloat'"),
        (in_shader("%v = add i32 ^%x, 1"), "of type float, not i32"),
        (in_shader("%v = add i32 ^%ii, 1"), "'%ii' is not defined"),
        (in_shader("%v = add i8 1, ^256"), "256 does not fit in i8"),
        (in_shader("%v = fadd float %x, ^0.1"), "cannot hold 0.1 exactly"),
        (in_shader("%v = bitcast ^i32 %i to double"), "cannot turn i32 into double"),
        (in_shader("%v = extractvalue {i32} poison, ^1"), "has no member 1"),
        (in_shader("%i = ^add i32 1, 1"), "defined twice"),
    ],
)
def test_errors_name_the_construct_and_its_place(marked, message):
    diagnostic = first_error(marked.replace("^", ""))
    assert message in diagnostic.message
    assert diagnostic.span.start == marked.index("^")


DOUBLING = "%t0 = type {}\n" + "".join(f"%t{n + 1} = type {{%t{n}, %t{n}}}\n" for n in range(100))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_shader("%v = freeze " + "{" * 100_000), "32 levels of nesting"),
        (in_shader("%v = freeze " + "[1 x " * 100_000), "32 levels of nesting"),
        (in_shader("%v = freeze i32 " + "bitcast (i32 " * 100_000), "32 levels of nesting"),
        (in_shader("%v = freeze <4000000000 x i32> poison"), "--limit type-size=N"),
        (in_shader("%v = freeze [1000 x [1000 x {}]] poison"), "--limit type-size=N"),
        (DOUBLING + in_shader("%v = freeze %t100 poison"), "--limit type-size=N"),
        (in_shader(f"%v = freeze i{'9' * 5000} 0"), "the type 'i999"),
        (in_shader(f"%v = freeze i32 {'9' * 5000}"), "expected a value of type i32"),
        (in_shader("".join(f"%v{n} = freeze <1024 x i32> poison\n" for n in range(300))), "--limit operations=N"),
        (f"%t = type {{{'i8, ' * 999}i8}}\n" + in_shader("freeze %t poison\n" * 300), "--limit operations=N"),
        ("define amdgpu_ps void @f(" + "(" * 100_000, "expected a type"),
    ],
    ids=lambda value: value[-25:].strip(),
)
def test_oversized_input_is_refused(text, message):
    assert message in first_error(text).message


def test_limits_can_be_raised():
    text = in_shader("%v = freeze <2000 x i32> poison")
    assert "s_endpgm" in compile_ir(text, "gfx900", max_type_size=2000).text
    assert "--limit input-size=N" in render(first_error(text, max_size=10))


def test_it_gives_up_after_many_errors():
    diagnostics = compile_ir("define )" * 5000, "gfx900", keep_going=True).diagnostics
    assert (len(diagnostics), diagnostics[-1].message) == (1001, "stopping after 1,000 errors")


def test_what_does_not_matter_is_ignored():
    plain = "define amdgpu_ps float @f(float %0) {\n%2 = call float @llvm.floor.f32(float %0)\nret float %2\n}"
    decorated = """
        target datalayout = "e-p:64:64"
        @text = private constant [2 x i8] c"a\\00"
        define dso_local amdgpu_ps nofpclass(nan) float @f(float noundef) local_unnamed_addr #1 !dbg !4 {
        "the entry":  ; a comment with define and }
          call void @llvm.dbg.value(metadata float %0, metadata !5, metadata !DIExpression())
            #dbg_value(float %0, !5, !DIExpression(), !6)
          %2 = tail call nnan noundef float @llvm.floor.f32(float noundef nofpclass(inf) %0) #2, !dbg !6, !more !{}
          ret float %2, !dbg !6
        }
        declare float @llvm.floor.f32(
            float) nounwind
        attributes #1 = { nounwind alignstack=4 "key"="value" }
        !4 = distinct !DISubprogram(name: "f", line: 1)
    """
    assert compile_ir(decorated, "gfx900") == compile_ir(plain, "gfx900")


@pytest.mark.parametrize(("number", "convention"), [(0, "amdgpu_ps"), (1, "amdgpu_vs"), (2, "amdgpu_gs")])
@pytest.mark.parametrize("inline", [True, False])
def test_older_ir_gives_a_shaders_kind_in_an_attribute(number, convention, inline):
    """Only a pixel shader gives its unused input no register."""
    text, attribute = "define {} float @f(float %unused, float %x) {} {{ ret float %x }}\n", f'"ShaderType"="{number}"'
    older = text.format("", attribute if inline else "#0") + f"attributes #0 = {{ nounwind {attribute} }}"
    assert compile_ir(older, "tahiti") == compile_ir(text.format(convention, ""), "tahiti")
    assert ("v_mov" in compile_ir(older, "tahiti").text) == (convention != "amdgpu_ps")


USER = "define amdgpu_ps void @f(%pair %x) {\nstore %pair %x, ptr addrspace(3) @shared\nret void\n}\n"
DEFINITIONS = "%pair = type {\ni32, i32\n}\n@shared = addrspace(3) global %pair poison, align 8\n"


def test_other_spellings():
    text = "define amdgpu_ps i32 @f(ptr align{} %p) {{ ret i32 {} }}"
    assert compile_ir(text.format("(8)", "u0xFF"), "gfx900") == compile_ir(text.format(" 8", 255), "gfx900")


def test_types_and_variables_may_follow_their_users():
    assert compile_ir(USER + DEFINITIONS, "gfx900") == compile_ir(DEFINITIONS + USER, "gfx900")


def test_an_error_in_a_function_does_not_lose_the_definitions_after_it():
    function = "define void @k() { ret void }\n"
    compilation = compile_ir(function + DEFINITIONS + USER, "gfx900", keep_going=True)
    assert len(compilation.diagnostics) == 1 and "ds_write" in compilation.text


def test_a_broken_attribute_group_is_an_error_in_its_user():
    text = "define amdgpu_ps void @f() #0 { ret void }\nattributes #0 = nounwind\n"
    assert first_error(text).message == "expected '{', found 'nounwind'"
