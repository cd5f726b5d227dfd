// Arithmetic. The compiler has already taken vectors apart, and keeps integers of less than 32 bits in an i32.

//===--- What costs nothing ---===//

// The compiler puts a constant straight into each user that has room for one.
def : Pat<(i32 imm:$value), (S_MOV_B32 imm:$value)>;

// A result that is only a name selects no instruction.
multiclass FreeCasts<int dwords, list<ValueType> types> {
  foreach from = types in
    foreach to = !listremove(types, [from]) in
      def : Pat<(to (bitconvert from:$x)), (to VReg<dwords>.Class:$x)>;
}

defm : FreeCasts<1, [i32, f32]>;
defm : FreeCasts<2, [i64, f64, v2i32, v2f32]>;
defm : FreeCasts<4, [i128, v4i32, v4f32]>;

def : Pat<(i32 (trunc i64:$x)), (EXTRACT_SUBREG $x, sub0)>;
def : Pat<(i32 (trunc i128:$x)), (EXTRACT_SUBREG $x, sub0)>;
def : Pat<(i64 (trunc i128:$x)), (EXTRACT_SUBREG $x, sub0_sub1)>;
def : Pat<(i64 (zext i32:$x)), (REG_SEQUENCE VReg_64, $x, sub0, (i32 (S_MOV_B32 0)), sub1)>;

//===--- One node, one instruction ---===//

class Op1<SDPatternOperator operator, Instruction instruction, ValueType to, ValueType from = to>
    : Select<(to (operator from:$a)), (instruction $a)>;
class Op2<SDPatternOperator operator, Instruction instruction, ValueType to, ValueType from = to>
    : Select<(to (operator from:$a, from:$b)), (instruction $a, $b)>;
class Op3<SDPatternOperator operator, Instruction instruction, ValueType type>
    : Select<(type (operator type:$a, type:$b, type:$c)), (instruction $a, $b, $c)>;

// A fragment with a condition beats the plain node, so uniform values go to the scalar unit.
foreach operator = [add, sub, mul, and, or, xor, shl, srl, sra] in
  def uniform_#operator : Uniform<(ops node:$a, node:$b), operator>;

def : Op2<uniform_add, S_ADD_I32, i32>;
def : Op2<uniform_sub, S_SUB_I32, i32>;
def : Op2<uniform_mul, S_MUL_I32, i32>;
def : Op2<uniform_and, S_AND_B32, i32>;
def : Op2<uniform_or, S_OR_B32, i32>;
def : Op2<uniform_xor, S_XOR_B32, i32>;
def : Op2<uniform_shl, S_LSHL_B32, i32>;
def : Op2<uniform_srl, S_LSHR_B32, i32>;
def : Op2<uniform_sra, S_ASHR_I32, i32>;

def : Op2<mul, V_MUL_LO_U32_e64, i32>;
def : Op2<mulhu, V_MUL_HI_U32_e64, i32>;
def : Op2<and, V_AND_B32_e32, i32>;
def : Op2<or, V_OR_B32_e32, i32>;
def : Op2<xor, V_XOR_B32_e32, i32>;
def : Op2<smin, V_MIN_I32_e32, i32>;
def : Op2<smax, V_MAX_I32_e32, i32>;
def : Op2<umin, V_MIN_U32_e32, i32>;
def : Op2<umax, V_MAX_U32_e32, i32>;
def : Op1<bitreverse, V_BFREV_B32_e32, i32>;
def : Op3<int_amdgcn_ubfe, V_BFE_U32_e64, i32>;
def : Op3<int_amdgcn_sbfe, V_BFE_I32_e64, i32>;
def : Op1<int_amdgcn_readfirstlane, V_READFIRSTLANE_B32, i32>;
def : Op1<int_amdgcn_readfirstlane, V_READFIRSTLANE_B32, f32>;

def : Op2<fadd, V_ADD_F32_e32, f32>;
def : Op2<fsub, V_SUB_F32_e32, f32>;
def : Op2<fmul, V_MUL_F32_e32, f32>;
def : Op3<fma, V_FMA_F32_e64, f32>;
def : Op2<fminnum, V_MIN_F32_e32, f32>;
def : Op2<fmaxnum, V_MAX_F32_e32, f32>;
def : Op1<ffloor, V_FLOOR_F32_e32, f32>;
def : Op1<fceil, V_CEIL_F32_e32, f32>;
def : Op1<ftrunc, V_TRUNC_F32_e32, f32>;
def : Op1<froundeven, V_RNDNE_F32_e32, f32>;
def : Op1<fsqrt, V_SQRT_F32_e32, f32>;
def : Op1<fexp2, V_EXP_F32_e32, f32>;
def : Op1<flog2, V_LOG_F32_e32, f32>;
def : Op3<int_amdgcn_div_fixup, V_DIV_FIXUP_F32_e64, f32>;

