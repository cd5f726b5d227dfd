"""Definitions that are easy to get a wrong table from. The expected bytes are read off the definitions."""

import pytest

from tdgen.base.limits import Limits
from tdgen.model.model import Model
from tdgen.runtime import Codec, CodecError, DecodeError, EncodeError, MissingHookError, enabled_features

CPU = """
foreach n = 0...15 in def R#n : Register<"r"#n> { let HWEncoding = n; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 15)>;
class One<dag input, string text = ""> : Instruction {
  let OutOperandList = (outs); let InOperandList = input; let AsmString = text;
  bits<4> x;
  bits<8> Inst = {0b1010, x};
}
"""
TABLE = 'def Rows : GenericTable { let FilterClass = "Row"; let Fields = ["Cell"]; }\n'


def codec_of_class(package_of, registers, members):
    text = f'{registers} def Some : RegisterClass<"T", [i32], 32, (add {members})>; def A : One<(ins Some:$x)>;'
    return Codec(package_of(CPU + text))


def test_registers_with_no_encoding_are_neither_written_nor_read(package_of):
    codec = codec_of_class(package_of, 'def P : Register<"p">; def Q : Register<"q">;', "P, Q, R1")
    for name in "PQ":
        with pytest.raises(EncodeError, match=f"{name}, whose HWEncoding is not set"):
            codec.encode("A", {"x": name})
    with pytest.raises(DecodeError, match="neither P nor Q") as failure:
        codec.decode(b"\xa1\xa0", 1)
    assert failure.value.offset == 1
    assert codec.encode("A", {"x": "R1"}) == b"\xa1"


def test_a_register_with_no_encoding_does_not_displace_one_numbered_zero(package_of):
    codec = codec_of_class(package_of, 'def P : Register<"p">;', "P, R0")
    assert codec.decode(codec.encode("A", {"x": "R0"})).operands == {"x": "R0"}
    with pytest.raises(EncodeError):
        codec.encode("A", {"x": "P"})


def test_a_second_register_of_one_number_must_be_an_alias(package_of):
    registers = 'let HWEncoding = 2 in { def Twin : Register<"t">; def SP : Register<"sp"> { let Aliases = [R2]; } }'
    codec = codec_of_class(package_of, registers, "R2, Twin, SP")
    assert codec.encode("A", {"x": "SP"}) == codec.encode("A", {"x": "R2"}) == b"\xa2"
    with pytest.raises(EncodeError, match="Twin, which has the HWEncoding of R2"):
        codec.encode("A", {"x": "Twin"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "let", "good", "word", "bad"),
    [
        ("GPR", "x{3} = 1", "R10", 0xAA, "R2"),
        ("GPR", "x = 13", "R13", 0xAD, "R12"),
        ("i32imm", "x{0} = 1", 7, 0xA7, 6),
        ("Signed", "x{3} = 1", -3, 0xAD, 3),
        ("Signed", "x{3} = 0", 7, 0xA7, -1),
    ],
)
def test_operand_bits_that_the_format_fixes(package_of, kind, let, good, word, bad):
    signed = "def Signed : Operand<i32> { let isSigned = true; }"
    codec = Codec(package_of(CPU + f"{signed} def A : One<(ins {kind}:$x)> {{ let {let}; }}"))
    assert codec.encode("A", {"x": good}) == bytes([word])
    assert codec.decode(bytes([word])).operands == {"x": good}
    with pytest.raises(EncodeError):
        codec.encode("A", {"x": bad})


def test_raw_bits_include_the_fixed_ones(package_of):
    encoding = package_of(CPU + "def A : One<(ins GPR:$x)> { let x{3} = 1; }").encodings.ENCODINGS["A"]
    assert (encoding.unpack(0xAA), encoding.pack({"x": 10})) == ({"x": 10}, 0xAA)
    with pytest.raises(EncodeError):
        encoding.pack({"x": 2})


@pytest.mark.slow
@pytest.mark.parametrize(("inst", "lost"), [("0x8001", "a 1"), ("{x, 0b000000000001}", "bits of '$x'")])
def test_bits_past_size_are_warned_of_and_not_encoded(model_of, package_of, inst, lost):
    text = f"""def A : Instruction {{
      let OutOperandList = (outs); let InOperandList = (ins i8imm:$x); let Size = 1; bits<4> x; bits<16> Inst = {inst};
    }}"""
    model = model_of(text)
    assert model.encodings
    assert [each.message for each in model.warnings] == [f"the Inst of 'A' has {lost} past its Size of 1 byte"]
    with pytest.raises(EncodeError, match="past its Size"):
        Codec(package_of(text)).encode("A", {"x": 1})


