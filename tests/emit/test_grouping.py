"""Rows that are written in groups import as the rows that the model has, and an edit changes few lines."""

import ast
import difflib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.emit import rows
from tdgen.emit.folding import folded, folded_parts
from tdgen.emit.literals import literal
from tdgen.emit.render import Renderer
from tdgen.model.model import Model
from tdgen.records.record import natural_order
from tdgen.runtime.rows.name_order import in_order

TEXT = """
def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
foreach name = ["A", "B", "C_0", "D"] in def "" # name : Register<name>;
def Pairs : RegisterTuples<[lo, hi], [(add A, C_0), (add B, D)]>;

def FeatureNew : SubtargetFeature<"new", "", "", "">;
def IsNew : Predicate<"">, AssemblerPredicate<(all_of FeatureNew)>;
def Old : HwMode<[]>;
class Word<bits<4> opcode, string space = ""> : InstructionEncoding {
  bits<4> x;
  bits<8> Inst = {opcode, x};
  let Size = 1;
  let DecoderNamespace = space;
}
def LONG : Instruction {
  let OutOperandList = (outs);
  let InOperandList = (ins i32imm:$x);
  let AsmString = "long\\t$x" # !interleave(!listsplat(", \\"$x\\"", 12), "");
  let EncodingInfos = EncodingByHwMode<[DefaultMode, Old, HwMode<[IsNew]>], [Word<1>, Word<2>, Word<3, "New">]>;
}
"""


def test_tuples_whether_or_not_their_names_spell_out_their_parts(package_of):
    registers = package_of(TEXT).registers.REGISTERS
    assert registers["A_B"].sub_registers == (("lo", "A"), ("hi", "B"))
    assert registers["C_0_D"].sub_registers == (("lo", "C_0"), ("hi", "D"))


def test_a_long_assembly_string(package_of):
    assert package_of(TEXT).instructions.INSTRUCTIONS["LONG"].asm == "long\t$x" + ', "$x"' * 12


def test_each_mode_keeps_its_own_fields(package_of):
    package = package_of(TEXT)
    default = package.encodings.ENCODINGS["LONG"]
    (new,) = package.features.HW_MODES.keys() - {"Old"}
    assert (default.size, default.value, default.mask) == (1, 0x10, 0xF0)
    assert set(package.encodings.ALTERNATIVES) == {
        default._replace(mode="Old", value=0x20),
        default._replace(mode=new, value=0x30, namespace="New"),
    }


@pytest.mark.slow
def test_an_anonymous_hardware_mode_has_a_stable_name(package_of):
    package = package_of(TEXT)
    assert package_of(f"class Earlier; def : Earlier;\n{TEXT}").features.HW_MODES == package.features.HW_MODES
    assert not any("anonymous" in path.read_text() for path in Path(package.__file__).parent.glob("*.py"))


