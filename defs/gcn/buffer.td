// Buffers, which a resource in four scalar registers describes. MUBUF takes the format of the elements
// from the resource, and MTBUF, the typed family, from the instruction.

// What the vector address holds, if there is one. `words` say so in the text.
class Addressing<int dwords, string words> {
  string Suffix = NAME;
  dag Operand = !if(dwords, (ins VReg<!if(dwords, dwords, 1)>.Class:$vaddr), (ins));
  string Text = !if(dwords, "$vaddr", "off");
  string Words = words;
  bit HasAddress = !gt(dwords, 0);
  bit OffEn = false;
  bit IdxEn = false;
  bit Addr64 = false;
}

defset list<Addressing> Addressings = {
  def OFFSET : Addressing<0, "">;
  def OFFEN  : Addressing<1, " offen"> { let OffEn = true; }
  def IDXEN  : Addressing<1, " idxen"> { let IdxEn = true; }
  def BOTHEN : Addressing<2, " idxen offen"> { let IdxEn = true; let OffEn = true; }
  def ADDR64 : Addressing<2, " addr64"> { let Addr64 = true; }
}

//===--- Encodings ---===//

class BufferEncoding<Addressing addressing> : InstructionEncoding {
  bits<12> offset;
  bit glc;
  bit slc;
  bit dlc;
  bits<8> vaddr;
  bits<8> vdata;
  bits<7> srsrc;  // A multiple of 4, so its two lowest bits are not stored.
  bits<8> soffset;

  bits<64> Inst = 0;
  let Inst{14...0}  = {glc, addressing.IdxEn, addressing.OffEn, offset};
  let Inst{39...32} = !if(addressing.HasAddress, vaddr, 0);
  let Inst{47...40} = vdata;
  let Inst{52...48} = srsrc{6...2};
  let Inst{63...56} = soffset;
  let Size = 8;
}

class MUBUFEncoding<Generation gen, bits<8> opcode, Addressing addressing, bit hasDLC, bit tfe, bit lds>
    : BufferEncoding<addressing> {
  let Inst{15}      = !if(!and(gen.DLC, hasDLC), dlc, addressing.Addr64);
  let Inst{16}      = lds;
  let Inst{17}      = !if(gen.Rearranged, slc, 0);
  let Inst{31...18} = {0b111000, opcode};
  let Inst{47...40} = !if(lds, 0, vdata);
  let Inst{54}      = !if(gen.Rearranged, 0, slc);
  let Inst{55}      = tfe;
}

class MTBUFEncoding<Generation gen, bits<8> opcode, Addressing addressing, bit hasTFE>
    : BufferEncoding<addressing> {
  bits<7> format;
  bit tfe;

  // gfx8 found room for a fourth opcode bit where addr64 had been. gfx10 wanted that bit for dlc.
  let Inst{18...15} = !cond(gen.Rearranged: opcode{3...0},
                            gen.DLC: {opcode{2...0}, dlc},
                            true: {opcode{2...0}, addressing.Addr64});
  let Inst{31...19} = {0b111010, format};
  let Inst{53}      = !if(gen.Rearranged, 0, opcode{3});
  let Inst{54}      = slc;
  let Inst{55}      = !if(hasTFE, tfe, 0);
}

//===--- Shapes ---===//

// A load's `variant` is "tfe", which reports a failed fetch in its last dword, or "lds", which loads to local memory.
class BufferInstruction<UnitKind unit, Op op, Addressing addressing, int dwords, bit loads, bit stores, string variant>
    : GcnInstruction<unit, op> {
  defvar typed = !eq(unit, MTBUF);
  defvar hasTFE = !and(typed, stores);
  defvar atomic = !and(loads, stores);
  defvar lds = !eq(variant, "lds");
  defvar data = VReg<dwords>.Class;
  defvar modifiers = !con((ins Offset:$offset), !if(atomic, (ins GLC:$glc, SLC:$slc), CachePolicy),
                          !if(hasTFE, (ins TFE:$tfe), (ins)));

  // An atomic's result replaces its data.
  let OutOperandList = !cond(!or(lds, !not(loads)): (outs), stores: (outs data:$vdst), true: (outs data:$vdata));
  let Constraints = !if(atomic, "$vdst = $vdata", "");
  let InOperandList = !con(!if(stores, (ins data:$vdata), (ins)), addressing.Operand,
                           (ins SReg_128:$srsrc, SOffset:$soffset), !if(typed, (ins Format:$format), (ins)), modifiers);
  let Operands = !if(lds, " ", " $vdata, ") # addressing.Text # ", $srsrc, $soffset" # !if(typed, "$format", "")
               # addressing.Words # Listed<modifiers>.AsModifiers # !if(!empty(variant), "", " " # variant);
  let Uses = !if(lds, [EXEC, M0], [EXEC]);
  let mayLoad = loads;
  let mayStore = !or(stores, lds);
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    !if(typed, MTBUFEncoding<gen, op.In[gen.Index], addressing, hasTFE>,
               MUBUFEncoding<gen, op.In[gen.Index], addressing, !not(atomic), !eq(variant, "tfe"), lds>))>;
}

