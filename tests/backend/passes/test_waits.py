"""Waits and hazards, as AMD's instruction set manuals and LLVM's AMDGPU user guide require them."""

import pytest
from shader_testing.snippets import compiled, mnemonics

BUFFER = "<4 x i32> inreg %r, i32 %o, ptr addrspace(3) %p"


def load(name, offset):
    return f"%{name} = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 {offset}, i32 0, i32 0)"


def waits(lines):
    return [line for line in lines if line.startswith("s_waitcnt")]


def test_a_wait_leaves_later_loads_under_way():
    lines = compiled(
        "tonga", BUFFER, load("a", 0), load("b", 4), "%x = fadd float %a, 1.0", "%v = fmul float %x, %b", "ret float %v"
    )
    assert [line.split()[0] if "waitcnt" not in line else line for line in lines[2:]] == [
        "s_waitcnt vmcnt(1)",
        "v_add_f32_e32",
        "s_waitcnt vmcnt(0)",
        "v_mul_f32_e32",
    ]


def test_one_wait_names_both_counters():
    lines = compiled(
        "tonga", BUFFER, load("a", 0), "%b = load float, ptr addrspace(3) %p", "%v = fadd float %a, %b", "ret float %v"
    )
    assert waits(lines) == ["s_waitcnt vmcnt(0) lgkmcnt(0)"]


def test_scalar_loads_finish_in_any_order():
    loads = [f"%s{n} = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %r, i32 {64 * n}, i32 0)" for n in (0, 1)]
    lines = compiled("tonga", BUFFER, *loads, "%x = fadd float %s0, 1.0", "%v = fmul float %x, %s1", "ret float %v")
    assert waits(lines) == ["s_waitcnt lgkmcnt(0)"]


def test_a_count_fits_its_field():
    sums = [f"%t{n + 1} = fadd float %t{n}, %t{100 + n}" for n in range(20)]
    lines = compiled(
        "tonga", f"{BUFFER}, float %t0", *(load(f"t{100 + n}", 4 * n) for n in range(20)), *sums, "ret float %t20"
    )
    assert waits(lines)[:2] == ["s_waitcnt vmcnt(14)", "s_waitcnt vmcnt(13)"]


@pytest.mark.parametrize(("gpu", "expected"), [("gfx900", "s_waitcnt vmcnt(1)"), ("gfx1030", "s_waitcnt vmcnt(0)")])
@pytest.mark.parametrize(
    "call", ["call void @llvm.amdgcn.raw.buffer.store.i32", "%n = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32"]
)
def test_gfx10_counts_stores_apart(gpu, expected, call):
    store = f"{call}(i32 %o, <4 x i32> %r, i32 8, i32 0, i32 0)"
    assert waits(compiled(gpu, BUFFER, load("a", 0), store, "store float %a, ptr addrspace(3) %p")) == [expected]


def test_gfx6_waits_before_it_overwrites_a_stores_data():
    store = "call void @llvm.amdgcn.raw.buffer.store.f32(float %x, <4 x i32> %r, i32 0, i32 0, i32 0)"
    lines = compiled("tahiti", "<4 x i32> inreg %r, float %x", store, "ret float 1.0")
    assert lines[1:3] == ["s_waitcnt expcnt(0)", "v_mov_b32_e32 v0, 1.0"]


def test_an_ordered_atomic_waits_on_both_sides():
    body = ["store i32 1, ptr addrspace(1) %g", "%v = atomicrmw add ptr addrspace(3) %p, i32 1 seq_cst"]
    names = mnemonics(compiled("gfx1030", "ptr addrspace(1) %g, ptr addrspace(3) %p", *body))
    assert names[-4:] == ["ds_add_u32", "s_waitcnt", "buffer_gl0_inv", "s_endpgm"]
    assert names.index("global_store_dword") < names.index("s_waitcnt_vscnt") < names.index("ds_add_u32")


def test_a_volatile_load_passes_the_caches_and_is_kept():
    lines = compiled("gfx1030", "ptr addrspace(1) %g", "%v = load volatile i32, ptr addrspace(1) %g")
    assert lines == ["global_load_dword v0, v[0:1], off glc dlc", "s_waitcnt vmcnt(0)", "s_endpgm"]


@pytest.mark.parametrize(("gpu", "padding"), [("tonga", ["s_nop 4"]), ("gfx1030", [])])
def test_vector_memory_reads_a_scalar_that_the_vector_unit_wrote(gpu, padding):
    first = "%s = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %o)"
    access = "%v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 0, i32 %s, i32 0)"
    assert compiled(gpu, BUFFER, first, access, "ret float %v")[1:-2] == padding


@pytest.mark.parametrize(("gpu", "padding"), [("tahiti", ["s_nop 3"]), ("tonga", [])])
def test_gfx6_loads_through_a_scalar_that_was_just_written(gpu, padding):
    access = "%v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %r, i32 %x, i32 0)"
    lines = compiled(gpu, "<4 x i32> inreg %r, i32 inreg %o", "%x = shl i32 %o, 2", access, "ret i32 %v")
    assert lines[1:-2] == padding


def test_the_data_of_a_wide_store_is_not_overwritten_at_once():
    store = "call void @llvm.amdgcn.raw.buffer.store.v4f32(<4 x float> %x, <4 x i32> %r, i32 0, i32 0, i32 0)"
    assert compiled("tonga", "<4 x i32> inreg %r, <4 x float> %x", store, "ret float 1.0")[1] == "s_nop 0"


@pytest.mark.parametrize(("gpu", "broken"), [("gfx900", True), ("tonga", False)])
def test_a_run_of_loads_that_may_be_replayed_keeps_its_inputs(gpu, broken):
    sum = ["%next = add i32 %o, 64", load("a", "%next"), load("b", "%o"), "%v = fadd float %a, %b"]
    assert ("s_nop 0" in compiled(gpu, BUFFER, *sum, "ret float %v")) == broken


@pytest.mark.parametrize(("gpu", "guarded"), [("gfx1010", True), ("gfx1030", False)])
def test_gfx1010_guards_a_scalar_that_memory_has_yet_to_read(gpu, guarded):
    store = "call void @llvm.amdgcn.raw.buffer.store.i32(i32 %o, <4 x i32> %r, i32 0, i32 0, i32 0)"
    assert bool(mnemonics(compiled(gpu, BUFFER, store, "ret i32 5"), "s_waitcnt_depctr")) == guarded


@pytest.mark.parametrize(
    ("gpu", "features", "result"),
    [("gfx900", "", "s[4:7]"), ("gfx1010", "", "s[4:7]"), ("gfx900", "-xnack", "s[0:3]"), ("tonga", "", "s[0:3]")],
)
def test_a_scalar_load_that_may_be_replayed_keeps_its_own_address(gpu, features, result):
    body = ["%v = load <4 x i32>, ptr addrspace(4) %p, align 4", "ret <4 x i32> %v"]
    lines = compiled(gpu, "ptr addrspace(4) inreg %p", *body, features=features)
    assert lines[0] == f"s_load_dwordx4 {result}, s[0:1], 0x0"


def test_a_store_does_not_overtake_a_scalar_load():
    body = ["%v = load float, ptr addrspace(1) %p", "store float %x, ptr addrspace(1) %p", "ret float %v"]
    names = mnemonics(compiled("gfx900", "ptr addrspace(1) inreg %p, float %x", *body))
    assert names.index("s_load_dword") < names.index("s_waitcnt") < names.index("global_store_dword")
