// The buffer intrinsics, plain and typed. A pattern is put together from two lists of operands: the intrinsic's, and
// the instruction's. `!con` joins such lists, and `!setdagop` then puts the operator at their head.

def BufferOffset   : BasePlusLowBits<BUFFER_LOAD_DWORD_OFFEN>;
def ConstantOffset : OffsetAlone<BUFFER_LOAD_DWORD_OFFSET>;

// In dwords. A wider scalar load whose operands differ by lane becomes several of these.
def WidestBufferLoad : Trait<[], 4>;

def format_of : BitsOf<0, 7>;

// What the index and the offset look like for each addressing mode, and the vector address that they become.
class BufferMode<Addressing addressing, dag source, dag address> {
  string Form = !if(addressing.IdxEn, "struct", "raw");
  string Suffix = addressing.Suffix;
  dag Source = !con((ins v4i32:$resource), source, (ins i32:$soffset));
  dag Result = !con(address, (ins $resource, $soffset));
}

defvar BufferModes = [
  BufferMode<OFFSET, (ins (ConstantOffset i32:$offset)), (ins)>,
  BufferMode<OFFEN, (ins (BufferOffset i32:$voffset, i32:$offset)), (ins $voffset)>,
  BufferMode<IDXEN, (ins i32:$index, (ConstantOffset i32:$offset)), (ins $index)>,
  BufferMode<BOTHEN, (ins i32:$index, (BufferOffset i32:$voffset, i32:$offset)),
             (ins (v2i32 (REG_SEQUENCE VReg_64, $index, sub0, $voffset, sub1)))>];

