// What an image operation does, whatever the widths of its registers. Most of it is spelt out in the name:
//
//   _O  a texel offset        _D, _CD  gradients, fine or coarse     _L    a level of detail
//   _B  a bias                _G16     ... of 16 bits                _LZ   level 0
//   _C  a depth to compare    _PCK     raw texels, not converted     _CL   a lowest level
//                                                                    _MIP  a mip level
//
// The address is those of the first column, then the gradients, the coordinates and the level.

class HasWord<string name, string word> {
  bit Yes = !ne(!find(name # "_", "_" # word # "_"), -1);
}

class ImageOperation<Op op> {
  string Name = NAME;
  Op Opcode = op;
  // What a GPU needs besides an opcode for it.
  list<Predicate> Needs = [];
  // The dwords of data that it can have: up to four channels, and one more for the flag of TFE or LWE.
  list<int> DataWidths = [1, 2, 3, 4, 5];
  // The middle of its intrinsics' names: "sample.c.lz" in llvm.amdgcn.image.sample.c.lz.2d.
  string Intrinsic = !subst("_", ".", !tolower(!substr(NAME, !size("IMAGE_"))));

  bit Store = false;
  bit Atomic = false;
  bit CompareSwap = false;
  bit Sampler = false;
  bit Gather4 = false;
  bit MSAA = false;
  bit ReadsTexels = !not(Store);
  bit HasD16 = !not(!or(Atomic, HasWord<NAME, "PCK">.Yes));

  bit Offset = HasWord<NAME, "O">.Yes;
  bit Bias = HasWord<NAME, "B">.Yes;
  bit Compare = HasWord<NAME, "C">.Yes;
  bit Gradients = !or(HasWord<NAME, "D">.Yes, HasWord<NAME, "CD">.Yes);
  bit G16 = HasWord<NAME, "G16">.Yes;
  bit Coordinates = true;
  string Level = !cond(HasWord<NAME, "L">.Yes: "lod", HasWord<NAME, "CL">.Yes: "clamp",
                       HasWord<NAME, "MIP">.Yes: "mip", true: "");

  // It works out the level from the coordinates of neighbouring lanes, so those must run too.
  bit WholeQuad = !and(Sampler, !not(!or(Gradients, !eq(Level, "lod"), HasWord<NAME, "LZ">.Yes)));

  // The cheaper operation to use when an argument is a constant zero, or "".
  string WithoutLevel = !cond(!eq(Level, "lod"): !subst("_L", "_LZ", NAME),
                              HasWord<NAME, "MIP">.Yes: !subst("_MIP", "", NAME),
                              true: "");
  string WithoutBias = !if(Bias, !subst("_B", "", NAME), "");
  string WithoutOffset = !if(Offset, !subst("_O", "", NAME), "");
  string WithG16 = !if(!and(Gradients, !not(G16)), NAME # "_G16", "");

  // The values that dmask may have, if not all. A gather reads one channel, and an atomic whole elements.
  list<int> DMasks = !cond(Gather4: [0x1, 0x2, 0x4, 0x8], Atomic: [0x1, 0x3, 0xf], true: []<int>);
  // How many lanes of data it has, or 0 for one to each set bit of dmask.
  int Lanes = !if(Gather4, 4, 0);
}

def ImageOperations : GenericTable {
  let FilterClass = "ImageOperation";
  let Fields = ["Name", "Intrinsic", "Store", "Atomic", "CompareSwap", "Sampler", "Gather4", "MSAA", "HasD16",
                "Offset", "Bias", "Compare", "Gradients", "G16", "Coordinates", "Level", "WholeQuad",
                "WithoutLevel", "WithoutBias", "WithoutOffset", "WithG16", "DMasks", "Lanes"];
  let PrimaryKey = ["Name"];
  let PrimaryKeyName = "image_operation";
}

def image_operation_by_intrinsic : SearchIndex {
  let Table = ImageOperations;
  let Key = ["Intrinsic"];
}

// The most addresses that a compiler should put in unrelated registers: the largest row that counts.
class NSALimit<int addresses, Predicate requires> {
  int Addresses = addresses;
  Predicate Requires = requires;
}

def ShortNSALimit : NSALimit<5, HasNSA>;
def LongNSALimit  : NSALimit<13, HasLongNSA>;

def NSALimits : GenericTable {
  let FilterClass = "NSALimit";
  let Fields = ["Requires", "Addresses"];
}

// A run of `Padded` registers may hold an address of `Least` dwords or more. Older tools had no other widths.
class AddressPadding<int least, int padded> {
  int Least = least;
  int Padded = padded;
}

def PaddedToEight : AddressPadding<5, 8>;

def AddressPaddings : GenericTable {
  let FilterClass = "AddressPadding";
  let Fields = ["Least", "Padded"];
}