foreach name = ["rcp", "rsq", "sqrt", "log", "sin", "cos", "fract"] in
  def : Op1<!cast<Intrinsic>("int_amdgcn_" # name), Opcode<"V_" # !toupper(name) # "_F32_e32">.Def, f32>;
def : Op1<int_amdgcn_exp2, V_EXP_F32_e32, f32>;

def : Op2<fadd, V_ADD_F64_e64, f64>;
def : Op2<fmul, V_MUL_F64_e64, f64>;
def : Op3<fma, V_FMA_F64_e64, f64>;
def : Op1<int_amdgcn_rcp, V_RCP_F64_e32, f64>;

foreach float = [f32, f64] in {
  defvar F = "F" # float.Size;
  def : Op1<sint_to_fp, Opcode<"V_CVT_" # F # "_I32_e32">.Def, float, i32>;
  def : Op1<uint_to_fp, Opcode<"V_CVT_" # F # "_U32_e32">.Def, float, i32>;
  def : Op1<fp_to_sint, Opcode<"V_CVT_I32_" # F # "_e32">.Def, i32, float>;
  def : Op1<fp_to_uint, Opcode<"V_CVT_U32_" # F # "_e32">.Def, i32, float>;
}

def : Op1<fpextend, V_CVT_F64_F32_e32, f64, f32>;
def : Op1<fpround, V_CVT_F32_F64_e32, f32, f64>;
def : Op1<f16_to_fp, V_CVT_F32_F16_e32, f32, i32>;
def : Op1<fp_to_f16, V_CVT_F16_F32_e32, i32, f32>;
def : Op2<int_amdgcn_cvt_pkrtz, V_CVT_PKRTZ_F16_F32_e64, i32, f32>;

//===--- Operands in another order, or more of them ---===//

def : Pat<(shl i32:$a, i32:$count), (V_LSHLREV_B32_e32 $count, $a)>;
def : Pat<(srl i32:$a, i32:$count), (V_LSHRREV_B32_e32 $count, $a)>;
def : Pat<(sra i32:$a, i32:$count), (V_ASHRREV_I32_e32 $count, $a)>;
def : Pat<(ctpop i32:$a), (V_BCNT_U32_B32_e64 $a, (i32 0))>;
def : Pat<(select i1:$test, i32:$yes, i32:$no), (V_CNDMASK_B32_e64 $no, $yes, $test)>;

class Comparison<CondCode condition, string relation, ValueType type, string kind>
    : Pat<(i1 (setcc type:$a, type:$b, condition)), (Opcode<"V_CMP_" # relation # "_" # kind # "_e64">.Def $a, $b)>;

def : Comparison<SETEQ, "EQ", i32, "U32">;
def : Comparison<SETNE, "NE", i32, "U32">;

foreach order = ["LT", "LE", "GT", "GE"] in {
  def : Comparison<!cast<CondCode>("SET" # order), order, i32, "I32">;
  def : Comparison<!cast<CondCode>("SETU" # order), order, i32, "U32">;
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

//===--- Several instructions ---===//

// Of 0, these two find bit -1.
def : Pat<(ctlz i32:$a), (V_MIN_U32_e32 (i32 32), (i32 (V_FFBH_U32_e32 $a)))>;
def : Pat<(cttz i32:$a), (V_MIN_U32_e32 (i32 32), (i32 (V_FFBL_B32_e32 $a)))>;

// The hardware measures an angle in turns. 0x3e22f983 is 1 / (2 pi).
def InTurns : OutPatFrag<(ops node:$radians),
                         (f32 (V_FRACT_F32_e32 (f32 (V_MUL_F32_e32 (i32 0x3e22f983), $radians))))>;
def : Pat<(fsin f32:$a), (V_SIN_F32_e32 (InTurns $a))>;
def : Pat<(fcos f32:$a), (V_COS_F32_e32 (InTurns $a))>;

def Low  : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub0))>;
def High : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub1))>;

class ByHalves<SDNode operator, Instruction half>
    : Pat<(operator i64:$a, i64:$b),
          (INSERT_SUBREG (i64 (INSERT_SUBREG (i64 (IMPLICIT_DEF)), (i32 (half (Low $a), (Low $b))), sub0)),
                         (i32 (half (High $a), (High $b))), sub1)>;

def : ByHalves<or, V_OR_B32_e32>;
def : ByHalves<and, V_AND_B32_e32>;
def : ByHalves<xor, V_XOR_B32_e32>;

// a + b carries if a > ~b.
def Carry : OutPatFrag<(ops node:$a, node:$b),
                       (i32 (V_CNDMASK_B32_e64 (i32 0), (i32 1), (V_CMP_GT_U32_e64 $a, (i32 (V_NOT_B32_e32 $b)))))>;

multiclass Sums<Instruction plus, Instruction minus> {
  def : Op2<add, plus, i32>;
  def : Op2<sub, minus, i32>;
  def : Pat<(add i64:$a, i64:$b),
            (REG_SEQUENCE VReg_64, (i32 (plus (Low $b), (Low $a))), sub0,
                                   (i32 (plus (Carry (Low $a), (Low $b)), (i32 (plus (High $b), (High $a))))), sub1)>;
}

let Predicates = [BeforeGfx9] in defm : Sums<V_ADD_CO_U32_e32, V_SUB_CO_U32_e32>;
let Predicates = [IsGfx9Plus] in defm : Sums<V_ADD_U32_e32, V_SUB_U32_e32>;