def test_flags_and_numbers_made_of_a_field_that_was_left_unset(model_of):
    model = model_of(f"""{CPU}
        def P : Register<"p"> {{ bits<4> Number; let HWEncoding{{3...0}} = Number; }}
        foreach n = 0...199 in def A#n : One<(ins)> {{ bit IsOdd; let TSFlags{{2}} = IsOdd; }}""")
    assert not model.target.registers["P"].has_encoding
    assert model.target.instructions
    assert (len(model.warnings), model.warnings[0].message) == (101, "bit 2 of the TSFlags of 'A0' is not set")


def test_an_unset_size_is_that_of_inst_unless_the_classes_are_llvms(model_of):
    text = "def A : One<(ins GPR:$x)>; def B : One<(ins GPR:$x)> { bit hasCompleteDecoder = true; }"
    instructions = model_of(CPU + text).target.instructions
    assert (instructions["A"].size, instructions["B"].size) == (1, 0)


def test_escapes_in_an_assembly_string_written_as_code(package_of):
    codec = Codec(package_of(CPU + r"def A : One<(ins GPR:$x), [{a\t$x\nb \\t}]>;"))
    assert codec.format("A", {"x": "R1"}) == "a\tr1\nb \\t"


def test_a_pointer_is_a_register_whose_class_a_hook_knows(package_of):
    pointer = "class PointerLikeRegClass<int k> { int RegClassKind = k; } def ptr_rc : PointerLikeRegClass<0>;"
    package = package_of(CPU + pointer + "def A : One<(ins ptr_rc:$x)>;")
    assert Codec(package).encode("A", {"x": "R3"}) == b"\xa3"
    with pytest.raises(MissingHookError, match=r"pass hooks=\{'DecodePointerLikeRegClass0': lambda bits, site"):
        Codec(package).decode(b"\xa3")
    hooks = {"DecodePointerLikeRegClass0": lambda bits, site: f"R{bits}"}
    assert Codec(package, hooks=hooks).decode(b"\xa3").operands == {"x": "R3"}


def test_a_register_operand_has_its_classes_decoder(package_of):
    text = """def Odd : RegisterClass<"T", [i32], 32, (add GPR)> { let DecoderMethod = "odd"; }
        def OddOp : RegisterOperand<Odd>; def A : One<(ins OddOp:$x)>;"""
    codec = Codec(package_of(CPU + text), hooks={"odd": lambda bits, site: f"R{bits | 1}"})
    assert codec.decode(b"\xa2").operands == {"x": "R3"}


def test_a_hook_on_one_slice_is_not_lost(package_of):
    text = """def A : Instruction { let OutOperandList = (outs); let InOperandList = (ins i8imm:$x);
        dag Inst = (ascend (slice "$x", 3, 0, (encoder "e"), (decoder "d")), (slice "$x", 7, 4)); }"""
    codec = Codec(package_of(text), hooks={"d": lambda bits, site: -bits, "e": lambda value, site: -value})
    assert codec.decode(b"\x21").operands == {"x": -0x21}
    with pytest.raises(CodecError, match="same encoder"):
        codec.encode("A", {"x": 1})


def test_a_processor_has_its_tuning(package_of):
    features = "".join(f'def {name} : SubtargetFeature<"{name}", "", "", "">;' for name in "FT")
    package = package_of(features + 'def : ProcessorModel<"p", NoSchedModel, [F], [T]>;')
    assert enabled_features(package, "p") == {"F", "T"}


def test_only_real_serial_numbers_are_rewritten(package_of):
    rows = 'class Row<string s> { string Cell = s # "/" # NAME; } def A : Row<"anonymous_42">; def : Row<"b">;'
    package = package_of(rows + TABLE + 'def anonymous_7x : Register<"x">;')
    assert [row.Cell for row in package.tables.Rows] == ["anonymous_42/A", "b/anonymous"]
    assert list(package.registers.REGISTERS) == ["anonymous_7x"]


def test_a_list_of_very_wide_cells(package_of):
    rows = "class Row { bits<16384> b = 0; let b{16383} = 1; list<bits<16384>> Cell = [b]; } def A : Row; def B : Row;"
    assert package_of(rows + TABLE).tables.Rows[1].Cell == (1 << 16383,)


def nested_cell(depth):
    return f"class Row {{ {'list<' * depth}int{'>' * depth} Cell = {'[' * depth}1{']' * depth}; }} def A : Row;" + TABLE


