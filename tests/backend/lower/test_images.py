"""The image intrinsics. Widths and modifiers are those that llc 21 prints for the same calls."""

import re

import pytest
from shader_testing.emulator import WORD, registers
from shader_testing.snippets import GPUS, RESOURCE, compiled, mnemonics, only, refusal

ARGUMENTS = f"{RESOURCE}, float %x, float %y, float %z, i32 %i, i32 %j, half %g, half %h, i16 %k, <4 x half> %d"
SAMPLER = "<8 x i32> %r, <4 x i32> %s, i1 0"


def call(gpu, type, name, arguments, failures=0, policy=0, **options):
    """Makes a call and returns all of its result."""
    text = f"call {type} @llvm.amdgcn.image.{name}({arguments}, i32 {failures}, i32 {policy})"
    return compiled(gpu, ARGUMENTS, *([text] if type == "void" else [f"%v = {text}", f"ret {type} %v"]), **options)


def shape(lines):
    """The image instruction, with the widths of its data and address in place of its registers."""
    mnemonic, data, address, *rest = WORD.findall(only(lines, "image_"))
    modifiers = [word.replace("SQ_RSRC_IMG_", "") for word in rest if not registers(word)]
    return " ".join(
        [mnemonic.removeprefix("image_"), str(len(registers(data))), str(len(registers(address))), *modifiers]
    )


@pytest.mark.parametrize(
    ("gpu", "type", "dmask", "failures", "expected"),
    [
        ("tahiti", "<4 x float>", 15, 0, "load 4 1 dmask:0xf unorm"),
        ("tahiti", "<2 x float>", 9, 0, "load 2 1 dmask:0x9 unorm"),
        ("tahiti", "{<4 x float>, i32}", 15, 1, "load 5 1 dmask:0xf unorm tfe"),
        ("tahiti", "{float, i32}", 4, 2, "load 2 1 dmask:0x4 unorm lwe"),
        ("tahiti", "{float, i32}", 4, 3, "load 2 1 dmask:0x4 unorm tfe lwe"),
        ("tonga", "<3 x half>", 7, 0, "load 3 1 dmask:0x7 unorm d16"),
        ("gfx810", "<3 x half>", 7, 0, "load 2 1 dmask:0x7 unorm d16"),
        ("tonga", "{<4 x half>, i32}", 15, 1, "load 5 1 dmask:0xf unorm tfe d16"),
        ("gfx900", "{<4 x half>, i32}", 15, 1, "load 3 1 dmask:0xf unorm tfe d16"),
        ("gfx1010", "<4 x float>", 15, 0, "load 4 1 dmask:0xf dim:1D unorm"),
    ],
)
def test_data_width(gpu, type, dmask, failures, expected):
    assert shape(call(gpu, type, "load.1d", f"i32 {dmask}, i32 %i, <8 x i32> %r", failures)) == expected


@pytest.mark.parametrize(
    ("gpu", "gather", "store"), [("tonga", 4, 4), ("gfx810", 4, 4), ("gfx900", 4, 2), ("gfx1010", 2, 2)]
)
def test_d16_gathers_and_stores_take_extra_registers(gpu, gather, store):
    assert shape(call(gpu, "<4 x half>", "gather4.2d", f"i32 2, float %x, float %y, {SAMPLER}")).startswith(
        f"gather4 {gather} 2 dmask:0x2"
    )
    assert shape(call(gpu, "void", "store.1d", "<4 x half> %d, i32 15, i32 %i, <8 x i32> %r")).startswith(
        f"store {store} 1 "
    )


@pytest.mark.parametrize(
    ("name", "type", "data", "expected"),
    [
        ("add", "i32", "i32 %j", "atomic_add 1 1 dmask:0x1 unorm glc"),
        ("add", "i64", "i64 5", "atomic_add 2 1 dmask:0x3 unorm glc"),
        ("cmpswap", "i32", "i32 %j, i32 7", "atomic_cmpswap 2 1 dmask:0x3 unorm glc"),
        ("cmpswap", "i64", "i64 5, i64 7", "atomic_cmpswap 4 1 dmask:0xf unorm glc"),
    ],
)
def test_an_atomics_width_comes_from_its_type(name, type, data, expected):
    assert shape(call("gfx900", type, f"atomic.{name}.1d", f"{data}, i32 %i, <8 x i32> %r")) == expected


