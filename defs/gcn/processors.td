// The GPUs, and the features that tell them apart.

// `flag` is what users write after --mattr. Where llc has the feature, it is llc's word.
class Feature<string flag, string description, list<SubtargetFeature> implies = []>
    : SubtargetFeature<flag, NAME, "true", description, implies>;

// A predicate that is declared in terms of features, and so needs no code.
class When<dag condition> : Predicate<"">, AssemblerPredicate<condition>;

def FeatureWave32 : Feature<"wavefrontsize32", "A wave has 32 lanes">;
def FeatureWave64 : Feature<"wavefrontsize64", "A wave has 64 lanes">;
def FeatureXNACK  : Feature<"xnack-support", "A memory access can be replayed after a page fault">;
def FeatureReplay : Feature<"xnack", "The driver may have turned such replays on">;

def FeatureFlat       : Feature<"flat-address-space", "FLAT instructions">;
def FeatureGlobal     : Feature<"flat-global-insts", "GLOBAL instructions">;
def FeatureLDSNeedsM0 : Feature<"lds-needs-m0", "m0 bounds every access to local memory">;
def FeatureDSSrc2     : Feature<"ds-src2-insts", "DS instructions with both operands in memory">;

def FeatureUnpackedD16        : Feature<"unpacked-d16-vmem", "16-bit data takes a dword for each half">;
def FeaturePackedD16          : Feature<"packed-d16-vmem", "16-bit data has two halves in each dword">;
def FeatureImageStoreD16Bug   : Feature<"image-store-d16-bug", "A d16 image store takes registers as if unpacked">;
def FeatureImageGather4D16Bug : Feature<"image-gather4-d16-bug", "A d16 gather takes registers as if unpacked">;

def FeatureA16           : Feature<"a16", "16-bit image coordinates">;
def FeatureG16           : Feature<"g16", "16-bit gradients, whatever the size of the coordinates">;
def FeatureNSA           : Feature<"nsa-encoding", "Image addresses in unrelated registers">;
def FeatureLongNSA       : Feature<"long-nsa", "More than five such addresses work", [FeatureNSA]>;
def FeatureMSAALoad      : Feature<"gfx10_a-encoding", "image_msaa_load">;
def FeaturePRTStrictNull : Feature<"enable-prt-strict-null", "A failed read of a sparse texture gives zeros">;

// `defm DPP` makes FeatureDPP, and the predicates HasDPP and LacksDPP.
multiclass Capability<string flag, string description> {
  def Feature#NAME : Feature<flag, description>;
  def Has#NAME     : When<(all_of !cast<Feature>("Feature" # NAME))>;
  def Lacks#NAME   : When<(all_of (not !cast<Feature>("Feature" # NAME)))>;
}

defm "16BitInsts"  : Capability<"16-bit-insts", "Arithmetic on 16-bit values">;
defm PackedMath    : Capability<"vop3p", "Arithmetic on both halves of a register at once">;
defm AddNoCarry    : Capability<"add-no-carry-insts", "Vector addition that writes no carry">;
defm InverseTwoPi  : Capability<"inv-2pi-inline-imm", "1 / (2 pi) is an inline constant">;
defm SDWA          : Capability<"sdwa", "Operands that are a byte or a half of a register">;
defm DPP           : Capability<"dpp", "Operands from another lane">;
defm WaveDPP       : Capability<"dpp-wavefront-shifts", "Those can come from another row of 16 lanes">;
defm DPP8          : Capability<"dpp8", "They can come from any lane of a group of 8, or from one lane of the row">;
defm MadMac        : Capability<"mad-mac-f32-insts", "A multiplication and an addition, each of them rounded">;
defm Fmac          : Capability<"fmacf32-inst", "A fused multiplication and addition with a short form">;
defm DotProducts   : Capability<"dot-product-insts", "Dot products of packed values">;
defm Addr64        : Capability<"addr64", "Buffer instructions take a 64-bit address">;
defm ScalarStores  : Capability<"scalar-stores", "The scalar unit can write to memory">;
defm Apertures     : Capability<"aperture-regs", "Registers say where local and private memory lie in the flat space">;
defm LongVMCount   : Capability<"long-vmcnt", "vmcnt has six bits">;
defm LongLGKMCount : Capability<"long-lgkmcnt", "lgkmcnt has six bits">;
defm StoreCounter  : Capability<"vscnt", "Stores are counted apart from loads">;
defm LevelCaches   : Capability<"gl0-gl1-caches", "Two levels of cache lie before the device's own">;
defm UnifiedFormat : Capability<"unified-buffer-format", "A buffer's format is one number">;
defm RayTracing    : Capability<"bvh-ray-tracing-insts", "Tests of a ray against a bounding volume">;
defm Primitives    : Capability<"primitive-export", "A shader can export primitives, and a fifth position">;
defm NullRegister  : Capability<"null-register", "A register that reads as 0 and ignores what is written">;
defm SplitWaveID   : Capability<"split-hw-id", "Two state registers say where a wave runs">;
defm Preemption    : Capability<"save-wave", "A wave can be stopped and saved">;
defm MoreTrapTemps : Capability<"16-trap-temporaries", "Four more ttmp registers take the place of tba and tma">;

