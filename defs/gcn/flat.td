// Memory at a 64-bit address. FLAT reaches any address space, and GLOBAL only global memory.

// Their numbers mean that there is no scalar base.
def ScalarBase : ScalarBut<SReg_64, [EXEC, NULL]>;

// The address is in two vector registers, or for GLOBAL it may be a scalar base plus one vector register.
class FlatAddressing<bit global, bit scalarBase = false> {
  bit Global = global;
  bit HasScalarBase = scalarBase;
  string Suffix = !if(scalarBase, "_SADDR", "");
  dag Vector = !if(scalarBase, (ins VReg_32:$vaddr), (ins VReg_64:$vaddr));
  dag Scalar = !if(scalarBase, (ins ScalarBase:$saddr), (ins));
}

class FlatEncoding<Generation gen, bits<7> opcode, FlatAddressing addressing, bit result, bit data, bit atomic,
                   bit lds> : InstructionEncoding {
  bits<13> offset;
  bit glc;
  bit slc;
  bit dlc;
  bits<8> vaddr;
  bits<8> vdata;
  bits<7> saddr;
  bits<8> vdst;

  defvar global = addressing.Global;

  // gfx8 has no offset, and gfx10 gave one of its bits to dlc. Only GLOBAL has a sign bit.
  bits<64> Inst = 0;
  let Inst{10...0}  = !if(gen.FlatOffset, offset{10...0}, 0);
  let Inst{11}      = !if(!or(global, !and(gen.FlatOffset, !not(gen.DLC))), offset{11}, 0);
  let Inst{12}      = !if(gen.DLC, dlc, !if(global, offset{12}, 0));
  let Inst{13}      = lds;
  let Inst{15}      = global;
  let Inst{16}      = !if(atomic, result, glc);
  let Inst{17}      = slc;
  let Inst{24...18} = opcode;
  let Inst{31...26} = 0b110111;
  let Inst{39...32} = vaddr;
  let Inst{47...40} = !if(data, vdata, 0);
  let Inst{54...48} = !if(addressing.HasScalarBase, saddr,
                          !cond(gen.NullRegister: NULL.Encoding, global: 0x7f, true: 0));
  let Inst{63...56} = !if(result, vdst, 0);
  let Size = 8;
}

// An access's opcodes, without the generations that lack the family.
class FlatOp<Access access, bit global>
    : Op<none, !if(global, none, access.Opcode.In[Gfx8.Index]), access.Opcode.In[Gfx9.Index],
         access.Opcode.In[Gfx10.Index]>;

// `result` and `data` are operand lists with one operand or none. With neither, it loads to local memory.
class FlatInstruction<Access access, FlatAddressing addressing, dag result, dag data, bit atomic = false>
    : GcnInstruction<FLAT, FlatOp<access, addressing.Global>> {
  defvar op = FlatOp<access, addressing.Global>;
  defvar returns = !not(!empty(result));
  defvar lds = !and(!not(returns), !empty(data));
  defvar offset = !if(addressing.Global, (ins SignedOffset:$offset), (ins Offset:$offset));
  defvar registers = !con(addressing.Vector, data, addressing.Scalar);

  let Mnemonic = !if(addressing.Global, "global_", "flat_") # !tolower(access.Suffix);
  let OutOperandList = result;
  let InOperandList = !con(registers, offset, !if(atomic, (ins SLC:$slc, DLC:$dlc), CachePolicy));
  let Operands = Listed<!con(!setdagop(result, ins), registers)>.WithCommas
               # !if(!and(addressing.Global, !not(addressing.HasScalarBase)), ", off", "")
               # "$offset" # !cond(!not(atomic): "$glc", returns: " glc", true: "") # "$slc$dlc"
               # !if(lds, " lds", "");
  let Uses = !if(lds, [EXEC, M0], [EXEC]);
  let mayLoad = !or(returns, atomic, lds);
  let mayStore = !or(lds, !not(!empty(data)));
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    FlatEncoding<gen, op.In[gen.Index], addressing, returns, !not(!empty(data)), atomic, lds>)>;
}

multiclass FlatFamily<FlatAddressing addressing> {
  defvar suffix = addressing.Suffix;

  foreach load = Loads in
    def _#load.Suffix#suffix : FlatInstruction<load, addressing, (outs VReg<load.Dwords>.Class:$vdst), (ins)>;

  foreach store = Stores in
    def _#store.Suffix#suffix : FlatInstruction<store, addressing, (outs), (ins VReg<store.Dwords>.Class:$vdata)>;

  foreach atomic = AllAtomics in {
    defvar data = (ins VReg<atomic.Dwords>.Class:$vdata);
    defvar result = (outs VReg<atomic.ResultDwords>.Class:$vdst);
    def _#atomic.Suffix#suffix      : FlatInstruction<atomic, addressing, (outs), data, true>;
    def _#atomic.Suffix#suffix#_RTN : FlatInstruction<atomic, addressing, result, data, true>;
  }

  if addressing.Global then {
    foreach load = LoadsToLocal in
      def _#load.Suffix#_LDS#suffix : FlatInstruction<load, addressing, (outs), (ins)>;

    let Needs = [IsGfx103] in
    def _ATOMIC_CSUB#suffix#_RTN : FlatInstruction<ATOMIC_CSUB, addressing, (outs VReg_32:$vdst), (ins VReg_32:$vdata),
                                                   true>;
  }
}

defm FLAT   : FlatFamily<FlatAddressing<global = false>>;
defm GLOBAL : FlatFamily<FlatAddressing<global = true>>;
defm GLOBAL : FlatFamily<FlatAddressing<global = true, scalarBase = true>>;
