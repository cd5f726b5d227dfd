"""Branches, loops and switches: what they compute, and which unit follows them."""

import pytest
from shader_testing.emulator import Wave
from shader_testing.launch import check_flow
from shader_testing.numbers import from_float
from shader_testing.snippets import compiled, function, mnemonics, refusal
from shader_testing.world import World

from tdgen.backend import compile_ir

STORE = "store i32 %x, ptr addrspace(3) null"
COUNT_DOWN = [
    "br label %loop",
    "loop:",
    "%i = phi i32 [0, %0], [%next, %loop]",
    "%next = add i32 %i, 1",
    "%again = icmp ult i32 %next, %x",
    "br i1 %again, label %loop, label %end",
    "end:",
    "%r = bitcast i32 %next to float",
    "ret float %r",
]


def when(*body):
    return ["%c = icmp ult i32 %x, 7", "br i1 %c, label %then, label %end", "then:", *body, "br label %end", "end:"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(48))
def test_random_functions(seed):
    check_flow(seed)


def test_a_uniform_branch_is_a_scalar_one():
    lines = compiled("gfx900", "i32 inreg %x", *when(STORE))
    assert lines[:2] == ["s_cmp_lt_u32 s0, 7", "s_cbranch_scc0 .LBB0_0"] and "exec" not in " ".join(lines)


def test_a_divergent_branch_runs_under_the_mask_and_is_skipped_without_lanes():
    names = mnemonics(compiled("gfx1030", "i32 %x", *when(STORE)), "s_")
    assert names == ["s_and_saveexec_b32", "s_cbranch_execz", "s_mov_b32", "s_endpgm"]


def test_a_uniform_branch_inside_a_divergent_one_stays_scalar():
    inner = ["%d = icmp eq i32 %u, 0", "br i1 %d, label %inner, label %end", "inner:", STORE]
    assert "s_cmp_eq_u32 s0, 0" in (lines := compiled("gfx900", "i32 inreg %u, i32 %x", *when(*inner)))
    assert len(mnemonics(lines, "s_cbranch_scc")) == 1


def test_a_loops_counter_needs_no_copy():
    lines = compiled("gfx900", "i32 inreg %x", *COUNT_DOWN)
    assert mnemonics(lines[1:5]) == [".LBB0_0:", "s_add_i32", "s_cmp_lt_u32", "s_cbranch_scc1"]


def test_each_lane_keeps_its_last_value_of_a_uniform_counter():
    assembly = compile_ir(function("i32 %x", *COUNT_DOWN), "gfx900").text
    assert "s_add_i32" in assembly
    assert Wave("gfx900", World(), [], [[3, 0, 9, 4]], 0b1111).run(assembly).values["v0"] == [3, 1, 9, 4]


def test_a_load_is_waited_for_on_the_next_turn():
    body = ["br label %loop", "loop:", "%v = phi i32 [%x, %0], [%w, %loop]", "%p = inttoptr i32 %v to ptr addrspace(3)"]
    body += ["%w = load i32, ptr addrspace(3) %p", "br i1 %c, label %loop, label %end", "end:"]
    lines = compiled("gfx900", "i1 inreg %c, i32 %x", *body, "store i32 %w, ptr addrspace(3) null")
    names = mnemonics(lines)
    assert names.index(".LBB0_0:") < names.index("s_waitcnt") < names.index("ds_read_b32")


def test_a_hazard_is_seen_across_a_branch():
    """The vector unit writes the offset two instructions before the load, on the path that jumps."""
    body = ["%o = call i32 @llvm.amdgcn.readfirstlane(i32 %v)", *when(*[STORE.replace("store", "store volatile")] * 6)]
    body += ["%r = call float @llvm.amdgcn.raw.buffer.load(<4 x i32> %b, i32 0, i32 %o, i32 0)", "ret float %r"]
    lines = compiled("gfx900", "<4 x i32> inreg %b, i32 inreg %x, i32 %v", *body)
    assert lines[lines.index(".LBB0_0:") + 1] == "s_nop 2"


def test_a_uniform_load_after_a_store_in_its_loop_avoids_the_scalar_cache():
    body = ["br label %loop", "loop:", "%v = load i32, ptr addrspace(1) %p", "%w = add i32 %v, -1"]
    body += ["store i32 %w, ptr addrspace(1) %p", "%c = icmp ne i32 %w, 0", "br i1 %c, label %loop, label %end", "end:"]
    assert not mnemonics(compiled("gfx900", "ptr addrspace(1) inreg %p", *body), "s_load")


def test_a_function_that_never_ends():
    assert compiled("gfx900", "", "br label %loop", "loop:", "br label %loop", "end:") == [
        ".LBB0_0:",
        "s_branch .LBB0_0",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("uniform", [True, False])
def test_a_switch_with_a_thousand_cases(uniform):
    cases = " ".join(f"i32 {n}, label %case{n}" for n in range(1000))
    body = [f"switch i32 %x, label %end [{cases}]", *(f"case{n}:\nbr label %end" for n in range(1000)), "end:"]
    body += [f"%r = phi i32 [0, %0], {', '.join(f'[{n * n}, %case{n}]' for n in range(1000))}"]
    text = function(f"i32{' inreg' * uniform} %x", *body, "%f = bitcast i32 %r to float", "ret float %f")
    wave = Wave("gfx900", World(), [999], [[5, 999, 1000, 0]], 0b1111).run(compile_ir(text, "gfx900").text)
    assert wave.values["v0"] == ([999**2] * 4 if uniform else [25, 999**2, 0, 0])


def test_evergreen_has_no_branches():
    assert "control flow" in refusal("redwood", "", "br label %loop", "loop:", "br label %loop", "end:").message


def test_each_lane_keeps_a_phi_whose_register_goes_on_to_hold_the_next_value():
    body = ["br label %loop", "loop:", "%f = phi float [0.0, %0], [%g, %loop]", "%g = fadd float %f, 1.0"]
    body += ["%again = fcmp olt float %g, %x", "br i1 %again, label %loop, label %end", "end:", "ret float %f"]
    limits, expected = (list(map(from_float, numbers)) for numbers in ([3, 1, 5, 2], [2, 0, 4, 1]))
    wave = Wave("gfx900", World(), [], [limits], 0b1111).run(compile_ir(function("float %x", *body), "gfx900").text)
    assert wave.values["v0"] == expected
