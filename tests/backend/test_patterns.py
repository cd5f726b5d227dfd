"""What the patterns in defs/gcn select. Lines are llc 21's for the same IR, up to register numbers."""

import re

import pytest
from shader_testing.snippets import GPUS, compiled, mnemonics, only, refusal

from tdgen.backend import compile_ir

LOCAL, GLOBAL, CONSTANT = (f"ptr addrspace({number})" for number in (3, 1, 4))


def widths(line):
    """An instruction with `v4` for four vector registers, and so on."""
    return re.sub(r"\b([vs])(?:\d+|\[(\d+):(\d+)\])", lambda m: f"{m[1]}{int(m[3] or 0) - int(m[2] or 0) + 1}", line)


@pytest.mark.parametrize(
    ("type", "widening", "mnemonic"),
    [
        ("i8", "sext", "ds_read_i8"),
        ("i8", "zext", "ds_read_u8"),
        ("i16", "sext", "ds_read_i16"),
        ("i16", "zext", "ds_read_u16"),
    ],
)
def test_a_local_load_extends(type, widening, mnemonic):
    body = [f"%n = load {type}, {LOCAL} %p", f"%v = {widening} {type} %n to i32", "%f = bitcast i32 %v to float"]
    assert compiled("gfx900", f"{LOCAL} %p", *body, "ret float %f") == [f"{mnemonic} v0, v0", "s_waitcnt lgkmcnt(0)"]


@pytest.mark.parametrize(
    ("type", "read", "write"), [("i8", "u8", "b8"), ("i16", "u16", "b16"), ("i32", "b32", "b32"), ("i64", "b64", "b64")]
)
def test_any_extension_and_truncating_stores(type, read, write):
    lines = compiled(
        "gfx900", f"{LOCAL} %p, {LOCAL} %q", f"%v = load {type}, {LOCAL} %p", f"store {type} %v, {LOCAL} %q"
    )
    assert mnemonics(lines) == [f"ds_read_{read}", "s_waitcnt", f"ds_write_{write}", "s_endpgm"]


@pytest.mark.parametrize(
    ("operation", "used", "unused"),
    [
        ("add", "ds_add_rtn_u32", "ds_add_u32"),
        ("sub", "ds_sub_rtn_u32", "ds_sub_u32"),
        ("max", "ds_max_rtn_i32", "ds_max_i32"),
        ("uinc_wrap", "ds_inc_rtn_u32", "ds_inc_u32"),
        ("xchg", "ds_wrxchg_rtn_b32", "ds_wrxchg_rtn_b32"),
    ],
)
def test_atomics_with_and_without_a_used_result(operation, used, unused):
    update = f"%v = atomicrmw {operation} {LOCAL} %p, i32 %x monotonic"
    assert mnemonics(compiled("tahiti", f"{LOCAL} %p, i32 %x", update, "ret i32 %v"), "ds_") == [used]
    assert mnemonics(compiled("tahiti", f"{LOCAL} %p, i32 %x", update), "ds_") == [unused]


def test_compare_and_swap_takes_the_expected_value_first():
    swap = f"%v = cmpxchg {LOCAL} %p, i32 %old, i32 %new monotonic monotonic"
    assert compiled("gfx900", f"{LOCAL} %p, i32 %old, i32 %new", swap)[0] == "ds_cmpst_b32 v0, v1, v2"


def local_read(gpu, offset, mask=-1):
    address = [
        f"%n = and i32 %i, {mask}",
        f"%p = inttoptr i32 %n to {LOCAL}",
        f"%q = getelementptr i8, {LOCAL} %p, i32 {offset}",
    ]
    return compiled(gpu, "i32 %i", *address, f"%v = load float, {LOCAL} %q", "ret float %v")


@pytest.mark.parametrize(
    ("gpu", "offset", "mask", "folded"),
    [
        ("tonga", 16, -1, True),
        ("tonga", 65532, -1, True),
        ("tonga", 65536, -1, False),
        ("tonga", -4, -1, False),
        ("tahiti", 16, -1, False),
        ("tahiti", 16, 0xFFC, True),
    ],
)
def test_a_local_offset_is_folded(gpu, offset, mask, folded):
    assert only(local_read(gpu, offset, mask), "ds_") == "ds_read_b32 v0, v0" + f" offset:{offset}" * folded


