// The intrinsics that patterns select. The image intrinsics are not here: each follows from its ImageOperation.
//
// To a pattern, a vector of any elements is a run of dwords: <4 x float>, <16 x i8> and ptr addrspace(8) are v4i32.

// An intrinsic's result differs by lane, unless it has this class. Then it does only if an operand does, or never.
class SameInAllLanes<bit always = false> {
  string Name = NAME;
  bit Always = always;
}

def UniformIntrinsics : GenericTable {
  let FilterClass = "SameInAllLanes";
  let Fields = ["Name", "Always"];
}

class PerLane<LLVMType result, list<LLVMType> arguments> : Intrinsic<[result], arguments, [IntrNoMem]>;
class Pure<LLVMType result, list<LLVMType> arguments> : PerLane<result, arguments>, SameInAllLanes;

// The last `count` of `arguments` are constants.
class EndingInConstants<list<LLVMType> results, list<LLVMType> arguments, int count, list<IntrinsicProperty> memory>
    : Intrinsic<results, arguments,
                !listconcat(memory, !foreach(index, !range(!sub(!size(arguments), count), !size(arguments)),
                                             ImmArg<ArgIndex<index>>))>;

//===--- Arithmetic ---===//

foreach name = ["rcp", "rsq", "sqrt", "exp2", "log", "sin", "cos", "fract"] in
  def int_amdgcn_#name : Pure<llvm_anyfloat_ty, [LLVMMatchType<0>]>;

foreach name = ["div_fixup", "fmed3", "cubeid", "cubesc", "cubetc", "cubema"] in
  def int_amdgcn_#name : Pure<llvm_float_ty, !listsplat(llvm_float_ty, 3)>;
foreach name = ["cvt_pkrtz", "cvt_pknorm_i16", "cvt_pknorm_u16"] in
  def int_amdgcn_#name : Pure<llvm_i32_ty, [llvm_float_ty, llvm_float_ty]>;
foreach name = ["cvt_pk_i16", "cvt_pk_u16", "mul_u24", "mul_i24"] in
  def int_amdgcn_#name : Pure<llvm_i32_ty, [llvm_i32_ty, llvm_i32_ty]>;
foreach name = ["ubfe", "sbfe", "perm"] in
  def int_amdgcn_#name : Pure<llvm_i32_ty, !listsplat(llvm_i32_ty, 3)>;

def int_amdgcn_fmul_legacy : Pure<llvm_float_ty, [llvm_float_ty, llvm_float_ty]>;
def int_amdgcn_sffbh       : Pure<llvm_i32_ty, [llvm_i32_ty]>;
def int_ldexp              : Pure<llvm_anyfloat_ty, [LLVMMatchType<0>, llvm_i32_ty]>;

def OldRcp : IntrinsicAlias<"llvm.AMDGPU.rcp", int_amdgcn_rcp>;
def OldRsq : IntrinsicAlias<"llvm.AMDGPU.rsq", int_amdgcn_rsq>;

//===--- Lanes and waves ---===//

// The compiler calls these two for each dword of a value of any type.
def int_amdgcn_readfirstlane : PerLane<llvm_i32_ty, [llvm_i32_ty]>, SameInAllLanes<always = true>;
def int_amdgcn_readlane      : PerLane<llvm_i32_ty, [llvm_i32_ty, llvm_i32_ty]>, SameInAllLanes<always = true>;

foreach name = ["mbcnt_lo", "mbcnt_hi", "ds_permute", "ds_bpermute"] in
  def int_amdgcn_#name : PerLane<llvm_i32_ty, [llvm_i32_ty, llvm_i32_ty]>;
def int_amdgcn_ds_swizzle : EndingInConstants<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], 1, [IntrNoMem]>;

defvar SideEffects = [IntrNoMem, IntrHasSideEffects];

def int_amdgcn_s_barrier : Intrinsic<[], [], SideEffects>;
def int_trap             : Intrinsic<[], [], SideEffects>;
foreach name = ["s_sleep", "s_setprio", "s_waitcnt"] in
  def int_amdgcn_#name : EndingInConstants<[], [llvm_i32_ty], 1, SideEffects>;
foreach name = ["s_sendmsg", "s_sendmsghalt"] in
  def int_amdgcn_#name : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty], SideEffects # [ImmArg<ArgIndex<0>>]>;

//===--- A graphics shader's inputs and outputs ---===//

// (`before`, channel, attribute, what M0 must hold)
class InterpolationStep<list<LLVMType> before, list<int> constants>
    : Intrinsic<[llvm_float_ty], before # !listsplat(llvm_i32_ty, 3),
                [IntrNoMem] # !foreach(index, constants, ImmArg<ArgIndex<index>>)>;

def int_amdgcn_interp_p1  : InterpolationStep<[llvm_float_ty], [1, 2]>;
def int_amdgcn_interp_p2  : InterpolationStep<[llvm_float_ty, llvm_float_ty], [2, 3]>;
def int_amdgcn_interp_mov : InterpolationStep<[llvm_i32_ty], [0, 1, 2]>;