@pytest.mark.slow
def test_what_is_not_too_deep_can_be_imported(package_of, errors_of):
    assert package_of(nested_cell(100)).tables.Rows
    assert "nested more than 100 deep" in errors_of(nested_cell(101))
    condition = f'def F : SubtargetFeature<"f", "", "", "">; defvar c = {"(not " * 101}F{")" * 101};'
    assert "nested more than 100 deep" in errors_of(condition + 'def : Predicate<"">, AssemblerPredicate<c>;')


OLD_CLASSES = """
class InstrInfo { bit noNamedPositionallyEncodedOperands = %d; }
class Target { InstrInfo InstructionSet; }
def Info : InstrInfo; def T : Target { let InstructionSet = Info; }
class Instruction { dag OutOperandList; dag InOperandList; string DisableEncoding = ""; }
class Operand { dag MIOperandInfo = (?); }
def outs; def ins; def imm : Operand; def mem : Operand { let MIOperandInfo = (? imm, imm); }
def A : Instruction {
  let OutOperandList = (outs imm:$d); let InOperandList = (ins imm:$old, imm:$s, mem:$at);
  let DisableEncoding = "$old";
  bits<2> P; bits<2> s; bits<2> Q; bits<2> R;
  bits<8> Inst = {R, Q, s, P};
}
"""


@pytest.mark.parametrize(("pass_named", "operands"), [(0, ["d", "s", "s", "at.0"]), (1, ["d", "s", "at.0", "at.1"])])
def test_up_to_llvm_16_a_field_may_hold_the_next_operand(load, pass_named, operands):
    [encoding] = Model(load(OLD_CLASSES % pass_named)).encodings
    assert [field.operand for field in encoding.fields] == operands


def test_older_hardware_modes_and_enum_columns(load):
    model = Model(
        load("""include "tdgen/tables.td"
        class SubtargetFeature<string n> { string Name = n; list<SubtargetFeature> Implies = []; }
        class HwMode<string fs> { string Features = fs; }
        def F : SubtargetFeature<"f">; def Narrow : HwMode<"-f">; def Unknown : HwMode<"+g">;
        class Kind; def Load : Kind; def Kinds : GenericEnum { let FilterClass = "Kind"; }
        class Row { Kind Cell = Load; } def A : Row;
        def Rows : GenericTable { let FilterClass = "Row"; let Fields = ["Cell"]; GenericEnum TypeOf_Cell = Kinds; }""")
    )
    assert [mode.condition for mode in model.target.modes.values()] == [("not", "F"), None]
    assert [cell.enum for (cell,) in model.tables["Rows"].rows.values()] == ["Kinds"]


@pytest.mark.parametrize(
    ("limit", "text"),
    [
        ("class_members", 'foreach n = 0...9 in def C#n : RegisterClass<"T", [i32], 32, (rotl GPR, n)>;'),
        (
            "rows",
            "def a : SubRegIndex<1>; foreach n = 1...9 in def : RegisterTuples<[a, a], [(add GPR), (rotl GPR, n)]>;",
        ),
        ("rows", 'foreach n = 0...9 in def E#n : GenericEnum { let FilterClass = "Register"; }'),
        ("output_size", 'def T : GenericTable { let FilterClass = "Register"; let Fields = ["AsmName"]; }'),
        ("errors", 'foreach n = 0...199 in def C#n : RegisterClass<"T", [i32], 32, (sequence "r%u", n, n)>;'),
    ],
)
def test_the_model_stops_at_its_limits(load, limit, text):
    model = Model(load(f'include "tdgen/target.td"\n{CPU}{text}', limits=Limits(**{limit: 100})))
    with pytest.raises(Exception, match=f"--limit {limit.replace('_', '-')}=N") as failure:
        _ = model.target.registers, model.tables
    assert len(failure.value.diagnostics) <= 101


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "stray"),
    [
        ("bits<4> y; let Inst{7...4} = y;", "y"),
        ("bit y; let Inst{7} = y;", "y"),
        ("bits<4> y; let y{0} = 1; let Inst{7...4} = y;", "y"),
        ("bits<4> y; bits<4> z = y; let Inst{7...4} = z;", "y"),
    ],
)
def test_a_field_that_is_no_operand_is_not_written_as_zero(model_of, package_of, body, stray):
    text = f"{CPU} def A : One<(ins GPR:$x)> {{ {body} }}"
    model = model_of(text)
    assert model.encodings
    assert [f"bits of '{stray}', which is not set" in each.message for each in model.warnings] == [True]
    codec = Codec(package_of(text))
    with pytest.raises(EncodeError, match=f"bits of '{stray}'"):
        codec.encode("A", {"x": "R1"})
    assert codec.decode_as("A", b"\xb1" if "{0}" in body else b"\xa1").operands == {"x": "R1"}


