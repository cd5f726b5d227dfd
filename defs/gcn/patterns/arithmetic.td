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
foreach operator = [add, sub, mul, mulhu, and, or, xor, shl, srl, sra, smin, smax, umin, umax] in
  def uniform_#operator : Uniform<(ops node:$a, node:$b), operator>;
foreach operator = [ctpop, ctlz, cttz, bitreverse] in
  def uniform_#operator : Uniform<(ops node:$a), operator>;

def : Op2<uniform_add, S_ADD_I32, i32>;
def : Op2<uniform_sub, S_SUB_I32, i32>;
def : Op2<uniform_mul, S_MUL_I32, i32>;
def : Op2<uniform_and, S_AND_B32, i32>;
def : Op2<uniform_or, S_OR_B32, i32>;
def : Op2<uniform_xor, S_XOR_B32, i32>;
def : Op2<uniform_shl, S_LSHL_B32, i32>;
def : Op2<uniform_srl, S_LSHR_B32, i32>;
def : Op2<uniform_sra, S_ASHR_I32, i32>;
def : Op2<uniform_mulhu, S_MUL_HI_U32, i32>;
def : Op2<uniform_smin, S_MIN_I32, i32>;
def : Op2<uniform_smax, S_MAX_I32, i32>;
def : Op2<uniform_umin, S_MIN_U32, i32>;
def : Op2<uniform_umax, S_MAX_U32, i32>;
def : Op1<uniform_ctpop, S_BCNT1_I32_B32, i32>;
def : Op1<uniform_bitreverse, S_BREV_B32, i32>;
def : Op2<uniform_and, S_AND_B64, i64>;
def : Op2<uniform_or, S_OR_B64, i64>;
def : Op2<uniform_xor, S_XOR_B64, i64>;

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
def : Op2<int_amdgcn_readlane, V_READLANE_B32, i32>;
def : Op2<int_amdgcn_mbcnt_lo, V_MBCNT_LO_U32_B32_e64, i32>;
def : Op2<int_amdgcn_mbcnt_hi, V_MBCNT_HI_U32_B32_e64, i32>;
def : Op2<int_amdgcn_ds_permute, DS_PERMUTE_B32, i32>;
def : Op2<int_amdgcn_ds_bpermute, DS_BPERMUTE_B32, i32>;
def : Op2<int_amdgcn_mul_u24, V_MUL_U32_U24_e32, i32>;
def : Op2<int_amdgcn_mul_i24, V_MUL_I32_I24_e32, i32>;
def : Op2<int_amdgcn_cvt_pk_i16, V_CVT_PK_I16_I32_e64, i32>;
def : Op2<int_amdgcn_cvt_pk_u16, V_CVT_PK_U16_U32_e64, i32>;
def : Op1<int_amdgcn_sffbh, V_FFBH_I32_e32, i32>;
def : Op3<int_amdgcn_perm, V_PERM_B32_e64, i32>;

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
def : Op2<int_amdgcn_fmul_legacy, V_MUL_LEGACY_F32_e32, f32>;
def : Op3<int_amdgcn_fmed3, V_MED3_F32_e64, f32>;

