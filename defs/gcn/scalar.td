// Scalar arithmetic: one dword each, laid out alike in every generation.

// Which fields an encoding fills is told by the names of the instruction's operands. The others are 0.
class Filled<dag results, dag sources> {
  defvar names = Listed<!con(!setdagop(results, ins), sources)>.Names;
  bit Result = Contains<names, "sdst">.Yes;
  bit Source = Contains<names, "src0">.Yes;
}

class ScalarInstruction<Op op, dag results, dag sources> : GcnInstruction<SALU, op> {
  let OutOperandList = results;
  let InOperandList = sources;
  let Operands = Listed<!con(!setdagop(results, ins), sources)>.WithCommas;
}

// It changes a part of its result, or only sometimes. So the old value is its last input.
class Updating<RegisterClass registers, dag sources> {
  dag InOperandList = !con(sources, (ins registers:$old));
  string Constraints = "$sdst = $old";
}

//===--- One source (SOP1) ---===//

class SOP1Encoding<bits<8> opcode, Filled filled> : InstructionEncoding {
  bits<7> sdst;
  bits<8> src0;
  bits<32> Inst = {0b101111101, sdst, opcode, src0};
  let Inst{22...16} = !if(filled.Result, sdst, 0);
  let Inst{7...0} = !if(filled.Source, src0, 0);
  let Size = 4;
}

class SOP1Shape<Op op, dag results, dag sources> : ScalarInstruction<op, results, sources> {
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SOP1Encoding<op.In[gen.Index], Filled<results, sources>>)>;
}

class SOP1<Op op, Source source, RegisterClass result = source.RegClass>
    : SOP1Shape<op, (outs result:$sdst), (ins source:$src0)>;

// NAME_B32, and NAME_B64 with the next opcode. `narrow`: the result has 32 bits in both.
multiclass SOP1Widths<Op op, bit narrow = false> {
  def _B32 : SOP1<op, SSrc_b32>;
  def _B64 : SOP1<Plus<op, 1>, SSrc_b64, !if(narrow, SReg_32, SReg_64)>;
}

let isMoveImm = true, isMoveReg = true in
defm S_MOV : SOP1Widths<Op<0x03, 0x00>>;

defm S_BREV      : SOP1Widths<Op<0x0b, 0x08>>;
defm S_FF0_I32   : SOP1Widths<Op<0x11, 0x0e>, narrow = true>;
defm S_FF1_I32   : SOP1Widths<Op<0x13, 0x10>, narrow = true>;
defm S_FLBIT_I32 : SOP1Widths<Op<0x15, 0x12>, narrow = true>;

def S_FLBIT_I32            : SOP1<Op<0x17, 0x14>, SSrc_b32>;
def S_FLBIT_I32_I64        : SOP1<Op<0x18, 0x15>, SSrc_b64, SReg_32>;
def S_SEXT_I32_I8          : SOP1<Op<0x19, 0x16>, SSrc_b32>;
def S_SEXT_I32_I16         : SOP1<Op<0x1a, 0x17>, SSrc_b32>;
def S_BITREPLICATE_B64_B32 : SOP1<FromGfx9<0x37, 0x3b>, SSrc_b32, SReg_64>;

let Defs = [SCC] in {
  defm S_NOT       : SOP1Widths<Op<0x07, 0x04>>;
  // Whole quad mode: sets all four bits of each group that has any set.
  defm S_WQM       : SOP1Widths<Op<0x09, 0x06>>;
  defm S_BCNT0_I32 : SOP1Widths<Op<0x0d, 0x0a>, narrow = true>;
  defm S_BCNT1_I32 : SOP1Widths<Op<0x0f, 0x0c>, narrow = true>;
  defm S_QUADMASK  : SOP1Widths<Op<0x2c, 0x28>>;
  def S_ABS_I32    : SOP1<Op<0x34, 0x30>, SSrc_b32>;
}

multiclass SOP1Updates<Op op, Source wide> {
  def _B32 : SOP1<op, SSrc_b32>, Updating<SReg_32, (ins SSrc_b32:$src0)>;
  def _B64 : SOP1<Plus<op, 1>, wide, SReg_64>, Updating<SReg_64, (ins wide:$src0)>;
}

let Uses = [SCC] in
defm S_CMOV    : SOP1Updates<Op<0x05, 0x02>, SSrc_b64>;
defm S_BITSET0 : SOP1Updates<Op<0x1b, 0x18>, SSrc_b32>;
defm S_BITSET1 : SOP1Updates<Op<0x1d, 0x1a>, SSrc_b32>;