@pytest.mark.parametrize("gpu", GPUS)
def test_local_memory_needs_m0_before_gfx9(gpu):
    assert (local_read(gpu, 0)[0] == "s_mov_b32 m0, -1") == (gpu in ("tahiti", "tonga", "gfx810"))


def test_neighbours_in_local_memory_share_an_instruction():
    lines = compiled("gfx900", f"{LOCAL} %p", f"%v = load <2 x float>, {LOCAL} %p, align 4", "ret <2 x float> %v")
    assert lines[0] == "ds_read2_b32 v[0:1], v0 offset1:1"


@pytest.mark.parametrize("form", ["raw", "struct", "raw.ptr", "struct.ptr"])
@pytest.mark.parametrize(
    ("gpu", "type", "stem", "dwords", "format"),
    [
        ("tahiti", "<2 x float>", "xy", 2, "[BUF_DATA_FORMAT_10_11_11,BUF_NUM_FORMAT_SNORM]"),
        ("tonga", "<4 x half>", "d16_xyzw", 4, "[BUF_DATA_FORMAT_10_11_11,BUF_NUM_FORMAT_SNORM]"),
        ("gfx810", "<4 x half>", "d16_xyzw", 2, "[BUF_DATA_FORMAT_10_11_11,BUF_NUM_FORMAT_SNORM]"),
        ("gfx1010", "<3 x half>", "d16_xyz", 2, "[BUF_FMT_32_FLOAT]"),
    ],
)
def test_typed_buffers(form, gpu, type, stem, dwords, format):
    resource, indexed = "ptr addrspace(8)" if "ptr" in form else "<4 x i32>", "struct" in form
    address = f"{resource} %r, {'i32 %i, ' * indexed}i32 %sum, i32 0, i32 22, i32 1"
    lines = compiled(
        gpu,
        f"{resource} inreg %r, i32 %i, i32 %o",
        "%sum = add i32 %o, 4100",
        f"%v = call {type} @llvm.amdgcn.{form}.tbuffer.load({address})",
        f"call void @llvm.amdgcn.{form}.tbuffer.store({type} %v, {address})",
    )
    operands = f"v{dwords}, v{1 + indexed}, s4, 0 format:{format}{' idxen' * indexed} offen offset:4 glc"
    expected = [f"tbuffer_{verb}_format_{stem} {operands}" for verb in ("load", "store")]
    assert [widths(line) for line in lines if line.startswith("tbuffer")] == expected


@pytest.mark.parametrize(("count", "suffix"), [(1, ""), (2, "x2"), (4, "x4"), (8, "x8"), (16, "x16")])
@pytest.mark.parametrize(
    ("gpu", "offset", "operand"),
    [("tahiti", "16", "0x4"), ("tonga", "16", "0x10"), ("tahiti", "1024", "s1"), ("tonga", "%o", "s1")],
)
def test_scalar_loads(count, suffix, gpu, offset, operand):
    type, parameters = f"<{count} x i32>", f"<4 x i32> inreg %r, {CONSTANT} inreg %p, i32 inreg %o"
    load = f"%v = call {type} @llvm.amdgcn.s.buffer.load(<4 x i32> %r, i32 {offset}, i32 0)"
    lines = compiled(gpu, parameters, load, f"ret {type} %v")
    assert widths(only(lines, "s_buffer")) == f"s_buffer_load_dword{suffix} s{count}, s4, {operand}"
    address = [f"%w = zext i32 {offset} to i64", f"%q = getelementptr i8, {CONSTANT} %p, i64 %w"]
    lines = compiled(gpu, parameters, *address, f"%v = load {type}, {CONSTANT} %q", f"ret {type} %v")
    assert widths(only(lines, "s_load")) == f"s_load_dword{suffix} s{count}, s2, {operand}"


def test_a_scalar_load_whose_offset_differs_by_lane_is_a_vector_load():
    load = "%v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %r, i32 %o, i32 0)"
    assert (
        compiled("tonga", "<4 x i32> inreg %r, i32 %o", load, "ret float %v")[0]
        == "buffer_load_dword v0, v0, s[0:3], 0 offen"
    )


