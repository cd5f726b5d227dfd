// Scalar memory: one address for the whole wave. Each generation has a layout of its own.

// Counted in the generation's ScalarOffsetUnit. It is an operand if it stands alone, and a modifier after a register.
let SignBit = 20 in {
  def ScalarOffset      : Immediate<i32, "hex">;
  def ScalarExtraOffset : Modifier<i32, "hex", "offset"> { let Required = true; }
}

def ScalarResult32 : ScalarBut<SReg_32, [M0, EXEC_LO, EXEC_HI]>;
def ScalarResult64 : ScalarBut<SReg_64, [EXEC]>;

// What is added to the base: an immediate, a register, or from gfx9 on both.
class ScalarAddressing<dag operands, string text> {
  dag Operands = operands;
  string Text = text;
  bit HasImmediate = Contains<Listed<operands>.Names, "offset">.Yes;
  bit HasRegister = Contains<Listed<operands>.Names, "soffset">.Yes;
}

def IMM      : ScalarAddressing<(ins ScalarOffset:$offset), "$offset">;
def SGPR     : ScalarAddressing<(ins SReg_32:$soffset), "$soffset">;
def SGPR_IMM : ScalarAddressing<(ins SReg_32:$soffset, ScalarExtraOffset:$offset), "$soffset$offset">;

//===--- Encodings ---===//

class ScalarLoadFields : InstructionEncoding {
  bits<7> sdst;
  bits<7> sbase;  // Always even, so its lowest bit is not stored.
  bits<7> soffset;
  bits<21> offset;
  bit glc;
  bit dlc;
}

class ScalarLoadGfx6<bits<5> opcode, ScalarAddressing addressing> : ScalarLoadFields {
  bits<32> Inst;
  let Inst{7...0}  = !if(addressing.HasImmediate, offset{7...0}, {0, soffset});
  let Inst{31...8} = {0b11000, opcode, sdst, sbase{6...1}, addressing.HasImmediate};
  let Size = 4;
}

// A register that stands alone goes where the immediate would.
class ScalarLoadGfx8<bits<8> opcode, ScalarAddressing addressing, bit signed> : ScalarLoadFields {
  defvar both = !and(addressing.HasImmediate, addressing.HasRegister);

  bits<64> Inst = 0;
  let Inst{12...0}  = {sdst, sbase{6...1}};
  let Inst{14}      = both;
  let Inst{31...16} = {0b110000, opcode, addressing.HasImmediate, glc};
  let Inst{51...32} = !if(addressing.HasImmediate, offset{19...0}, {0b0000000000000, soffset});
  let Inst{52}      = !if(!and(addressing.HasImmediate, signed), offset{20}, 0);
  let Inst{63...57} = !if(both, soffset, 0);
  let Size = 8;
}

// Both are always there: no register is `null`, and no immediate is 0.
class ScalarLoadGfx10<bits<8> opcode, ScalarAddressing addressing, bit signed> : ScalarLoadFields {
  bits<64> Inst = 0;
  let Inst{12...0}  = {sdst, sbase{6...1}};
  let Inst{14}      = dlc;
  let Inst{31...16} = {0b111101, opcode, 0, glc};
  let Inst{51...32} = !if(addressing.HasImmediate, offset{19...0}, 0);
  let Inst{52}      = !if(!and(addressing.HasImmediate, signed), offset{20}, 0);
  let Inst{63...57} = !if(addressing.HasRegister, soffset, NULL.Encoding);
  let Size = 8;
}

//===--- The instructions ---===//

class ScalarData<int dwords> {
  DAGOperand Type = !cond(!eq(dwords, 1): ScalarResult32, !eq(dwords, 2): ScalarResult64, true: SReg<dwords>.Class);
}

// A store's or an atomic's data is in `sdst` too. An atomic with glc returns the old value there.
// An offset into a buffer cannot be negative.
class ScalarAccess<Op op, int dwords, RegisterClass base, ScalarAddressing addressing, bit loads, bit stores>
    : GcnInstruction<SMEM, op> {
  defvar data = ScalarData<dwords>.Type;
  defvar address = !eq(base, SReg_64);

  let OutOperandList = !cond(!not(loads): (outs), stores: (outs data:$result), true: (outs data:$sdst));
  let Constraints = !if(!and(loads, stores), "$result = $sdst", "");
  let InOperandList = !con(!if(stores, (ins data:$sdst), (ins)), (ins base:$sbase), addressing.Operands,
                           (ins GLC:$glc, DLC:$dlc));
  let Operands = " $sdst, $sbase, " # addressing.Text # "$glc$dlc";
  let mayLoad = loads;
  let mayStore = stores;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    !cond(gen.ShortScalarMemory: ScalarLoadGfx6<op.In[gen.Index], addressing>,
          gen.Rearranged: ScalarLoadGfx8<op.In[gen.Index], addressing, !and(address, gen.SignedScalarOffset)>,
          true: ScalarLoadGfx10<op.In[gen.Index], addressing, address>))>;
}