FAMILY = """include "tdgen/target.td"
def R : Register<"r">;
def GPR : RegisterClass<"T", [i32], 32, (add R)>;
class Op<bits<8> opcode> : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a, i8imm:$b);
  let AsmString = !tolower(NAME) # " $d, $a, $b";
  let mayLoad = false;
  bits<2> d; bits<2> a; bits<2> b;
  bits<16> Inst = {opcode, 0b00, d, a, b};
}
class Bare<bits<8> opcode> : Op<opcode> { let Inst{7...0} = 0; }
class Alike<bits<8> opcode> : Op<opcode> { let Inst{5...0} = {d, a, b}; }
def Fast : Predicate<"fast">; def Small : Predicate<"small">;
foreach n = 0...39 in {
  def OP#n : Op<n>, Requires<[Fast]>;
  def ALIKE#n : Alike<!add(n, 200)>;
  def BARE#n : Bare<!add(n, 100)>;
  def : Pat<(add i32:$a, n), (!cast<Op>("OP" # n) $a, 1)>, Requires<[Fast]>;
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "most"),
    [
        ("0b00, d, a, b}", "0b00, d, b, a}", 4),
        ("= {d, a, b}", "= {b, a, d}", 4),
        ("{opcode, 0b00, d, a, b}", "{opcode, ?, 0b0, d, a, b}", 4),
        ("$d, $a, $b", "$d, $b, $a", 2),
        ("i8imm:$b", "i16imm:$b", 4),
        ("mayLoad = false", "mayLoad = true", 4),
        ("Requires<[Fast]>", "Requires<[Fast, Small]>", 8),
        ("foreach", "def AAA : Op<255>, Requires<[Fast]> { let hasSideEffects = false; } foreach", 2),
    ],
)
def test_an_edit_to_what_rows_share_does_not_change_their_lines(load, old, new, most):
    before, after = (Renderer().package(Model(load(text))) for text in (FAMILY, FAMILY.replace(old, new)))
    diff = [line for name in before for line in difflib.ndiff(before[name].splitlines(), after[name].splitlines())]
    assert 0 < sum(line[0] in "+-" for line in diff) <= most


AWKWARD = r"""
def Mem : Operand<i32> { let MIOperandInfo = (ops i32imm:$base, i32imm:$disp); }
class I<string text, dag inputs = (ins)> : Instruction {
  let OutOperandList = (outs i32imm:$d); let InOperandList = inputs; let AsmString = text;
  bits<4> d; bits<12> Inst = {1, ?, 0b000011, d}; bits<12> SoftFail = 16;
}
def A10 : I<"$d = add(${d:x},#1)">; def A9 : I<"">; def A_ : I<"$d">; def AA : I<" lead $d">; def A008 : I<"{a|b}\t$d">;
def "Z\n1" : I<"tied $d", (ins i32imm:$old, Mem:$at)> { let Constraints = "$old = $d"; let Size = 3; }
def More : AdditionalEncoding<AA> { bits<8> Inst = 7; }
"""


def test_the_rows_are_the_models_and_in_its_order(package_of, load):
    package, model = package_of(TEXT + AWKWARD), Model(load(f'include "tdgen/target.td"\n{TEXT}{AWKWARD}'))
    assert list(package.instructions.INSTRUCTIONS.values()) == rows.instruction_rows(model)
    assert list(package.registers.REGISTERS.values()) == rows.register_rows(model.target)
    default = [rows.encoding_row(each) for each in model.encodings if each.is_default]
    others = [rows.encoding_row(each) for each in model.encodings if not each.is_default]
    assert list(package.encodings.ENCODINGS.values()) == default
    assert sorted(package.encodings.ALTERNATIVES, key=repr) == sorted(others, key=repr)


@pytest.mark.slow
@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from([", ", '"', "\\", "# ", "\n", "x" * 30, "y" * 170])).map("".join), max_size=6))
def test_folding_keeps_the_value(texts):
    source = folded(f"[\n    # {', '.join(['a comment'] * 40)}\n    {literal(tuple(texts))},\n]")
    assert ast.literal_eval(source) == [tuple(texts)]
    assert all(len(line) <= 160 or ", " not in line.strip().removesuffix(', "')[2:] for line in source.splitlines())


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.text("0019aZ_. \0", max_size=8), unique=True))
def test_an_import_sorts_names_as_the_model_does(names):
    assert in_order(names) == sorted(names, key=natural_order)


@pytest.mark.slow
def test_rendering_stops_at_the_limit_on_output(load):
    with pytest.raises(TdgenError, match="--limit output-size=N"):
        Renderer().package(Model(load(FAMILY, limits=Limits(output_size=2_000))))


def test_rules_of_several_modes_are_the_models_and_in_its_order(package_of, load):
    text = """def Wide : HwMode<[Predicate<"wide">]>; def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
        def R : Register<"r">; def GPR : RegisterClass<"T", [XLen], 32, (add R)>;
        def A : Instruction { let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a); }
        def : Pat<(ctpop GPR:$a), (A $a)>; def : Pat<(add GPR:$a, 1), (A $a)>, Requires<[Predicate<"fast">]>;"""
    rules = [rule.row for rule in Model(load(f'include "tdgen/target.td"\n{text}')).selection.table]
    assert {(bool(row.modes), bool(row.unless_modes)) for row in rules} == {(True, False), (False, True)}
    assert list(package_of(text).selection.RULES) == rules


def test_a_module_is_folded_alike_in_pieces_and_whole():
    text = f"    {literal(('a name',) * 40)},\n" * 30 + "no end"
    assert "".join(folded_parts(iter(text))) == folded(text) != text
