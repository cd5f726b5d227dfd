// Program control: branches, waits, messages and the registers that hold a wave's state.

//===--- Operands ---===//

def Count16 : Immediate<i16, "count">;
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

def VectorMemoryCountGfx6 : Counter<WaitCounts, 0, "vmcnt", [0, 1, 2, 3], LacksLongVMCount>;
def VectorMemoryCountGfx9 : Counter<WaitCounts, 0, "vmcnt", [0, 1, 2, 3, 14, 15], HasLongVMCount>;
def ExportCount           : Counter<WaitCounts, 1, "expcnt", [4, 5, 6]>;
def OtherMemoryCountGfx6  : Counter<WaitCounts, 2, "lgkmcnt", [8, 9, 10, 11], LacksLongLGKMCount>;
def OtherMemoryCountGfx10 : Counter<WaitCounts, 2, "lgkmcnt", [8, 9, 10, 11, 12, 13], HasLongLGKMCount>;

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

// Operands that are written like a call, such as `hwreg(HW_REG_MODE, 4, 2)`, have an Argument for each field.
// The field holds the argument minus `least`. Those that end the call can be left out if they all have their defaults.
class Argument<Immediate operand, int rank, int shift, int width, string group = "", int default = 0, int least = 0> {
  Immediate Operand = operand;
  int Rank = rank;
  int Shift = shift;
  int Width = width;
  string Group = group;
  int Default = default;
  int Least = least;
}

def Arguments : GenericTable {
  let FilterClass = "Argument";
  let Fields = ["Operand", "Rank", "Shift", "Width", "Group", "Default", "Least"];
}

def StateField : Immediate<i16, "hwreg">;
def StateFieldRegister : Argument<StateField, 0, 0, 6, "hwreg">;
def StateFieldOffset   : Argument<StateField, 1, 6, 5>;
def StateFieldWidth    : Argument<StateField, 2, 11, 5, default = 32, least = 1>;