// NAME_IMM, NAME_SGPR and NAME_SGPR_IMM.
multiclass ScalarAddressed<Op op, int dwords, RegisterClass base, bit loads, bit stores> {
  let Mnemonic = !tolower(NAME) in {
    def _IMM      : ScalarAccess<op, dwords, base, IMM, loads, stores>;
    def _SGPR     : ScalarAccess<op, dwords, base, SGPR, loads, stores>;
    def _SGPR_IMM : ScalarAccess<Within<op, [Gfx9, Gfx10]>, dwords, base, SGPR_IMM, loads, stores>;
  }
}

// Widths from one dword up, with consecutive opcodes: NAME, NAMEX2, NAMEX4 and so on.
multiclass ScalarTransfers<Op first, int count, RegisterClass base, bit stores> {
  foreach step = !range(count) in
    defm NAME#!if(step, "X" # !shl(1, step), "") : ScalarAddressed<Plus<first, step>, !shl(1, step), base,
                                                                   !not(stores), stores>;
}

defm S_LOAD_DWORD        : ScalarTransfers<Op<0x00>, 5, SReg_64, stores = false>;   // From an address.
defm S_BUFFER_LOAD_DWORD : ScalarTransfers<Op<0x08>, 5, SReg_128, stores = false>;  // From a buffer resource.

let Needs = [HasScalarStores] in {
  defm S_STORE_DWORD         : ScalarTransfers<FromGfx8<0x10>, 3, SReg_64, stores = true>;
  defm S_BUFFER_STORE_DWORD  : ScalarTransfers<FromGfx8<0x18>, 3, SReg_128, stores = true>;
  defm S_SCRATCH_LOAD_DWORD  : ScalarTransfers<FromGfx9<0x05>, 3, SReg_64, stores = false>;
  defm S_SCRATCH_STORE_DWORD : ScalarTransfers<FromGfx9<0x15>, 3, SReg_64, stores = true>;

  // They have the opcodes that gfx9 gives the vector ones.
  foreach atomic = IntegerAtomics in {
    defvar op = FromGfx9<atomic.Opcode.In[Gfx9.Index]>;
    defm S_BUFFER_#atomic.Suffix : ScalarAddressed<op, atomic.Dwords, SReg_128, true, true>;
    defm S_#atomic.Suffix        : ScalarAddressed<Plus<op, 0x40>, atomic.Dwords, SReg_64, true, true>;
  }
}

//===--- Without an address: caches and clocks ---===//

class UnaddressedShort<bits<5> opcode, bit hasResult> : InstructionEncoding {
  bits<7> sdst;
  bits<32> Inst = 0;
  let Inst{21...15} = !if(hasResult, sdst, 0);
  let Inst{31...22} = {0b11000, opcode};
  let Size = 4;
}

class UnaddressedLong<bit rearranged, bits<8> opcode, bit hasResult> : InstructionEncoding {
  bits<7> sdst;
  bits<64> Inst = 0;
  let Inst{12...6}  = !if(hasResult, sdst, 0);
  let Inst{25...18} = opcode;
  let Inst{31...26} = !if(rearranged, 0b110000, 0b111101);
  let Size = 8;
}

class Unaddressed<Op op, dag result = (outs)> : GcnInstruction<SMEM, op> {
  let OutOperandList = result;
  let Operands = Listed<result>.WithCommas;
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    !if(gen.ShortScalarMemory, UnaddressedShort<op.In[gen.Index], !not(!empty(result))>,
                               UnaddressedLong<gen.Rearranged, op.In[gen.Index], !not(!empty(result))>))>;
}

def S_GL1_INV        : Unaddressed<FromGfx10<0x1f>>;
def S_DCACHE_INV     : Unaddressed<Op<0x1f, 0x20, gfx10 = 0x20>>;
def S_DCACHE_WB      : Unaddressed<FromGfx8<0x21>> { let Needs = [HasScalarStores]; }
def S_DCACHE_INV_VOL : Unaddressed<FromGfx8<0x22, none>>;
def S_DCACHE_WB_VOL  : Unaddressed<FromGfx8<0x23, none>>;
def S_MEMTIME        : Unaddressed<Op<0x1e, 0x24, gfx10 = 0x24>, (outs ScalarResult64:$sdst)>;
def S_MEMREALTIME    : Unaddressed<FromGfx8<0x25>, (outs ScalarResult64:$sdst)>;

let Needs = [BeforeGfx103] in
def S_GET_WAVEID_IN_WORKGROUP : Unaddressed<FromGfx10<0x2a>, (outs ScalarResult32:$sdst)>;