// These combine a mask with the execution mask. SAVEEXEC returns the old one, and WREXEC the new.
multiclass OnExec<Op wide, int narrow> {
  let Uses = [EXEC], Defs = [EXEC, SCC], hasSideEffects = true in {
    def _B32 : SOP1<FromGfx10<narrow>, SSrc_b32>;
    def _B64 : SOP1<wide, SSrc_b64>;
  }
}

defvar BitOperations = ["AND", "OR", "XOR", "ANDN2", "ORN2", "NAND", "NOR", "XNOR"];

foreach index = !range(BitOperations) in {
  defvar operation = BitOperations[index];
  defm S_#operation#_SAVEEXEC : OnExec<Plus<Op<0x24, 0x20>, index>, !add(0x3c, index)>;
}

defm S_ANDN1_SAVEEXEC : OnExec<FromGfx9<0x33, 0x37>, 0x44>;
defm S_ORN1_SAVEEXEC  : OnExec<FromGfx9<0x34, 0x38>, 0x45>;
defm S_ANDN1_WREXEC   : OnExec<FromGfx9<0x35, 0x39>, 0x46>;
defm S_ANDN2_WREXEC   : OnExec<FromGfx9<0x36, 0x3a>, 0x47>;

// m0 is added to the number of the source, of the destination, or of both.
let Uses = [M0], hasSideEffects = true in {
  def S_MOVRELS_B32    : SOP1Shape<Op<0x2e, 0x2a>, (outs SReg_32:$sdst), (ins ScalarRegister32:$src0)>;
  def S_MOVRELS_B64    : SOP1Shape<Op<0x2f, 0x2b>, (outs SReg_64:$sdst), (ins ScalarRegister64:$src0)>;
  defm S_MOVRELD       : SOP1Widths<Op<0x30, 0x2c>>;
  def S_MOVRELSD_2_B32 : SOP1Shape<FromGfx10<0x49>, (outs SReg_32:$sdst), (ins ScalarRegister32:$src0)>;
}

//===--- Two sources (SOP2) ---===//

class SOP2Encoding<bits<7> opcode, bit hasResult> : InstructionEncoding {
  bits<7> sdst;
  bits<8> src0;
  bits<8> src1;
  bits<32> Inst = {0b10, opcode, sdst, src1, src0};
  let Inst{22...16} = !if(hasResult, sdst, 0);
  let Size = 4;
}

class SOP2Shape<Op op, dag results, dag sources> : ScalarInstruction<op, results, sources> {
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SOP2Encoding<op.In[gen.Index], !not(!empty(results))>)>;
}

class SOP2<Op op, Source first = SSrc_b32, Source second = first, RegisterClass result = first.RegClass>
    : SOP2Shape<op, (outs result:$sdst), (ins first:$src0, second:$src1)> {
  let Defs = [SCC];
}

multiclass SOP2Widths<Op op, string type = "B", Source second = SSrc_b64> {
  def _#type#32 : SOP2<op>;
  def _#type#64 : SOP2<Plus<op, 1>, SSrc_b64, second>;
}

let isCommutable = true in {
  def S_ADD_U32     : SOP2<Op<0x00>>;
  def S_ADD_I32     : SOP2<Op<0x02>>;
  def S_ADDC_U32    : SOP2<Op<0x04>> { let Uses = [SCC]; }
  def S_MIN_I32     : SOP2<Op<0x06>>;
  def S_MIN_U32     : SOP2<Op<0x07>>;
  def S_MAX_I32     : SOP2<Op<0x08>>;
  def S_MAX_U32     : SOP2<Op<0x09>>;
  def S_ABSDIFF_I32 : SOP2<Op<0x2c, 0x2a>>;

  let Defs = []<Register> in {
    def S_MUL_I32    : SOP2<Op<0x26, 0x24>>;
    def S_MUL_HI_U32 : SOP2<FromGfx9<0x2c, 0x35>>;
    def S_MUL_HI_I32 : SOP2<FromGfx9<0x2d, 0x36>>;
  }
}

foreach index = !range(BitOperations) in {
  defvar operation = BitOperations[index];
  let isCommutable = !eq(!find(operation, "N2"), -1) in
  defm S_#operation : SOP2Widths<Plus<Op<0x0e, 0x0c>, !mul(2, index)>>;
}

def S_SUB_U32  : SOP2<Op<0x01>>;
def S_SUB_I32  : SOP2<Op<0x03>>;
def S_SUBB_U32 : SOP2<Op<0x05>> { let Uses = [SCC]; }

defm S_LSHL : SOP2Widths<Op<0x1e, 0x1c>, "B", SSrc_b32>;
defm S_LSHR : SOP2Widths<Op<0x20, 0x1e>, "B", SSrc_b32>;
defm S_ASHR : SOP2Widths<Op<0x22, 0x20>, "I", SSrc_b32>;

