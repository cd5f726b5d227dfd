// Compute kernels: how they start, what describes them, and how their waves keep in step.
// LLVM's "User Guide for AMDGPU Backend" is the specification.

def HSA : Platform<"amdhsa"> {
  let RunsShaders = false;
  let HiddenAlignment = 8;
  let Describes = true;
  let KernelsNeed = [HasFlat];
}

// What a code object calls a GPU, where that is not its name.
class TargetIdentifier<string name, string identifier> {
  string Name = name;
  string Identifier = identifier;
}

def TargetIdentifiers : GenericTable {
  let FilterClass = "TargetIdentifier";
  let Fields = ["Name", "Identifier"];
}

def TahitiIdentifier : TargetIdentifier<"tahiti", "gfx600">;
def TongaIdentifier  : TargetIdentifier<"tonga", "gfx802">;

//===--- The state at the start ---===//

// Those that are switched on fill the registers in order of `rank`. `.amdhsa_DIRECTIVE SETTING` switches one on.
class LaunchValue<int rank, string name, int dwords, string directive, string attribute> {
  int Rank = rank;
  string Intrinsic = "llvm.amdgcn." # name;
  int Dwords = dwords;
  string Directive = directive;
  int Setting = 1;
  // It is in the vector register that Setting numbers.
  bit PerLane = false;
  bit Always = false;
  // Where there is no descriptor, it is there unless the function has this attribute.
  string Unless = !if(!empty(attribute), "", "amdgpu-no-" # attribute);
}

def LaunchValues : GenericTable {
  let FilterClass = "LaunchValue";
  let Fields = ["Rank", "Intrinsic", "Dwords", "Directive", "Setting", "PerLane", "Always", "Unless"];
  let PrimaryKey = ["Rank"];
  let PrimaryKeyName = "launch_value";
}

def DispatchPointer : LaunchValue<0, "dispatch.ptr", 2, "user_sgpr_dispatch_ptr", "dispatch-ptr">;
def QueuePointer    : LaunchValue<1, "queue.ptr", 2, "user_sgpr_queue_ptr", "queue-ptr">;
def ArgumentPointer : LaunchValue<2, "kernarg.segment.ptr", 2, "user_sgpr_kernarg_segment_ptr", "">;
def DispatchNumber  : LaunchValue<3, "dispatch.id", 2, "user_sgpr_dispatch_id", "dispatch-id">;

foreach index = 0...2 in {
  defvar axis = ["x", "y", "z"][index];
  let Always = !eq(index, 0) in {
    def GroupId#index : LaunchValue<!add(4, index), "workgroup.id." # axis, 1, "system_sgpr_workgroup_id_" # axis,
                                    "workgroup-id-" # axis>;
    let PerLane = true, Setting = index in
    def ItemId#index : LaunchValue<!add(7, index), "workitem.id." # axis, 1, "system_vgpr_workitem_id",
                                   "workitem-id-" # axis>;
  }
}

// The runtime fills in those that the metadata lists, which is all but those that an attribute rules out.
class HiddenArgument<int offset, int size, string kind, string attribute = ""> {
  int Offset = offset;
  int Size = size;
  string Kind = kind;
  string Unless = !if(!empty(attribute), "", "amdgpu-no-" # attribute);
}

def HiddenArguments : GenericTable {
  let FilterClass = "HiddenArgument";
  let Fields = ["Offset", "Size", "Kind", "Unless"];
  let PrimaryKey = ["Offset"];
  let PrimaryKeyName = "hidden_argument";
}

foreach index = 0...2 in {
  defvar axis = ["x", "y", "z"][index];
  def : HiddenArgument<!mul(4, index), 4, "block_count_" # axis>;
  def : HiddenArgument<!add(12, !mul(2, index)), 2, "group_size_" # axis>;
  def : HiddenArgument<!add(18, !mul(2, index)), 2, "remainder_" # axis>;
  def : HiddenArgument<!add(40, !mul(8, index)), 8, "global_offset_" # axis>;
}

def : HiddenArgument<64, 2, "grid_dims">;
def : HiddenArgument<80, 8, "hostcall_buffer", "hostcall-ptr">;
def : HiddenArgument<88, 8, "multigrid_sync_arg", "multigrid-sync-arg">;
def : HiddenArgument<96, 8, "heap_v1", "heap-ptr">;
def : HiddenArgument<104, 8, "default_queue", "default-queue">;
def : HiddenArgument<112, 8, "completion_action", "completion-action">;
def : HiddenArgument<120, 4, "dynamic_lds_size">;
def : HiddenArgument<200, 8, "queue_ptr", "queue-ptr">;

def HiddenArgumentBytes : Trait<[], 256>;

//===--- The rest of the descriptor ---===//

class DescriptorField<string directive, int setting, list<Predicate> where> {
  string Directive = directive;
  int Setting = setting;
  list<Predicate> Predicates = where;
}

def DescriptorFields : GenericTable {
  let FilterClass = "DescriptorField";
  let Fields = ["Directive", "Setting", "Predicates"];
}

// The GPUs with two levels of cache are those that pair their compute units and have two sizes of wave.
defvar RDNA = [HasLevelCaches];
defvar GCN = [LacksLevelCaches];

def NoFlatScratch : DescriptorField<"reserve_flat_scratch", 0, []>;
def SmallWaves    : DescriptorField<"wavefront_size32", 1, RDNA # [IsWave32]>;
def LargeWaves    : DescriptorField<"wavefront_size32", 0, RDNA # [IsWave64]>;
def PairedUnits   : DescriptorField<"workgroup_processor_mode", 1, RDNA>;
def LoadsInOrder  : DescriptorField<"memory_ordered", 1, RDNA>;

// tonga must always ask for 96 scalar registers, and vcc is among them.
def KernelScalarRegisters : Trait<[HasUnpackedD16], 94>;
// vcc, and xnack_mask where there is one.
def HiddenScalars     : Trait<RDNA, 2, "HiddenScalarRegisters">;
def MoreHiddenScalars : Trait<GCN, 4, "HiddenScalarRegisters">;

// A work-group's waves share the vector registers of this many SIMDs.
def SIMDsPerGroup : Trait<[], 4>;
def LargestGroup  : Trait<[], 1024>;

multiclass VectorRegisters<list<Predicate> where, int count, int granule> {
  def Count   : Trait<where, count, "VectorRegistersPerSIMD">;
  def Granule : Trait<where, granule, "VectorRegisterGranule">;
}

defm RegistersOfGCN    : VectorRegisters<GCN, 256, 4>;
defm RegistersOfWave32 : VectorRegisters<RDNA # [IsWave32], 1024, 16>;
defm RegistersOfWave64 : VectorRegisters<RDNA # [IsWave64], 512, 8>;

// s_code_end, for three lines of the instruction cache.
def EndOfCodeWord  : Trait<S_CODE_END.Predicates, 0xbf9f0000>;
def EndOfCodeCount : Trait<[], 48>;

//===--- Keeping in step ---===//

def : Pat<(int_amdgcn_s_barrier), (S_BARRIER)>;
def : Pat<(int_amdgcn_s_sleep timm:$time), (S_SLEEP (low_half $time))>;
def : Pat<(int_amdgcn_s_setprio timm:$priority), (S_SETPRIO (low_half $priority))>;
def : Pat<(int_amdgcn_s_waitcnt timm:$counts), (S_WAITCNT (low_half $counts))>;
// Without the aperture registers, the handler would want the queue's address in s[0:1].
let Predicates = [HasApertures] in
def : Pat<(int_trap), (S_TRAP 2)>;

// Those who must see an ordering. A wider scope has a higher `rank`, and the widest has no name.
// `bypass` are the bits by which an atomic load passes the caches that they do not share. `invalidates` empty those.
class Scope<string name, int rank, list<Predicate> where, list<string> bypass = [],
            list<Instruction> invalidates = []> {
  string Name = name;
  int Rank = rank;
  // A wave sees its own accesses in order.
  bit Waits = !gt(rank, 1);
  list<string> Bypass = bypass;
  list<Instruction> Invalidates = invalidates;
  list<Predicate> Predicates = where;
}

def Scopes : GenericTable {
  let FilterClass = "Scope";
  let Fields = ["Name", "Rank", "Waits", "Bypass", "Invalidates", "Predicates"];
}

def OneLane     : Scope<"singlethread", 0, []>;
def OneWave     : Scope<"wavefront", 1, []>;
def GroupOfGCN  : Scope<"workgroup", 2, GCN>;
def GroupOfRDNA : Scope<"workgroup", 2, RDNA, ["glc"], [BUFFER_GL0_INV]>;

multiclass DeviceScope<string name, int rank> {
  def OfGCN  : Scope<name, rank, GCN, ["glc"], [BUFFER_WBINVL1]>;
  def OfRDNA : Scope<name, rank, RDNA, ["glc", "dlc"], [BUFFER_GL1_INV, BUFFER_GL0_INV]>;
}

defm Agent  : DeviceScope<"agent", 3>;
defm System : DeviceScope<"", 4>;
