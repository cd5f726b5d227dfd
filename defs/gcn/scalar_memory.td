// Scalar loads: one address for the whole wave. Each generation has a layout of its own.

// Counted in the generation's ScalarOffsetUnit. It is an operand if it stands alone, and a modifier after a register.
def ScalarOffset      : Immediate<i32, "hex">;
def ScalarExtraOffset : Modifier<i32, "hex", "offset"> { let Required = true; }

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
  bits<20> offset;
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
class ScalarLoadGfx8<bits<8> opcode, ScalarAddressing addressing> : ScalarLoadFields {
  defvar both = !and(addressing.HasImmediate, addressing.HasRegister);

  bits<64> Inst = 0;
  let Inst{12...0}  = {sdst, sbase{6...1}};
  let Inst{14}      = both;
  let Inst{31...16} = {0b110000, opcode, addressing.HasImmediate, glc};
  let Inst{51...32} = !if(addressing.HasImmediate, offset, {0b0000000000000, soffset});
  let Inst{63...57} = !if(both, soffset, 0);
  let Size = 8;
}

// Both are always there: no register is `null`, and no immediate is 0.
class ScalarLoadGfx10<bits<8> opcode, ScalarAddressing addressing> : ScalarLoadFields {
  bits<64> Inst = 0;
  let Inst{12...0}  = {sdst, sbase{6...1}};
  let Inst{14}      = dlc;
  let Inst{31...16} = {0b111101, opcode, 0, glc};
  let Inst{51...32} = !if(addressing.HasImmediate, offset, 0);
  let Inst{63...57} = !if(addressing.HasRegister, soffset, NULL.Encoding);
  let Size = 8;
}

//===--- The instructions ---===//

class ScalarLoad<Op op, int dwords, RegisterClass base, ScalarAddressing addressing> : GcnInstruction<SMEM, op> {
  let OutOperandList = !cond(!eq(dwords, 1): (outs ScalarResult32:$sdst),
                             !eq(dwords, 2): (outs ScalarResult64:$sdst),
                             true: (outs SReg<dwords>.Class:$sdst));
  let InOperandList = !con((ins base:$sbase), addressing.Operands, (ins GLC:$glc, DLC:$dlc));
  let Operands = " $sdst, $sbase, " # addressing.Text # "$glc$dlc";
  let mayLoad = true;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    !cond(!eq(gen, Gfx6): ScalarLoadGfx6<op.In[gen.Index], addressing>,
          gen.Rearranged: ScalarLoadGfx8<op.In[gen.Index], addressing>,
          true: ScalarLoadGfx10<op.In[gen.Index], addressing>))>;
}

// Five widths with consecutive opcodes, each with every addressing: NAME_IMM, NAME_SGPR, ... NAMEX16_SGPR_IMM.
multiclass ScalarLoads<int firstOpcode, RegisterClass base> {
  foreach step = 0...4 in {
    defvar opcode = !add(firstOpcode, step);
    defvar dwords = !shl(1, step);
    defvar name = NAME # !if(step, "X" # dwords, "");
    let Mnemonic = !tolower(name) in {
      def name#_IMM      : ScalarLoad<Op<opcode>, dwords, base, IMM>;
      def name#_SGPR     : ScalarLoad<Op<opcode>, dwords, base, SGPR>;
      def name#_SGPR_IMM : ScalarLoad<FromGfx9<opcode>, dwords, base, SGPR_IMM>;
    }
  }
}

defm S_LOAD_DWORD        : ScalarLoads<0x00, SReg_64>;   // From an address.
defm S_BUFFER_LOAD_DWORD : ScalarLoads<0x08, SReg_128>;  // From a buffer resource.
