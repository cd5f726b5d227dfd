// Local memory, the "data share" (DS). With `gds` the same instructions reach the global data share.

def GDS : Flag;
// An instruction that touches two places has two offsets, counted in elements.
def Offset0 : Modifier<i32, "decimal", "offset0">;
def Offset1 : Modifier<i32, "decimal", "offset1">;

// The optional operands that an instruction can end with.
defvar OneOffset  = (ins Offset:$offset, GDS:$gds);
defvar TwoOffsets = (ins Offset0:$offset0, Offset1:$offset1, GDS:$gds);
defvar OffsetOnly = (ins Offset:$offset);

//===--- The encoding ---===//

// `operands` are the names of the instruction's operands. A field without one is 0.
class DSEncoding<Generation gen, bits<8> opcode, list<string> operands, bit alwaysGDS> : InstructionEncoding {
  bits<16> offset;
  bits<8> offset0;
  bits<8> offset1;
  bit gds;
  bits<8> addr;
  bits<8> data0;
  bits<8> data1;
  bits<8> vdst;

  defvar global = !if(Contains<operands, "gds">.Yes, gds, alwaysGDS);

  bits<64> Inst;
  let Inst{15...0}  = !if(Contains<operands, "offset">.Yes, offset,
                          !if(Contains<operands, "offset0">.Yes, {offset1, offset0}, 0));
  let Inst{25...16} = !if(gen.Rearranged, {0, opcode, global}, {opcode, global, 0});
  let Inst{31...26} = 0b110110;
  let Inst{39...32} = !if(Contains<operands, "addr">.Yes, addr, 0);
  let Inst{47...40} = !if(Contains<operands, "data0">.Yes, data0, 0);
  let Inst{55...48} = !if(Contains<operands, "data1">.Yes, data1, 0);
  let Inst{63...56} = !if(Contains<operands, "vdst">.Yes, vdst, 0);
  let Size = 8;
}

//===--- Shapes ---===//

