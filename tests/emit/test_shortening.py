"""A row that is written short imports as the row that the model has."""

from pathlib import Path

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


def test_an_anonymous_hardware_mode_has_a_stable_name(package_of):
    package = package_of(TEXT)
    assert package_of(f"class Earlier; def : Earlier;\n{TEXT}").features.HW_MODES == package.features.HW_MODES
    assert not any("anonymous" in path.read_text() for path in Path(package.__file__).parent.glob("*.py"))