// (target, enabled channels, the sources, done, valid mask)
class ExportOf<list<LLVMType> sources>
    : Intrinsic<[], [llvm_i32_ty, llvm_i32_ty] # sources # [llvm_i32_ty, llvm_i32_ty],
                SideEffects # !foreach(index, [0, 1, !add(!size(sources), 2), !add(!size(sources), 3)],
                                       ImmArg<ArgIndex<index>>)>;

def int_amdgcn_exp       : ExportOf<[llvm_any_ty] # !listsplat(LLVMMatchType<0>, 3)>;
def int_amdgcn_exp_compr : ExportOf<[llvm_i32_ty, llvm_i32_ty]>;

//===--- Buffers ---===//

// The compiler packs the data of these, and gives their nodes a type in memory for patterns to match.
class BufferAccess<bit formatted, string perLane = ""> {
  string Name = NAME;
  // A format converts each element, which may then be a half.
  bit Formatted = formatted;
  // For a scalar load, the intrinsic to use instead when its operands differ by lane.
  string PerLane = perLane;
}

def BufferIntrinsics : GenericTable {
  let FilterClass = "BufferAccess";
  let Fields = ["Name", "Formatted", "PerLane"];
}

// Each operation has a raw form and a struct form, which adds an index:
//
//   ([data,] resource, [index,] offset, scalar offset, [format,] cache policy)
//
// Their `ptr` forms differ only in the type of the resource, so those are aliases.
multiclass BufferOperation<string operation, bit loads, bit stores, bit formatted = false, bit typed = false,
                           int values = 1> {
  defvar data = !cond(!not(stores): []<LLVMType>, loads: !listsplat(LLVMMatchType<0>, values), true: [llvm_any_ty]);
  defvar memory = !cond(!not(stores): [IntrReadMem], loads: [IntrArgMemOnly], true: [IntrWriteMem]);

  foreach form = ["raw", "struct"] in {
    defvar name = NAME # "_" # form # "_" # !subst(".", "_", operation);
    defvar numbers = !listsplat(llvm_i32_ty, !add(3, !eq(form, "struct"), typed));

    def name : EndingInConstants<!if(loads, [llvm_any_ty], []<LLVMType>), !listconcat(data, [llvm_v4i32_ty], numbers),
                                 !add(1, typed), memory>, BufferAccess<formatted> {
      let Name = name;
    }
    def name#_ptr : IntrinsicAlias<"llvm.amdgcn." # form # ".ptr." # operation, !cast<Intrinsic>(name)>;
  }
}

defm int_amdgcn : BufferOperation<"buffer.load", loads = true, stores = false>;
defm int_amdgcn : BufferOperation<"buffer.store", loads = false, stores = true>;
defm int_amdgcn : BufferOperation<"buffer.load.format", loads = true, stores = false, formatted = true>;
defm int_amdgcn : BufferOperation<"buffer.store.format", loads = false, stores = true, formatted = true>;
defm int_amdgcn : BufferOperation<"tbuffer.load", loads = true, stores = false, formatted = true, typed = true>;
defm int_amdgcn : BufferOperation<"tbuffer.store", loads = false, stores = true, formatted = true, typed = true>;

// Each is for 32 and 64 bits. `cmpswap` has the value to compare with after its data.
defvar BufferAtomics = !filter(atomic, AllAtomics, !and(!eq(atomic.ResultDwords, 1), !ne(atomic, ATOMIC_FCMPSWAP)));
foreach atomic = BufferAtomics in
  defm int_amdgcn : BufferOperation<"buffer." # !subst("_", ".", !tolower(atomic.Suffix)), loads = true, stores = true,
                                    values = atomic.Dwords>;

// (resource, offset, cache policy)
def int_amdgcn_s_buffer_load
    : EndingInConstants<[llvm_any_ty], [llvm_v4i32_ty, llvm_i32_ty, llvm_i32_ty], 1, [IntrReadMem]>,
      BufferAccess<formatted = false, perLane = "llvm.amdgcn.raw.buffer.load">, SameInAllLanes;

//===--- What Mesa once emitted ---===//

// (address, resource, sampler, texture target)
foreach name = ["sample", "samplel", "sampleb", "sampled"] in
  def int_SI_#name
      : EndingInConstants<[llvm_v4i32_ty], [llvm_any_ty, llvm_v8i32_ty, llvm_v4i32_ty, llvm_i32_ty], 1, [IntrReadMem]>;

// (address or mip level, resource, texture target)
def int_SI_imageload : EndingInConstants<[llvm_v4i32_ty], [llvm_any_ty, llvm_v8i32_ty, llvm_i32_ty], 1, [IntrReadMem]>;
def int_SI_resinfo   : EndingInConstants<[llvm_v4i32_ty], [llvm_i32_ty, llvm_v8i32_ty, llvm_i32_ty], 1, [IntrNoMem]>;

// (resource, data, channels, vaddr, soffset, offset, dfmt, nfmt, offen, idxen, glc, slc, tfe)
def int_SI_tbuffer_store
    : Intrinsic<[], !listconcat([llvm_v4i32_ty, llvm_any_ty, llvm_i32_ty, llvm_any_ty], !listsplat(llvm_i32_ty, 9)),
                !listconcat([IntrWriteMem], !foreach(index, [2, 5, 6, 7, 8, 9, 10, 11, 12], ImmArg<ArgIndex<index>>))>;
