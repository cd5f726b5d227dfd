// The GPUs, and the features that tell them apart.

// `flag` is what users write after --mattr. Where llc has the feature, it is llc's word.
class Feature<string flag, string description, list<SubtargetFeature> implies = []>
    : SubtargetFeature<flag, NAME, "true", description, implies>;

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

// A GPU has exactly one of these four.
def FeatureGfx6  : Feature<"southern-islands", "The gfx6 generation", [FeatureLDSNeedsM0]>;
def FeatureGfx8  : Feature<"volcanic-islands", "The gfx8 generation", [FeatureLDSNeedsM0, FeatureFlat]>;
def FeatureGfx9  : Feature<"gfx9", "The gfx9 generation", [FeatureFlat, FeatureGlobal, FeatureA16]>;
def FeatureGfx10 : Feature<"gfx10", "The gfx10 generation", [FeatureFlat, FeatureGlobal, FeatureA16, FeatureG16]>;

// Its second edition, RDNA 2.
def FeatureGfx103 : Feature<"gfx10-3-insts", "The additions of gfx10.3", [FeatureGfx10]>;

class GPU<string name, list<SubtargetFeature> features>
    : ProcessorModel<name, NoSchedModel, !listconcat(features, [FeaturePRTStrictNull])>;

def : GPU<"tahiti",  [FeatureGfx6, FeatureWave64, FeatureDSSrc2]>;
def : GPU<"tonga",   [FeatureGfx8, FeatureWave64, FeatureDSSrc2, FeatureUnpackedD16]>;
def : GPU<"gfx810",  [FeatureGfx8, FeatureWave64, FeatureDSSrc2, FeaturePackedD16, FeatureXNACK, FeatureReplay,
                      FeatureImageStoreD16Bug, FeatureImageGather4D16Bug]>;
def : GPU<"gfx900",  [FeatureGfx9, FeatureWave64, FeatureDSSrc2, FeaturePackedD16, FeatureXNACK, FeatureReplay,
                      FeatureImageGather4D16Bug]>;
def : GPU<"gfx1010", [FeatureGfx10, FeatureWave32, FeatureDSSrc2, FeaturePackedD16, FeatureXNACK, FeatureReplay,
                      FeatureNSA]>;
def : GPU<"gfx1030", [FeatureGfx103, FeatureWave32, FeaturePackedD16, FeatureLongNSA, FeatureMSAALoad]>;

// A predicate that is declared in terms of features, and so needs no code.
class When<dag condition> : Predicate<"">, AssemblerPredicate<condition>;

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

// Asking for 64 lanes overrides a GPU's default of 32.
def IsWave32 : When<(all_of FeatureWave32, (not FeatureWave64))>;
def IsWave64 : When<(all_of FeatureWave64)>;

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

  // gfx8 moved many fields and opcodes, and gfx10 moved them back.
  bit Rearranged = false;
  // How many different scalar registers and literals one vector instruction can read.
  int ConstantBusLimit = 1;
  bit LiteralInVOP3 = false;
  // The bytes in one step of a scalar load's immediate offset.
  int ScalarOffsetUnit = 1;
  // llvm-mc prints a swizzle as a macro even where that loses bits, and we follow it. Where it has no
  // disassembler to follow, ours prints a number instead.
  bit ExactDisassembly = false;
}

def Gfx6  : Generation<0, IsGfx6, NotGfx6> { let ScalarOffsetUnit = 4; let ExactDisassembly = true; }
def Gfx8  : Generation<1, IsGfx8, NotGfx8> { let Rearranged = true; }
def Gfx9  : Generation<2, IsGfx9, NotGfx9> { let Rearranged = true; }
def Gfx10 : Generation<3, IsGfx10, NotGfx10> { let ConstantBusLimit = 2; let LiteralInVOP3 = true; }

defvar AllGenerations = [Gfx6, Gfx8, Gfx9, Gfx10];

// Here and in the other tables, a row with a `Requires` column counts only where that predicate holds.
def Generations : GenericTable {
  let FilterClass = "Generation";
  let Fields = ["Name", "Requires", "ConstantBusLimit", "LiteralInVOP3", "ScalarOffsetUnit", "ExactDisassembly"];
}