@pytest.mark.parametrize(
    ("gpu", "name", "address", "expected"),
    [
        ("tahiti", "sample.cube", "float %x, float %y, float %z", "sample 1 3 dmask:0x1 da"),
        ("gfx1010", "sample.cube", "float %x, float %y, float %z", "sample 1 3 dmask:0x1 dim:CUBE"),
        (
            "tahiti",
            "sample.c.b.cl.o.1d",
            "i32 %i, float %x, float %y, float %z, float %x",
            "sample_c_b_cl_o 1 5 dmask:0x1",
        ),
        ("gfx900", "sample.l.2d", "half %g, half %h, half %g", "sample_l 1 2 dmask:0x1 a16"),
        ("gfx900", "sample.b.2d", "half %g, half %h, half %g", "sample_b 1 2 dmask:0x1 a16"),
        ("gfx900", "sample.d.1d", "half %g, half %h, half %g", "sample_d 1 3 dmask:0x1 a16"),
        ("gfx1010", "sample.d.1d", "half %g, half %h, float %x", "sample_d_g16 1 3 dmask:0x1 dim:1D"),
        ("gfx1010", "sample.d.1d", "float %x, float %y, half %g", "sample_d 1 3 dmask:0x1 dim:1D a16"),
        ("gfx900", "getlod.1d", "float %x", "get_lod 1 1 dmask:0x1"),
        ("gfx900", "sample.l.1d", "float %x, float 0.0", "sample_lz 1 1 dmask:0x1"),
        ("gfx900", "sample.c.l.1d", "float %y, float %x, float -0.0", "sample_c_lz 1 2 dmask:0x1"),
        ("gfx900", "sample.l.1d", "float %x, float 1.0", "sample_l 1 2 dmask:0x1"),
        ("gfx900", "sample.b.1d", "float 0.0, float %x", "sample 1 1 dmask:0x1"),
        ("gfx900", "sample.o.1d", "i32 0, float %x", "sample 1 1 dmask:0x1"),
        ("gfx900", "sample.l.o.1d", "i32 0, half %g, half 0xH0000", "sample_lz 1 1 dmask:0x1 a16"),
    ],
)
def test_address_width(gpu, name, address, expected):
    assert shape(call(gpu, "float", name, f"i32 1, {address}, {SAMPLER}")) == expected


@pytest.mark.parametrize(
    ("name", "address", "expected"),
    [
        ("load.mip.2d", "i32 %i, i32 %j, i32 0", "load 1 2 dmask:0x1 dim:2D unorm glc dlc"),
        ("load.mip.2d", "i16 %k, i16 %k, i16 3", "load_mip 1 2 dmask:0x1 dim:2D unorm glc dlc a16"),
        ("getresinfo.3d", "i32 0", "get_resinfo 1 1 dmask:0x1 dim:3D unorm glc dlc"),
        ("msaa.load.x.2dmsaa", "i32 %i, i32 %j, i32 1", "msaa_load 1 3 dmask:0x1 dim:2D_MSAA unorm glc dlc"),
    ],
)
def test_operations_without_a_sampler(name, address, expected):
    assert shape(call("gfx1030", "float", name, f"i32 1, {address}, <8 x i32> %r", policy=5)) == expected


def test_a_sample_without_a_result():
    assert (
        shape(call("gfx1030", "void", "sample.1d.nortn", f"i32 15, float %x, {SAMPLER}"))
        == "sample 0 1 dmask:0xf dim:1D"
    )


@pytest.mark.parametrize(("gpu", "separate"), [("gfx900", False), ("gfx1010", True), ("gfx1030", True)])
def test_addresses_stay_in_unrelated_registers(gpu, separate):
    lines = call(gpu, "float", "sample.lz.3d", f"i32 1, float %z, float %x, float %y, {SAMPLER}")
    assert ("[v2, v0, v1]" in only(lines, "image_")) == separate
    assert bool(mnemonics(lines, "v_mov")) != separate