// The second source has the field's place in its low half, and its width in the high one.
def S_BFE_U32 : SOP2<Op<0x27, 0x25>>;
def S_BFE_I32 : SOP2<Op<0x28, 0x26>>;
def S_BFE_U64 : SOP2<Op<0x29, 0x27>, SSrc_b64, SSrc_b32>;
def S_BFE_I64 : SOP2<Op<0x2a, 0x28>, SSrc_b64, SSrc_b32>;

foreach distance = 1...4 in
  def S_LSHL#distance#_ADD_U32 : SOP2<FromGfx9<!add(0x2d, distance)>>;

let Defs = []<Register> in {
  let Uses = [SCC] in
  defm S_CSELECT : SOP2Widths<Op<0x0a>>;

  def S_BFM_B32         : SOP2<Op<0x24, 0x22>>;
  def S_BFM_B64         : SOP2<Op<0x25, 0x23>, result = SReg_64>;
  def S_PACK_LL_B32_B16 : SOP2<FromGfx9<0x32>>;
  def S_PACK_LH_B32_B16 : SOP2<FromGfx9<0x33>>;
  def S_PACK_HH_B32_B16 : SOP2<FromGfx9<0x34>>;
}

//===--- Comparisons (SOPC) ---===//

class SOPCEncoding<bits<7> opcode> : InstructionEncoding {
  bits<8> src0;
  bits<8> src1;
  bits<32> Inst = {0b101111110, opcode, src1, src0};
  let Size = 4;
}

class SOPC<Op op, DAGOperand first = SSrc_b32, DAGOperand second = first>
    : ScalarInstruction<op, (outs), (ins first:$src0, second:$src1)> {
  let Defs = [SCC];
  let isCompare = true;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations, SOPCEncoding<op.In[gen.Index]>)>;
}

def S_CMP_EQ_U64  : SOPC<FromGfx8<0x12>, SSrc_b64>;
def S_CMP_LG_U64  : SOPC<FromGfx8<0x13>, SSrc_b64>;
def S_BITCMP0_B32 : SOPC<Op<0x0c>>;
def S_BITCMP1_B32 : SOPC<Op<0x0d>>;
def S_BITCMP0_B64 : SOPC<Op<0x0e>, SSrc_b64, SSrc_b32>;
def S_BITCMP1_B64 : SOPC<Op<0x0f>, SSrc_b64, SSrc_b32>;

//===--- A register and a constant (SOPK) ---===//

def Hex16 : Immediate<i16, "hex">;
// It prints as its 16 bits, and can be written as a negative number too.
def Bits16 : Immediate<i16, "bits">;

// `register` fills the field where the instruction has no operand for it.
class SOPKEncoding<bits<5> opcode, Filled filled, bits<7> register> : InstructionEncoding {
  bits<7> sdst;
  bits<7> src0;
  bits<16> simm16;
  bits<32> Inst = {0b1011, opcode, sdst, simm16};
  let Inst{22...16} = !if(filled.Result, sdst, !if(filled.Source, src0, register));
  let Size = 4;
}

class SOPK<Op op, dag results, dag sources, int register = 0> : ScalarInstruction<op, results, sources> {
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SOPKEncoding<op.In[gen.Index], Filled<results, sources>, register>)>;
}

class SOPKUpdate<Op op> : SOPK<op, (outs SReg_32:$sdst), (ins Bits16:$simm16)>, Updating<SReg_32, (ins Bits16:$simm16)>;

def S_MOVK_I32  : SOPK<Op<0x00>, (outs SReg_32:$sdst), (ins Bits16:$simm16)>;
def S_CMOVK_I32 : SOPKUpdate<Op<0x02, 0x01>> { let Uses = [SCC]; }
def S_ADDK_I32  : SOPKUpdate<Op<0x0f, 0x0e>> { let Defs = [SCC]; }
def S_MULK_I32  : SOPKUpdate<Op<0x10, 0x0f>>;

// Each relation compares with a source (S_CMP_LT_I32), or with a constant (S_CMPK_LT_I32).
defvar ScalarRelations = ["EQ", "LG", "GT", "GE", "LT", "LE"];

multiclass ScalarCompares<string type, int first, Immediate constant> {
  foreach index = !range(ScalarRelations) in {
    defvar ending = ScalarRelations[index] # "_" # type;
    def _CMP_#ending : SOPC<Op<!add(first, index)>>;
    let Defs = [SCC], isCompare = true in
    def _CMPK_#ending : SOPK<Plus<Op<0x03, 0x02>, !add(first, index)>, (outs), (ins SReg_32:$src0, constant:$simm16)>;
  }
}

defm S : ScalarCompares<"I32", 0, Bits16>;
defm S : ScalarCompares<"U32", 6, Hex16>;
