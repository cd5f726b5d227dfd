// Global memory, which each generation reaches in its own way: gfx6 as one large buffer, gfx8 with FLAT instructions,
// and later GPUs with GLOBAL ones. The flat address space always takes FLAT instructions.

def FlatAddress          : BasePlusOffset<i64, FLAT_LOAD_DWORD>;
def GlobalAddress        : BasePlusOffset<i64, GLOBAL_LOAD_DWORD>;
def GlobalScalarAddress  : ScalarPlusOffsets<GLOBAL_LOAD_DWORD_SADDR>;
def Addr64Address        : BasePlusOffsets<BUFFER_LOAD_DWORD_ADDR64>;
def AddressOfWholeBuffer : UniformPlusOffsets<BUFFER_LOAD_DWORD_OFFSET>;

// A buffer resource: its base, its size in records, and flags that give it a valid format.
def Constant : OutPatFrag<(ops node:$value), (i32 (S_MOV_B32 $value))>;
def Resource : OutPatFrag<(ops node:$low, node:$high, node:$records),
                          (v4i32 (REG_SEQUENCE SReg_128, $low, sub0, $high, sub1,
                                                         $records, sub2, (Constant 0xf000), sub3))>;

// One way there: its instructions' names, the addresses that it matches, and the operands that those become.
// `data` stands between `before` and `after`.
class Route<list<Predicate> where, string prefix, string suffix, dag address, dag before, dag after> {
  list<Predicate> Where = where;
  string Prefix = prefix;
  string Suffix = suffix;
  dag Address = address;
  dag Before = before;
  dag After = after;
  bit IsBuffer = !eq(prefix, "BUFFER_");
  AddressSpace Space = GlobalSpace;
  list<AddressSpace> LoadSpaces = [GlobalSpace, ConstantSpace];
}

def LacksGlobal : When<(all_of (not FeatureGlobal))>;

def ByFlat   : Route<[LacksGlobal], "FLAT_", "", (FlatAddress i64:$base, i32:$offset), (ins $base), (ins $offset)>;
def ByGlobal : Route<[], "GLOBAL_", "", (GlobalAddress i64:$base, i32:$offset), (ins $base), (ins $offset)>;
def BySaddr  : Route<[], "GLOBAL_", "_SADDR", (GlobalScalarAddress i64:$base, i32:$voffset, i32:$offset),
                     (ins $voffset), (ins $base, $offset)>;
def ByAddr64 : Route<[HasAddr64], "BUFFER_", "_ADDR64", (Addr64Address i64:$base, i32:$soffset, i32:$offset), (ins),
                     (ins $base, (Resource (Constant 0), (Constant 0), (Constant 0)), $soffset, $offset)>;
def ByBase   : Route<[HasAddr64], "BUFFER_", "_OFFSET", (AddressOfWholeBuffer i64:$base, i32:$soffset, i32:$offset),
                     (ins), (ins (Resource (Low $base), (High $base), (Constant -1)), $soffset, $offset)>;

// No offset is folded: with one, gfx1010 may look in the wrong memory.
let Space = FlatSpace, LoadSpaces = [FlatSpace] in
def ToAnywhere : Route<[], "FLAT_", "", (i64 node:$base), (ins $base), (ins 0)>;

// gfx6 has no access of three dwords.
class RoutesFor<Access access> {
  list<Route> All = !listconcat([ByFlat, ByGlobal, BySaddr, ToAnywhere],
                                !if(!eq(access.Opcode.In[Gfx6.Index], none), []<Route>, [ByAddr64, ByBase]));
}

class Along<Route route, string name, dag data = (ins), string returning = "", dag modifiers = (ins)> {
  Instruction Instruction = Opcode<route.Prefix # name # route.Suffix # returning>.Def;
  dag Result = !setdagop(!con(route.Before, data, route.After, modifiers), Instruction);
  list<Predicate> Predicates = route.Where # Instruction.Predicates;
}

class Via<Along way, dag source, dag result = way.Result> : Pat<source, result> {
  let Predicates = way.Predicates;
}

multiclass GlobalLoad<LoadAccess access, SDPatternOperator how = load, int alignment = 4> {
  foreach route = RoutesFor<access>.All in
    def : Via<Along<route, access.Suffix>,
              (Run<access.Dwords>.Type (LoadFrom<route.LoadSpaces, how, alignment> route.Address))>;
}

