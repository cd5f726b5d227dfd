// Scalar arithmetic and program control: one dword each, laid out alike in every generation.

//===--- One source (SOP1) ---===//

class SOP1Encoding<bits<8> opcode> : InstructionEncoding {
  bits<7> sdst;
  bits<8> src0;
  bits<32> Inst = {0b101111101, sdst, opcode, src0};
  let Size = 4;
}

class SOP1<Op op, Source source> : GcnInstruction<SALU, op> {
  let OutOperandList = (outs source.RegClass:$sdst);
  let InOperandList = (ins source:$src0);
  let Operands = " $sdst, $src0";
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations, SOP1Encoding<op.In[gen.Index]>)>;
}

let isMoveImm = true, isMoveReg = true in {
  def S_MOV_B32 : SOP1<Op<0x03, 0x00>, SSrc_b32>;
  def S_MOV_B64 : SOP1<Op<0x04, 0x01>, SSrc_b64>;
}

let Defs = [SCC] in {
  def S_NOT_B32 : SOP1<Op<0x07, 0x04>, SSrc_b32>;
  def S_NOT_B64 : SOP1<Op<0x08, 0x05>, SSrc_b64>;
  // Whole quad mode: sets all four bits of each group that has any set.
  def S_WQM_B32 : SOP1<Op<0x09, 0x06>, SSrc_b32>;
  def S_WQM_B64 : SOP1<Op<0x0a, 0x07>, SSrc_b64>;
}

let Uses = [EXEC], Defs = [EXEC, SCC], hasSideEffects = true in {
  def S_AND_SAVEEXEC_B32 : SOP1<FromGfx10<0x3c>, SSrc_b32>;
  def S_AND_SAVEEXEC_B64 : SOP1<Op<0x24, 0x20>, SSrc_b64>;
}

//===--- Two sources (SOP2) ---===//

class SOP2Encoding<bits<7> opcode> : InstructionEncoding {
  bits<7> sdst;
  bits<8> src0;
  bits<8> src1;
  bits<32> Inst = {0b10, opcode, sdst, src1, src0};
  let Size = 4;
}

class SOP2<Op op, Source source> : GcnInstruction<SALU, op> {
  let OutOperandList = (outs source.RegClass:$sdst);
  let InOperandList = (ins source:$src0, source:$src1);
  let Operands = " $sdst, $src0, $src1";
  let Defs = [SCC];
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations, SOP2Encoding<op.In[gen.Index]>)>;
}

let isCommutable = true in {
  def S_ADD_U32  : SOP2<Op<0x00>, SSrc_b32>;
  def S_ADD_I32  : SOP2<Op<0x02>, SSrc_b32>;
  def S_ADDC_U32 : SOP2<Op<0x04>, SSrc_b32> { let Uses = [SCC]; }
  def S_AND_B32  : SOP2<Op<0x0e, 0x0c>, SSrc_b32>;
  def S_AND_B64  : SOP2<Op<0x0f, 0x0d>, SSrc_b64>;
  def S_OR_B32   : SOP2<Op<0x10, 0x0e>, SSrc_b32>;
  def S_OR_B64   : SOP2<Op<0x11, 0x0f>, SSrc_b64>;
  def S_XOR_B32  : SOP2<Op<0x12, 0x10>, SSrc_b32>;
  def S_XOR_B64  : SOP2<Op<0x13, 0x11>, SSrc_b64>;
  def S_MUL_I32  : SOP2<Op<0x26, 0x24>, SSrc_b32> { let Defs = []; }
}

def S_SUB_U32   : SOP2<Op<0x01>, SSrc_b32>;
def S_SUB_I32   : SOP2<Op<0x03>, SSrc_b32>;
def S_ANDN2_B32 : SOP2<Op<0x14, 0x12>, SSrc_b32>;
def S_ANDN2_B64 : SOP2<Op<0x15, 0x13>, SSrc_b64>;
def S_LSHL_B32  : SOP2<Op<0x1e, 0x1c>, SSrc_b32>;
def S_LSHR_B32  : SOP2<Op<0x20, 0x1e>, SSrc_b32>;
def S_ASHR_I32  : SOP2<Op<0x22, 0x20>, SSrc_b32>;

//===--- Program control (SOPP) ---===//

def Count16 : Immediate<i16, "count">;
def Hex16   : Immediate<i16, "hex">;
// A label, or the distance from the next instruction in dwords.
def BranchTarget : Immediate<OtherVT, "branch">;

