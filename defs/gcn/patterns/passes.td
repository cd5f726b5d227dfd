// What the compiler's passes emit themselves, and what they must watch out for.

def MoveVector     : Role<"move_vector", V_MOV_B32_e32>;
def MoveScalar     : Role<"move_scalar", S_MOV_B32>;
def ConstantVector : Role<"constant_vector", V_MOV_B32_e32>;
def ConstantScalar : Role<"constant_scalar", S_MOV_B32>;
def ReadFirstLane  : Role<"read_first_lane", V_READFIRSTLANE_B32>;
def CompareEqual   : Role<"compare_equal", V_CMP_EQ_U32_e64>;
def BranchIfActive : Role<"branch_if_any_active", S_CBRANCH_EXECNZ>;
def NoOperation    : Role<"no_operation", S_NOP>;
def Wait           : Role<"wait", S_WAITCNT>;
def EndProgram     : Role<"end_program", S_ENDPGM>;

def WaitForStores      : Role<"wait_for_stores", S_WAITCNT_VSCNT, [IsGfx10]>;
def WaitForVectorReads : Role<"wait_for_vector_reads", S_WAITCNT_DEPCTR, [IsGfx10]>;
def InvalidateCache    : Role<"invalidate_cache", BUFFER_GL0_INV, [IsGfx10]>;

// A mask has a bit for each lane.
multiclass MaskRole<string purpose, string stem> {
  def _32 : Role<purpose, Opcode<stem # "_B32">.Def, [IsWave32]>;
  def _64 : Role<purpose, Opcode<stem # "_B64">.Def, [IsWave64]>;
}

defm MoveMask          : MaskRole<"move_mask", "S_MOV">;
defm AndMasks          : MaskRole<"and_masks", "S_AND">;
defm XorMasks          : MaskRole<"xor_masks", "S_XOR">;
defm WholeQuads        : MaskRole<"whole_quads", "S_WQM">;
defm NarrowActiveLanes : MaskRole<"narrow_active_lanes", "S_AND_SAVEEXEC">;

//===--- The calling convention ---===//

def TakesArguments     : Trait<[]>;
def PacksHalfArguments : Trait<[NotGfx6]>;

// The hardware supplies a pixel shader's first vector arguments. It insists on one of those that are interpolation
// weights, and on a perspective one if it is to supply the position's W. The masks have a bit for each argument.
def PixelInputs             : Trait<[], 16>;
def WeightInputs            : Trait<[], 0x7f>;
def PerspectiveWeightInputs : Trait<[], 0xf>;
def PositionWInput          : Trait<[], 0x800>;
def DwordsOfWeights         : Trait<[], 2>;

//===--- Hazards ---===//

def HasXNACK : When<(all_of FeatureXNACK, FeatureReplay)>;
// gfx1030 mended gfx1010's hazards along with its limit on addresses.
def IsFirstRDNA : When<(all_of FeatureGfx10, (not FeatureLongNSA))>;

// How many instructions must lie between two that depend on each other.
def VectorWriteToMemoryRead : Trait<[NotGfx10], 5>;      // Through a scalar register.
def VectorWriteToScalarLoad : Trait<[IsGfx6], 4>;
def ScalarWriteToScalarLoad : Trait<[IsGfx6], 4>;
def WideStoreToVectorWrite  : Trait<[IsGfx8OrGfx9], 1>;  // The second overwrites data of more than two dwords.

// A run of loads may be replayed from its start, and so may one wide scalar load.
def ReplaysSMEM : Trait<[HasXNACK]>;
def ReplaysVMEM : Trait<[HasXNACK, NotGfx10]>;

// A store reads its data some time after it issues, and counts in expcnt until it has.
def StoresReadDataLate : Trait<[IsGfx6]>;
// The same for scalar operands. The amount is the operand of s_waitcnt_depctr that waits for them.
def MemoryReadsScalarsLate : Trait<[IsFirstRDNA], 0xffe3>;