// What the compiler must work around. patterns/passes.td says how.
defm EarlyScalarReads : Capability<"early-scalar-reads", "Scalars may be read before the vector unit has written them">;
defm EarlyScalarLoads : Capability<"early-scalar-loads", "A scalar load may read its address before that is written">;
defm EarlyIndexReads  : Capability<"early-m0-reads", "m0 may be read before it is written">;
defm LateScalarReads  : Capability<"late-scalar-reads", "A memory instruction may read its scalars after it issues">;
defm LateStoreData    : Capability<"late-store-data", "A store may read its data long after it issues">;
defm LateWideData     : Capability<"late-wide-data", "A wide store reads its data just after it issues">;
defm LocalBaseCheck   : Capability<"lds-base-check", "A local address is checked before its offset is added">;

// A GPU has exactly one of these four. Each lists what it has.
defvar SinceGfx8 = [FeatureFlat, Feature16BitInsts, FeatureInverseTwoPi, FeatureSDWA, FeatureDPP, FeaturePreemption];
defvar SinceGfx9 = SinceGfx8 # [FeatureGlobal, FeatureA16, FeaturePackedMath, FeatureAddNoCarry, FeatureApertures,
                                FeatureLongVMCount, FeatureMoreTrapTemps];
defvar Gfx8Hazards = [FeatureEarlyScalarReads, FeatureEarlyIndexReads, FeatureLateWideData];

def FeatureGfx6  : Feature<"southern-islands", "The gfx6 generation",
                           [FeatureLDSNeedsM0, FeatureAddr64, FeatureEarlyScalarReads, FeatureEarlyScalarLoads,
                            FeatureLateStoreData, FeatureLocalBaseCheck]>;
def FeatureGfx8  : Feature<"volcanic-islands", "The gfx8 generation",
                           SinceGfx8 # Gfx8Hazards # [FeatureLDSNeedsM0, FeatureWaveDPP]>;
def FeatureGfx9  : Feature<"gfx9", "The gfx9 generation", SinceGfx9 # Gfx8Hazards # [FeatureWaveDPP]>;
def FeatureGfx10 : Feature<"gfx10", "The gfx10 generation",
                           SinceGfx9 # [FeatureG16, FeatureFmac, FeatureLongLGKMCount, FeatureStoreCounter,
                                        FeatureLevelCaches, FeatureUnifiedFormat, FeatureDPP8, FeaturePrimitives,
                                        FeatureNullRegister, FeatureSplitWaveID]>;

// Its second edition, RDNA 2.
def FeatureGfx103 : Feature<"gfx10-3-insts", "The additions of gfx10.3", [FeatureGfx10]>;

// What RDNA 2 dropped.
defvar FirstEditions = [FeatureDSSrc2, FeatureMadMac];

class GPU<string name, list<SubtargetFeature> features>
    : ProcessorModel<name, NoSchedModel, !listconcat(features, [FeaturePRTStrictNull])>;

def : GPU<"tahiti",  FirstEditions # [FeatureGfx6, FeatureWave64]>;
def : GPU<"tonga",   FirstEditions # [FeatureGfx8, FeatureWave64, FeatureScalarStores, FeatureUnpackedD16]>;
def : GPU<"gfx810",  FirstEditions # [FeatureGfx8, FeatureWave64, FeatureScalarStores, FeaturePackedD16, FeatureXNACK,
                                      FeatureReplay, FeatureImageStoreD16Bug, FeatureImageGather4D16Bug]>;
def : GPU<"gfx900",  FirstEditions # [FeatureGfx9, FeatureWave64, FeatureScalarStores, FeaturePackedD16, FeatureXNACK,
                                      FeatureReplay, FeatureImageGather4D16Bug]>;
def : GPU<"gfx1010", FirstEditions # [FeatureGfx10, FeatureWave32, FeatureScalarStores, FeaturePackedD16, FeatureXNACK,
                                      FeatureReplay, FeatureNSA, FeatureLateScalarReads]>;
def : GPU<"gfx1030", [FeatureGfx103, FeatureWave32, FeaturePackedD16, FeatureLongNSA, FeatureMSAALoad,
                      FeatureDotProducts, FeatureRayTracing]>;

