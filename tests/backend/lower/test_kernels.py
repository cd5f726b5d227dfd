"""Compute kernels. The expected layouts and sequences are those of LLVM's "User Guide for AMDGPU Backend"."""

import re
import subprocess

import pytest
from shader_testing.launch import run_kernel
from shader_testing.snippets import GPUS, mnemonics
from shader_testing.world import World

from tdgen.backend import compile_ir
from tdgen.base.diagnostics import TdgenError

HSA = "amdgcn-amd-amdhsa"
OUT = "ptr addrspace(1) %out"


def kernel(parameters, *body, gpu="gfx900", triple=HSA, before="", after=""):
    lines = [f'target triple = "{triple}"', before, f"define amdgpu_kernel void @k({parameters}) {after} {{"]
    return compile_ir("\n".join([*lines, *body, "ret void\n}"]), gpu).text


def code(text):
    return re.findall(r"^\t(\w.*)", text, re.M)


def directives(text):
    return {key: int(value) for key, value in re.findall(r"^\t\t\.amdhsa_(\w+) (\d+)", text, re.M)}


def test_arguments_lie_at_their_natural_alignment():
    parameters = "i8 %a, ptr addrspace(1) %out, i1 %b, i16 %c, <3 x i8> %d, {i8, i64} %e, <2 x i64> %f, i128 %g"
    offsets = {
        "i8 %a": (0, 1),
        "i16 %c": (18, 2),
        "<3 x i8> %d": (20, 3),
        "<2 x i64> %f": (48, 16),
        "i128 %g": (64, 16),
    }
    arguments = bytearray(range(100, 180))
    arguments[8:16] = (0x1000).to_bytes(8, "little")
    dwords = [int.from_bytes(arguments[n : n + 4], "little") for n in range(0, len(arguments), 4)]
    for value, (offset, size) in offsets.items():
        run_kernel(text := kernel(parameters, f"store {value}, {OUT}"), "gfx900", world := World(), dwords, 4)
        assert world.written == {("global", 0x1000 + n): arguments[offset + n] for n in range(size)}
    assert directives(text)["kernarg_size"] == 80


def test_only_the_launch_values_in_use_are_enabled():
    body = ["%g = call i32 @llvm.amdgcn.workgroup.id.z()", "%i = call i32 @llvm.amdgcn.workitem.id.y()"]
    text = kernel(OUT, *body, "%s = add i32 %g, %i", f"store i32 %s, {OUT}")
    enabled = {key: value for key, value in directives(text).items() if key.startswith(("user_", "system_"))}
    assert enabled == {
        "user_sgpr_kernarg_segment_ptr": 1,
        "system_sgpr_workgroup_id_x": 1,
        "system_sgpr_workgroup_id_z": 1,
        "system_vgpr_workitem_id": 1,
    }
    assert re.search(r"v_add_u32_e32 v\d, s3, v1", text)


@pytest.mark.parametrize(
    ("triple", "load"),
    [("amdgcn--", "s[4:5], 0x9"), ("amdgcn-mesa-mesa3d", "s[8:9], 0x0"), ("amdgcn-amd-amdpal", "s[4:5], 0x0")],
)
def test_under_other_triples_the_arguments_are_where_llc_reads_them(triple, load):
    text = kernel(OUT, f"store i32 1, {OUT}", gpu="tahiti", triple=triple)
    assert code(text)[0].endswith(load) and ".amdhsa" not in text


def test_dynamic_local_memory_follows_the_static_variables():
    variables = "@dynamic = external addrspace(3) global [0 x i32], align 16\n@fixed = addrspace(3) global i32 poison"
    text = kernel(
        "", "store i32 1, ptr addrspace(3) @dynamic", "store i32 2, ptr addrspace(3) @fixed", before=variables
    )
    run_kernel(text, "gfx900", world := World(), [], 4)
    assert (world.read("local", 16, 4), world.read("local", 0, 4)) == (1, 2)
    assert directives(text)["group_segment_fixed_size"] == 16


@pytest.mark.parametrize(
    ("gpu", "scope", "bits", "after"),
    [
        ("gfx900", "", " glc", ["s_waitcnt", "buffer_wbinvl1"]),
        ("gfx900", "workgroup", "", ["s_waitcnt"]),
        ("gfx1030", "agent", " glc dlc", ["s_waitcnt", "buffer_gl1_inv", "buffer_gl0_inv"]),
        ("gfx1030", "workgroup-one-as", " glc", ["s_waitcnt", "buffer_gl0_inv"]),
        ("gfx1030", "wavefront", "", []),
    ],
)
def test_an_acquiring_load(gpu, scope, bits, after):
    lines = code(kernel(OUT, f'%v = load atomic i32, {OUT} syncscope("{scope}") acquire, align 4', gpu=gpu))
    load = mnemonics(lines).index("global_load_dword")
    assert lines[load].endswith(f"]{bits}") and mnemonics(lines[load + 1 : -1]) == after


