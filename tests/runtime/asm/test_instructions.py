"""One instruction at a time: operands, aliases, and what errors say."""

import pytest

from tdgen.runtime import AssemblyError, Codec, DecodeError, EncodeError, Machine


def text_of(machine, code):
    return machine.disassemble(bytes.fromhex(code)).statements[0].text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("addi r2, -3", "12fd"),
        ("addi sp, 4", "1f04"),
        ("nop", "1000"),
        ("inc r3", "1301"),
        ("b.ne -4", "21fe"),
        ("b.always 1000", "ef0101f4"),
        ("shift r1, 1", "3100"),
        ("double r1, 2", "3106"),
        ("step r1", "4101"),
        ("step r1, down 3", "4113"),
        ("in r1, status", "5103"),
        ("in r1, 9", "5109"),
        ("load r1, 6", "7103"),
        ("load r1, 30(r2)", "712f"),
        ("set r1, -2", "e100fffe"),
    ],
)
def test_both_ways(machine, text, code):
    assert machine.assemble(text).data.hex() == code
    assert text_of(machine, code) == text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("ADDI\tR15 ,4", "1f04"),
        ("plus r2, 1 + 1", "1202"),
        ("down r2, 1 - 3", "12fe"),
        ("dec r2", "12ff"),
        ("B.Z 0", "2000"),
        ("step r1, -3", "4113"),
        ("load r1, 2(0)", "7101"),
        ("set r1, 0xfffe", "e100fffe"),
        ("addi r1, %low(0x185)", "1105"),
        ("wait r1", "9100"),
        ("both r1, 0x20005", "e10000021105"),
    ],
)
def test_other_ways_to_write(machine, text, code):
    assert machine.assemble(text).data.hex() == code


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("addi r1, 128", "128", "the operand must be from -128 to 127, not 128"),
        ("shift r1, 0", "0", "the operand must be from 1 to 8, not 0"),
        ("load r1, 3(r2)", "3", "the operand must be a multiple of 2 from 0 to 30, not 3"),
        ("addi r16, 1", "r16", "expected a register of GPR (such as r0), not 'r16'"),
        ("addi r1, r2", "r2", "expected a number, not 'r2'"),
        ("addi r1, 1, 2", ", 2", "too many operands"),
        ("addi r1,", "", "too few operands: expected a number"),
        ("addi r1, 1 / 0", "1 / 0", "division by zero"),
        ("addi r1, 09", "09", "'09' is not a number"),
        ("addi r1, size", "size", "the symbol 'size' is not defined"),
        ("in r1, product", "product", "product needs mul"),
        ("mul r1, 3", "mul", "mul needs a multiplier"),
        ("swap r1, r1", "r1", "a register cannot be swapped with itself"),
        ("double r1, 3", "double", "double cannot have these operands: $n < 3 must hold"),
        (
            "hide r1, 3",
            "hide",
            "hide is not supported: the operand type 'secret' names printSecret, and has no declaration",
        ),
    ],
)
def test_an_error_points_at_its_cause(machine, text, marked, message):
    with pytest.raises(AssemblyError) as failure:
        machine.assemble(text)
    [problem] = failure.value.problems
    assert (text[problem.start : problem.end], problem.message) == (marked, message)


def test_a_misspelt_mnemonic_gets_a_suggestion(machine):
    with pytest.raises(AssemblyError, match="2:3: unknown instruction 'shfit'; did you mean 'shift'"):
        machine.assemble("nop\n  shfit r1, 1")


def test_features_choose_instructions_and_names(package):
    machine = Machine(package, "+mul")
    assert (text_of(machine, "6103"), text_of(machine, "5109")) == ("mul r1, 0x3", "in r1, product")
    with pytest.raises(AssemblyError, match="cannot be 2"):
        machine.assemble("mul r1, 2")


def test_compression_works_both_ways(package):
    machine = Machine(package, "+short")
    assert machine.assemble("set r9, -1\nset r1, -1\nset r9, 200").data.hex(" ", -2) == "b1ff e100 ffff e900 00c8"
    assert text_of(machine, "b1ff") == "set r9, -1"
    assert text_of(Machine(package, "+short", aliases=False), "b1ff") == "small r9, -1"


def test_variants_and_byte_order(package):
    machine = Machine(package, variant="mirror", byte_order="little")
    assert machine.assemble("addi 5, r2").data.hex() == "0512"
    assert text_of(machine, "0512") == "addi 5, r2"
    with pytest.raises(ValueError, match="did you mean 'mirror'"):
        Machine(package, variant="miror")


def test_a_hook_stands_in_for_a_declaration(package):
    machine = Machine(package, hooks={"printSecret": lambda value, site, values: f"{values['a']}:{value}"})
    assert text_of(machine, "a107") == "hide r1, R1:7"
    assert machine.assemble("hide r1, 7").data.hex() == "a107"


