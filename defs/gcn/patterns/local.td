// Local memory. To add an operation, define its instruction in ds.td and give it a line here.

def LocalAddress : BasePlusOffset<i32, DS_READ_B32>;

// gfx6 checks the base against the bounds before it adds the offset, so there a negative base would fail.
def LocalBaseMustNotBeNegative : Trait<[HasLocalBaseCheck]>;

defvar AtLocalAddress = (LocalAddress i32:$base, i32:$offset);

class LocalLoad<Instruction read, ValueType type, SDPatternOperator how, int alignment>
    : Select<(type (LoadFrom<[LocalSpace], how, alignment> AtLocalAddress)), (read $base, $offset)>;

class LocalStore<Instruction write, ValueType type, SDPatternOperator how, int alignment>
    : Select<(StoreTo<LocalSpace, how, alignment> type:$value, AtLocalAddress), (write $base, $value, $offset)>;

def : LocalLoad<DS_READ_I8, i32, sextloadi8, 1>;
def : LocalLoad<DS_READ_U8, i32, unsigned_load_i8, 1>;
def : LocalLoad<DS_READ_I16, i32, sextloadi16, 2>;
def : LocalLoad<DS_READ_U16, i32, unsigned_load_i16, 2>;
def : LocalLoad<DS_READ_B32, i32, load, 4>;
def : LocalLoad<DS_READ_B64, v2i32, load, 8>;
def : LocalLoad<DS_READ_B96, v3i32, load, 16>;
def : LocalLoad<DS_READ_B128, v4i32, load, 16>;

def : LocalStore<DS_WRITE_B8, i32, truncstorei8, 1>;
def : LocalStore<DS_WRITE_B16, i32, truncstorei16, 2>;
def : LocalStore<DS_WRITE_B32, i32, store, 4>;
def : LocalStore<DS_WRITE_B64, v2i32, store, 8>;
def : LocalStore<DS_WRITE_B96, v3i32, store, 16>;
def : LocalStore<DS_WRITE_B128, v4i32, store, 16>;

// Two accesses with one base become one, whose two offsets count in elements.
class LocalPair<Instruction single, Instruction pair> {
  Instruction Single = single;
  Instruction Pair = pair;
}

def Read2B32  : LocalPair<DS_READ_B32, DS_READ2_B32>;
def Read2B64  : LocalPair<DS_READ_B64, DS_READ2_B64>;
def Write2B32 : LocalPair<DS_WRITE_B32, DS_WRITE2_B32>;
def Write2B64 : LocalPair<DS_WRITE_B64, DS_WRITE2_B64>;

def LocalPairs : GenericTable {
  let FilterClass = "LocalPair";
  let Fields = ["Single", "Pair"];
}

//===--- Atomics ---===//

class LocalUpdate<SDNode update, Instruction instruction, ValueType type, bit unused = false>
    : Select<(type (AtomicOn<LocalSpace, update, unused> AtLocalAddress, type:$value)),
             (instruction $base, $value, $offset)>;

// `defm : LocalAtomic<atomic_load_add, "ADD", "U">` selects DS_ADD_RTN_U32, or DS_ADD_U32 if nothing uses the old
// value, and the same for 64 bits.
multiclass LocalAtomic<SDNode update, string name, string kind, list<ValueType> types = [i32, i64]> {
  foreach type = types in {
    def : LocalUpdate<update, Opcode<"DS_" # name # "_RTN_" # kind # type.Size>.Def, type>;
    let AddedComplexity = 1 in
    def : LocalUpdate<update, Opcode<"DS_" # name # "_" # kind # type.Size>.Def, type, unused = true>;
  }
}

defm : LocalAtomic<atomic_load_add, "ADD", "U">;
defm : LocalAtomic<atomic_load_sub, "SUB", "U">;
defm : LocalAtomic<atomic_load_uinc_wrap, "INC", "U">;
defm : LocalAtomic<atomic_load_udec_wrap, "DEC", "U">;
defm : LocalAtomic<atomic_load_min, "MIN", "I">;
defm : LocalAtomic<atomic_load_max, "MAX", "I">;
defm : LocalAtomic<atomic_load_umin, "MIN", "U">;
defm : LocalAtomic<atomic_load_umax, "MAX", "U">;
defm : LocalAtomic<atomic_load_and, "AND", "B">;
defm : LocalAtomic<atomic_load_or, "OR", "B">;
defm : LocalAtomic<atomic_load_xor, "XOR", "B">;
defm : LocalAtomic<atomic_load_fadd, "ADD", "F", [f32]>;
defm : LocalAtomic<atomic_load_fmin, "MIN", "F", [f32, f64]>;
defm : LocalAtomic<atomic_load_fmax, "MAX", "F", [f32, f64]>;

class LocalCompareAndSwap<Instruction instruction, ValueType type, bit unused = false>
    : Pat<(type (AtomicOn<LocalSpace, atomic_cmp_swap, unused, CompareAndSwap>
                     AtLocalAddress, type:$expected, type:$value)),
          (instruction $base, $expected, $value, $offset)>;

foreach type = [i32, i64] in {
  def : LocalUpdate<atomic_swap, Opcode<"DS_WRXCHG_RTN_B" # type.Size>.Def, type>;
  def : LocalCompareAndSwap<Opcode<"DS_CMPST_RTN_B" # type.Size>.Def, type>;
  let AddedComplexity = 1 in
  def : LocalCompareAndSwap<Opcode<"DS_CMPST_B" # type.Size>.Def, type, unused = true>;
}
