"""The codec on a toy CPU. The expected bytes are read off its definitions."""

import random

import pytest

from tdgen.runtime import Codec, CodecError, DecodeError, EncodeError, Encoding, MissingHookError
from tdgen.runtime.codec.dispatch import Dispatcher

CPU = r"""
def Mul : SubtargetFeature<"mul", "", "", "">;
def HasMul : Predicate<"">, AssemblerPredicate<(all_of Mul), "the multiplier">;
def Wide : HwMode<[HasMul]>;
foreach i = 0...15 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 15)>;
def High : RegisterClass<"T", [i32], 32, (sequence "R%u", 8, 13)>;
def Stack : RegisterClass<"T", [i32], 32, (add R15)>;
def Offset : Operand<i32> { let isSigned = true; }
def Flag : OperandWithDefaultOps<i1, (ops (i1 1))>;
def Mem : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); let PrintMethod = "printMem"; }
def Packed : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def Count : Operand<i32> { let EncoderMethod = "less<1>"; let DecoderMethod = "more<1>"; }

class I<int op, dag results, dag inputs, string asm> : Instruction {
  let OutOperandList = results; let InOperandList = inputs; let AsmString = asm;
  bits<16> Inst = 0;
  let Inst{15...12} = op;
  bits<4> d; bits<4> a; bits<4> b;
}
class Three<int op, dag inputs, string asm> : I<op, (outs GPR:$d), inputs, asm> {
  let Inst{11...8} = d; let Inst{7...4} = a; let Inst{3...0} = b;
}
def ADD : Three<1, (ins GPR:$a, GPR:$b), "add{|.w} {$d, $a|$a, $d}, ${b}">;
def NOP : I<1, (outs), (ins), "nop \\{$$\\}">;
def MUL : Three<2, (ins GPR:$a, GPR:$b), "">, Requires<[HasMul]>;
def LD : Three<3, (ins (Mem $a, $b):$at), "ld $d, $at">;
def SHL : Three<4, (ins GPR:$a, Count:$b), "">;
def BR : I<5, (outs), (ins Offset:$to), ""> { bits<9> to; let Inst{11...8} = to{4...1}; let Inst{3...0} = to{8...5}; }
def INC : I<6, (outs High:$d), (ins High:$old, Stack:$sp, Flag:$f), "inc $old, $sp, $f"> {
  let Constraints = "$old = $d"; bit f; let Inst{2...0} = d{2...0}; let Inst{3} = f;
}
def DUP : I<7, (outs), (ins GPR:$a), ""> { let Inst{3...0} = a; let Inst{7...4} = a; }
def LOW : I<8, (outs), (ins GPR:$a), ""> { let Inst{1...0} = a{1...0}; }
def ST : I<9, (outs), (ins Packed:$a), ""> { let Inst{3...0} = a; }
def TWIN_B : I<10, (outs), (ins), "">;
def TWIN_A : I<10, (outs), (ins), ""> { let DecoderNamespace = "Extra"; }
def HIDDEN : I<11, (outs), (ins), ""> { let isAsmParserOnly = true; }
def ODD : I<12, (outs), (ins i32imm:$a), ""> {
  let Inst{2...0} = ?; let DecoderMethod = "readOdd"; let PostEncoderMethod = "writeOdd";
}
def LONG : Instruction {
  let OutOperandList = (outs); let InOperandList = (ins i64imm:$x);
  bits<64> x; bits<80> Inst; let Inst{79...72} = 0xEE; let Inst{71...8} = x; let Inst{7...0} = 0xEE;
}
class Word<int value> : InstructionEncoding { bits<16> Inst = value; }
def HALT : I<0, (outs), (ins), ""> {
  let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [Word<0xD001>, Word<0xD002>]>;
}
def OldNop : AdditionalEncoding<NOP> { bits<16> Inst = 0xD003; }
"""

HOOKS = {
    "less": lambda value, site: value - site.arguments[0],
    "more<1>": lambda bits, site: bits + 1 if bits < 15 else None,
    "printMem": lambda value, site, operands: f"{value[1]}({value[0].lower()})",
    "readOdd": lambda word, instruction: {"a": word & 7},
    "writeOdd": lambda word, instruction, operands: word | operands["a"],
}

WORDS = [
    ("ADD", {"d": "R1", "a": "R2", "b": "R15"}, "112f"),
    ("NOP", {}, "1000"),
    ("LD", {"d": "R1", "a": "R2", "b": 9}, "3129"),
    ("SHL", {"d": "R1", "a": "R2", "b": 8}, "4127"),
    ("BR", {"to": -256}, "5008"),
    ("BR", {"to": 254}, "5f07"),
    ("INC", {"d": "R13", "old": "R13", "sp": "R15", "f": 0}, "6005"),
    ("DUP", {"a": "R6"}, "7066"),
    ("TWIN_A", {}, "a000"),
    ("ODD", {"a": 7}, "c007"),
    ("HALT", {}, "d001"),
    ("LONG", {"x": 0xFEDCBA9876543210}, "eefedcba9876543210ee"),
]


@pytest.fixture
def cpu(package_of):
    return package_of(CPU)


@pytest.fixture
def codec(cpu):
    return Codec(cpu, byte_order="big", hooks=HOOKS)


