"""Types as older LLVMs define them, and what is said when a pattern's types conflict."""

import pytest
from selection_testing import BASE

from tdgen.base.diagnostics import TdgenError
from tdgen.model.model import Model
from tdgen.model.value_types import read_value_types

OLD = """
class ValueType<int size, int value> { int Size = size; int Value = value; }
def i32 : ValueType<32, 1>; def f32 : ValueType<32, 3>; def ppcf128 : ValueType<128, 4>; def v2i16 : ValueType<32, 9>;
def nxv4bf16 : ValueType<64, 10>; def i64x8 : ValueType<512, 20>; def iPTR : ValueType<0, 21>;
def ops; def node; def outs; def ins; def add;
class Register { string AsmName = NAME; }
class RegisterClass<list<ValueType> types, dag members> { list<ValueType> RegTypes = types; dag MemberList = members; }
class SDTCisFP<int position> { int OperandNum = position; }
class SDTypeProfile<list<SDTCisFP> all> { int NumResults = 1; int NumOperands = 1; list<SDTCisFP> Constraints = all; }
class SDNode<SDTypeProfile profile> { string Opcode = NAME; SDTypeProfile TypeProfile = profile; }
class PatFrag<dag operands, dag body> { dag Operands = operands; dag Fragment = body; }
class Instruction { dag OutOperandList; dag InOperandList; }
class Pattern<dag source, dag result> { dag PatternToMatch = source; list<dag> ResultInstrs = [result]; }
def R : Register;
def Any : RegisterClass<[i32, f32], (add R)>;
def fneg : SDNode<SDTypeProfile<[SDTCisFP<0>, SDTCisFP<1>]>>;
def minus : PatFrag<(ops node:$x), (fneg node:$x)>;
def NEG : Instruction { let OutOperandList = (outs Any:$d); let InOperandList = (ins Any:$a); }
def : Pattern<(minus Any:$a), (NEG $a)>;
"""
PORTED = "def acc40 : ValueType<40, 2>; def e4m3 : ValueType<8, 5>; def v4e4m3 : ValueType<32, 11>;"
MODES = """
def Is64 : Predicate<"wide">;
def Wide : HwMode<[Is64]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def Other : ValueTypeByHwMode<[DefaultMode, Wide], [i64, i32]>;
"""


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("i32", (None, "i32", True, False, False)),
        ("ppcf128", (None, "ppcf128", False, True, False)),
        ("v2i16", (2, "i16", True, False, False)),
        ("nxv4bf16", (4, "bf16", False, True, True)),
        ("i64x8", (None, "i64x8", False, False, False)),
        ("acc40", (None, "acc40", True, True, False)),
        ("v4e4m3", (4, "e4m3", False, True, False)),
        ("iPTR", (None, "iPTR", False, False, False)),
    ],
)
def test_a_type_with_only_a_size_and_a_number_is_what_its_name_says(load, name, facts):
    """The facts are those of MachineValueType.h in LLVM 14, and of a port that adds to its ranges."""
    (type,) = [type for type in read_value_types(load(OLD + PORTED)).values() if type.name == name]
    assert (type.lanes, type.element, type.is_integer, type.is_float, type.is_scalable) == facts


def test_old_types_and_a_fragment_with_one_body(load):
    assert [rule.row[:2] for rule in Model(load(OLD)).selection.rules] == [("(fneg:f32 $a:f32)", "(NEG:f32 $a)")]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("(fneg GPR:$a)", "GPR:$a cannot be both i32 and floating point"),
        ("(abs (f32 Pair:$a))", "Pair:$a cannot be both f32 and one of i64 or v2i32"),
        (
            "(shl (i32 Word:$a), (i32 (Other 1)))",
            "no hardware mode suits every node: in DefaultMode, 1 cannot be both i64 and i32; "
            "in Wide, Word:$a cannot be both i32 and i64",
        ),
    ],
)
def test_a_contradiction_names_both_sides(errors_of, source, message):
    text = f"{BASE}{MODES} def X : I<(outs unknown:$d), (ins unknown:$a)>; def : Pat<{source}, (X $a)>;"
    assert errors_of(text).splitlines()[0].endswith(f"error: type contradiction: {message}")


def test_a_kind_of_type_that_the_target_lacks(load):
    with pytest.raises(TdgenError, match="must be floating point, but there is no such type"):
        _ = Model(load(OLD.replace("f32", "i1").replace("ppcf", "i").replace("bf16", "i16"))).selection


def test_a_constant_too_wide_for_32_bits_is_left_to_lint(selection_of):
    selection = selection_of("def U : Unary; def : Pat<(and GPR:$a, -4294901761), (U $a)>;")
    assert len(selection.rules) == 1
    assert [warning.message for warning in selection.tolerated] == [
        "-4294901761 does not fit in i32, so only its low 32 bits count"
    ]


def test_an_address_in_several_parts_fills_an_operand_of_any_type(rows_of):
    """As in the X86 of LLVM 7 to 10, whose memory operands have the type of what they point to."""
    assert rows_of(
        """
        def address : ComplexPattern<iPTR, 2, "address">;
        def loaded : ComplexPattern<f32, 2, "loaded">;
        def Scalar : Operand<f32> { let MIOperandInfo = (ops GPR, i32imm); }
        def LD : I<(outs FPR:$d), (ins Scalar:$m)>;
        def : Pat<(f32 (load address:$m)), (LD address:$m)>;
        def : Pat<(fneg loaded:$m), (LD address:$m)>;
        """
    ) == [
        "(ld:f32[unindexedload,load] (@address:iPTR $m.0, $m.1):$m) -> (LD:f32 $m.0, $m.1)",
        "(fneg:f32 (@loaded:f32 $m.0, $m.1):$m) -> (LD:f32 $m.0, $m.1)",
    ]


def test_a_complex_pattern_of_the_wrong_type_passes_as_an_operator_only(selection_of, errors_of):
    """As in the AArch64 and the AMDGPU of LLVM 10."""
    text = 'def U : Unary; def Wide : ComplexPattern<i64, 1, "wide">;'
    selection = selection_of(text + "def : Pat<(i32 (abs (Wide GPR:$a))), (U $a)>;")
    assert [rule.row.source for rule in selection.rules] == ["(abs:i32 (@Wide:i32 $a))"]
    assert [warning.message for warning in selection.tolerated] == [
        "the type declared for 'Wide' does not suit this pattern, so it is ignored"
    ]
    assert "cannot be both i64 and i32" in errors_of(BASE + text + "def : Pat<(i32 (abs Wide:$a)), (U $a)>;")


def test_immediate_arguments_count_from_zero_before_arg_index(load):
    text = """
    class ImmArg<int number> { int ArgNo = number; }
    class LLVMType<ValueType type> { ValueType VT = type; }
    def word : LLVMType<i32>;
    class Intrinsic { list<LLVMType> RetTypes = [word]; list<LLVMType> ParamTypes = [word, word]; }
    def int_pick : Intrinsic { list<ImmArg> IntrProperties = [ImmArg<1>]; }
    def PICK : Instruction { let OutOperandList = (outs Any:$d); let InOperandList = (ins Any:$a); }
    def : Pattern<(int_pick Any:$a, 3), (PICK $a)>;
    """
    assert Model(load(OLD + text)).selection.operators["int_pick"].immediates == (1,)