foreach name = ["cubeid", "cubesc", "cubetc", "cubema"] in
  def : Op3<!cast<Intrinsic>("int_amdgcn_" # name), Opcode<"V_" # !toupper(name) # "_F32_e64">.Def, f32>;

def : Op2<fadd, V_ADD_F64_e64, f64>;
def : Op2<fmul, V_MUL_F64_e64, f64>;
def : Op3<fma, V_FMA_F64_e64, f64>;
def : Op2<fminnum, V_MIN_F64_e64, f64>;
def : Op2<fmaxnum, V_MAX_F64_e64, f64>;
def : Op1<ffloor, V_FLOOR_F64_e32, f64>;
def : Op1<fceil, V_CEIL_F64_e32, f64>;
def : Op1<ftrunc, V_TRUNC_F64_e32, f64>;
def : Op1<froundeven, V_RNDNE_F64_e32, f64>;
def : Op1<int_amdgcn_rcp, V_RCP_F64_e32, f64>;
def : Op1<int_amdgcn_rsq, V_RSQ_F64_e32, f64>;

foreach float = [f32, f64] in {
  defvar F = "F" # float.Size;
  def : Op1<sint_to_fp, Opcode<"V_CVT_" # F # "_I32_e32">.Def, float, i32>;
  def : Op1<uint_to_fp, Opcode<"V_CVT_" # F # "_U32_e32">.Def, float, i32>;
  def : Op1<fp_to_sint, Opcode<"V_CVT_I32_" # F # "_e32">.Def, i32, float>;
  def : Op1<fp_to_uint, Opcode<"V_CVT_U32_" # F # "_e32">.Def, i32, float>;
  def : Pat<(float (int_ldexp float:$a, i32:$power)), (Opcode<"V_LDEXP_" # F # "_e64">.Def $a, $power)>;
}

def : Op1<fpextend, V_CVT_F64_F32_e32, f64, f32>;
def : Op1<fpround, V_CVT_F32_F64_e32, f32, f64>;
def : Op1<f16_to_fp, V_CVT_F32_F16_e32, f32, i32>;
def : Op1<fp_to_f16, V_CVT_F16_F32_e32, i32, f32>;
def : Op2<int_amdgcn_cvt_pkrtz, V_CVT_PKRTZ_F16_F32_e64, i32, f32>;
def : Op2<int_amdgcn_cvt_pknorm_i16, V_CVT_PKNORM_I16_F32_e64, i32, f32>;
def : Op2<int_amdgcn_cvt_pknorm_u16, V_CVT_PKNORM_U16_F32_e64, i32, f32>;

//===--- Operands in another order, or more of them ---===//

def : Pat<(shl i32:$a, i32:$count), (V_LSHLREV_B32_e32 $count, $a)>;
def : Pat<(srl i32:$a, i32:$count), (V_LSHRREV_B32_e32 $count, $a)>;
def : Pat<(sra i32:$a, i32:$count), (V_ASHRREV_I32_e32 $count, $a)>;
def : Pat<(ctpop i32:$a), (V_BCNT_U32_B32_e64 $a, (i32 0))>;
def : Pat<(int_amdgcn_ds_swizzle i32:$a, timm:$pattern), (DS_SWIZZLE_B32 $a, $pattern)>;

multiclass WideShift<SDNode operator, string name, string kind> {
  defvar source = (operator i64:$a, i32:$count);
  def : Pat<!setdagop(source, !cast<Uniform>("uniform_" # operator)), (Opcode<"S_" # name # kind>.Def $a, $count)>;
  def : Select<source, (Opcode<"V_" # name # kind # "_e64">.Def $a, $count)>;
  def : Select<source, (Opcode<"V_" # name # "REV" # kind # "_e64">.Def $count, $a)>;
}

defm : WideShift<shl, "LSHL", "_B64">;
defm : WideShift<srl, "LSHR", "_B64">;
defm : WideShift<sra, "ASHR", "_I64">;

//===--- Two nodes, one instruction ---===//

foreach operator = [add, or, shl, sra] in
  def vector_#operator : Divergent<(ops node:$a, node:$b), operator>;

def : Select<(vector_add (vector_add i32:$a, i32:$b), i32:$c), (V_ADD3_U32_e64 $a, $b, $c)>;
def : Select<(vector_add (vector_shl i32:$a, i32:$b), i32:$c), (V_LSHL_ADD_U32_e64 $a, $b, $c)>;
def : Select<(vector_or (vector_shl i32:$a, i32:$b), i32:$c), (V_LSHL_OR_B32_e64 $a, $b, $c)>;

// All 64 bits of an unsigned product.
def mul_wide : SDNode<"GCNISD::MUL_WIDE", SDTypeProfile<1, 2, [SDTCisVT<0, i64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;

def : Select<(mul_wide i32:$a, i32:$b), (V_MAD_U64_U32_e64 $a, $b, (i64 (S_MOV_B64 0)))>;
def : Select<(add (mul_wide i32:$a, i32:$b), i64:$c), (V_MAD_U64_U32_e64 $a, $b, $c)>;

// The compiler extends a sign by shifting up and down again.
foreach width = [8, 16] in {
  defvar rest = !sub(32, width);
  def : Pat<(uniform_sra (shl i32:$a, (i32 rest)), (i32 rest)), (Opcode<"S_SEXT_I32_I" # width>.Def $a)>;
  def : Pat<(vector_sra (shl i32:$a, (i32 rest)), (i32 rest)), (V_BFE_I32_e64 $a, (i32 0), (i32 width))>;
}

//===--- Several instructions ---===//

// Of 0, these two find bit -1.
def : Pat<(ctlz i32:$a), (V_MIN_U32_e32 (i32 32), (i32 (V_FFBH_U32_e32 $a)))>;
def : Pat<(cttz i32:$a), (V_MIN_U32_e32 (i32 32), (i32 (V_FFBL_B32_e32 $a)))>;
def : Pat<(uniform_ctlz i32:$a), (S_MIN_U32 (i32 (S_FLBIT_I32_B32 $a)), (i32 32))>;
def : Pat<(uniform_cttz i32:$a), (S_MIN_U32 (i32 (S_FF1_I32_B32 $a)), (i32 32))>;

// Of the value turned by three bytes and by one, every other byte is in its place.
def : Pat<(bswap i32:$a), (V_BFI_B32_e64 (i32 0x00ff00ff), (i32 (V_ALIGNBIT_B32_e64 $a, $a, (i32 24))),
                                         (i32 (V_ALIGNBIT_B32_e64 $a, $a, (i32 8))))>;

// The hardware measures an angle in turns. 0x3e22f983 is 1 / (2 pi).
def InTurns : OutPatFrag<(ops node:$radians),
                         (f32 (V_FRACT_F32_e32 (f32 (V_MUL_F32_e32 (i32 0x3e22f983), $radians))))>;
def : Pat<(fsin f32:$a), (V_SIN_F32_e32 (InTurns $a))>;
def : Pat<(fcos f32:$a), (V_COS_F32_e32 (InTurns $a))>;

def Low  : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub0))>;
def High : OutPatFrag<(ops node:$x), (i32 (EXTRACT_SUBREG $x, sub1))>;

// A compare-and-swap takes its two values in one run of registers, and some give the old one in its first half.
def TwoDwords  : OutPatFrag<(ops node:$a, node:$b), (v2i32 (REG_SEQUENCE VReg_64, $a, sub0, $b, sub1))>;
def FourDwords : OutPatFrag<(ops node:$a, node:$b), (v4i32 (REG_SEQUENCE VReg_128, $a, sub0_sub1, $b, sub2_sub3))>;
class SideBySide<int dwords> { OutPatFrag Fragment = !if(!eq(dwords, 1), TwoDwords, FourDwords); }
class FirstHalf<int dwords, dag whole> {
  dag Value = (EXTRACT_SUBREG (Run<!mul(dwords, 2)>.Type whole), !if(!eq(dwords, 1), sub0, sub0_sub1));
}

class ByHalves<SDNode operator, Instruction half>
    : Pat<(operator i64:$a, i64:$b),
          (INSERT_SUBREG (i64 (INSERT_SUBREG (i64 (IMPLICIT_DEF)), (i32 (half (Low $a), (Low $b))), sub0)),
                         (i32 (half (High $a), (High $b))), sub1)>;

def : ByHalves<or, V_OR_B32_e32>;
def : ByHalves<and, V_AND_B32_e32>;
def : ByHalves<xor, V_XOR_B32_e32>;

let Predicates = [LacksAddNoCarry] in {
  def : Pat<(add i32:$a, i32:$b), (V_ADD_CO_U32_e32 $a, $b)>;
  def : Pat<(sub i32:$a, i32:$b), (V_SUB_CO_U32_e32 $a, $b)>;
}
def : Op2<add, V_ADD_U32_e32, i32>;
def : Op2<sub, V_SUB_U32_e32, i32>;

// It becomes one instruction for each half of its operands, and the first hands its carry to the second.
class CarryChain<Instruction low, Instruction high, RegisterClass registers>
    : Pseudo<(outs registers:$dst), (ins registers:$src0, registers:$src1)> {
  string Pseudo = NAME;
  Instruction Low = low;
  Instruction High = high;
}

def CarryChains : GenericTable {
  let FilterClass = "CarryChain";
  let Fields = ["Pseudo", "Low", "High"];
}

def S_ADD_U64 : CarryChain<S_ADD_U32, S_ADDC_U32, SReg_64>;
def S_SUB_U64 : CarryChain<S_SUB_U32, S_SUBB_U32, SReg_64>;
def V_ADD_U64 : CarryChain<V_ADD_CO_U32_e64, V_ADDC_U32_e64, VReg_64>;
def V_SUB_U64 : CarryChain<V_SUB_CO_U32_e64, V_SUBB_U32_e64, VReg_64>;

def : Op2<uniform_add, S_ADD_U64, i64>;
def : Op2<uniform_sub, S_SUB_U64, i64>;
def : Op2<add, V_ADD_U64, i64>;
def : Op2<sub, V_SUB_U64, i64>;