def test_a_uniform_load_after_a_store_avoids_the_scalar_cache():
    body = [f"store i32 1, {GLOBAL} %q", f"%v = load float, {GLOBAL} %p", "ret float %v"]
    assert only(compiled("gfx900", f"{GLOBAL} inreg %p, {GLOBAL} %q", *body[1:]), "s_load_dword")
    assert only(compiled("gfx900", f"{GLOBAL} inreg %p, {GLOBAL} %q", *body), "global_load_dword")


@pytest.mark.parametrize(
    ("gpu", "load", "store"),
    [
        ("tahiti", "buffer_load_dword v1, v2, s4, 0 addr64 offset:8", "buffer_store_dword v1, v2, s4, 0 addr64"),
        ("tonga", "flat_load_dword v1, v2", "flat_store_dword v2, v1"),
        ("gfx900", "global_load_dword v1, v2, off offset:8", "global_store_dword v2, v1, off"),
        ("gfx1030", "global_load_dword v1, v2, off offset:8", "global_store_dword v2, v1, off"),
    ],
)
def test_global_memory(gpu, load, store):
    body = [f"%q = getelementptr i32, {GLOBAL} %p, i32 2", f"%v = load i32, {GLOBAL} %q", f"store i32 %v, {GLOBAL} %p"]
    assert [widths(line) for line in compiled(gpu, f"{GLOBAL} %p", *body) if "_dword" in line] == [load, store]


@pytest.mark.parametrize(
    ("gpu", "used", "unused"),
    [
        ("tahiti", "buffer_atomic_add v1, v2, s4, 0 addr64 glc", "buffer_atomic_add v1, v2, s4, 0 addr64"),
        ("tonga", "flat_atomic_add v1, v2, v1 glc", "flat_atomic_add v2, v1"),
        ("gfx900", "global_atomic_add v1, v2, v1, off glc", "global_atomic_add v2, v1, off"),
    ],
)
def test_global_atomics(gpu, used, unused):
    update = f"%v = atomicrmw add {GLOBAL} %p, i32 %x monotonic"
    for ending, expected in ((["ret i32 %v"], used), ([], unused)):
        assert widths(only(compiled(gpu, f"{GLOBAL} %p, i32 %x", update, *ending), expected[:11])) == expected


def test_casts_and_truncations_cost_nothing():
    body = ["%n = trunc i128 %a to i64", "%w = bitcast i64 %n to <2 x float>", "%d = bitcast <2 x float> %w to i64"]
    assert (
        compiled("tahiti", "i128 %a", *body, "%i = trunc i64 %d to i32", "%f = bitcast i32 %i to float", "ret float %f")
        == []
    )


def test_a_64_bit_or_is_two_of_32_bits():
    lines = compiled(
        "tahiti", "i64 %a, i64 %b", "%v = or i64 %a, %b", "%f = bitcast i64 %v to <2 x float>", "ret <2 x float> %f"
    )
    assert lines == ["v_or_b32_e32 v0, v0, v2", "v_or_b32_e32 v1, v1, v3"]


def old_image(name, width, target, gpu="tahiti"):
    address = "i32" if name == "resinfo" else f"<{width} x i32>"
    sampler = "<16 x i8> %s, " * name.startswith("sample")
    call = f"%v = call <4 x float> @llvm.SI.{name}({address} %a, <32 x i8> %r, {sampler}i32 {target})"
    parameters = f"<8 x i32> inreg %rr, <4 x i32> inreg %ss, {address} {'inreg' * (name == 'resinfo')} %a"
    casts = ["%r = bitcast <8 x i32> %rr to <32 x i8>", "%s = bitcast <4 x i32> %ss to <16 x i8>"]
    return compiled(gpu, parameters, *casts, call, "ret <4 x float> %v")


@pytest.mark.parametrize("target", range(18))
def test_what_an_older_intrinsics_texture_target_means(target):
    modifiers = "dmask:0xf" + " unorm" * (target == 5) + " da" * (target in (9, 10, 16, 11, 12, 17, 15))
    compare = "_c" * (target in (6, 7, 8, 13, 11, 12, 17))
    assert (
        widths(only(old_image("samplel", 4, target), "image_")) == f"image_sample{compare}_l v4, v4, s8, s4 {modifiers}"
    )
    load = "image_load" if target in (14, 15) else "image_load_mip"
    assert widths(only(old_image("imageload", 4, target), "image_")) == f"{load} v4, v4, s8 {modifiers}"