// Operands such as `vmcnt(0) lgkmcnt(0)`: wait until each named counter has fallen to that value.
def WaitCounts       : Immediate<i16, "counters">;
def DependencyCounts : Immediate<i16, "counters">;

// `positions` are the counter's bits in the operand, lowest first. Counters print in order of `rank`.
class Counter<Immediate operand, int rank, string name, list<int> positions, Predicate requires = Always> {
  Immediate Operand = operand;
  int Rank = rank;
  string Name = name;
  list<int> Positions = positions;
  Predicate Requires = requires;
}

def VectorMemoryCountGfx6 : Counter<WaitCounts, 0, "vmcnt", [0, 1, 2, 3], BeforeGfx9>;
def VectorMemoryCountGfx9 : Counter<WaitCounts, 0, "vmcnt", [0, 1, 2, 3, 14, 15], IsGfx9Plus>;
def ExportCount           : Counter<WaitCounts, 1, "expcnt", [4, 5, 6]>;
def OtherMemoryCountGfx6  : Counter<WaitCounts, 2, "lgkmcnt", [8, 9, 10, 11], NotGfx10>;
def OtherMemoryCountGfx10 : Counter<WaitCounts, 2, "lgkmcnt", [8, 9, 10, 11, 12, 13], IsGfx10>;

def HeldCount        : Counter<DependencyCounts, 0, "depctr_hold_cnt", [7], IsGfx103>;
def SALUScalarWrites : Counter<DependencyCounts, 1, "depctr_sa_sdst", [0]>;
def VALUVectorWrites : Counter<DependencyCounts, 2, "depctr_va_vdst", [12, 13, 14, 15]>;
def VALUScalarWrites : Counter<DependencyCounts, 3, "depctr_va_sdst", [9, 10, 11]>;
def VALUScalarReads  : Counter<DependencyCounts, 4, "depctr_va_ssrc", [8]>;
def VALUVCCWrites    : Counter<DependencyCounts, 5, "depctr_va_vcc", [1]>;
def MemoryReads      : Counter<DependencyCounts, 6, "depctr_vm_vsrc", [2, 3, 4]>;

def Counters : GenericTable {
  let FilterClass = "Counter";
  let Fields = ["Operand", "Rank", "Name", "Positions", "Requires"];
}

class SOPPEncoding<bits<7> opcode, bit hasOperand> : InstructionEncoding {
  bits<16> simm16;
  bits<32> Inst;
  let Inst{31...16} = {0b101111111, opcode};
  let Inst{15...0} = !if(hasOperand, simm16, 0);
  let Size = 4;
}

class SOPP<Op op, dag operand = (ins)> : GcnInstruction<SALU, op> {
  let InOperandList = operand;
  let Operands = Listed<operand>.WithCommas;
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SOPPEncoding<op.In[gen.Index], !not(!empty(operand))>)>;
}

def S_NOP            : SOPP<Op<0x00>, (ins Count16:$simm16)>;
def S_BARRIER        : SOPP<Op<0x0a>> { let isConvergent = true; }
def S_WAITCNT        : SOPP<Op<0x0c>, (ins WaitCounts:$simm16)>;
def S_WAITCNT_DEPCTR : SOPP<FromGfx10<0x23>, (ins DependencyCounts:$simm16)>;

let isTerminator = true in {
  def S_ENDPGM : SOPP<Op<0x01>> { let isReturn = true; let isBarrier = true; }

  let isBranch = true in {
    def S_BRANCH         : SOPP<Op<0x02>, (ins BranchTarget:$simm16)> { let isBarrier = true; }
    def S_CBRANCH_EXECZ  : SOPP<Op<0x08>, (ins BranchTarget:$simm16)> { let Uses = [EXEC]; }
    def S_CBRANCH_EXECNZ : SOPP<Op<0x09>, (ins BranchTarget:$simm16)> { let Uses = [EXEC]; }
  }
}

//===--- A register and a constant (SOPK) ---===//

class SOPKEncoding<bits<5> opcode, bits<7> register> : InstructionEncoding {
  bits<16> simm16;
  bits<32> Inst = {0b1011, opcode, register, simm16};
  let Size = 4;
}

// gfx10 counts stores apart from loads.
def S_WAITCNT_VSCNT : GcnInstruction<SALU, FromGfx10<0x17>> {
  let InOperandList = (ins Hex16:$simm16);
  let Operands = " null, $simm16";
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<[Gfx10], [SOPKEncoding<0x17, NULL.Encoding>]>;
}