def test_a_releasing_store_waits_for_earlier_ones():
    lines = code(kernel(OUT, f"store i32 1, {OUT}", f"store atomic i32 2, {OUT} release, align 4", gpu="gfx1030"))
    assert mnemonics(lines, ("global", "s_waitcnt_vs")) == [
        "global_store_dword",
        "s_waitcnt_vscnt",
        "global_store_dword",
    ]


def test_an_update_with_no_instruction_is_a_loop():
    names = mnemonics(code(kernel(OUT, f"%v = atomicrmw fadd {OUT}, float 1.0 monotonic")))
    assert names.index("v_add_f32_e32") < names.index("global_atomic_cmpswap") < names.index("s_cbranch_execz")


def test_a_flat_load_may_be_from_either_memory():
    assert "s_waitcnt vmcnt(0) lgkmcnt(0)" in kernel("ptr %p", "%v = load i32, ptr %p", "store i32 %v, ptr null")


def test_copying_and_filling_memory():
    body = ["call void @llvm.memset(ptr addrspace(3) align 4 null, i8 7, i32 38, i1 0)"]
    body += ["call void @llvm.memcpy(ptr addrspace(1) align 2 null, ptr addrspace(3) align 4 null, i32 15, i1 0)"]
    run_kernel(kernel("", *body), "gfx900", world := World(), [], 4)
    assert world.written == {(space, n): 7 for space, size in (("local", 38), ("global", 15)) for n in range(size)}


def test_uniform_values_move_to_the_vector_unit_before_the_scalar_registers_run_out():
    body = [f"%v{n} = mul i32 %x, {2 * n + 3}" for n in range(120)]
    assert "v_mul_lo_u32" in kernel(f"{OUT}, i32 %x", *body, *(f"store i32 %v{n}, {OUT}" for n in range(120)))


def test_the_registers_bound_the_work_group():
    body = ["%v = load volatile <100 x i32>, ptr addrspace(3) null", "store <100 x i32> %v, ptr addrspace(3) null"]
    assert ".max_flat_workgroup_size: 512" in kernel("", *body)
    with pytest.raises(TdgenError, match="can have 512 items, not 1024"):
        kernel("", *body, after='"amdgpu-flat-work-group-size"="1,1024"')


@pytest.mark.parametrize("gpu", GPUS[1:])
def test_it_links_into_a_code_object(oracle, tmp_path, gpu):
    body = ["%h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()", "%n = load i32, ptr addrspace(4) %h"]
    body += ["store i32 %n, ptr addrspace(3) @tile", f"store i32 %n, {OUT}"]
    before = "@tile = addrspace(3) global [12 x i32] poison\n!0 = !{i32 8, i32 4, i32 1}"
    text = kernel(f"i16 %x, {OUT}", *body, gpu=gpu, before=before, after="!reqd_work_group_size !0")

    def run(tool, *arguments):
        command = [oracle(tool), *arguments]
        return subprocess.run(command, input=text, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    run("llvm-mc", f"-triple={HSA}", f"-mcpu={gpu}", "-filetype=obj", "-o", "k.o")
    run("ld.lld", "-shared", "k.o", "-o", "k.hsaco")
    shown = " ".join(run("llvm-readelf", "--notes", "--dyn-syms", "k.hsaco").split())
    assert re.search(r" 64 OBJECT GLOBAL \w+ \d+ k\.kd", shown) and re.search(r"FUNC GLOBAL PROTECTED \d+ k ", shown)
    for fact in [
        ".address_space: global .offset: 8 .size: 8 .value_kind: global_buffer",
        ".offset: 16 .size: 4 .value_kind: hidden_block_count_x",
        ".group_segment_fixed_size: 48 .kernarg_segment_align: 8 .kernarg_segment_size: 272",
        ".max_flat_workgroup_size: 32 .name: k",
        ".reqd_workgroup_size: - 8 - 4 - 1",
        f".wavefront_size: {32 if gpu.startswith('gfx10') else 64}",
    ]:
        assert fact in shown