@pytest.mark.parametrize(("gpu", "separate"), [("gfx1010", False), ("gfx1030", True)])
def test_gfx1010_takes_only_five_unrelated_addresses(gpu, separate):
    lines = call(gpu, "float", "sample.d.2d", f"i32 1, {', '.join(['float %y, float %x'] * 3)}, {SAMPLER}")
    assert bool(re.search(r", \[v", only(lines, "image_"))) == separate


@pytest.mark.parametrize("name", ["load.1d", "getresinfo.1d"])
def test_dmask_0_removes_a_load_and_all_references_to_it(name):
    load = f"%v = call <4 x float> @llvm.amdgcn.image.{name}(i32 0, i32 %i, <8 x i32> %r, i32 0, i32 0)"
    lines = compiled("gfx900", ARGUMENTS, load, "%w = fadd <4 x float> %v, %v", "ret <4 x float> %w")
    assert not mnemonics(lines, "image_") and not mnemonics(lines, "s_waitcnt")


@pytest.mark.parametrize(("failures", "modifier"), [(1, "tfe"), (2, "lwe")])
def test_dmask_0_with_a_flag_becomes_1(failures, modifier):
    lines = call("gfx900", "{<4 x float>, i32}", "load.1d", "i32 0, i32 %i, <8 x i32> %r", failures)
    assert shape(lines) == f"load 2 1 dmask:0x1 unorm {modifier}"


def test_dmask_0_keeps_a_store():
    assert shape(call("gfx900", "void", "store.1d", "float %x, i32 0, i32 %i, <8 x i32> %r")) == "store 1 1 unorm"


def test_an_atomic_is_kept_though_none_of_its_lanes_is_used():
    atomic = "%v = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 %j, i32 %i, <8 x i32> %r, i32 0, i32 0)"
    assert shape(compiled("gfx900", ARGUMENTS, atomic)) == "atomic_add 1 1 dmask:0x1 unorm glc"


@pytest.mark.parametrize("gpu", GPUS)
def test_a_flag_that_is_not_returned_is_an_error(gpu):
    load = "%v = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 1, i32 0)"
    diagnostic = refusal(gpu, ARGUMENTS, load)
    assert "asks for TFE or LWE" in diagnostic.message and diagnostic.span.line == 2


@pytest.mark.parametrize(
    ("gpu", "type", "name", "arguments", "cause"),
    [
        ("tahiti", "half", "load.1d", "i32 1, i32 %i, <8 x i32> %r", "with half data"),
        ("tonga", "float", "load.1d", "i32 1, i16 %k, <8 x i32> %r", "16-bit image address"),
        (
            "gfx900",
            "float",
            "sample.d.1d",
            f"i32 1, half %g, half %h, float %x, {SAMPLER}",
            "a mix of 16-bit and 32-bit",
        ),
        (
            "gfx1010",
            "float",
            "msaa.load.x.2dmsaa",
            "i32 1, i32 %i, i32 %i, i32 %i, <8 x i32> %r",
            "on gfx1010, msaa.load.x",
        ),
        ("gfx900", "float", "load.1d", "i32 3, i32 %i, <8 x i32> %r", "loads 2 lanes"),
        ("gfx900", "float", "load.1d", "i32 %i, i32 %i, <8 x i32> %r", "dmask must be a constant"),
        ("gfx900", "float", "load.2d", "i32 1, i32 %i, <8 x i32> %r", "takes 6 arguments, not 5"),
        ("gfx900", "float", "load.1d", "i32 1, i32 %i, <4 x i32> %s", "needs 8 dwords, not 4"),
    ],
)
def test_refusals(gpu, type, name, arguments, cause):
    text = f"%v = call {type} @llvm.amdgcn.image.{name}({arguments}, i32 0, i32 0)"
    assert cause in refusal(gpu, ARGUMENTS, text).message