// A call of an intrinsic, with whatever operands it has.
class Call<Intrinsic intrinsic> : PatFrag<(ops), (ops)> {
  defvar numbers = !range(intrinsic.ParamTypes);
  let Operands = !dag(ops, !foreach(number, numbers, node), !foreach(number, numbers, "operand" # number));
  let Fragments = [!setdagop(Operands, intrinsic)];
}

// The registers alone do not say how many halves or bytes a call moves.
class Moving<Intrinsic intrinsic, ValueType type, bit signed> : Call<intrinsic> {
  let IsLoad = !if(!empty(intrinsic.RetTypes), ?, true);
  let IsStore = !if(!empty(intrinsic.RetTypes), true, ?);
  let IsSignExtLoad = !if(signed, true, ?);
  let MemoryVT = type;
}

// `defm : Buffer<"tbuffer_load", "TBUFFER_LOAD_FORMAT_XY", 2>` selects that instruction in each of its modes.
multiclass Buffer<string operation, string instruction, int dwords, ValueType inMemory = Run<dwords>.Type,
                  bit signed = false> {
  defvar type = Run<dwords>.Type;
  defvar typed = !eq(!find(operation, "tbuffer"), 0);

  foreach mode = BufferModes in {
    defvar intrinsic = !cast<Intrinsic>("int_amdgcn_" # mode.Form # "_" # operation);
    defvar stores = !empty(intrinsic.RetTypes);
    defvar call = !setdagop(!con(!if(stores, (ins type:$data), (ins)), mode.Source,
                                 !if(typed, (ins timm:$format), (ins)), (ins timm:$policy)),
                            Moving<intrinsic, inMemory, signed>);
    defvar operands = !con(!if(stores, (ins $data), (ins)), mode.Result,
                           !if(typed, (ins (format_of $format)), (ins)), (ins $offset), PolicyBits);

    let AddedComplexity = signed in
    def : Select<!if(stores, call, (type call)), !setdagop(operands, Opcode<instruction # "_" # mode.Suffix>.Def)>;
  }
}

defm : Buffer<"buffer_load", "BUFFER_LOAD_UBYTE", 1, i8>;
defm : Buffer<"buffer_load", "BUFFER_LOAD_SBYTE", 1, i8, signed = true>;
defm : Buffer<"buffer_load", "BUFFER_LOAD_USHORT", 1, i16>;
defm : Buffer<"buffer_load", "BUFFER_LOAD_SSHORT", 1, i16, signed = true>;
defm : Buffer<"buffer_store", "BUFFER_STORE_BYTE", 1, i8>;
defm : Buffer<"buffer_store", "BUFFER_STORE_SHORT", 1, i16>;

defvar ThreeDwords = LOAD_DWORDX3.Opcode.Predicates;

// With 32-bit channels, with packed halves, and with a dword for each half.
multiclass Formatted<string operation, string family, int count> {
  defvar channels = !substr("XYZW", 0, count);
  defvar halves = !cast<ValueType>(!if(!eq(count, 1), "", "v" # count) # "f16");

  // Like llc, gfx6 loads four channels where three are asked for. The compiler widens a load that has no pattern.
  let Predicates = !if(!and(!eq(count, 3), !ne(!find(operation, "load"), -1)), ThreeDwords, []<Predicate>) in
  defm : Buffer<operation, family # "_FORMAT_" # channels, count>;
  defm : Buffer<operation, family # "_FORMAT_D16_" # channels, !div(!add(count, 1), 2), halves>;
  defm : Buffer<operation, family # "_FORMAT_D16_" # channels # "_UNPACKED", count, halves>;
}

foreach count = 1...4 in
  foreach verb = ["load", "store"] in {
    defvar family = "BUFFER_" # !toupper(verb);
    defm : Buffer<"buffer_" # verb, family # "_DWORD" # !if(!eq(count, 1), "", "X" # count), count>;
    defm : Formatted<"buffer_" # verb # "_format", family, count>;
    defm : Formatted<"tbuffer_" # verb, "T" # family, count>;
  }

// With TFE a load gives one more dword than it reads, for the error flag, and the compiler zeroes its result first.
class FlaggedLoad<Instruction load> { Instruction Load = load; }
def FlaggedLoads : GenericTable { let FilterClass = "FlaggedLoad"; let Fields = ["Load"]; }

multiclass Flagged<string operation, string instruction, int dwords, ValueType inMemory = Run<dwords>.Type> {
  defm : Buffer<operation, instruction # "_TFE", !add(dwords, 1), inMemory>;
  foreach mode = BufferModes in
    def : FlaggedLoad<Opcode<instruction # "_TFE_" # mode.Suffix>.Def>;
}

defm : Flagged<"buffer_load", "BUFFER_LOAD_UBYTE", 1, i8>;
defm : Flagged<"buffer_load", "BUFFER_LOAD_USHORT", 1, i16>;
foreach count = 1...4 in {
  defm : Flagged<"buffer_load", "BUFFER_LOAD_DWORD" # !if(!eq(count, 1), "", "X" # count), count>;
  defm : Flagged<"buffer_load_format", "BUFFER_LOAD_FORMAT_" # !substr("XYZW", 0, count), count>;
}

// An atomic returns the old value only under glc, which is left off if nothing uses that.
class Unused<Intrinsic intrinsic> : Call<intrinsic> { let HasNoUse = true; }

multiclass BufferAtomic<AtomicAccess atomic, string name, int dwords, BufferMode mode, bit glc> {
  defvar type = Run<dwords>.Type;
  defvar intrinsic = !cast<Intrinsic>("int_amdgcn_" # mode.Form # "_buffer_" # !tolower(atomic.Suffix));
  defvar instruction = Opcode<"BUFFER_" # name # "_" # mode.Suffix>.Def;
  defvar compares = !eq(atomic.Dwords, 2);
  defvar access = !setdagop(!con(!if(compares, (ins (SideBySide<dwords>.Fragment $data, $expected)), (ins $data)),
                                 mode.Result, (ins $offset, !if(glc, 1, 0), (slc_of $policy))), instruction);

  let Predicates = instruction.Predicates in
  def : Pat<(type !setdagop(!con((ins type:$data), !if(compares, (ins type:$expected), (ins)), mode.Source,
                                 (ins timm:$policy)),
                            !if(glc, !cast<SDPatternOperator>(intrinsic), Unused<intrinsic>))),
            !if(compares, FirstHalf<dwords, access>.Value, access)>;
}

foreach atomic = BufferAtomics in
  foreach mode = BufferModes in
    foreach glc = [false, true] in {
      defm : BufferAtomic<atomic, atomic.Suffix, 1, mode, glc>;
      defm : BufferAtomic<atomic, atomic.Suffix # "_X2", 2, mode, glc>;
    }
