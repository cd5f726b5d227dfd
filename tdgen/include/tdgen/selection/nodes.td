// The operators of the DAG that a selector reads, before it knows anything of the target.

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty;  // A pattern also matches with the first two operands swapped.
def SDNPAssociative : SDNodeProperty;  // A pattern also matches however a run of this operator is bracketed.
def SDNPHasChain    : SDNodeProperty;  // The node keeps its place among the others that have this property.
def SDNPMayLoad     : SDNodeProperty;  // These three decide the flags that an instruction leaves unset.
def SDNPMayStore    : SDNodeProperty;
def SDNPSideEffect  : SDNodeProperty;
def SDNPMemOperand  : SDNodeProperty;  // The node says what memory it touches.
def SDNPVariadic    : SDNodeProperty;  // Operands beyond the pattern's are passed on to the instruction.

// Whatever can head a dag in a source pattern: a node, a fragment or an intrinsic.
class SDPatternOperator {
  list<SDNodeProperty> Properties = [];
}

// Two nodes with one `opcode` are the same operator, seen through different profiles.
class SDNode<string opcode, SDTypeProfile profile, list<SDNodeProperty> properties = [], string cpp_class = "SDNode">
    : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  let Properties = properties;

  // Only llvm-tblgen reads these.
  string SDClass = cpp_class;
  bit IsStrictFP = false;
  bits<32> TSFlags = 0;
}

def set;       // (set Class:$result, source), in an instruction's own pattern.
def node;      // node:$name matches any value.
def srcvalue;  // Matches any value, and needs no name.

// Constants. An `imm` can be put in a register, while a `timm` must end as an instruction's immediate.
def imm   : SDNode<"ISD::Constant", SDTIntLeaf>;
def timm  : SDNode<"ISD::TargetConstant", SDTIntLeaf>;
def fpimm : SDNode<"ISD::ConstantFP", SDTFPLeaf>;
def undef : SDNode<"ISD::UNDEF", SDTUNDEF>;

// Other leaves: a type, a condition code, a block and addresses.
def vt          : SDNode<"ISD::VALUETYPE", SDTOther>;
def cond        : SDNode<"ISD::CONDCODE", SDTOther>;
def bb          : SDNode<"ISD::BasicBlock", SDTOther>;
def globaladdr  : SDNode<"ISD::GlobalAddress", SDTPtrLeaf>;
def tglobaladdr : SDNode<"ISD::TargetGlobalAddress", SDTPtrLeaf>;
def frameindex  : SDNode<"ISD::FrameIndex", SDTPtrLeaf>;
def tframeindex : SDNode<"ISD::TargetFrameIndex", SDTPtrLeaf>;

// Integer arithmetic.
def add        : SDNode<"ISD::ADD", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def mul        : SDNode<"ISD::MUL", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def and        : SDNode<"ISD::AND", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def or         : SDNode<"ISD::OR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def xor        : SDNode<"ISD::XOR", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def smin       : SDNode<"ISD::SMIN", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def smax       : SDNode<"ISD::SMAX", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def umin       : SDNode<"ISD::UMIN", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def umax       : SDNode<"ISD::UMAX", SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
def mulhs      : SDNode<"ISD::MULHS", SDTIntBinOp, [SDNPCommutative]>;
def mulhu      : SDNode<"ISD::MULHU", SDTIntBinOp, [SDNPCommutative]>;
def sub        : SDNode<"ISD::SUB", SDTIntBinOp>;
def sdiv       : SDNode<"ISD::SDIV", SDTIntBinOp>;
def udiv       : SDNode<"ISD::UDIV", SDTIntBinOp>;
def srem       : SDNode<"ISD::SREM", SDTIntBinOp>;
def urem       : SDNode<"ISD::UREM", SDTIntBinOp>;
def shl        : SDNode<"ISD::SHL", SDTIntShiftOp>;
def srl        : SDNode<"ISD::SRL", SDTIntShiftOp>;
def sra        : SDNode<"ISD::SRA", SDTIntShiftOp>;
def rotl       : SDNode<"ISD::ROTL", SDTIntShiftOp>;
def rotr       : SDNode<"ISD::ROTR", SDTIntShiftOp>;
def abs        : SDNode<"ISD::ABS", SDTIntUnaryOp>;
def bswap      : SDNode<"ISD::BSWAP", SDTIntUnaryOp>;
def bitreverse : SDNode<"ISD::BITREVERSE", SDTIntUnaryOp>;
def ctpop      : SDNode<"ISD::CTPOP", SDTIntUnaryOp>;
def ctlz       : SDNode<"ISD::CTLZ", SDTIntUnaryOp>;
def cttz       : SDNode<"ISD::CTTZ", SDTIntUnaryOp>;

