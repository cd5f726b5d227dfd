"""The printer as a compiler calls it. The texts and numbers are llvm-mc 22's."""

import pytest

from tdgen.backend.assembler import InstructionSet
from tdgen.runtime import EncodeError

SAMPLE = {"vdata": "V0", "srsrc": "S0_S1_S2_S3_S4_S5_S6_S7", "ssamp": "S8_S9_S10_S11", "dmask": 1, "dim": 4, "da": 1}


@pytest.mark.parametrize(
    ("gpu", "name", "operands", "text"),
    [
        (
            "gfx900",
            "IMAGE_SAMPLE_V1_V2",
            {**SAMPLE, "vaddr": "V4_V5"},
            "image_sample v0, v[4:5], s[0:7], s[8:11] dmask:0x1 da",
        ),
        (
            "gfx1030",
            "IMAGE_SAMPLE_V1_V2_nsa",
            {**SAMPLE, "vaddr0": "V9", "vaddr1": "V4"},
            "image_sample v0, [v9, v4], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D_ARRAY",
        ),
        (
            "tonga",
            "BUFFER_ATOMIC_ADD_OFFSET",
            {"vdst": "V1", "srsrc": "S0_S1_S2_S3", "soffset": 0, "glc": 1},
            "buffer_atomic_add v1, off, s[0:3], 0 glc",
        ),
        ("tahiti", "V_ADD_CO_U32_e32", {"vdst": "V0", "src0": -1, "src1": "V1"}, "v_add_i32_e32 v0, vcc, -1, v1"),
        ("gfx1010", "V_ADD_U32_e32", {"vdst": "V0", "src0": 65, "src1": "V1"}, "v_add_nc_u32_e32 v0, 0x41, v1"),
        ("tahiti", "V_MOV_B32_e32", {"vdst": "V0", "src0": 0x3F800000}, "v_mov_b32_e32 v0, 1.0"),
        ("tahiti", "V_RCP_F64_e32", {"vdst": "V0_V1", "src0": 0x3FF8 << 48}, "v_rcp_f64_e32 v[0:1], 0x3ff80000"),
        ("tahiti", "S_CBRANCH_EXECNZ", {"simm16": ".L1"}, "s_cbranch_execnz .L1"),
    ],
)
def test_format(gpu, name, operands, text):
    assert InstructionSet(None, gpu).format(name, operands) == text


@pytest.mark.parametrize(
    ("name", "operands", "message"),
    [
        ("DS_READ_B96", {}, "tahiti has no instruction DS_READ_B96"),
        ("DS_READ_B32", {"vdst": "V0"}, "needs the operand 'addr'"),
        ("DS_READ_B32", {"vdst": "V0", "addr": "S0"}, "in 'addr' of DS_READ_B32: expected 1 vector register"),
        ("DS_READ_B32", {"vdst": "V0", "addr": "V1", "offset": 65536}, "offset must be from 0 to 65535"),
    ],
)
def test_format_refuses(name, operands, message):
    with pytest.raises(EncodeError, match=message):
        InstructionSet(None, "tahiti").format(name, operands)


@pytest.mark.parametrize(("gpu", "value"), [("tahiti", 0x0F70), ("gfx900", 0x0F70), ("gfx1010", 0x3F70)])
def test_wait_counts(gpu, value):
    assert InstructionSet(None, gpu).wait_counts(vmcnt=0, lgkmcnt=99) == value


def test_facts_follow_the_gpu():
    old, new = InstructionSet(None, "tahiti"), InstructionSet(None, "gfx1030")
    assert (old.is_inline(0x3E22F983), new.is_inline(0x3E22F983)) == (False, True)
    assert (old.field_mask("S_LOAD_DWORD_IMM", "offset"), old.field_mask("S_LOAD_DWORD_IMM", "dlc")) == (0xFF, 0)
    assert (old.register_count("s"), new.register_count("s")) == (104, 106)
    assert (old.mask_dwords, new.mask_dwords) == (2, 1)


def test_a_value_that_has_no_name_is_an_encode_error():
    with pytest.raises(EncodeError, match="10 is no target of tonga"):
        InstructionSet(None, "tonga").format("EXP", {"target": 10, "en0": 0, "en1": 0, "en2": 0, "en3": 0})
