"""The codec for our own GPUs. The texts and bytes are llvm-mc 22's."""

import pytest

from tdgen.backend import GpuCodec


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
