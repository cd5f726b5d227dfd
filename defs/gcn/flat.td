// Memory at a 64-bit address in vector registers. FLAT reaches any address space, and GLOBAL only global memory.

class FlatEncoding<Generation gen, bits<7> opcode, bit global, bit result, bit data, bit atomic>
    : InstructionEncoding {
  bits<13> offset;
  bit glc;
  bit slc;
  bit dlc;
  bits<8> vaddr;
  bits<8> vdata;
  bits<8> vdst;

  defvar rdna = !eq(gen, Gfx10);

  // gfx8 has no offset, and gfx10 gave one of its bits to dlc. Only GLOBAL has a sign bit.
  bits<64> Inst = 0;
  let Inst{10...0}  = !if(!eq(gen, Gfx8), 0, offset{10...0});
  let Inst{11}      = !if(!or(global, !eq(gen, Gfx9)), offset{11}, 0);
  let Inst{12}      = !if(rdna, !if(atomic, 0, dlc), !if(global, offset{12}, 0));
  let Inst{15}      = global;
  let Inst{16}      = !if(atomic, result, glc);
  let Inst{17}      = slc;
  let Inst{24...18} = opcode;
  let Inst{31...26} = 0b110111;
  let Inst{39...32} = vaddr;
  let Inst{47...40} = !if(data, vdata, 0);
  // No scalar base address.
  let Inst{54...48} = !cond(rdna: NULL.Encoding, global: 0x7f, true: 0);
  let Inst{63...56} = !if(result, vdst, 0);
  let Size = 8;
}

// `result` and `data` are operand lists with one operand or none.
class FlatInstruction<Op op, bit global, dag result, dag data, bit atomic = false> : GcnInstruction<FLAT, op> {
  defvar returns = !not(!empty(result));
  defvar offset = !if(global, (ins SignedOffset:$offset), (ins Offset:$offset));
  defvar registers = !con((ins VReg_64:$vaddr), data);

  let OutOperandList = result;
  let InOperandList = !con(registers, offset, !if(atomic, (ins SLC:$slc), CachePolicy));
  let Operands = Listed<!con(!setdagop(result, ins), registers)>.WithCommas # !if(global, ", off", "") # "$offset"
               # !cond(!not(atomic): "$glc$slc$dlc", returns: " glc$slc", true: "$slc");
  let Uses = [EXEC];
  let mayLoad = !or(returns, atomic);
  let mayStore = !not(!empty(data));
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    FlatEncoding<gen, op.In[gen.Index], global, returns, !not(!empty(data)), atomic>)>;
}

// An access's opcodes, without the generations that lack the family.
class FlatOp<Access access, bit global>
    : Op<none, !if(global, none, access.Opcode.In[Gfx8.Index]), access.Opcode.In[Gfx9.Index],
         access.Opcode.In[Gfx10.Index]>;

multiclass FlatFamily<bit global> {
  foreach load = Loads in
    def _#load.Suffix : FlatInstruction<FlatOp<load, global>, global, (outs VReg<load.Dwords>.Class:$vdst), (ins)>;

  foreach store = Stores in
    def _#store.Suffix : FlatInstruction<FlatOp<store, global>, global, (outs), (ins VReg<store.Dwords>.Class:$vdata)>;

  foreach atomic = Atomics in {
    defvar data = (ins VReg<atomic.Dwords>.Class:$vdata);
    let Mnemonic = !tolower(NAME # "_" # atomic.Suffix) in {
      def _#atomic.Suffix      : FlatInstruction<FlatOp<atomic, global>, global, (outs), data, true>;
      def _#atomic.Suffix#_RTN : FlatInstruction<FlatOp<atomic, global>, global, (outs VReg_32:$vdst), data, true>;
    }
  }
}

defm FLAT   : FlatFamily<false>;
defm GLOBAL : FlatFamily<true>;
