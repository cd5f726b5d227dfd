"""Bytes, raw and as text. The bytes and their texts are llvm-mc 22's."""

import re

import pytest
from gcn_samples import GPUS, assembled, samples

from tdgen.backend import assemble, disassemble, disassemble_text
from tdgen.base.diagnostics import TdgenError

END = bytes.fromhex("000081bf")
READ = bytes.fromhex("10006cd802000001")
MOVE_LITERAL = bytes.fromhex("ff02007e64000000")


def texts(listing):
    return [each.text for each in listing.instructions]


def without_widths(text):
    return re.sub(r"v\[(\d+):\d+\]", r"v\1", re.sub(r"(?<=\s)off,", "v0,", text))


def messages(listing):
    return [each.message for each in listing.diagnostics]


def test_raw_bytes_give_instructions_with_their_offsets():
    listing = disassemble(READ + MOVE_LITERAL + END, "gfx900")
    assert [(each.name, each.text, each.offset) for each in listing.instructions] == [
        ("DS_READ_B32", "ds_read_b32 v1, v2 offset:16", 0),
        ("V_MOV_B32_e32", "v_mov_b32_e32 v0, 0x64", 8),
        ("S_ENDPGM", "s_endpgm", 16),
    ]


@pytest.mark.slow
def test_on_tahiti_every_text_gives_its_bytes_back():
    odd_swizzle = bytes.fromhex("ff7fd4d801000000")
    data = b"".join(each.data for each in assembled("tahiti").values()) + odd_swizzle
    assert assemble("\n".join(texts(disassemble(data, "tahiti"))), "tahiti").data == data


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_random_operands_of_every_instruction_survive_printing_assembling_and_decoding(gpu):
    given = assembled(gpu).values()
    decoded = disassemble(b"".join(each.data for each in given), gpu).instructions
    for line, each in zip(samples(gpu).values(), decoded, strict=True):
        if line.startswith("image_"):  # Its bytes do not hold the widths of its registers.
            assert without_widths(each.text) == without_widths(line)
        else:
            assert each.text == line


@pytest.mark.parametrize(
    ("gpu", "unknown"),
    [
        ("gfx900", "00c050dc 00007f02"),  # a load from a segment that does not exist
        ("gfx900", "0000ffd1 ffffffff"),  # a long vector form with bad operands
        ("gfx900", "fffe017e 00000000"),  # an unknown short one, and its literal
        ("gfx900", "fafe017e 00000000"),  # and with DPP
        ("gfx900", "00ff009f 00000000"),  # a scalar one whose second source is a literal
        ("tahiti", "0000fcc3"),
        ("gfx1030", "0000ffd7 00fe0100 00000000"),  # a long one with a literal
        ("gfx1030", "079ffcf1 00000000 00000000 00000000 00000000"),  # an image operation with NSA
    ],
)
def test_an_unknown_instruction_is_passed_over_whole(gpu, unknown):
    listing = disassemble(bytes.fromhex(unknown) + END, gpu, keep_going=True)
    assert (texts(listing), len(listing.diagnostics)) == (["s_endpgm"], 1)


def test_unknown_bytes_are_reported_with_their_offset_and_skipped():
    listing = disassemble(END + b"\xff" * 4 + END, "gfx900", keep_going=True, name="a.bin")
    assert messages(listing) == ["a.bin: the bytes at offset 4 (ff ff ff ff) are no instruction"]
    assert [each.offset for each in listing.instructions] == [0, 8]


@pytest.mark.parametrize("rest", [READ[:4], READ[:7], MOVE_LITERAL[:6], b"\xff"])
def test_truncated_bytes_are_reported_with_their_offset(rest):
    with pytest.raises(TdgenError, match=r"the bytes at offset 4 \(.*\) are cut short"):
        disassemble(END + rest, "gfx900")


def test_a_register_that_the_gpu_lacks_is_named_as_the_cause():
    (message,) = messages(disassemble(bytes.fromhex("7d0080be"), "gfx900", keep_going=True))
    assert message.endswith("would be s_mov_b32, but 125 is not the number of 1 scalar register or a constant")


@pytest.mark.parametrize(
    "text",
    ["0x00,0x00,0x81,0xbf", "[0x00 0x00 0x81 0xBF] # the end", "\ufeff0 0\r\n129 0b10111111 ; the end\r\n"],
)
def test_bytes_as_text(text):
    assert texts(disassemble_text(text, "gfx900")) == ["s_endpgm"]


def test_no_instruction_crosses_a_bracket():
    listing = disassemble_text("[0x00,0x00,0x81,0xbf]\n [0x00,0x00][0x81,0xbf]", "gfx900", keep_going=True)
    assert [str(each.span) for each in listing.diagnostics] == ["<string>:2:3", "<string>:2:14"]
    assert "offset 4 (00 00) are cut short" in messages(listing)[0]


def test_a_bad_byte_costs_only_its_line():
    listing = disassemble_text("0 0 0x81 0xbf\n0 0x100 0x81 0xbf\n0 0 0x81 0xbf", "gfx900", keep_going=True)
    assert texts(listing) == ["s_endpgm", "s_endpgm"]
    assert [(str(each.span), each.message) for each in listing.diagnostics] == [
        ("<string>:2:3", "a byte must be from 0 to 255, not 256")
    ]
