// Global memory, which each generation reaches in its own way: gfx6 as one large buffer, gfx8 with FLAT instructions,
// and later GPUs with GLOBAL ones.

def FlatAddress          : BasePlusOffset<i64, FLAT_LOAD_DWORD>;
def GlobalAddress        : BasePlusOffset<i64, GLOBAL_LOAD_DWORD>;
def Addr64Address        : BasePlusOffsets<BUFFER_LOAD_DWORD_ADDR64>;
def AddressOfWholeBuffer : UniformPlusOffsets<BUFFER_LOAD_DWORD_OFFSET>;

// A buffer resource: its base, its size in records, and flags that give it a valid format.
def Constant : OutPatFrag<(ops node:$value), (i32 (S_MOV_B32 $value))>;
def Resource : OutPatFrag<(ops node:$low, node:$high, node:$records),
                          (v4i32 (REG_SEQUENCE SReg_128, $low, sub0, $high, sub1,
                                                         $records, sub2, (Constant 0xf000), sub3))>;

// One way there: its instructions' names, the addresses that it matches, and the operands that those become.
class Route<Predicate where, string prefix, string suffix, dag address, dag operands> {
  Predicate Where = where;
  string Prefix = prefix;
  string Suffix = suffix;
  dag Address = address;
  dag Operands = operands;
  bit IsBuffer = !eq(prefix, "BUFFER_");
}

def ByFlat   : Route<IsGfx8, "FLAT_", "", (FlatAddress i64:$base, i32:$offset), (ins $base)>;
def ByGlobal : Route<HasGlobal, "GLOBAL_", "", (GlobalAddress i64:$base, i32:$offset), (ins $base)>;
def ByAddr64 : Route<IsGfx6, "BUFFER_", "_ADDR64", (Addr64Address i64:$base, i32:$soffset, i32:$offset),
                     (ins $base, (Resource (Constant 0), (Constant 0), (Constant 0)), $soffset)>;
def ByBase   : Route<IsGfx6, "BUFFER_", "_OFFSET", (AddressOfWholeBuffer i64:$base, i32:$soffset, i32:$offset),
                     (ins (Resource (Low $base), (High $base), (Constant -1)), $soffset)>;

// gfx6 has no access of three dwords.
class RoutesFor<Access access> {
  list<Route> All = !listconcat([ByFlat, ByGlobal],
                                !if(!eq(access.Opcode.In[Gfx6.Index], none), []<Route>, [ByAddr64, ByBase]));
}

// `data` comes before a buffer's address, but after a flat one.
class Via<Route route, string name, dag source, dag data = (ins), dag modifiers = (ins)>
    : Pat<source, !setdagop(!con(!if(route.IsBuffer, !con(data, route.Operands), !con(route.Operands, data)),
                                 (ins $offset), modifiers),
                            Opcode<route.Prefix # name # route.Suffix>.Def)> {
  let Predicates = [route.Where];
}

multiclass GlobalLoad<LoadAccess access, SDPatternOperator how = load, int alignment = 4> {
  foreach route = RoutesFor<access>.All in
    def : Via<route, access.Suffix,
              (Run<access.Dwords>.Type (LoadFrom<[GlobalSpace, ConstantSpace], how, alignment> route.Address))>;
}

multiclass GlobalStore<StoreAccess access, SDPatternOperator how = store, int alignment = 4> {
  foreach route = RoutesFor<access>.All in
    def : Via<route, access.Suffix,
              (StoreTo<GlobalSpace, how, alignment> Run<access.Dwords>.Type:$value, route.Address), (ins $value)>;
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

// A flat atomic has an instruction for returning the old value, and a buffer atomic sets glc.
multiclass GlobalAtomic<AtomicAccess access, SDNode update> {
  foreach route = [ByFlat, ByGlobal, ByAddr64] in {
    def : Via<route, access.Suffix # !if(route.IsBuffer, "", "_RTN"),
              (i32 (AtomicOn<GlobalSpace, update> route.Address, i32:$value)), (ins $value),
              !if(route.IsBuffer, (ins 1), (ins))>;
    let AddedComplexity = 1 in
    def : Via<route, access.Suffix, (i32 (AtomicOn<GlobalSpace, update, unused = true> route.Address, i32:$value)),
              (ins $value)>;
  }
}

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
