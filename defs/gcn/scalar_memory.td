// Scalar loads: one address for the whole wave. Each generation has a layout of its own.

// Counted in the generation's ScalarOffsetUnit.
def ScalarOffset : Immediate<i32, "hex">;

class ScalarLoadFields : InstructionEncoding {
  bits<7> sdst;
  bits<7> sbase;  // Always even, so its lowest bit is not stored.
  bits<7> soffset;
  bits<20> offset;
  bit glc;
  bit dlc;
}

class SMRDEncoding<bits<5> opcode, bit immediate> : ScalarLoadFields {
  bits<32> Inst;
  let Inst{7...0}  = !if(immediate, offset{7...0}, {0, soffset});
  let Inst{31...8} = {0b11000, opcode, sdst, sbase{6...1}, immediate};
  let Size = 4;
}

class SMEMEncoding<Generation gen, bits<8> opcode, bit immediate> : ScalarLoadFields {
  defvar rdna = !eq(gen, Gfx10);

  bits<64> Inst = 0;
  let Inst{12...0}  = {sdst, sbase{6...1}};
  let Inst{14}      = !if(rdna, dlc, 0);
  let Inst{16}      = glc;
  let Inst{17}      = !if(rdna, 0, immediate);
  let Inst{25...18} = opcode;
  let Inst{31...26} = !if(rdna, 0b111101, 0b110000);
  let Inst{38...32} = !cond(immediate: offset{6...0}, rdna: 0b0000000, true: soffset);
  let Inst{51...39} = !if(immediate, offset{19...7}, 0);
  let Inst{63...57} = !cond(!not(rdna): 0b0000000, immediate: NULL.HWEncoding{6...0}, true: soffset);
  let Size = 8;
}

class ScalarLoad<int opcode, int dwords, RegisterClass base, bit immediate> : GcnInstruction<SMEM, Op<opcode>> {
  let OutOperandList = (outs SReg<dwords>.Class:$sdst);
  let InOperandList = !con((ins base:$sbase), !if(immediate, (ins ScalarOffset:$offset), (ins SReg_32:$soffset)),
                           (ins GLC:$glc, DLC:$dlc));
  let Operands = " $sdst, $sbase, " # !if(immediate, "$offset", "$soffset") # "$glc$dlc";
  let mayLoad = true;
  let EncodingInfos = EncodingByHwMode<AllGenerations,
    [SMRDEncoding<opcode, immediate>, SMEMEncoding<Gfx8, opcode, immediate>,
     SMEMEncoding<Gfx9, opcode, immediate>, SMEMEncoding<Gfx10, opcode, immediate>]>;
}

// Five widths with consecutive opcodes, each with an immediate or a register offset:
// NAME_IMM, NAME_SGPR, NAMEX2_IMM, ... NAMEX16_SGPR.
multiclass ScalarLoads<int firstOpcode, RegisterClass base> {
  foreach step = 0...4 in {
    defvar dwords = !shl(1, step);
    defvar name = NAME # !if(step, "X" # dwords, "");
    let Mnemonic = !tolower(name) in {
      def name#_IMM  : ScalarLoad<!add(firstOpcode, step), dwords, base, true>;
      def name#_SGPR : ScalarLoad<!add(firstOpcode, step), dwords, base, false>;
    }
  }
}

defm S_LOAD_DWORD        : ScalarLoads<0x00, SReg_64>;   // From an address.
defm S_BUFFER_LOAD_DWORD : ScalarLoads<0x08, SReg_128>;  // From a buffer resource.
