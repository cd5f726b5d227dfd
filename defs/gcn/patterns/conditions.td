// Comparing, choosing and branching. An i1 is a mask, with a bit for each lane.

//===--- In the vector unit ---===//

def : Pat<(select i1:$test, i32:$yes, i32:$no), (V_CNDMASK_B32_e64 $no, $yes, $test)>;

class Comparison<CondCode condition, string relation, ValueType type, string kind>
    : Pat<(i1 (setcc type:$a, type:$b, condition)), (Opcode<"V_CMP_" # relation # "_" # kind # "_e64">.Def $a, $b)>;

foreach type = [i32, i64] in {
  def : Comparison<SETEQ, "EQ", type, "U" # type.Size>;
  def : Comparison<SETNE, "NE", type, "U" # type.Size>;

  foreach order = ["LT", "LE", "GT", "GE"] in {
    def : Comparison<!cast<CondCode>("SET" # order), order, type, "I" # type.Size>;
    def : Comparison<!cast<CondCode>("SETU" # order), order, type, "U" # type.Size>;
  }
}

// "Unordered or less" is "not greater or equal".
multiclass FloatComparisons<CondCode ordered, string relation, CondCode opposite, string negation = "N" # relation> {
  foreach float = [f32, f64] in {
    def : Comparison<ordered, relation, float, "F" # float.Size>;
    def : Comparison<opposite, negation, float, "F" # float.Size>;
  }
}

defm : FloatComparisons<SETOEQ, "EQ", SETUNE>;
defm : FloatComparisons<SETONE, "LG", SETUEQ>;
defm : FloatComparisons<SETOLT, "LT", SETUGE>;
defm : FloatComparisons<SETOLE, "LE", SETUGT>;
defm : FloatComparisons<SETOGT, "GT", SETULE>;
defm : FloatComparisons<SETOGE, "GE", SETULT>;
defm : FloatComparisons<SETO, "O", SETUO, "U">;

//===--- In the scalar unit ---===//

// That unit has one condition bit. These stand for the instructions that set or test it, with a mask in its place as
// their result or their first operand. A pass replaces them.
class ConditionPseudo<Instruction real, dag outputs, dag inputs, bit compares> : Pseudo<outputs, inputs> {
  string Pseudo = NAME;
  Instruction Becomes = real;
  bit Compares = compares;
  let Predicates = real.Predicates;
}

def ConditionPseudos : GenericTable {
  let FilterClass = "ConditionPseudo";
  let Fields = ["Pseudo", "Becomes", "Compares"];
}

class Testing<Instruction real>
    : ConditionPseudo<real, real.OutOperandList, !con((ins LaneMask:$test), real.InOperandList), compares = false>;

def S_SELECT_B32    : Testing<S_CSELECT_B32>;
def S_BRANCH_UNLESS : Testing<S_CBRANCH_SCC0> { let hasSideEffects = true; }

def uniform_select : Uniform<(ops node:$test, node:$yes, node:$no), select>;
def uniform_setcc  : Uniform<(ops node:$a, node:$b, node:$condition), setcc>;

def : Pat<(uniform_select i1:$test, i32:$yes, i32:$no), (S_SELECT_B32 $test, $yes, $no)>;

multiclass ScalarComparison<CondCode condition, ValueType type = i32> {
  defvar real = Opcode<NAME>.Def;
  def _MASK : ConditionPseudo<real, (outs LaneMask:$sdst), real.InOperandList, compares = true>;
  def : Select<(i1 (uniform_setcc type:$a, type:$b, condition)), (!cast<Instruction>(NAME # "_MASK") $a, $b)>;
}

defm S_CMP_EQ_U32 : ScalarComparison<SETEQ>;
defm S_CMP_LG_U32 : ScalarComparison<SETNE>;
defm S_CMP_EQ_U64 : ScalarComparison<SETEQ, i64>;
defm S_CMP_LG_U64 : ScalarComparison<SETNE, i64>;

foreach order = ["LT", "LE", "GT", "GE"] in {
  defm S_CMP_#order#_I32 : ScalarComparison<!cast<CondCode>("SET" # order)>;
  defm S_CMP_#order#_U32 : ScalarComparison<!cast<CondCode>("SETU" # order)>;
}

class Opposites<Instruction one, Instruction other> {
  Instruction One = one;
  Instruction Other = other;
}

def OppositeBranches : GenericTable {
  let FilterClass = "Opposites";
  let Fields = ["One", "Other"];
}

def OnCondition : Opposites<S_CBRANCH_SCC0, S_CBRANCH_SCC1>;
def OnLanes     : Opposites<S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ>;

//===--- Masks ---===//

// A mask's bits for the lanes that are not active can be anything, until `mask_active` clears them.
foreach name = ["not", "active", "whole_quads"] in
  def mask_#name : SDNode<"GCNISD::MASK_" # !toupper(name), SDTypeProfile<1, 1, [SDTCisVT<0, i1>, SDTCisVT<1, i1>]>>;

// The instructions take integers, so these stand for them with masks as their operands.
class MaskPseudo<string purpose, dag inputs> : Pseudo<(outs LaneMask:$sdst), inputs> {
  string Pseudo = NAME;
  string Purpose = purpose;
  // The active lanes are one more operand.
  bit WithActive = false;
}

def MaskPseudos : GenericTable {
  let FilterClass = "MaskPseudo";
  let Fields = ["Pseudo", "Purpose", "WithActive"];
}

foreach operator = [and, or, xor] in {
  def MASK_#!toupper(!cast<string>(operator))
      : MaskPseudo<operator # "_masks", (ins LaneMask:$src0, LaneMask:$src1)> {
    let Pattern = [(set i1:$sdst, (operator i1:$src0, i1:$src1))];
  }
}

def MASK_NOT    : MaskPseudo<"not_mask", (ins LaneMask:$src0)>;
def MASK_QUADS  : MaskPseudo<"whole_quads", (ins LaneMask:$src0)>;
def MASK_ACTIVE : MaskPseudo<"and_masks", (ins LaneMask:$src0)> { let WithActive = true; }

def : Op1<mask_not, MASK_NOT, i1>;
def : Op1<mask_whole_quads, MASK_QUADS, i1>;
def : Op1<mask_active, MASK_ACTIVE, i1>;
