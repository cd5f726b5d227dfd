"""The codec for our own GPUs. The texts and bytes are llvm-mc 22's."""

import pytest

from tdgen.backend import GpuCodec
from tdgen.runtime import EncodeError


@pytest.mark.parametrize(
    ("gpu", "data", "text"),
    [
        ("gfx900", "10006cd802000001", "ds_read_b32 v1, v2 offset:16"),
        ("tahiti", "0103004a", "v_add_i32_e32 v0, vcc, v1, v1"),
        ("gfx1030", "000100f002000000", "image_load v0, v2, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D"),
        ("tonga", "700f8cbf", "s_waitcnt vmcnt(0)"),
    ],
)
def test_what_it_decodes_it_prints_and_encodes(gpu, data, text):
    codec = GpuCodec(gpu)
    name, operands, _ = codec.decode(bytes.fromhex(data))
    assert (codec.format(name, operands), codec.encode(name, operands).hex()) == (text, data)


def test_an_operand_that_only_other_generations_encode_is_not_dropped():
    operands = {"vdst": "V0", "vaddr": "V2_V3", "offset": 16}
    assert GpuCodec("gfx900").encode("FLAT_LOAD_DWORD", operands).hex() == "100050dc02000000"
    with pytest.raises(EncodeError, match="'offset' of FLAT_LOAD_DWORD has no bits in this hardware mode"):
        GpuCodec("tonga").encode("FLAT_LOAD_DWORD", operands)


def test_a_misspelt_operand_is_not_left_out_of_the_text():
    with pytest.raises(EncodeError, match="has no operand 'ofset'"):
        GpuCodec("gfx900").format("DS_READ_B32", {"vdst": "V1", "addr": "V2", "ofset": 16})
