"""Evergreen's inputs. llc no longer has these intrinsics, so the expected groups are those of docs/backend.md."""

import pytest
from shader_testing.snippets import compiled, function, mnemonics, refusal
from tdgen.generated import r600

from tdgen.backend import compile_ir
from tdgen.runtime import Codec


def read(*inputs):
    """Returns some inputs, each a kind and a slot."""
    type, result, body = f"[{len(inputs)} x float]", "poison", []
    for number, (kind, slot) in enumerate(inputs):
        body.append(f"%v{number} = call float @llvm.R600.load.input.{kind}(i32 {slot})")
        body.append(f"%r{number} = insertvalue {type} {result}, float %v{number}, {number}")
        result = f"%r{number}"
    return compiled("redwood", "", *body, f"ret {type} {result}")


def groups(register, parameter, even, odd):
    return [
        f"INTERP_ZW {register}.X (MASKED), T0.{odd}, Param{parameter}",
        f"INTERP_ZW {register}.Y (MASKED), T0.{even}, Param{parameter}",
        f"INTERP_ZW {register}.Z, T0.{odd}, Param{parameter}",
        f"INTERP_ZW * {register}.W, T0.{even}, Param{parameter}",
        f"INTERP_XY {register}.X, T0.{odd}, Param{parameter}",
        f"INTERP_XY {register}.Y, T0.{even}, Param{parameter}",
        f"INTERP_XY {register}.Z (MASKED), T0.{odd}, Param{parameter}",
        f"INTERP_XY * {register}.W (MASKED), T0.{even}, Param{parameter}",
    ]


@pytest.mark.parametrize("kind", ["perspective", "linear"])
def test_reads_of_one_input_share_two_groups(kind):
    assert read(*((kind, slot) for slot in range(8, 12))) == groups("T1", 2, "X", "Y")


def test_a_linear_input_takes_the_second_weights_if_a_later_one_is_perspective():
    assert read(("linear", 0), ("perspective", 5))[:16] == groups("T1", 0, "Z", "W") + groups("T2", 1, "X", "Y")


def test_a_read_takes_its_own_channel():
    text = function("", "%v = call float @llvm.R600.load.input.perspective(i32 6)", "ret float %v")
    assert compile_ir(text, "redwood").text.endswith("; return T1.Z\n")


def test_a_constant_input_is_one_group_and_leaves_t0_free():
    assert read(*(("constant", slot) for slot in range(4, 8))) == [
        "INTERP_LOAD_P0 T0.X, Param1",
        "INTERP_LOAD_P0 T0.Y, Param1",
        "INTERP_LOAD_P0 T0.Z, Param1",
        "INTERP_LOAD_P0 * T0.W, Param1",
    ]


def test_position_is_a_live_in_register_and_w_is_its_reciprocal():
    body = [f"%{name} = call float @llvm.R600.load.input.position(i32 {slot})" for name, slot in (("y", 5), ("w", 7))]
    lines = compiled("redwood", "", *body, "%v = fadd float %y, %w", "ret float %v")
    assert lines == ["RECIP_IEEE * T0.X, T1.W", "ADD * T0.X, T1.Y, T0.X"]


def test_a_live_in_register_is_not_overwritten_before_it_is_read():
    assert read(("perspective", 0), ("position", 4))[0].startswith("INTERP_ZW T2.X")


def test_face_is_not_less_than_or_equal_to_zero():
    lines = compiled("redwood", "", "%v = call i1 @llvm.R600.load.input.face(i32 9)", "ret i1 %v")
    assert lines == ["MOV * T0.X, 0x0", "SETGE_DX10 * T0.X, T0.X, T2.Y", "NOT_INT * T0.X, T0.X"]


def test_face_can_choose_a_value():
    body = ["%f = call i1 @llvm.R600.load.input.face(i32 9)", "%v = select i1 %f, float 1.0, float 2.0"]
    assert mnemonics(compiled("redwood", "", *body, "ret float %v"))[-1] == "CNDE_INT"


def test_a_slot_past_the_last_input_is_refused():
    body = ["%v = call float @llvm.R600.load.input.linear(i32 128)", "ret float %v"]
    assert "llvm.R600.load.input.linear(128)" in refusal("redwood", "", *body).message


# The fields of ALU_WORD0 and ALU_WORD1_OP2 in AMD's Evergreen manual, with the opcodes of LLVM 21's R600 files.
@pytest.mark.parametrize(("name", "opcode"), [("INTERP_XY", 0xD6), ("INTERP_ZW", 0xD7)])
def test_encoding(name, opcode):
    data = Codec(r600).encode(name, {"dst": "T5_Z", "src0": "T0_Y", "input": 3, "write": 1, "last": 1})
    first = 1 << 10 | (448 + 3) << 13 | 1 << 31
    second = 1 << 4 | opcode << 7 | 5 << 18 | 5 << 21 | 2 << 29
    assert data == (first | second << 32).to_bytes(8, "little")


def test_encoding_of_a_constant_input():
    data = Codec(r600).encode("INTERP_LOAD_P0", {"dst": "T1_W", "input": 2, "write": 1, "last": 0})
    assert data == (448 + 2 | 3 << 10 | (1 << 4 | 0xE0 << 7 | 1 << 21 | 3 << 29) << 32).to_bytes(8, "little")