@pytest.mark.parametrize("width", [1, 2, 4, 8, 16])
@pytest.mark.parametrize(("name", "suffix"), [("sample", ""), ("samplel", "_l"), ("sampleb", "_b"), ("sampled", "_d")])
def test_older_samples_go_by_the_width_of_the_address(width, name, suffix):
    assert widths(only(old_image(name, width, 2), "image_")) == f"image_sample{suffix} v4, v{width}, s8, s4 dmask:0xf"


def test_the_older_resinfo_moves_its_level_to_a_vector_register():
    assert old_image("resinfo", 1, 2)[:2] == ["v_mov_b32_e32 v0, s12", "image_get_resinfo v[0:3], v0, s[0:7] dmask:0xf"]


def old_store(gpu, type, channels, offset=32, flags="i32 1, i32 0, i32 1, i32 3, i32 0"):
    arguments = f"<4 x i32> %r, {type} %v, i32 {channels}, i32 %a, i32 0, i32 {offset}, i32 14, i32 4, {flags}"
    return gpu, f"<4 x i32> inreg %r, {type} %v, i32 %a", f"call void @llvm.SI.tbuffer.store.i32({arguments})"


@pytest.mark.parametrize(
    ("type", "channels", "name"),
    [
        ("i32", 1, "x"),
        ("<2 x i32>", 2, "xy"),
        ("<3 x i32>", 3, "xyz"),
        ("<4 x i32>", 3, "xyz"),
        ("<4 x i32>", 4, "xyzw"),
    ],
)
@pytest.mark.parametrize(
    ("gpu", "format"),
    [("tahiti", "BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT"), ("gfx1010", "BUF_FMT_32_32_32_32_UINT")],
)
def test_the_older_typed_store(type, channels, name, gpu, format):
    line = widths(only(compiled(*old_store(gpu, type, channels)), "tbuffer"))
    assert line == f"tbuffer_store_format_{name} v{channels}, v1, s4, 0 format:[{format}] offen offset:32 glc slc"


def test_an_offset_too_large_for_the_older_typed_store_is_refused():
    assert (
        "llvm.SI.tbuffer.store(v4i32, i32, 1, i32, i32, 4096," in refusal(*old_store("tahiti", "i32", 1, 4096)).message
    )


@pytest.mark.parametrize("name", ["rcp", "rsq"])
@pytest.mark.parametrize("prefix", ["amdgcn", "AMDGPU"])
def test_older_names(prefix, name):
    lines = compiled("tonga", "float %x", f"%v = call float @llvm.{prefix}.{name}.f32(float %x)", "ret float %v")
    assert lines == [f"v_{name}_f32_e32 v0, v0"]


@pytest.mark.parametrize(("target", "width"), [(1, 2), (2, 3), (10, 4)])
def test_on_gfx10_an_older_address_is_cut_to_its_dimension(target, width):
    assert widths(only(old_image("samplel", 8, target, "gfx1010"), "image_")).startswith(
        f"image_sample_l v4, v{width},"
    )


@pytest.mark.parametrize("target", range(18))
def test_the_older_resinfo_of_an_array(target):
    assert only(old_image("resinfo", 1, target), "image_").endswith(" da") == (target in (9, 10, 11, 12, 15, 16, 17))


def test_ir_in_the_style_of_its_time():
    text = """
        define void @main(i32 %x, <4 x i32> addrspace(1)* %out) #0 {
        main_body:
          %0 = insertelement <4 x i32> undef, i32 %x, i32 0
          %1 = call <4 x i32> @llvm.SI.imageload.(<4 x i32> %0, <32 x i8> undef, i32 14) readnone
          store <4 x i32> %1, <4 x i32> addrspace(1)* %out, !tbaa !0
          ret void
        }
        declare <4 x i32> @llvm.SI.imageload.(<4 x i32>, <32 x i8>, i32) nounwind readnone
        attributes #0 = { "ShaderType"="1" }
        !0 = metadata !{metadata !"const", null, i32 1}
    """
    assert "\timage_load v4, v4, s8 dmask:0xf\n" in widths(compile_ir(text, "tahiti").text)