// NAME_OFFSET, NAME_OFFEN and so on.
multiclass Addressed<UnitKind unit, Op op, int dwords, bit loads, bit stores, string mnemonic = !tolower(NAME),
                     string variant = ""> {
  foreach addressing = Addressings in {
    defvar available = !if(addressing.Addr64, Within<op, !filter(gen, AllGenerations, gen.Addr64)>, op);
    if !not(!empty(available.Generations)) then
      def _#addressing.Suffix : BufferInstruction<unit, available, addressing, dwords, loads, stores, variant> {
        let Mnemonic = mnemonic;
      }
  }
}

// An untyped load also has the form NAME_TFE.
multiclass Transfer<UnitKind unit, Op op, int dwords, bit stores, string mnemonic = !tolower(NAME)> {
  defm "" : Addressed<unit, op, dwords, !not(stores), stores, mnemonic>;
  if !and(!eq(unit, MUBUF), !not(stores)) then
    defm _TFE : Addressed<unit, op, !add(dwords, 1), true, false, mnemonic, "tfe">;
}

// One to four channels with consecutive opcodes, NAME_X to NAME_XYZW, and the same with 16-bit data.
multiclass Channels<UnitKind unit, int first, int firstD16Gfx8, int firstD16Gfx10, bit stores> {
  foreach count = 1...4 in {
    defvar channels = !substr("XYZW", 0, count);
    defvar step = !sub(count, 1);
    defvar d16 = FromGfx8<!add(firstD16Gfx8, step), !add(firstD16Gfx10, step)>;
    defvar unpacked = Op<none, !add(firstD16Gfx8, step), gfx9 = none>;
    defvar d16Mnemonic = !tolower(NAME # "_D16_" # channels);

    defm _#channels : Transfer<unit, Op<!add(first, step)>, count, stores>;
    let Needs = [HasPackedD16] in
    defm _D16_#channels : Transfer<unit, d16, !div(!add(count, 1), 2), stores>;
    let Needs = [HasUnpackedD16] in
    defm _D16_#channels#_UNPACKED : Transfer<unit, unpacked, count, stores, d16Mnemonic>;
  }
}

//===--- The instructions ---===//

defm TBUFFER_LOAD_FORMAT  : Channels<MTBUF, 0x0, 0x8, 0x8, stores = false>;
defm TBUFFER_STORE_FORMAT : Channels<MTBUF, 0x4, 0xc, 0xc, stores = true>;
defm BUFFER_LOAD_FORMAT   : Channels<MUBUF, 0x0, 0x8, 0x80, stores = false>;
defm BUFFER_STORE_FORMAT  : Channels<MUBUF, 0x4, 0xc, 0x84, stores = true>;

defm BUFFER_LOAD_FORMAT_D16_HI_X  : Transfer<MUBUF, FromGfx9<0x26>, 1, stores = false>;
defm BUFFER_STORE_FORMAT_D16_HI_X : Transfer<MUBUF, FromGfx9<0x27>, 1, stores = true>;

foreach load = Loads in
  defm BUFFER_#load.Suffix : Transfer<MUBUF, load.Opcode, load.Dwords, stores = false>;

defm BUFFER_LOAD_FORMAT_X_LDS : Addressed<MUBUF, Op<0x0>, 1, true, false, "buffer_load_format_x", "lds">;
foreach load = LoadsToLocal in
  defm BUFFER_#load.Suffix#_LDS : Addressed<MUBUF, load.Opcode, 1, true, false, "buffer_" # !tolower(load.Suffix),
                                            "lds">;

foreach store = Stores in
  defm BUFFER_#store.Suffix : Addressed<MUBUF, store.Opcode, store.Dwords, loads = false, stores = true>;

foreach atomic = AllAtomics in
  defm BUFFER_#atomic.Suffix : Addressed<MUBUF, atomic.Opcode, atomic.Dwords, loads = true, stores = true>;

let Needs = [IsGfx103] in
defm BUFFER_ATOMIC_CSUB : Addressed<MUBUF, ATOMIC_CSUB.Opcode, 1, loads = true, stores = true>;

// Empties one level of the caches, so that later loads see what other waves have stored.
class InvalidateEncoding<bits<8> opcode> : InstructionEncoding {
  bits<64> Inst = 0;
  let Inst{31...18} = {0b111000, opcode};
  let Size = 8;
}

class Invalidate<Op op> : GcnInstruction<MUBUF, op> {
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, InvalidateEncoding<op.In[gen.Index]>)>;
}

def BUFFER_WBINVL1     : Invalidate<UntilGfx9<0x71, 0x3e>>;
def BUFFER_WBINVL1_SC  : Invalidate<OnlyGfx6<0x70>>;
def BUFFER_WBINVL1_VOL : Invalidate<FromGfx8<0x3f, none>>;
def BUFFER_GL0_INV     : Invalidate<FromGfx10<0x71>>;
def BUFFER_GL1_INV     : Invalidate<FromGfx10<0x72>>;