multiclass GlobalStore<StoreAccess access, SDPatternOperator how = store, int alignment = 4> {
  foreach route = RoutesFor<access>.All in
    def : Via<Along<route, access.Suffix, (ins $value)>,
              (StoreTo<route.Space, how, alignment> Run<access.Dwords>.Type:$value, route.Address)>;
}

defm : GlobalLoad<LOAD_SBYTE, sextloadi8, 1>;
defm : GlobalLoad<LOAD_UBYTE, unsigned_load_i8, 1>;
defm : GlobalLoad<LOAD_SSHORT, sextloadi16, 2>;
defm : GlobalLoad<LOAD_USHORT, unsigned_load_i16, 2>;
foreach access = [LOAD_DWORD, LOAD_DWORDX2, LOAD_DWORDX3, LOAD_DWORDX4] in
  defm : GlobalLoad<access>;

defm : GlobalStore<STORE_BYTE, truncstorei8, 1>;
defm : GlobalStore<STORE_SHORT, truncstorei16, 2>;
foreach access = [STORE_DWORD, STORE_DWORDX2, STORE_DWORDX3, STORE_DWORDX4] in
  defm : GlobalStore<access>;

// A flat atomic has an instruction for returning the old value. A buffer atomic sets glc, and overwrites all its data.
multiclass AtomicAlong<Route route, string name, SDNode update, ValueType type, bit compares> {
  defvar dwords = !div(type.Size, 32);
  defvar values = !if(compares, (ops type:$expected, type:$value), (ops type:$value));
  defvar operands = !if(compares, CompareAndSwap, (ops node:$address, node:$value));
  defvar data = !if(compares, (ins (SideBySide<dwords>.Fragment $value, $expected)), (ins $value));
  defvar returning = Along<route, name, data, !if(route.IsBuffer, "", "_RTN"), !if(route.IsBuffer, (ins 1), (ins))>;
  defvar silent = Along<route, name, data>;
  defvar halved = !and(compares, route.IsBuffer);

  def : Via<returning,
            (type !setdagop(!con((ops route.Address), values), AtomicOn<route.Space, update, false, operands>)),
            !if(halved, FirstHalf<dwords, returning.Result>.Value, returning.Result)>;
  let AddedComplexity = 1 in
  def : Via<silent, (type !setdagop(!con((ops route.Address), values), AtomicOn<route.Space, update, true, operands>)),
            !if(halved, FirstHalf<dwords, silent.Result>.Value, silent.Result)>;
}

multiclass GlobalAtomic<AtomicAccess access, SDNode update> {
  foreach route = [ByFlat, ByGlobal, BySaddr, ByAddr64, ToAnywhere] in {
    defm : AtomicAlong<route, access.Suffix, update, i32, !eq(access.Dwords, 2)>;
    defm : AtomicAlong<route, access.Suffix # "_X2", update, i64, !eq(access.Dwords, 2)>;
  }
}

defm : GlobalAtomic<ATOMIC_CMPSWAP, atomic_cmp_swap>;
defm : GlobalAtomic<ATOMIC_INC, atomic_load_uinc_wrap>;
defm : GlobalAtomic<ATOMIC_DEC, atomic_load_udec_wrap>;
defm : GlobalAtomic<ATOMIC_SWAP, atomic_swap>;
defm : GlobalAtomic<ATOMIC_ADD, atomic_load_add>;
defm : GlobalAtomic<ATOMIC_SUB, atomic_load_sub>;
defm : GlobalAtomic<ATOMIC_SMIN, atomic_load_min>;
defm : GlobalAtomic<ATOMIC_SMAX, atomic_load_max>;
defm : GlobalAtomic<ATOMIC_UMIN, atomic_load_umin>;
defm : GlobalAtomic<ATOMIC_UMAX, atomic_load_umax>;
defm : GlobalAtomic<ATOMIC_AND, atomic_load_and>;
defm : GlobalAtomic<ATOMIC_OR, atomic_load_or>;
defm : GlobalAtomic<ATOMIC_XOR, atomic_load_xor>;