def test_a_stray_field_of_a_format_is_one_warning(model_of):
    model = model_of(CPU + "foreach n = 1...3 in def A#n : One<(ins GPR:$x)> { bits<4> y; let Inst{7...4} = y; }")
    assert model.encodings
    assert [each.message.endswith("the same in 2 other encodings") for each in model.warnings] == [True]


@pytest.mark.slow
@pytest.mark.parametrize("body", ["let Inst{7...4} = ?;", "bits<4> y; let y = ?;", "field bits<4> y;"])
def test_bits_that_are_left_open_on_purpose_are_zero(package_of, body):
    body += " let Inst{7...4} = y;" * ("y;" in body)
    assert Codec(package_of(f"{CPU} def A : One<(ins GPR:$x)> {{ {body} }}")).encode("A", {"x": "R1"}) == b"\x01"


def test_an_expression_of_an_operand_is_not_written_as_zero(package_of):
    text = """def A : Instruction {
      let OutOperandList = (outs); let InOperandList = (ins i8imm:$x); bits<4> x;
      field bits<8> Inst = {0b101, !xor(x{0}, x{1}), x};
    }"""
    with pytest.raises(EncodeError, match=r"bits of .*!xor"):
        Codec(package_of(text)).encode("A", {"x": 1})


def test_a_placeholder_leaves_its_number_to_a_real_register(package_of):
    registers = 'let HWEncoding = 0 in { def Frame : Register<"the frame">; def Zero : Register<"0">; }'
    codec = codec_of_class(package_of, registers, "R1, Frame, Zero")
    assert (codec.encode("A", {"x": "Zero"}), codec.decode(b"\xa0").operands) == (b"\xa0", {"x": "Zero"})
    with pytest.raises(EncodeError, match="Frame, which has the HWEncoding of Zero"):
        codec.encode("A", {"x": "Frame"})


def test_an_operand_of_one_bit_that_the_format_fixes(package_of):
    codec = Codec(package_of(CPU + "def A : One<(ins GPR:$x, i1imm:$f)> { bit f = 1; let Inst{4} = f; }"))
    assert codec.decode(b"\xb2").operands == {"x": "R2", "f": 1}
    with pytest.raises(EncodeError, match="the format fixes"):
        codec.encode("A", {"x": "R2", "f": 0})


@pytest.mark.parametrize("hook", ["IsWide", "Wide"])
def test_a_hook_chooses_the_mode_of_an_encoding(package_of, hook):
    package = package_of("""def IsWide : Predicate<"wide()">; def Wide : HwMode<[IsWide]>;
        class Byte<int value> : InstructionEncoding { bits<8> Inst = value; }
        def A : Instruction {
          let OutOperandList = (outs); let InOperandList = (ins);
          let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [Byte<1>, Byte<2>]>;
        }""")
    assert Codec(package, hooks={hook: lambda: True}).encode("A") == b"\x02"
    assert Codec(package, hooks={hook: lambda: False}).encode("A") == b"\x01"


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("instructions", "def A#n : One<(ins)> { let Uses = !listsplat(R0, 50); }"),
        ("registers", 'def A#n : Register<"a"> { let Aliases = !listsplat(R0, 50); }'),
        ("processors", 'def : Processor<"p"#n, NoItineraries, !listsplat(F, 50)>;'),
        ("features", 'def A#n : SubtargetFeature<"a"#n, "", "", "", !listsplat(F, 50)>;'),
        ("predicates", 'def A#n : Predicate<"">, AssemblerPredicate<!dag(all_of, !listsplat(F, 50), ?)>;'),
    ],
)
def test_a_shared_list_counts_for_each_row_before_any_is_written(load, part, text):
    start = f'include "tdgen/target.td"\n{CPU} def F : SubtargetFeature<"f", "", "", "">;'
    model = Model(load(f"{start} foreach n = 0...9 in {text}", limits=Limits(output_size=1000)))
    with pytest.raises(Exception, match="--limit output-size=N"):
        getattr(model.target, part)


def test_a_file_may_have_its_own_kind_of_tuning(package_of):
    package = package_of('def : Processor<"p", NoItineraries, []> { list<string> TuneFeatures = ["quick"]; }')
    assert package.features.PROCESSORS["p"].tune_features == ()
