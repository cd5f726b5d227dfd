// Enough arithmetic to combine a pixel shader's inputs.

def int_amdgcn_rcp : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]>;
def int_amdgcn_rsq : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]>;
def OldRcp : IntrinsicAlias<"llvm.AMDGPU.rcp", int_amdgcn_rcp>;
def OldRsq : IntrinsicAlias<"llvm.AMDGPU.rsq", int_amdgcn_rsq>;

// An instruction can carry its own pattern. `set` names the result.
class UnaryOf<bits<11> opcode, SDPatternOperator operator> : Unary<opcode> {
  let Pattern = [(set f32:$dst, (operator f32:$src0))];
}

class BinaryOf<bits<11> opcode, SDPatternOperator operator, ValueType type> : Binary<opcode> {
  let Pattern = [(set type:$dst, (operator type:$src0, type:$src1))];
}

def ADD            : BinaryOf<0x00, fadd, f32>;
def MUL_IEEE       : BinaryOf<0x02, fmul, f32>;
def MAX_DX10       : BinaryOf<0x05, fmaxnum, f32>;
def MIN_DX10       : BinaryOf<0x06, fminnum, f32>;
def TRUNC          : UnaryOf<0x11, ftrunc>;
def CEIL           : UnaryOf<0x12, fceil>;
def FLOOR          : UnaryOf<0x14, ffloor>;
def AND_INT        : BinaryOf<0x30, and, i32>;
def OR_INT         : BinaryOf<0x31, or, i32>;
def XOR_INT        : BinaryOf<0x32, xor, i32>;
def ADD_INT        : BinaryOf<0x34, add, i32>;
def SUB_INT        : BinaryOf<0x35, sub, i32>;
def RECIP_IEEE     : UnaryOf<0x86, int_amdgcn_rcp>;
def RECIPSQRT_IEEE : UnaryOf<0x89, int_amdgcn_rsq>;

def MOV         : Unary<0x19>;
def NOT_INT     : Unary<0x33>;
def UINT_TO_FLT : Unary<0x9c>;

// A comparison gives all ones or all zeros. CNDE_INT gives its second source if its first is 0, or else its third.
def SETE_DX10  : Binary<0x0c>;
def SETGT_DX10 : Binary<0x0d>;
def SETGE_DX10 : Binary<0x0e>;
def SETNE_DX10 : Binary<0x0f>;
def SETE_INT   : Binary<0x3a>;
def SETNE_INT  : Binary<0x3d>;
def CNDE_INT   : Ternary<0x1c>;

// Source 253 is a literal, which follows the group in a 64-bit slot of its own.
def MOV_LITERAL : ShortALU<"MOV", 0x19, (ins Literal:$value), "$value"> {
  let isMoveImm = true;
  let Word{8...0} = 253;

  bits<32> value;
  bits<128> Inst = 0;
  let Inst{63...0} = Word;
  let Inst{95...64} = value;
}

def : Pat<(i32 imm:$value), (MOV_LITERAL imm:$value)>;
def : Pat<(i32 (bitconvert f32:$x)), (i32 Channel:$x)>;
def : Pat<(f32 (bitconvert i32:$x)), (f32 Channel:$x)>;
def : Pat<(f32 (uint_to_fp i32:$x)), (UINT_TO_FLT $x)>;
def : Pat<(fsub f32:$a, f32:$b), (ADD $a, (i32 (XOR_INT $b, (i32 (MOV_LITERAL 0x80000000)))))>;
def : Pat<(select i1:$test, i32:$yes, i32:$no), (CNDE_INT $test, $no, $yes)>;

def : Pat<(i1 (seteq i32:$a, i32:$b)), (SETE_INT $a, $b)>;
def : Pat<(i1 (setne i32:$a, i32:$b)), (SETNE_INT $a, $b)>;
def : Pat<(i1 (setoeq f32:$a, f32:$b)), (SETE_DX10 $a, $b)>;
def : Pat<(i1 (setune f32:$a, f32:$b)), (SETNE_DX10 $a, $b)>;
def : Pat<(i1 (setogt f32:$a, f32:$b)), (SETGT_DX10 $a, $b)>;
def : Pat<(i1 (setoge f32:$a, f32:$b)), (SETGE_DX10 $a, $b)>;
def : Pat<(i1 (setolt f32:$a, f32:$b)), (SETGT_DX10 $b, $a)>;
def : Pat<(i1 (setole f32:$a, f32:$b)), (SETGE_DX10 $b, $a)>;

// What the compiler copies with.
def MoveVector     : Role<"move_vector", MOV>;
def ConstantVector : Role<"constant_vector", MOV_LITERAL>;

// No convention fixes where results go. They stay where they are, and the last line names those registers.
def ReturnsAnywhere : Trait<[]>;
def TakesArguments : Trait<[], 0>;
def PacksHalfArguments : Trait<[], 0>;
