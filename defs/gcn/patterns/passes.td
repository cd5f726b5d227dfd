// What the compiler's passes emit themselves, and what they must watch out for.

def MoveVector     : Role<"move_vector", V_MOV_B32_e32>;
def MoveScalar     : Role<"move_scalar", S_MOV_B32>;
def ConstantVector : Role<"constant_vector", V_MOV_B32_e32>;
def ConstantScalar : Role<"constant_scalar", S_MOV_B32>;
def ReadFirstLane  : Role<"read_first_lane", V_READFIRSTLANE_B32>;
def CompareEqual   : Role<"compare_equal", V_CMP_EQ_U32_e64>;
def ReadLane       : Role<"read_lane", V_READLANE_B32>;
def Jump           : Role<"branch", S_BRANCH>;
def BranchUnless   : Role<"branch_unless", S_BRANCH_UNLESS>;
def BranchIfIdle   : Role<"branch_if_none_active", S_CBRANCH_EXECZ>;
def BranchIfActive : Role<"branch_if_any_active", S_CBRANCH_EXECNZ>;
def NoOperation    : Role<"no_operation", S_NOP>;
def Wait           : Role<"wait", S_WAITCNT>;
def EndProgram     : Role<"end_program", S_ENDPGM>;

def WaitForStores      : Role<"wait_for_stores", S_WAITCNT_VSCNT, [HasStoreCounter]>;
def WaitForVectorReads : Role<"wait_for_vector_reads", S_WAITCNT_DEPCTR, [HasLateScalarReads]>;

// A mask has a bit for each lane.
multiclass MaskRole<string purpose, string stem> {
  def _32 : Role<purpose, Opcode<stem # "_B32">.Def, [IsWave32]>;
  def _64 : Role<purpose, Opcode<stem # "_B64">.Def, [IsWave64]>;
}

defm MoveMask          : MaskRole<"move_mask", "S_MOV">;
defm AndMasks          : MaskRole<"and_masks", "S_AND">;
defm AndNotMasks       : MaskRole<"and_not_masks", "S_ANDN2">;
defm OrMasks           : MaskRole<"or_masks", "S_OR">;
defm SelectMask        : MaskRole<"select_mask", "S_CSELECT">;
defm NotMask           : MaskRole<"not_mask", "S_NOT">;
defm XorMasks          : MaskRole<"xor_masks", "S_XOR">;
defm WholeQuads        : MaskRole<"whole_quads", "S_WQM">;
defm NarrowActiveLanes : MaskRole<"narrow_active_lanes", "S_AND_SAVEEXEC">;

def ActiveLanes32   : RegisterRole<"active_lanes", EXEC_LO, [IsWave32]>;
def ActiveLanes64   : RegisterRole<"active_lanes", EXEC, [IsWave64]>;
def ScalarCondition : RegisterRole<"scalar_condition", SCC>;
def IndexRegister   : RegisterRole<"index", M0>;
def NoRegister      : RegisterRole<"nothing", NULL>;

def VectorMemoryCounter : NamedRole<"vector_memory_counter", "vmcnt">;
def OtherMemoryCounter  : NamedRole<"other_memory_counter", "lgkmcnt">;
def ExportCounter       : NamedRole<"export_counter", "expcnt">;

// A function's "target-features" may name these, which only tune, or allow what the GPU has anyway.
class IgnoredFeature<string flag> { string Flag = flag; }
def IgnoredFeatures : GenericTable { let FilterClass = "IgnoredFeature"; let Fields = ["Flag"]; }

foreach flag = ["ci-insts", "gfx8-insts", "gfx9-insts", "gfx10-insts", "dl-insts", "dot1-insts", "dot2-insts",
                "dot5-insts", "dot6-insts", "dot7-insts", "dot10-insts", "s-memrealtime", "s-memtime-inst", "gws",
                "image-insts", "extended-image-insts", "vmem-to-lds-load-insts", "promote-alloca", "load-store-opt",
                "flat-for-global", "unaligned-access-mode", "enable-ds128", "cumode", "sramecc", "DumpCode",
                "vgpr-spilling", "si-scheduler"] in
  def : IgnoredFeature<flag>;

//===--- The calling convention ---===//

def TakesArguments     : Trait<[]>;
def ReturnsAnywhere    : Trait<[], 0>;
def PacksHalfArguments : Trait<[Has16BitInsts]>;

// Mesa passes the address of a buffer first.
def Mesa : Platform<"mesa3d"> { let ShaderScalars = 2; let KernelScalars = 4; }
def PAL  : Platform<"amdpal">;

// The hardware supplies a pixel shader's first vector arguments. It insists on one of those that are interpolation
// weights, and on a perspective one if it is to supply the position's W. The masks have a bit for each argument.
def PixelInputs             : Trait<[], 16>;
def WeightInputs            : Trait<[], 0x7f>;
def PerspectiveWeightInputs : Trait<[], 0xf>;
def PositionWInput          : Trait<[], 0x800>;
def DwordsOfWeights         : Trait<[], 2>;

//===--- Hazards ---===//

def HasXNACK : When<(all_of FeatureXNACK, FeatureReplay)>;
// Nothing here needs it, but programs may ask the generated package for it.
def IsFirstRDNA : When<(all_of FeatureGfx10, (not FeatureLongNSA))>;

// How many instructions must lie between two that depend on each other.
def VectorWriteToMemoryRead : Trait<[HasEarlyScalarReads], 5>;  // Through a scalar register.
def VectorWriteToLaneSelect : Trait<[HasEarlyScalarReads], 4>;
def VectorWriteToScalarLoad : Trait<[HasEarlyScalarLoads], 4>;
def ScalarWriteToScalarLoad : Trait<[HasEarlyScalarLoads], 4>;
def IndexWriteToUse         : Trait<[HasEarlyIndexReads], 1>;
def WideStoreToVectorWrite  : Trait<[HasLateWideData], 1>;  // The second overwrites data of more than two dwords.

// A run of loads may be replayed from its start, and so may one wide scalar load.
def ReplaysSMEM : Trait<[HasXNACK]>;
def ReplaysVMEM : Trait<[HasXNACK, HasXNACKMask]>;

// With 16 banks of local memory, which gfx810 has, this takes two turns. The care costs little on any GPU.
def WritesEarly : Role<"writes_early", V_INTERP_P1_F32>;

// A store reads its data some time after it issues, and counts in expcnt until it has.
def StoresReadDataLate : Trait<[HasLateStoreData]>;
// The same for scalar operands. The amount is the operand of s_waitcnt_depctr that waits for them.
def MemoryReadsScalarsLate : Trait<[HasLateScalarReads], 0xffe3>;