multiclass StateRegisters<int first, list<string> names, Predicate requires = Always>
    : ChoicesFrom<"hwreg", first, !foreach(name, names, "HW_REG_" # name), "", requires>;

def IsGfx101 : When<(all_of FeatureGfx10, (not FeatureGfx103))>;

defm State : StateRegisters<1, ["MODE", "STATUS", "TRAPSTS"]>;
defm State : StateRegisters<4, ["HW_ID"], LacksSplitWaveID>;
defm State : StateRegisters<5, ["GPR_ALLOC", "LDS_ALLOC", "IB_STS"]>;
defm State : StateRegisters<15, ["SH_MEM_BASES"], HasApertures>;
defm State : StateRegisters<16, ["TBA_LO", "TBA_HI", "TMA_LO", "TMA_HI"], HasMoreTrapTemps>;
defm State : StateRegisters<20, ["FLAT_SCR_LO", "FLAT_SCR_HI"], IsGfx10>;
defm State : StateRegisters<22, ["XNACK_MASK"], IsGfx101>;
defm State : StateRegisters<23, ["HW_ID1", "HW_ID2"], HasSplitWaveID>;
defm State : StateRegisters<25, ["POPS_PACKER"], IsGfx10>;
defm State : StateRegisters<29, ["SHADER_CYCLES"], IsGfx103>;

// `sendmsg(MSG_GS, GS_OP_EMIT, 0)`. The group named after a message has its operations, and the group named after an
// operation has its streams. Where there is no such group, the argument is left out.
def Message : Immediate<i16, "sendmsg">;
def MessageKind      : Argument<Message, 0, 0, 4, "sendmsg">;
def MessageOperation : Argument<Message, 1, 4, 3>;
def MessageStream    : Argument<Message, 2, 8, 2>;

multiclass Messages<int first, list<string> names, Predicate requires = Always>
    : ChoicesFrom<"sendmsg", first, !foreach(name, names, "MSG_" # name), "", requires>;

defm Send : Messages<1, ["INTERRUPT", "GS", "GS_DONE"]>;
defm Send : Messages<4, ["SAVEWAVE"], HasPreemption>;
defm Send : Messages<5, ["STALL_WAVE_GEN", "HALT_WAVES", "ORDERED_PS_DONE"], IsGfx9Plus>;
defm Send : Messages<8, ["EARLY_PRIM_DEALLOC", "GS_ALLOC_REQ", "GET_DOORBELL"], IsGfx9Plus>;
defm Send : Messages<11, ["GET_DDID"], IsGfx10>;
defm Send : Messages<15, ["SYSMSG"]>;

defvar GeometryOperations = ["GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"];

defm Geometry     : ChoicesFrom<"MSG_GS", 1, GeometryOperations>;
defm GeometryDone : ChoicesFrom<"MSG_GS_DONE", 0, ["GS_OP_NOP"] # GeometryOperations>;
defm System       : ChoicesFrom<"MSG_SYSMSG", 1, ["SYSMSG_OP_ECC_ERR_INTERRUPT", "SYSMSG_OP_REG_RD"]>;
defm System       : ChoicesFrom<"MSG_SYSMSG", 3, ["SYSMSG_OP_HOST_TRAP_ACK"], "", BeforeGfx9>;
defm System       : ChoicesFrom<"MSG_SYSMSG", 4, ["SYSMSG_OP_TTRACE_PC"]>;

foreach operation = GeometryOperations in
  defm Stream_#operation : ChoicesFrom<operation, 0, Numbering<"", 0, 3>.Texts>;

// `gpr_idx(SRC0,DST)`: the operands of vector instructions that m0 is added to. Each choice is a bit's number.
def IndexedOperands : Immediate<i16, "set"> { let Group = "gpr_idx"; }
defm Indexed : ChoicesFrom<"gpr_idx", 0, ["SRC0", "SRC1", "SRC2", "DST"]>;

//===--- A constant or nothing (SOPP) ---===//

class SOPPEncoding<bits<7> opcode, bit hasOperand> : InstructionEncoding {
  bits<16> simm16;
  bits<32> Inst;
  let Inst{31...16} = {0b101111111, opcode};
  let Inst{15...0} = !if(hasOperand, simm16, 0);
  let Size = 4;
}

class SOPP<Op op, dag operand = (ins)> : ScalarInstruction<op, (outs), operand> {
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SOPPEncoding<op.In[gen.Index], !not(!empty(operand))>)>;
}

class SOPPWith<Op op, Immediate operand = Count16> : SOPP<op, (ins operand:$simm16)>;

def S_NOP            : SOPPWith<Op<0x00>>;
def S_WAKEUP         : SOPP<FromGfx8<0x03>>;
def S_BARRIER        : SOPP<Op<0x0a>> { let isConvergent = true; }
def S_SETKILL        : SOPPWith<Op<0x0b>>;
def S_WAITCNT        : SOPPWith<Op<0x0c>, WaitCounts>;
def S_SETHALT        : SOPPWith<Op<0x0d>>;
def S_SLEEP          : SOPPWith<Op<0x0e>>;
def S_SETPRIO        : SOPPWith<Op<0x0f>>;
def S_TRAP           : SOPPWith<Op<0x12>>;
def S_ICACHE_INV     : SOPP<Op<0x13>>;
def S_INCPERFLEVEL   : SOPPWith<Op<0x14>>;
def S_DECPERFLEVEL   : SOPPWith<Op<0x15>>;
def S_CODE_END       : SOPP<FromGfx10<0x1f>>;
def S_INST_PREFETCH  : SOPPWith<FromGfx10<0x20>, Bits16>;
def S_CLAUSE         : SOPPWith<FromGfx10<0x21>, Bits16>;
def S_WAIT_IDLE      : SOPP<FromGfx10<0x22>>;
def S_WAITCNT_DEPCTR : SOPPWith<FromGfx10<0x23>, DependencyCounts>;
def S_ROUND_MODE     : SOPPWith<FromGfx10<0x24>, Bits16>;
def S_DENORM_MODE    : SOPPWith<FromGfx10<0x25>>;
def S_TTRACEDATA_IMM : SOPPWith<FromGfx10<0x28>, Bits16>;

let Uses = [M0] in {
  def S_SENDMSG     : SOPPWith<Op<0x10>, Message>;
  def S_SENDMSGHALT : SOPPWith<Op<0x11>, Message>;
  def S_TTRACEDATA  : SOPP<Op<0x16>>;
}

//===--- Branches ---===//

class Branch<int opcode, list<Register> condition = []> : SOPPWith<Op<opcode>, BranchTarget> {
  let Uses = condition;
  let isBranch = true;
  let isTerminator = true;
}

def S_BRANCH                   : Branch<0x02> { let isBarrier = true; }
def S_CBRANCH_SCC0             : Branch<0x04, [SCC]>;
def S_CBRANCH_SCC1             : Branch<0x05, [SCC]>;
def S_CBRANCH_VCCZ             : Branch<0x06, [VCC]>;
def S_CBRANCH_VCCNZ            : Branch<0x07, [VCC]>;
def S_CBRANCH_EXECZ            : Branch<0x08, [EXEC]>;
def S_CBRANCH_EXECNZ           : Branch<0x09, [EXEC]>;
def S_CBRANCH_CDBGSYS          : Branch<0x17>;
def S_CBRANCH_CDBGUSER         : Branch<0x18>;
def S_CBRANCH_CDBGSYS_OR_USER  : Branch<0x19>;
def S_CBRANCH_CDBGSYS_AND_USER : Branch<0x1a>;

let isTerminator = true, isReturn = true, isBarrier = true in {
  def S_ENDPGM                 : SOPP<Op<0x01>>;
  def S_ENDPGM_SAVED           : SOPP<FromGfx8<0x1b>>;
  def S_ENDPGM_ORDERED_PS_DONE : SOPP<FromGfx9<0x1e>>;
}

def S_GETPC_B64 : SOP1Shape<Op<0x1f, 0x1c>, (outs SReg_64:$sdst), (ins)>;

let hasSideEffects = true in {
  let isCall = true in {
    def S_SWAPPC_B64 : SOP1<Op<0x21, 0x1e>, SSrc_b64>;
    def S_CALL_B64   : SOPK<FromGfx9<0x15, 0x16>, (outs SReg_64:$sdst), (ins BranchTarget:$simm16)>;
  }

  let isTerminator = true, isBranch = true in {
    let isIndirectBranch = true, isBarrier = true in {
      def S_SETPC_B64       : SOP1Shape<Op<0x20, 0x1d>, (outs), (ins ScalarRegister64:$src0)>;
      def S_RFE_B64         : SOP1Shape<Op<0x22, 0x1f>, (outs), (ins ScalarRegister64:$src0)>;
      def S_RFE_RESTORE_B64 : SOP2Shape<FromGfx8<0x2b, none>, (outs), (ins SSrc_b64:$src0, SSrc_b32:$src1)>;
    }

    // Divergence that the hardware keeps track of, on a stack of masks or half a wave at a time.
    let Uses = [EXEC], Defs = [EXEC] in {
      def S_CBRANCH_G_FORK : SOP2Shape<UntilGfx9<0x2b, 0x29>, (outs), (ins SInline_b64:$src0, SInline_b64:$src1)>;
      def S_CBRANCH_I_FORK : SOPK<UntilGfx9<0x11, 0x10>, (outs), (ins SReg_64:$src0, BranchTarget:$simm16)>;
      def S_CBRANCH_JOIN   : SOP1Shape<UntilGfx9<0x32, 0x2e>, (outs), (ins ScalarRegister32:$src0)>;

      def S_SUBVECTOR_LOOP_BEGIN : SOPK<FromGfx10<0x1b>, (outs SReg_32:$sdst), (ins BranchTarget:$simm16)>;
      def S_SUBVECTOR_LOOP_END   : SOPK<FromGfx10<0x1c>, (outs SReg_32:$sdst), (ins BranchTarget:$simm16)>;
    }
  }
}

//===--- The wave's state ---===//

def StateValue : Trailing<i32> { let Inline = true; }

class SetStateEncoding<bits<5> opcode> : InstructionEncoding {
  bits<16> simm16;
  bits<32> imm;
  bits<64> Inst = {imm, 0b1011, opcode, 0b0000000, simm16};
  let Size = 8;
}

// Waits until one counter has fallen to a register plus a constant.
class WaitFor<int opcode> : SOPK<FromGfx10<opcode>, (outs), (ins SReg_32:$src0, Bits16:$simm16)>;

let hasSideEffects = true in {
  def S_GETREG_B32 : SOPK<Op<0x12, 0x11>, (outs SReg_32:$sdst), (ins StateField:$simm16)>;
  def S_SETREG_B32 : SOPK<Op<0x13, 0x12>, (outs), (ins StateField:$simm16, SReg_32:$src0)>;

  defvar setConstant = Op<0x15, 0x14>;
  def S_SETREG_IMM32_B32 : ScalarInstruction<setConstant, (outs), (ins StateField:$simm16, StateValue:$imm)> {
    let EncodingInfos = EncodingByHwMode<AllGenerations, !foreach(opcode, setConstant.In, SetStateEncoding<opcode>)>;
  }

  def S_SETVSKIP : SOPC<UntilGfx9<0x10>> { let Defs = []; let isCompare = false; }

  let Uses = [M0], Defs = [M0] in {
    def S_SET_GPR_IDX_ON   : SOPC<FromGfx8<0x11, none>, SSrc_b32, IndexedOperands> { let isCompare = false; }
    def S_SET_GPR_IDX_IDX  : SOP1Shape<FromGfx8<0x32, none>, (outs), (ins SSrc_b32:$src0)>;
    def S_SET_GPR_IDX_MODE : SOPPWith<FromGfx8<0x1d, none>, IndexedOperands>;
  }
  def S_SET_GPR_IDX_OFF : SOPP<FromGfx8<0x1c, none>>;

  def S_WAITCNT_VMCNT      : WaitFor<0x18>;
  def S_WAITCNT_EXPCNT     : WaitFor<0x19>;
  def S_WAITCNT_LGKMCNT    : WaitFor<0x1a>;
  def S_WAITCNT_VSCNT_SGPR : WaitFor<0x17> { let Mnemonic = "s_waitcnt_vscnt"; }
  def S_WAITCNT_VSCNT      : SOPK<FromGfx10<0x17>, (outs), (ins Hex16:$simm16), NULL.Encoding> {
    let Operands = " null, $simm16";
  }
}