// `result` and `data` are widths in dwords. A result of 0 is none.
class DSInstruction<Op op, int result, list<int> data, dag modifiers = OneOffset, bit address = true,
                    bit alwaysGDS = false> : GcnInstruction<DS, op> {
  defvar results = !if(result, (ins VReg<!if(result, result, 1)>.Class:$vdst), (ins));
  defvar sources = !con(!if(address, (ins VReg_32:$addr), (ins)),
                        !dag(ins, !foreach(dwords, data, VReg<dwords>.Class),
                                  !foreach(index, !range(data), "data" # index)));
  defvar names = Listed<!con(results, sources, modifiers)>.Names;

  let OutOperandList = !setdagop(results, outs);
  let InOperandList = !con(sources, modifiers);
  let Operands = Listed<!con(results, sources)>.WithCommas # Listed<modifiers>.AsModifiers # !if(alwaysGDS, " gds", "");
  let Uses = [EXEC];
  let mayLoad = true;
  let mayStore = true;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, DSEncoding<gen, op.In[gen.Index], names, alwaysGDS>)>;
}

let mayStore = false in {
  class DSRead<Op op, int dwords = 1> : DSInstruction<op, dwords, []>;
  class DSRead2<Op op, int dwords> : DSInstruction<op, !mul(dwords, 2), [], TwoOffsets>;
}

let mayLoad = false in {
  class DSWrite<Op op, int dwords = 1> : DSInstruction<op, 0, [dwords]>;
  class DSWrite2<Op op, int dwords> : DSInstruction<op, 0, [dwords, dwords], TwoOffsets>;
}

// An atomic has up to six forms, at fixed distances from its opcode. `defm DS_ADD : DSAtomic<0x00, "U">` makes
//
//                                 32 bits                   64 bits
//   no result                     DS_ADD_U32       0x00     DS_ADD_U64       0x40
//   returns the old value         DS_ADD_RTN_U32   0x20     DS_ADD_RTN_U64   0x60
//   second operand in memory      DS_ADD_SRC2_U32  0x80     DS_ADD_SRC2_U64  0xc0
multiclass DSAtomic<int opcode, string kind, int sources = 1> {
  foreach dwords = [1, 2] in {
    defvar type = kind # !mul(dwords, 32);
    defvar base = !add(opcode, !if(!eq(dwords, 2), 0x40, 0));

    def _#type     : DSInstruction<Op<base>, 0, !listsplat(dwords, sources)>;
    def _RTN_#type : DSInstruction<Op<!add(base, 0x20)>, dwords, !listsplat(dwords, sources)>;
    if !eq(sources, 1) then
      def _SRC2_#type : DSInstruction<Op<!add(base, 0x80)>, 0, []> { let Needs = [HasDSSrc2]; }
  }
}

//===--- Reads and writes ---===//

def DS_READ_I8   : DSRead<Op<0x39>>;
def DS_READ_U8   : DSRead<Op<0x3a>>;
def DS_READ_I16  : DSRead<Op<0x3b>>;
def DS_READ_U16  : DSRead<Op<0x3c>>;
def DS_READ_B32  : DSRead<Op<0x36>>;
def DS_READ_B64  : DSRead<Op<0x76>, 2>;
def DS_READ_B96  : DSRead<FromGfx8<0xfe>, 3>;
def DS_READ_B128 : DSRead<FromGfx8<0xff>, 4>;

def DS_WRITE_B8   : DSWrite<Op<0x1e>>;
def DS_WRITE_B16  : DSWrite<Op<0x1f>>;
def DS_WRITE_B32  : DSWrite<Op<0x0d>>;
def DS_WRITE_B64  : DSWrite<Op<0x4d>, 2>;
def DS_WRITE_B96  : DSWrite<FromGfx8<0xde>, 3>;
def DS_WRITE_B128 : DSWrite<FromGfx8<0xdf>, 4>;

// Two elements at once. ST64 multiplies the offsets by 64.
def DS_READ2_B32      : DSRead2<Op<0x37>, 1>;
def DS_READ2ST64_B32  : DSRead2<Op<0x38>, 1>;
def DS_READ2_B64      : DSRead2<Op<0x77>, 2>;
def DS_READ2ST64_B64  : DSRead2<Op<0x78>, 2>;
def DS_WRITE2_B32     : DSWrite2<Op<0x0e>, 1>;
def DS_WRITE2ST64_B32 : DSWrite2<Op<0x0f>, 1>;
def DS_WRITE2_B64     : DSWrite2<Op<0x4e>, 2>;
def DS_WRITE2ST64_B64 : DSWrite2<Op<0x4f>, 2>;

// One half of a register. A read leaves the other half as it was.
def DS_WRITE_B8_D16_HI  : DSWrite<FromGfx9<0x54, 0xa0>>;
def DS_WRITE_B16_D16_HI : DSWrite<FromGfx9<0x55, 0xa1>>;
def DS_READ_U8_D16      : DSRead<FromGfx9<0x56, 0xa2>>;
def DS_READ_U8_D16_HI   : DSRead<FromGfx9<0x57, 0xa3>>;
def DS_READ_I8_D16      : DSRead<FromGfx9<0x58, 0xa4>>;
def DS_READ_I8_D16_HI   : DSRead<FromGfx9<0x59, 0xa5>>;
def DS_READ_U16_D16     : DSRead<FromGfx9<0x5a, 0xa6>>;
def DS_READ_U16_D16_HI  : DSRead<FromGfx9<0x5b, 0xa7>>;

// The address comes from m0 and the lane's number.
let Uses = [EXEC, M0] in {
  def DS_WRITE_ADDTID_B32 : DSInstruction<FromGfx9<0x1d, 0xb0>, 0, [1], address = false> { let mayLoad = false; }
  def DS_READ_ADDTID_B32  : DSInstruction<FromGfx9<0xb6, 0xb1>, 1, [], address = false> { let mayStore = false; }
}

// Copies from one place in memory to another.
let Needs = [HasDSSrc2] in {
  def DS_WRITE_SRC2_B32 : DSInstruction<Op<0x8d>, 0, []>;
  def DS_WRITE_SRC2_B64 : DSInstruction<Op<0xcd>, 0, []>;
}

//===--- Atomics ---===//

defm DS_ADD   : DSAtomic<0x00, "U">;
defm DS_SUB   : DSAtomic<0x01, "U">;
defm DS_RSUB  : DSAtomic<0x02, "U">;
defm DS_INC   : DSAtomic<0x03, "U">;
defm DS_DEC   : DSAtomic<0x04, "U">;
defm DS_MIN   : DSAtomic<0x05, "I">;
defm DS_MAX   : DSAtomic<0x06, "I">;
defm DS_MIN   : DSAtomic<0x07, "U">;
defm DS_MAX   : DSAtomic<0x08, "U">;
defm DS_AND   : DSAtomic<0x09, "B">;
defm DS_OR    : DSAtomic<0x0a, "B">;
defm DS_XOR   : DSAtomic<0x0b, "B">;
defm DS_MSKOR : DSAtomic<0x0c, "B", sources = 2>;
defm DS_CMPST : DSAtomic<0x10, "B", sources = 2>;
defm DS_CMPST : DSAtomic<0x11, "F", sources = 2>;
defm DS_MIN   : DSAtomic<0x12, "F">;
defm DS_MAX   : DSAtomic<0x13, "F">;

// An exchange without a result would be a write.
def DS_WRXCHG_RTN_B32      : DSInstruction<Op<0x2d>, 1, [1]>;
def DS_WRXCHG2_RTN_B32     : DSInstruction<Op<0x2e>, 2, [1, 1], TwoOffsets>;
def DS_WRXCHG2ST64_RTN_B32 : DSInstruction<Op<0x2f>, 2, [1, 1], TwoOffsets>;
def DS_WRXCHG_RTN_B64      : DSInstruction<Op<0x6d>, 2, [2]>;
def DS_WRXCHG2_RTN_B64     : DSInstruction<Op<0x6e>, 4, [2, 2], TwoOffsets>;
def DS_WRXCHG2ST64_RTN_B64 : DSInstruction<Op<0x6f>, 4, [2, 2], TwoOffsets>;

// Later additions, which do not fill the grid.
def DS_ADD_F32            : DSInstruction<FromGfx8<0x15>, 0, [1]>;
def DS_ADD_RTN_F32        : DSInstruction<FromGfx8<0x35, 0x55>, 1, [1]>;
def DS_ADD_SRC2_F32       : DSInstruction<FromGfx8<0x95>, 0, []> { let Needs = [HasDSSrc2]; }
def DS_WRAP_RTN_B32       : DSInstruction<FromGfx8<0x34>, 1, [1, 1]>;
def DS_CONDXCHG32_RTN_B64 : DSInstruction<FromGfx8<0x7e>, 2, [2]>;

//===--- Moving data between lanes, without touching memory ---===//

let mayLoad = false, mayStore = false, isConvergent = true in {
  def DS_SWIZZLE_B32  : DSInstruction<Op<0x35, 0x3d>, 1, [], (ins Swizzle:$offset, GDS:$gds)>;
  def DS_PERMUTE_B32  : DSInstruction<FromGfx8<0x3e, 0xb2>, 1, [1], OffsetOnly>;
  def DS_BPERMUTE_B32 : DSInstruction<FromGfx8<0x3f, 0xb3>, 1, [1], OffsetOnly>;
}

//===--- Counters and synchronisation between waves ---===//

// Global wave sync. Its one value, if it has any, travels in the address field.
class GWS<Op op, bit value> : DSInstruction<op, 0, [], OffsetOnly, address = value, alwaysGDS = true>;

let Uses = [EXEC, M0], hasSideEffects = true in {
  def DS_GWS_SEMA_RELEASE_ALL : GWS<FromGfx8<0x98, 0x18>, false>;
  def DS_GWS_INIT             : GWS<Op<0x19, 0x99>, true>;
  def DS_GWS_SEMA_V           : GWS<Op<0x1a, 0x9a>, false>;
  def DS_GWS_SEMA_BR          : GWS<Op<0x1b, 0x9b>, true>;
  def DS_GWS_SEMA_P           : GWS<Op<0x1c, 0x9c>, false>;
  def DS_GWS_BARRIER          : GWS<Op<0x1d, 0x9d>, true>;

  def DS_CONSUME       : DSInstruction<Op<0x3d, 0xbd>, 1, [], address = false>;
  def DS_APPEND        : DSInstruction<Op<0x3e, 0xbe>, 1, [], address = false>;
  def DS_ORDERED_COUNT : DSInstruction<Op<0x3f, 0xbf>, 1, [], OffsetOnly, alwaysGDS = true>;
}

let mayLoad = false, mayStore = false, hasSideEffects = true in
def DS_NOP : DSInstruction<FromGfx8<0x14>, 0, [], (ins), address = false>;