def test_hooks_that_parse_encode_and_decode(package_of):
    package = package_of("""
        def Letter : AsmOperandClass { let ParserMethod = "parse"; }
        let ParserMatchClass = Letter, PrintMethod = "print", EncoderMethod = "encode", DecoderMethod = "decode" in
        def letter : Operand<i8>;
        def PUT : Instruction {
          let OutOperandList = (outs); let InOperandList = (ins letter:$c); let AsmString = "put $c";
          bits<5> c; bits<8> Inst = {0b111, c};
        }""")
    hooks = {
        "parse": lambda text, site: ord(text),
        "print": lambda value, site, values: chr(value),
        "encode": lambda value, site: value - ord("a"),
        "decode": lambda bits, site: bits + ord("a"),
    }
    machine = Machine(package, hooks=hooks)
    assert (machine.assemble("put c").data.hex(), text_of(machine, "e2")) == ("e2", "put c")


def test_brackets_and_registers_are_the_instructions_own_before_they_are_an_expressions(package_of):
    machine = Machine(
        package_of("""
        def B : Register<"b"> { let HWEncoding = 1; }
        def Regs : RegisterClass<"Z", [i8], 8, (add B)>;
        class Load<bits<8> opcode, int size, DAGOperand type, string text> : Instruction {
          let OutOperandList = (outs); let InOperandList = (ins type:$x); let AsmString = text; let Size = size;
          bits<16> x; bits<24> Inst; let Inst{7...0} = opcode; let Inst{15...8} = x{7...0};
          let Inst{23...16} = !if(!eq(size, 3), x{15...8}, 0);
        }
        def CONSTANT : Load<1, 2, i8imm, "ld $x">;
        def MEMORY : Load<2, 3, i16imm, "ld ($x)">;
        def REGISTER : Load<3, 3, Regs, "ld $x">;""")
    )
    program = machine.assemble("b: ld (5)\n ld (2) + 3\n ld b\n ld (b)\n ld b + 1")
    assert [each.name for each in program.statements] == ["MEMORY", "CONSTANT", "REGISTER", "MEMORY", "CONSTANT"]


def test_decode_encode_and_format(machine):
    assert machine.decode(bytes.fromhex("0000712f"), 2) == ("LOAD", {"a": "R1", "base": "R2", "disp": 30}, 2)
    assert machine.encode("BRANCH", {"a": 1, "b": -4}).hex() == "21fe"
    assert machine.format("ADDI", {"a": "R1", "b": 1}) == "inc r1"
    with pytest.raises(EncodeError, match="needs the operand 'b'"):
        machine.encode("ADDI", {"a": "R1"})
    with pytest.raises(DecodeError) as failure:
        machine.decode(bytes.fromhex("e100"))
    assert failure.value.truncated


def test_the_codec_reads_the_same_declarations(package):
    codec = Codec(package, byte_order="big")
    assert codec.decode(bytes.fromhex("21fe")).operands == {"a": 1, "b": -4}
    assert codec.encode("SHIFT", {"a": "R1", "b": 8}).hex() == "3107"
    assert codec.format("STEP", {"a": "R1", "b": 0x13}) == "step r1, down 3"
    with pytest.raises(EncodeError, match="from 1 to 8"):
        codec.encode("SHIFT", {"a": "R1", "b": 0})


# The bits are as the Arm architecture manual gives them, in DecodeBitMasks, VFPExpandImm and AdvSIMDExpandImm.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("fields", "text", "bits"),
    [
        ('let Notation = "bit mask"; let Wrap = 32;', "0xff00ff00", 0b0_001000_100111),
        ('let Notation = "bit mask"; let Wrap = 64;', "0x8000000000000001", 0b1_000001_000001),
        ('let Notation = "float8";', "-1.50000000", 0b1_111_1000),
        ('let Notation = "byte mask";', "0xff000000000000ff", 0b10000001),
        ('let Notation = "flags"; let Names = ["r=1", "w=2", "x=4"];', "r | x", 5),
        ('let Notation = "floats"; let Names = ["0.5", "inf"];', "inf", 1),
        ('let Notation = "from here"; let isRelative = true;', ".+6", 6),
        ("let Values = [1, 10, 100];", "100", 2),
        ("let Scale = -1; let Add = 32;", "30", 2),
    ],
)
def test_notations(package_of, fields, text, bits):
    machine = Machine(
        package_of(f"""
        def n : Operand<i64>, AsmSyntax {{ {fields} }}
        def OP : Instruction {{
          let OutOperandList = (outs); let InOperandList = (ins n:$n); let AsmString = "op $n";
          bits<13> n; bits<16> Inst = {{0b000, n}};
        }}""")
    )
    data = machine.assemble(f"op {text}").data
    assert (int.from_bytes(data, "little"), text_of(machine, data.hex())) == (bits, f"op {text}")