// Which generations have an instruction. Its `Op` chooses among these.
foreach number = [6, 8, 9, 10] in {
  defvar feature = !cast<Feature>("FeatureGfx" # number);
  def IsGfx#number  : When<(all_of feature)>;
  def NotGfx#number : When<(all_of (not feature))>;
}

def Always       : When<(any_of FeatureGfx6, FeatureGfx8, FeatureGfx9, FeatureGfx10)>;
def BeforeGfx9   : When<(any_of FeatureGfx6, FeatureGfx8)>;
def IsGfx8OrGfx9 : When<(any_of FeatureGfx8, FeatureGfx9)>;
def IsGfx9Plus   : When<(any_of FeatureGfx9, FeatureGfx10)>;
def IsGfx103     : When<(all_of FeatureGfx103)>;
def BeforeGfx103 : When<(all_of (not FeatureGfx103))>;

// Asking for 64 lanes overrides a GPU's default of 32.
def IsWave32 : When<(all_of FeatureWave32, (not FeatureWave64))>;
def IsWave64 : When<(all_of FeatureWave64)>;

def HasFlat        : When<(all_of FeatureFlat)>;
def HasGlobal      : When<(all_of FeatureGlobal)>;
def HasDSSrc2      : When<(all_of FeatureDSSrc2)>;
def HasPackedD16   : When<(all_of FeaturePackedD16)>;
def HasUnpackedD16 : When<(all_of FeatureUnpackedD16)>;
def HasNSA         : When<(all_of FeatureNSA)>;
def HasLongNSA     : When<(all_of FeatureLongNSA)>;
def HasMSAALoad    : When<(all_of FeatureMSAALoad)>;
def HasXNACKMask   : When<(all_of FeatureXNACK, (not FeatureGfx10))>;

// A generation is a hardware mode. An instruction is one record for all of them, with an encoding for each.
class Generation<int index, Predicate present, Predicate absent> : HwMode<[present]> {
  string Name = NAME;
  int Index = index;
  Predicate Requires = present;
  Predicate Absent = absent;

  // What its encodings have room for. The defaults are the newest generation's.
  bit Rearranged = false;       // gfx8 moved many fields and opcodes, and gfx10 moved them back.
  bit Addr64 = false;           // A buffer instruction's address can have 64 bits.
  bit DLC = true;               // A third bit of cache policy.
  bit NullRegister = true;      // An operand that is not used names `null`.
  bit ShortScalarMemory = false;
  bit FlatOffset = true;
  bit ImageDim = true;          // An image instruction names its dimension, in place of the `da` bit.
  bit ImageD16 = true;
  bit A16ForR128 = false;       // a16 has taken the bit of r128.
  bit WideVOP3Opcode = true;    // Ten bits. With them, clamp moved, and came to work on integers and comparisons.
  bits<6> VOP3Prefix = 0b110101;
  bit LiteralInVOP3 = true;
  bit HalfSelects = true;       // op_sel
  bit ScalarsInSDWA = true;     // Scalar sources and results, and omod.
  bit FetchInactive = true;     // DPP can read a lane that is switched off.

  // How many different scalar registers and literals one vector instruction can read.
  int ConstantBusLimit = 2;
  // The bytes in one step of a scalar load's immediate offset, and whether it can be negative.
  int ScalarOffsetUnit = 1;
  bit SignedScalarOffset = true;
  // llvm-mc prints a swizzle as a macro even where that loses bits, and we follow it. Where it has no
  // disassembler to follow, ours prints a number instead.
  bit ExactDisassembly = false;
}

def Gfx10 : Generation<3, IsGfx10, NotGfx10>;

let DLC = false, NullRegister = false, ImageDim = false, VOP3Prefix = 0b110100, LiteralInVOP3 = false,
    FetchInactive = false, ConstantBusLimit = 1 in {
  let Rearranged = true, A16ForR128 = true in
  def Gfx9 : Generation<2, IsGfx9, NotGfx9>;

  let FlatOffset = false, HalfSelects = false, ScalarsInSDWA = false, SignedScalarOffset = false in {
    let Rearranged = true in
    def Gfx8 : Generation<1, IsGfx8, NotGfx8>;

    let Addr64 = true, ShortScalarMemory = true, ImageD16 = false, WideVOP3Opcode = false, ScalarOffsetUnit = 4,
        ExactDisassembly = true in
    def Gfx6 : Generation<0, IsGfx6, NotGfx6>;
  }
}

defvar AllGenerations = [Gfx6, Gfx8, Gfx9, Gfx10];

// Here and in the other tables, a row with a `Requires` column counts only where that predicate holds.
def Generations : GenericTable {
  let FilterClass = "Generation";
  let Fields = ["Name", "Requires", "ConstantBusLimit", "LiteralInVOP3", "ScalarOffsetUnit", "ExactDisassembly"];
}