// Floating-point arithmetic. Rounding keeps sums and products from being associative.
def fadd    : SDNode<"ISD::FADD", SDTFPBinOp, [SDNPCommutative]>;
def fmul    : SDNode<"ISD::FMUL", SDTFPBinOp, [SDNPCommutative]>;
def fminnum : SDNode<"ISD::FMINNUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
def fmaxnum : SDNode<"ISD::FMAXNUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
def fsub    : SDNode<"ISD::FSUB", SDTFPBinOp>;
def fdiv    : SDNode<"ISD::FDIV", SDTFPBinOp>;
def fma     : SDNode<"ISD::FMA", SDTFPTernaryOp, [SDNPCommutative]>;
def fneg    : SDNode<"ISD::FNEG", SDTFPUnaryOp>;
def fabs    : SDNode<"ISD::FABS", SDTFPUnaryOp>;
def fsqrt   : SDNode<"ISD::FSQRT", SDTFPUnaryOp>;
def ffloor  : SDNode<"ISD::FFLOOR", SDTFPUnaryOp>;
def fceil   : SDNode<"ISD::FCEIL", SDTFPUnaryOp>;
def ftrunc  : SDNode<"ISD::FTRUNC", SDTFPUnaryOp>;
def fexp2   : SDNode<"ISD::FEXP2", SDTFPUnaryOp>;
def flog2   : SDNode<"ISD::FLOG2", SDTFPUnaryOp>;
def fsin    : SDNode<"ISD::FSIN", SDTFPUnaryOp>;
def fcos    : SDNode<"ISD::FCOS", SDTFPUnaryOp>;
def froundeven : SDNode<"ISD::FROUNDEVEN", SDTFPUnaryOp>;

// Conversions.
def sext       : SDNode<"ISD::SIGN_EXTEND", SDTIntExtendOp>;
def zext       : SDNode<"ISD::ZERO_EXTEND", SDTIntExtendOp>;
def anyext     : SDNode<"ISD::ANY_EXTEND", SDTIntExtendOp>;
def trunc      : SDNode<"ISD::TRUNCATE", SDTIntTruncOp>;
def sext_inreg : SDNode<"ISD::SIGN_EXTEND_INREG", SDTExtInreg>;
def fpextend   : SDNode<"ISD::FP_EXTEND", SDTFPExtendOp>;
def fpround    : SDNode<"ISD::FP_ROUND", SDTFPRoundOp>;
def sint_to_fp : SDNode<"ISD::SINT_TO_FP", SDTIntToFPOp>;
def uint_to_fp : SDNode<"ISD::UINT_TO_FP", SDTIntToFPOp>;
def fp_to_sint : SDNode<"ISD::FP_TO_SINT", SDTFPToIntOp>;
def fp_to_uint : SDNode<"ISD::FP_TO_UINT", SDTFPToIntOp>;
def f16_to_fp  : SDNode<"ISD::FP16_TO_FP", SDTIntToFPOp>;  // These two keep a half in an integer.
def fp_to_f16  : SDNode<"ISD::FP_TO_FP16", SDTFPToIntOp>;
def bitconvert : SDNode<"ISD::BITCAST", SDTUnaryOp>;

// Vectors.
def build_vector     : SDNode<"ISD::BUILD_VECTOR", SDTypeProfile<1, -1, []>>;
def scalar_to_vector : SDNode<"ISD::SCALAR_TO_VECTOR", SDTUnaryOp>;
def extractelt       : SDNode<"ISD::EXTRACT_VECTOR_ELT", SDTVecExtract>;
def insertelt        : SDNode<"ISD::INSERT_VECTOR_ELT", SDTVecInsert>;

// Comparison and control.
def setcc  : SDNode<"ISD::SETCC", SDTSetCC>;
def select : SDNode<"ISD::SELECT", SDTSelect>;
def br     : SDNode<"ISD::BR", SDTBr, [SDNPHasChain]>;
def brcond : SDNode<"ISD::BRCOND", SDTBrcond, [SDNPHasChain]>;

// The last operand of setcc. For integers U means unsigned. For floats O is false if either is NaN, and U is true.
class CondCode;
foreach test = ["EQ", "NE", "LT", "LE", "GT", "GE"] in
  foreach kind = ["", "U", "O"] in
    def SET#kind#test : CondCode;
def SETO  : CondCode;
def SETUO : CondCode;
