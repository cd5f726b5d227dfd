// Memory at an address. FLAT reaches any address space, GLOBAL only global memory, and SCRATCH only a lane's own.

// Their numbers mean that there is no scalar base.
def ScalarBase  : ScalarBut<SReg_64, [EXEC, NULL]>;
def ScratchBase : ScalarBut<SReg_32, [EXEC_HI, NULL]>;

defvar AnySegment = 0;
defvar ScratchSegment = 1;
defvar GlobalSegment = 2;
defvar SegmentPrefixes = ["flat_", "scratch_", "global_"];

// The address is the sum of a vector part and a scalar one. Outside FLAT, a part that is missing is written `off`.
class FlatAddressing<int segment, string suffix, dag vector, dag scalar = (ins)> {
  bits<2> Segment = segment;
  bit Segmented = !ne(segment, AnySegment);
  string Prefix = SegmentPrefixes[segment];
  string Suffix = suffix;
  dag Vector = vector;
  dag Scalar = scalar;
  bit HasVector = !not(!empty(vector));
  bit HasScalarBase = !not(!empty(scalar));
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

  defvar segmented = addressing.Segmented;
  defvar noBase = !cond(!and(gen.NullRegister, addressing.HasVector): NULL.Encoding, segmented: 0x7f, true: 0);

  // gfx8 has no offset, and gfx10 gave one of its bits to dlc. FLAT has no sign bit.
  bits<64> Inst = 0;
  let Inst{10...0}  = !if(gen.FlatOffset, offset{10...0}, 0);
  let Inst{11}      = !if(!or(segmented, !and(gen.FlatOffset, !not(gen.DLC))), offset{11}, 0);
  let Inst{12}      = !if(gen.DLC, dlc, !if(segmented, offset{12}, 0));
  let Inst{13}      = lds;
  let Inst{15...14} = addressing.Segment;
  let Inst{16}      = !if(atomic, result, glc);
  let Inst{17}      = slc;
  let Inst{24...18} = opcode;
  let Inst{31...26} = 0b110111;
  let Inst{39...32} = !if(addressing.HasVector, vaddr, 0);
  let Inst{47...40} = !if(data, vdata, 0);
  let Inst{54...48} = !if(addressing.HasScalarBase, saddr, noBase);
  let Inst{63...56} = !if(result, vdst, 0);
  let Size = 8;
}

// An access's opcodes, without the generations that lack the family.
class FlatOp<Access access, bit segmented>
    : Op<none, !if(segmented, none, access.Opcode.In[Gfx8.Index]), access.Opcode.In[Gfx9.Index],
         access.Opcode.In[Gfx10.Index]>;

// `result` and `data` are operand lists with one operand or none. With neither, it loads to local memory.
class FlatInstruction<Access access, FlatAddressing addressing, dag result, dag data, bit atomic = false>
    : GcnInstruction<FLAT, FlatOp<access, addressing.Segmented>> {
  defvar op = FlatOp<access, addressing.Segmented>;
  defvar returns = !not(!empty(result));
  defvar lds = !and(!not(returns), !empty(data));
  defvar offset = !if(addressing.Segmented, (ins SignedOffset:$offset), (ins Offset:$offset));
  defvar registers = !con(addressing.Vector, data, addressing.Scalar);

  let Mnemonic = addressing.Prefix # !tolower(access.Suffix);
  let OutOperandList = result;
  let InOperandList = !con(registers, offset, !if(atomic, (ins SLC:$slc, DLC:$dlc), CachePolicy));
  let Operands = !if(returns, " $vdst, ", " ") # !if(addressing.HasVector, "$vaddr", "off")
               # !if(!empty(data), "", ", $vdata")
               # !cond(addressing.HasScalarBase: ", $saddr", addressing.Segmented: ", off", true: "")
               # "$offset" # !cond(!not(atomic): "$glc", returns: " glc", true: "") # "$slc$dlc"
               # !if(lds, " lds", "");
  let Uses = !if(lds, [EXEC, M0], [EXEC]);
  let mayLoad = !or(returns, atomic, lds);
  let mayStore = !or(lds, !not(!empty(data)));
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    FlatEncoding<gen, op.In[gen.Index], addressing, returns, !not(!empty(data)), atomic, lds>)>;
}

multiclass FlatTransfers<FlatAddressing addressing> {
  defvar suffix = addressing.Suffix;

  foreach load = Loads in
    def _#load.Suffix#suffix : FlatInstruction<load, addressing, (outs VReg<load.Dwords>.Class:$vdst), (ins)>;

  foreach store = Stores in
    def _#store.Suffix#suffix : FlatInstruction<store, addressing, (outs), (ins VReg<store.Dwords>.Class:$vdata)>;
}

multiclass FlatFamily<FlatAddressing addressing> : FlatTransfers<addressing> {
  defvar suffix = addressing.Suffix;

  foreach atomic = AllAtomics in {
    defvar data = (ins VReg<atomic.Dwords>.Class:$vdata);
    defvar result = (outs VReg<atomic.ResultDwords>.Class:$vdst);
    def _#atomic.Suffix#suffix      : FlatInstruction<atomic, addressing, (outs), data, true>;
    def _#atomic.Suffix#suffix#_RTN : FlatInstruction<atomic, addressing, result, data, true>;
  }

  if addressing.Segmented then {
    foreach load = LoadsToLocal in
      def _#load.Suffix#_LDS#suffix : FlatInstruction<load, addressing, (outs), (ins)>;

    let Needs = [IsGfx103] in
    def _ATOMIC_CSUB#suffix#_RTN : FlatInstruction<ATOMIC_CSUB, addressing, (outs VReg_32:$vdst), (ins VReg_32:$vdata),
                                                   true>;
  }
}

defm FLAT   : FlatFamily<FlatAddressing<AnySegment, "", (ins VReg_64:$vaddr)>>;
defm GLOBAL : FlatFamily<FlatAddressing<GlobalSegment, "", (ins VReg_64:$vaddr)>>;
defm GLOBAL : FlatFamily<FlatAddressing<GlobalSegment, "_SADDR", (ins VReg_32:$vaddr), (ins ScalarBase:$saddr)>>;

defm SCRATCH : FlatTransfers<FlatAddressing<ScratchSegment, "", (ins VReg_32:$vaddr)>>;
defm SCRATCH : FlatTransfers<FlatAddressing<ScratchSegment, "_SADDR", (ins), (ins ScratchBase:$saddr)>>;
let Needs = [IsGfx103] in
defm SCRATCH : FlatTransfers<FlatAddressing<ScratchSegment, "_OFFSET", (ins)>>;
