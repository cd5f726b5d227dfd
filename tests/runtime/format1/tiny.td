// The folder tiny/ is what tdgen wrote from this file at commit ad57dd3, in format 1. Never generate it again.
include "tdgen/target.td"

def FeatureWide : SubtargetFeature<"wide", "", "", "Longer words">;
def IsWide : Predicate<"">, AssemblerPredicate<(all_of FeatureWide)>;
def Wide : HwMode<[IsWide]>;
def : ProcessorModel<"big", NoSchedModel, [FeatureWide]>;

def lo : SubRegIndex<32>;
def hi : SubRegIndex<32, 32>;
foreach n = 0...3 in def R#n : Register<"r"#n> { let HWEncoding = n; }
def GPR : RegisterClass<"Tiny", [i32], 32, (sequence "R%u", 0, 3)>;
def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;

class Word<int width, bits<2> opcode> : InstructionEncoding {
  bits<2> d; bits<2> a; bits<2> b;
  bits<16> Inst = {0b00000000, opcode, d, a, b};
  let Size = width;
}
def ADD : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a, GPR:$b);
  let AsmString = "add $d, $a, $b";
  let Pattern = [(set GPR:$d, (add GPR:$a, GPR:$b))];
  let EncodingInfos = EncodingByHwMode<[DefaultMode, Wide], [Word<1, 1>, Word<2, 2>]>;
}

// Anonymous records of the prelude's classes, whose names programs use as keys and hooks.
def Index : SubRegIndex<1>;
class Row<list<DAGOperand> operands, Register register, Processor processor, Predicate predicate> {
  list<DAGOperand> Operands = operands;
  Register Reg = register;
  Processor Cpu = processor;
  Predicate Condition = predicate;
  AsmOperandClass Syntax = AsmOperandClass<>;
  SDPatternOperator Fragment = ImmLeaf<i32, [{ It fits. }]>;
}
def Only : Row<[Operand<i32>, RegisterOperand<GPR>, RegisterClass<"Tiny", [i32], 32, (add R0)>], Register<"x">,
               Processor<"small", NoItineraries, []>, Predicate<"fast()">>;
def Rows : GenericTable {
  let FilterClass = "Row";
  let Fields = ["Operands", "Reg", "Cpu", "Condition", "Syntax", "Fragment"];
}