@pytest.mark.parametrize("byte_order", ["big", "little"])
def test_encodes_and_decodes(cpu, byte_order):
    codec = Codec(cpu, byte_order=byte_order, hooks=HOOKS)
    for name, operands, word in WORDS:
        data = bytes.fromhex(word)[:: 1 if byte_order == "big" else -1]
        assert codec.encode(name, operands) == data
        assert codec.decode(b"\0" + data + b"\0" * 9, 1) == codec.decode_as(name, data) == (name, operands, len(data))


def test_operands_that_follow_from_others_may_be_left_out(codec):
    assert codec.encode("INC", {"old": "R9"}).hex() == "6009"
    assert codec.encode("LD", {"d": "R1", "at": ("R2", 9)}).hex() == "3129"


def test_a_value_that_does_not_fit_is_an_error(codec):
    for name, operands, message in [
        ("BR", {"to": 256}, "'to' of BR takes a multiple of 2 from -256 to 254, not 256"),
        ("BR", {"to": 3}, "not 3"),
        ("BR", {"to": "R1"}, "takes an integer"),
        ("BR", {}, "needs the operand 'to'"),
        ("BR", {"to": 0, "too": 0}, "did you mean 'to'"),
        ("LD", {"d": "R1", "a": "R2", "b": -1}, "takes 0 to 15, not -1"),
        ("SHL", {"d": "R1", "a": "R2", "b": 17}, "no room for 17"),
        ("INC", {"d": "R1"}, "takes a register of High, not 'R1'"),
        ("INC", {"d": "R8", "old": "R9"}, "must be the same"),
        ("LOW", {"a": "R4"}, "no room for the number of R4"),
        ("MUL", {}, "MUL needs the multiplier"),
        ("COPY", {}, "COPY has no encoding"),
    ]:
        with pytest.raises(EncodeError, match=message):
            codec.encode(name, operands)
    with pytest.raises(CodecError, match="did you mean 'ADD'"):
        codec.encode("add")
    with pytest.raises(CodecError, match="'Packed' needs the field EncoderMethod"):
        codec.encode("ST", {"a": ("R1", 0)})


def test_invalid_and_truncated_bytes(codec):
    for word, truncated in [("2123", 0), ("412f", 0), ("6007", 0), ("7012", 0), ("b000", 0), ("11", 1), ("ee0000", 1)]:
        with pytest.raises(DecodeError, match="offset 2") as failure:
            codec.decode(bytes.fromhex("0000" + word), 2)
        assert (failure.value.offset, failure.value.truncated) == (2, truncated), word
    assert codec.decode_as("HIDDEN", b"\xb0\x00").name == "HIDDEN"
    with pytest.raises(DecodeError, match="are not NOP"):
        codec.decode_as("NOP", b"\xb0\x00")


def test_the_most_specific_match_wins_and_then_the_first_name(cpu, codec):
    assert [encoding.name for encoding in codec.candidates(b"\x10\x00")] == ["NOP", "ADD"]
    assert [encoding.name for encoding in codec.candidates(b"\xa0\x00")] == ["TWIN_A", "TWIN_B"]
    assert Codec(cpu, namespaces=[""]).decode(b"\x00\xa0").name == "TWIN_B"


def test_features_and_modes(cpu, codec):
    wide = Codec(cpu, ["mul"], byte_order="big")
    assert wide.decode(b"\x21\x23").name == "MUL"
    assert wide.encode("HALT") == Codec(cpu, mode="Wide", byte_order="big").encode("HALT") == b"\xd0\x02"
    assert (wide.encoding("HALT").mode, wide.encoding("COPY")) == ("Wide", None)
    assert wide.candidates(b"\xd0\x01") == codec.candidates(b"\xd0\x02") == []
    assert codec.decode(b"\xd0\x03").name == "NOP"


def test_a_missing_hook_is_named_when_it_is_needed(cpu):
    with pytest.raises(MissingHookError, match="'b' of SHL needs the hook 'more<1>'"):
        Codec(cpu).decode(b"\x27\x41")


def test_printing(cpu, codec):
    operands = {"d": "R1", "a": "R2", "b": "R3"}
    assert codec.format("ADD", operands) == "add r1, r2, r3"
    assert Codec(cpu, variant=1).format("ADD", operands) == "add.w r2, r1, r3"
    assert codec.format("NOP") == "nop {$}"
    assert codec.format(*codec.decode(b"\x31\x29")[:2]) == "ld r1, 9(r2)"
    assert codec.format("INC", {"d": "R8"}) == "inc r8, r15, 1"


def test_raw_fields(cpu):
    branch = cpu.encodings.ENCODINGS["BR"]
    assert branch.pack({"to": 0x1FE}) == 0x5F0F
    assert branch.unpack(0x5F0F) == {"to": 0x1FE}
    with pytest.raises(EncodeError, match="no room for 0x1"):
        branch.pack({"to": 1})


def test_dispatch_finds_what_a_plain_scan_finds():
    seeded = random.Random(0)
    sizes = [seeded.choice([1, 2, 3]) for _ in range(300)]
    rows = [Encoding(f"I{i}", n, seeded.getrandbits(8 * n), seeded.getrandbits(8 * n)) for i, n in enumerate(sizes)]
    ranked = sorted(rows, key=lambda row: (-row.mask.bit_count(), row.name))
    dispatcher = Dispatcher(rows, "big")
    for _ in range(500):
        data = seeded.randbytes(seeded.randrange(4))
        fitting = [row for row in ranked if row.size <= len(data)]
        expected = [row for row in fitting if not (int.from_bytes(data[: row.size]) ^ row.value) & row.mask]
        assert dispatcher.matches(data) == expected
