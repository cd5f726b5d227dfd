// The intrinsics that patterns select. The image intrinsics are not here: each follows from its ImageOperation.
//
// To a pattern, a vector of any elements is a run of dwords: <4 x float>, <16 x i8> and ptr addrspace(8) are v4i32.

class Pure<LLVMType result, list<LLVMType> arguments> : Intrinsic<[result], arguments, [IntrNoMem]>;

// The last `count` of `arguments` are constants.
class EndingInConstants<list<LLVMType> results, list<LLVMType> arguments, int count, list<IntrinsicProperty> memory>
    : Intrinsic<results, arguments,
                !listconcat(memory, !foreach(index, !range(!sub(!size(arguments), count), !size(arguments)),
                                             ImmArg<ArgIndex<index>>))>;

//===--- Arithmetic ---===//

foreach name = ["rcp", "rsq", "sqrt", "exp2", "log", "sin", "cos", "fract"] in
  def int_amdgcn_#name : Pure<llvm_anyfloat_ty, [LLVMMatchType<0>]>;

def int_amdgcn_div_fixup     : Pure<llvm_float_ty, [llvm_float_ty, llvm_float_ty, llvm_float_ty]>;
def int_amdgcn_cvt_pkrtz     : Pure<llvm_i32_ty, [llvm_float_ty, llvm_float_ty]>;
def int_amdgcn_ubfe          : Pure<llvm_i32_ty, [llvm_i32_ty, llvm_i32_ty, llvm_i32_ty]>;
def int_amdgcn_sbfe          : Pure<llvm_i32_ty, [llvm_i32_ty, llvm_i32_ty, llvm_i32_ty]>;
def int_amdgcn_readfirstlane : Pure<llvm_any_ty, [LLVMMatchType<0>]>;

def OldRcp : IntrinsicAlias<"llvm.AMDGPU.rcp", int_amdgcn_rcp>;
def OldRsq : IntrinsicAlias<"llvm.AMDGPU.rsq", int_amdgcn_rsq>;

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
multiclass BufferOperation<string operation, bit loads, bit stores, bit formatted = false, bit typed = false> {
  defvar data = !cond(!not(stores): []<LLVMType>, loads: [LLVMMatchType<0>], true: [llvm_any_ty]);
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

defvar BufferAtomics = !listremove(Atomics, [ATOMIC_CMPSWAP]);
foreach atomic = BufferAtomics in
  defm int_amdgcn : BufferOperation<"buffer." # !subst("_", ".", !tolower(atomic.Suffix)), loads = true, stores = true>;

// (resource, offset, cache policy)
def int_amdgcn_s_buffer_load
    : EndingInConstants<[llvm_any_ty], [llvm_v4i32_ty, llvm_i32_ty, llvm_i32_ty], 1, [IntrReadMem]>,
      BufferAccess<formatted = false, perLane = "llvm.amdgcn.raw.buffer.load">;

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
