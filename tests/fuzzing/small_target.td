// A little of everything that the model reads, small enough to mutate.
include "tdgen/target.td"

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "multiplies">;
def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "has 64 bits", [FeatureMul]>;
def : ProcessorModel<"big", NoSchedModel, [FeatureWide]>;
def HasMul : Predicate<"hasMul()">, AssemblerPredicate<(any_of FeatureMul, (not FeatureWide)), "mul">;
def IsWide : Predicate<"isWide()">, AssemblerPredicate<(all_of FeatureWide)>;
def IsFast : Predicate<"isFast()">;
def Wide : HwMode<[IsWide]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
foreach n = 0...3 in def R#n : Register<"r"#n, ["x"#n]> { let HWEncoding = n; let DwarfNumbers = [n]; }
def D0 : RegisterWithSubRegs<"d0", [R0, R1]> { let SubRegIndices = [lo, hi]; let Aliases = [R2]; }
def GPR : RegisterClass<"T", [i32, f32], 32, (sequence "R%u", 0, 3)>;
def Odd : RegisterClass<"T", [Word], 32, (sub (rotl GPR, 1), (and (trunc GPR, 1), (interleave R0, R2)))> {
  let RegInfos = RegInfoByHwMode<[DefaultMode, Wide], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]>;
}
def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)], ["p0", "p1"]>;
def Pair : RegisterClass<"T", [i64, v2i32], 64, (add Pairs)>;

def Source : RegisterOperand<GPR, "printSource"> { let EncoderMethod = "encodeSource"; }
def Negate : SDNodeXForm<imm, [{ negate }]>;
def simm8 : Operand<i32>, ImmLeaf<i32, [{ fits }]> { let isSigned = true; let DecoderMethod = "decode<8>"; }
def Address : Operand<i32>, ComplexPattern<i32, 2, "address", [add], [], 4> {
  let MIOperandInfo = (ops GPR:$base, simm8:$offset);
}
def Always : OperandWithDefaultOps<i1, (ops (i1 0))>;

class I<bits<4> opcode, dag outputs, dag inputs, string text, list<dag> pattern = []> : Instruction {
  bits<16> Inst;
  bits<2> dst;
  bits<2> a;
  bits<8> b;
  string Base = text;
  string Form = "reg";
  let Inst = {opcode, dst, a, b};
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text # " $dst, $a, ${b}";
  let Pattern = pattern;
  let Size = 2;
  let TSFlags{3...0} = opcode;
}
multiclass Binary<bits<3> opcode, string text, SDPatternOperator node> {
  def rr : I<{opcode, 0}, (outs GPR:$dst), (ins GPR:$a, Source:$b), text, [(set i32:$dst, (node GPR:$a, GPR:$b))]>;
  let Form = "imm", Constraints = "$a = $dst" in
  def ri : I<{opcode, 1}, (outs GPR:$dst), (ins GPR:$a, simm8:$b), text, [(set GPR:$dst, (node GPR:$a, simm8:$b))]>;
}
defm ADD : Binary<0, "add", add>;
let Predicates = [HasMul, IsFast], Defs = [R0] in defm MUL : Binary<1, "mul", mul>;
def LOAD : I<4, (outs GPR:$dst), (ins Address:$a, Always:$b), "ld", [(set i32:$dst, (load Address:$a))]>;
def STORE : I<5, (outs), (ins GPR:$dst, (Address $a, $b):$at), "st"> { let mayStore = true; }
def Long : InstructionEncoding { bits<32> Inst = 0x70000000; let Size = 4; }
def CALL : I<6, (outs Odd:$dst), (ins variable_ops), "call"> {
  let EncodingInfos = EncodingByHwMode<[Wide], [Long]>;
  let Constraints = "@earlyclobber $dst";
}

def swap : SDNode<"T::SWAP", SDTypeProfile<1, 2, [SDTCisSameAs<0, 1>, SDTCisVT<2, i32>, SDTCisInt<0>]>, [SDNPCommutative]>;
def int_t_mix : Intrinsic<[llvm_anyint_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
def plus : PatFrags<(ops node:$x, node:$y), [(add node:$x, node:$y), (swap node:$x, node:$y)], [{ check }]>;
def near_load : LoadFrag<zextloadi8> { let AddressSpaces = [1, 3]; let MinAlignment = 4; }
def twice : OutPatFrag<(ops node:$x), (ADDrr $x, $x)>;
def : Pat<(sub i32:$x, simm8:$y), (ADDri $x, (Negate $y))>;
def : Pat<(plus (mul i32:$x, 2), (not GPR:$y)), (ADDrr (twice $x), $y)> { let AddedComplexity = 3; }
def : Pat<(i32 (near_load Address:$at)), (LOAD Address:$at)>, Requires<[IsWide]>;
def : Pat<(store i32:$value, (add i32:$p, imm:$n)), (STORE $value, $p, imm:$n)>;
def : Pat<(int_t_mix i32:$x, timm:$n), (ADDri $x, timm:$n)>;
def : Pat<(i64 (zext i32:$x)), (REG_SEQUENCE Pair, $x, lo, (ADDri R0, 0), hi)>;
def : Pat<(i32 (trunc i64:$x)), (EXTRACT_SUBREG $x, lo)>;
def : Pat<(f32 (bitconvert i32:$x)), (COPY_TO_REGCLASS $x, GPR)>;
def : Pat<(i32 (setlt (i32 srcvalue), 0)), (i32 (IMPLICIT_DEF))>;

class Unit<string text, int number, Instruction first> {
  string Text = text;
  bits<8> Number = number;
  bit Listed = true;
  Instruction First = first;
  list<int> Delays = [number, 1];
}
def Adder : Unit<"adder", 1, ADDrr>;
def Multiplier : Unit<"multiplier", 2, MULrr>;
def Units : GenericEnum { let FilterClass = "Unit"; let NameField = "Text"; let ValueField = "Number"; }
class Port<Unit unit, code note> { Unit Owner = unit; code Note = note; }
def : Port<Adder, [{ first }]>;
def UnitTable : GenericTable {
  let FilterClass = "Unit";
  let FilterClassField = "Listed";
  let Fields = ["Text", "Number", "First", "Delays"];
  let PrimaryKey = ["Number"];
  let PrimaryKeyName = "unit";
}
def unit_by_text : SearchIndex { let Table = UnitTable; let Key = ["Text", "First"]; }
def Ports : GenericTable { let FilterClass = "Port"; let Fields = ["Owner", "Note"]; string TypeOf_Owner = "Units"; }
def immediate_form : InstrMapping {
  let FilterClass = "I";
  let RowFields = ["Base"];
  let ColFields = ["Form"];
  let KeyCol = ["reg"];
  let ValueCols = [["imm"]];
}
