"""From `Inst` to fixed bits and fields. The expected bits are read off the definitions."""

import re

import pytest

from tdgen.runtime import Field

BASE = """
def R0 : Register<"r0">;
def GPR : RegisterClass<"T", [i32], 32, (add R0)>;
class I<dag inputs = (ins)> : Instruction { let OutOperandList = (outs); let InOperandList = inputs; }
"""
SPLIT = """
def A : I<(ins i32imm:$x, i32imm:$flag, i32imm:$lost)> {
  bits<8> x;
  bit flag;
  bits<72> Inst;
  let Inst{71...68} = 0b1010;
  let Inst{67...20} = 0;
  let Inst{19...16} = x{7...4};
  let Inst{15...12} = x{7...4};
  let Inst{11} = flag;
  let Inst{7...5} = x{3...1};
  let Inst{4...0} = 0b00011;
}
"""


def test_split_repeated_and_shifted_fields_in_a_wide_word(model_of):
    [encoding] = model_of(BASE + SPLIT).encodings
    assert (encoding.size, encoding.value, encoding.mask) == (9, 0xA << 68 | 3, (1 << 72) - (1 << 20) | 0x1F)
    assert encoding.fields == (Field("x", 5, 3, 1), Field("flag", 11, 1), Field("x", 12, 4, 4), Field("x", 16, 4, 4))
    assert (encoding.undefined, encoding.unencoded) == (0x700, ("lost",))


@pytest.mark.slow
@pytest.mark.parametrize("mirrored", ["false", "true"])
def test_fixed_bits_agree_with_llvm(with_llvm, mirrored):
    target = f"""
        def Info : InstrInfo {{ let isLittleEndianEncoding = {mirrored}; }}
        def T : Target {{ let InstructionSet = Info; }}
    """
    package, cpp = with_llvm(BASE + SPLIT + target, "emitter")
    low, high = re.search(r"UINT64_C\((\d+)\), UINT64_C\((\d+)\),\s*// A$", cpp, re.M).groups()
    assert package.encodings.ENCODINGS["A"].value == int(high) << 64 | int(low)


def test_mirroring_moves_fields_too(model_of):
    [encoding] = model_of(f"""{BASE}
        def Info : InstrInfo {{ let isLittleEndianEncoding = true; }}
        def T : Target {{ let InstructionSet = Info; }}
        def A : I<(ins i32imm:$x)> {{ bits<3> x; bits<8> Inst = 1; let Inst{{3-5}} = x; }}
    """).encodings
    assert (encoding.value, encoding.fields) == (0x80, (Field("x", 2, 3),))


def test_size_cuts_the_word_and_soft_fail_bits_are_not_compared(model_of):
    text = "def A : I { bits<32> Inst; let Inst{15...0} = 0x1234; let Size = 2; bits<32> SoftFail = 0xF; }"
    [encoding] = model_of(BASE + text).encodings
    assert (encoding.size, encoding.value, encoding.mask, encoding.undefined) == (2, 0x1234, 0xFFF0, 0)


VARIABLE = """
def Mem : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i32imm:$disp); }
def A : I<(ins Mem:$at)> {
  dag Inst = (ascend (descend 0b1100, (operand "$at.base", 4)), (slice "$at.disp", 15, 8, (encoder "swap")));
}
"""


@pytest.mark.parametrize("own", ["", "def ascend; def descend; def operand; def slice; def encoder;"])
def test_variable_length_dag(model_of, own):
    [encoding] = model_of(BASE + own + VARIABLE).encodings
    assert encoding.instruction.size == 2
    assert (encoding.size, encoding.value, encoding.mask) == (2, 0xC0, 0xF0)
    assert encoding.fields == (Field("at.base", 0, 4), Field("at.disp", 8, 8, 8, encoder="swap"))


@pytest.mark.slow
def test_mistakes(errors_of):
    assert "did you mean 'at.disp'?" in errors_of(BASE + VARIABLE.replace("$at.disp", "$at.dips"))
    assert "must be (ascend ...)" in errors_of(BASE + VARIABLE.replace('"$at.base", 4', '"$at.base"'))
    assert "must be from 0 to" in errors_of(BASE + "def A : I { bits<8> Inst = 0; let Size = -1; }")
    assert "must be bits" in errors_of(BASE + "def A : I { int Inst = 0; }")


def test_collisions(model_of):
    model = model_of(f"""{BASE}
        def F : SubtargetFeature<"f", "", "", "">;
        def With : Predicate<"">, AssemblerPredicate<(all_of F)>;
        def Without : Predicate<"">, AssemblerPredicate<(all_of (not F))>;
        class Byte<bits<8> word> : I {{ bits<8> Inst = word; }}
        def Same1 : Byte<1>;
        def Same2 : Byte<1>, Requires<[With]>;
        def Hidden : Byte<1> {{ let isCodeGenOnly = true; }}
        def Elsewhere : Byte<1> {{ let DecoderNamespace = "Other"; }}
        def Either : Byte<2>, Requires<[With]>;
        def Or : Byte<2>, Requires<[Without]>;
        def High : Byte<{{1, 1, 1, 1, ?, ?, ?, ?}}>;
        def Low : Byte<{{?, ?, ?, ?, 0, 0, 1, 1}}>;
        def Special : Byte<0xF0>;
    """)
    found = [(collision.first.name, collision.second.name, collision.word) for collision in model.collisions]
    assert found == [("High", "Low", 0xF3), ("Same1", "Same2", 1)]
